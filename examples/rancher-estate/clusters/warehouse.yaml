apiVersion: provisioning.cattle.io/v1
kind: Cluster
metadata:
  name: warehouse
  namespace: fleet-default
  labels:
    env: production
spec:
  kubernetesVersion: v1.28.15+k3s1
  rkeConfig:
    etcd:
      snapshotRetention: 5
