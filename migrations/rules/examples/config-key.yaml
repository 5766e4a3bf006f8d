from: v1.30.4+rke2r1
to: "1.31"
file: etc/rancher/rke2/config.yaml
before: |
  tls_san: [api.example.com]
  cni: canal
