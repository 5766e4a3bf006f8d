name: snapshot-controller
provides: storage
repository: https://github.com/kubernetes-csi/external-snapshotter
sources:
  - https://github.com/kubernetes-csi/docs/tree/883ce07b8ba2/book/src/snapshot-controller.md
images: [sig-storage/snapshot-controller]
charts:
  # Upstream publishes no chart. Chart 4.2.0 and 5.0.0 both carry 8.4.0, so what changes with chart
  # 5.0 is listed at both 8.4.0 and 8.5.0.
  - name: snapshot-controller
    publishers: [piraeus, piraeusdatastore]
    index: https://piraeus.io/helm-charts/index.yaml
    # From https://github.com/piraeusdatastore/helm-charts/tree/72749cd05027/index.yaml
    runs:
      - {first: "1.0.0", last: "1.1.0", app: "4.1.1"}
      - {first: "1.2.0", last: "1.2.0", app: "4.2.0"}
      - {first: "1.2.1", last: "1.2.1", app: "4.2.1"}
      - {first: "1.3.0", last: "1.3.2", app: "5.0.0"}
      - {first: "1.3.3", last: "1.3.3", app: "5.0.1"}
      - {first: "1.4.0", last: "1.5.1", app: "6.0.1"}
      - {first: "1.5.2", last: "1.6.2", app: "6.1.0"}
      - {first: "1.7.0", last: "1.7.0", app: "6.2.0"}
      - {first: "1.7.1", last: "1.7.2", app: "6.2.1"}
      - {first: "1.8.0", last: "1.8.3", app: "6.2.2"}
      - {first: "1.9.0", last: "1.9.1", app: "6.3.0"}
      - {first: "1.9.2", last: "2.0.2", app: "6.3.1"}
      - {first: "2.0.3", last: "2.0.3", app: "6.3.2"}
      - {first: "2.0.4", last: "2.0.4", app: "6.3.3"}
      - {first: "2.1.0", last: "2.1.0", app: "7.0.0"}
      - {first: "2.1.1", last: "2.2.1", app: "7.0.1"}
      - {first: "2.2.2", last: "2.2.2", app: "7.0.2"}
      - {first: "3.0.2", last: "3.0.5", app: "8.0.1", window: {kind: chart, min: "1.25", sources: &s1 ["https://github.com/piraeusdatastore/helm-charts/tree/72749cd05027/index.yaml"]}}
      - {first: "3.0.6", last: "3.0.6", app: "8.1.0", window: {kind: chart, min: "1.25", sources: *s1}}
      - {first: "4.0.0", last: "4.0.1", app: "8.2.0", window: {kind: chart, min: "1.25", sources: *s1}}
      - {first: "4.0.2", last: "4.0.2", app: "8.2.1", window: {kind: chart, min: "1.25", sources: *s1}}
      - {first: "4.1.0", last: "4.1.1", app: "8.3.0", window: {kind: chart, min: "1.25", sources: *s1}}
      - {first: "4.2.0", last: "5.0.2", app: "8.4.0", window: {kind: chart, min: "1.25", sources: *s1}}
      - {first: "5.0.3", last: "5.0.4", app: "8.5.0", window: {kind: chart, min: "1.25", sources: *s1}}
      - {first: "5.1.0", last: "5.2.0", app: "8.6.0", window: {kind: chart, min: "1.25", sources: *s1}}
releases:
  - version: "2.1.5"
    windows:
      - {kind: supported, min: "1.17", sources: &s2 ["https://github.com/kubernetes-csi/docs/tree/883ce07b8ba2/book/src/snapshot-controller.md"]}
  - version: "3.0.3"
    windows:
      - {kind: supported, min: "1.17", sources: *s2}
  - version: "4.0.1"
    windows:
      - {kind: supported, min: "1.20", sources: *s2}
  - version: "4.1.1"
    windows:
      - {kind: supported, min: "1.20", sources: *s2}
  - version: "4.2.1"
    windows:
      - {kind: supported, min: "1.20", sources: *s2}
  - version: "5.0.1"
    windows:
      - {kind: supported, min: "1.20", sources: *s2}
  - version: "6.0.1"
    windows:
      - {kind: supported, min: "1.20", sources: *s2}
  - version: "6.1.0"
    windows:
      - {kind: supported, min: "1.20", sources: *s2}
  - version: "6.2.3"
    windows:
      - {kind: supported, min: "1.20", sources: *s2}
  - version: "6.3.4"
    windows:
      - {kind: supported, min: "1.20", sources: *s2}
  - version: "7.0.2"
    windows:
      - {kind: supported, min: "1.20", sources: ["https://github.com/kubernetes-csi/external-snapshotter/tree/v7.0.2/README.md"]}
  - version: "8.0.2"
    windows:
      - {kind: supported, min: "1.25", sources: &s3 ["https://github.com/kubernetes-csi/docs/tree/883ce07b8ba2/book/src/snapshot-controller.md", "https://github.com/kubernetes-csi/external-snapshotter/tree/afb2f0d85e00/CHANGELOG/CHANGELOG-8.0.md"]}
  - version: "8.1.1"
    windows:
      - {kind: supported, min: "1.25", sources: *s3}
  - version: "8.2.1"
    windows:
      - {kind: supported, min: "1.25", sources: *s3}
  - version: "8.3.0"
    windows:
      - {kind: supported, min: "1.25", sources: &s4 ["https://github.com/kubernetes-csi/external-snapshotter/tree/afb2f0d85e00/CHANGELOG/CHANGELOG-8.0.md"]}
  - version: "8.4.0"
    windows:
      - {kind: supported, min: "1.25", sources: *s4}
  - version: "8.5.0"
    windows:
      - {kind: supported, min: "1.25", sources: *s4}
  - version: "8.6.0"
    windows:
      - {kind: supported, min: "1.25", sources: *s4}
