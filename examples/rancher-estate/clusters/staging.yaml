apiVersion: provisioning.cattle.io/v1
kind: Cluster
metadata:
  name: staging
  namespace: fleet-default
  labels:
    env: staging
spec:
  kubernetesVersion: v1.29.15+rke2r1
  rkeConfig:
    etcd:
      snapshotRetention: 5
