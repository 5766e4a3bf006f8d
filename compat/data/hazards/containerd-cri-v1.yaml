id: containerd-cri-v1
title: The kubelet of 1.26 cannot talk to containerd 1.5
severity: blocker
affects:
  kubernetes: ">=1.26"
  upgrading_from: "<1.26"
when:
  - {host: containerd, within: "<1.6"}
symptom: the kubelet exits because it needs CRI v1, which containerd lacks before 1.6.0
remedy: On each node, upgrade containerd to 1.6 or later before you upgrade the kubelet.
confidence: maintainer-said
sources:
  - https://github.com/containerd/containerd/issues/7799
  - https://github.com/kubernetes/website/issues/38385
