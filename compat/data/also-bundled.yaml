# The charts that some release bundles, and whose versions the catalog does not have.
k3s:
  names: [traefik-crd]
  sources: ["https://github.com/k3s-io/k3s/tree/66a14f0e872c/manifests"]
rke2:
  names: [harvester-cloud-provider, harvester-csi-driver, rancher-vsphere-cpi,
    rancher-vsphere-csi, rke2-calico-crd, rke2-canal-crd, rke2-kube-proxy, rke2-multus,
    rke2-ovirt-csi-driver, rke2-runtimeclasses, rke2-security-responder,
    rke2-snapshot-controller, rke2-snapshot-controller-crd, rke2-snapshot-validation-webhook,
    rke2-traefik-crd]
  sources: ["https://github.com/rancher/rke2/commits/6ce1a8019e9d/charts/chart_versions.yaml"]
