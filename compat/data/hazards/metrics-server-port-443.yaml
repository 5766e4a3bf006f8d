id: metrics-server-port-443
title: A pinned metrics-server may not bind port 443
severity: blocker
affects:
  kubernetes: ">=1.20.14-rancher2-1 <1.22.15"
  images: {metrics_server: "<0.5.0 || >0.5.1"}
when:
  - {setting: monitoring.provider, one_of: [metrics-server]}
symptom: >-
  RKE's template runs metrics-server on port 443 without root, which only v0.5.0 and v0.5.1 can do,
  so it exits
remedy: Delete system_images.metrics_server, or pin an image built from v0.5.1.
confidence: confirmed-by-fix
caveat: >-
  This is inferred from the templates and images. The failure itself was reported on other
  distributions.
sources:
  - https://github.com/k0sproject/k0s/issues/1396
  - https://github.com/k3s-io/k3s/issues/4875
