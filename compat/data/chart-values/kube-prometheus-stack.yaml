publishers: [prometheus-community]
proven_from: "40.0.0"
proven_to: "88.5.3"
changes:
  - since: "41.0.0"
    old: defaultRules.rules.kubeScheduler
    one_of: ["false"]
    remedy: Set kubeSchedulerAlerting and kubeSchedulerRecording to false in its place.
    example: {defaultRules: {rules: {kubeScheduler: false}}}
    sources: &notes
      - https://github.com/prometheus-community/helm-charts/blob/kube-prometheus-stack-88.5.3/charts/kube-prometheus-stack/UPGRADE.md
  - since: "52.0.0"
    old: prometheus.prometheusSpec.thanos.objectStorageConfig
    having: name
    new: prometheus.prometheusSpec.thanos.objectStorageConfig.existingSecret
    example:
      prometheus: {prometheusSpec: {thanos: {objectStorageConfig: {name: store, key: a.yaml}}}}
    sources: *notes
  - since: "52.0.0"
    old: thanosRuler.thanosRulerSpec.queryConfig
    having: name
    new: thanosRuler.thanosRulerSpec.queryConfig.existingSecret
    proven_from: "51.10.0"
    example:
      thanosRuler: {thanosRulerSpec: {queryConfig: {name: store, key: a.yaml}}, enabled: true}
    sources: *notes
  - since: "52.0.0"
    old: thanosRuler.thanosRulerSpec.objectStorageConfig
    having: name
    remedy: Move name and key under existingSecret.
    example:
      thanosRuler:
        thanosRulerSpec: {objectStorageConfig: {name: store, key: a.yaml}}
        enabled: true
    sources: *notes
  - since: "52.0.0"
    old: thanosRuler.thanosRulerSpec.alertmanagersConfig.alertmanagers
    remedy: Move it to alertmanagersConfig.secret.alertmanagers.
    example:
      thanosRuler:
        thanosRulerSpec: {alertmanagersConfig: {alertmanagers: [{scheme: http}]}}
        enabled: true
    sources: *notes
  - since: "54.2.0"
    old: defaultRules.rules.k8s
    one_of: ["false"]
    remedy: In its place, set each of the rules whose names begin with k8s to false.
    example: {defaultRules: {rules: {k8s: false}}}
    sources:
      - https://github.com/prometheus-community/helm-charts/blob/kube-prometheus-stack-54.2.2/charts/kube-prometheus-stack/values.yaml
  - since: "72.0.0"
    old: prometheusOperator.admissionWebhooks.deployment.podDisruptionBudget
    lacking: enabled
    remedy: Set enabled to true in it, or the chart deletes the PodDisruptionBudget.
    example:
      prometheusOperator:
        admissionWebhooks: {deployment: {podDisruptionBudget: {minAvailable: 1}, enabled: true}}
    sources: *notes
