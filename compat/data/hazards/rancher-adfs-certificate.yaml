id: rancher-adfs-certificate
title: From Rancher 2.10.1, logins through AD FS can fail
severity: warning
permanent: true
affects:
  releases: {rancher: ">=2.10.1"}
when:
  - {object: AuthConfig, named: [adfs], key_matching: ^enabled$, one_of: ["true"]}
symptom: >-
  logins can fail until AD FS has the certificate with which it verifies Rancher's signatures
remedy: >-
  After this step, update the Relying Party Trust in AD FS from the federation metadata, or add the
  certificate on its Signature tab. Keep a local administrator's login at hand.
confidence: maintainer-said
sources:
  - https://github.com/rancher/rancher-product-docs/blob/8b3996c83bb7/versions/v2.12/modules/en/pages/release-notes/v2.12.12.adoc
