defaultNamespace: cattle-system
helm:
  repo: https://releases.rancher.com/server-charts/stable
  chart: rancher
  releaseName: rancher
  version: 2.9.3
  values:
    hostname: rancher.example.com
    ingress:
      tls:
        source: secret
