name: kind
sources:
  - https://github.com/kubernetes-sigs/kind
owners: [kubernetes-sigs]
repository: https://github.com/kubernetes-sigs/kind
releases:
  - version: "0.1.0"
    windows:
      - {kind: hard, max: "1.20", sources: &s1 ["https://github.com/kubernetes-sigs/kind/issues/2188"]}
  - version: "0.2.1"
    windows:
      - {kind: hard, max: "1.20", sources: *s1}
  - version: "0.3.0"
    windows:
      - {kind: hard, max: "1.20", sources: *s1}
  - version: "0.4.0"
    windows:
      - {kind: hard, max: "1.20", sources: *s1}
  - version: "0.5.1"
    windows:
      - {kind: hard, max: "1.20", sources: *s1}
  - version: "0.6.1"
    windows:
      - {kind: hard, max: "1.20", sources: *s1}
  - version: "0.7.0"
    windows:
      - {kind: hard, max: "1.20", sources: *s1}
  - version: "0.8.1"
    windows:
      - {kind: hard, max: "1.20", sources: *s1}
  - version: "0.9.0"
    windows:
      - {kind: hard, max: "1.20", sources: *s1}
  - version: "0.10.0"
    windows:
      - {kind: hard, max: "1.20", sources: *s1}
  - version: "0.11.1"
    windows:
      - {kind: hard, max: "1.23", sources: &s2 ["https://github.com/kubernetes-sigs/kind/releases/tag/v0.14.0"]}
  - version: "0.12.0"
    windows:
      - {kind: hard, max: "1.23", sources: *s2}
  - version: "0.13.0"
  - version: "0.14.0"
  - version: "0.15.0"
  - version: "0.16.0"
  - version: "0.17.0"
  - version: "0.18.0"
  - version: "0.19.0"
  - version: "0.20.0"
  - version: "0.21.0"
  - version: "0.22.0"
  - version: "0.23.0"
  - version: "0.24.0"
  - version: "0.25.0"
  - version: "0.26.0"
  - version: "0.27.0"
  - version: "0.28.0"
  - version: "0.29.0"
  - version: "0.30.0"
  - version: "0.31.0"
  - version: "0.32.0"
changes:
  - version: "0.3.0"
    what: Node images that were built for kind 0.2 or earlier no longer work.
    remedy: Use a node image of the new release, pinned by its digest.
    sources:
      - https://github.com/kubernetes-sigs/kind/issues/531
  - version: "0.9.0"
    what: >-
      kind stops accepting config files written as kind.sigs.k8s.io/v1alpha3. It has accepted
      kind.x-k8s.io/v1alpha4 since 0.6.0.
    remedy: Change the apiVersion of your kind config to kind.x-k8s.io/v1alpha4.
    sources:
      - https://github.com/kubernetes-sigs/kind
  - version: "0.13.0"
    what: Node images of Kubernetes 1.24 or later use the systemd cgroup driver.
    remedy: Rebuild any such image that you built with an older kind.
    sources:
      - https://github.com/kubernetes-sigs/kind/releases/tag/v0.14.0
  - version: "0.20.0"
    what: >-
      kind needs Docker 20.10 or later. On a cgroup v1 host, it also needs node images that were
      built with 0.20 or later.
    remedy: Upgrade Docker first, and take a node image of the new release.
    sources:
      - https://github.com/kubernetes-sigs/kind/releases/tag/v0.20.0
      - https://gitlab.com/yellowhat-labs/mule/-/merge_requests/631
  - version: "0.32.0"
    what: >-
      kind writes its kubeadm config as v1beta4 from Kubernetes 1.36 onwards. For 1.23 to 1.35 it
      writes v1beta3.
    remedy: >-
      When you move to a node image of 1.36 or newer, check that your kubeadm config patches suit
      v1beta4.
    sources:
      - https://github.com/kubernetes-sigs/kind/tree/v0.32.0/pkg/cluster/internal/kubeadm/config.go
