id: cert-manager-reissue
title: cert-manager 1.19.0 reissues certificates unnecessarily
severity: warning
affects:
  releases: {cert-manager: "1.19.0"}
symptom: certificates can be reissued although nothing has changed
remedy: Use 1.19.1 or later.
confidence: confirmed-by-fix
sources:
  - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.18-1.19.md
