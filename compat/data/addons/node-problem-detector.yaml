name: node-problem-detector
repository: https://github.com/kubernetes/node-problem-detector
sources:
  - https://github.com/kubernetes/node-problem-detector/tree/6632ca67148f/README.md
images: [node-problem-detector/node-problem-detector]
owners: [kubernetes]
# Upstream states no bounds for Kubernetes and no upgrade rule.
charts:
  # The upstream README points to this chart.
  - name: node-problem-detector
    publishers: [deliveryhero]
    # From the history of https://github.com/deliveryhero/helm-charts/tree/17aac330c35a/stable/node-problem-detector/Chart.yaml
    runs:
      - {first: "1.8.0", last: "1.8.0", app: "0.8.1"}
      - {first: "1.8.1", last: "1.8.2", app: "0.8.4"}
      - {first: "1.8.3", last: "1.8.6", app: "0.8.5"}
      - {first: "1.8.7", last: "2.0.1", app: "0.8.7"}
      - {first: "2.0.2", last: "2.0.2", app: "0.8.8"}
      - {first: "2.0.3", last: "2.0.5", app: "0.8.9"}
      - {first: "2.0.6", last: "2.2.2", app: "0.8.10"}
      - {first: "2.2.3", last: "2.2.4", app: "0.8.11"}
      - {first: "2.2.5", last: "2.3.4", app: "0.8.12"}
      - {first: "2.3.5", last: "2.3.10", app: "0.8.13"}
      - {first: "2.3.11", last: "2.3.11", app: "0.8.14"}
      - {first: "2.3.12", last: "2.3.12", app: "0.8.15"}
      - {first: "2.3.13", last: "2.3.13", app: "0.8.18"}
      - {first: "2.3.14", last: "2.3.14", app: "0.8.19"}
      - {first: "2.3.15", last: "2.3.23", app: "0.8.20"}
      - {first: "2.4.0", last: "2.4.1", app: "1.35.1"}
releases:
  - version: "0.8.25"
  - version: "1.34.4"
  - version: "1.35.3"
  - version: "1.36.0"
changes:
  - version: "0.8.20"
    what: After 2.3.14, the chart is published at oci://ghcr.io/deliveryhero/helm-charts.
    remedy: >-
      If you take it from charts.deliveryhero.io, switch to the new address with this upgrade.
    sources:
      - https://github.com/deliveryhero/helm-charts/commit/8dc27a5a5981
  - version: "0.8.20"
    what: >-
      This HelmRepository is the old address of the chart, where newer versions are not published.
    remedy: >-
      Take the chart from oci://ghcr.io/deliveryhero/helm-charts in the same commit as the new
      version.
    due: before
    when:
      - {object: HelmRepository, under: /spec, key_matching: ^url$, one_of: ["https://charts.deliveryhero.io", "https://charts.deliveryhero.io/"]}
    sources:
      - https://github.com/deliveryhero/helm-charts/commit/8dc27a5a5981
