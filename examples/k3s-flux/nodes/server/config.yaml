# /etc/rancher/k3s/config.yaml on the first server. The token is in a file of its own.
cluster-init: true
token-file: /etc/rancher/k3s/token
tls-san:
  - k3s.home.example.com
disable:
  - local-storage
etcd-snapshot-retention: 14
kubelet-arg:
  - max-pods=150
