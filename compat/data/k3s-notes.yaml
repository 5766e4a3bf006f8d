# What only prose and source code say about K3s. The importer lays it over k3s.json.

# What runs, and the keys that decide it.
bundle:
  sources:
    - https://docs.k3s.io/cli/server
    - https://docs.k3s.io/installation/packaged-components
  parts:
    - {name: etcd}
    - {name: containerd, off_on_node_with: [container-runtime-endpoint, docker]}
    - {name: coredns, disabled_as: coredns, replaced_by: [coredns]}
    - {name: flannel, off_with: {flannel-backend: none}, replaced_by: [calico, cilium, flannel]}
    - {name: traefik, chart: traefik, replaced_by: [traefik]}
    - {name: metrics-server, disabled_as: metrics-server, replaced_by: [metrics-server]}
    - {name: local-path-provisioner, disabled_as: local-storage}

images:
  listed_at: https://github.com/k3s-io/k3s/releases/download/{release}/k3s-images.txt
  upgrade: rancher/k3s-upgrade
  installer: rancher/system-agent-installer-k3s
  refuses_earlier_builds: ">=1.24.16 <=1.24 || >=1.25.12 <=1.25 || >=1.26.7 <=1.26 || >=1.27.4"
  sources:
    - https://github.com/k3s-io/k3s-upgrade/blob/e45db208b49b/scripts/upgrade.sh
    - https://docs.k3s.io/upgrades/automated
    - https://docs.k3s.io/installation/private-registry
    - https://github.com/rancher/rancher/tree/59bd052e44/pkg/capr/planner

# The keys of config.yaml, by the minors that take them. An open range ends at the last that was read.
# Most minors were read on the main branch, so a late patch release can have a key of a later minor.
keys:
  sources: ["https://github.com/k3s-io/k3s/tree/66a14f0e872c/pkg/cli/cmds"]
  read_at: ["1.21", "1.22", "1.23", "1.24", "1.25", "1.26", "1.27", "1.28", "1.29", "1.30", "1.31",
    "1.32", "1.33", "1.34", "1.35", "1.36"]
  server:
    ">=1.21": [advertise-address, advertise-port, agent-token, agent-token-file,
      airgap-extra-registry, alsologtostderr, bind-address, cluster-cidr, cluster-dns,
      cluster-domain, cluster-init, cluster-reset, cluster-reset-restore-path, config,
      container-runtime-endpoint, data-dir, datastore-cafile, datastore-certfile,
      datastore-endpoint, datastore-keyfile, debug, default-local-storage-path, disable,
      disable-agent, disable-apiserver, disable-cloud-controller, disable-controller-manager,
      disable-etcd, disable-helm-controller, disable-kube-proxy, disable-network-policy,
      disable-scheduler, docker, etcd-disable-snapshots, etcd-expose-metrics, etcd-s3,
      etcd-s3-access-key, etcd-s3-bucket, etcd-s3-endpoint, etcd-s3-endpoint-ca, etcd-s3-folder,
      etcd-s3-region, etcd-s3-secret-key, etcd-s3-skip-ssl-verify, etcd-snapshot-dir,
      etcd-snapshot-name, etcd-snapshot-retention, etcd-snapshot-schedule-cron, flannel-backend,
      flannel-conf, flannel-iface, https-listen-port, image-credential-provider-bin-dir,
      image-credential-provider-config, kube-apiserver-arg, kube-cloud-controller-arg,
      kube-cloud-controller-manager-arg, kube-controller-arg, kube-controller-manager-arg,
      kube-proxy-arg, kube-scheduler-arg, kubelet-arg, lb-server-port, log, node-external-ip,
      node-ip, node-label, node-name, node-taint, pause-image, private-registry,
      protect-kernel-defaults, resolv-conf, rootless, secrets-encryption, selinux, server,
      service-cidr, service-node-port-range, snapshotter, system-default-registry, tls-san, token,
      token-file, v, vmodule, with-node-id, write-kubeconfig, write-kubeconfig-mode]
    ">=1.21 <=1.24": [cluster-secret, disable-selinux, no-deploy, no-flannel]
    ">=1.22": [etcd-arg, etcd-s3-insecure, etcd-s3-timeout]
    ">=1.23": [etcd-snapshot-compress, flannel-ipv6-masq]
    ">=1.24": [egress-selector-mode, enable-pprof, flannel-cni-conf, servicelb-namespace]
    ">=1.25": [flannel-external-ip, prefer-bundled-bin]
    ">=1.26": [default-runtime, disable-default-registry-endpoint, embedded-registry,
      helm-job-image, image-service-endpoint, tls-san-security, vpn-auth, vpn-auth-file]
    ">=1.26 <=1.28": [multi-cluster-cidr]
    ">=1.29": [apiserver-bind-address, apiserver-port, etcd-s3-config-secret, etcd-s3-proxy,
      etcd-s3-session-token, etcd-snapshot-reconcile-interval, kine-tls, node-external-dns,
      node-internal-dns, nonroot-devices, supervisor-metrics, supervisor-port,
      write-kubeconfig-group]
    ">=1.32": [etcd-s3-bucket-lookup-type, etcd-s3-retention, secrets-encryption-provider]
    ">=1.36": [helm-controller-arg, write-kubeconfig-name]
    ">=1.37 <=1.37": [write-kubeconfig-name]
  agent:
    ">=1.21": [airgap-extra-registry, alsologtostderr, config, container-runtime-endpoint, data-dir,
      debug, docker, flannel-conf, flannel-iface, image-credential-provider-bin-dir,
      image-credential-provider-config, kube-proxy-arg, kubelet-arg, lb-server-port, log,
      node-external-ip, node-ip, node-label, node-name, node-taint, pause-image, private-registry,
      protect-kernel-defaults, resolv-conf, rootless, selinux, server, snapshotter, token,
      token-file, v, vmodule, with-node-id]
    ">=1.21 <=1.24": [cluster-secret, disable-selinux, no-flannel]
    ">=1.24": [flannel-cni-conf]
    ">=1.25": [prefer-bundled-bin]
    ">=1.26": [default-runtime, disable-apiserver-lb, disable-default-registry-endpoint,
      image-service-endpoint, vpn-auth, vpn-auth-file]
    ">=1.29": [bind-address, enable-pprof, node-external-dns, node-internal-dns, nonroot-devices]
