id: ingress-snippets
title: The bundled ingress controller refuses snippet annotations
severity: blocker
affects:
  kubernetes: >-
    >=1.19.16-rancher1-1 <=1.19.16-rancher1-2 || >=1.20.12 <=1.20.14 || >=1.21.6 <=1.21.8
    || >=1.22.4 <=1.22.5 || >=1.25.16-rancher2-1 <1.26 || >=1.26.11-rancher2-1 <1.27
    || >=1.27.8-rancher2-1
when:
  - object: Ingress
    under: /metadata/annotations
    key_matching: ^nginx\.ingress\.kubernetes\.io/.*-snippet$
  - {setting: ingress.provider, one_of: [nginx]}
  - {setting: ingress.options.allow-snippet-annotations, none_of: ["true"]}
symptom: the bundled ingress controller has snippet annotations turned off, and rejects this Ingress
remedy: >-
  Replace the snippets, or set ingress.options.allow-snippet-annotations to "true". Snippets were
  turned off for security, so you have to decide.
confidence: maintainer-said
sources:
  - https://github.com/rancher/rancher/issues/43976
  - https://github.com/rancher/rancher/issues/35128
  - https://github.com/kubernetes/ingress-nginx/issues/10532
