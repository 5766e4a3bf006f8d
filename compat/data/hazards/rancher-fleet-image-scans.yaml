id: rancher-fleet-image-scans
title: From Rancher 2.14, Fleet does not deploy a bundle with imageScans
severity: warning
permanent: true
affects:
  releases: {rancher: ">=2.14"}
when:
  - {object: fleet bundle, key_matching: ^imageScans$}
symptom: Fleet has image scans turned off, and fails to deploy a path that asks for them
remedy: Remove imageScans before this step, or set imagescan.enabled=true in Fleet's values.
confidence: maintainer-said
caveat: Fleet's own values are not checked.
sources:
  - https://github.com/rancher/rancher-product-docs/blob/8b3996c83bb7/versions/v2.14/modules/en/pages/release-notes/v2.14.0.adoc
