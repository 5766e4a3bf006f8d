id: argo-cd-apply-migration
title: Argo CD 3.3.0 and 3.3.1 can fail to sync their own CRDs
severity: warning
affects:
  releases: {argo-cd: ">=3.3.0 <=3.3.1"}
symptom: >-
  a server-side sync of the ApplicationSet CRD can fail with "metadata.annotations: Too long"
remedy: >-
  Use 3.3.2 or later. If you set ClientSideApplyMigration=false as a workaround, remove it after
  that upgrade.
confidence: confirmed-by-fix
sources:
  - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/3.2-3.3.md
