from: v1.30.4+k3s1
to: v1.30.14+k3s2
before: |
  apiVersion: upgrade.cattle.io/v1
  kind: Plan
  metadata: {name: servers, namespace: system-upgrade}
  spec:
    channel: https://update.k3s.io/v1-release/channels/v1.30
    drain: {force: true}
    upgrade: {image: rancher/k3s-upgrade}
  ---
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: shop}
  spec:
    maxUnavailable: 0
    selector: {matchLabels: {app: shop}}
