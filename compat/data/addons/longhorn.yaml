name: longhorn
provides: storage
sources:
  - https://github.com/longhorn/website/tree/0f622500d3b8
images: [longhorn-manager, mirrored-longhornio-longhorn-manager]
charts:
  - {name: longhorn, publishers: [longhorn], index: "https://charts.longhorn.io/index.yaml"}
owners: [longhorn]
rule: one-minor
is_reversible: false
advice: >-
  Do not upgrade while a volume is faulted or a backing image has failed, and take a Longhorn system
  backup first.
repository: https://github.com/longhorn/longhorn
endoflife: longhorn
releases:
  - version: "0.8.1"
    windows:
      - {kind: supported, min: "1.14", sources: &s1 ["https://github.com/longhorn/website/tree/0f622500d3b8"]}
      - {kind: chart, min: "1.14", sources: &s2 ["https://github.com/longhorn/longhorn"]}
  - version: "1.0.2"
    windows:
      - {kind: supported, min: "1.14", sources: *s1}
      - {kind: chart, min: "1.14", sources: *s2}
  - version: "1.1.3"
    windows:
      - {kind: supported, min: "1.16", max: "1.21", sources: *s1}
      - {kind: chart, min: "1.16", max: "1.21", sources: *s2}
  - version: "1.2.6"
    windows:
      - {kind: supported, min: "1.18", max: "1.24", sources: *s1}
      - {kind: chart, min: "1.18", max: "1.24", sources: *s2}
  - version: "1.3.3"
    windows:
      - {kind: supported, min: "1.18", max: "1.24", sources: *s1}
      - {kind: chart, min: "1.18", max: "1.24", sources: *s2}
  - version: "1.4.4"
    windows:
      - {kind: supported, min: "1.21", sources: *s1}
      - {kind: chart, min: "1.21", sources: *s2}
  - version: "1.5.5"
    windows:
      - {kind: supported, min: "1.21", sources: *s1}
      - {kind: chart, min: "1.21", sources: *s2}
  - version: "1.6.4"
    windows:
      - {kind: supported, min: "1.21", sources: *s1}
      - {kind: tested, min: "1.29", max: "1.31", sources: *s1}
      - {kind: chart, min: "1.21", sources: *s2}
  - version: "1.7.2"
    windows:
      - {kind: supported, min: "1.21", sources: *s1}
      - {kind: tested, min: "1.27", max: "1.30", sources: ["https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.7.2/best-practices.md"]}
      - {kind: chart, min: "1.21", sources: *s2}
  - version: "1.7.3"
    windows:
      - {kind: supported, min: "1.21", sources: *s1}
      - {kind: tested, min: "1.30", max: "1.32", sources: *s1}
      - {kind: chart, min: "1.21", sources: *s2}
  - version: "1.8.2"
    windows:
      - {kind: supported, min: "1.25", sources: *s1}
      - {kind: tested, min: "1.31", max: "1.33", sources: *s1}
      - {kind: chart, min: "1.25", sources: *s2}
  - version: "1.9.2"
    windows:
      - {kind: supported, min: "1.25", sources: *s1}
      - {kind: tested, min: "1.31", max: "1.33", sources: *s1}
      - {kind: chart, min: "1.25", sources: *s2}
  - version: "1.10.2"
    windows:
      - {kind: supported, min: "1.25", sources: *s1}
      - {kind: tested, min: "1.30", max: "1.33", sources: *s1}
      - {kind: chart, min: "1.25", sources: *s2}
  - version: "1.11.2"
    first: "1.11.0"
    windows:
      - {kind: supported, min: "1.25", sources: *s1}
      - {kind: tested, min: "1.32", max: "1.35", sources: *s1}
  - version: "1.11.3"
    windows:
      - {kind: supported, min: "1.34", sources: *s1}
      - {kind: tested, min: "1.34", max: "1.36", sources: *s1}
      - {kind: chart, min: "1.25", sources: *s2}
  - version: "1.12.1"
    windows:
      - {kind: supported, min: "1.25", sources: *s1}
      - {kind: tested, min: "1.33", max: "1.36", sources: *s1}
      - {kind: chart, min: "1.25", sources: *s2}
