name: velero
sources:
  - https://github.com/velero-io/velero/tree/d2241adba061/site/content/docs/v1.18/upgrade-to-1.18.md
images: [velero]
charts:
  - name: velero
    publishers: [vmware-tanzu]
    index: https://vmware-tanzu.github.io/helm-charts/index.yaml
  - {name: velero, publishers: [stable, kubernetes-charts]}
owners: [velero-io, vmware-tanzu]
rule: one-minor
repository: https://github.com/velero-io/velero
releases:
  - version: "1.4.3"
    windows:
      - {kind: supported, min: "1.10", max: "1.21", sources: &s1 ["https://github.com/vmware-tanzu/velero/tree/v1.9.7/README.md"]}
  - version: "1.5.4"
    windows:
      - {kind: supported, min: "1.12", max: "1.21", sources: *s1}
  - version: "1.6.3"
    windows:
      - {kind: supported, min: "1.12", sources: *s1}
  - version: "1.7.2"
    windows:
      - {kind: supported, min: "1.12", sources: *s1}
  - version: "1.8.1"
    windows:
      - {kind: supported, min: "1.18", sources: &s2 ["https://github.com/vmware-tanzu/velero"]}
      - {kind: hard, min: "1.16", sources: &s3 ["https://github.com/velero-io/velero/tree/d2241adba061/changelogs/CHANGELOG-1.8.md"]}
  - version: "1.9.7"
    windows:
      - {kind: supported, min: "1.18", sources: *s2}
      - {kind: hard, min: "1.16", sources: *s3}
      - {kind: tested, min: "1.20", max: "1.24", sources: *s2}
  - version: "1.10.3"
    windows:
      - {kind: supported, min: "1.18", sources: *s2}
      - {kind: hard, min: "1.16", sources: *s3}
      - {kind: tested, min: "1.22", max: "1.25", sources: *s2}
  - version: "1.11.1"
    windows:
      - {kind: supported, min: "1.18", sources: *s2}
      - {kind: hard, min: "1.16", sources: *s3}
      - {kind: tested, min: "1.23", max: "1.26", sources: *s2}
  - version: "1.12.4"
    windows:
      - {kind: supported, min: "1.18", sources: *s2}
      - {kind: hard, min: "1.16", sources: *s3}
      - {kind: tested, min: "1.25", max: "1.27", sources: *s2}
  - version: "1.13.2"
    windows:
      - {kind: supported, min: "1.18", sources: *s2}
      - {kind: hard, min: "1.16", sources: *s3}
      - {kind: tested, min: "1.26", max: "1.28", sources: *s2}
  - version: "1.14.1"
    windows:
      - {kind: supported, min: "1.18", sources: *s2}
      - {kind: hard, min: "1.16", sources: *s3}
      - {kind: tested, min: "1.27", max: "1.29", sources: *s2}
  - version: "1.15.2"
    windows:
      - {kind: supported, min: "1.18", sources: *s2}
      - {kind: hard, min: "1.16", sources: *s3}
      - {kind: tested, min: "1.28", max: "1.31", sources: *s2}
  - version: "1.16.2"
    windows:
      - {kind: supported, min: "1.18", sources: *s2}
      - {kind: hard, min: "1.16", sources: *s3}
      - {kind: tested, min: "1.31", max: "1.33", sources: *s2}
  - version: "1.17.2"
    windows:
      - {kind: supported, min: "1.18", sources: *s2}
      - {kind: hard, min: "1.16", sources: *s3}
      - {kind: tested, min: "1.31", max: "1.34", sources: *s2}
  - version: "1.18.2"
    windows:
      - {kind: supported, min: "1.18", sources: *s2}
      - {kind: hard, min: "1.16", sources: *s3}
      - {kind: tested, min: "1.33", max: "1.35", sources: *s2}
