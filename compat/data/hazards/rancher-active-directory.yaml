id: rancher-active-directory
title: Rancher locks Active Directory users out
severity: blocker
affects:
  releases: {rancher: "2.7.5"}
when:
  - object: AuthConfig
    named: [activedirectory]
    key_matching: ^enabled$
    one_of: ["true"]
    if_absent: Save `kubectl get authconfig activedirectory -o yaml` to a file under PATH.
symptom: >-
  Active Directory users get new, wrongly escaped principals, and cannot log in or appear twice
remedy: Rancher 2.7.6 reverts the change and repairs the data.
confidence: confirmed-by-fix
sources:
  - https://github.com/rancher/rancher/issues/41985
  - https://github.com/rancher/rancher/issues/42174
