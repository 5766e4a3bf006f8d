id: longhorn-instance-manager-leak
title: Longhorn 1.11.0 leaks memory and can block a node's network
severity: warning
affects:
  releases: {longhorn: "1.11.0"}
symptom: >-
  the instance managers leak connections and memory, and Longhorn's webhook can keep the network
  plugin from labelling a node
remedy: >-
  Use a later patch release, or use the images longhorn-instance-manager:v1.11.0-hotfix-2 and
  longhorn-manager:v1.11.0-hotfix-1.
confidence: confirmed-by-fix
sources:
  - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/1.11.0/important-notes/_index.md
