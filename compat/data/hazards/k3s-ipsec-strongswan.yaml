id: k3s-ipsec-strongswan
title: K3s no longer includes strongSwan, which Flannel's ipsec backend needs
severity: warning
permanent: true
once: true
distributions: [k3s]
affects:
  kubernetes: ">=1.24.9 <1.25 || >=1.25.5 <1.27"
when:
  - {config: flannel-backend, one_of: [ipsec]}
symptom: K3s no longer includes swanctl and charon, and does not start on a node that lacks them
remedy: >-
  Before this step, install strongSwan's swanctl and charon packages on every node, or move to
  wireguard-native.
confidence: maintainer-said
sources:
  - https://github.com/rancher/k3s-product-docs/blob/264b00159535/docs/latest/modules/en/pages/release-notes-old/v1.25.X.adoc
  - https://github.com/k3s-io/k3s/issues/6601
