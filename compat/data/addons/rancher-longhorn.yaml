name: rancher-longhorn
provides: storage
sources:
  - https://github.com/rancher/charts/tree/489a32213dd1/index.yaml
charts:
  - {name: longhorn, publishers: [rancher]}
  - {name: longhorn-crd, publishers: [rancher]}
owners: [rancher]
rule: one-minor
is_rancher_chart: true
is_reversible: false
advice: >-
  Do not upgrade while a volume is faulted or a backing image has failed, and take a Longhorn system
  backup first.
releases: []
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
  - version: "100.3.0"
    what: >-
      From Longhorn 1.4 the chart has no PodSecurityPolicy unless enablePSP is true. On Kubernetes
      1.25, Helm cannot upgrade or uninstall a release that still contains one.
    remedy: >-
      Set enablePSP to true only while the cluster enforces PodSecurityPolicies. Set it to false and
      upgrade the release before you move to Kubernetes 1.25.
    before_kubernetes: "1.25"
    sources:
      - https://github.com/rancher/charts/tree/f2208a3d31a3/charts/longhorn/100.3.1+up1.4.1/README.md
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.4.4/deploy/important-notes/index.md
  - version: "102.4.0"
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
  - version: "106.4.0"
    what: >-
      Longhorn 1.10 drops longhorn.io/v1beta1, and the upgrade to it fails while one of its CRDs
      lists that as a stored version.
    remedy: >-
      If this step upgrades from Longhorn 1.9, first run the storage migration in the important
      notes of 1.10. Go on only when the command shows v1beta2 alone for every CRD.
    due: before
    each_minor: true
    command: |-
      kubectl get crd -l app.kubernetes.io/name=longhorn -o custom-columns=NAME:.metadata.name,STORED:.status.storedVersions
    sources:
      - https://github.com/longhorn/website/blob/0f622500d3b8/content/docs/archives/1.10.2/important-notes/_index.md
      - https://github.com/rancher/charts/blob/7d20d5fc3b04/assets/longhorn/longhorn-106.4.0+up1.10.1.tgz
