name: keda
sources:
  - https://github.com/kedacore/keda-docs/tree/a55c5d345e2c/content/docs/2.20/operate/cluster.md
images: [keda]
charts:
  - name: keda
    publishers: [kedacore]
    index: https://kedacore.github.io/charts/index.yaml
owners: [kedacore]
repository: https://github.com/kedacore/keda
endoflife: keda
releases:
  - version: "2.0.0"
    windows:
      - {kind: supported, min: "1.16", sources: &s1 ["https://github.com/kedacore/keda-docs/tree/a55c5d345e2c"]}
  - version: "2.1.0"
    windows:
      - {kind: supported, min: "1.16", sources: *s1}
  - version: "2.2.0"
    windows:
      - {kind: supported, min: "1.16", sources: *s1}
  - version: "2.3.0"
    windows:
      - {kind: supported, min: "1.16", sources: *s1}
  - version: "2.4.0"
    windows:
      - {kind: supported, min: "1.16", sources: *s1}
  - version: "2.5.0"
    windows:
      - {kind: supported, min: "1.16", sources: *s1}
  - version: "2.6.1"
    windows:
      - {kind: supported, min: "1.16", sources: *s1}
  - version: "2.7.1"
    windows:
      - {kind: tested, min: "1.17", max: "1.25", sources: &s2 ["https://github.com/kedacore/keda-docs/tree/a55c5d345e2c/content/docs/2.20/operate/cluster.md"]}
      - {kind: supported, min: "1.16", sources: *s1}
  - version: "2.8.2"
    windows:
      - {kind: tested, min: "1.17", max: "1.25", sources: *s2}
      - {kind: supported, min: "1.16", sources: *s1}
  - version: "2.9.3"
    windows:
      - {kind: tested, min: "1.23", max: "1.25", sources: *s2}
      - {kind: supported, min: "1.23", sources: *s1}
  - version: "2.10.1"
    windows:
      - {kind: tested, min: "1.24", max: "1.26", sources: *s2}
      - {kind: supported, min: "1.24", sources: *s1}
  - version: "2.11.2"
    windows:
      - {kind: tested, min: "1.25", max: "1.27", sources: *s2}
      - {kind: supported, min: "1.24", sources: *s1}
  - version: "2.12.1"
    windows:
      - {kind: tested, min: "1.26", max: "1.28", sources: *s2}
      - {kind: supported, min: "1.24", sources: *s1}
  - version: "2.13.1"
    windows:
      - {kind: tested, min: "1.27", max: "1.29", sources: *s2}
      - {kind: supported, min: "1.24", sources: *s1}
  - version: "2.14.1"
    windows:
      - {kind: tested, min: "1.27", max: "1.29", sources: *s2}
      - {kind: supported, min: "1.27", sources: *s1}
  - version: "2.15.1"
    windows:
      - {kind: tested, min: "1.28", max: "1.30", sources: *s2}
      - {kind: supported, min: "1.27", sources: *s1}
  - version: "2.16.1"
    windows:
      - {kind: tested, min: "1.29", max: "1.31", sources: *s2}
      - {kind: supported, min: "1.27", sources: *s1}
  - version: "2.17.3"
    windows:
      - {kind: tested, min: "1.30", max: "1.32", sources: *s2}
      - {kind: supported, min: "1.29", sources: *s1}
  - version: "2.18.3"
    windows:
      - {kind: tested, min: "1.31", max: "1.33", sources: *s2}
      - {kind: supported, min: "1.30", sources: *s1}
  - version: "2.19.0"
    windows:
      - {kind: tested, min: "1.32", max: "1.34", sources: *s2}
      - {kind: supported, min: "1.30", sources: *s1}
  - version: "2.20.2"
    windows:
      - {kind: tested, min: "1.33", max: "1.35", sources: *s2}
      - {kind: supported, min: "1.30", sources: *s1}
