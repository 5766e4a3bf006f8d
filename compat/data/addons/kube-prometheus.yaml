name: kube-prometheus
sources:
  - https://github.com/prometheus-operator/kube-prometheus/tree/4d719f1dea88/docs/update.md
owners: [prometheus-operator]
repository: https://github.com/prometheus-operator/kube-prometheus
releases:
  - version: "0.3.0"
    windows:
      - {kind: tested, min: "1.14", max: "1.17", sources: ["https://github.com/prometheus-operator/kube-prometheus/tree/v0.6.0/README.md"]}
  - version: "0.4.0"
    windows:
      - {kind: tested, min: "1.16", max: "1.17", sources: ["https://github.com/prometheus-operator/kube-prometheus/tree/v0.7.0/README.md"]}
  - version: "0.5.0"
    windows:
      - {kind: tested, min: "1.18", max: "1.18", sources: ["https://github.com/prometheus-operator/kube-prometheus/tree/v0.8.0/README.md"]}
  - version: "0.6.0"
    windows:
      - {kind: tested, min: "1.18", max: "1.19", sources: ["https://github.com/prometheus-operator/kube-prometheus/tree/v0.7.0/README.md", "https://github.com/prometheus-operator/kube-prometheus/tree/v0.9.0/README.md"]}
  - version: "0.7.0"
    windows:
      - {kind: tested, min: "1.19", max: "1.20", sources: ["https://github.com/prometheus-operator/kube-prometheus/tree/v0.10.0/README.md"]}
  - version: "0.8.0"
    windows:
      - {kind: tested, min: "1.20", max: "1.21", sources: ["https://github.com/prometheus-operator/kube-prometheus/tree/v0.11.0/README.md"]}
  - version: "0.9.0"
    windows:
      - {kind: tested, min: "1.21", max: "1.22", sources: ["https://github.com/prometheus-operator/kube-prometheus/tree/v0.12.0/README.md"]}
  - version: "0.10.0"
    windows:
      - {kind: tested, min: "1.22", max: "1.23", sources: ["https://github.com/prometheus-operator/kube-prometheus/tree/v0.13.0/README.md"]}
  - version: "0.11.0"
    windows:
      - {kind: tested, min: "1.23", max: "1.24", sources: ["https://github.com/prometheus-operator/kube-prometheus/tree/v0.14.0/README.md"]}
  - version: "0.12.0"
    windows:
      - {kind: tested, min: "1.24", max: "1.25", sources: &s10 ["https://github.com/prometheus-operator/kube-prometheus/tree/v0.15.0/README.md"]}
  - version: "0.13.0"
    windows:
      - {kind: tested, min: "1.26", max: "1.28", sources: *s10}
  - version: "0.14.0"
    windows:
      - {kind: tested, min: "1.26", max: "1.31", sources: ["https://github.com/prometheus-operator/kube-prometheus/tree/v0.15.0/README.md", "https://github.com/prometheus-operator/kube-prometheus/tree/v0.16.0/README.md"]}
  - version: "0.15.0"
    windows:
      - {kind: tested, min: "1.31", max: "1.33", sources: ["https://github.com/prometheus-operator/kube-prometheus/tree/v0.17.0/README.md"]}
  - version: "0.16.0"
    windows:
      - {kind: tested, min: "1.31", max: "1.34", sources: ["https://github.com/prometheus-operator/kube-prometheus/tree/v0.16.0/README.md", "https://github.com/prometheus-operator/kube-prometheus/tree/4d719f1dea88/README.md"]}
  - version: "0.17.0"
    windows:
      - {kind: tested, min: "1.33", max: "1.35", sources: &s14 ["https://github.com/prometheus-operator/kube-prometheus/tree/4d719f1dea88/README.md"]}
  - version: "0.18.0"
    windows:
      - {kind: tested, min: "1.33", max: "1.36", sources: *s14}
changes:
  - version: "0.8.0"
    what: >-
      The Deployments and the DaemonSet get new selectors, which Kubernetes does not let an upgrade
      change. The Jsonnet library is also reorganised.
    remedy: >-
      Delete those workloads just before you apply the new manifests. If you build from Jsonnet,
      move from _config to values as the upstream guide shows.
    due: before
    command: |-
      kubectl delete --namespace NAMESPACE --ignore-not-found daemonset/node-exporter deployment/grafana \
        deployment/kube-state-metrics deployment/prometheus-adapter deployment/prometheus-operator
    sources:
      - https://github.com/prometheus-operator/kube-prometheus/tree/4d719f1dea88/docs/migration-guide.md
      - https://github.com/prometheus-operator/kube-prometheus/tree/v0.8.0/manifests
  - version: "0.10.0"
    what: The CRDs are too large for a client-side apply.
    remedy: Apply manifests/setup with --server-side, before the other manifests.
    sources:
      - https://github.com/prometheus-operator/kube-prometheus/tree/v0.10.0/README.md
      - https://github.com/prometheus-operator/kube-prometheus/tree/4d719f1dea88/README.md
  - version: "0.17.0"
    what: >-
      Prometheus finds its targets through EndpointSlices, and the options alertmanagerName and
      thanosSelector are removed.
    remedy: >-
      Check that the kubelets and node exporters are still scraped. Then you can pass
      --kubelet-endpoints=false to the operator, and delete the Endpoints kube-system/kubelet.
    sources:
      - https://github.com/prometheus-operator/kube-prometheus/tree/4d719f1dea88/docs/endpoints-migration.md
      - https://github.com/prometheus-operator/kube-prometheus/tree/4d719f1dea88/CHANGELOG.md
