name: envoy-gateway
provides: network
repository: https://github.com/envoyproxy/gateway
sources:
  - https://github.com/envoyproxy/gateway/tree/v1.9.0/site/content/en/latest/install/install-yaml.md
images: [envoyproxy/gateway]
owners: [envoyproxy]
# Each release's guide describes the upgrade from the minor before it, and no other.
rule: one-minor
charts:
  - name: gateway-helm
    publishers: [envoyproxy]
  - {name: gateway-crds-helm, publishers: [envoyproxy], companion: before}
releases:
  - version: "0.5.0"
    windows:
      - {kind: supported, min: "1.25", max: "1.27", sources: &s1 ["https://github.com/envoyproxy/gateway/tree/d32f28294245/site/content/en/news/releases/matrix.md"]}
  - version: "0.6.0"
    windows:
      - {kind: supported, min: "1.26", max: "1.28", sources: *s1}
  - version: "1.0.2"
    windows:
      - {kind: supported, min: "1.26", max: "1.29", sources: *s1}
  - version: "1.1.4"
    windows:
      - {kind: supported, min: "1.27", max: "1.30", sources: *s1}
  - version: "1.2.8"
    windows:
      - {kind: supported, min: "1.28", max: "1.31", sources: *s1}
  - version: "1.3.3"
    windows:
      - {kind: supported, min: "1.29", max: "1.32", sources: *s1}
  - version: "1.4.6"
    windows:
      - {kind: supported, min: "1.30", max: "1.33", sources: *s1}
  - version: "1.5.9"
    windows:
      - {kind: supported, min: "1.30", max: "1.33", sources: *s1}
  - version: "1.6.7"
    windows:
      - {kind: supported, min: "1.30", max: "1.33", sources: *s1}
  - version: "1.7.5"
    windows:
      - {kind: supported, min: "1.32", max: "1.35", sources: *s1}
  - version: "1.8.3"
    windows:
      - {kind: supported, min: "1.32", max: "1.35", sources: *s1}
  - version: "1.9.0"
    windows:
      - {kind: supported, min: "1.33", max: "1.36", sources: *s1}
