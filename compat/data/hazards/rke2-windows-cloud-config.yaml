id: rke2-windows-cloud-config
title: Early RKE2 1.34 and 1.35 cannot start Windows nodes that have a cloud provider
severity: blocker
once: true
distributions: [rke2]
affects:
  kubernetes: ">=1.34.1 <1.34.4 || >=1.35.0+rke2r1 <1.35.1"
when:
  - any_of:
      - {cluster: spec.rkeConfig.machinePools.*.machineOS, one_of: [windows]}
      - {host: os, one_of: [windows]}
    if_absent: >-
      Save `kubectl get nodes -o yaml` to a file in the scanned paths, to show whether there are
      Windows nodes.
  - {config: cloud-provider-name, none_of: [""]}
symptom: >-
  a Windows node with a cloud-provider-name passes the removed flag --cloud-config to its kubelet,
  which does not start
remedy: Use a later patch release.
confidence: confirmed-by-fix
sources:
  - https://github.com/rancher/rke2/issues/9591
  - https://github.com/rancher/rke2/pull/9664
