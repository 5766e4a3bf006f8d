name: istio
provides: network
sources:
  - https://github.com/istio/istio.io/tree/0f02a0cac242/content/en/docs/setup/upgrade/in-place/index.md
  - https://github.com/istio/istio.io/blob/05f8505d07b8/content/en/docs/setup/upgrade/helm/index.md
  - https://github.com/istio/istio.io/blob/20e37cb261bf/content/en/docs/ambient/upgrade/helm/index.md
images: [istio/pilot, release/pilot, mirrored-istio-pilot, mirrored-istio-install-cni]
charts:
  - name: istiod
    publishers: [istio, istio-release]
    index: https://blob.istio.io/istio-release/charts/index.yaml
  - {name: istio-discovery, publishers: [istio, istio-release]}
  - {name: base, publishers: [istio, istio-release], companion: before}
  - {name: cni, publishers: [istio, istio-release], companion: after}
  - {name: ztunnel, publishers: [istio, istio-release], companion: after}
  - {name: gateway, publishers: [istio, istio-release], companion: after}
owners: [istio, istio-release]
rule: one-minor
advice: Run `istioctl x precheck` first, with the istioctl of the new release.
repository: https://github.com/istio/istio
endoflife: istio
releases:
  - version: "1.7.8"
    windows:
      - {kind: supported, min: "1.16", max: "1.18", sources: &s1 ["https://github.com/endoflife-date/endoflife.date/tree/a70eca337600/products/istio.md"]}
  - version: "1.8.6"
    windows:
      - {kind: supported, min: "1.16", max: "1.19", sources: *s1}
  - version: "1.9.9"
    windows:
      - {kind: supported, min: "1.17", max: "1.20", sources: *s1}
  - version: "1.10.6"
    windows:
      - {kind: supported, min: "1.18", max: "1.21", sources: *s1}
  - version: "1.11.8"
    windows:
      - {kind: supported, min: "1.18", max: "1.22", sources: *s1}
  - version: "1.12.9"
    windows:
      - {kind: supported, min: "1.19", max: "1.22", sources: *s1}
  - version: "1.13.9"
    windows:
      - {kind: supported, min: "1.20", max: "1.23", sources: &s2 ["https://github.com/istio/istio.io/tree/0a759c7fabfe/data/compatibility/supportStatus.yml"]}
      - {kind: tested, min: "1.16", max: "1.23", sources: *s2}
  - version: "1.14.6"
    windows:
      - {kind: supported, min: "1.21", max: "1.24", sources: *s2}
      - {kind: tested, min: "1.16", max: "1.24", sources: *s2}
  - version: "1.15.7"
    windows:
      - {kind: supported, min: "1.22", max: "1.25", sources: *s2}
      - {kind: tested, min: "1.16", max: "1.25", sources: *s2}
  - version: "1.16.7"
    windows:
      - {kind: supported, min: "1.22", max: "1.25", sources: *s2}
      - {kind: tested, min: "1.16", max: "1.25", sources: *s2}
  - version: "1.17.8"
    windows:
      - {kind: supported, min: "1.23", max: "1.26", sources: *s2}
      - {kind: tested, min: "1.16", max: "1.26", sources: *s2}
  - version: "1.18.7"
    windows:
      - {kind: supported, min: "1.24", max: "1.27", sources: *s2}
      - {kind: tested, min: "1.20", max: "1.27", sources: *s2}
  - version: "1.19.10"
    windows:
      - {kind: supported, min: "1.25", max: "1.28", sources: *s2}
      - {kind: tested, min: "1.21", max: "1.28", sources: *s2}
  - version: "1.20.8"
    windows:
      - {kind: supported, min: "1.25", max: "1.29", sources: *s2}
      - {kind: tested, min: "1.23", max: "1.29", sources: *s2}
  - version: "1.21.6"
    windows:
      - {kind: supported, min: "1.26", max: "1.29", sources: *s2}
      - {kind: tested, min: "1.23", max: "1.29", sources: *s2}
  - version: "1.22.8"
    windows:
      - {kind: supported, min: "1.27", max: "1.30", sources: *s2}
      - {kind: tested, min: "1.23", max: "1.30", sources: *s2}
  - version: "1.23.6"
    windows:
      - {kind: supported, min: "1.27", max: "1.30", sources: *s1}
  - version: "1.24.6"
    windows:
      - {kind: supported, min: "1.28", max: "1.31", sources: *s1}
  - version: "1.25.5"
    windows:
      - {kind: supported, min: "1.29", max: "1.32", sources: *s1}
  - version: "1.26.8"
    windows:
      - {kind: supported, min: "1.29", max: "1.33", sources: *s1}
  - version: "1.27.9"
    windows:
      - {kind: supported, min: "1.29", max: "1.33", sources: *s1}
  - version: "1.28.10"
    windows:
      - {kind: supported, min: "1.30", max: "1.34", sources: *s1}
  - version: "1.29.6"
    windows:
      - {kind: supported, min: "1.31", max: "1.35", sources: *s1}
  - version: "1.30.3"
    windows:
      - {kind: supported, min: "1.32", max: "1.36", sources: *s1}
  - version: "1.31.1"
    windows:
      - {kind: supported, min: "1.32", max: "1.36", sources: ["https://github.com/istio/istio.io/blob/401f5ca2a0ed/content/en/news/releases/1.31.x/announcing-1.31/_index.md"]}
