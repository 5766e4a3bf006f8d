id: cert-manager-critical-flag
title: The first patch releases of cert-manager 1.14 have bugs in the chart and the issuers
severity: warning
affects:
  releases: {cert-manager: ">=1.14.0 <=1.14.1"}
symptom: >-
  the CA and SelfSigned issuers copy the critical flag from the signing request instead of working
  it out themselves
remedy: Use 1.14.2 or later.
confidence: confirmed-by-fix
caveat: >-
  The bug was reported on 1.14.1. The cert-manager project also advises against 1.14.0, whose chart
  named the wrong image.
sources:
  - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.13-1.14.md
