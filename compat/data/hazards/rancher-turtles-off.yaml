id: rancher-turtles-off
title: From 2.14, Rancher cannot provision clusters without Turtles
severity: blocker
permanent: true
affects:
  releases: {rancher: ">=2.14"}
when:
  - any_of:
      - {object: Feature, named: [turtles], under: /spec, key_matching: ^value$, one_of: ["false"]}
      - {chart: rancher, value: features, matching: '(^|,)\s*turtles=false'}
symptom: >-
  the embedded Cluster API is gone, so provisioning does not work while the feature turtles is off
remedy: Turn the feature turtles on with this step.
confidence: maintainer-said
sources:
  - https://github.com/rancher/rancher-product-docs/blob/8b3996c83bb7/versions/v2.14/modules/en/pages/release-notes/v2.14.0.adoc
