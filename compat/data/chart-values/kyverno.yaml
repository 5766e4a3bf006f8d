publishers: [kyverno]
proven_from: "2.7.5"
proven_to: "3.9.0"
changes:
  - since: "3.0.0"
    old: resourceFiltersExcludeNamespaces
    remedy: Move it to config.resourceFiltersExcludeNamespaces.
    example: {resourceFiltersExcludeNamespaces: [kube-system]}
    sources: &v3
      - https://github.com/kyverno/kyverno/blob/kyverno-chart-3.9.0/charts/kyverno/README.md
  - since: "3.0.0"
    old: excludeKyvernoNamespace
    one_of: ["false"]
    remedy: Move it to config.excludeKyvernoNamespace.
    example: {excludeKyvernoNamespace: false}
    sources: *v3
  - since: "3.0.0"
    old: namespace
    remedy: Rename it namespaceOverride.
    example: {namespace: policy}
    sources: *v3
  - since: "3.0.0"
    old: config.excludeUsername
    remedy: >-
      Rename it excludeUsernames, and check the list: Kyverno no longer adds names of its own.
    example: {config: {excludeUsername: [robot]}}
    sources: *v3
  - since: "3.0.0"
    old: config.excludeGroupRole
    remedy: >-
      Rename it excludeGroups, and check the list: Kyverno no longer adds groups of its own.
    example: {config: {excludeGroupRole: [robots]}}
    sources: *v3
  - since: "3.0.0"
    old: config.existingConfig
    remedy: Set config.create to false, and config.name to that name.
    example: {config: {existingConfig: own}}
    sources: *v3
  - since: "3.0.0"
    old: replicaCount
    remedy: >-
      Move it to admissionController.replicas. The background, cleanup and reports controllers each
      have their own.
    example: {replicaCount: 3}
    sources: *v3
  - since: "3.0.0"
    old: resources
    remedy: >-
      Move it to admissionController.container.resources. The background, cleanup and reports
      controllers each have their own.
    example: {resources: {limits: {memory: 1Gi}}}
    sources: *v3
  - since: "3.0.0"
    old: nodeSelector
    remedy: >-
      Move it to admissionController.nodeSelector. The background, cleanup and reports controllers
      each have their own.
    example: {nodeSelector: {pool: system}}
    sources: *v3
  - since: "3.0.0"
    old: tolerations
    remedy: >-
      Move it to admissionController.tolerations. The background, cleanup and reports controllers
      each have their own.
    example: {tolerations: [{operator: Exists}]}
    sources: *v3
  - since: "3.0.0"
    old: priorityClassName
    remedy: >-
      Move it to admissionController.priorityClassName. The background, cleanup and reports
      controllers each have their own.
    example: {priorityClassName: high}
    sources: *v3
  - since: "3.0.0"
    old: hostNetwork
    one_of: ["true"]
    remedy: Move it to admissionController.hostNetwork.
    example: {hostNetwork: true}
    sources: *v3
  - since: "3.0.0"
    old: extraArgs
    remedy: Move it to admissionController.container.extraArgs, as a mapping.
    example: {extraArgs: [--v=4]}
    sources: *v3
  - since: "3.0.0"
    old: serviceMonitor.enabled
    one_of: ["true"]
    remedy: >-
      Move serviceMonitor under admissionController. The other controllers each have their own.
    example: {serviceMonitor: {enabled: true}}
    sources: *v3
