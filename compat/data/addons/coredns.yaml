name: coredns
provides: network
sources:
  - https://github.com/coredns/deployment/tree/7853d4a19c9c/kubernetes/CoreDNS-k8s_version.md
images: [coredns, coredns-coredns, mirrored-coredns-coredns, hardened-coredns]
charts:
  - {name: coredns, publishers: [coredns]}
  - {name: coredns, publishers: [stable, kubernetes-charts]}
owners: [coredns, kubernetes]
repository: https://github.com/coredns/coredns
releases:
  - version: "1.1.4"
  - version: "1.2.6"
  - version: "1.3.1"
  - version: "1.4.0"
  - version: "1.5.2"
  - version: "1.6.9"
  - version: "1.7.1"
  - version: "1.8.7"
  - version: "1.9.4"
  - version: "1.10.1"
  - version: "1.11.4"
    windows:
      - {kind: hard, min: "1.21", sources: &s1 ["https://github.com/coredns/coredns/tree/4b26cced3271/notes/", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "1.12.4"
    windows:
      - {kind: hard, min: "1.21", sources: *s1}
  - version: "1.13.2"
    windows:
      - {kind: hard, min: "1.21", sources: *s1}
  - version: "1.14.7"
    windows:
      - {kind: hard, min: "1.21", sources: *s1}
changes:
  - version: "1.4.0"
    what: >-
      If the kubernetes plugin's endpoint option lists several addresses, all but the first are
      ignored.
    remedy: Reduce the endpoint option to a single address.
    if_bundled: with-values
    sources:
      - https://github.com/coredns/corefile-migration/tree/1dc6c9e447b1
  - version: "1.5.0"
    what: CoreDNS no longer includes the proxy plugin.
    remedy: >-
      Switch from proxy to forward: except carries over, protocol ... force_tcp becomes plain
      force_tcp, and fail_timeout, max_fails, health_check and spray must go. Put every stub domain
      in a separate server block.
    if_bundled: with-values
    sources:
      - https://github.com/coredns/corefile-migration/tree/1dc6c9e447b1
      - https://github.com/coredns/coredns/tree/4b26cced3271/notes
  - version: "1.5.0"
    what: >-
      The health plugin now covers just the process, and a new plugin, ready, tells whether the
      plugins are ready. The TIMEOUT and no_reload settings are gone from file and auto.
    remedy: >-
      Put ready in the Corefile. In file and auto, switch to the reload option, where 0 disables
      reloading.
    if_bundled: with-values
    sources:
      - https://github.com/coredns/coredns/tree/4b26cced3271/notes
      - https://github.com/coredns/corefile-migration/tree/1dc6c9e447b1
  - version: "1.6.0"
    what: CoreDNS no longer accepts the -cpu flag.
    remedy: Delete -cpu from the container's args.
    if_bundled: never
    sources:
      - https://github.com/coredns/coredns/tree/4b26cced3271/notes
  - version: "1.7.0"
    what: >-
      The federation plugin is gone, as are upstream and resyncperiod, two options of the kubernetes
      plugin that already had no effect. A large number of metrics get new names.
    remedy: >-
      Take federation, and the kubernetes plugin's upstream and resyncperiod, out of the Corefile.
      Change dashboards and alerts to the new metric names.
    sources:
      - https://github.com/coredns/corefile-migration/tree/1dc6c9e447b1
      - https://github.com/coredns/coredns/tree/4b26cced3271/notes
  - version: "1.8.0"
    what: >-
      A separate transfer plugin takes over from the transfer option in the kubernetes, file, auto
      and secondary plugins.
    remedy: In the Corefile, rewrite each `transfer to X` line as the block `transfer { to X }`.
    if_bundled: with-values
    sources:
      - https://github.com/coredns/corefile-migration/tree/1dc6c9e447b1
      - https://github.com/coredns/coredns/tree/4b26cced3271/notes
  - version: "1.8.1"
    what: CoreDNS watches EndpointSlices when the cluster runs Kubernetes 1.19 or newer.
    remedy: Allow CoreDNS to list and watch endpointslices in the discovery.k8s.io API group.
    due: before
    when:
      - {object: Deployment, named: [coredns]}
    if_bundled: never
    sources:
      - https://github.com/coredns/coredns/tree/4b26cced3271/notes
  - version: "1.11.0"
    what: >-
      The container now runs as the nonroot user, with cap_net_bind_service set on the CoreDNS
      binary.
    remedy: Make sure the container still has the NET_BIND_SERVICE capability.
    if_bundled: never
    sources:
      - https://github.com/coredns/coredns
