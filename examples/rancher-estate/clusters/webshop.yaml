apiVersion: provisioning.cattle.io/v1
kind: Cluster
metadata:
  name: webshop
  namespace: fleet-default
  labels:
    env: production
spec:
  kubernetesVersion: v1.28.15+rke2r1
  rkeConfig:
    etcd:
      snapshotRetention: 5
