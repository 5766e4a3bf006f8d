name: gateway-api
provides: network
sources:
  - https://github.com/kubernetes-sigs/gateway-api/blob/4564255ac2c3/site/content/en/guides/crd-management/_index.md
repository: https://github.com/kubernetes-sigs/gateway-api
owners: [kubernetes-sigs]
version_annotation: gateway.networking.k8s.io/bundle-version
advice: Check first that each controller of your Gateways supports the new release.
# The API server refuses a CRD that lacks a stored version. So a route needs a release that stores
# the newer version and still has v1alpha2: of Gateway for 1.0, and of GRPCRoute for 1.2.
stops:
  - {first: "0.6", last: "0.8"}
  - {first: "1.1", last: "1.1"}
# Upstream supports the five newest Kubernetes minors, and names none. These are the floors that
# their notes state.
releases:
  - version: "0.5.1"
  - version: "0.6.2"
  - version: "0.7.1"
  - version: "0.8.1"
    windows:
      - {kind: hard, min: "1.23", sources: ["https://github.com/kubernetes-sigs/gateway-api/blob/v1.6.1/CHANGELOG/0.x-CHANGELOG.md"]}
  - version: "1.0.0"
    windows:
      - {kind: supported, min: "1.23", sources: ["https://github.com/kubernetes-sigs/gateway-api/blob/v1.6.1/CHANGELOG/1.0-CHANGELOG.md"]}
  - version: "1.1.1"
  - version: "1.2.1"
  - version: "1.3.0"
  - version: "1.4.1"
  - version: "1.5.1"
    windows:
      - {kind: hard, min: "1.31", sources: ["https://github.com/kubernetes-sigs/gateway-api/blob/v1.6.1/CHANGELOG/1.5-CHANGELOG.md"]}
  - version: "1.6.1"
    windows: # its TLSRoute has the same validation as that of 1.5
      - kind: hard
        min: "1.31"
        sources:
          - https://github.com/kubernetes-sigs/gateway-api/blob/v1.6.1/CHANGELOG/1.5-CHANGELOG.md
          - https://github.com/kubernetes-sigs/gateway-api/blob/v1.6.1/config/crd/standard/gateway.networking.k8s.io_tlsroutes.yaml
changes:
  - version: "1.0.0"
    what: >-
      The CRDs of Gateway, GatewayClass and HTTPRoute drop v1alpha2, and the API server refuses them
      while it is among their stored versions. This affects only a cluster that once had 0.5 or
      earlier.
    remedy: >-
      If status.storedVersions of one of those CRDs has v1alpha2, write each of its objects again, as
      kube-storage-version-migrator does. Then take v1alpha2 out of that list.
    sources:
      - https://github.com/kubernetes-sigs/gateway-api/blob/4564255ac2c3/site/content/en/guides/crd-management/_index.md
  - version: "1.1.0"
    what: >-
      The validating webhook is no longer part of the release.
    remedy: >-
      On Kubernetes 1.25 and later the CRDs validate by themselves, so uninstall it.
    sources:
      - https://github.com/kubernetes-sigs/gateway-api/blob/4564255ac2c3/site/content/en/guides/crd-management/_index.md
      - https://github.com/kubernetes-sigs/gateway-api/blob/v1.6.1/CHANGELOG/1.0-CHANGELOG.md
  - version: "1.1.0"
    what: >-
      The standard channel gets GRPCRoute in v1 only.
    remedy: >-
      If a controller still uses v1alpha2, stay on the experimental channel until it supports v1.
    when:
      - {object: GRPCRoute}
    sources:
      - https://github.com/kubernetes-sigs/gateway-api/blob/v1.6.1/CHANGELOG/1.1-CHANGELOG.md
  - version: "1.2.0"
    what: >-
      The CRDs of GRPCRoute and ReferenceGrant drop v1alpha2. A controller that still uses it fails,
      and the API server refuses the CRDs while it is among their stored versions.
    remedy: >-
      Upgrade such controllers first. If the check fails, write each of those objects again, and
      take v1alpha2 out of status.storedVersions of its CRD, as the upstream notes show.
    due: before
    command: |
      stored=$(kubectl get crd --ignore-not-found --output 'jsonpath={..status.storedVersions}' \
        grpcroutes.gateway.networking.k8s.io \
        referencegrants.gateway.networking.k8s.io) &&
        ! echo "$stored" | grep v1alpha2
    sources:
      - https://github.com/kubernetes-sigs/gateway-api/blob/v1.6.1/CHANGELOG/1.2-CHANGELOG.md
  - version: "1.5.0"
    what: >-
      An admission policy now refuses CRDs older than 1.5, and experimental CRDs over standard ones.
    remedy: >-
      Before a rollback or a change of channel, delete the ValidatingAdmissionPolicy
      safe-upgrades.gateway.networking.k8s.io.
    sources:
      - https://github.com/kubernetes-sigs/gateway-api/blob/v1.6.1/CHANGELOG/1.5-CHANGELOG.md
  - version: "1.6.0"
    what: >-
      TCPRoute and UDPRoute join the standard channel in v1. Their v1alpha2 is deprecated, and only
      the experimental channel serves it.
    remedy: >-
      Convert them to v1 once your controllers support that.
    sources:
      - https://github.com/kubernetes-sigs/gateway-api/blob/v1.6.1/CHANGELOG/1.6-CHANGELOG.md
