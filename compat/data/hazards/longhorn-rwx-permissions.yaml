id: longhorn-rwx-permissions
title: Longhorn denies non-root pods access to ReadWriteMany volumes
severity: warning
affects:
  releases: {longhorn: "1.7.3 || >=1.8.0 <=1.8.1"}
when:
  - object: PersistentVolumeClaim
    under: /spec/accessModes
    one_of: [ReadWriteMany]
symptom: pods that do not run as root get "permission denied" on ReadWriteMany volumes
remedy: >-
  On 1.7.3, use the image longhorn-share-manager:v1.7.3-hotfix-1 (image.longhorn.shareManager.tag in
  the chart), then detach and attach those volumes. On 1.8, use 1.8.2.
confidence: confirmed-by-fix
sources:
  - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.7.3/important-notes/_index.md
  - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.8.2/important-notes/_index.md
