id: containerd-restarts-pods
title: The first K3s and RKE2 releases of December 2022 restart every pod
severity: warning
distributions: [rke2, k3s]
affects:
  kubernetes: >-
    1.24.9+k3s1 || 1.25.5+k3s1 || 1.26.0+k3s1 || 1.24.9+rke2r1 || 1.25.5+rke2r1 || 1.26.0+rke2r1
symptom: each restart of K3s or RKE2 makes the kubelet restart all the pods of its node
remedy: The second release of each of these patches (+k3s2 or +rke2r2) has the fix.
confidence: confirmed-by-fix
sources:
  - https://github.com/rancher/k3s-product-docs/blob/264b00159535/docs/latest/modules/en/pages/release-notes-old/v1.26.X.adoc
  - https://github.com/rancher/rke2-docs/blob/9477b7b1df1f/docs/release-notes-old/v1.26.X.md
