# What upstream says about converting its custom resources. How the schemas differ is derived, in
# addon-apis.json. A removed field that is not named here has to be converted by hand.
guides:
  - group: helm.toolkit.fluxcd.io
    kinds: [HelmRelease]
    first_of: {spec.chart.spec.valuesFile: valuesFiles}
    instead:
      spec.postRenderers.*.kustomize.patchesJson6902: patches
      spec.postRenderers.*.kustomize.patchesStrategicMerge: patches
    sources:
      - https://github.com/fluxcd/helm-controller/blob/0f61a8607a62/CHANGELOG.md#100
      - https://github.com/fluxcd/helm-controller/blob/v1.3.0/api/v2beta2/helmrelease_types.go
  - group: kustomize.toolkit.fluxcd.io
    kinds: [Kustomization]
    unused: [spec.validation]
    instead:
      spec.patchesJson6902: spec.patches
      spec.patchesStrategicMerge: spec.patches
    sources:
      - https://github.com/fluxcd/kustomize-controller/blob/186fb3b29138/CHANGELOG.md#100-rc1
      - https://github.com/fluxcd/kustomize-controller/blob/v1.6.0/api/v1beta2/kustomization_types.go
  - group: source.toolkit.fluxcd.io
    kinds: [Bucket, GitRepository, HelmChart]
    unused: [spec.accessFrom, spec.gitImplementation]
    first_of: {spec.valuesFile: valuesFiles}
    sources:
      - https://github.com/fluxcd/source-controller/blob/39b711b111fa/CHANGELOG.md#100-rc1
      - https://github.com/fluxcd/source-controller/tree/v1.6.0/api/v1beta2

  - group: external-secrets.io
    kinds: [ExternalSecret]
    moved:
      spec.dataFrom.*.conversionStrategy: extract.conversionStrategy
      spec.dataFrom.*.key: extract.key
      spec.dataFrom.*.property: extract.property
      spec.dataFrom.*.version: extract.version
    sources:
      - https://github.com/external-secrets/external-secrets/blob/cc5bfbc2234a/docs/guides/v1beta1.md

  - group: gateway.networking.k8s.io
    kinds: [BackendTLSPolicy]
    instead:
      spec.targetRef: the list spec.targetRefs
      spec.tls: spec.validation
    advice: Delete the CRD of v1alpha2 before the new one is applied.
    sources:
      - https://github.com/kubernetes-sigs/gateway-api/blob/v1.6.1/CHANGELOG/1.1-CHANGELOG.md
  - group: gateway.networking.x-k8s.io
    kinds: [XListenerSet]
    advice: Use ListenerSet, in gateway.networking.k8s.io/v1, instead.
    sources:
      - https://github.com/kubernetes-sigs/gateway-api/blob/v1.6.1/CHANGELOG/1.5-CHANGELOG.md

  - group: metallb.io
    kinds: [AddressPool]
    advice: Use an IPAddressPool with an L2Advertisement or a BGPAdvertisement instead.
    sources:
      - https://github.com/metallb/metallb/blob/v0.16.1/website/content/release-notes/_index.md

  - group: traefik.containo.us
    kinds:
      - IngressRoute
      - IngressRouteTCP
      - IngressRouteUDP
      - Middleware
      - MiddlewareTCP
      - ServersTransport
      - TLSOption
      - TLSStore
      - TraefikService
    setup: The cluster needs the CRDs and the RBAC of traefik.io first.
    advice: The conversion creates a new object, so delete the old one if nothing prunes it.
    sources:
      - https://github.com/traefik/traefik/blob/v3.0.4/docs/content/migration/v2.md

# A health check finds its object by group and kind, and a Receiver by the version too:
# https://github.com/fluxcd/kustomize-controller/blob/v1.7.0/internal/inventory/inventory.go
# https://github.com/fluxcd/notification-controller/blob/v1.7.0/internal/server/receiver_handlers.go
references:
  - {kind: Alert, path: spec.eventSources.*}
  - {kind: HelmChart, path: spec.sourceRef}
  - {kind: HelmRelease, path: spec.chart.spec.sourceRef}
  - {kind: HelmRelease, path: spec.chartRef}
  - {kind: ImageUpdateAutomation, path: spec.sourceRef}
  - {kind: Kustomization, path: spec.healthCheckExprs.*}
  - {kind: Kustomization, path: spec.healthChecks.*}
  - {kind: Kustomization, path: spec.sourceRef}
  - {kind: Receiver, path: spec.resources.*, needs_version: true}

reprieves:
  - api_version: external-secrets.io/v1beta1
    value: crds.unsafeServeV1Beta1
    since: "1.3.1"
    sources:
      - https://github.com/external-secrets/external-secrets/blob/cc5bfbc2234a/deploy/charts/external-secrets/values.yaml
