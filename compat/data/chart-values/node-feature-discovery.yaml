publishers: [kubernetes-sigs, nfd]
proven_from: "0.16.0"
proven_to: "0.19.0"
changes:
  - since: "0.18.0"
    old: master.metricsPort
    remedy: Set port beside it, which serves both the metrics and the health checks.
    example: {master: {metricsPort: 9100}}
    sources: &v0-18
      - https://github.com/kubernetes-sigs/node-feature-discovery/tree/v0.18.0/deployment/helm/node-feature-discovery/templates
  - since: "0.18.0"
    old: worker.metricsPort
    remedy: Set port beside it, which serves both the metrics and the health checks.
    example: {worker: {metricsPort: 9100}}
    sources: *v0-18
  - since: "0.18.0"
    old: gc.metricsPort
    remedy: Set port beside it, which serves both the metrics and the health checks.
    example: {gc: {metricsPort: 9100}}
    sources: *v0-18
