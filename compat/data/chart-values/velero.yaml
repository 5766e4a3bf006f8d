publishers: [vmware-tanzu]
proven_from: "2.20.0"
proven_to: "12.1.0"
unproven: "4.0.0"  # it renders no Deployment
changes:
  - since: "3.0.0"
    old: deployRestic
    new: deployNodeAgent
    fails: ">=3.0.0"
    even_empty: true
    example:
      deployRestic: true
      configuration: {provider: aws, backupStorageLocation: {bucket: backups}}
    sources: &v3
      - https://github.com/vmware-tanzu/helm-charts/tree/velero-3.0.0/charts/velero/templates
  - since: "3.0.0"
    old: restic
    new: nodeAgent
    fails: ">=3.0.0"
    even_empty: true
    example:
      deployRestic: true
      restic: {podVolumePath: /data/pods, nodeSelector: {backups: "yes"}}
      configuration: {provider: aws, backupStorageLocation: {bucket: backups}}
    sources: *v3
  - since: "3.0.0"
    old: configuration.resticTimeout
    remedy: Rename it fsBackupTimeout.
    example: {configuration: {provider: aws, resticTimeout: 7h}}
    sources: *v3
  - since: "3.0.0"
    old: configuration.defaultVolumesToRestic
    one_of: ["true"]
    remedy: Set configuration.defaultVolumesToFsBackup in its place, or volumes are not backed up.
    example: {configuration: {provider: aws, defaultVolumesToRestic: true}}
    sources: *v3
  - since: "3.0.0"
    old: configMaps.restic-restore-action-config
    fails: ">=3.0.0"
    remedy: >-
      Rename it fs-restore-action-config, with the label velero.io/pod-volume-restore in place of
      velero.io/restic, and the image velero-restore-helper.
    example: {configMaps: {restic-restore-action-config: {labels: {a: b}, data: {a: b}}}}
    sources: *v3
  - since: "4.0.0"
    old: configuration.provider
    fills:
      configuration.backupStorageLocation.provider: backupsEnabled
      configuration.volumeSnapshotLocation.provider: snapshotsEnabled
    fails: ">=4.0.0"
    even_empty: true
    remedy: Remove it, and set provider in each backup and snapshot location that has none.
    example: {configuration: {provider: aws, backupStorageLocation: {bucket: backups}}}
    sources: &v4
      - https://github.com/vmware-tanzu/helm-charts/blob/velero-3.2.0/charts/velero/templates/_helpers.tpl
      - https://github.com/vmware-tanzu/helm-charts/tree/velero-4.0.0/charts/velero/templates
  - since: "4.0.0"
    old: configuration.backupStorageLocation
    form: mapping
    new: configuration.backupStorageLocation
    as_item: true
    fails: ">=4.0.0"
    example:
      configuration:
        provider: aws
        backupStorageLocation: {name: main, bucket: backups, prefix: a, config: {region: north}}
    sources: *v4
  - since: "4.0.0"
    old: configuration.volumeSnapshotLocation
    form: mapping
    new: configuration.volumeSnapshotLocation
    as_item: true
    fails: ">=4.0.0"
    example:
      configuration:
        provider: aws
        backupStorageLocation: {bucket: backups}
        volumeSnapshotLocation: {provider: csi, config: {region: north}}
    sources: *v4
  - since: "6.0.0"
    old: nodeAgent.privileged
    one_of: ["true"]
    new: nodeAgent.containerSecurityContext.privileged
    proven_from: "4.0.1"
    example: {deployNodeAgent: true, nodeAgent: {privileged: true}}
    sources:
      - https://github.com/vmware-tanzu/helm-charts/blob/velero-6.0.0/charts/velero/README.md
  - since: "11.0.0"
    old: configuration.uploaderType
    one_of: [restic]
    fails: ">=11.0.0"
    remedy: Set it to kopia.
    example: {configuration: {uploaderType: restic}}
    sources: &v11
      - https://github.com/vmware-tanzu/helm-charts/blob/velero-11.0.0/charts/velero/templates/NOTES.txt
      - https://github.com/vmware-tanzu/helm-charts/blob/velero-12.1.0/charts/velero/README.md
  - since: "11.0.0"
    old: configuration.repositoryMaintenanceJob.requests
    fails: ">=11.0.0"
    remedy: >-
      Remove it, and set cpuRequest and memoryRequest under repositoryConfigData.global.podResources
      beside it.
    example: {configuration: {repositoryMaintenanceJob: {requests: {cpu: 300m}}}}
    sources: *v11
  - since: "11.0.0"
    old: configuration.repositoryMaintenanceJob.limits
    fails: ">=11.0.0"
    remedy: >-
      Remove it, and set cpuLimit and memoryLimit under repositoryConfigData.global.podResources
      beside it.
    example: {configuration: {repositoryMaintenanceJob: {limits: {cpu: 300m}}}}
    sources: *v11
  - since: "11.0.0"
    old: configuration.repositoryMaintenanceJob.latestJobsCount
    fails: ">=11.0.0"
    remedy: Remove it, and set repositoryConfigData.global.keepLatestMaintenanceJobs beside it.
    example: {configuration: {repositoryMaintenanceJob: {latestJobsCount: 7}}}
    sources: *v11