changes:
  - version: "6.0.0"
    what: The CRDs no longer serve snapshot.storage.k8s.io/v1beta1.
    remedy: >-
      Change VolumeSnapshots, their classes and the tools that create them to
      snapshot.storage.k8s.io/v1.
    sources:
      - https://github.com/kubernetes-csi/external-snapshotter/tree/afb2f0d85e00/CHANGELOG/CHANGELOG-6.0.md
  - version: "7.0.0"
    what: >-
      By default, a volume can no longer be restored from a snapshot in a different volume mode.
    remedy: >-
      If you restore a Filesystem snapshot as Block, or the reverse, allow that with the
      AllowVolumeModeChange annotation.
    sources:
      - https://github.com/kubernetes-csi/external-snapshotter/tree/afb2f0d85e00/CHANGELOG/CHANGELOG-7.0.md
  - version: "8.0.0"
    what: >-
      Snapshots are now validated by rules in the CRDs, and no longer by the validation webhook.
    remedy: Apply the new release's CRDs with the upgrade.
    sources:
      - https://github.com/kubernetes-csi/external-snapshotter/tree/afb2f0d85e00/CHANGELOG/CHANGELOG-8.0.md
  - version: "8.2.0"
    what: >-
      The validation webhook is removed, and so is v1alpha1 of the group snapshot API. The flag
      --enable-volume-group-snapshots is replaced by a feature gate.
    remedy: >-
      Remove the webhook and its ValidatingWebhookConfiguration. If you use group snapshots, move
      them to v1beta1 and pass --feature-gates=CSIVolumeGroupSnapshot=true.
    sources:
      - https://github.com/kubernetes-csi/external-snapshotter/tree/afb2f0d85e00/CHANGELOG/CHANGELOG-8.2.md
  - version: "8.4.0"
    what: Group snapshots have a new API version, v1beta2, and v1beta1 is deprecated.
    remedy: If you still use v1beta1 of the group snapshot API, install the conversion webhook.
    sources:
      - https://github.com/kubernetes-csi/external-snapshotter/tree/afb2f0d85e00/CHANGELOG/CHANGELOG-8.4.md
      - https://github.com/kubernetes-csi/external-snapshotter/tree/v8.6.0/README.md
  - version: "8.4.0"
    what: >-
      From version 5.0, the Piraeus chart manages the snapshot CRDs as part of the release, and
      reads the snapshot classes at the top of its values. An upgrade from an older chart can fail
      with 'invalid ownership metadata'.
    remedy: >-
      If you come from chart 4.x or older, give the six snapshot CRDs the label
      app.kubernetes.io/managed-by=Helm and the annotations meta.helm.sh/release-name and
      meta.helm.sh/release-namespace. Move any classes out from under controller in your values.
    sources:
      - https://github.com/piraeusdatastore/helm-charts/tree/5d733d8c44f6/charts/snapshot-controller/README.md
  - version: "8.4.0"
    what: >-
      From chart 5.0, volumeSnapshotClasses and volumeGroupSnapshotClasses are read at the top of
      the values. These values have them under controller.
    remedy: >-
      Move them to the top in the same commit as the new chart version, or Helm deletes the classes.
    due: before
    only_with: {sets: [controller.volumeSnapshotClasses, controller.volumeGroupSnapshotClasses]}
    sources:
      - https://github.com/piraeusdatastore/helm-charts/tree/5d733d8c44f6/charts/snapshot-controller/README.md
  - version: "8.5.0"
    what: >-
      From version 5.0, the Piraeus chart manages the snapshot CRDs as part of the release, and
      reads the snapshot classes at the top of its values. An upgrade from an older chart can fail
      with 'invalid ownership metadata'.
    remedy: >-
      If you come from chart 4.x or older, give the six snapshot CRDs the label
      app.kubernetes.io/managed-by=Helm and the annotations meta.helm.sh/release-name and
      meta.helm.sh/release-namespace. Move any classes out from under controller in your values.
    sources:
      - https://github.com/piraeusdatastore/helm-charts/tree/5d733d8c44f6/charts/snapshot-controller/README.md
  - version: "8.5.0"
    what: >-
      From chart 5.0, volumeSnapshotClasses and volumeGroupSnapshotClasses are read at the top of
      the values. These values have them under controller.
    remedy: >-
      Move them to the top in the same commit as the new chart version, or Helm deletes the classes.
    due: before
    only_with: {sets: [controller.volumeSnapshotClasses, controller.volumeGroupSnapshotClasses]}
    sources:
      - https://github.com/piraeusdatastore/helm-charts/tree/5d733d8c44f6/charts/snapshot-controller/README.md