changes:
  - version: "1.8.0"
    what: Pods keep their old sidecar until they are restarted.
    remedy: >-
      Restart every workload that has a sidecar. The command restarts the Deployments in namespaces
      that are labelled for injection. Restart StatefulSets, DaemonSets and pods that opt in by
      themselves too.
    due: after
    each_minor: true
    command: |-
      for label in istio-injection=enabled istio.io/rev; do
        for name in $(kubectl get namespaces -l "$label" -o jsonpath='{.items[*].metadata.name}'); do
          kubectl -n "$name" rollout restart deployment
        done
      done
    sources:
      - https://github.com/istio/istio.io/blob/0f02a0cac242/content/en/docs/setup/upgrade/in-place/index.md
  - version: "1.8.0"
    what: Mixer is gone, and with it istio-policy and istio-telemetry.
    remedy: If you use them, move their configuration to Envoy's extensions before you upgrade.
    sources:
      - https://github.com/istio/istio/blob/1.8.0/releasenotes/notes/25669.yaml
  - version: "1.8.0"
    what: In an AuthorizationPolicy, ipBlocks now means only the source address of the packet.
    remedy: >-
      Behind a load balancer with the PROXY protocol, use remoteIpBlocks and notRemoteIpBlocks.
    when:
      - {object: AuthorizationPolicy}
    sources:
      - https://github.com/istio/istio/blob/1.8.0/releasenotes/notes/remote-ip.yaml
  - version: "1.9.0"
    what: >-
      The port-level settings of a PeerAuthentication now also apply to ports that no Service names.
    remedy: Check that each portLevelMtls is right for such ports.
    when:
      - {object: PeerAuthentication, under: /spec, key_matching: ^portLevelMtls$}
    sources:
      - https://github.com/istio/istio/blob/1.9.0/releasenotes/notes/peer-authn-port-level-pass-through-filter.yaml
  - version: "1.10.0"
    what: >-
      Sidecars are changing to forward inbound traffic to the pod's address, so a port that listens
      only on localhost becomes unreachable.
    remedy: >-
      Find such ports with `istioctl x precheck`. Make them listen on all addresses, or set
      defaultEndpoint in a Sidecar resource.
    sources:
      - https://github.com/istio/istio.io/blob/024eda6f8748/content/en/news/releases/1.10.x/announcing-1.10/upgrade-notes/index.md
  - version: "1.12.0"
    what: >-
      TCP probes of pods with a sidecar always passed before, and now fail if the port is closed.
    remedy: Check the port of every TCP probe first.
    sources:
      - https://github.com/istio/istio/blob/1.12.0/releasenotes/notes/33734.yaml
  - version: "1.12.0"
    what: Helm does not upgrade the CRDs of the chart base.
    remedy: Apply the new CRDs first.
    due: before
    is_about_crds: true
    command: |-
      kubectl apply -f https://raw.githubusercontent.com/istio/istio/VERSION/manifests/charts/base/crds/crd-all.gen.yaml
    sources:
      - https://github.com/istio/istio.io/blob/88930b2010f5/content/en/news/releases/1.24.x/announcing-1.24/upgrade-notes/index.md
  - version: "1.13.0"
    what: Sidecars now capture port 22.
    remedy: >-
      To keep it out of the mesh, list it in the annotation
      traffic.sidecar.istio.io/excludeInboundPorts.
    sources:
      - https://github.com/istio/istio/blob/1.13.0/releasenotes/notes/ssh-iptables.yaml
  - version: "1.13.0"
    what: Helm does not upgrade the CRDs of the chart base.
    remedy: Apply the new CRDs first.
    due: before
    is_about_crds: true
    command: |-
      kubectl apply -f https://raw.githubusercontent.com/istio/istio/VERSION/manifests/charts/base/crds/crd-all.gen.yaml
    sources:
      - https://github.com/istio/istio.io/blob/88930b2010f5/content/en/news/releases/1.24.x/announcing-1.24/upgrade-notes/index.md
  - version: "1.14.0"
    what: Helm does not upgrade the CRDs of the chart base.
    remedy: Apply the new CRDs first.
    due: before
    is_about_crds: true
    command: |-
      kubectl apply -f https://raw.githubusercontent.com/istio/istio/VERSION/manifests/charts/base/crds/crd-all.gen.yaml
    sources:
      - https://github.com/istio/istio.io/blob/88930b2010f5/content/en/news/releases/1.24.x/announcing-1.24/upgrade-notes/index.md
  - version: "1.15.0"
    what: Helm does not upgrade the CRDs of the chart base.
    remedy: Apply the new CRDs first.
    due: before
    is_about_crds: true
    command: |-
      kubectl apply -f https://raw.githubusercontent.com/istio/istio/VERSION/manifests/charts/base/crds/crd-all.gen.yaml
    sources:
      - https://github.com/istio/istio.io/blob/88930b2010f5/content/en/news/releases/1.24.x/announcing-1.24/upgrade-notes/index.md
  - version: "1.16.0"
    what: Istio now reads v1beta1 of the Gateway API.
    remedy: Upgrade the Gateway API's CRDs to 0.5.0 or later.
    due: before
    when:
      - {object: HTTPRoute, key_matching: ^apiVersion$, one_of: [gateway.networking.k8s.io/v1alpha2]}
    sources:
      - https://github.com/istio/istio.io/blob/56d6f82eb01d/content/en/news/releases/1.16.x/announcing-1.16/upgrade-notes/index.md
  - version: "1.16.0"
    what: Helm does not upgrade the CRDs of the chart base.
    remedy: Apply the new CRDs first.
    due: before
    is_about_crds: true
    command: |-
      kubectl apply -f https://raw.githubusercontent.com/istio/istio/VERSION/manifests/charts/base/crds/crd-all.gen.yaml
    sources:
      - https://github.com/istio/istio.io/blob/88930b2010f5/content/en/news/releases/1.24.x/announcing-1.24/upgrade-notes/index.md
  - version: "1.17.0"
    what: The Deployment, Service and ServiceAccount of a Gateway API gateway get new names.
    remedy: >-
      To keep the old ones, set the annotations gateway.istio.io/name-override and
      gateway.istio.io/service-account.
    when:
      - {object: Gateway, under: /spec, key_matching: ^gatewayClassName$, one_of: [istio]}
    sources:
      - https://github.com/istio/istio/blob/1.17.0/releasenotes/notes/gateway-naming.yaml
  - version: "1.17.0"
    what: Helm does not upgrade the CRDs of the chart base.
    remedy: Apply the new CRDs first.
    due: before
    is_about_crds: true
    command: |-
      kubectl apply -f https://raw.githubusercontent.com/istio/istio/VERSION/manifests/charts/base/crds/crd-all.gen.yaml
    sources:
      - https://github.com/istio/istio.io/blob/88930b2010f5/content/en/news/releases/1.24.x/announcing-1.24/upgrade-notes/index.md
  - version: "1.18.0"
    what: Gateways now take their number of worker threads from their CPU limit.
    remedy: Check the CPU limits of your gateways, or set concurrency in the ProxyConfig.
    sources:
      - https://github.com/istio/istio/blob/1.18.0/releasenotes/notes/fix-concurrency.yaml
  - version: "1.18.0"
    what: Helm does not upgrade the CRDs of the chart base.
    remedy: Apply the new CRDs first.
    due: before
    is_about_crds: true
    command: |-
      kubectl apply -f https://raw.githubusercontent.com/istio/istio/VERSION/manifests/charts/base/crds/crd-all.gen.yaml
    sources:
      - https://github.com/istio/istio.io/blob/88930b2010f5/content/en/news/releases/1.24.x/announcing-1.24/upgrade-notes/index.md
  - version: "1.19.0"
    what: >-
      An EnvoyFilter must now use Envoy's canonical filter names, and give each extension a
      typed_config.
    remedy: Run `istioctl analyze`, and fix each EnvoyFilter that it warns about.
    due: before
    when:
      - {object: EnvoyFilter}
    sources:
      - https://github.com/istio/istio/blob/1.19.0/releasenotes/notes/deprecated-envoy-filter.yaml
      - https://github.com/istio/istio/blob/1.19.0/releasenotes/notes/no_extension_lookup_by_name.yaml
  - version: "1.19.0"
    what: Helm does not upgrade the CRDs of the chart base.
    remedy: Apply the new CRDs first.
    due: before
    is_about_crds: true
    command: |-
      kubectl apply -f https://raw.githubusercontent.com/istio/istio/VERSION/manifests/charts/base/crds/crd-all.gen.yaml
    sources:
      - https://github.com/istio/istio.io/blob/88930b2010f5/content/en/news/releases/1.24.x/announcing-1.24/upgrade-notes/index.md
  - version: "1.20.0"
    what: Helm does not upgrade the CRDs of the chart base.
    remedy: Apply the new CRDs first.
    due: before
    is_about_crds: true
    command: |-
      kubectl apply -f https://raw.githubusercontent.com/istio/istio/VERSION/manifests/charts/base/crds/crd-all.gen.yaml
    sources:
      - https://github.com/istio/istio.io/blob/88930b2010f5/content/en/news/releases/1.24.x/announcing-1.24/upgrade-notes/index.md
  - version: "1.21.0"
    what: >-
      TLS that a DestinationRule originates now sends SNI and verifies the server's certificate by
      default. ExternalName Services and overlapping wildcard hosts are routed differently too.
    remedy: >-
      Set caCertificates for servers with a private CA. The Helm value compatibilityVersion brings
      back the old TLS defaults.
    sources:
      - https://github.com/istio/istio/blob/1.21.0/releasenotes/notes/enable-auto-sni.yaml
      - https://github.com/istio/istio/blob/1.21.0/releasenotes/notes/enable-verify-certificate-at-client.yaml
      - https://github.com/istio/istio/blob/1.21.0/releasenotes/notes/external-name-on.yaml
      - https://github.com/istio/istio/blob/1.21.0/releasenotes/notes/45415-overlapping-wildcards.yaml
  - version: "1.21.0"
    what: Helm does not upgrade the CRDs of the chart base.
    remedy: Apply the new CRDs first.
    due: before
    is_about_crds: true
    command: |-
      kubectl apply -f https://raw.githubusercontent.com/istio/istio/VERSION/manifests/charts/base/crds/crd-all.gen.yaml
    sources:
      - https://github.com/istio/istio.io/blob/88930b2010f5/content/en/news/releases/1.24.x/announcing-1.24/upgrade-notes/index.md
  - version: "1.22.0"
    what: >-
      Traces no longer go to zipkin.istio-system.svc by default, and ambient waypoints are attached
      in a new way.
    remedy: >-
      Set up tracing with the Telemetry API. In ambient mode, attach each waypoint to its namespace
      or Services again.
    sources:
      - https://github.com/istio/istio/blob/1.22.0/releasenotes/notes/drop-default-tracing.yaml
      - https://github.com/istio/istio/blob/1.22.0/releasenotes/notes/49700.yaml
  - version: "1.22.0"
    what: Helm does not upgrade the CRDs of the chart base.
    remedy: Apply the new CRDs first.
    due: before
    is_about_crds: true
    command: |-
      kubectl apply -f https://raw.githubusercontent.com/istio/istio/VERSION/manifests/charts/base/crds/crd-all.gen.yaml
    sources:
      - https://github.com/istio/istio.io/blob/88930b2010f5/content/en/news/releases/1.24.x/announcing-1.24/upgrade-notes/index.md
  - version: "1.23.0"
    what: Helm does not upgrade the CRDs of the chart base.
    remedy: Apply the new CRDs first.
    due: before
    is_about_crds: true
    command: |-
      kubectl apply -f https://raw.githubusercontent.com/istio/istio/VERSION/manifests/charts/base/crds/crd-all.gen.yaml
    sources:
      - https://github.com/istio/istio.io/blob/88930b2010f5/content/en/news/releases/1.24.x/announcing-1.24/upgrade-notes/index.md
  - version: "1.24.0"
    what: >-
      The chart base now manages Istio's CRDs, and Helm refuses to upgrade it until they are marked
      as belonging to its release.
    remedy: >-
      If Helm installs base, label and annotate the CRDs once. The command does that, and changes
      nothing if Helm does not own base.
    due: before
    only_with: {names: [base]}
    command: |-
      base_of() { kubectl -n NAMESPACE get serviceaccount istio-reader-service-account -o "jsonpath={.metadata.annotations.meta\.helm\.sh/release-$1}"; }
      base=$(base_of name) && home=$(base_of namespace) && if [ -n "$base" ]; then
        for label in chart=istio app.kubernetes.io/part-of=istio; do
          kubectl label crds -l "$label" --overwrite app.kubernetes.io/managed-by=Helm
          kubectl annotate crds -l "$label" --overwrite "meta.helm.sh/release-name=$base" "meta.helm.sh/release-namespace=$home"
        done
      fi
    sources:
      - https://github.com/istio/istio.io/blob/88930b2010f5/content/en/news/releases/1.24.x/announcing-1.24/upgrade-notes/index.md
      - https://github.com/istio/istio.io/blob/0b18f7a29b6f/content/en/boilerplates/crd-upgrade-123.md
      - https://github.com/istio/istio/blob/1.23.6/manifests/charts/base/templates/reader-serviceaccount.yaml
  - version: "1.24.0"
    what: Istio's in-cluster operator is gone, and what it installed cannot be upgraded past 1.23.
    remedy: >-
      Move to Helm or istioctl first. `istioctl manifest translate` turns an IstioOperator into Helm
      values.
    due: before
    when:
      - {image: istio/operator}
    sources:
      - https://github.com/istio/istio.io/blob/0d88f0e160a2/content/en/blog/2024/in-cluster-operator-deprecation-announcement/index.md
  - version: "1.24.0"
    what: >-
      The chart istiod-remote is gone, and CEL expressions in a Telemetry must use Envoy's standard
      attributes.
    remedy: >-
      On a remote cluster, install base, and istiod with the profile remote. In expressions, replace
      wasm.downstream_peer and wasm.upstream_peer with filter_state.downstream_peer and
      filter_state.upstream_peer.
    sources:
      - https://github.com/istio/istio.io/blob/88930b2010f5/content/en/news/releases/1.24.x/announcing-1.24/upgrade-notes/index.md
  - version: "1.25.0"
    what: >-
      OpenCensus tracing is gone, and the chart ztunnel names its resources after the Helm release,
      until 1.26 changes that back.
    remedy: >-
      Trace with OpenTelemetry. If the release of ztunnel has another name, set resourceName to
      ztunnel, or the mesh has an outage.
    sources:
      - https://github.com/istio/istio/blob/1.25.0/releasenotes/notes/opencensus-removal.yaml
      - https://github.com/istio/istio/blob/1.25.0/releasenotes/notes/ztunnel-helm-chart.yaml
      - https://github.com/istio/istio/blob/1.26.0/releasenotes/notes/ztunnel-helm-chart-revert.yaml
  - version: "1.27.0"
    what: >-
      istio-proxy now runs as a native sidecar, among the init containers, and the Lightstep
      provider is gone.
    remedy: >-
      Test the webhooks and controllers that expect istio-proxy among the ordinary containers.
      Replace Lightstep with OpenTelemetry.
    sources:
      - https://github.com/istio/istio/blob/1.27.0/releasenotes/notes/native-sidecar-default.yaml
      - https://github.com/istio/istio/blob/1.27.0/releasenotes/notes/54002.yaml
  - version: "1.28.0"
    what: Istio now reads only v1 of BackendTLSPolicy.
    remedy: Upgrade the Gateway API's CRDs, and write the policy as gateway.networking.k8s.io/v1.
    due: before
    when:
      - {object: BackendTLSPolicy, key_matching: ^apiVersion$, one_of: [gateway.networking.k8s.io/v1alpha3]}
    sources:
      - https://github.com/istio/istio/blob/1.28.0/releasenotes/notes/gtw-140.yaml
  - version: "1.29.0"
    what: >-
      istiod restricts its debug endpoints for tools in other namespaces, such as Kiali, and Envoy
      compresses its metrics by default.
    remedy: >-
      If a tool loses access, set ENABLE_DEBUG_ENDPOINT_AUTH to false on istiod. Replace the
      annotation sidecar.istio.io/statsCompression with statsCompression in the ProxyConfig.
    sources:
      - https://github.com/istio/istio.io/blob/0b8563c5d274/content/en/news/releases/1.29.x/announcing-1.29/upgrade-notes/index.md
  - version: "1.30.0"
    what: >-
      Where several namespaces define a hostname, sidecars now prefer the Kubernetes Service, and
      then the oldest ServiceEntry.
    remedy: >-
      Check such hostnames, or set PILOT_SIDECAR_PICK_BEST_SERVICE_NAMESPACE to false on istiod.
    sources:
      - https://github.com/istio/istio.io/blob/2d14a5b9bd0b/content/en/news/releases/1.30.x/announcing-1.30/upgrade-notes/index.md
  - version: "1.31.0"
    what: >-
      Istio no longer publishes to istio-release.storage.googleapis.com, gcr.io/istio-release or
      registry.istio.io.
    remedy: >-
      Take the charts from https://blob.istio.io/istio-release/charts or
      oci://ghcr.io/istio/release/charts, and the images from docker.io/istio. If you verify
      signatures, 1.31.1 and later use istio-key-v2.pub.
    due: before
    unless: {repository: blob.istio.io}
    sources:
      - https://github.com/istio/istio.io/blob/271854ff09dd/content/en/news/releases/1.31.x/announcing-1.31/upgrade-notes/index.md
      - https://github.com/istio/istio.io/blob/0b72ea039bac/content/en/blog/2026/retirement-of-gcp/index.md
  - version: "1.31.0"
    what: >-
      istiod now sends unhealthy endpoints to the proxies too, unless outlier detection sets
      minHealthPercent.
    remedy: To keep the old behaviour, set PILOT_AUTO_SEND_UNHEALTHY_ENDPOINTS to false on istiod.
    sources:
      - https://github.com/istio/istio.io/blob/271854ff09dd/content/en/news/releases/1.31.x/announcing-1.31/upgrade-notes/index.md
