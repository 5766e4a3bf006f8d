id: longhorn-manager-crashes
title: The manager of Longhorn 1.10.0 and 1.10.1 can crash
severity: warning
affects:
  releases: {longhorn: ">=1.10.0 <=1.10.1"}
symptom: longhorn-manager can crash on a nil pointer
remedy: >-
  Use 1.10.2, or use the image longhorn-manager:v1.10.0-hotfix-1 or v1.10.1-hotfix-2 with the
  upgrade version check turned off.
confidence: confirmed-by-fix
sources:
  - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.10.0/important-notes/_index.md
  - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.10.1/important-notes/_index.md
