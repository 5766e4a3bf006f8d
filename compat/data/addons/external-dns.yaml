name: external-dns
sources:
  - https://github.com/kubernetes-sigs/external-dns/tree/2bf1bf8af2b7/README.md
images: [external-dns]
charts:
  - name: external-dns
    publishers: [kubernetes-sigs]
    index: https://kubernetes-sigs.github.io/external-dns/index.yaml
  - {name: external-dns, publishers: [stable, kubernetes-charts]}
owners: [kubernetes-sigs]
repository: https://github.com/kubernetes-sigs/external-dns
releases:
  - version: "0.5.18"
    windows:
      - {kind: supported, max: "1.21", sources: &s1 ["https://github.com/kubernetes-sigs/external-dns/tree/2bf1bf8af2b7/README.md"]}
  - version: "0.6.0"
    windows:
      - {kind: supported, max: "1.21", sources: *s1}
  - version: "0.7.6"
    windows:
      - {kind: supported, max: "1.21", sources: *s1}
  - version: "0.8.0"
    windows:
      - {kind: supported, max: "1.21", sources: *s1}
  - version: "0.9.0"
    windows:
      - {kind: supported, max: "1.21", sources: *s1}
  - version: "0.10.2"
    windows:
      - {kind: supported, min: "1.19", max: "1.32", sources: *s1}
  - version: "0.11.1"
    windows:
      - {kind: supported, min: "1.19", max: "1.32", sources: *s1}
  - version: "0.12.2"
    windows:
      - {kind: supported, min: "1.19", max: "1.32", sources: *s1}
  - version: "0.13.6"
    windows:
      - {kind: supported, min: "1.19", max: "1.32", sources: *s1}
  - version: "0.14.2"
    windows:
      - {kind: supported, min: "1.19", max: "1.32", sources: *s1}
  - version: "0.15.1"
    windows:
      - {kind: supported, min: "1.19", max: "1.32", sources: *s1}
  - version: "0.16.1"
    windows:
      - {kind: supported, min: "1.19", max: "1.32", sources: *s1}
  - version: "0.17.0"
    windows:
      - {kind: supported, min: "1.19", max: "1.32", sources: *s1}
  - version: "0.18.0"
    windows:
      - {kind: supported, min: "1.21", sources: *s1}
  - version: "0.19.0"
    windows:
      - {kind: supported, min: "1.21", sources: *s1}
  - version: "0.20.0"
    windows:
      - {kind: supported, min: "1.21", sources: *s1}
  - version: "0.21.0"
    windows:
      - {kind: supported, min: "1.21", sources: *s1}
  - version: "0.22.0"
    windows:
      - {kind: supported, min: "1.21", sources: *s1}
changes:
  - version: "0.10.0"
    what: >-
      ExternalDNS now looks for Ingresses in the networking.k8s.io API group, not in extensions.
    remedy: Add ingresses in the networking.k8s.io API group to the ExternalDNS role.
    sources:
      - https://github.com/kubernetes-sigs/external-dns/tree/2bf1bf8af2b7/README.md
  - version: "0.17.0"
    what: The built-in provider for OpenStack Designate is removed.
    remedy: If you use it, move to a webhook provider first.
    sources:
      - https://github.com/kubernetes-sigs/external-dns/compare/v0.16.1...v0.17.0
  - version: "0.18.0"
    what: ExternalDNS now reads EndpointSlices where it used to read Endpoints.
    remedy: Add endpointslices in the discovery.k8s.io API group to the ExternalDNS role.
    sources:
      - https://github.com/kubernetes-sigs/external-dns/tree/2bf1bf8af2b7/README.md
  - version: "0.18.0"
    what: >-
      The built-in providers for IBM Cloud, Tencent Cloud and UltraDNS are removed. Ownership TXT
      records are written only in the format that names the record type.
    remedy: >-
      If you use one of those providers, move to a webhook provider first. For an apex domain, put
      %{record_type} in --txt-prefix.
    sources:
      - https://github.com/kubernetes-sigs/external-dns/compare/v0.17.0...v0.18.0
      - https://github.com/kubernetes-sigs/external-dns/tree/v0.18.0/docs/registry/txt.md
  - version: "0.19.0"
    what: >-
      With default settings, ExternalDNS stops exposing internal IPv6 addresses and stops watching
      resources in traefik.containo.us.
    remedy: Convert your Traefik resources to the traefik.io API group.
    sources:
      - https://github.com/kubernetes-sigs/external-dns/tree/2bf1bf8af2b7/README.md
  - version: "0.21.0"
    what: >-
      The DigitalOcean provider and the Cloud Foundry source are removed. Istio objects, Gateways
      and HTTPRoutes are now read as v1.
    remedy: >-
      If you use DigitalOcean, move to a webhook provider. If you use those sources, check that the
      cluster serves their v1.
    sources:
      - https://github.com/kubernetes-sigs/external-dns/compare/v0.20.0...v0.21.0
  - version: "0.22.0"
    what: >-
      Annotations that start with external-dns.alpha.kubernetes.io/ are no longer read. With
      --policy=sync, the DNS records that came from them are deleted.
    remedy: >-
      Pass --annotation-prefix=external-dns.alpha.kubernetes.io/ in the same change
      (annotationPrefix in the chart), or first add each annotation under
      external-dns.kubernetes.io/ as well. Try the new release with --dry-run.
    due: before
    unless: {sets: [annotationPrefix]}
    sources:
      - https://github.com/kubernetes-sigs/external-dns/commit/ecb88cfbd
      - https://github.com/kubernetes-sigs/external-dns/tree/v0.22.0/docs/flags.md
      - https://github.com/kubernetes-sigs/external-dns/tree/v0.22.0/docs/version-update-playbook.md
  - version: "0.22.0"
    what: >-
      ExternalDNS does not start without --policy, and the chart no longer has a default for policy.
    remedy: >-
      Set the policy if you have not already. The default was sync for the program, and upsert-only
      for the chart.
    due: before
    unless: {sets: [policy]}
    sources:
      - https://github.com/kubernetes-sigs/external-dns/commit/4a6c85893
  - version: "0.22.0"
    what: >-
      The Akamai, Plural and TransIP providers are removed, and so is support for Pi-hole 5. On AWS,
      the TXT record that owns an A alias gets the prefix a-.
    remedy: >-
      If you use one of those providers, replace it first. On AWS, the old cname- records stay until
      you clean them up.
    sources:
      - https://github.com/kubernetes-sigs/external-dns/commit/5c8f55aff
      - https://github.com/kubernetes-sigs/external-dns/commit/d3ebf0b62
      - https://github.com/kubernetes-sigs/external-dns/commit/6a1faae92
