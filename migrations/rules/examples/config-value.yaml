from: v1.29.9+rke2r1
to: "1.30"
file: etc/rancher/rke2/config.yaml
before: |
  profile: cis-1.23
after: |
  profile: cis
