id: metrics-server-node-stats
title: A pinned metrics-server older than v0.6.0 is refused by the kubelets
severity: blocker
affects:
  kubernetes: ">=1.23"
  images: {metrics_server: "<0.6.0"}
when:
  - {setting: monitoring.provider, one_of: [metrics-server]}
symptom: >-
  RKE's template grants nodes/metrics and no longer nodes/stats, so this metrics-server gets 403 from
  every kubelet
remedy: Delete system_images.metrics_server, or pin an image built from v0.6.0 or later.
confidence: confirmed-by-fix
caveat: >-
  This is inferred from the templates and images. The failure itself was reported on other
  distributions.
sources:
  - https://github.com/kubernetes-sigs/kubespray/issues/9289
  - https://github.com/kubernetes-sigs/metrics-server/pull/937
