name: kube-vip
provides: network
repository: https://github.com/kube-vip/kube-vip
sources:
  - https://github.com/kube-vip/website/tree/f5c870bfde67/content/docs/upgrade/manifest.md
  - https://github.com/kube-vip/website/tree/f5c870bfde67/content/docs/upgrade/_index.md
images: [kube-vip/kube-vip]
owners: [kube-vip]
# Upstream states no Kubernetes window and no upgrade rule.
advice: >-
  Upgrade one control-plane node at a time, and check after each that the API server answers on the
  virtual IP.
charts:
  # Chart 0.4.4 says that it carries 0.4.1, but its values set the image to 0.5.11.
  - name: kube-vip
    publishers: [kube-vip]
    index: https://kube-vip.github.io/helm-charts/index.yaml
    # From https://github.com/kube-vip/helm-charts/tree/aff00e4c2bb0/index.yaml
    runs:
      - {first: "0.4.0", last: "0.4.0", app: "0.4.0"}
      - {first: "0.4.1", last: "0.4.2", app: "0.4.1"}
      - {first: "0.4.4", last: "0.4.4", app: "0.5.11"}
      - {first: "0.5.0", last: "0.5.0", app: "0.7.0"}
      - {first: "0.6.0", last: "0.6.1", app: "0.8.0"}
      - {first: "0.6.4", last: "0.6.5", app: "0.8.4"}
      - {first: "0.6.6", last: "0.6.7", app: "0.8.9"}
      - {first: "0.7.1", last: "0.8.1", app: "0.9.1"}
      - {first: "0.8.2", last: "0.8.2", app: "0.9.2"}
      - {first: "0.9.0", last: "0.9.0", app: "1.0.0"}
      - {first: "0.9.1", last: "0.9.3", app: "1.0.1"}
      - {first: "0.9.4", last: "0.9.4", app: "1.0.2"}
      - {first: "0.9.5", last: "0.9.5", app: "1.0.3"}
      - {first: "0.9.6", last: "0.9.9", app: "1.0.4"}
releases:
  - version: "0.4.4"
  - version: "0.5.12"
  - version: "0.6.4"
  - version: "0.7.2"
  - version: "0.8.10"
  - version: "0.9.2"
  - version: "1.0.4"
  - version: "1.1.2"
  - version: "1.2.3"
changes:
  - version: "0.9.0"
    what: kube-vip no longer reads the environment variable vip_cidr.
    remedy: If your manifest or your Helm values set vip_cidr, rename it to vip_subnet.
    sources:
      - https://github.com/kube-vip/kube-vip/tree/v0.9.0/pkg/kubevip/config_envvar.go
      - https://github.com/kube-vip/kube-vip/issues/1132
