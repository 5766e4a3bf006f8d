# What only prose says about RKE2. The importer lays it over rke2.json.

# For Rancher Prime only, although the release notes do not mark them.
paid:
  - release: v1.30.14+rke2r4
    sources:
      - https://github.com/rancher/rke2/pull/8754
      - https://github.com/rancher/rke2/issues/9163

# What runs, and the keys that decide it. `listed_as` is the name in a release's contents.
bundle:
  sources:
    - https://github.com/rancher/rke2/blob/6ce1a8019e9d/pkg/cli/cmds/server.go
    - https://github.com/rancher/rke2/blob/6ce1a8019e9d/pkg/bootstrap/bootstrap.go
  defaults:
    cni: {value: canal}
    ingress-controller: {value: ingress-nginx, later: traefik, since: "1.36"}
  parts:
    - {name: etcd}
    - {name: containerd, off_on_node_with: [container-runtime-endpoint]}
    - {name: coredns, chart: rke2-coredns, replaced_by: [coredns]}
    - {name: calico, listed_as: canal-calico, chart: rke2-canal, chosen_by: [cni, canal],
      replaced_by: &cni [calico, cilium, flannel]}
    - {name: flannel, chart: rke2-canal, chosen_by: [cni, canal], replaced_by: *cni}
    - {name: calico, chart: rke2-calico, chosen_by: [cni, calico], replaced_by: *cni}
    - {name: cilium, chart: rke2-cilium, chosen_by: [cni, cilium], replaced_by: *cni}
    - {name: flannel, chart: rke2-flannel, chosen_by: [cni, flannel], replaced_by: *cni}
    - {name: ingress-nginx, chart: rke2-ingress-nginx,
      chosen_by: [ingress-controller, ingress-nginx], replaced_by: [ingress-nginx]}
    - {name: traefik, chart: rke2-traefik, chosen_by: [ingress-controller, traefik],
      replaced_by: [traefik]}
    - {name: metrics-server, chart: rke2-metrics-server, replaced_by: [metrics-server]}

images:
  listed_at: https://github.com/rancher/rke2/releases/download/{release}/rke2-images-all.linux-amd64.txt
  upgrade: rancher/rke2-upgrade
  installer: rancher/system-agent-installer-rke2
  sources:
    - https://docs.rke2.io/security/about_hardened_images
    - https://docs.rke2.io/upgrades/automated
    - https://github.com/rancher/rancher/tree/59bd052e44/pkg/capr/planner

# As in packaged-notes.yaml.
changes:
  - id: traefik-by-default
    part: traefik
    is_new: true
    what: >-
      a cluster that does not set `ingress-controller` and does not run the bundled ingress-nginx
      gets the bundled Traefik
    remedy: "If you do not want it, set `ingress-controller: none` on the servers before this step."
    sources: ["https://github.com/rancher/rke2/blob/6ce1a8019e9d/pkg/bootstrap/bootstrap.go"]
  - id: ingress-nginx-alone
    minor: "1.37"
    part: ingress-nginx
    without: traefik
    what: "a server does not start if `ingress-controller` names only ingress-nginx"
    remedy: >-
      If this cluster runs RKE2's ingress-nginx, move it to Traefik before this step: plan again with
      --replace ingress-nginx=traefik.
    sources:
      - https://github.com/rancher/rke2/pull/11156
      - https://github.com/rancher/rke2-docs/blob/9780f57568e0/docs/release-notes/v1.37.X.md

