name: flux
provides: delivery
sources:
  - https://github.com/fluxcd/website/blob/6da0f383c334/content/en/flux/installation/upgrade.md
  - https://github.com/fluxcd/flux2/blob/v2.9.4/cmd/flux/migrate.go
repository: https://github.com/fluxcd/flux2
images: [fluxcd/source-controller]
owners: [fluxcd]
# `flux migrate` rewrites objects only to the storage version of the CRDs that are installed, and the
# API server refuses a CRD that lacks a stored version. So a route needs a release that stores the
# newer version and still has the older: of ImageUpdateAutomation for 2.7, of OCIRepository for 2.8,
# and of the image kinds for 2.9.
stops:
  - {first: "2.3", last: "2.6"}
  - {first: "2.6", last: "2.7"}
  - {first: "2.7", last: "2.8"}
lines_by_tag:
  "1.9": "2.9"
  "1.8": "2.8"
  "1.7": "2.7"
  "1.6": "2.6"
  "1.5": "2.5"
  "1.4": "2.4"
  "1.3": "2.3"
  "1.2": "2.2"
  "1.1": "2.1"
  "1.0": "2.0"
  "0.36": "0.41"
  "0.35": "0.40"
  "0.34": "0.39"
  "0.33": "0.38"
  "0.32": "0.37"
  "0.31": "0.36"
releases:
  - version: "0.36.0"
    windows:
      - {kind: supported, min: "1.20", sources: &s1 ["https://github.com/fluxcd/flux2"]}
  - version: "0.37.0"
    windows:
      - {kind: supported, min: "1.20", sources: *s1}
  - version: "0.38.3"
    windows:
      - {kind: supported, min: "1.20", sources: *s1}
  - version: "0.39.0"
    windows:
      - {kind: supported, min: "1.20", sources: *s1}
  - version: "0.40.2"
    windows:
      - {kind: supported, min: "1.20", sources: *s1}
  - version: "0.41.2"
    windows:
      - {kind: supported, min: "1.20", sources: *s1}
  - version: "2.0.1"
    windows:
      - {kind: supported, min: "1.24", sources: *s1}
  - version: "2.1.2"
    windows:
      - {kind: supported, min: "1.25", sources: *s1}
  - version: "2.2.3"
    windows:
      - {kind: supported, min: "1.26", sources: *s1}
  - version: "2.3.0"
    windows:
      - {kind: supported, min: "1.28", sources: *s1}
  - version: "2.4.0"
    windows:
      - {kind: supported, min: "1.28", sources: *s1}
  - version: "2.5.1"
    windows:
      - {kind: supported, min: "1.30", sources: *s1}
  - version: "2.6.4"
    windows:
      - {kind: supported, min: "1.31", sources: *s1}
  - version: "2.7.5"
    windows:
      - {kind: supported, min: "1.32", sources: *s1}
  - version: "2.8.8"
    windows:
      - {kind: supported, min: "1.33", sources: *s1}
  - version: "2.9.4"
    windows:
      - {kind: supported, min: "1.33", sources: *s1}
