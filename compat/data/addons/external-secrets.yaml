name: external-secrets
sources: &table
  - https://github.com/external-secrets/external-secrets/blob/cc5bfbc2234a/docs/introduction/stability-support.md
repository: https://github.com/external-secrets/external-secrets
images: [external-secrets/external-secrets]
charts:
  - {name: external-secrets, index: "https://charts.external-secrets.io/index.yaml"}
owners: [external-secrets]
rule: one-minor
# Each is the last patch of its minor that has a chart. From 0.14 on, the upstream table names only
# the Kubernetes that their tests run on.
releases:
  - version: "0.5.9"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-0.5.9/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: supported, min: "1.19", max: "1.24", sources: *table}
  - version: "0.6.1"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-0.6.1/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: supported, min: "1.19", max: "1.24", sources: *table}
  - version: "0.7.2"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-0.7.2/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: supported, min: "1.19", max: "1.26", sources: *table}
  - version: "0.8.7"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-0.8.7/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: supported, min: "1.19", max: "1.28", sources: *table}
  - version: "0.9.20"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-0.9.20/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: supported, min: "1.19", max: "1.30", sources: *table}
  - version: "0.10.7"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-0.10.7/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: supported, min: "1.19", max: "1.31", sources: *table}
  - version: "0.11.0"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-0.11.0/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: supported, min: "1.19", max: "1.31", sources: *table}
  - version: "0.12.1"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-0.12.1/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: supported, min: "1.19", max: "1.31", sources: *table}
  - version: "0.13.0"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-0.13.0/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: supported, min: "1.19", max: "1.31", sources: *table}
  - version: "0.14.4"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-0.14.4/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.32", max: "1.32", sources: *table}
  - version: "0.15.1"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-0.15.1/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.32", max: "1.32", sources: *table}
  - version: "0.16.2"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-0.16.2/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.32", max: "1.32", sources: *table}
  - version: "0.17.0"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-0.17.0/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.33", max: "1.33", sources: *table}
  - version: "0.18.2"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-0.18.2/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.33", max: "1.33", sources: *table}
  - version: "0.19.2"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-0.19.2/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.33", max: "1.33", sources: *table}
  - version: "0.20.4"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-0.20.4/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.34", max: "1.34", sources: *table}
  - version: "1.0.0"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-1.0.0/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.34", max: "1.34", sources: *table}
  - version: "1.1.1"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-1.1.1/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.34", max: "1.34", sources: *table}
  - version: "1.2.1"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-1.2.1/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.34", max: "1.34", sources: *table}
  - version: "1.3.2"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-1.3.2/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.34", max: "1.34", sources: *table}
  - version: "2.0.1"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-2.0.1/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.34", max: "1.35", sources: *table}
  - version: "2.1.0"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-2.1.0/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.34", max: "1.35", sources: *table}
  - version: "2.2.0"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-2.2.0/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.34", max: "1.35", sources: *table}
  - version: "2.3.0"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-2.3.0/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.34", max: "1.35", sources: *table}
  - version: "2.4.1"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-2.4.1/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.34", max: "1.35", sources: *table}
  - version: "2.5.0"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-2.5.0/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.34", max: "1.35", sources: *table}
  - version: "2.6.0"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-2.6.0/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.34", max: "1.35", sources: *table}
  - version: "2.7.0"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-2.7.0/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.35", max: "1.35", sources: *table}
  - version: "2.8.0"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-2.8.0/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.35", max: "1.36", sources: *table}
  - version: "2.9.0"
    windows:
      - {kind: chart, min: "1.19", sources: ["https://github.com/external-secrets/external-secrets/blob/helm-chart-2.9.0/deploy/charts/external-secrets/Chart.yaml"]}
      - {kind: tested, min: "1.36", max: "1.36", sources: *table}
changes:
  - version: "0.16.0"
    what: >-
      The v1alpha1 of ExternalSecret, SecretStore and ClusterSecretStore is removed, and the API
      server refuses the new CRDs while it is among their stored versions.
    remedy: >-
      If the check fails, rewrite each of those objects in the cluster so that it is stored as
      v1beta1. Then take v1alpha1 out of status.storedVersions of its CRD, as the upstream guide
      shows.
    due: before
    command: |
      stored=$(kubectl get crd externalsecrets.external-secrets.io secretstores.external-secrets.io \
        clustersecretstores.external-secrets.io --output 'jsonpath={.items[*].status.storedVersions}') &&
        ! echo "$stored" | grep v1alpha1
    sources:
      - https://github.com/external-secrets/external-secrets/issues/4662
  - version: "0.16.0"
    what: >-
      The template engine v1 is removed.
    remedy: >-
      Rewrite the template for engineVersion v2.
    due: before
    when:
      - {object: ExternalSecret, under: /spec/target/template, key_matching: engineVersion, one_of: [v1]}
    sources:
      - https://github.com/external-secrets/external-secrets/issues/4633
  - version: "0.16.0"
    what: >-
      The CRDs no longer have a conversion webhook. Where Helm does not install them, the upgrade
      can fail on the old setting.
    remedy: If you apply the CRDs yourself, follow the upstream guide to 0.16.
    sources:
      - https://github.com/external-secrets/external-secrets/issues/4662
      - https://github.com/external-secrets/external-secrets/issues/4633
  - version: "0.17.0"
    what: >-
      external-secrets.io/v1beta1 is no longer served.
    remedy: >-
      Also check that the charts of your applications render external-secrets.io/v1.
    sources:
      - https://github.com/external-secrets/external-secrets/issues/4901
  - version: "0.19.0"
    what: >-
      The CRDs are now too large for a client-side apply.
    remedy: >-
      If kubectl applies them, add --server-side. If Argo CD does, add the sync option
      ServerSideApply=true.
    sources:
      - https://github.com/external-secrets/external-secrets/releases/tag/v0.19.0
      - https://github.com/external-secrets/external-secrets/blob/cc5bfbc2234a/docs/introduction/getting-started.md
  - version: "2.0.0"
    what: >-
      The providers Alibaba and Device42 are removed, and a SecretStore uses one of them.
    remedy: >-
      Move its secrets to another provider.
    due: before
    when:
      - {object: SecretStore, under: /spec/provider, key_matching: "^(alibaba|device42)$"}
    sources:
      - https://github.com/external-secrets/external-secrets/issues/6065
      - https://github.com/external-secrets/external-secrets/pull/5918
  - version: "2.0.0"
    what: >-
      The providers Alibaba and Device42 are removed, and a ClusterSecretStore uses one of them.
    remedy: >-
      Move its secrets to another provider.
    due: before
    when:
      - {object: ClusterSecretStore, under: /spec/provider, key_matching: "^(alibaba|device42)$"}
    sources:
      - https://github.com/external-secrets/external-secrets/issues/6065
      - https://github.com/external-secrets/external-secrets/pull/5918
