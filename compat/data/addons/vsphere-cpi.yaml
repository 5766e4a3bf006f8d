name: vsphere-cpi
provides: network
sources:
  - https://github.com/kubernetes/cloud-provider-vsphere/tree/60f6c5dfe164/README.md
images:
  - cloud-provider-vsphere
  - release/manager
  - mirrored-cloud-provider-vsphere-cpi-release-manager
  - mirrored-cloud-provider-vsphere
  - hardened-cloud-provider-vsphere
charts:
  - name: vsphere-cpi
    publishers: [kubernetes]
    index: https://kubernetes.github.io/cloud-provider-vsphere/index.yaml
owners: [kubernetes]
repository: https://github.com/kubernetes/cloud-provider-vsphere
releases:
  - version: "1.22.9"
    windows:
      - {kind: supported, min: "1.22", max: "1.22", sources: &s1 ["https://github.com/kubernetes/cloud-provider-vsphere/tree/60f6c5dfe164/README.md"]}
  - version: "1.23.5"
    windows:
      - {kind: supported, min: "1.23", max: "1.23", sources: *s1}
  - version: "1.24.6"
    windows:
      - {kind: supported, min: "1.24", max: "1.24", sources: *s1}
  - version: "1.25.3"
    windows:
      - {kind: supported, min: "1.25", max: "1.25", sources: *s1}
  - version: "1.26.2"
    windows:
      - {kind: supported, min: "1.26", max: "1.26", sources: *s1}
  - version: "1.27.0"
    windows:
      - {kind: supported, min: "1.27", max: "1.27", sources: *s1}
  - version: "1.28.1"
    windows:
      - {kind: supported, min: "1.28", max: "1.28", sources: *s1}
  - version: "1.29.2"
    windows:
      - {kind: supported, min: "1.29", max: "1.29", sources: *s1}
  - version: "1.30.2"
    windows:
      - {kind: supported, min: "1.30", max: "1.30", sources: *s1}
  - version: "1.31.1"
    windows:
      - {kind: supported, min: "1.31", max: "1.31", sources: *s1}
  - version: "1.32.3"
    windows:
      - {kind: supported, min: "1.32", max: "1.32", sources: *s1}
  - version: "1.33.1"
    windows:
      - {kind: supported, min: "1.33", max: "1.33", sources: *s1}
  - version: "1.34.0"
    windows:
      - {kind: supported, min: "1.34", max: "1.34", sources: *s1}
  - version: "1.35.1"
    windows:
      - {kind: supported, min: "1.35", max: "1.35", sources: *s1}
  - version: "1.36.0"
    windows:
      - {kind: supported, min: "1.36", max: "1.36", sources: *s1}
