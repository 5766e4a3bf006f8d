id: rancher-network-isolation
title: Rancher relabels ingress pods in an endless loop
severity: blocker
affects:
  releases: {rancher: "2.4.9 || 2.4.10 || 2.5.2"}
when:
  - rancher_setting: enable_network_policy
    one_of: ["true"]
    if_absent: Save the cluster from Rancher's Edit as YAML to a file under PATH.
symptom: >-
  Project Network Isolation makes Rancher relabel the ingress pods in a loop, which loads the agent
  and the API server
remedy: You can also stop the loop by turning enable_network_policy off, but you lose the isolation.
confidence: confirmed-by-fix
caveat: >-
  One reporter still saw high load on 2.5.3 and 2.5.5 with isolation off, for no known cause.
sources:
  - https://github.com/rancher/rancher/issues/30048
  - https://github.com/rancher/rancher/issues/30045
