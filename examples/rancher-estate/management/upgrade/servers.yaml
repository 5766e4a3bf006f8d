apiVersion: upgrade.cattle.io/v1
kind: Plan
metadata:
  name: servers
  namespace: system-upgrade
spec:
  version: v1.29.15+rke2r1
  concurrency: 1
  serviceAccountName: system-upgrade
  nodeSelector:
    matchLabels:
      node-role.kubernetes.io/control-plane: "true"
  upgrade:
    image: rancher/rke2-upgrade
