id: rancher-host-network-ignored
title: Rancher's chart ignores hostNetwork before 2.12.6 and 2.13.2
severity: warning
affects:
  releases: {rancher: ">=2.12.0 <2.12.6 || >=2.13.0 <2.13.2"}
when:
  - {chart: rancher, value: hostNetwork, one_of: ["true"]}
symptom: >-
  the chart does not have that value, and Rancher exits if the API server cannot reach its pods
remedy: Use 2.12.6, 2.13.2 or a later patch release, or patch hostNetwork into the Deployment.
confidence: confirmed-by-fix
sources:
  - https://github.com/rancher/rancher/issues/52663
  - https://github.com/rancher/rancher/blob/v2.12.6/chart/values.yaml
