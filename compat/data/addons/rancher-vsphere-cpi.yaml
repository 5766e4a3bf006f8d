name: rancher-vsphere-cpi
provides: network
sources:
  - https://github.com/rancher/charts/tree/489a32213dd1/index.yaml
charts:
  - {name: rancher-vsphere-cpi}
owners: [rancher]
is_rancher_chart: true
releases: []
