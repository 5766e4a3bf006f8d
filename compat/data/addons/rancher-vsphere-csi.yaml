name: rancher-vsphere-csi
provides: storage
sources:
  - https://github.com/rancher/charts/tree/489a32213dd1/index.yaml
charts:
  - {name: rancher-vsphere-csi}
owners: [rancher]
is_rancher_chart: true
releases: []
