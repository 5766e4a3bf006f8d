name: intel-device-plugins
repository: https://github.com/intel/intel-device-plugins-for-kubernetes
sources:
  - https://github.com/intel/intel-device-plugins-for-kubernetes/tree/94a91bc94134/cmd/operator/README.md
images: [intel/intel-deviceplugin-operator, intel/intel-gpu-plugin]
owners: [intel]
# Each release is matched with one Kubernetes minor. Upstream says that a newer release should work
# on an older cluster too, so only the upper bound is recorded.
charts:
  # 0.26.2 has no chart, so 0.26.1 stands for its line below.
  - name: intel-device-plugins-operator
    publishers: [intel]
    index: https://intel.github.io/helm-charts/index.yaml
  - {name: intel-device-plugins-dsa, publishers: [intel], companion: after}
  - {name: intel-device-plugins-gpu, publishers: [intel], companion: after}
  - {name: intel-device-plugins-iaa, publishers: [intel], companion: after}
  - {name: intel-device-plugins-npu, publishers: [intel], companion: after}
  - {name: intel-device-plugins-qat, publishers: [intel], companion: after}
  - {name: intel-device-plugins-sgx, publishers: [intel], companion: after}
releases:
  - version: "0.24.1"
    windows:
      - {kind: supported, max: "1.24", sources: &s1 ["https://github.com/intel/intel-device-plugins-for-kubernetes/tree/v0.26.2/README.md"]}
  - version: "0.25.1"
    windows:
      - {kind: supported, max: "1.25", sources: *s1}
  - version: "0.26.1"
    windows:
      - {kind: supported, max: "1.26", sources: &s2 ["https://github.com/intel/intel-device-plugins-for-kubernetes/tree/94a91bc94134/README.md"]}
  - version: "0.27.1"
    windows:
      - {kind: supported, max: "1.27", sources: *s2}
  - version: "0.28.0"
    windows:
      - {kind: supported, max: "1.28", sources: *s2}
  - version: "0.29.0"
    windows:
      - {kind: supported, max: "1.29", sources: *s2}
  - version: "0.30.0"
    windows:
      - {kind: supported, max: "1.30", sources: *s2}
  - version: "0.31.1"
    windows:
      - {kind: supported, max: "1.31", sources: *s2}
  - version: "0.32.1"
    windows:
      - {kind: supported, max: "1.32", sources: *s2}
  - version: "0.34.1"
    windows:
      - {kind: supported, max: "1.34", sources: *s2}
  - version: "0.35.0"
    windows:
      - {kind: supported, max: "1.35", sources: *s2}
  - version: "0.36.0"
    windows:
      - {kind: supported, max: "1.36", sources: *s2}
changes:
  - version: "0.25.0"
    what: Helm does not upgrade the operator's CRDs, which can differ between releases.
    remedy: Apply the CRDs of the new chart first.
    each_minor: true
    is_about_crds: true
    sources:
      - https://github.com/intel/helm-charts/tree/110e39ef75d1/charts/device-plugin-operator/README.md
      - https://github.com/intel/intel-device-plugins-for-kubernetes/tree/94a91bc94134/README.md
