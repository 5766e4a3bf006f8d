# What RKE2 and K3s refuse in config.yaml. A key that a release merely no longer has is in
# rke2-notes.yaml and k3s-notes.yaml, and needs no entry here.
keys:
  - distribution: rke2
    key: profile
    values: [cis-1.5, cis-1.6]
    releases: ">=1.25"
    becomes: [cis, cis-1.23]
    what: >-
      The new profile enforces the restricted Pod Security Standard in place of
      PodSecurityPolicies, so check that your pods meet it.
    sources:
      - https://github.com/rancher/rke2/tree/v1.25.0%2Brke2r1/pkg/cli/cmds
      - https://github.com/rancher/rke2-docs/blob/9477b7b1df1f/docs/security/hardening_guide.md
  - distribution: rke2
    key: profile
    values: [cis-1.23]
    releases: ">=1.30"
    becomes: [cis]
    sources: ["https://github.com/rancher/rke2/blob/v1.30.0%2Brke2r1/pkg/rke2/rke2.go"]
  # The name cis came to four minors at once, so an early patch of the next minor lacks it.
  - distribution: rke2
    key: profile
    values: [cis]
    releases: ">=1.25 <1.25.15 || >=1.26 <1.26.10 || >=1.27 <1.27.7 || >=1.28 <1.28.2"
    becomes: [cis-1.23]
    sources: ["https://github.com/rancher/rke2/blob/v1.28.1%2Brke2r1/pkg/rke2/rke2.go"]
  # Where no config names it, ingress-nginx-alone in rke2-notes.yaml warns instead.
  - distribution: rke2
    key: ingress-controller
    values: [ingress-nginx]
    alone: true
    releases: ">=1.37"
    what: It takes ingress-nginx only together with traefik.
    remedy: >-
      Before this step, move the cluster to Traefik: plan again with --replace ingress-nginx=traefik.
      If you do not use the bundled ingress-nginx, set the key to none.
    sources:
      - https://github.com/rancher/rke2/pull/11156
      - https://github.com/rancher/rke2-docs/blob/9477b7b1df1f/docs/reference/ingress_migration.md

  # 1.25 exits on these three. From 1.26 they are unknown keys.
  - distribution: k3s
    key: no-deploy
    releases: ">=1.25"
    effect: &gone no longer takes
    what: &fatal 1.25 does not start with it, and later servers ignore it.
    remedy: Move its items to the key disable.
    sources: &fatal-in-1-25
      - https://github.com/k3s-io/k3s/pull/6069
      - https://github.com/k3s-io/k3s/pull/6574
  - distribution: k3s
    key: no-flannel
    releases: ">=1.25"
    effect: *gone
    what: *fatal
    remedy: "Remove it. To keep Flannel off, set flannel-backend: none on the servers."
    sources: *fatal-in-1-25
  - distribution: k3s
    key: cluster-secret
    releases: ">=1.25"
    effect: *gone
    what: *fatal
    remedy: Rename it to token.
    sources: *fatal-in-1-25

  - distribution: k3s
    key: flannel-backend
    values: [wireguard]
    releases: ">=1.26"
    remedy: &native-wireguard >-
      Before this step, move the cluster to wireguard-native, as the K3s docs on network options
      describe.
    sources: ["https://github.com/k3s-io/k3s/pull/6574"]
  - distribution: k3s
    key: flannel-backend
    values: [ipsec]
    releases: ">=1.27"
    remedy: *native-wireguard
    sources: ["https://github.com/k3s-io/k3s/pull/7311"]

own_flags:
  # The kubelet lost klog's flags in 1.26, and RKE2 writes the kubelet's log by them instead.
  - distribution: rke2
    component: kubelet
    releases: ">=1.26.2"
    flags: [add-dir-header, alsologtostderr, log-backtrace-at, log-dir, log-file, log-file-max-size,
      logtostderr, one-output, skip-headers, skip-log-headers, stderrthreshold]
    sources: ["https://github.com/rancher/rke2/blob/6ce1a8019e9d/pkg/logging/logging.go"]

etcd:
  since: "3.7"
  prefix: experimental-
  # Those whose key in etcd's configuration file, which is what etcd-arg fills, is the old one
  # without the prefix.
  renamed: [bootstrap-defrag-threshold-megabytes, compact-hash-check-time, compaction-batch-limit,
    compaction-sleep-interval, corrupt-check-time, distributed-tracing-address,
    distributed-tracing-instance-id, distributed-tracing-sampling-rate,
    distributed-tracing-service-name, downgrade-check-time, enable-distributed-tracing,
    memory-mlock, warning-apply-duration, warning-unary-request-duration,
    watch-progress-notify-interval]
  sources:
    - https://etcd.io/docs/v3.7/upgrades/upgrade_3_7/
    - https://github.com/etcd-io/etcd/blob/v3.6.0/server/embed/config.go
    - https://github.com/etcd-io/etcd/blob/v3.7.0/server/embed/config.go