changes:
  - version: "1.1.0"
    what: >-
      Gateway API 1.1 changes BackendTLSPolicy and GRPCRoute, and the old BackendTLSPolicy CRD
      cannot be upgraded in place.
    remedy: >-
      Save your BackendTLSPolicies, and delete the CRD backendtlspolicies.gateway.networking.k8s.io,
      which deletes them too. Once the new CRDs are applied, rewrite both kinds for Gateway API 1.1,
      and remove namespace from the targetRef of Envoy Gateway's policies.
    due: before
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/site/content/en/v1.1/install/install-yaml.md
  - version: "1.1.0"
    what: Helm does not upgrade this chart's CRDs, and the new controller needs the new ones.
    remedy: >-
      Apply the new CRDs first. The command also applies the Gateway API's experimental CRDs, so
      leave those out if you use the standard channel or something else manages them.
    due: before
    is_about_crds: true
    command: |-
      chart=$(mktemp -d)
      helm pull oci://docker.io/envoyproxy/gateway-helm --version vVERSION --untar --untardir "$chart"
      kubectl apply --server-side --force-conflicts -f "$chart/gateway-helm/crds/gatewayapi-crds.yaml"
      kubectl apply --server-side --force-conflicts -f "$chart/gateway-helm/crds/generated"
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/site/content/en/v1.1/install/install-yaml.md
  - version: "1.2.0"
    what: Helm does not upgrade this chart's CRDs, and the new controller needs the new ones.
    remedy: >-
      Apply the new CRDs first. The command also applies the Gateway API's experimental CRDs, so
      leave those out if you use the standard channel or something else manages them.
    due: before
    is_about_crds: true
    command: |-
      chart=$(mktemp -d)
      helm pull oci://docker.io/envoyproxy/gateway-helm --version vVERSION --untar --untardir "$chart"
      kubectl apply --server-side --force-conflicts -f "$chart/gateway-helm/crds/gatewayapi-crds.yaml"
      kubectl apply --server-side --force-conflicts -f "$chart/gateway-helm/crds/generated"
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/site/content/en/v1.2/install/install-yaml.md
  - version: "1.2.0"
    what: Version v1alpha2 of GRPCRoute and ReferenceGrant is removed.
    remedy: >-
      If the cluster stores either kind as v1alpha2, migrate the stored objects before you apply the
      new CRDs, as the upgrade notes of Gateway API 1.2 describe.
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/site/content/en/v1.2/install/install-yaml.md
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/release-notes/v1.2.0.yaml
  - version: "1.3.0"
    what: Helm does not upgrade this chart's CRDs, and the new controller needs the new ones.
    remedy: >-
      Apply the new CRDs first. The command also applies the Gateway API's experimental CRDs, so
      leave those out if you use the standard channel or something else manages them.
    due: before
    is_about_crds: true
    command: |-
      chart=$(mktemp -d)
      helm pull oci://docker.io/envoyproxy/gateway-helm --version vVERSION --untar --untardir "$chart"
      kubectl apply --server-side --force-conflicts -f "$chart/gateway-helm/crds/gatewayapi-crds.yaml"
      kubectl apply --server-side --force-conflicts -f "$chart/gateway-helm/crds/generated"
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/site/content/en/v1.3/install/install-yaml.md
  - version: "1.3.0"
    what: >-
      The proxy pods are recreated. Passive health checks are off by default, an empty list of ALPN
      protocols turns ALPN off, and a route whose policy or extension fails now answers with a 500.
    remedy: >-
      Turn passive health checks on in a BackendTrafficPolicy if you need them, and check that all
      your policies are accepted.
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/release-notes/v1.3.0.yaml
  - version: "1.4.0"
    what: Helm does not upgrade this chart's CRDs, and the new controller needs the new ones.
    remedy: >-
      Apply the new CRDs first. The command also applies the Gateway API's experimental CRDs, so
      leave those out if you use the standard channel or something else manages them.
    due: before
    is_about_crds: true
    command: |-
      chart=$(mktemp -d)
      helm pull oci://docker.io/envoyproxy/gateway-helm --version vVERSION --untar --untardir "$chart"
      kubectl apply --server-side --force-conflicts -f "$chart/gateway-helm/crds/gatewayapi-crds.yaml"
      kubectl apply --server-side --force-conflicts -f "$chart/gateway-helm/crds/generated"
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/site/content/en/v1.4/install/install-yaml.md
  - version: "1.4.0"
    what: The proxy's readiness check moves to port 19003.
    remedy: Allow that port wherever you allowed the old one.
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/release-notes/v1.4.0.yaml
  - version: "1.5.0"
    what: Helm does not upgrade this chart's CRDs, and the new controller needs the new ones.
    remedy: >-
      Apply the new CRDs first. The command also applies the Gateway API's experimental CRDs, so
      leave those out if you use the standard channel or something else manages them.
    due: before
    is_about_crds: true
    command: |-
      chart=$(mktemp -d)
      helm pull oci://docker.io/envoyproxy/gateway-helm --version vVERSION --untar --untardir "$chart"
      kubectl apply --server-side --force-conflicts -f "$chart/gateway-helm/crds/gatewayapi-crds.yaml"
      kubectl apply --server-side --force-conflicts -f "$chart/gateway-helm/crds/generated"
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/site/content/en/v1.5/install/install-yaml.md
  - version: "1.6.0"
    what: Helm does not upgrade this chart's CRDs, and the new controller needs the new ones.
    remedy: >-
      Apply the new CRDs first. The command also applies the Gateway API's experimental CRDs, so
      leave those out if you use the standard channel or something else manages them.
    due: before
    is_about_crds: true
    command: |-
      chart=$(mktemp -d)
      helm pull oci://docker.io/envoyproxy/gateway-helm --version vVERSION --untar --untardir "$chart"
      kubectl apply --server-side --force-conflicts -f "$chart/gateway-helm/crds/gatewayapi-crds.yaml"
      kubectl apply --server-side --force-conflicts -f "$chart/gateway-helm/crds/generated"
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/site/content/en/v1.6/install/install-yaml.md
  - version: "1.6.0"
    what: >-
      For TLS to a Backend with no SNI of its own, the SNI now comes from the Host header, and the
      backend's certificate has to match it. OIDC now uses refresh tokens by default.
    remedy: >-
      Set the SNI on such Backends. To go without refresh tokens, set refreshToken to false in the
      SecurityPolicy.
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/release-notes/v1.6.0.yaml
  - version: "1.7.0"
    what: Helm does not upgrade this chart's CRDs, and the new controller needs the new ones.
    remedy: >-
      Apply the new CRDs first. The command also applies the Gateway API's experimental CRDs, so
      leave those out if you use the standard channel or something else manages them.
    due: before
    is_about_crds: true
    command: |-
      chart=$(mktemp -d)
      helm pull oci://docker.io/envoyproxy/gateway-helm --version vVERSION --untar --untardir "$chart"
      kubectl apply --server-side --force-conflicts -f "$chart/gateway-helm/crds/gatewayapi-crds.yaml"
      kubectl apply --server-side --force-conflicts -f "$chart/gateway-helm/crds/generated"
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/site/content/en/v1.7/install/install-yaml.md
  - version: "1.7.0"
    what: >-
      An HTTPRoute or GRPCRoute with an invalid filter now answers with a 500, and the labels of
      some envoy_cluster metrics change.
    remedy: Check the status of your routes first, and your dashboards afterwards.
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/release-notes/v1.7.0.yaml
  - version: "1.8.0"
    what: Helm does not upgrade this chart's CRDs, and the new controller needs the new ones.
    remedy: >-
      Apply the new CRDs first. The command also applies the Gateway API's experimental CRDs, so
      leave those out if you use the standard channel or something else manages them.
    due: before
    each_minor: true
    is_about_crds: true
    command: |-
      helm template eg-crds oci://docker.io/envoyproxy/gateway-crds-helm --version vVERSION \
        --set crds.gatewayAPI.enabled=true --set crds.envoyGateway.enabled=true |
        kubectl apply --server-side --force-conflicts -f -
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/site/content/en/v1.8/install/install-yaml.md
      - https://github.com/envoyproxy/gateway/tree/v1.9.0/site/content/en/latest/install/install-yaml.md
  - version: "1.8.0"
    what: >-
      An EnvoyProxy's samplingFraction now samples 100 times as many requests. A % in a direct
      response's body starts a template, and a timeout of 0s in a SecurityPolicy means no timeout.
    remedy: Divide samplingFraction by 100, and check direct responses and timeouts of 0s.
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/release-notes/v1.8.0.yaml
  - version: "1.8.0"
    what: >-
      The names and layout of the generated OIDC, authentication and Lua filters change in 1.8.
    remedy: Check that each EnvoyPatchPolicy still matches what it patches.
    when:
      - {object: EnvoyPatchPolicy, key_matching: ^spec$}
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/release-notes/v1.8.0.yaml
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/release-notes/v1.8.3.yaml
  - version: "1.8.1"
    what: >-
      The chart now renders the ValidatingAdmissionPolicy safe-upgrades.gateway.networking.k8s.io
      and its binding, which used to come with the Gateway API's CRDs.
    remedy: >-
      If you install those CRDs separately, first give both objects Helm's ownership label and
      annotations. If something else manages them, set crds.gatewayAPI.safeUpgradePolicy.enabled to
      false.
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/release-notes/v1.8.1.yaml
  - version: "1.9.0"
    what: >-
      Envoy Gateway now reads TCPRoutes as v1, and skips them unless the CRDs of Gateway API 1.6 are
      installed. The standard channel of those CRDs no longer serves v1alpha2.
    remedy: >-
      Install those CRDs before the new controller. On the standard channel, first change each
      TCPRoute to gateway.networking.k8s.io/v1, or its traffic is dropped.
    due: before
    when:
      - {object: TCPRoute, key_matching: ^apiVersion$, one_of: [gateway.networking.k8s.io/v1alpha2]}
    sources:
      - https://github.com/envoyproxy/gateway/tree/v1.9.0/site/content/en/latest/install/install-yaml.md
  - version: "1.9.0"
    what: >-
      Envoy Gateway now reads UDPRoutes as v1, and skips them unless the CRDs of Gateway API 1.6 are
      installed. The standard channel of those CRDs no longer serves v1alpha2.
    remedy: >-
      Install those CRDs before the new controller. On the standard channel, first change each
      UDPRoute to gateway.networking.k8s.io/v1, or its traffic is dropped.
    due: before
    when:
      - {object: UDPRoute, key_matching: ^apiVersion$, one_of: [gateway.networking.k8s.io/v1alpha2]}
    sources:
      - https://github.com/envoyproxy/gateway/tree/v1.9.0/site/content/en/latest/install/install-yaml.md
  - version: "1.9.0"
    what: Lua in an EnvoyExtensionPolicy is now disabled by default.
    remedy: Set extensionApis.enableLua in Envoy Gateway's configuration with this upgrade.
    due: before
    when:
      - {object: EnvoyExtensionPolicy, under: /spec, key_matching: ^lua$}
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/release-notes/v1.9.0.yaml
  - version: "1.9.0"
    what: >-
      The CRDs now refuse an empty clientIPDetection, an empty apiKeyAuth.extractFrom, and mergeType
      on a policy that targets a Gateway. HTTPRoute loses sessionPersistence.idleTimeout. The
      controller may need more memory.
    remedy: >-
      Remove those fields before you apply the new CRDs, and check the controller's memory limit.
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/release-notes/v1.9.0.yaml
  - version: "1.9.0"
    what: The names and layout of the generated JWT, DNS, rate limit and SDS configuration change.
    remedy: Check that each EnvoyPatchPolicy still matches what it patches.
    when:
      - {object: EnvoyPatchPolicy, key_matching: ^spec$}
    sources:
      - https://github.com/envoyproxy/gateway/tree/d32f28294245/release-notes/v1.9.0.yaml