changes:
  - version: "2.0.0"
    what: KEDA 2 uses a different API group and cannot run in the same cluster as KEDA 1.
    remedy: >-
      Remove KEDA 1 and its CRDs before installing 2, and change apiVersion from
      keda.k8s.io/v1alpha1 to keda.sh/v1alpha1. Under scaleTargetRef, rename deploymentName to name
      and containerName to envSourceContainerName, and use the ScaledJob kind to scale jobs.
    due: before
    sources:
      - https://github.com/kedacore/keda-docs/tree/a55c5d345e2c/content/docs/2.0/migration.md
  - version: "2.2.0"
    what: >-
      From chart 2.2.1 Helm manages the CRDs, and refuses to upgrade until they are marked as its
      own.
    remedy: >-
      If you install the chart, label and annotate the CRDs first. Set RELEASE to the name of the
      Helm release.
    due: before
    only_with: {names: [keda]}
    command: |-
      for crd in $(kubectl get crd --output name | grep '\.keda\.sh$'); do
        kubectl annotate --overwrite "$crd" "meta.helm.sh/release-name=${RELEASE:?}" meta.helm.sh/release-namespace=NAMESPACE
        kubectl label --overwrite "$crd" app.kubernetes.io/managed-by=Helm
      done
    sources:
      - https://github.com/kedacore/keda-docs/tree/a55c5d345e2c/content/troubleshooting/helm-upgrade-crd.md
  - version: "2.5.0"
    what: The images are no longer published on Docker Hub.
    remedy: If you pin or mirror them, take the registry that the new manifests name.
    sources:
      - https://github.com/kedacore/keda/tree/8b4f083ca8c8/CHANGELOG.md
  - version: "2.11.0"
    what: The metrics adapter no longer serves its deprecated Prometheus metrics.
    remedy: Move dashboards and alerts to the operator's metrics.
    sources:
      - https://github.com/kedacore/keda/tree/8b4f083ca8c8/CHANGELOG.md
  - version: "2.12.0"
    what: The deprecated metricName is removed from the metadata of triggers.
    remedy: Remove metricName wherever it only named the metric for KEDA.
    sources:
      - https://github.com/kedacore/keda/tree/8b4f083ca8c8/CHANGELOG.md
  - version: "2.15.0"
    what: >-
      The pod identities azure and aws-kiam are removed, and so is cortexOrgID in the Prometheus
      scaler.
    remedy: Check the triggers and authentications that are not in these files too.
    sources:
      - https://github.com/kedacore/keda/tree/8b4f083ca8c8/CHANGELOG.md
  - version: "2.15.0"
    what: This TriggerAuthentication uses a pod identity that KEDA no longer has.
    remedy: Move from azure to azure-workload, or from aws-kiam to aws, first.
    due: before
    when:
      - object: TriggerAuthentication
        under: /spec/podIdentity
        key_matching: ^provider$
        one_of: [azure, aws-kiam]
    sources:
      - https://github.com/kedacore/keda/tree/8b4f083ca8c8/CHANGELOG.md
      - https://github.com/kedacore/keda/tree/v2.15.0/apis/keda/v1alpha1/triggerauthentication_types.go
  - version: "2.15.0"
    what: This ClusterTriggerAuthentication uses a pod identity that KEDA no longer has.
    remedy: Move from azure to azure-workload, or from aws-kiam to aws, first.
    due: before
    when:
      - object: ClusterTriggerAuthentication
        under: /spec/podIdentity
        key_matching: ^provider$
        one_of: [azure, aws-kiam]
    sources:
      - https://github.com/kedacore/keda/tree/8b4f083ca8c8/CHANGELOG.md
      - https://github.com/kedacore/keda/tree/v2.15.0/apis/keda/v1alpha1/triggerauthentication_types.go
  - version: "2.16.0"
    what: The Pulsar scaler no longer takes msgBacklog.
    remedy: Write msgBacklogThreshold.
    sources:
      - https://github.com/kedacore/keda/tree/8b4f083ca8c8/CHANGELOG.md
  - version: "2.17.0"
    what: >-
      The external scaler loses tlsCertFile, and KEDA's deprecated Prometheus metrics are removed.
    remedy: Stop setting tlsCertFile, and check your dashboards and alerts.
    sources:
      - https://github.com/kedacore/keda/tree/8b4f083ca8c8/CHANGELOG.md
  - version: "2.18.0"
    what: >-
      The CPU and memory scalers no longer take type in their metadata, and the IBM MQ scaler loses
      tls.
    remedy: >-
      Set metricType on each such trigger in place of metadata.type, and unsafeSsl in place of tls.
    sources:
      - https://github.com/kedacore/keda/tree/8b4f083ca8c8/CHANGELOG.md
  - version: "2.19.0"
    what: The NATS Streaming (stan) scaler is removed.
    remedy: Move those triggers to another scaler first.
    sources:
      - https://github.com/kedacore/keda/tree/8b4f083ca8c8/CHANGELOG.md
  - version: "2.20.0"
    what: >-
      Three scalers lose a setting: subscriptionSize for GCP Pub/Sub, minMetricValue for Huawei
      Cloudeye, and authToken in the metadata for InfluxDB.
    remedy: >-
      Use mode and value for Pub/Sub, and activationTargetMetricValue for Cloudeye. Give InfluxDB
      its token from the environment or a TriggerAuthentication.
    sources:
      - https://github.com/kedacore/keda/tree/8b4f083ca8c8/CHANGELOG.md
