name: metrics-server
sources:
  - https://github.com/kubernetes-sigs/metrics-server/tree/5ed5d3a2cf94/README.md
images: [metrics-server, mirrored-metrics-server, hardened-k8s-metrics-server]
charts:
  - name: metrics-server
    publishers: [kubernetes-sigs]
    index: https://kubernetes-sigs.github.io/metrics-server/index.yaml
  - {name: metrics-server, publishers: [stable, kubernetes-charts]}
owners: [kubernetes, kubernetes-sigs]
image_moves_from: "v0.3.7"
repository: https://github.com/kubernetes-sigs/metrics-server
releases:
  - version: "0.2.1"
    windows:
      - {kind: supported, min: "1.8", sources: ["https://github.com/kubernetes-sigs/metrics-server/tree/v0.3.7/README.md"]}
      - {kind: manifest, max: "1.15", sources: ["https://github.com/kubernetes-sigs/metrics-server", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "0.3.7"
    windows:
      - {kind: supported, min: "1.8", max: "1.21", sources: &s3 ["https://github.com/kubernetes-sigs/metrics-server/tree/5ed5d3a2cf94/README.md"]}
      - {kind: hard, max: "1.21", sources: ["https://github.com/kubernetes-sigs/metrics-server/tree/v0.3.6/vendor/k8s.io/apiserver/plugin/pkg/authorizer/webhook/webhook.go", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "0.4.5"
    windows:
      - {kind: supported, min: "1.8", sources: *s3}
  - version: "0.5.2"
    windows:
      - {kind: supported, min: "1.8", sources: *s3}
  - version: "0.6.4"
    windows:
      - {kind: supported, min: "1.25", sources: *s3}
  - version: "0.7.2"
    windows:
      - {kind: supported, min: "1.27", sources: *s3}
  - version: "0.8.1"
    windows:
      - {kind: supported, min: "1.31", sources: *s3}
  - version: "0.9.0"
    windows:
      - {kind: supported, min: "1.34", sources: *s3}
changes:
  - version: "0.3.0"
    what: >-
      Individual flags now control how metrics-server reaches the kubelets, and --source no longer
      exists.
    remedy: >-
      Delete --source=kubernetes.summary_api:... from the arguments. Add whichever you need of
      --kubelet-port, --kubelet-insecure-tls, --kubelet-preferred-address-types and
      --deprecated-kubelet-completely-insecure.
    if_bundled: with-values
    sources:
      - https://github.com/kubernetes-sigs/metrics-server
  - version: "0.3.0"
    what: >-
      The standard manifests add nodes/stats to the ClusterRole and give the pod a /tmp that it can
      write to.
    remedy: >-
      Allow get, list and watch on nodes/stats in the system:metrics-server ClusterRole. Give the
      pod an emptyDir volume mounted at /tmp.
    if_bundled: never
    sources:
      - https://github.com/kubernetes-sigs/metrics-server
  - version: "0.3.7"
    what: >-
      The image has a new location and a name without the architecture. In the standard manifests
      the pod listens on port 4443 and runs as user 1000.
    remedy: >-
      Change the image from k8s.gcr.io/metrics-server-amd64 to
      k8s.gcr.io/metrics-server/metrics-server, and include configmaps in the ClusterRole. Pass
      --cert-dir=/tmp and --secure-port=4443, list that port on the container, and make it the
      Service's targetPort.
    if_bundled: never
    sources:
      - https://github.com/kubernetes-sigs/metrics-server
  - version: "0.4.0"
    what: The standard manifests now probe the pod over HTTPS at /readyz and /livez.
    remedy: >-
      When running 0.4 or 0.5 on Kubernetes older than 1.16, add
      --authorization-always-allow-paths=/livez,/readyz.
    if_bundled: never
    sources:
      - https://github.com/kubernetes-sigs/metrics-server
      - https://github.com/kubernetes-sigs/metrics-server/tree/5ed5d3a2cf94/README.md
  - version: "0.5.0"
    what: >-
      As of 0.5.2 at the latest, metrics-server rejects a --metric-resolution shorter than 10s. The
      standard manifests use port 443 in 0.5.0 and return to 4443 in 0.5.2.
    remedy: >-
      Make --metric-resolution at least 10s, and use the same number for --secure-port and
      containerPort.
    if_bundled: with-values
    sources:
      - https://github.com/kubernetes-sigs/metrics-server
  - version: "0.6.0"
    what: >-
      metrics-server now collects from each kubelet's /metrics/resource endpoint, not
      /stats/summary, and needs different permissions for it.
    remedy: >-
      Allow get on nodes/metrics in the ClusterRole. Remove nodes/stats, namespaces and configmaps
      from it if you wish.
    if_bundled: never
    sources:
      - https://github.com/kubernetes-sigs/metrics-server
  - version: "0.6.3"
    what: The metrics-server image now comes from registry.k8s.io.
    remedy: Change the registry in the image name from k8s.gcr.io to registry.k8s.io.
    if_bundled: never
    sources:
      - https://github.com/kubernetes-sigs/metrics-server
  - version: "0.7.0"
    what: metrics-server now rejects klog's flags for logging to files and to stderr.
    remedy: >-
      Delete any of these from the arguments: --add_dir_header, --alsologtostderr,
      --log_backtrace_at, --log_dir, --log_file, --log_file_max_size, --logtostderr, --one_output,
      --skip_headers, --skip_log_headers and --stderrthreshold.
    if_bundled: with-values
    sources:
      - https://github.com/kubernetes-sigs/metrics-server
  - version: "0.7.0"
    what: >-
      As of 0.7.2 at the latest, metrics-server will not start if --kubelet-request-timeout, 10s by
      default, exceeds 90% of --metric-resolution.
    remedy: >-
      Either raise --metric-resolution to at least 12s or shorten --kubelet-request-timeout.
    if_bundled: with-values
    sources:
      - https://github.com/kubernetes-sigs/metrics-server
  - version: "0.7.0"
    what: >-
      The standard manifests now serve on port 10250, as the Helm chart has since chart version
      3.10.0.
    remedy: >-
      Set --secure-port and containerPort to the same new port, and open it from the control plane
      to the pods. With hostNetwork, pick a port other than 10250, which the kubelet uses by
      default.
    if_bundled: with-values
    sources:
      - https://github.com/kubernetes-sigs/metrics-server
      - https://github.com/kubernetes-sigs/metrics-server/tree/5ed5d3a2cf94/charts/metrics-server/CHANGELOG.md
      - https://github.com/kubernetes-sigs/metrics-server/tree/5ed5d3a2cf94/README.md
