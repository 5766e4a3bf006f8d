name: grafana-operator
repository: https://github.com/grafana/grafana-operator
sources:
  - https://github.com/grafana/grafana-operator/tree/60d3ebd2b21a/deploy/helm/grafana-operator/README.md
images: [grafana/grafana-operator]
owners: [grafana]
# Upstream tests on whichever Kubernetes minors are maintained, and states no bounds by release.
charts:
  # The chart is numbered as the release. Before 5.21.0 its OCI tags start with a v, and later ones
  # do not. The earlier ones are left out, because a moved pin keeps its v and would name no tag.
  - name: grafana-operator
    publishers: [grafana]
    # From https://github.com/grafana/grafana-operator/tree/v5.21.0/.github/workflows/release.yaml
    runs:
      - {first: "5.21.0", last: "5.21.0", app: "5.21.0"}
      - {first: "5.21.1", last: "5.21.1", app: "5.21.1"}
      - {first: "5.21.2", last: "5.21.2", app: "5.21.2"}
      - {first: "5.21.3", last: "5.21.3", app: "5.21.3"}
      - {first: "5.21.4", last: "5.21.4", app: "5.21.4"}
      - {first: "5.22.0", last: "5.22.0", app: "5.22.0"}
      - {first: "5.22.1", last: "5.22.1", app: "5.22.1"}
      - {first: "5.22.2", last: "5.22.2", app: "5.22.2"}
      - {first: "5.23.0", last: "5.23.0", app: "5.23.0"}
      - {first: "5.24.0", last: "5.24.0", app: "5.24.0"}
releases:
  - version: "5.0.2"
  - version: "5.1.0"
  - version: "5.2.0"
  - version: "5.3.0"
  - version: "5.4.2"
  - version: "5.5.2"
  - version: "5.6.3"
  - version: "5.7.0"
  - version: "5.8.1"
  - version: "5.9.2"
  - version: "5.10.0"
  - version: "5.11.0"
  - version: "5.12.0"
  - version: "5.13.0"
  - version: "5.14.0"
  - version: "5.15.1"
  - version: "5.16.0"
  - version: "5.17.1"
  - version: "5.18.0"
  - version: "5.19.4"
  - version: "5.20.0"
  - version: "5.21.4"
  - version: "5.22.2"
  - version: "5.23.0"
  - version: "5.24.0"
changes:
  - version: "5.9.2"
    what: Helm does not upgrade this chart's CRDs, and the operator can misbehave with old ones.
    remedy: >-
      Apply the CRDs of the new release first, unless your values set crds.immutable to false.
    due: before
    each_minor: true
    is_about_crds: true
    command: |-
      kubectl apply --server-side --force-conflicts -f https://github.com/grafana/grafana-operator/releases/download/vVERSION/crds.yaml
    sources:
      - https://github.com/grafana/grafana-operator/tree/60d3ebd2b21a/deploy/helm/grafana-operator/README.md
  - version: "5.9.2"
    what: A Grafana with no spec.version now runs Grafana 10.4, a new major version.
    remedy: >-
      To upgrade Grafana at another time, first set spec.version to the version that runs today.
    sources:
      - https://github.com/grafana/grafana-operator/tree/60d3ebd2b21a/docs/docs/versioning.md
  - version: "5.16.0"
    what: A Grafana with no spec.version now runs Grafana 11.3, a new major version.
    remedy: >-
      To upgrade Grafana at another time, first set spec.version to the version that runs today.
    sources:
      - https://github.com/grafana/grafana-operator/tree/60d3ebd2b21a/docs/docs/versioning.md
  - version: "5.19.0"
    what: A Grafana with no spec.version now runs Grafana 12.1, a new major version.
    remedy: >-
      To upgrade Grafana at another time, first set spec.version to the version that runs today.
    sources:
      - https://github.com/grafana/grafana-operator/tree/60d3ebd2b21a/docs/docs/versioning.md
  - version: "5.23.0"
    what: A Grafana with no spec.version now runs Grafana 13.0, a new major version.
    remedy: >-
      To upgrade Grafana at another time, first set spec.version to the version that runs today.
    sources:
      - https://github.com/grafana/grafana-operator/tree/60d3ebd2b21a/docs/docs/versioning.md
