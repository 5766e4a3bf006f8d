id: longhorn-old-engines
title: Longhorn 1.7.0 cannot attach older volumes
severity: warning
affects:
  releases: {longhorn: "1.7.0"}
symptom: volumes that were created before Longhorn 1.4.4 or 1.5.2 cannot be attached
remedy: Use 1.7.1 or later.
confidence: maintainer-said
sources:
  - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.7.0/important-notes/_index.md
