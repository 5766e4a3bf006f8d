id: weave-removed
title: RKE has no Weave from Kubernetes 1.30
severity: blocker
ends_route: true
affects:
  kubernetes: ">=1.30"
when:
  - {setting: network.plugin, one_of: [weave]}
symptom: RKE has no images for Weave and refuses the upgrade
remedy: >-
  Move to a new cluster with another network plugin, which `upgrade-plan exit` can plan. Do not
  change network.plugin in place: RKE would deploy the new plugin without any migration.
confidence: confirmed-by-fix
sources:
  - https://github.com/rancher/rancher/issues/45954
  - https://github.com/rancher-archives/rke/pull/3623
