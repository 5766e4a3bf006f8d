id: rancher-audit-log-off
title: From Rancher 2.12, a level alone does not turn the audit log on
severity: warning
permanent: true
affects:
  releases: {rancher: ">=2.12"}
when:
  - {chart: rancher, value: auditLog.level, one_of: ["1", "2", "3"]}
  - {chart: rancher, value: auditLog.enabled, none_of: ["true"]}
symptom: the API audit log stops unless auditLog.enabled is true
remedy: >-
  With this step, set auditLog.enabled: true in Rancher's values. Check the level too, since level
  0 now logs metadata.
confidence: maintainer-said
sources:
  - https://github.com/rancher/rancher-product-docs/blob/8b3996c83bb7/versions/v2.12/modules/en/pages/release-notes/v2.12.12.adoc
  - https://github.com/rancher/rancher/blob/v2.12.0/chart/templates/deployment.yaml
