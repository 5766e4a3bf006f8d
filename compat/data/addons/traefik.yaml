name: traefik
provides: network
sources:
  - https://github.com/traefik/traefik-helm-chart/tree/v28.0.0/README.md
images: [traefik, hardened-traefik]
charts:
  - {name: traefik, publishers: [traefik], index: "https://traefik.github.io/charts/index.yaml"}
  - {name: traefik, publishers: [stable, kubernetes-charts]}
owners: [traefik]
repository: https://github.com/traefik/traefik
endoflife: traefik
releases:
  - version: "2.1.8"
  - version: "2.2.8"
  - version: "2.3.6"
  - version: "2.4.13"
  - version: "2.5.6"
    windows:
      - {kind: supported, min: "1.14", sources: ["https://github.com/traefik/traefik/blob/v2.11.2/docs/content/migration/v2.md"]}
  - version: "2.6.6"
    windows:
      - {kind: supported, min: "1.14", sources: ["https://github.com/traefik/traefik/blob/v2.11.2/docs/content/migration/v2.md"]}
  - version: "2.7.1"
    windows:
      - {kind: supported, min: "1.14", sources: ["https://github.com/traefik/traefik/blob/v2.11.2/docs/content/migration/v2.md"]}
  - version: "2.8.7"
    windows:
      - {kind: supported, min: "1.14", sources: ["https://github.com/traefik/traefik/blob/v2.11.2/docs/content/migration/v2.md"]}
  - version: "2.9.10"
    windows:
      - {kind: chart, min: "1.16", sources: &s1 ["https://github.com/traefik/traefik-helm-chart"]}
  - version: "2.10.6"
    windows:
      - {kind: chart, min: "1.16", sources: *s1}
  - version: "2.11.2"
    windows:
      - {kind: chart, min: "1.16", sources: *s1}
  - version: "3.0.4"
    windows:
      - {kind: chart, min: "1.22", sources: *s1}
  - version: "3.1.6"
    windows:
      - {kind: chart, min: "1.22", sources: *s1}
  - version: "3.2.2"
    windows:
      - {kind: chart, min: "1.22", sources: *s1}
  - version: "3.3.6"
    windows:
      - {kind: chart, min: "1.22", sources: *s1}
  - version: "3.4.3"
    windows:
      - {kind: chart, min: "1.22", sources: *s1}
  - version: "3.5.3"
    windows:
      - {kind: chart, min: "1.22", sources: *s1}
  - version: "3.6.15"
    windows:
      - {kind: chart, min: "1.22", sources: *s1}
  - version: "3.7.11"
    windows:
      - {kind: chart, min: "1.25", sources: *s1}
