from: v1.29.9+rke2r1
to: v1.30.5+rke2r1
before: |
  apiVersion: upgrade.cattle.io/v1
  kind: Plan
  metadata: {name: servers, namespace: system-upgrade}
  spec:
    version: v1.29.9+rke2r1
    upgrade: {image: rancher/rke2-upgrade}
after: |
  apiVersion: upgrade.cattle.io/v1
  kind: Plan
  metadata: {name: servers, namespace: system-upgrade}
  spec:
    version: v1.30.5+rke2r1
    upgrade: {image: rancher/rke2-upgrade}
