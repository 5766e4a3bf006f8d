id: rancher-aggregation-overlay
title: From 2.12, Rancher exits on EKS with a Calico overlay
severity: warning
permanent: true
affects:
  releases: {rancher: ">=2.12"}
when:
  - any_of:
      - {object: Installation, under: /spec, key_matching: ^kubernetesProvider$, one_of: [EKS]}
      - {chart: tigera-operator, value: installation.kubernetesProvider, one_of: [EKS]}
  - any_of:
      - {object: Installation, under: /spec/cni, key_matching: ^type$, one_of: [Calico]}
      - {chart: tigera-operator, value: installation.cni.type, one_of: [Calico]}
  - {chart: rancher, value: hostNetwork, none_of: ["true"]}
symptom: >-
  its pods exit unless the API server can reach them, which the control plane of EKS cannot do on
  an overlay network without hostNetwork
remedy: >-
  With this step, set hostNetwork: true in Rancher's values. The chart has that value from 2.12.6
  and 2.13.2. On an earlier release, patch hostNetwork into the Deployment.
confidence: confirmed-by-fix
caveat: A patch of the Deployment is not seen, and other overlay networks are not recognised.
sources:
  - https://github.com/rancher/rancher/issues/52663
  - https://github.com/rancher/rancher/pull/53245
