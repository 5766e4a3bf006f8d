apiVersion: v1
kind: ConfigMap
metadata:
  name: cluster-settings
  namespace: flux-system
data:
  K3S_VERSION: v1.30.6+k3s1 # merging a change to this line upgrades the cluster
