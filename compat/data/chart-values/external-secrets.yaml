publishers: [external-secrets]
proven_from: "0.7.0"
proven_to: "2.9.0"
changes:
  - since: "0.9.10"
    old: prometheus.enabled
    one_of: ["true"]
    remedy: Set metrics.service.enabled or serviceMonitor.enabled in its place.
    example: {prometheus: {enabled: true}}
    sources:
      - https://github.com/external-secrets/external-secrets/tree/helm-chart-0.9.10/deploy/charts/external-secrets
