name: calico
provides: network
sources:
  - https://github.com/tigera/docs/tree/f2a2762432b5/calico_versioned_docs/version-3.32/operations/upgrading/kubernetes-upgrade.mdx
images:
  - calico/node
  - calico/cni
  - calico/kube-controllers
  - calico-node
  - calico-cni
  - calico-kube-controllers
  - mirrored-calico-node
  - mirrored-calico-cni
  - mirrored-calico-kube-controllers
  - hardened-calico
charts:
  - name: tigera-operator
    publishers: [tigera, projectcalico]
    index: https://docs.tigera.io/calico/charts/index.yaml
owners: [kubernetes, projectcalico, tigera]
stops: [{first: "3.15", last: "3.27"}]
advice: Do not use an older calicoctl after the upgrade.
repository: https://github.com/projectcalico/calico
endoflife: calico
releases:
  - version: "3.1.7"
    windows:
      - {kind: tested, min: "1.8", max: "1.10", sources: &s1 ["https://github.com/projectcalico/calico"]}
  - version: "3.2.8"
    windows:
      - {kind: tested, min: "1.9", max: "1.11", sources: *s1}
  - version: "3.3.7"
    windows:
      - {kind: tested, min: "1.10", max: "1.12", sources: *s1}
  - version: "3.4.4"
    windows:
      - {kind: tested, min: "1.10", max: "1.12", sources: *s1}
  - version: "3.5.8"
    windows:
      - {kind: tested, min: "1.10", max: "1.12", sources: *s1}
  - version: "3.6.5"
    windows:
      - {kind: tested, min: "1.11", max: "1.13", sources: *s1}
  - version: "3.7.5"
    windows:
      - {kind: tested, min: "1.12", max: "1.14", sources: *s1}
  - version: "3.8.9"
    windows:
      - {kind: tested, min: "1.13", max: "1.15", sources: *s1}
  - version: "3.9.6"
    windows:
      - {kind: tested, min: "1.13", max: "1.15", sources: *s1}
  - version: "3.10.4"
    windows:
      - {kind: tested, min: "1.14", max: "1.16", sources: *s1}
  - version: "3.11.3"
    windows:
      - {kind: tested, min: "1.14", max: "1.16", sources: *s1}
  - version: "3.12.3"
    windows:
      - {kind: tested, min: "1.14", max: "1.17", sources: *s1}
  - version: "3.13.4"
    windows:
      - {kind: tested, min: "1.15", max: "1.17", sources: *s1}
  - version: "3.14.1"
    windows:
      - {kind: tested, min: "1.16", max: "1.18", sources: *s1}
      - {kind: manifest, max: "1.21", sources: &s2 ["https://github.com/projectcalico/calico", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "3.15.5"
    windows:
      - {kind: tested, min: "1.16", max: "1.18", sources: *s1}
      - {kind: manifest, max: "1.24", sources: *s2}
  - version: "3.16.10"
    windows:
      - {kind: tested, min: "1.16", max: "1.19", sources: *s1}
      - {kind: manifest, max: "1.24", sources: *s2}
  - version: "3.17.6"
    windows:
      - {kind: tested, min: "1.17", max: "1.19", sources: *s1}
      - {kind: manifest, max: "1.24", sources: *s2}
  - version: "3.18.6"
    windows:
      - {kind: tested, min: "1.18", max: "1.20", sources: *s1}
      - {kind: manifest, max: "1.24", sources: *s2}
  - version: "3.19.4"
    windows:
      - {kind: tested, min: "1.19", max: "1.21", sources: *s1}
      - {kind: hard, min: "1.16", sources: *s1}
      - {kind: manifest, max: "1.24", sources: *s2}
  - version: "3.20.6"
    windows:
      - {kind: tested, min: "1.19", max: "1.21", sources: *s1}
      - {kind: hard, min: "1.16", sources: *s1}
      - {kind: manifest, max: "1.24", sources: *s2}
  - version: "3.21.6"
    windows:
      - {kind: tested, min: "1.20", max: "1.22", sources: *s1}
      - {kind: hard, min: "1.16", sources: *s1}
      - {kind: manifest, max: "1.24", sources: *s2}
  - version: "3.22.5"
    windows:
      - {kind: tested, min: "1.21", max: "1.23", sources: *s1}
      - {kind: hard, min: "1.16", sources: *s1}
      - {kind: manifest, max: "1.24", sources: *s2}
  - version: "3.23.5"
    windows:
      - {kind: tested, min: "1.21", max: "1.23", sources: *s1}
      - {kind: hard, min: "1.16", sources: *s1}
      - {kind: manifest, min: "1.21", sources: *s2}
  - version: "3.24.6"
    windows:
      - {kind: tested, min: "1.22", max: "1.25", sources: &s3 ["https://github.com/tigera/docs/tree/7ead2e14617f/calico_versioned_docs/version-3.24/getting-started/kubernetes/requirements.mdx"]}
      - {kind: hard, min: "1.16", sources: *s3}
  - version: "3.25.2"
    windows:
      - {kind: tested, min: "1.23", max: "1.28", sources: &s4 ["https://github.com/tigera/docs/tree/42cf76dc31bd/calico_versioned_docs/version-3.25/getting-started/kubernetes/requirements.mdx"]}
      - {kind: hard, min: "1.16", sources: *s4}
  - version: "3.26.5"
    windows:
      - {kind: tested, min: "1.24", max: "1.28", sources: &s5 ["https://github.com/tigera/docs/tree/16d9d44cfb7b/calico_versioned_docs/version-3.26/getting-started/kubernetes/requirements.mdx"]}
      - {kind: hard, min: "1.21", sources: *s5}
  - version: "3.27.5"
    windows:
      - {kind: tested, min: "1.27", max: "1.29", sources: &s6 ["https://github.com/tigera/docs/tree/16d9d44cfb7b/calico_versioned_docs/version-3.27/getting-started/kubernetes/requirements.mdx"]}
      - {kind: hard, min: "1.21", sources: *s6}
  - version: "3.28.5"
    windows:
      - {kind: tested, min: "1.27", max: "1.30", sources: &s7 ["https://github.com/tigera/docs/tree/16d9d44cfb7b/calico_versioned_docs/version-3.28/getting-started/kubernetes/requirements.mdx"]}
      - {kind: hard, min: "1.21", sources: *s7}
  - version: "3.29.7"
    windows:
      - {kind: tested, min: "1.29", max: "1.32", sources: &s8 ["https://github.com/tigera/docs/tree/9b8e206648cc/calico_versioned_docs/version-3.29/_includes/partials/_system-requirements.mdx"]}
      - {kind: hard, min: "1.21", sources: *s8}
  - version: "3.30.7"
    windows:
      - {kind: tested, min: "1.31", max: "1.35", sources: &s9 ["https://github.com/tigera/docs/tree/9b8e206648cc/calico_versioned_docs/version-3.30/_includes/partials/_system-requirements.mdx"]}
      - {kind: hard, min: "1.21", sources: *s9}
  - version: "3.31.7"
    windows:
      - {kind: tested, min: "1.32", max: "1.35", sources: &s10 ["https://github.com/tigera/docs/tree/9b8e206648cc/calico_versioned_docs/version-3.31/_includes/partials/_system-requirements.mdx"]}
      - {kind: hard, min: "1.21", sources: *s10}
  - version: "3.32.1"
    windows:
      - {kind: tested, min: "1.34", max: "1.36", sources: &s11 ["https://github.com/tigera/docs/tree/9b8e206648cc/calico_versioned_docs/version-3.32/_includes/partials/_system-requirements.mdx"]}
      - {kind: hard, min: "1.21", sources: *s11}
changes:
  - version: "3.14.0"
    what: >-
      A HostEndpoint for all interfaces now drops traffic that no policy allows, which cuts its host
      off.
    remedy: >-
      Create GlobalNetworkPolicies that select these endpoints and allow their present traffic.
    due: before
    when:
      - {object: HostEndpoint, under: /spec, key_matching: ^interfaceName$, one_of: ["*"]}
    sources:
      - https://github.com/projectcalico/calico/blob/v3.14.1/_includes/content/hostendpoints-upgrade.md
  - version: "3.23.0"
    what: >-
      The Helm release moves from the namespace default to tigera-operator, so a plain helm upgrade
      is not enough.
    remedy: >-
      If Helm installs Calico, set the annotation meta.helm.sh/release-namespace to tigera-operator
      on the resources that the guide lists. Install the chart in that namespace, then delete the
      old release's Secrets in default.
    if_bundled: never
    sources:
      - https://github.com/projectcalico/calico/blob/v3.23.5/calico/maintenance/kubernetes-upgrade.md
  - version: "3.24.0"
    what: Helm does not upgrade the CRDs of the Tigera operator.
    remedy: >-
      Apply the new CRDs first. An install from calico.yaml, without the operator, brings its own
      and does not need this.
    due: before
    each_minor: true
    is_about_crds: true
    command: |-
      kubectl apply --server-side --force-conflicts -f https://raw.githubusercontent.com/projectcalico/calico/vVERSION/manifests/operator-crds.yaml
    sources:
      - https://github.com/tigera/docs/blob/82787c551ebf/calico_versioned_docs/version-3.24/operations/upgrading/kubernetes-upgrade.mdx
      - https://github.com/tigera/docs/blob/f2a2762432b5/calico_versioned_docs/version-3.32/operations/upgrading/kubernetes-upgrade.mdx
  - version: "3.28.0"
    what: >-
      Resources in projectcalico.org/v3 get new UIDs. The garbage collector would then delete any
      object that names one of them as its owner.
    remedy: >-
      Strip the ownerReferences that point at these resources first. After upgrading, restore them
      using the new UIDs.
    sources:
      - https://github.com/tigera/docs/tree/f2a2762432b5/calico_versioned_docs/version-3.32/operations/upgrading/kubernetes-upgrade.mdx
  - version: "3.32.0"
    what: >-
      According to the upgrade guide for 3.32, the CRDs are not part of the tigera-operator chart.
    remedy: >-
      Either keep manageCRDs: true, or install the CRDs with a server-side apply and only then run
      helm upgrade.
    if_bundled: never
    sources:
      - https://github.com/tigera/docs/tree/f2a2762432b5/calico_versioned_docs/version-3.32/operations/upgrading/kubernetes-upgrade.mdx
