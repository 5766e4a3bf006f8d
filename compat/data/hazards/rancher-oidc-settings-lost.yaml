id: rancher-oidc-settings-lost
title: Rancher 2.13.0 to 2.13.3 erase the settings of an OIDC provider
severity: blocker
affects:
  releases: {rancher: ">=2.13.0 <=2.13.3"}
  upgrading_from: "<2.13"
when:
  - object: AuthConfig
    named: [genericoidc, cognito]
    key_matching: ^enabled$
    one_of: ["true"]
    if_absent: >-
      Save `kubectl get authconfig genericoidc cognito -o yaml` to a file in the scanned paths.
symptom: >-
  the first start erases the endpoints and the client ID of a generic OIDC or Cognito provider, so
  its users cannot log in
remedy: >-
  If you need this release, save the AuthConfig before this step, and apply it again afterwards.
  Keep a local administrator's login at hand.
confidence: confirmed-by-fix
caveat: It was reported for genericoidc, and the same code handles cognito. 2.13.4 has the fix.
sources:
  - https://github.com/rancher/rancher/issues/53995
  - https://github.com/rancher/rancher/blob/v2.13.3/pkg/auth/cleanup/cleanup.go
