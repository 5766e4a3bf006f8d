# cluster.yml to RKE2. The pairings are a reading of both projects' sources: they have not run on a
# cluster. What takes more than a table is in migrations/rke1_to_rke2.
sources:
  - https://github.com/rancher/rke/tree/v1.6.2
  - https://github.com/rancher/rke2/tree/6ce1a8019e9d
  - https://github.com/rancher/rke2-docs/tree/9477b7b1df1f
  - https://github.com/rancher/rke2-charts/tree/d83185c93194

settings:
  services.kube-controller.cluster_cidr: {key: cluster-cidr, default: 10.42.0.0/16}
  services.kube-api.service_cluster_ip_range: {key: service-cidr, default: 10.43.0.0/16}
  services.kube-controller.service_cluster_ip_range: {key: service-cidr, default: 10.43.0.0/16}
  services.kubelet.cluster_dns_server: {key: cluster-dns, default: 10.43.0.10}
  services.kubelet.cluster_domain: {key: cluster-domain, default: cluster.local}
  services.kube-api.service_node_port_range: {key: service-node-port-range, default: 30000-32767}
  authentication.sans: {key: tls-san, is_list: true}

flags:
  services.kubelet.fail_swap_on: kubelet fail-swap-on

charts:
  rke2-canal:
    network.mtu: calico.vethuMTU
    network.canal_network_provider.iface: flannel.iface
    network.options.canal_iface: flannel.iface
    network.options.canal_flannel_backend_type: flannel.backend
    network.options.canal_flannel_backend_port: flannel.backendPort
    network.options.canal_flex_volume_plugin_dir: calico.flexVolumePluginDir
  rke2-calico:
    network.mtu: installation.calicoNetwork.mtu
    network.options.calico_flex_volume_plugin_dir: installation.flexVolumePath
  rke2-flannel:
    network.mtu: flannel.mtu
    network.options.flannel_backend_type: flannel.backend
    network.options.flannel_backend_port: flannel.backendPort
    network.options.flannel_backend_vni: flannel.vni
  rke2-ingress-nginx:
    ingress.options: controller.config
    ingress.extra_args: controller.extraArgs
    ingress.extra_envs: controller.extraEnvs
    ingress.extra_volumes: controller.extraVolumes
    ingress.extra_volume_mounts: controller.extraVolumeMounts
    ingress.node_selector: controller.nodeSelector
    ingress.tolerations: controller.tolerations
    ingress.dns_policy: controller.dnsPolicy
    ingress.update_strategy.strategy: controller.updateStrategy.type
    ingress.update_strategy.rollingUpdate: controller.updateStrategy.rollingUpdate
    ingress.http_port: controller.hostPort.ports.http
    ingress.https_port: controller.hostPort.ports.https
    ingress.default_backend: defaultBackend.enabled
    ingress.nginx_ingress_controller_priority_class_name: controller.priorityClassName
    ingress.default_http_backend_priority_class_name: defaultBackend.priorityClassName
  rke2-coredns:
    dns.node_selector: nodeSelector
    dns.tolerations: tolerations
    dns.update_strategy.rollingUpdate: rollingUpdate
    dns.linear_autoscaler_params.cores_per_replica: autoscaler.coresPerReplica
    dns.linear_autoscaler_params.nodes_per_replica: autoscaler.nodesPerReplica
    dns.linear_autoscaler_params.min: autoscaler.min
    dns.linear_autoscaler_params.max: autoscaler.max
    dns.linear_autoscaler_params.prevent_single_point_failure: autoscaler.preventSinglePointFailure
    dns.nodelocal.ip_address: nodelocal.ip_address
  rke2-metrics-server:
    monitoring.replicas: replicas
    monitoring.node_selector: nodeSelector
    monitoring.tolerations: tolerations
    monitoring.update_strategy.strategy: updateStrategy.type
    monitoring.update_strategy.rollingUpdate: updateStrategy.rollingUpdate
    monitoring.metrics_server_priority_class_name: priorityClassName

