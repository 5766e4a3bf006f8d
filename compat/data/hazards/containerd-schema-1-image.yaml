id: containerd-schema-1-image
title: containerd 2 does not pull images with a Docker schema 1 manifest
severity: warning
permanent: true
distributions: [rke2, k3s]
affects:
  releases: {containerd: ">=2.0"}
when:
  - any_of:
      - image: busybox
        matching: (registry\.k8s\.io|k8s\.gcr\.io|google[-_]containers)/busybox(:latest|:1\.24)?$
      - image: pause
        matching: (registry\.k8s\.io|k8s\.gcr\.io|google[-_]containers)/pause(-amd64)?:[23]\.0$
symptom: >-
  containerd 2 refuses to pull that image, which has the old Docker schema 1 format, so new pods
  stay in ImagePullBackOff
remedy: >-
  Change to a newer image before this step. registry.k8s.io/busybox:1.27 and
  registry.k8s.io/pause:3.8 have schema 2.
confidence: confirmed-by-fix
caveat: >-
  Files do not show an image's schema, so only these images are caught. The registry may have
  replaced them since the reports.
sources:
  - https://github.com/kubernetes/k8s.io/issues/8650
  - https://github.com/kubernetes/registry.k8s.io/issues/295
  - https://github.com/kubernetes-sigs/cri-tools/pull/99
  - https://github.com/GoogleCloudPlatform/runtimes-common/pull/835
  - https://github.com/GoogleCloudPlatform/cloud-learning-platform/pull/249
