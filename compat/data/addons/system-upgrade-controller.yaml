name: system-upgrade-controller
repository: https://github.com/rancher/system-upgrade-controller
sources:
  - https://github.com/rancher/system-upgrade-controller/tree/d357e2302999/README.md
images: [rancher/system-upgrade-controller]
owners: [rancher]
# Upstream states no Kubernetes window and no upgrade rule.
advice: >-
  The kustomization.yaml in its Git repository names an older image than its tag. If you build on
  that file, set the image's tag too.
releases:
  - version: "0.6.2"
  - version: "0.7.7"
  - version: "0.8.1"
  - version: "0.9.1"
  - version: "0.10.0"
  - version: "0.11.0"
  - version: "0.12.0"
  - version: "0.13.4"
  - version: "0.14.2"
  - version: "0.15.3"
  - version: "0.16.3"
  - version: "0.17.0"
  - version: "0.18.0"
  - version: "0.19.2"
  - version: "0.20.1"
changes:
  - version: "0.13.3"
    what: >-
      The stock ClusterRoleBinding system-upgrade now names the controller's own role instead of
      cluster-admin. Kubernetes refuses to change the role of a binding, so applying the new
      manifest fails.
    remedy: >-
      Delete the binding just before you apply the new manifest, and check that the jobs of your
      Plans do not need cluster-admin.
    command: |-
      kubectl delete clusterrolebinding system-upgrade
    sources:
      - https://github.com/rancher/system-upgrade-controller/tree/v0.13.4/manifests/clusterrolebinding.yaml
      - https://github.com/rancher/system-upgrade-controller/issues/294
  - version: "0.15.0"
    what: The controller now records events, and the stock manifest turns on leader election.
    remedy: >-
      If you keep your own RBAC for it, add the rules for events and leases from the new
      ClusterRole.
    sources:
      - https://github.com/rancher/system-upgrade-controller/tree/v0.15.3/manifests/clusterrole.yaml
      - https://github.com/rancher/system-upgrade-controller/tree/v0.15.3/manifests/system-upgrade-controller.yaml