defaults:
  authorization.mode: rbac
  dns.update_strategy.strategy: RollingUpdate
  prefix_path: /

without_counterpart:
  - names:
      [nodes.*.port, nodes.*.user, nodes.*.ssh_agent_auth, nodes.*.ssh_key, nodes.*.ssh_key_path,
       nodes.*.ssh_cert, nodes.*.ssh_cert_path, ssh_key_path, ssh_cert_path, ssh_agent_auth,
       bastion_host]
    why: RKE2 is installed on each node, and not driven over SSH.
  - names:
      [nodes.*.docker_socket, ignore_docker_version, enable_cri_dockerd,
       cri_dockerd_stream_server_address, cri_dockerd_stream_server_port]
    why: RKE2 brings containerd, and does not use Docker.
  - names: [cluster_name, nodes.*.nodeName, addon_job_timeout, services.etcd.backup_config.safe_timestamp]
    why: RKE2 has no such setting.
  - names: [kubernetes_version]
    why: The version is that of the RKE2 release that is installed.
  - names:
      [system_images, services.etcd.image, services.kube-api.image, services.kube-controller.image,
       services.scheduler.image, services.kubelet.image, services.kubeproxy.image,
       services.kubelet.infra_container_image]
    why: RKE2 runs images of its own, and RKE1's do not fit it.
  - names: [services.kubelet.generate_serving_certificate, services.etcd.path]
    why: RKE2 has no such setting.
  - names: [services.kube-api.secrets_encryption_config.enabled]
    why: RKE2 always encrypts Secrets.
  - names: [restore, rotate_certificates, rotate_encryption_key]
    why: It triggers a one-time operation in RKE1. RKE2 has commands for those.
  - names: [services.kube-api.secrets_encryption_config.custom_config]
    why: RKE2 makes its own encryption keys, with aescbc or secretbox.
    remedy: If you need a KMS or your own keys, set that up before any Secret reaches the new cluster.
  - names: [services.kube-api.pod_security_policy]
    why: PodSecurityPolicy is gone from Kubernetes 1.25, so nothing in the new cluster enforces it.
    remedy: Label the namespaces for Pod Security, or install a policy engine.
    severity: blocker
  - names: [services.etcd.uid, services.etcd.gid]
    why: RKE2 has no key for etcd's user.
    remedy: If this was for hardening, see RKE2's CIS profile.
  - names: [prefix_path]
    why: RKE2 has no prefix for its files. Its data-dir moves only its own state.
    remedy: Set data-dir if /var/lib/rancher is too small, and check what mounts the old paths.
  - names: [authorization.mode, authorization.options]
    why: RKE2 has no key for authorization, and uses RBAC.
    remedy: Give every client the roles that it needs.
  - names: [upgrade_strategy]
    why: RKE2's config has no upgrade strategy.
    remedy: Set concurrency and cordon in the upgrade Plan, or in Rancher, when you first upgrade.
    severity: note
    unless_provisioned: true
  - names: [private_registries.*.ecr_credential_plugin]
    why: RKE2 has no ECR helper built in.
    remedy: Install a kubelet credential provider, and name it in image-credential-provider-config.
    severity: blocker
  - names:
      [win_prefix_path, services.etcd.win_extra_args, services.etcd.win_extra_args_array,
       services.etcd.win_extra_binds, services.etcd.win_extra_env,
       services.kube-api.win_extra_args, services.kube-api.win_extra_args_array,
       services.kube-api.win_extra_binds, services.kube-api.win_extra_env,
       services.kube-controller.win_extra_args, services.kube-controller.win_extra_args_array,
       services.kube-controller.win_extra_binds, services.kube-controller.win_extra_env,
       services.scheduler.win_extra_args, services.scheduler.win_extra_args_array,
       services.scheduler.win_extra_binds, services.scheduler.win_extra_env,
       services.kubelet.win_extra_args, services.kubelet.win_extra_args_array,
       services.kubelet.win_extra_binds, services.kubelet.win_extra_env,
       services.kubeproxy.win_extra_args, services.kubeproxy.win_extra_args_array,
       services.kubeproxy.win_extra_binds, services.kubeproxy.win_extra_env]
    why: The files are written for Linux nodes.
    remedy: Configure Windows nodes by hand. They need Calico or Flannel, not Canal.
  - names: [services.kubelet.extra_env]
    why: RKE2 has no key for the kubelet's environment.
    remedy: Put the variables in /etc/default/rke2-server or /etc/default/rke2-agent on each node.
  - names: [network.weave_network_provider, network.aci_network_provider]
    why: RKE2 has neither Weave nor ACI.
    remedy: Set up equivalent features, such as encryption, in the new network plugin.

