id: rancher-prime-chart-name
title: The chart of Rancher Prime 2.13.1 was published under another name
severity: warning
affects:
  releases: {rancher: "2.13.1"}
  upgrading_from: "<2.13.1"
when:
  - {chart: rancher, repository: 'server-charts/prime/*$|^(@|alias:)?rancher-prime$'}
symptom: >-
  the chart was renamed to rancher-prime, which makes Helm create a second Ingress for the same
  host, and ingress-nginx rejects that
remedy: >-
  Rancher 2.13.2 has the old name again. If you need 2.13.1, keep the chart name rancher. If the
  upgrade fails, delete the Ingress cattle-system/rancher and run it again.
confidence: maintainer-said
caveat: The chart was later published under both names.
sources:
  - https://github.com/rancher/rancher/issues/53188
  - https://github.com/rancher/rancher-product-docs/blob/8b3996c83bb7/versions/v2.13/modules/en/pages/release-notes/v2.13.1.adoc
