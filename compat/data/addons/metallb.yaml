name: metallb
provides: network
sources:
  - https://github.com/metallb/metallb
images: [metallb/controller, metallb/speaker]
charts:
  - {name: metallb, publishers: [metallb], index: "https://metallb.github.io/metallb/index.yaml"}
  - {name: metallb, publishers: [stable, kubernetes-charts]}
owners: [kubernetes, metallb]
repository: https://github.com/metallb/metallb
endoflife: metallb
releases:
  - version: "0.7.3"
    windows:
      - {kind: supported, min: "1.9", sources: &s1 ["https://github.com/metallb/metallb"]}
  - version: "0.8.3"
    windows:
      - {kind: supported, min: "1.13", sources: *s1}
      - {kind: manifest, max: "1.24", sources: &s2 ["https://github.com/metallb/metallb", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "0.9.8"
    windows:
      - {kind: supported, min: "1.13", sources: *s1}
      - {kind: manifest, max: "1.24", sources: *s2}
  - version: "0.10.3"
    windows:
      - {kind: supported, min: "1.13", sources: *s1}
      - {kind: manifest, max: "1.24", sources: *s2}
  - version: "0.11.0"
    windows:
      - {kind: supported, min: "1.13", sources: *s1}
      - {kind: manifest, max: "1.24", sources: *s2}
  - version: "0.12.1"
    windows:
      - {kind: supported, min: "1.13", sources: *s1}
      - {kind: manifest, max: "1.24", sources: *s2}
  - version: "0.13.12"
    windows:
      - {kind: supported, min: "1.13", sources: *s1}
      - {kind: chart, min: "1.19", sources: *s1}
  - version: "0.14.9"
    windows:
      - {kind: supported, min: "1.13", sources: *s1}
      - {kind: chart, min: "1.19", sources: *s1}
  - version: "0.15.3"
    windows:
      - {kind: supported, min: "1.13", sources: *s1}
      - {kind: chart, min: "1.19", sources: *s1}
  - version: "0.16.1"
    windows:
      - {kind: supported, min: "1.13", sources: *s1}
      - {kind: chart, min: "1.19", sources: *s1}
changes:
  - version: "0.8.1"
    what: >-
      The manifest now declares its PodSecurityPolicy in the API group that Kubernetes 1.16 expects.
    remedy: >-
      Update MetalLB to the manifest of 0.8.1 or newer first, and only then move to Kubernetes 1.16.
    before_kubernetes: "1.16"
    sources:
      - https://github.com/metallb/metallb/tree/7938d3f89b8b/website/content/release-notes/_index.md
  - version: "0.13.2"
    what: >-
      MetalLB is now configured through custom resources and no longer through a ConfigMap, and its
      images on Docker Hub are deprecated. Setting configInline makes the chart fail as of 0.13.3.
    remedy: >-
      Unless this step's patches do it, turn the ConfigMap into IPAddressPool and related resources,
      for example with MetalLB's converter, quay.io/metallb/configmaptocrs. Delete configInline from
      your values and take the images from quay.io.
    due: before
    sources:
      - https://github.com/metallb/metallb/tree/7938d3f89b8b/website/content/release-notes/_index.md
      - https://github.com/metallb/metallb/tree/7938d3f89b8b/website/content/configuration/migration_to_crds.md
  - version: "0.13.5"
    what: The standard manifest no longer contains PodSecurityPolicies.
    remedy: >-
      Before moving to Kubernetes 1.25, either upgrade MetalLB to at least 0.13.5 or remove its
      PodSecurityPolicies.
    before_kubernetes: "1.25"
    sources:
      - https://github.com/metallb/metallb
  - version: "0.13.10"
    what: The Helm chart now runs MetalLB in FRR mode unless told otherwise.
    remedy: To stay on the BGP mode you use now, select it in your Helm values.
    sources:
      - https://github.com/metallb/metallb/tree/7938d3f89b8b/website/content/release-notes/_index.md
  - version: "0.14.2"
    what: MetalLB no longer offers the old AddressPool API.
    remedy: Rewrite each AddressPool as an IPAddressPool.
    due: before
    when:
      - {object: AddressPool}
    sources:
      - https://github.com/metallb/metallb/tree/7938d3f89b8b/website/content/release-notes/_index.md
  - version: "0.14.9"
    what: >-
      MetalLB deprecates version v1beta1 of BGPPeer and the metallb.universe.tf annotation prefix.
      Both keep working for now.
    remedy: >-
      Change the prefix of your annotations to metallb.io, and write BGPPeer resources as v1beta2.
    sources:
      - https://github.com/metallb/metallb/tree/7938d3f89b8b/website/content/release-notes/_index.md
  - version: "0.16.0"
    what: MetalLB now uses frr-k8s for BGP by default and deprecates FRR mode.
    remedy: >-
      To stay on the BGP mode you use now, select it yourself rather than relying on the default.
    sources:
      - https://github.com/metallb/metallb/tree/7938d3f89b8b/website/content/release-notes/_index.md
  - version: "0.16.0"
    what: >-
      Metrics are now served only over HTTPS, and with frr-k8s the BGP metrics start with frrk8s_ in
      place of metallb_.
    remedy: Update your scrape settings, dashboards and alerts.
    sources:
      - https://github.com/metallb/metallb/tree/7938d3f89b8b/website/content/release-notes/_index.md
      - https://github.com/metallb/metallb/tree/7938d3f89b8b/website/content/installation/_index.md
