id: cert-manager-solver-class
title: cert-manager leaves the class annotation off its HTTP-01 Ingresses
severity: warning
affects:
  releases: {cert-manager: "1.5.4 || 1.6.0 || 1.6.1 || 1.7.0"}
symptom: >-
  the Ingress for an HTTP-01 challenge has no kubernetes.io/ingress.class annotation, so challenges
  fail behind Istio, Traefik, ingress-gce and Azure's AGIC
remedy: Use 1.5.5, 1.6.2, 1.7.1 or a later patch release.
confidence: confirmed-by-fix
sources:
  - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/ingress-class-compatibility.md