# Each is on a minor, since an image tells no more than that.
changes:
  - version: "0.38"
    what: >-
      The feature gate ForceGoGitImplementation is removed, and spec.gitImplementation is ignored.
    remedy: >-
      Take the gate out of the arguments of source-controller and image-automation-controller.
    sources:
      - https://github.com/fluxcd/source-controller/blob/39b711b111fa/CHANGELOG.md#0330
      - https://github.com/fluxcd/image-automation-controller/blob/d36e2ea07a39/CHANGELOG.md#0280
  - version: "0.39"
    what: >-
      A GitRepository takes its SSH user from its address, and no longer from the username in its
      Secret.
    remedy: >-
      If that user is not git, put it in spec.url.
    sources:
      - https://github.com/fluxcd/source-controller/blob/39b711b111fa/CHANGELOG.md#0340
  - version: "0.40"
    what: >-
      An artifact's revision is written in a new form, such as main@sha1:HASH.
    remedy: >-
      Update whatever reads revisions from a status or an alert.
    sources:
      - https://github.com/fluxcd/source-controller/blob/39b711b111fa/CHANGELOG.md#0350
  - version: "2.0"
    what: >-
      Kustomizations and post-renderers are built with Kustomize 5, which has breaking changes.
    remedy: >-
      Build your overlays with Kustomize 5 first, and compare the result.
    sources:
      - https://github.com/fluxcd/kustomize-controller/blob/186fb3b29138/CHANGELOG.md#100-rc4
      - https://github.com/fluxcd/helm-controller/blob/0f61a8607a62/CHANGELOG.md#0340
  - version: "2.1"
    what: >-
      Flux's dashboards now take some of their metrics from kube-state-metrics.
    remedy: >-
      If you monitor Flux, take the configuration from fluxcd/flux2-monitoring-example.
    sources:
      - https://github.com/fluxcd/website/blob/6da0f383c334/content/en/blog/2023-08-28-announcing-flux-v2.1.0/index.md
  - version: "2.2"
    what: >-
      Kustomize components are now applied after generators.
    remedy: >-
      If a kustomization has both, compare what it builds with Kustomize 5.3.
    sources:
      - https://github.com/fluxcd/website/blob/6da0f383c334/content/en/blog/2023-12-12-announcing-flux-v2.2.0/index.md
  - version: "2.6"
    what: >-
      An OCIRepository or an ImageRepository fails if its spec.provider is aws, azure or gcp and its
      address is not a registry of that provider.
    remedy: >-
      For a public registry, or one with a pull secret, take spec.provider out.
    sources:
      - https://github.com/fluxcd/website/blob/6da0f383c334/content/en/blog/2025-05-29-announcing-flux-v2.6.0/index.md
  - version: "2.7"
    what: >-
      The cluster has to store every Flux object in its newest API version before each new minor.
      2.7, 2.8 and 2.9 each drop old versions, and the API server refuses their CRDs while one of
      those is stored.
    remedy: >-
      Apply the converted manifests to the cluster. Then migrate the stored objects, with
      cluster-admin rights and a flux CLI of 2.7.1 or later.
    due: before
    each_minor: true
    command: flux migrate
    sources:
      - https://github.com/fluxcd/website/blob/6da0f383c334/content/en/blog/2025-09-29-announcing-flux-v2.7.0/index.md
      - https://github.com/fluxcd/website/blob/6da0f383c334/content/en/blog/2026-02-23-announcing-flux-v2.8.0/index.md
      - https://github.com/fluxcd/website/blob/6da0f383c334/content/en/blog/2026-06-30-announcing-flux-v2.9.0/index.md
      - https://github.com/fluxcd/flux2/blob/v2.9.4/cmd/flux/migrate.go
      - https://github.com/fluxcd/flux2/pull/5558
  - version: "2.7"
    what: >-
      image-reflector-controller no longer has the flags that log in to a cloud's registry.
    remedy: >-
      Take the autologin flags out of its arguments, and set spec.provider in each ImageRepository
      that needs a login.
    when:
      - {object: ImageRepository}
    sources:
      - https://github.com/fluxcd/image-reflector-controller/blob/debe2aaa3a98/CHANGELOG.md#100
  - version: "2.7"
    what: >-
      A commit message template fails if it uses .Updated or .Changed.ImageResult.
    remedy: >-
      Use .Changed.FileChanges or .Changed.Objects.
    when:
      - {object: ImageUpdateAutomation, under: /spec/git/commit, key_matching: messageTemplate}
    sources:
      - https://github.com/fluxcd/image-automation-controller/blob/v1.0.0/internal/source/source.go
  - version: "2.8"
    what: >-
      helm-controller moves to Helm 4. It applies new releases server-side, and judges the health of
      all releases with kstatus.
    remedy: >-
      To keep the old behaviour, switch on its feature gate UseHelm3Defaults.
    sources:
      - https://github.com/fluxcd/helm-controller/blob/0f61a8607a62/CHANGELOG.md#150
  - version: "2.9"
    what: >-
      A HelmRelease's post-renderers now get the chart's hooks too.
    remedy: >-
      To keep the old behaviour, set spec.postRenderStrategy to nohooks.
    when:
      - {object: HelmRelease, under: /spec, key_matching: postRenderers}
    sources:
      - https://github.com/fluxcd/helm-controller/blob/0f61a8607a62/CHANGELOG.md#160
      - https://github.com/fluxcd/website/blob/6da0f383c334/content/en/blog/2026-06-30-announcing-flux-v2.9.0/index.md
  - version: "2.9"
    what: >-
      A Receiver of the type gcr needs the keys email and audience in its Secret.
    remedy: >-
      Add both to the Secret.
    due: before
    when:
      - {object: Receiver, under: /spec, key_matching: ^type$, one_of: [gcr]}
    sources:
      - https://github.com/fluxcd/notification-controller/blob/2e46958a67f3/CHANGELOG.md#190
      - https://github.com/fluxcd/website/blob/6da0f383c334/content/en/blog/2026-06-30-announcing-flux-v2.9.0/index.md
