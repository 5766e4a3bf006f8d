id: rke2-hardened-upgrade-jobs
title: On a hardened RKE2 1.25, upgrade jobs need a privileged namespace
severity: warning
permanent: true
once: true
distributions: [rke2]
affects:
  kubernetes: ">=1.25"
when:
  - {config: profile, matching: ^cis}
  - {object: Plan, under: /spec/upgrade, key_matching: ^image$, matching: rke2-upgrade}
symptom: >-
  Pod Security admission keeps system-upgrade-controller from running, unless its namespace is
  privileged
remedy: >-
  Before this step, check that the controller's namespace has the label
  pod-security.kubernetes.io/enforce: privileged.
confidence: maintainer-said
caveat: The namespace's labels are not checked.
sources:
  - https://github.com/rancher/rke2-docs/blob/9477b7b1df1f/docs/known_issues.md
