id: rke2-ingress-default-backend
title: RKE2's ingress-nginx chart of January 2025 fails with the default backend
severity: blocker
distributions: [rke2]
affects:
  kubernetes: 1.29.13+rke2r1 || 1.30.9+rke2r1 || 1.31.5+rke2r1 || 1.32.1+rke2r1
when:
  - {chart: rke2-ingress-nginx, value: defaultBackend.enabled, one_of: ["true"]}
symptom: >-
  the chart rke2-ingress-nginx does not render with the default backend, so its install job crashes
  and the controller is not upgraded
remedy: Use a later patch release, or turn defaultBackend off.
confidence: confirmed-by-fix
caveat: It was not reported on 1.29, which has the same chart.
sources:
  - https://github.com/rancher/rke2/issues/7652
