id: rancher-restricted-admin
title: Rancher 2.11 removes the Restricted Admin role
severity: warning
permanent: true
affects:
  releases: {rancher: ">=2.11"}
when:
  - any_of:
      - {object: GlobalRoleBinding, key_matching: ^globalRoleName$, one_of: [restricted-admin]}
      - {chart: rancher, value: restrictedAdmin, one_of: ["true"]}
symptom: the Restricted Admin role is gone, and its users lose the privileges that it gave them
remedy: Give those users another global role before this step.
confidence: maintainer-said
sources:
  - https://github.com/rancher/rancher-product-docs/blob/8b3996c83bb7/versions/v2.11/modules/en/pages/release-notes/v2.11.16.adoc
