name: kube-state-metrics
sources:
  - https://github.com/kubernetes/kube-state-metrics
images: [kube-state-metrics, mirrored-kube-state-metrics-kube-state-metrics]
charts:
  - name: kube-state-metrics
    publishers: [prometheus-community]
    index: https://prometheus-community.github.io/helm-charts/index.yaml
  - {name: kube-state-metrics, publishers: [stable, kubernetes-charts]}
owners: [kubernetes, prometheus-community]
repository: https://github.com/kubernetes/kube-state-metrics
releases:
  - version: "1.5.0"
    windows:
      - {kind: supported, max: "1.12", sources: &s1 ["https://github.com/kubernetes/kube-state-metrics"]}
  - version: "1.6.0"
    windows:
      - {kind: supported, max: "1.13", sources: *s1}
  - version: "1.7.2"
    windows:
      - {kind: supported, max: "1.14", sources: *s1}
  - version: "1.8.0"
    windows:
      - {kind: supported, max: "1.15", sources: *s1}
  - version: "1.9.8"
    windows:
      - {kind: supported, max: "1.16", sources: *s1}
  - version: "2.0.0"
    windows:
      - {kind: supported, min: "1.19", max: "1.20", sources: *s1}
  - version: "2.1.1"
    windows:
      - {kind: supported, min: "1.19", max: "1.21", sources: *s1}
  - version: "2.2.4"
    windows:
      - {kind: supported, min: "1.19", max: "1.22", sources: *s1}
  - version: "2.3.0"
    windows:
      - {kind: supported, max: "1.23", sources: *s1}
  - version: "2.4.2"
    windows:
      - {kind: supported, min: "1.21", max: "1.23", sources: *s1}
  - version: "2.5.0"
    windows:
      - {kind: supported, min: "1.22", max: "1.24", sources: *s1}
  - version: "2.6.0"
    windows:
      - {kind: supported, min: "1.22", max: "1.24", sources: *s1}
  - version: "2.7.0"
  - version: "2.8.2"
  - version: "2.9.2"
  - version: "2.10.1"
  - version: "2.11.0"
  - version: "2.12.0"
  - version: "2.13.0"
  - version: "2.14.0"
  - version: "2.15.0"
  - version: "2.16.0"
  - version: "2.17.0"
  - version: "2.18.0"
  - version: "2.19.1"
  - version: "2.20.0"
changes:
  - version: "2.0.0"
    what: >-
      Some flags and metrics get new names, some metrics disappear, and the image is no longer on
      quay.io. Metrics are served on port 8080 and telemetry on 8081.
    remedy: >-
      Change --namespace to --namespaces, the collectors flag to resources, and the blacklist and
      whitelist flags to denylist and allowlist, and name the labels you need in
      --metric-labels-allowlist. Adjust the image, the ports and your queries, replacing hpa with
      horizontalpodautoscaler in metric names.
    sources:
      - https://github.com/kubernetes/kube-state-metrics/tree/c92fe0c5ce02/CHANGELOG.md
  - version: "2.8.0"
    what: >-
      Metrics of custom resources get the prefix kube_customresource, and labels that start with
      customresource_.
    remedy: If you collect those, update your queries.
    sources:
      - https://github.com/kubernetes/kube-state-metrics/tree/c92fe0c5ce02/CHANGELOG.md
  - version: "2.9.0"
    what: The metrics of VerticalPodAutoscalers are removed.
    remedy: >-
      Take verticalpodautoscalers out of --resources, and collect them as custom resource state.
    sources:
      - https://github.com/kubernetes/kube-state-metrics/tree/c92fe0c5ce02/CHANGELOG.md
  - version: "2.10.0"
    what: The metrics for labels and annotations are no longer served by default.
    remedy: Add the labels and annotations that your queries join on to the allowlists.
    sources:
      - https://github.com/kubernetes/kube-state-metrics/tree/c92fe0c5ce02/CHANGELOG.md
  - version: "2.14.0"
    what: kube_endpoint_address_available and kube_endpoint_address_not_ready are removed.
    remedy: Query kube_endpoint_address.
    sources:
      - https://github.com/kubernetes/kube-state-metrics/tree/c92fe0c5ce02/CHANGELOG.md
  - version: "2.18.0"
    what: EndpointSlices replace Endpoints among the default resources.
    remedy: >-
      Let its role list and watch endpointslices. Add endpoints to --resources if you still query
      those metrics.
    sources:
      - https://github.com/kubernetes/kube-state-metrics/tree/c92fe0c5ce02/CHANGELOG.md
  - version: "2.20.0"
    what: kube_pod_status_reason has a row only for the reason that is set.
    remedy: Check queries that expect a zero for the other reasons.
    sources:
      - https://github.com/kubernetes/kube-state-metrics/tree/c92fe0c5ce02/CHANGELOG.md