flag_settings:
  kube-apiserver service-cluster-ip-range: service-cidr
  kube-apiserver service-node-port-range: service-node-port-range
  kube-controller-manager cluster-cidr: cluster-cidr
  kube-controller-manager service-cluster-ip-range: service-cidr
  kube-proxy cluster-cidr: cluster-cidr
  kubelet cluster-domain: cluster-domain
  kubelet protect-kernel-defaults: protect-kernel-defaults
  kubelet resolv-conf: resolv-conf

reserved_flags:
  - names: [kubelet pod-infra-container-image, kubelet container-runtime*, kubelet docker*,
            kubelet cgroup-driver, kubelet image-service-endpoint]
    why: RKE2 sets up the kubelet for its own containerd.
  - names: [kubelet pod-manifest-path]
    why: >-
      RKE2 runs its control plane from its own static pod directory, which this flag would replace.
    remedy: Run your static pods as a DaemonSet, or put them in RKE2's directory.
  - names: [kubelet node-labels, kubelet register-with-taints, kubelet node-ip, "* hostname-override"]
    why: RKE2 sets it from each node's own keys.
    remedy: Use node-label, node-taint, node-ip or node-name in that node's config.yaml.
  - names: ["* cloud-provider", "* cloud-config"]
    why: RKE2 sets it from cloud-provider-name and cloud-provider-config.
    remedy: Set cloud-provider-name on every node, and deploy that cloud's controller.
  - names: [kube-apiserver encryption-provider-config]
    why: RKE2 makes its own encryption config, and rotates its keys.
    remedy: If you need a KMS or your own keys, set that up before any Secret reaches the new cluster.
  - names: ["* kubeconfig", kube-apiserver etcd-servers, kube-apiserver etcd-prefix,
            kube-apiserver secure-port, kube-apiserver advertise-address, etcd name, etcd data-dir,
            etcd initial-advertise-*, etcd initial-cluster*, etcd listen-client-urls,
            etcd listen-peer-urls, etcd advertise-client-urls, etcd listen-client-http-urls,
            etcd discovery*, etcd force-new-cluster, etcd config-file]
    why: RKE2 connects its components itself, and this flag would override that.
    remedy: Check that RKE2's own value suits you.
  - names: ["etcd *-file", "etcd *client-cert-auth", "etcd *auto-tls", "etcd *-cert-allowed-*"]
    why: RKE2 makes etcd's certificates, and sets up its TLS itself.
    remedy: Check that RKE2's own setup suits you.
  - names: [etcd listen-metrics-urls]
    why: >-
      RKE2 checks etcd's health on its own metrics port, 2381, and this flag could disable that
      port.
    remedy: "To reach the metrics from other hosts, set etcd-expose-metrics: true on the servers."
  - names: [etcd wal-dir]
    why: RKE2 mounts only etcd's data directory, so the log would be lost with the pod.
    remedy: Mount a directory with etcd-extra-mount, and name it in etcd-arg.

