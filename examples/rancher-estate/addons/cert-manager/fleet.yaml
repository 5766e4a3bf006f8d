defaultNamespace: cert-manager
helm:
  repo: https://charts.jetstack.io
  chart: cert-manager
  releaseName: cert-manager
  version: v1.14.7
  values:
    installCRDs: true
