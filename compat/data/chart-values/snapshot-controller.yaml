publishers: [piraeus, piraeusdatastore]
proven_from: "1.9.2"
proven_to: "5.2.0"
changes:
  - since: "2.0.0"
    old: replicaCount
    new: controller.replicaCount
    example: {replicaCount: 3}
    sources: &v2
      - https://github.com/piraeusdatastore/helm-charts/tree/snapshot-controller-2.0.0/charts/snapshot-controller
  - since: "2.0.0"
    old: resources
    new: controller.resources
    example: {resources: {limits: {memory: 1Gi}}}
    sources: *v2
  - since: "2.0.0"
    old: nodeSelector
    new: controller.nodeSelector
    example: {nodeSelector: {pool: system}}
    sources: *v2
  - since: "2.0.0"
    old: tolerations
    new: controller.tolerations
    example: {tolerations: [{operator: Exists}]}
    sources: *v2
  - since: "2.0.0"
    old: priorityClassName
    new: controller.priorityClassName
    example: {priorityClassName: high}
    sources: *v2
  - since: "2.0.0"
    old: volumeSnapshotClasses
    until: "5.0.0"
    new: controller.volumeSnapshotClasses
    example:
      volumeSnapshotClasses: [{name: fast, driver: csi.example.com, deletionPolicy: Delete}]
    sources: *v2
  - since: "5.0.0"
    old: controller.volumeSnapshotClasses
    new: volumeSnapshotClasses
    fails: ">=5.0.0"
    proven_from: "2.0.0"
    example:
      controller:
        volumeSnapshotClasses: [{name: fast, driver: csi.example.com, deletionPolicy: Delete}]
    sources:
      - https://github.com/piraeusdatastore/helm-charts/blob/snapshot-controller-5.2.0/charts/snapshot-controller/README.md
