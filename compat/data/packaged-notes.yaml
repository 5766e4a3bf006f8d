# What only prose says about both RKE2 and K3s. The importer lays it over rke2.json and k3s.json.

# A route runs the etcd that a stop `needs` before it takes a release with the next minor of etcd.
etcd_stops:
  - before: "3.6"
    needs: 3.5.26
    risk: etcd members that were once removed can come back, and the cluster can lose its quorum
    sources:
      - https://github.com/rancher/rke2-docs/blob/9477b7b1df1f/docs/release-notes/v1.33.X.md
      - https://etcd.io/blog/2025/zombie_members_upgrade/
  - before: "3.7"
    needs: 3.6.11
    risk: the old and the new members may not work together during the upgrade
    advice: Remove every experimental-* flag from etcd-arg in the servers' config.yaml first.
    sources: ["https://etcd.io/docs/v3.7/upgrades/upgrade_3_7/"]

# A finding on the step that reaches a minor, or that takes a bundled part to a version.
changes:
  - id: containerd-2
    part: containerd
    reaches: 2.0.0
    severity: note
    what: containerd is at version 2, which prefers version 3 of its configuration
    remedy: >-
      A node's config.toml.tmpl is still used if it has no config-v3.toml.tmpl. If a node has such
      a template, try the upgrade there first.
    sources: ["https://docs.k3s.io/advanced", "https://docs.rke2.io/advanced"]

# The Kubernetes minors that a Rancher minor manages, where its channel data is not confirmed.
rancher:
  source: https://github.com/rancher/rancher-product-docs/tree/8b3996c83bb7/versions
  minors: {"2.13": ">=1.32 <=1.34", "2.14": ">=1.33 <=1.35", "2.15": ">=1.34 <=1.36"}
