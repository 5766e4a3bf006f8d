from: v1.36.2+rke2r1
to: "1.37"
file: etc/rancher/rke2/config.yaml
before: |
  etcd-arg:
    - experimental-warning-apply-duration=200ms
after: |
  etcd-arg:
    - warning-apply-duration=200ms