changes:
  - version: "2.2.0"
    what: Traefik needs the new CRDs TLSStore and IngressRouteUDP, and the right to read them.
    remedy: Apply the new CRDs first.
    due: before
    is_about_crds: true
    sources:
      - https://github.com/traefik/traefik/blob/v2.11.2/docs/content/migration/v2.md
  - version: "2.2.0"
    what: A tls section in an Ingress no longer turns HTTPS on by itself.
    remedy: Turn TLS on for the HTTPS entry point, or with an annotation on each Ingress.
    sources:
      - https://github.com/traefik/traefik/blob/v2.11.2/docs/content/migration/v2.md
  - version: "2.4.0"
    what: Traefik needs the new CRD ServersTransport, and the right to read it.
    remedy: Apply the new CRDs first.
    due: before
    is_about_crds: true
    sources:
      - https://github.com/traefik/traefik/blob/v2.11.2/docs/content/migration/v2.md
  - version: "2.4.10"
    what: References across namespaces and ExternalName Services are now refused by default.
    remedy: Set allowCrossNamespace or allowExternalNameServices if your routes need them.
    sources:
      - https://github.com/traefik/traefik/blob/v2.11.2/docs/content/migration/v2.md
  - version: "2.5.0"
    what: Helm does not upgrade Traefik's CRDs.
    remedy: Apply the new CRDs first.
    due: before
    each_minor: true
    is_about_crds: true
    command: |-
      kubectl apply --server-side --force-conflicts -f https://raw.githubusercontent.com/traefik/traefik/vVERSION/docs/content/reference/dynamic-configuration/kubernetes-crd-definition-v1.yml
    sources:
      - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/README.md
      - https://github.com/traefik/traefik/blob/v2.11.2/docs/content/migration/v2.md
      - https://github.com/traefik/traefik/blob/v3.7.9/docs/content/migrate/v3.md
  - version: "2.5.0"
    what: This is the first release whose Ingress provider supports Kubernetes 1.22.
    remedy: Upgrade Traefik to 2.5 or later before you move to Kubernetes 1.22.
    before_kubernetes: "1.22"
    if_bundled: never
    sources:
      - https://github.com/traefik/traefik/blob/v2.11.2/docs/content/migration/v2.md
  - version: "2.5.0"
    what: The headers middleware no longer has accessControlAllowOrigin.
    remedy: Use accessControlAllowOriginList.
    due: before
    when:
      - {object: Middleware, under: /spec/headers, key_matching: ^accessControlAllowOrigin$}
    sources:
      - https://github.com/traefik/traefik/blob/v2.11.2/docs/content/migration/v2.md
  - version: "2.9.1"
    what: >-
      Chart 17 changes labels that cannot be changed in place, so Helm's upgrade fails. Chart 18
      merges the TCP and UDP Services.
    remedy: >-
      Set instanceLabelOverride to the present value of the instance label, or delete Traefik's
      Service and workload first. To keep two Services, set service.single to false.
    if_bundled: with-values
    sources:
      - https://github.com/traefik/traefik-helm-chart/blob/v28.0.0/README.md
  - version: "2.10.0"
    what: Traefik now also reads the API group traefik.io.
    remedy: Apply that group's CRDs, and add it to Traefik's ClusterRole.
    due: before
    when:
      - {image: traefik}
    if_bundled: never
    sources:
      - https://github.com/traefik/traefik/blob/v2.11.2/docs/content/migration/v2.md
  - version: "2.11.2"
    what: Reading a request now times out after 60 seconds by default.
    remedy: For long uploads, raise transport.respondingTimeouts.readTimeout on the entry point.
    sources:
      - https://github.com/traefik/traefik/blob/v2.11.2/docs/content/migration/v2.md
  - version: "3.0.0"
    what: >-
      Traefik drops the traefik.containo.us API group, starting with chart 28. Resources in that
      group cease to have any effect, with no warning.
    remedy: >-
      Convert those resources to the traefik.io API group while on a chart from 23 to 27, where both
      groups are served.
    if_bundled: never
    sources:
      - https://github.com/traefik/traefik-helm-chart/tree/v28.0.0/README.md
  - version: "3.0.0"
    what: Traefik 3 changes static options and the syntax of router rules.
    remedy: >-
      Check your static configuration against Traefik's guide from v2 to v3, and try it on a test
      instance. Set core.defaultRuleSyntax to v2 until your rules are rewritten.
    due: before
    sources:
      - https://github.com/traefik/traefik/blob/v3.0.4/docs/content/migration/v2-to-v3.md
  - version: "3.1.0"
    what: Traefik now finds its backends through EndpointSlices.
    remedy: >-
      Let Traefik's ClusterRole list and watch endpointslices in discovery.k8s.io, and read nodes.
    due: before
    when:
      - {image: traefik}
    if_bundled: never
    sources:
      - https://github.com/traefik/traefik/blob/v3.7.9/docs/content/migrate/v3.md
  - version: "3.2.0"
    what: >-
      Chart 33 moves the entry point traefik to port 8080, and changes the values for certificate
      resolvers.
    remedy: Check your values, and whatever probes or scrapes that port.
    if_bundled: with-values
    sources:
      - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
  - version: "3.3.0"
    what: >-
      Chart 34 replaces a port's redirectTo with redirections. Traefik renames
      tracing.globalAttributes to resourceAttributes, and regroups the options of ACME's DNS
      challenge.
    remedy: Rewrite those values and options.
    if_bundled: with-values
    sources:
      - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
      - https://github.com/traefik/traefik/blob/v3.7.9/docs/content/migrate/v3.md
  - version: "3.3.6"
    what: Traefik now collapses /../, /./ and // in request paths.
    remedy: Check clients that put unescaped data in a path.
    sources:
      - https://github.com/traefik/traefik/blob/v3.7.9/docs/content/migrate/v3.md
  - version: "3.4.0"
    what: A ServersTransport can now take its CAs from ConfigMaps, which needs new RBAC rules.
    remedy: Update Traefik's ClusterRole from the release's kubernetes-crd-rbac.yml.
    when:
      - {image: traefik}
    if_bundled: never
    sources:
      - https://github.com/traefik/traefik/blob/v3.7.9/docs/content/migrate/v3.md
  - version: "3.6.0"
    what: Traefik's Gateway API provider needs the CRDs of the Gateway API 1.4.0.
    remedy: >-
      If that provider is on, upgrade the CRDs to 1.4.0 first, from the channel that you use now.
    due: before
    when:
      - {object: HTTPRoute}
    sources:
      - https://github.com/traefik/traefik/blob/v3.7.9/docs/content/migrate/v3.md
  - version: "3.6.7"
    what: Chart 39 changes how the HTTP options of an entry point are written under ports.
    remedy: Compare your values for ports with the new chart's.
    if_bundled: never
    sources:
      - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
  - version: "3.6.14"
    what: A Chain is now refused if it names a middleware in another namespace.
    remedy: Set allowCrossNamespace if your chains do that.
    when:
      - {object: Middleware, under: /spec, key_matching: ^chain$}
    sources:
      - https://github.com/traefik/traefik/blob/v3.7.9/docs/content/migrate/v3.md
  - version: "3.7.0"
    what: Traefik's Gateway API provider needs the CRDs of the Gateway API 1.5.1.
    remedy: >-
      If that provider is on, upgrade the CRDs to 1.5.1 first, from the channel that you use now.
    due: before
    when:
      - {object: HTTPRoute}
    sources:
      - https://github.com/traefik/traefik/blob/v3.7.9/docs/content/migrate/v3.md
  - version: "3.7.5"
    what: Chart 41 changes the values for logs, and takes the file provider's content as a mapping.
    remedy: Compare those values with the new chart's.
    if_bundled: never
    sources:
      - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
