name: vsphere-csi
provides: storage
sources:
  - https://github.com/kubernetes-sigs/vsphere-csi-driver/tree/v2.4.3/docs/book/releases/
images:
  - csi-vsphere/driver
  - release/driver
  - mirrored-cloud-provider-vsphere-csi-release-driver
  - hardened-vsphere-csi-driver
owners: [kubernetes-sigs]
advice: Check first that the driver's vCenter user has the privileges that the new release needs.
repository: https://github.com/kubernetes-sigs/vsphere-csi-driver
releases:
  - version: "2.0.2"
    windows:
      - {kind: supported, min: "1.17", max: "1.19", sources: &s1 ["https://github.com/kubernetes-sigs/vsphere-csi-driver/tree/v2.4.3/docs/book/releases/"]}
  - version: "2.1.2"
    windows:
      - {kind: supported, min: "1.17", max: "1.19", sources: *s1}
  - version: "2.2.4"
    windows:
      - {kind: supported, min: "1.18", max: "1.20", sources: *s1}
  - version: "2.3.2"
    windows:
      - {kind: supported, min: "1.19", max: "1.21", sources: *s1}
  - version: "2.4.3"
  - version: "2.5.4"
  - version: "2.6.4"
  - version: "2.7.3"
  - version: "3.0.3"
  - version: "3.1.2"
  - version: "3.2.0"
  - version: "3.3.1"
  - version: "3.4.0"
  - version: "3.5.1"
  - version: "3.6.3"
  - version: "3.7.3"
  - version: "3.8.0"
    windows:
      - {kind: tested, min: "1.34", max: "1.36", sources: ["https://newreleases.io/project/github/kubernetes-sigs/vsphere-csi-driver/release/v3.8.0"]}
changes:
  - version: "2.3.0"
    what: >-
      The driver moves from kube-system to the namespace vmware-system-csi. ReadWriteMany volumes on
      vSAN file shares that an older driver mounted become unreachable.
    remedy: >-
      If the command lists such volumes, mount each again on its node as the upgrade guide shows,
      and let CoreDNS resolve the shares' hostnames. Delete the old driver with its own manifests,
      create the new namespace, and copy vsphere-config-secret into it.
    due: before
    command: |-
      kubectl get pv | grep -E 'RWX|ROX' || echo "No shared volumes."
    sources:
      - https://github.com/kubernetes-sigs/vsphere-csi-driver/blob/v2.4.3/docs/book/driver-deployment/upgrade.md
