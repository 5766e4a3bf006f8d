name: flannel
provides: network
sources:
  - https://github.com/flannel-io/flannel/tree/cdf760595c23/Documentation/upgrade.md
images:
  - flannel
  - coreos-flannel
  - mirrored-coreos-flannel
  - mirrored-flannelcni-flannel
  - hardened-flannel
charts:
  - {name: flannel, publishers: [flannel-io], index: "https://flannel-io.github.io/flannel/index.yaml"}
owners: [flannel-io, kubernetes]
repository: https://github.com/flannel-io/flannel
releases:
  - version: "0.10.0"
    windows:
      - {kind: manifest, max: "1.15", sources: &s1 ["https://github.com/flannel-io/flannel", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "0.11.0"
    windows:
      - {kind: manifest, max: "1.15", sources: *s1}
  - version: "0.12.0"
    windows:
      - {kind: manifest, max: "1.21", sources: *s1}
  - version: "0.13.0"
    windows:
      - {kind: manifest, max: "1.21", sources: *s1}
  - version: "0.14.1"
    windows:
      - {kind: manifest, max: "1.24", sources: *s1}
  - version: "0.15.1"
    windows:
      - {kind: manifest, max: "1.24", sources: *s1}
  - version: "0.16.3"
    windows:
      - {kind: manifest, max: "1.24", sources: *s1}
  - version: "0.17.0"
    windows:
      - {kind: manifest, max: "1.24", sources: *s1}
  - version: "0.18.1"
    windows:
      - {kind: manifest, max: "1.24", sources: *s1}
  - version: "0.19.2"
  - version: "0.20.2"
  - version: "0.21.5"
  - version: "0.22.3"
  - version: "0.23.0"
  - version: "0.24.4"
  - version: "0.25.7"
  - version: "0.26.7"
  - version: "0.27.4"
  - version: "0.28.9"
changes:
  - version: "0.19.0"
    what: >-
      The standard manifest now installs into the kube-flannel namespace, not kube-system, and has
      no PodSecurityPolicy.
    remedy: >-
      Remove the flannel DaemonSet, ConfigMap and ServiceAccount left behind in kube-system.
    if_bundled: never
    sources:
      - https://github.com/flannel-io/flannel
  - version: "0.21.0"
    what: Flannel's image is now published as docker.io/flannel/flannel.
    remedy: Set the image repository to docker.io/flannel/flannel.
    if_bundled: never
    sources:
      - https://github.com/flannel-io/flannel
  - version: "0.21.0"
    what: >-
      Flannel 0.20.2 and older cannot be upgraded in place. Reinstalling it takes the whole pod
      network down.
    remedy: >-
      Plan an outage. Delete Flannel's DaemonSet, ConfigMap, ServiceAccount, ClusterRole and
      ClusterRoleBinding, install the new release, and reboot the nodes.
    due: before
    if_bundled: never
    sources:
      - https://github.com/flannel-io/flannel/tree/cdf760595c23/Documentation/upgrade.md
  - version: "0.26.4"
    what: Flannel's image is now published as ghcr.io/flannel-io/flannel.
    remedy: Set the image repository to ghcr.io/flannel-io/flannel.
    if_bundled: never
    sources:
      - https://github.com/flannel-io/flannel
