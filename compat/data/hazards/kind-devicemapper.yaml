id: kind-devicemapper
title: kind cannot start a node on devicemapper
severity: blocker
affects:
  releases: {kind: "<0.11.0"}
when:
  - {host: storage_driver, one_of: [devicemapper]}
symptom: the runtime inside a kind node does not start, so creating a cluster times out
remedy: Use kind v0.11.0 or later, or move Docker off devicemapper.
confidence: confirmed-by-fix
caveat: Reported on v0.10.0 over xfs. v0.9.0 detects the storage in the same way.
sources:
  - https://github.com/kubernetes-sigs/kind/issues/2050
  - https://github.com/kubernetes-sigs/kind/pull/2149
