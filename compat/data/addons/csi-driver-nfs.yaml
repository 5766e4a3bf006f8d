name: csi-driver-nfs
provides: storage
repository: https://github.com/kubernetes-csi/csi-driver-nfs
sources:
  - https://github.com/kubernetes-csi/csi-driver-nfs/tree/d3b27c00743a/charts/README.md
images: [sig-storage/nfsplugin]
owners: [kubernetes-csi]
charts:
  - name: csi-driver-nfs
    publishers: [kubernetes-csi]
    index: https://raw.githubusercontent.com/kubernetes-csi/csi-driver-nfs/master/charts/index.yaml
releases:
  - version: "3.1.0"
    windows:
      - {kind: supported, min: "1.19", sources: &s1 ["https://github.com/kubernetes-csi/csi-driver-nfs/tree/v4.1.0/README.md"]}
  - version: "4.0.0"
    windows:
      - {kind: supported, min: "1.20", sources: *s1}
  - version: "4.1.0"
    windows:
      - {kind: supported, min: "1.20", sources: *s1}
  - version: "4.2.0"
    windows:
      - {kind: supported, min: "1.21", sources: ["https://github.com/kubernetes-csi/csi-driver-nfs/tree/v4.2.0/README.md"]}
  - version: "4.3.0"
    windows:
      - {kind: supported, min: "1.21", sources: ["https://github.com/kubernetes-csi/csi-driver-nfs/tree/v4.3.0/README.md"]}
  - version: "4.4.0"
    windows:
      - {kind: supported, min: "1.21", sources: ["https://github.com/kubernetes-csi/csi-driver-nfs/tree/v4.4.0/README.md"]}
  - version: "4.5.0"
    windows:
      - {kind: supported, min: "1.21", sources: ["https://github.com/kubernetes-csi/csi-driver-nfs/tree/v4.5.0/README.md"]}
  - version: "4.6.0"
    windows:
      - {kind: supported, min: "1.21", sources: ["https://github.com/kubernetes-csi/csi-driver-nfs/tree/v4.6.0/README.md"]}
  - version: "4.7.0"
    windows:
      - {kind: supported, min: "1.21", sources: ["https://github.com/kubernetes-csi/csi-driver-nfs/tree/v4.7.0/README.md"]}
  - version: "4.8.0"
    windows:
      - {kind: supported, min: "1.21", sources: ["https://github.com/kubernetes-csi/csi-driver-nfs/tree/v4.8.0/README.md"]}
  - version: "4.9.0"
    windows:
      - {kind: supported, min: "1.21", sources: ["https://github.com/kubernetes-csi/csi-driver-nfs/tree/v4.9.0/README.md"]}
  - version: "4.10.0"
    windows:
      - {kind: supported, min: "1.21", sources: ["https://github.com/kubernetes-csi/csi-driver-nfs/tree/v4.10.0/README.md"]}
  - version: "4.11.0"
    windows:
      - {kind: supported, min: "1.21", sources: &s2 ["https://github.com/kubernetes-csi/csi-driver-nfs/tree/d3b27c00743a/README.md"]}
  - version: "4.12.1"
    windows:
      - {kind: supported, min: "1.21", sources: *s2}
  - version: "4.13.4"
    windows:
      - {kind: supported, min: "1.21", sources: *s2}
changes:
  - version: "4.11.0"
    what: The chart's versions no longer start with a v.
    remedy: If your chart version starts with a v, remove the v.
    sources:
      - https://github.com/kubernetes-csi/csi-driver-nfs/tree/d3b27c00743a/charts/README.md
