name: rook
provides: storage
sources:
  - https://github.com/rook/rook/blob/v1.20.6/Documentation/Upgrade/rook-upgrade.md
images: [rook/ceph]
charts:
  - {name: rook-ceph, publishers: [rook], index: "https://charts.rook.io/release/index.yaml"}
  - {name: rook-ceph-cluster, publishers: [rook], companion: after}
owners: [rook]
rule: one-minor
advice: >-
  Start only while Ceph is healthy. The chart rook-ceph-cluster also upgrades Ceph, unless your
  values pin its image.
repository: https://github.com/rook/rook
manages:
  - name: Ceph
    kind: CephCluster
    image_at: spec.cephVersion.image
    value_at: cephClusterSpec.cephVersion.image
    floors:
      - {since: "1.1.0", min: "13.2.4"}
      - {since: "1.3.0", min: "14.2.5"}
      - {since: "1.8.0", min: "15.2.0"}
      - {since: "1.10.0", min: "16.2.0"}
      - {since: "1.13.0", min: "17.2.0"}
      - {since: "1.16.0", min: "18.2.0"}
      - {since: "1.19.0", min: "19.2.0"}
    remedy: >-
      Upgrade Ceph first, with your current Rook version: set a newer image in the CephCluster's
      spec.cephVersion.image, and wait until every daemon runs it and Ceph is healthy. On an older
      Ceph the new operator stops managing the storage cluster.
    sources:
      - https://github.com/rook/rook/blob/v1.1.9/pkg/operator/ceph/version/version.go
      - https://github.com/rook/rook/blob/v1.3.11/pkg/operator/ceph/version/version.go
      - https://github.com/rook/rook/blob/v1.8.10/pkg/operator/ceph/version/version.go
      - https://github.com/rook/rook/blob/v1.10.13/pkg/operator/ceph/version/version.go
      - https://github.com/rook/rook/blob/v1.13.10/pkg/operator/ceph/version/version.go
      - https://github.com/rook/rook/blob/v1.16.9/pkg/operator/ceph/version/version.go
      - https://github.com/rook/rook/blob/v1.19.10/pkg/operator/ceph/version/version.go
      - https://github.com/rook/rook/blob/v1.20.6/pkg/operator/ceph/cluster/version.go
