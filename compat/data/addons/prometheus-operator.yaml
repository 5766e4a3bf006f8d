name: prometheus-operator
sources:
  - https://github.com/prometheus-community/helm-charts/tree/cf408a290aec/charts/kube-prometheus-stack/UPGRADE.md
  - https://github.com/prometheus-operator/prometheus-operator/tree/6adcebc5076c/CHANGELOG.md
images: [prometheus-operator, mirrored-prometheus-operator-prometheus-operator]
charts:
  - name: kube-prometheus-stack
    publishers: [prometheus-community]
    index: https://prometheus-community.github.io/helm-charts/index.yaml
  - {name: prometheus-operator, publishers: [stable, kubernetes-charts]}
owners: [kubernetes, prometheus-community, prometheus-operator]
# 0.88 watches StatefulSets by narrower selectors, and upstream advises coming from 0.85 or later.
stops: [{first: "0.85", last: "0.87"}]
repository: https://github.com/prometheus-operator/prometheus-operator
releases:
  - version: "0.38.3"
    windows:
      - {kind: manifest, max: "1.21", sources: ["https://github.com/prometheus-operator/prometheus-operator/tree/v0.38.0/example/prometheus-operator-crd/", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "0.39.0"
    windows:
      - {kind: hard, min: "1.16", sources: &s2 ["https://github.com/prometheus-operator/prometheus-operator/tree/6adcebc5076c/Documentation/getting-started/compatibility.md", "https://github.com/prometheus-operator/prometheus-operator/tree/6adcebc5076c/CHANGELOG.md"]}
  - version: "0.40.0"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.41.1"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.42.1"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.43.2"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.44.1"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.45.0"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.46.0"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.47.1"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.48.1"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.49.0"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.50.0"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.51.2"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.52.1"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.53.1"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.54.1"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.55.1"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.56.3"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.57.0"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.58.0"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.59.2"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.60.1"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.61.1"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.62.0"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.63.0"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.64.1"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.65.2"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.66.0"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.67.1"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.68.0"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.69.1"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.70.0"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.71.2"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.72.0"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.73.2"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.74.0"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.75.2"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.76.2"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.77.2"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.78.2"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.79.2"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.80.1"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.81.0"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.82.2"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.83.0"
    windows:
      - {kind: hard, min: "1.16", sources: *s2}
  - version: "0.84.1"
    windows:
      - {kind: hard, min: "1.25", sources: &s3 ["https://github.com/prometheus-operator/prometheus-operator/tree/6adcebc5076c/Documentation/getting-started/compatibility.md"]}
  - version: "0.85.0"
    windows:
      - {kind: hard, min: "1.25", sources: *s3}
  - version: "0.86.2"
    windows:
      - {kind: hard, min: "1.25", sources: *s3}
  - version: "0.87.1"
    windows:
      - {kind: hard, min: "1.25", sources: *s3}
  - version: "0.88.1"
    windows:
      - {kind: hard, min: "1.25", sources: *s3}
  - version: "0.89.0"
    windows:
      - {kind: hard, min: "1.25", sources: *s3}
  - version: "0.90.1"
    windows:
      - {kind: hard, min: "1.25", sources: *s3}
  - version: "0.91.0"
    windows:
      - {kind: hard, min: "1.25", sources: *s3}
  - version: "0.92.1"
    windows:
      - {kind: hard, min: "1.25", sources: *s3}
  - version: "0.93.1"
    windows:
      - {kind: hard, min: "1.25", sources: *s3}
changes:
  - version: "0.39.0"
    what: >-
      The operator stops managing its own CRDs, which are now written as apiextensions.k8s.io/v1.
    remedy: >-
      Install the CRDs as a separate step. Delete --manage-crds, --crd-kinds and --with-validation
      from the operator's arguments.
    sources:
      - https://github.com/prometheus-operator/prometheus-operator/tree/6adcebc5076c/CHANGELOG.md
  - version: "0.39.0"
    what: Helm does not upgrade CRDs, and the new operator needs those of its own release.
    remedy: >-
      Apply the new CRDs first. From chart 68.4.0, crds.upgradeJob.enabled: true does that for you.
    due: before
    each_minor: true
    is_about_crds: true
    command: |-
      crds=$(mktemp -d) &&
        git clone --quiet --depth 1 --branch vVERSION https://github.com/prometheus-operator/prometheus-operator "$crds" &&
        kubectl apply --server-side --force-conflicts -f "$crds/example/prometheus-operator-crd"
    sources:
      - https://github.com/prometheus-community/helm-charts/tree/cf408a290aec/charts/kube-prometheus-stack/UPGRADE.md
  - version: "0.43.0"
    what: >-
      Prometheus pods do not start with a config reloader older than 0.43.0. Chart 11 also drops
      tlsProxy.
    remedy: If you pin the image of prometheus-config-reloader, upgrade it with the operator.
    sources:
      - https://github.com/prometheus-operator/prometheus-operator/tree/6adcebc5076c/CHANGELOG.md
      - https://github.com/prometheus-community/helm-charts/tree/cf408a290aec/charts/kube-prometheus-stack/UPGRADE.md
  - version: "0.47.1"
    what: >-
      Chart 16 of kube-prometheus-stack brings kube-state-metrics 2, which renames flags and drops
      metrics.
    remedy: Check your own arguments, alerts and dashboards for kube-state-metrics.
    sources:
      - https://github.com/prometheus-community/helm-charts/tree/cf408a290aec/charts/kube-prometheus-stack/UPGRADE.md
  - version: "0.50.0"
    what: The flags --config-reloader-cpu and --config-reloader-memory are removed.
    remedy: If you pass them, use the flags that end in -request and -limit.
    sources:
      - https://github.com/prometheus-operator/prometheus-operator/tree/6adcebc5076c/CHANGELOG.md
  - version: "0.52.0"
    what: Prometheus, Alertmanager and Thanos Ruler pods lose the label app.
    remedy: Select them by app.kubernetes.io/name in your own Services and policies.
    sources:
      - https://github.com/prometheus-operator/prometheus-operator/tree/6adcebc5076c/CHANGELOG.md
  - version: "0.52.1"
    what: >-
      From chart 22 of kube-prometheus-stack, the Deployment of kube-state-metrics cannot be
      upgraded in place.
    remedy: >-
      If you come from chart 21 or earlier, delete that Deployment first, or its StatefulSet if you
      use autosharding. Its pods keep running. Set RELEASE to the name of the Helm release.
    due: before
    only_with: {names: [kube-prometheus-stack]}
    command: |-
      kubectl delete deployment,statefulset --namespace NAMESPACE --cascade=orphan \
        --selector "app.kubernetes.io/instance=${RELEASE:?},app.kubernetes.io/name=kube-state-metrics"
    sources:
      - https://github.com/prometheus-community/helm-charts/tree/cf408a290aec/charts/kube-prometheus-stack/UPGRADE.md
  - version: "0.52.1"
    what: >-
      Charts 21 to 24 of kube-prometheus-stack rename ports to http-web and http-metrics, and move
      some values.
    remedy: >-
      Update any references to those ports by name. Put the reloader's values under
      prometheusConfigReloader, and the ServiceMonitor settings of kube-state-metrics and
      prometheus-node-exporter under prometheus.monitor of each subchart.
    sources:
      - https://github.com/prometheus-community/helm-charts/tree/cf408a290aec/charts/kube-prometheus-stack/UPGRADE.md
  - version: "0.54.0"
    what: >-
      Charts 27 to 31 of kube-prometheus-stack turn PodSecurityPolicies off, split
      defaultRules.rules.node, and replace Grafana's ServiceMonitor.
    remedy: >-
      If the cluster enforces PodSecurityPolicies, turn them on again for the chart and each
      subchart. Replace node with nodeExporterAlerting and nodeExporterRecording, and selfMonitor
      with grafana.serviceMonitor.enabled.
    sources:
      - https://github.com/prometheus-community/helm-charts/tree/cf408a290aec/charts/kube-prometheus-stack/UPGRADE.md
  - version: "0.55.0"
    what: >-
      The containers that the operator creates get a read-only root file system, and lose all
      capabilities.
    remedy: If queryLogFile is a full path, mount a volume there.
    sources:
      - https://github.com/prometheus-operator/prometheus-operator/tree/6adcebc5076c/CHANGELOG.md
  - version: "0.59.0"
    what: >-
      From chart 40 of kube-prometheus-stack, the node exporter has new labels, so its DaemonSet
      cannot be upgraded in place.
    remedy: >-
      If you install that chart, delete the DaemonSet just before the upgrade. Change the selectors
      of your own ServiceMonitors and PodMonitors for it.
    due: before
    only_with: {names: [kube-prometheus-stack]}
    command: |-
      kubectl delete daemonset --namespace NAMESPACE --selector app=prometheus-node-exporter
    sources:
      - https://github.com/prometheus-community/helm-charts/tree/cf408a290aec/charts/kube-prometheus-stack/UPGRADE.md
  - version: "0.60.0"
    what: PodMonitors now drop pods that are not running. From 0.61, ServiceMonitors do too.
    remedy: >-
      Set filterRunning: false where you need those targets.
    sources:
      - https://github.com/prometheus-operator/prometheus-operator/tree/6adcebc5076c/CHANGELOG.md
  - version: "0.61.0"
    what: >-
      Since chart 42 of kube-prometheus-stack, the registry of each image is a value of its own.
      Chart 41 splits defaultRules.rules.kubeScheduler.
    remedy: >-
      If you override an image, move its host from repository to registry. Use kubeSchedulerAlerting
      and kubeSchedulerRecording.
    sources:
      - https://github.com/prometheus-community/helm-charts/tree/cf408a290aec/charts/kube-prometheus-stack/UPGRADE.md
  - version: "0.69.0"
    what: >-
      Since chart 52 of kube-prometheus-stack, the values that configure Thanos are nested one level
      deeper.
    remedy: >-
      Move what you set in objectStorageConfig, alertmanagersConfig and queryConfig under secret or
      existingSecret.
    sources:
      - https://github.com/prometheus-community/helm-charts/tree/cf408a290aec/charts/kube-prometheus-stack/UPGRADE.md
  - version: "0.69.0"
    what: The Secret in additionalScrapeConfigs now has to exist, unless it is marked optional.
    remedy: >-
      Create that Secret, or set optional: true.
    sources:
      - https://github.com/prometheus-operator/prometheus-operator/tree/6adcebc5076c/CHANGELOG.md
  - version: "0.73.0"
    what: The proxyURL of a ServiceMonitor, PodMonitor or Probe is now validated.
    remedy: Write out any environment variable that you use in it.
    sources:
      - https://github.com/prometheus-operator/prometheus-operator/tree/6adcebc5076c/CHANGELOG.md
  - version: "0.77.0"
    what: >-
      Chart 64 of kube-prometheus-stack reverts chart 63's change to how empty selectors are
      written.
    remedy: >-
      If you changed your values for chart 63, go back to the values that end in
      SelectorNilUsesHelmValues.
    sources:
      - https://github.com/prometheus-community/helm-charts/tree/cf408a290aec/charts/kube-prometheus-stack/UPGRADE.md
  - version: "0.79.0"
    what: >-
      Prometheus 3 becomes the default, in the operator and from chart 67 of kube-prometheus-stack.
    remedy: >-
      Read Prometheus's migration guide. To stay on Prometheus 2, pin its version in each Prometheus
      object or in the chart's values.
    sources:
      - https://github.com/prometheus-operator/prometheus-operator/tree/6adcebc5076c/CHANGELOG.md
      - https://github.com/prometheus-community/helm-charts/tree/cf408a290aec/charts/kube-prometheus-stack/UPGRADE.md
  - version: "0.81.0"
    what: ScrapeConfig refuses the lower-case OpenStack roles hypervisor and instance.
    remedy: Write Hypervisor and Instance.
    sources:
      - https://github.com/prometheus-operator/prometheus-operator/tree/6adcebc5076c/CHANGELOG.md
  - version: "0.83.0"
    what: >-
      Charts 72 to 75 of kube-prometheus-stack drop PodSecurityPolicies, create a
      PodDisruptionBudget only on request, and rename the objects of additionalPrometheusRules.
    remedy: >-
      Set podDisruptionBudget.enabled: true for each budget that you want to keep.
    sources:
      - https://github.com/prometheus-community/helm-charts/tree/cf408a290aec/charts/kube-prometheus-stack/UPGRADE.md
  - version: "0.86.2"
    what: >-
      From chart 79 of kube-prometheus-stack, Grafana's admin password is random, where it was
      prom-operator.
    remedy: If you have not set a password, read the new one from Grafana's Secret.
    sources:
      - https://github.com/prometheus-community/helm-charts/tree/cf408a290aec/charts/kube-prometheus-stack/UPGRADE.md
  - version: "0.90.1"
    what: >-
      Chart 84 of kube-prometheus-stack brings Grafana 13, and chart 85 uses distroless images of
      Prometheus and the node exporter.
    remedy: If you mirror images, add the tags with the distroless suffix.
    sources:
      - https://github.com/prometheus-community/helm-charts/tree/cf408a290aec/charts/kube-prometheus-stack/UPGRADE.md
  - version: "0.91.0"
    what: >-
      A ScrapeConfig may have only one of basicAuth, authorization and oauth2. The email, OpsGenie
      and VictorOps receivers of an AlertmanagerConfig are validated more strictly.
    remedy: Once the new CRDs are in, try those objects with kubectl apply --dry-run=server.
    sources:
      - https://github.com/prometheus-operator/prometheus-operator/tree/6adcebc5076c/CHANGELOG.md
