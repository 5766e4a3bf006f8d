id: kyverno-clone-sync
title: Kyverno 1.10.0 does not keep cloned resources in sync
severity: warning
affects:
  releases: {kyverno: "1.10.0"}
symptom: >-
  a generate rule that clones with synchronize on may not update every copy when the source changes
remedy: Use a later patch release of 1.10 if you have such rules.
confidence: maintainer-said
caveat: The source does not say which patch release fixes it.
sources:
  - https://github.com/kyverno/kyverno/tree/111e07bbecc6/charts/kyverno/README.md
