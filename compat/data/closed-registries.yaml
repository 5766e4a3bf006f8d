# Places that images came from, and that have closed. A `frozen` one still serves what it had.

- prefix: docker.io/bitnami
  state: gone
  what: Since August 2025, its versioned tags have been moved away, so they cannot be pulled.
  remedy: >-
    Set another image in the chart's values. docker.io/bitnamilegacy has the old tags, but gets no
    updates.
  sources: [&bitnami https://github.com/bitnami/charts/issues/35164]

- prefix: docker.io/bitnamilegacy
  state: frozen
  what: It is an archive, which gets no new tags and no security fixes.
  remedy: Set a maintained image in the chart's values, or move to a chart that has one.
  sources: [*bitnami]

- prefix: gcr.io/kubebuilder
  state: gone
  what: Its images have been removed, so they cannot be pulled.
  remedy: >-
    Set another image in the chart's values. The makers of kube-rbac-proxy publish it as
    quay.io/brancz/kube-rbac-proxy.
  sources:
    - https://github.com/kubernetes/k8s.io/issues/2647
    - https://github.com/kubero-dev/kubero/issues/735

- prefix: k8s.gcr.io
  state: frozen
  what: It is frozen, and only redirects until it is shut down.
  remedy: Set the chart's values to pull the same image from registry.k8s.io.
  sources: [https://github.com/kubernetes/website/pull/34163]