# The keys of config.yaml, by the minors that take them. An open range ends at the last that was read.
keys:
  sources: ["https://github.com/rancher/rke2/tree/6ce1a8019e9d/pkg/cli/cmds"]
  read_at: [v1.24.17+rke2r1, v1.25.16+rke2r2, v1.26.15+rke2r1, v1.27.16+rke2r2, v1.28.15+rke2r1,
    v1.29.15+rke2r1, v1.30.14+rke2r4, v1.31.14+rke2r2, v1.32.13+rke2r2, v1.33.13+rke2r2,
    v1.34.10+rke2r1, v1.35.7+rke2r1, v1.36.3+rke2r1]
  server:
    ">=1.24": [advertise-address, agent-token, agent-token-file, airgap-extra-registry,
      alsologtostderr, audit-policy-file, bind-address, cloud-controller-manager-extra-env,
      cloud-controller-manager-extra-mount, cloud-controller-manager-image, cloud-provider-config,
      cloud-provider-name, cluster-cidr, cluster-dns, cluster-domain, cluster-reset,
      cluster-reset-restore-path, cni, config, container-runtime-endpoint,
      control-plane-probe-configuration, control-plane-resource-limits,
      control-plane-resource-requests, data-dir, debug, disable, disable-agent, disable-apiserver,
      disable-cloud-controller, disable-controller-manager, disable-etcd, disable-kube-proxy,
      disable-scheduler, egress-selector-mode, enable-pprof, enable-servicelb, etcd-arg,
      etcd-disable-snapshots, etcd-expose-metrics, etcd-extra-env, etcd-extra-mount, etcd-image,
      etcd-s3, etcd-s3-access-key, etcd-s3-bucket, etcd-s3-endpoint, etcd-s3-endpoint-ca,
      etcd-s3-folder, etcd-s3-insecure, etcd-s3-region, etcd-s3-secret-key, etcd-s3-skip-ssl-verify,
      etcd-s3-timeout, etcd-snapshot-compress, etcd-snapshot-dir, etcd-snapshot-name,
      etcd-snapshot-retention, etcd-snapshot-schedule-cron, helm-job-image,
      image-credential-provider-bin-dir, image-credential-provider-config, kube-apiserver-arg,
      kube-apiserver-extra-env, kube-apiserver-extra-mount, kube-apiserver-image,
      kube-controller-manager-arg, kube-controller-manager-extra-env,
      kube-controller-manager-extra-mount, kube-controller-manager-image, kube-proxy-arg,
      kube-proxy-extra-env, kube-proxy-extra-mount, kube-proxy-image, kube-scheduler-arg,
      kube-scheduler-extra-env, kube-scheduler-extra-mount, kube-scheduler-image, kubelet-arg,
      kubelet-path, lb-server-port, log, node-external-ip, node-ip, node-label, node-name,
      node-taint, pause-image, private-registry, profile, protect-kernel-defaults, resolv-conf,
      runtime-image, secrets-encryption, selinux, server, service-cidr, service-node-port-range,
      servicelb-namespace, snapshotter, system-default-registry, tls-san, tls-san-security, token,
      token-file, v, vmodule, with-node-id, write-kubeconfig, write-kubeconfig-mode]
    ">=1.25": [kube-cloud-controller-manager-arg, pod-security-admission-config-file]
    ">=1.26": [default-runtime, disable-default-registry-endpoint, embedded-registry]
    ">=1.26 <=1.28": [multi-cluster-cidr]
    ">=1.27": [datastore-cafile, datastore-certfile, datastore-endpoint, datastore-keyfile,
      etcd-s3-config-secret, etcd-s3-proxy, ingress-controller, supervisor-metrics,
      write-kubeconfig-group]
    ">=1.29": [etcd-s3-session-token, etcd-snapshot-reconcile-interval, node-external-dns,
      node-internal-dns, node-name-from-cloud-provider-metadata, nonroot-devices]
    ">=1.30": [etcd-s3-bucket-lookup-type, secrets-encryption-provider]
    ">=1.31": [etcd-s3-retention]
    ">=1.32": [prime]
    ">=1.33": [helm-controller-arg]
  agent:
    ">=1.24": [airgap-extra-registry, alsologtostderr, audit-policy-file,
      cloud-controller-manager-extra-env, cloud-controller-manager-extra-mount,
      cloud-controller-manager-image, cloud-provider-config, cloud-provider-name, config,
      container-runtime-endpoint, control-plane-probe-configuration, control-plane-resource-limits,
      control-plane-resource-requests, data-dir, debug, etcd-extra-env, etcd-extra-mount,
      etcd-image, image-credential-provider-bin-dir, image-credential-provider-config,
      kube-apiserver-extra-env, kube-apiserver-extra-mount, kube-apiserver-image,
      kube-controller-manager-extra-env, kube-controller-manager-extra-mount,
      kube-controller-manager-image, kube-proxy-arg, kube-proxy-extra-env, kube-proxy-extra-mount,
      kube-proxy-image, kube-scheduler-extra-env, kube-scheduler-extra-mount, kube-scheduler-image,
      kubelet-arg, kubelet-path, lb-server-port, log, node-external-ip, node-ip, node-label,
      node-name, node-taint, pause-image, private-registry, profile, protect-kernel-defaults,
      resolv-conf, runtime-image, selinux, server, snapshotter, system-default-registry, token,
      token-file, v, vmodule, with-node-id]
    ">=1.25": [pod-security-admission-config-file]
    ">=1.26": [default-runtime, disable-default-registry-endpoint]
    ">=1.27": [bind-address, enable-pprof]
    ">=1.29": [node-external-dns, node-internal-dns, node-name-from-cloud-provider-metadata,
      nonroot-devices]
