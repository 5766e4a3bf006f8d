name: rancher-istio
provides: network
sources:
  - https://github.com/rancher/charts/tree/28169db394b1
charts:
  - {name: rancher-istio}
owners: [rancher]
rule: two-minors
retirement:
  status: deprecated
  sources: ["https://github.com/rancher/charts/tree/0940cdb0176b"]
is_rancher_chart: true
releases: []
changes:
  - version: "1.8.0"
    what: >-
      An installation on 1.7 or earlier cannot be upgraded while it has v1alpha1 security policies.
    remedy: >-
      Before upgrading, rewrite the v1alpha1 security policies as v1beta1 authorization policies.
    sources:
      - https://github.com/rancher/charts/tree/28169db394b1/charts/rancher-istio/107.2.0+up1.26.2/app-readme.md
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
  - version: "102.0.0"
    what: >-
      One value, global.cattle.psp.enabled, now controls all of the chart's PodSecurityPolicies. On
      Kubernetes 1.25, Helm cannot upgrade or uninstall a release that still contains any.
    remedy: >-
      Set global.cattle.psp.enabled: false and upgrade the release while the cluster is still older
      than Kubernetes 1.25.
    before_kubernetes: "1.25"
    sources:
      - https://github.com/rancher/charts/tree/489a32213dd1/charts/rancher-istio/102.0.0+up1.15.3/app-readme.md