changes:
  - version: "1.5.0"
    what: The new release needs its own CRDs, and only the Helm chart updates them by itself.
    remedy: >-
      Unless Helm installed Velero, install the velero command of the new release, and apply the
      CRDs with it first.
    due: before
    each_minor: true
    when:
      - image: velero
    command: |-
      velero install --crds-only --dry-run -o yaml | kubectl apply -f -
    sources:
      - https://github.com/velero-io/velero/tree/d2241adba061/site/content/docs/v1.5/upgrade-to-1.5.md
      - https://github.com/velero-io/velero/tree/d2241adba061/site/content/docs/v1.18/upgrade-to-1.18.md
  - version: "1.6.0"
    what: The server flag --default-backup-storage-location is deprecated.
    remedy: Mark the default on the BackupStorageLocation itself.
    sources:
      - https://github.com/velero-io/velero/tree/d2241adba061/site/content/docs/v1.6/upgrade-to-1.6.md
  - version: "1.7.0"
    what: >-
      The provider plugins have releases of their own, and the makers' procedure moves them together
      with Velero.
    remedy: >-
      In the same change, set the image of each plugin's init container to the release that matches
      this Velero version. The plugin's README has the table: Velero 1.18 takes the AWS plugin 1.14,
      for example.
    due: before
    each_minor: true
    sources:
      - https://github.com/velero-io/velero/tree/d2241adba061/site/content/docs/v1.7/upgrade-to-1.7.md
      - https://github.com/velero-io/velero/tree/d2241adba061/site/content/docs/v1.18/upgrade-to-1.18.md
      - https://github.com/vmware-tanzu/velero-plugin-for-aws/tree/00a36250aac7/README.md
  - version: "1.10.0"
    what: Names that referred to restic now refer to file-system backup in general.
    remedy: >-
      Rename default-volumes-to-restic to default-volumes-to-fs-backup,
      default-restic-prune-frequency to default-repo-maintain-frequency, and restic-timeout to
      fs-backup-timeout. Run the node-agent DaemonSet in place of the restic one.
    sources:
      - https://github.com/velero-io/velero/tree/d2241adba061/site/content/docs/v1.10/upgrade-to-1.10.md
  - version: "1.10.0"
    what: The restic DaemonSet becomes node-agent, and its command changes with it.
    remedy: >-
      Create node-agent from the restic DaemonSet as the upstream guide shows, rename the server's
      restic flags, and delete the old DaemonSet.
    due: before
    when:
      - object: DaemonSet
        named: [restic]
    sources:
      - https://github.com/velero-io/velero/tree/d2241adba061/site/content/docs/v1.10/upgrade-to-1.10.md
  - version: "1.11.1"
    what: In chart 4, the backup and snapshot locations are lists, where each was one mapping.
    remedy: If you come from an older chart, rewrite both as lists first.
    sources:
      - https://github.com/velero-io/velero/tree/d2241adba061/changelogs/CHANGELOG-1.12.md
  - version: "1.12.0"
    what: New installs use Kopia for file-system backups, where they used restic.
    remedy: Set the uploader type yourself if it has to stay restic.
    sources:
      - https://github.com/velero-io/velero/tree/d2241adba061/changelogs/CHANGELOG-1.12.md
  - version: "1.13.1"
    what: Chart 6 drops nodeAgent.privileged.
    remedy: Set nodeAgent.containerSecurityContext.privileged in its place.
    sources:
      - https://github.com/vmware-tanzu/helm-charts/tree/73466ca986bb/charts/velero/README.md
  - version: "1.14.0"
    what: >-
      Velero now includes the CSI plugin. If the plugin is registered a second time, the server
      stops.
    remedy: Delete the init container that installs the CSI plugin.
    sources:
      - https://github.com/velero-io/velero/tree/d2241adba061/site/content/docs/v1.14/upgrade-to-1.14.md
  - version: "1.14.0"
    what: This workload loads the CSI plugin, so the new server will not start.
    remedy: >-
      Remove the init container that runs velero-plugin-for-csi, in the same change as the upgrade.
    due: before
    when:
      - image: velero-plugin-for-csi
    sources:
      - https://github.com/velero-io/velero/tree/d2241adba061/site/content/docs/v1.14/upgrade-to-1.14.md
  - version: "1.14.0"
    what: >-
      A backup with a label selector and no list of namespaces now takes only the namespaces that
      hold a match.
    remedy: List the namespaces in each Schedule that should keep all of them.
    sources:
      - https://github.com/velero-io/velero/tree/d2241adba061/changelogs/CHANGELOG-1.14.md
  - version: "1.15.0"
    what: The node agent no longer finds its ConfigMap by a fixed name.
    remedy: If you have one, name it with --node-agent-configmap.
    sources:
      - https://github.com/velero-io/velero/tree/d2241adba061/changelogs/CHANGELOG-1.15.md
  - version: "1.17.0"
    what: >-
      Velero no longer makes backups with restic. The server loses --keep-latest-maintenance-jobs
      and the --maintenance-job flags for CPU and memory.
    remedy: >-
      Change --uploader-type=restic to kopia, and move those settings to the ConfigMap for
      repository maintenance. Old restic backups can be restored until 1.19.
    sources:
      - https://github.com/velero-io/velero/tree/d2241adba061/site/content/docs/v1.17/upgrade-to-1.17.md
      - https://github.com/velero-io/velero/tree/d2241adba061/changelogs/CHANGELOG-1.17.md
