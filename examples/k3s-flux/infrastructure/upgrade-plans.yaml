apiVersion: upgrade.cattle.io/v1
kind: Plan
metadata:
  name: servers
  namespace: system-upgrade
spec:
  version: ${K3S_VERSION}
  concurrency: 1
  cordon: true
  serviceAccountName: system-upgrade
  nodeSelector:
    matchExpressions:
      - {key: node-role.kubernetes.io/control-plane, operator: Exists}
  upgrade:
    image: rancher/k3s-upgrade
---
apiVersion: upgrade.cattle.io/v1
kind: Plan
metadata:
  name: agents
  namespace: system-upgrade
spec:
  version: ${K3S_VERSION}
  concurrency: 1
  drain:
    force: true
  serviceAccountName: system-upgrade
  nodeSelector:
    matchExpressions:
      - {key: node-role.kubernetes.io/control-plane, operator: DoesNotExist}
  prepare:
    image: rancher/k3s-upgrade
    args: [prepare, servers]
  upgrade:
    image: rancher/k3s-upgrade