host_paths:
  /etc/kubernetes: {holds: RKE1's certificates and configs}
  /etc/kubernetes/ssl: {holds: RKE1's certificates, now: /var/lib/rancher/rke2/server/tls}
  /etc/kubernetes/ssl/encryption.yaml:
    holds: RKE1's encryption config
    now: /var/lib/rancher/rke2/server/cred/encryption-config.json
  /opt/rke: {holds: RKE1's own files}
  /opt/rke/etcd-snapshots: {holds: RKE1's snapshots, now: /var/lib/rancher/rke2/server/db/snapshots}
  /var/lib/docker: {holds: Docker's files}
  /var/lib/etcd: {holds: RKE1's etcd data, now: /var/lib/rancher/rke2/server/db}
  /var/log/kube-audit: {holds: RKE1's audit log, now: /var/lib/rancher/rke2/server/logs}

# The keys of etcd's config file that a flag of RKE1's etcd can stand for. RKE2 has etcd 3.6 from
# 1.33.11, and 3.7 from 1.37.
etcd:
  sources:
    - https://github.com/k3s-io/k3s/blob/master/pkg/daemons/executor/executor.go
    - https://github.com/rancher/rke2/issues/11219
    - https://github.com/etcd-io/etcd/blob/v3.5.4/server/embed/config.go
    - https://github.com/etcd-io/etcd/blob/v3.5.21/server/embed/config.go
    - https://github.com/etcd-io/etcd/blob/v3.6.14/server/embed/config.go
    - https://github.com/etcd-io/etcd/blob/v3.7.1/server/embed/config.go
  keys:
    - releases: ">=1.24"
      types:
        number:
          [auth-token-ttl, backend-batch-limit, bcrypt-cost, election-timeout, heartbeat-interval,
           max-request-bytes, max-snapshots, max-txn-ops, max-wals, quota-backend-bytes,
           snapshot-count]
        switch:
          [enable-grpc-gateway, enable-log-rotation, enable-pprof, initial-election-tick-advance,
           pre-vote, strict-reconfig-check, unsafe-no-fsync]
        duration:
          [backend-batch-interval, grpc-keepalive-interval, grpc-keepalive-min-time,
           grpc-keepalive-timeout]
        retention: [auto-compaction-retention]
        list: [cipher-suites, log-outputs]
        text:
          [auto-compaction-mode, backend-bbolt-freelist-type, cors, host-whitelist, log-level,
           log-rotation-config-json, metrics]
    - releases: ">=1.24 <1.37"
      types:
        number: [experimental-bootstrap-defrag-threshold-megabytes, experimental-compaction-batch-limit]
        switch:
          [experimental-enable-lease-checkpoint, experimental-enable-lease-checkpoint-persist,
           experimental-initial-corrupt-check, experimental-memory-mlock,
           experimental-txn-mode-write-with-shared-buffer]
        duration:
          [experimental-corrupt-check-time, experimental-downgrade-check-time,
           experimental-warning-apply-duration, experimental-watch-progress-notify-interval]
    - releases: ">=1.24 <1.33.11"
      types:
        switch: [enable-v2]
    # With etcd 3.5.8 or later
    - releases: "1.24.17 || >=1.25.13 <1.26 || >=1.26.8 <1.27 || >=1.27.5"
      types:
        number: [max-concurrent-streams]
        text: [tls-max-version, tls-min-version]
    - releases: "1.24.17 || >=1.25.13 <1.26 || >=1.26.8 <1.27 || >=1.27.5 <1.37"
      types:
        switch: [experimental-compact-hash-check-enabled]
        duration: [experimental-compact-hash-check-time]

ingress_nginx:
  sources:
    - https://github.com/rancher/rke2-charts/tree/d83185c93194/assets/rke2-ingress-nginx
    - https://github.com/kubernetes/ingress-nginx/blob/controller-v1.12.0/internal/ingress/controller/config/config.go
  # Charts 4.10: RKE2 sets global.systemDefaultIngressClass, and that alone marks the class.
  forces_default_class: >-
    >=1.27.15 <1.28 || >=1.28.11 <1.29 || >=1.29.6 <1.29.13 || >=1.30.2 <1.30.9 || >=1.31 <1.31.5
    || 1.32.0
  # Charts from 4.12
  refuses_critical_annotations: ">=1.29.13 <1.30 || >=1.30.9 <1.31 || >=1.31.5 <1.32 || >=1.32.1"

# Rancher drops, without a word, each key that its metadata does not list for the release. These
# are the keys of the translation that all the metadata lists, from 1.24 on. The datastore keys are
# left out, since Rancher waits for a node with etcd.
provisioning:
  sources:
    - https://github.com/rancher/rancher/tree/7f1c0c567c07/pkg/apis/rke.cattle.io/v1
    - https://github.com/rancher/rancher/tree/7f1c0c567c07/pkg/capr/planner
    - https://github.com/rancher/rancher/tree/7f1c0c567c07/pkg/controllers/capr/unmanaged
    - https://github.com/rancher/rancher/blob/v2.7.2/pkg/apis/rke.cattle.io/v1/cluster.go
    - https://github.com/rancher/system-agent/blob/a396bb4/install.sh
    - https://github.com/rancher/webhook/tree/31c772b1/pkg/resources/provisioning.cattle.io/v1/cluster
    - https://github.com/rancher/kontainer-driver-metadata/blob/14e0dc4331af/channels-rke2.yaml
    - https://github.com/rancher/kontainer-driver-metadata/blob/00313e4f6609/channels-rke2.yaml
  since: "2.7.2" # machineSelectorFiles
  keys:
    [audit-policy-file, cloud-provider-name, cluster-cidr, cluster-dns, cluster-domain, cni,
     disable, disable-cloud-controller, etcd-arg, etcd-extra-env, etcd-extra-mount,
     kube-apiserver-arg, kube-apiserver-extra-env, kube-apiserver-extra-mount,
     kube-controller-manager-arg, kube-controller-manager-extra-env,
     kube-controller-manager-extra-mount, kube-proxy-arg, kube-proxy-extra-env,
     kube-proxy-extra-mount, kube-scheduler-arg, kube-scheduler-extra-env,
     kube-scheduler-extra-mount, kubelet-arg, protect-kernel-defaults, resolv-conf, service-cidr,
     service-node-port-range, system-default-registry, tls-san]
  # Only newer metadata lists it, and `disable` does the same while ingress-nginx is the default.
  later_keys: {ingress-controller: ">=1.36"}
  fields:
    etcd-disable-snapshots: etcd.disableSnapshots
    etcd-snapshot-schedule-cron: etcd.snapshotScheduleCron
    etcd-snapshot-retention: etcd.snapshotRetention
    etcd-s3: etcd.s3
    etcd-s3-bucket: etcd.s3.bucket
    etcd-s3-endpoint: etcd.s3.endpoint
    etcd-s3-endpoint-ca: etcd.s3.endpointCA
    etcd-s3-folder: etcd.s3.folder
    etcd-s3-region: etcd.s3.region
    etcd-s3-access-key: etcd.s3.cloudCredentialName
    etcd-s3-secret-key: etcd.s3.cloudCredentialName
  namespaces: [cattle-system, cattle-fleet-system]

# Until July 2025, containerd looks only for the second: https://github.com/k3s-io/k3s/issues/12561
# RKE2 pulls its own runtime from the third:
# https://github.com/rancher/rke2-docs/blob/9477b7b1df1f/docs/install/private_registry.md
docker_hub: [docker.io, registry-1.docker.io, index.docker.io]

chart_switches:
  rkeControllerManager: rke2ControllerManager
  rkeEtcd: rke2Etcd
  rkeIngressNginx: rke2IngressNginx
  rkeProxy: rke2Proxy
  rkeScheduler: rke2Scheduler
  additionalLoggingSources.rke: additionalLoggingSources.rke2
