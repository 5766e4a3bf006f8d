id: init-containers-out-of-order
title: K3s and RKE2 v1.28.1 start a pod's containers before its init containers finish
severity: warning
once: true
distributions: [rke2, k3s]
affects:
  kubernetes: "1.28.1"
when:
  - any_of:
      - {object: Deployment, under: /spec/template/spec, key_matching: ^initContainers$}
      - {object: StatefulSet, under: /spec/template/spec, key_matching: ^initContainers$}
      - {object: DaemonSet, under: /spec/template/spec, key_matching: ^initContainers$}
symptom: after a node restarts, init containers run at the same time as the pod's other containers
remedy: Use 1.28.2 or later.
confidence: maintainer-said
caveat: The bug is in the kubelet. Only K3s's release notes name it.
sources:
  - https://github.com/rancher/k3s-product-docs/blob/264b00159535/docs/latest/modules/en/pages/release-notes-old/v1.28.X.adoc
