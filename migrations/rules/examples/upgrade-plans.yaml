from: v1.29.9+rke2r1
to: v1.29.9+rke2r1
before: |
  apiVersion: upgrade.cattle.io/v1
  kind: Plan
  metadata: {name: servers, namespace: system-upgrade}
  spec:
    channel: https://update.rke2.io/v1-release/channels/stable
    upgrade: {image: rancher/rke2-upgrade}
