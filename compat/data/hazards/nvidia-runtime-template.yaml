id: nvidia-runtime-template
title: The first K3s and RKE2 releases of October 2023 exit on a node with the NVIDIA runtime
severity: blocker
once: true
distributions: [rke2, k3s]
affects:
  kubernetes: >-
    1.25.15+k3s1 || 1.26.10+k3s1 || 1.27.7+k3s1 || 1.28.3+k3s1
    || 1.25.15+rke2r1 || 1.26.10+rke2r1 || 1.27.7+rke2r1 || 1.28.3+rke2r1
when:
  - any_of:
      - {object: RuntimeClass, key_matching: ^handler$, one_of: [nvidia, nvidia-experimental]}
      - {image: nvidia/k8s-device-plugin}
      - {chart: gpu-operator}
symptom: >-
  a node that has nvidia-container-runtime installed cannot write its containerd configuration, and
  does not start
remedy: The second release of each of these patches (+k3s2 or +rke2r2) has the fix.
confidence: confirmed-by-fix
caveat: Files only suggest what is installed on a node.
sources:
  - https://github.com/k3s-io/k3s/issues/8754
  - https://github.com/k3s-io/k3s/pull/8761
  - https://github.com/rancher/rke2-docs/blob/9477b7b1df1f/docs/release-notes-old/v1.28.X.md