changes:
  - version: "1.0.0"
    what: >-
      Volumes keep their old engine when the manager is upgraded, and a later Longhorn refuses to
      start over an engine that is too old.
    remedy: >-
      Upgrade the engine of every volume: use Upgrade Engine in Longhorn's UI, or set
      concurrent-automatic-engine-upgrade-per-node-limit above 0. The command shows the engine of
      each volume.
    due: after
    each_minor: true
    command: |-
      kubectl -n NAMESPACE get volumes.longhorn.io -o custom-columns=NAME:.metadata.name,ENGINE:.status.currentImage
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/1.12.1/deploy/upgrade/_index.md
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/1.12.1/deploy/upgrade/auto-upgrade-engine.md
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.6.4/deploy/important-notes/index.md
  - version: "1.1.0"
    what: A chart upgrade can fail if the parameters of the default StorageClass were changed.
    remedy: Keep your own parameters in a StorageClass of another name.
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.1.3/deploy/upgrade/longhorn-manager.md
  - version: "1.2.0"
    what: >-
      Recurring jobs become resources of their own. Longhorn converts those of volumes and
      StorageClasses.
    remedy: In your StorageClasses, use recurringJobSelector in place of recurringJobs.
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.2.6/deploy/upgrade/_index.md
  - version: "1.4.0"
    what: A default installation no longer includes PodSecurityPolicies.
    remedy: >-
      Set enablePSP: true in the Helm values if the cluster still uses PodSecurityPolicy admission.
      Disable that value again before moving to Kubernetes 1.25.
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.4.4/deploy/important-notes/index.md
  - version: "1.5.0"
    what: >-
      Longhorn drops support for the v1beta1 CSI snapshot CRDs, along with some of its settings.
    remedy: >-
      Upgrade the snapshot controller and its CRDs to v1. Use the mkfsParams parameter of the
      StorageClass in place of the custom mkfs.ext4 setting, and Node Drain Policy in place of the
      setting for draining a node with the last healthy replica.
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.5.5/deploy/important-notes/index.md
  - version: "1.5.0"
    what: >-
      Longhorn's CSI driver works only with v1 of the snapshot API, and this class is written for
      v1beta1.
    remedy: >-
      Upgrade the snapshot controller and its CRDs to v1, and change your snapshot manifests to
      snapshot.storage.k8s.io/v1.
    due: before
    when:
      - {object: VolumeSnapshotClass, key_matching: ^apiVersion$, one_of: [snapshot.storage.k8s.io/v1beta1]}
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.5.5/deploy/important-notes/index.md
  - version: "1.5.0"
    what: >-
      Clones, exports of backing images and offline expansions that run during this upgrade fail.
    remedy: >-
      Let them finish first. Afterwards, detach and attach each volume once, so that it moves to the
      new instance manager.
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.5.5/deploy/important-notes/index.md
  - version: "1.6.0"
    what: Volumes of the V2 data engine cannot be upgraded while they are attached.
    remedy: Stop their workloads, and check that every V2 volume is detached.
    due: before
    each_minor: true
    command: |-
      kubectl -n NAMESPACE get volumes.longhorn.io
    when:
      - {object: StorageClass, under: /parameters, key_matching: ^(dataEngine|backendStoreDriver)$, one_of: [v2]}
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.6.4/deploy/important-notes/index.md
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/1.12.1/important-notes/_index.md
  - version: "1.6.0"
    what: >-
      If the upgrade or its pre-upgrade check fails, the Helm controller of RKE2 and K3s uninstalls
      Longhorn by default.
    remedy: Make sure that the HelmChart has spec.failurePolicy set to abort.
    due: before
    each_minor: true
    when:
      - {object: HelmChart, under: /spec, key_matching: ^chart$, one_of: [longhorn, longhorn/longhorn]}
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.6.4/deploy/upgrade/longhorn-manager.md
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/1.12.1/deploy/upgrade/longhorn-manager.md
  - version: "1.6.0"
    what: >-
      The parameter backendStoreDriver is now dataEngine, and the V2 data engine needs 2 GiB of huge
      pages.
    remedy: >-
      Give each node 2 GiB of huge pages. Delete this StorageClass, and create it again with
      dataEngine.
    due: before
    when:
      - {object: StorageClass, under: /parameters, key_matching: ^backendStoreDriver$, one_of: [v2]}
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.6.4/deploy/important-notes/index.md
  - version: "1.6.0"
    what: Longhorn's block devices now belong to group 6, not group 0.
    remedy: Add group 6 to any pod that uses a volume in Block mode and does not run as root.
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.5.5/deploy/important-notes/index.md
  - version: "1.7.0"
    what: In 1.7.3 alone, pods that do not run as root are denied access to ReadWriteMany volumes.
    remedy: >-
      If you install 1.7.3 and have such volumes, use the image
      longhorn-share-manager:v1.7.3-hotfix-1.
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.7.3/important-notes/_index.md
  - version: "1.8.0"
    what: >-
      The settings backup-target, backup-target-credential-secret and backupstore-poll-interval are
      gone. A backup target named default replaces them.
    remedy: >-
      In Helm values, set backupTarget, backupTargetCredentialSecret and pollInterval under
      defaultBackupStore.
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.8.2/important-notes/_index.md
      - https://github.com/longhorn/longhorn/blob/v1.8.2/chart/values.yaml
  - version: "1.8.0"
    what: Block disks of the V2 data engine now have a block size of 512 bytes, not 4096.
    remedy: >-
      To change an existing disk, back up its volumes, remove and wipe the disk, add it again and
      restore them.
    when:
      - {object: StorageClass, under: /parameters, key_matching: ^dataEngine$, one_of: [v2]}
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.8.2/important-notes/_index.md
  - version: "1.8.2"
    what: V2 backing images from earlier releases do not work with this one.
    remedy: >-
      If you have any, back up and delete their volumes and then the images before the upgrade.
      Afterwards, create the images again and restore the volumes.
    when:
      - {object: StorageClass, under: /parameters, key_matching: ^dataEngine$, one_of: [v2]}
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.8.2/important-notes/_index.md
  - version: "1.9.0"
    what: >-
      Longhorn stops serving longhorn.io/v1beta1 and renames the orphan-auto-deletion setting to
      orphan-resource-auto-deletion. Existing V2 backing images do not work with this release.
    remedy: >-
      Change your manifests to longhorn.io/v1beta2, and set orphan-resource-auto-deletion to
      replica-data to keep the earlier behaviour. Take a backup of each V2 backing image, delete it
      and create it again.
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.9.2/important-notes/_index.md
  - version: "1.10.0"
    what: >-
      Longhorn drops longhorn.io/v1beta1, and the upgrade fails while one of its CRDs lists that as
      a stored version.
    remedy: >-
      While still on Longhorn 1.9, run the storage migration in the important notes of 1.10. Go on
      only when the command shows v1beta2 alone for every CRD.
    due: before
    command: |-
      kubectl get crd -l app.kubernetes.io/name=longhorn -o custom-columns=NAME:.metadata.name,STORED:.status.storedVersions
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.10.2/important-notes/_index.md
  - version: "1.12.0"
    what: >-
      Longhorn no longer has V2 backing images, and V2 volumes that were made from one may fail to
      attach.
    remedy: >-
      Before the upgrade, back up each such volume, delete it and restore it. Import images with the
      Containerized Data Importer from now on.
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/1.12.1/important-notes/_index.md
  - version: "1.12.1"
    what: >-
      Longhorn now creates NetworkPolicies for its own components. They can block a Prometheus in
      another namespace.
    remedy: >-
      Add a policy that lets Prometheus reach longhorn-manager, or set
      networkPolicies.restrictInternalTraffic to false.
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/1.12.1/important-notes/_index.md
  - version: "1.12.1"
    what: Linked clones of V2 volumes from earlier releases can only be detached and deleted.
    remedy: Clone them again from the same source volumes.
    when:
      - {object: StorageClass, under: /parameters, key_matching: ^dataEngine$, one_of: [v2]}
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/1.12.1/important-notes/_index.md
