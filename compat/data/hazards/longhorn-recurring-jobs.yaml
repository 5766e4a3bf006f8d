id: longhorn-recurring-jobs
title: Recurring jobs fail on Longhorn 1.9.0
severity: warning
affects:
  releases: {longhorn: "1.9.0"}
symptom: recurring jobs fail
remedy: Use a later patch release, or use the image longhorn-manager:v1.9.0-hotfix-1.
confidence: confirmed-by-fix
sources:
  - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.9.0/important-notes/_index.md
