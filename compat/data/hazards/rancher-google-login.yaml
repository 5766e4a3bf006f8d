id: rancher-google-login
title: Rancher 2.14.0 breaks logins through Google
severity: blocker
affects:
  releases: {rancher: "2.14.0"}
when:
  - object: AuthConfig
    named: [googleoauth]
    key_matching: ^enabled$
    one_of: ["true"]
    if_absent: Save `kubectl get authconfig googleoauth -o yaml` to a file in the scanned paths.
symptom: users of Google OAuth cannot log in
remedy: Use 2.14.1 or later.
confidence: confirmed-by-fix
sources:
  - https://github.com/rancher/rancher/issues/54387
  - https://github.com/rancher/rancher-product-docs/blob/8b3996c83bb7/versions/v2.14/modules/en/pages/release-notes/v2.14.1.adoc
