# How to back an install up and restore it, and where to find its pods.
backups:
  - components: [rancher]
    versions: ">=2.5 <2.11"
    needs: &rancher-needs the rancher-backup chart, with a default storage location
    sources: &rancher-sources
      - https://github.com/rancher/backup-restore-operator/blob/main/pkg/controllers/backup/controller.go
      - https://ranchermanager.docs.rancher.com/getting-started/installation-and-upgrade/install-upgrade-on-a-kubernetes-cluster/rollbacks
    backup:
      resource: backups.resources.cattle.io
      api_version: resources.cattle.io/v1
      kind: Backup
      spec: {resourceSetName: rancher-resource-set}
      finished: condition=Ready
    restore: &rancher-restore
      resource: restores.resources.cattle.io
      api_version: resources.cattle.io/v1
      kind: Restore
      finished: condition=Ready
    restore_key: backupFilename
    restore_value: .status.filename
    before_restore: &rancher-before >-
      Use the cluster's own kubeconfig, and not one from Rancher. Scale Rancher down first.
    cleanups:
      - across: "2.6.4"
        why: >-
          Rancher 2.6.4 takes the Cluster API CRDs from v1alpha4 to v1beta1, and the backup's
          v1alpha4 objects do not fit them.
        sources: &rollbacks
          - https://ranchermanager.docs.rancher.com/v2.10/getting-started/installation-and-upgrade/install-upgrade-on-a-kubernetes-cluster/rollbacks
      - across: "2.7.7"
        why: >-
          Rancher 2.7.7 installs the app rancher-provisioning-capi, which conflicts with the
          Cluster API controllers inside an older Rancher.
        sources: *rollbacks
  - components: [rancher]
    versions: ">=2.11"
    needs: *rancher-needs
    sources: *rancher-sources
    backup:
      resource: backups.resources.cattle.io
      api_version: resources.cattle.io/v1
      kind: Backup
      spec: {resourceSetName: rancher-resource-set-full}
      finished: condition=Ready
    restore: *rancher-restore
    restore_key: backupFilename
    restore_value: .status.filename
    before_restore: *rancher-before
    cleanups:
      - across: "2.14.0"
        why: >-
          Rancher 2.14.0 takes the Cluster API CRDs to v1beta2, and the backup's CRDs cannot replace
          them while v1beta2 objects exist. Going back from Rancher Turtles to the embedded Cluster
          API controllers may need more manual work. The commands below are Rancher's for 2.6.4 and
          2.7.7, and are not confirmed for 2.14.0.
        sources:
          - https://github.com/rancher/rancher-product-docs/blob/24048183fa83/versions/v2.14/modules/en/pages/installation-and-upgrade/rollbacks.adoc
          - https://ranchermanager.docs.rancher.com/v2.14/getting-started/installation-and-upgrade/install-upgrade-on-a-kubernetes-cluster/rollbacks
  - components: [longhorn, rancher-longhorn]
    versions: "1.4"
    needs: a backup target, a recent backup of every volume, and kubectl 1.26 or later
    sources: &longhorn-sources
      - https://github.com/longhorn/website/tree/master/content/docs
      - https://longhorn.io/docs/latest/advanced-resources/system-backup-restore/restore-longhorn-system/
    namespace: longhorn-system
    backup:
      resource: systembackups.longhorn.io
      api_version: longhorn.io/v1beta2
      kind: SystemBackup
      finished: jsonpath={.status.state}=Ready
    restore: &longhorn-restore
      resource: systemrestores.longhorn.io
      api_version: longhorn.io/v1beta2
      kind: SystemRestore
      finished: jsonpath={.status.state}=Completed
    restore_key: systemBackup
    restore_value: .metadata.name
    before_restore: &longhorn-before >-
      Longhorn supports this only after a failed upgrade. Detach every volume first.
  - components: [longhorn, rancher-longhorn]
    versions: ">=1.5"
    needs: a backup target, and kubectl 1.26 or later
    sources: *longhorn-sources
    namespace: longhorn-system
    backup:
      resource: systembackups.longhorn.io
      api_version: longhorn.io/v1beta2
      kind: SystemBackup
      # Before 1.8, the default skips a volume that has any backup, however old.
      spec: {volumeBackupPolicy: always}
      finished: jsonpath={.status.state}=Ready
    restore: *longhorn-restore
    restore_key: systemBackup
    restore_value: .metadata.name
    before_restore: *longhorn-before

moving:
  rancher: https://github.com/rancher/rancher-product-docs/blob/065f68be7bdd/versions/v2.11/modules/en/pages/rancher-admin/back-up-restore-and-disaster-recovery/migrate-to-a-new-cluster.adoc
  # Before 1.4, Longhorn has no system backup.
  longhorn: https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.3.3/snapshots-and-backups/setup-disaster-recovery-volumes.md

# By chart, where the pods do not run in the namespace of the release.
pod_namespaces:
  tigera-operator: calico-system  # https://docs.tigera.io/calico/latest/getting-started/kubernetes/helm
