id: rke2-flannel-taints
title: RKE2's Flannel of March 2024 does not tolerate the usual node taints
severity: warning
once: true
distributions: [rke2]
affects:
  kubernetes: 1.26.15+rke2r1 || 1.27.12+rke2r1 || 1.28.8+rke2r1 || 1.29.3+rke2r1
when:
  - {config: cni, matching: \bflannel\b}
  - any_of:
      - {config: cloud-provider-name, none_of: [""]}
      - {config: node-taint, matching: ^node-role\.kubernetes\.io/(etcd|control-plane)}
symptom: >-
  Flannel's pods do not tolerate the etcd and control-plane taints, or the taint of a node that
  waits for its cloud provider, so they are not scheduled on such nodes
remedy: If you need this release, add those tolerations to Flannel's DaemonSet.
confidence: maintainer-said
caveat: The release notes name only these releases, and do not say which one has the fix.
sources:
  - https://github.com/rancher/rke2-docs/blob/9477b7b1df1f/docs/release-notes-old/v1.29.X.md
