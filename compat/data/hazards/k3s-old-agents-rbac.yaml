id: k3s-old-agents-rbac
title: K3s nodes from before January 2025 do not work with servers on 1.32
severity: warning
permanent: true
once: true
distributions: [k3s]
affects:
  kubernetes: ">=1.32"
  upgrading_from: "<1.31.5"
when:
  - says: This suggests that the cluster has several nodes
    any_of:
      - {config: server, none_of: [""]}
      - {object: Plan, under: /spec/prepare, key_matching: ^image$, matching: k3s-upgrade}
      - {cluster: spec.rkeConfig.machinePools.*.quantity, matching: '^([2-9]|\d\d+)$'}
symptom: >-
  the servers deny access that nodes older than v1.31.5+k3s1 rely on, so those nodes can fail until
  they are upgraded too
remedy: >-
  Bring every node to v1.31.5+k3s1 or later first, for example with --via. Or add
  feature-gates=AuthorizeNodeWithSelectors=false to the servers' kube-apiserver-arg until all nodes
  run 1.32.
confidence: confirmed-by-fix
caveat: The warning stays even if the feature gate is set.
sources:
  - https://github.com/rancher/k3s-product-docs/blob/264b00159535/docs/latest/modules/en/pages/release-notes-old/v1.32.X.adoc
  - https://github.com/k3s-io/k3s/issues/11551