# Before 1.13 the guides name no last Kubernetes. `tested` is the span of the integration tests.
releases:
  - version: "1.0.6"
    windows:
      - {kind: supported, min: "1.10", sources: &s1 ["https://github.com/rook/rook"]}
      - {kind: tested, min: "1.10", max: "1.14", sources: ["https://github.com/rook/rook/blob/v1.0.6/Jenkinsfile"]}
  - version: "1.1.9"
    windows:
      - {kind: supported, min: "1.10", sources: *s1}
      - {kind: tested, min: "1.11", max: "1.15", sources: ["https://github.com/rook/rook/blob/v1.1.9/Jenkinsfile"]}
      - {kind: manifest, max: "1.21", sources: ["https://github.com/rook/rook/blob/v1.1.9/cluster/examples/kubernetes/ceph/common.yaml", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "1.2.7"
    windows:
      - {kind: supported, min: "1.11", sources: *s1}
      - {kind: tested, min: "1.11", max: "1.16", sources: ["https://github.com/rook/rook/blob/v1.2.7/Jenkinsfile"]}
      - {kind: manifest, max: "1.21", sources: ["https://github.com/rook/rook/blob/v1.2.7/cluster/examples/kubernetes/ceph/common.yaml", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "1.3.11"
    windows:
      - {kind: supported, min: "1.11", sources: *s1}
      - {kind: tested, min: "1.11", max: "1.18", sources: ["https://github.com/rook/rook/blob/v1.3.11/Jenkinsfile"]}
      - {kind: manifest, max: "1.21", sources: ["https://github.com/rook/rook/blob/v1.3.11/cluster/examples/kubernetes/ceph/common.yaml", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "1.4.9"
    windows:
      - {kind: supported, min: "1.11", sources: *s1}
      - {kind: tested, min: "1.11", max: "1.18", sources: ["https://github.com/rook/rook/blob/v1.4.9/Jenkinsfile"]}
      - {kind: manifest, max: "1.21", sources: ["https://github.com/rook/rook/blob/v1.4.9/cluster/examples/kubernetes/ceph/common.yaml", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "1.5.12"
    windows:
      - {kind: supported, min: "1.11", sources: *s1}
      - {kind: tested, min: "1.11", max: "1.19", sources: ["https://github.com/rook/rook/blob/v1.5.12/Jenkinsfile"]}
      - {kind: manifest, max: "1.24", sources: ["https://github.com/rook/rook/blob/v1.5.12/cluster/examples/kubernetes/ceph/common.yaml", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "1.6.11"
    windows:
      - {kind: supported, min: "1.11", sources: *s1}
      - {kind: tested, min: "1.16", max: "1.22", sources: ["https://github.com/rook/rook/blob/v1.6.11/.github/workflows/integration-tests-on-release.yaml"]}
      - {kind: manifest, max: "1.24", sources: ["https://github.com/rook/rook/blob/v1.6.11/cluster/examples/kubernetes/ceph/common.yaml", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "1.7.11"
    windows:
      - {kind: supported, min: "1.11", sources: *s1}
      - {kind: tested, min: "1.15", max: "1.21", sources: ["https://github.com/rook/rook/blob/v1.7.11/.github/workflows/integration-tests-on-release.yaml"]}
      - {kind: manifest, max: "1.24", sources: ["https://github.com/rook/rook/blob/v1.7.11/cluster/examples/kubernetes/ceph/common.yaml", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "1.8.10"
    windows:
      - {kind: supported, min: "1.16", sources: *s1}
      - {kind: tested, min: "1.16", max: "1.22", sources: ["https://github.com/rook/rook/blob/v1.8.10/.github/workflows/integration-tests-on-release.yaml"]}
      - {kind: manifest, max: "1.24", sources: ["https://github.com/rook/rook/blob/v1.8.10/deploy/examples/common.yaml", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "1.9.13"
    windows:
      - {kind: supported, min: "1.17", sources: *s1}
      - {kind: tested, min: "1.17", max: "1.23", sources: ["https://github.com/rook/rook/blob/v1.9.13/.github/workflows/integration-tests-on-release.yaml"]}
  - version: "1.10.13"
    windows:
      - {kind: supported, min: "1.19", sources: *s1}
      - {kind: tested, min: "1.19", max: "1.25", sources: ["https://github.com/rook/rook/blob/v1.10.13/.github/workflows/integration-tests-on-release.yaml"]}
  - version: "1.11.11"
    windows:
      - {kind: supported, min: "1.21", sources: *s1}
      - {kind: tested, min: "1.21", max: "1.26", sources: ["https://github.com/rook/rook/blob/v1.11.11/.github/workflows/integration-tests-on-release.yaml"]}
  - version: "1.12.11"
    windows:
      - {kind: supported, min: "1.22", sources: *s1}
      - {kind: tested, min: "1.22", max: "1.28", sources: ["https://github.com/rook/rook/blob/v1.12.11/.github/workflows/integration-tests-on-release.yaml"]}
  - version: "1.13.10"
    windows:
      - {kind: supported, min: "1.23", max: "1.29", sources: *s1}
  - version: "1.14.12"
    windows:
      - {kind: supported, min: "1.25", max: "1.30", sources: *s1}
  - version: "1.15.9"
    windows:
      - {kind: supported, min: "1.26", max: "1.31", sources: *s1}
  - version: "1.16.9"
    windows:
      - {kind: supported, min: "1.27", max: "1.32", sources: *s1}
  - version: "1.17.9"
    windows:
      - {kind: supported, min: "1.28", max: "1.33", sources: *s1}
  - version: "1.18.11"
    windows:
      - {kind: supported, min: "1.29", max: "1.34", sources: *s1}
  - version: "1.19.10"
    windows:
      - {kind: supported, min: "1.30", max: "1.35", sources: *s1}
  - version: "1.20.6"
    windows:
      - {kind: supported, min: "1.31", max: "1.36", sources: *s1}
changes:
  - version: "1.1.0"
    what: The new operator needs new RBAC rules and CRDs.
    remedy: >-
      Apply the upgrade-from-v1.0 manifests of cluster/examples/kubernetes/ceph in the order that
      Rook's upgrade guide gives, with your own namespaces in them.
    due: before
    when:
      - {object: Deployment, named: [rook-ceph-operator]}
    sources:
      - https://github.com/rook/rook/blob/v1.1.9/Documentation/ceph-upgrade.md
  - version: "1.1.0"
    what: >-
      Rook no longer supports allNodes in a CephObjectStore, and replaces its DaemonSet with
      Deployments.
    remedy: Set gateway.allNodes to false, and gateway.instances to the number of gateways that run.
    due: after
    when:
      - {object: CephObjectStore, under: /spec/gateway, key_matching: ^allNodes$, one_of: ["true"]}
    sources:
      - https://github.com/rook/rook/blob/v1.1.9/Documentation/ceph-upgrade.md
  - version: "1.2.0"
    what: The new operator needs new RBAC rules and CRDs.
    remedy: >-
      Apply the upgrade-from-v1.1 manifests of cluster/examples/kubernetes/ceph in the order that
      Rook's upgrade guide gives, with your own namespaces in them.
    due: before
    when:
      - {object: Deployment, named: [rook-ceph-operator]}
    sources:
      - https://github.com/rook/rook/blob/v1.2.7/Documentation/ceph-upgrade.md
  - version: "1.2.0"
    what: >-
      The restart of the CSI driver disconnects volumes that are mounted with ceph-fuse or rbd-nbd.
    remedy: >-
      If you use either, set CSI_CEPHFS_PLUGIN_UPDATE_STRATEGY and CSI_RBD_PLUGIN_UPDATE_STRATEGY to
      OnDelete. After the upgrade, drain each node and delete its CSI pods.
    sources:
      - https://github.com/rook/rook/blob/v1.2.7/Documentation/ceph-upgrade.md
  - version: "1.3.0"
    what: The new operator needs new RBAC rules and CRDs.
    remedy: >-
      Apply the upgrade-from-v1.2 manifests of cluster/examples/kubernetes/ceph in the order that
      Rook's upgrade guide gives, with your own namespaces in them.
    due: before
    when:
      - {object: Deployment, named: [rook-ceph-operator]}
    sources:
      - https://github.com/rook/rook/blob/v1.3.11/Documentation/ceph-upgrade.md
  - version: "1.3.0"
    what: >-
      Rook no longer manages OSDs on directories, or OSDs that were created before Rook 0.9. They
      keep running and are never updated again.
    remedy: Add OSDs on raw devices, then remove the old ones one at a time.
    sources:
      - https://github.com/rook/rook/blob/v1.3.11/Documentation/ceph-upgrade.md
  - version: "1.4.0"
    what: The new operator needs new RBAC rules and CRDs.
    remedy: >-
      Apply the upgrade-from-v1.3 manifests of cluster/examples/kubernetes/ceph in the order that
      Rook's upgrade guide gives, with your own namespaces in them.
    due: before
    when:
      - {object: Deployment, named: [rook-ceph-operator]}
    sources:
      - https://github.com/rook/rook/blob/v1.4.9/Documentation/ceph-upgrade.md
  - version: "1.4.0"
    what: >-
      OSDs that are not on PersistentVolumeClaims need lvm2 on their host, or their upgrade is
      blocked.
    remedy: Install the lvm2 package on every host that runs such an OSD.
    due: before
    when:
      - {object: CephCluster, under: /spec/storage, key_matching: ^(nodes|useAllNodes)$, none_of: ["false"]}
    sources:
      - https://github.com/rook/rook/blob/v1.4.9/Documentation/ceph-upgrade.md
  - version: "1.4.0"
    what: Ceph-CSI 3.0 cannot use snapshots of the alpha API.
    remedy: >-
      If you have any, delete the alpha VolumeSnapshots, their classes and their CRDs before the
      upgrade, which deletes the snapshots in Ceph too. To keep them, pin Ceph-CSI to 2.x.
    sources:
      - https://github.com/rook/rook/blob/v1.4.9/Documentation/ceph-upgrade.md
  - version: "1.5.0"
    what: The new operator needs the CRDs and RBAC rules of its own release.
    remedy: >-
      Replace your copies of crds.yaml and common.yaml with the new ones, and apply them before the
      operator. The command is for an operator and a cluster that are both in the namespace
      rook-ceph. Otherwise put your namespaces in common.yaml first.
    due: before
    command: |-
      test NAMESPACE = rook-ceph && kubectl apply \
        -f https://raw.githubusercontent.com/rook/rook/vVERSION/cluster/examples/kubernetes/ceph/crds.yaml \
        -f https://raw.githubusercontent.com/rook/rook/vVERSION/cluster/examples/kubernetes/ceph/common.yaml
    when:
      - {object: Deployment, named: [rook-ceph-operator]}
    sources:
      - https://github.com/rook/rook/blob/v1.5.12/Documentation/ceph-upgrade.md
  - version: "1.6.0"
    what: The new operator needs the CRDs and RBAC rules of its own release.
    remedy: >-
      Replace your copies of crds.yaml and common.yaml with the new ones, and apply them before the
      operator. The command is for an operator and a cluster that are both in the namespace
      rook-ceph. Otherwise put your namespaces in common.yaml first.
    due: before
    command: |-
      test NAMESPACE = rook-ceph && kubectl apply \
        -f https://raw.githubusercontent.com/rook/rook/vVERSION/cluster/examples/kubernetes/ceph/crds.yaml \
        -f https://raw.githubusercontent.com/rook/rook/vVERSION/cluster/examples/kubernetes/ceph/common.yaml
    when:
      - {object: Deployment, named: [rook-ceph-operator]}
    sources:
      - https://github.com/rook/rook/blob/v1.6.11/Documentation/ceph-upgrade.md
  - version: "1.6.0"
    what: Rook no longer reads driveGroups in a CephCluster.
    remedy: Describe the same nodes and devices under spec.storage.
    due: before
    when:
      - {object: CephCluster, under: /spec, key_matching: ^driveGroups$}
    sources:
      - https://github.com/rook/rook/blob/v1.6.11/Documentation/ceph-upgrade.md
  - version: "1.6.0"
    what: >-
      On a cluster that began with Rook 1.4 or older, applying the new CRDs fails with an error
      about preserveUnknownFields.
    remedy: If that happens, run `kubectl replace -f crds.yaml`, then apply the file again.
    sources:
      - https://github.com/rook/rook/blob/v1.6.11/Documentation/ceph-upgrade.md
  - version: "1.7.0"
    what: The new operator needs the CRDs and RBAC rules of its own release.
    remedy: >-
      Replace your copies of crds.yaml and common.yaml with the new ones, and apply them before the
      operator. The command is for an operator and a cluster that are both in the namespace
      rook-ceph. Otherwise put your namespaces in common.yaml first.
    due: before
    command: |-
      test NAMESPACE = rook-ceph && kubectl apply \
        -f https://raw.githubusercontent.com/rook/rook/vVERSION/cluster/examples/kubernetes/ceph/crds.yaml \
        -f https://raw.githubusercontent.com/rook/rook/vVERSION/cluster/examples/kubernetes/ceph/common.yaml
    when:
      - {object: Deployment, named: [rook-ceph-operator]}
    sources:
      - https://github.com/rook/rook/blob/v1.7.11/Documentation/ceph-upgrade.md
  - version: "1.7.0"
    what: An upgrade from Rook 1.6.0 to 1.6.4 makes RBD and CephFS volumes hang.
    remedy: If you come from one of those, plan to restart the nodes.
    sources:
      - https://github.com/rook/rook/blob/v1.7.11/Documentation/ceph-upgrade.md
  - version: "1.8.0"
    what: The new operator needs the CRDs and RBAC rules of its own release.
    remedy: >-
      Replace your copies of crds.yaml and common.yaml with the new ones, and apply them before the
      operator. The command is for an operator and a cluster that are both in the namespace
      rook-ceph. Otherwise put your namespaces in common.yaml first.
    due: before
    each_minor: true
    command: |-
      test NAMESPACE = rook-ceph && kubectl apply \
        -f https://raw.githubusercontent.com/rook/rook/vVERSION/deploy/examples/crds.yaml \
        -f https://raw.githubusercontent.com/rook/rook/vVERSION/deploy/examples/common.yaml
    when:
      - {object: Deployment, named: [rook-ceph-operator]}
    sources:
      - https://github.com/rook/rook/blob/v1.8.10/Documentation/ceph-upgrade.md
      - https://github.com/rook/rook/blob/v1.20.6/Documentation/Upgrade/rook-upgrade.md
  - version: "1.8.0"
    what: Rook no longer includes the FlexVolume driver, which this StorageClass uses.
    remedy: >-
      Convert its volumes to CSI on Rook 1.7.9 or a later 1.7, with Ceph's
      persistent-volume-migrator. Their workloads have to stop for that.
    due: before
    when:
      - {object: StorageClass, key_matching: ^provisioner$, one_of: [ceph.rook.io/block, rook.io/block]}
    sources:
      - https://github.com/rook/rook/blob/v1.8.10/Documentation/ceph-upgrade.md
      - https://github.com/rook/rook/blob/v1.7.11/Documentation/flex-to-csi-migration.md
  - version: "1.8.0"
    what: Volumes that still use the FlexVolume driver stop working.
    remedy: If you have any, convert them to CSI on Rook 1.7, before you upgrade.
    sources:
      - https://github.com/rook/rook/blob/v1.8.10/Documentation/ceph-upgrade.md
      - https://github.com/rook/rook/blob/v1.7.11/Documentation/flex-to-csi-migration.md
  - version: "1.9.0"
    what: >-
      The charts now set resource requests and limits, the operator no longer creates Prometheus
      rules, and the MDS probes move to the CephFilesystem.
    remedy: >-
      Check that the nodes have room for the requests. Set monitoring.createPrometheusRules to keep
      the rules, and copy any MDS probes to metadataServer in the CephFilesystem.
    sources:
      - https://github.com/rook/rook/blob/v1.9.13/Documentation/Upgrade/rook-upgrade.md
  - version: "1.9.0"
    what: Rook supports CephNFS only on Ceph 16.2.7 or later.
    remedy: Upgrade Ceph first if it is older.
    when:
      - {object: CephNFS}
    sources:
      - https://github.com/rook/rook/blob/v1.9.13/Documentation/Upgrade/rook-upgrade.md
  - version: "1.9.10"
    what: This is the first release whose chart Helm can still upgrade on Kubernetes 1.25.
    remedy: Upgrade Rook to 1.9.10 or later before you move to Kubernetes 1.25.
    before_kubernetes: "1.25"
    sources:
      - https://github.com/rook/rook/blob/v1.10.13/Documentation/Upgrade/rook-upgrade.md
  - version: "1.10.0"
    what: Rook needs Ceph-CSI 3.6 or later. Rook 1.11 needs 3.7, and Rook 1.12 needs 3.8.
    remedy: If you pin the CSI images, upgrade them with the operator.
    sources:
      - https://github.com/rook/rook/blob/v1.10.13/Documentation/Upgrade/rook-upgrade.md
      - https://github.com/rook/rook/blob/v1.11.11/Documentation/Upgrade/rook-upgrade.md
      - https://github.com/rook/rook/blob/v1.12.11/Documentation/Upgrade/rook-upgrade.md
  - version: "1.12.1"
    what: Ceph-CSI 3.9 changes how it treats the mountOptions of a CephFS StorageClass.
    remedy: >-
      If a CephFS StorageClass has mountOptions, follow the CephFS steps in the upgrade guide of
      Ceph-CSI 3.9 first.
    sources:
      - https://github.com/rook/rook/blob/v1.12.11/Documentation/Upgrade/rook-upgrade.md
      - https://github.com/rook/rook/blob/v1.13.10/Documentation/Upgrade/rook-upgrade.md
  - version: "1.13.0"
    what: >-
      Rook's admission controller is gone, and the validation that replaces it is ignored on
      Kubernetes 1.24 and older.
    remedy: If you rely on the admission controller, move to Kubernetes 1.25 first.
    sources:
      - https://github.com/rook/rook/blob/v1.13.10/Documentation/Upgrade/rook-upgrade.md
  - version: "1.14.0"
    what: >-
      The setting CSI_ENABLE_READ_AFFINITY is gone, and the chart takes each CSI image as a
      repository and a tag.
    remedy: >-
      If you use read affinity, turn it on under spec.csi in each CephCluster first. Split any CSI
      image in your values into repository and tag.
    sources:
      - https://github.com/rook/rook/blob/v1.14.12/Documentation/Upgrade/rook-upgrade.md
  - version: "1.14.0"
    what: Rook begins to phase out the CSI holder pods.
    remedy: >-
      If pods named csi-*plugin-holder-* run and Helm installs Rook, set csi.disableHolderPods to
      false before this upgrade. Remove the pods by Rook's procedure before Rook 1.16.
    sources:
      - https://github.com/rook/rook/blob/v1.14.12/Documentation/Upgrade/rook-upgrade.md
  - version: "1.15.0"
    what: >-
      The COSI driver gets new images, and a CephObjectStore with spec.hosting advertises its
      endpoint differently.
    remedy: >-
      If you use spec.hosting, set spec.hosting.advertiseEndpoint. If you use COSI, update its
      buckets as Rook's upgrade guide says.
    sources:
      - https://github.com/rook/rook/blob/v1.15.9/Documentation/Upgrade/rook-upgrade.md
  - version: "1.16.0"
    what: Rook no longer supports CSI holder pods, which a cluster on Multus may still have.
    remedy: >-
      If the command lists any holder pod, remove them on Rook 1.15 by the procedure for Multus in
      Rook's documentation.
    due: before
    command: |-
      kubectl -n NAMESPACE get pods -o name | grep plugin-holder || echo "No holder pods."
    when:
      - {object: CephCluster, under: /spec/network, key_matching: ^provider$, one_of: [multus]}
    sources:
      - https://github.com/rook/rook/blob/v1.16.9/Documentation/Upgrade/rook-upgrade.md
      - https://github.com/rook/rook/blob/v1.15.9/Documentation/CRDs/Cluster/network-providers.md
  - version: "1.16.0"
    what: Rook no longer supports CSI holder pods.
    remedy: >-
      If pods named csi-*plugin-holder-* run beside the operator, remove them on Rook 1.15 by Rook's
      procedure, before you upgrade.
    sources:
      - https://github.com/rook/rook/blob/v1.16.9/Documentation/Upgrade/rook-upgrade.md
      - https://github.com/rook/rook/blob/v1.15.9/Documentation/CRDs/Cluster/network-providers.md
  - version: "1.17.0"
    what: >-
      Rook deletes the extra S3 credentials of a CephObjectStoreUser that its resource does not
      declare.
    remedy: If you added or rotated credentials by hand, declare them in the resource first.
    when:
      - {object: CephObjectStoreUser}
    sources:
      - https://github.com/rook/rook/blob/v1.17.9/Documentation/Upgrade/rook-upgrade.md
  - version: "1.17.0"
    what: >-
      Some options of an ObjectBucketClaim, such as its own S3 policy, are now off by default, and
      Kafka topics authenticate with PLAIN by default.
    remedy: >-
      Allow the options that you use in ROOK_OBC_ALLOW_ADDITIONAL_CONFIG_FIELDS. Set any other Kafka
      mechanism in the CephBucketTopic itself, not in opaqueData.
    sources:
      - https://github.com/rook/rook/blob/v1.17.9/Documentation/Upgrade/rook-upgrade.md
  - version: "1.18.0"
    what: The CSI drivers now need ceph-csi-operator, which has a manifest of its own.
    remedy: >-
      Add or replace your copy of csi-operator.yaml, and apply it before the operator. The command
      is for the namespace rook-ceph. For another, change the file first.
    due: before
    each_minor: true
    command: |-
      test NAMESPACE = rook-ceph && kubectl apply \
        -f https://raw.githubusercontent.com/rook/rook/vVERSION/deploy/examples/csi-operator.yaml
    when:
      - {object: Deployment, named: [rook-ceph-operator]}
    sources:
      - https://github.com/rook/rook/blob/v1.18.11/Documentation/Upgrade/rook-upgrade.md
      - https://github.com/rook/rook/blob/v1.20.6/Documentation/Upgrade/rook-upgrade.md
  - version: "1.18.0"
    what: >-
      The chart rook-ceph-cluster adds two parameters to its StorageClasses. A StorageClass cannot
      be changed, so the upgrade of that chart fails.
    remedy: >-
      If you use the chart, delete its StorageClasses just before its upgrade, which creates them
      again and leaves the volumes alone. Or keep controller-publish-secret-name and
      controller-publish-secret-namespace out of their parameters in your values.
    due: before
    only_with: {names: [rook-ceph-cluster]}
    sources:
      - https://github.com/rook/rook/blob/v1.18.11/Documentation/Upgrade/rook-upgrade.md
  - version: "1.19.0"
    what: >-
      The chart rook-ceph-cluster now takes Ceph's image from cephImage, which conflicts with
      cephClusterSpec.cephVersion.
    remedy: >-
      If your values have cephClusterSpec.cephVersion, remove it and set cephImage.repository and
      cephImage.tag to the image that runs.
    sources:
      - https://github.com/rook/rook/blob/v1.19.10/Documentation/Upgrade/rook-upgrade.md
  - version: "1.19.0"
    what: With activeStandby set to false, Rook now removes the standby MDS of a CephFilesystem.
    remedy: Set activeStandby to true to keep a standby.
    when:
      - {object: CephFilesystem, under: /spec/metadataServer, key_matching: ^activeStandby$, one_of: ["false"]}
    sources:
      - https://github.com/rook/rook/blob/v1.19.10/Documentation/Upgrade/rook-upgrade.md
  - version: "1.20.0"
    what: >-
      Rook no longer deploys the CSI drivers or reads their settings. With Helm they fail until the
      chart ceph-csi-drivers is installed.
    remedy: >-
      Save the present settings with the command. With Helm, be on Rook 1.19.5 or later first, then
      roll out rook-ceph, ceph-csi-drivers and rook-ceph-cluster in that order. Give
      ceph-csi-drivers Rook's recommended values, which keep the drivers' names, and your saved
      settings. With manifests, put the saved settings in operator.yaml before you apply it.
    due: before
    command: |-
      kubectl -n NAMESPACE get drivers.csi.ceph.io,operatorconfigs.csi.ceph.io -o yaml > rook-csi-settings.yaml
    sources:
      - https://github.com/rook/rook/blob/v1.20.6/Documentation/Upgrade/rook-upgrade.md
      - https://github.com/rook/rook/blob/v1.20.6/Documentation/Helm-Charts/csi-drivers-chart.md
