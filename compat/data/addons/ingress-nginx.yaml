name: ingress-nginx
provides: network
sources:
  - https://github.com/kubernetes/ingress-nginx/tree/controller-v1.3.1/Changelog.md
images: [ingress-nginx/controller, ingress-nginx/controller-chroot, nginx-ingress-controller]
charts:
  - name: ingress-nginx
    publishers: [kubernetes]
    index: https://kubernetes.github.io/ingress-nginx/index.yaml
  - {name: nginx-ingress, publishers: [stable, kubernetes-charts]}
owners: [kubernetes]
retirement:
  status: retired
  sources: ["https://github.com/kubernetes/ingress-nginx/tree/dbb11b92ddb7/README.md"]
  date: "2026-03"
  successors: [Traefik, "a Gateway API implementation"]
releases:
  - version: "0.16.2"
    windows:
      - {kind: hard, max: "1.21", sources: &s1 ["https://github.com/kubernetes/ingress-nginx/tree/controller-v1.3.1/Changelog.md", "https://github.com/kubernetes/ingress-nginx/tree/controller-v1.1.3/docs/index.md", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "0.17.1"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.18.0"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.19.0"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.20.0"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.21.0"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.22.0"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.23.0"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.24.1"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.25.1"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.26.2"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.27.1"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.28.0"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.29.0"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.30.0"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.31.1"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.32.0"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.33.0"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.34.1"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.35.0"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.40.2"
    windows:
      - {kind: supported, min: "1.16", sources: &s2 ["https://github.com/kubernetes/ingress-nginx/tree/controller-v1.3.1/Changelog.md"]}
      - {kind: hard, min: "1.14", sources: &s3 ["https://github.com/kubernetes/ingress-nginx"]}
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.41.2"
    windows:
      - {kind: supported, min: "1.16", sources: *s2}
      - {kind: hard, min: "1.14", sources: *s3}
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.42.0"
    windows:
      - {kind: supported, min: "1.16", sources: *s2}
      - {kind: hard, min: "1.14", sources: *s3}
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.43.0"
    windows:
      - {kind: supported, min: "1.16", sources: *s2}
      - {kind: hard, min: "1.14", sources: *s3}
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.44.0"
    windows:
      - {kind: supported, min: "1.16", sources: *s2}
      - {kind: hard, min: "1.14", sources: *s3}
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.45.0"
    windows:
      - {kind: supported, min: "1.16", sources: *s2}
      - {kind: hard, min: "1.14", sources: *s3}
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.46.0"
    windows:
      - {kind: tested, min: "1.19", max: "1.21", sources: &s4 ["https://github.com/kubernetes/ingress-nginx/tree/controller-v1.0.4/README.md"]}
      - {kind: hard, min: "1.14", sources: *s3}
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.47.0"
    windows:
      - {kind: tested, min: "1.19", max: "1.21", sources: *s4}
      - {kind: hard, min: "1.14", sources: *s3}
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.48.1"
    windows:
      - {kind: tested, min: "1.19", max: "1.21", sources: &s5 ["https://github.com/kubernetes/ingress-nginx/tree/controller-v1.3.0/README.md"]}
      - {kind: hard, min: "1.14", sources: *s3}
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.49.3"
    windows:
      - {kind: tested, min: "1.19", max: "1.21", sources: *s5}
      - {kind: hard, min: "1.14", sources: *s3}
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.50.0"
    windows:
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "0.51.0"
    windows:
      - {kind: tested, min: "1.19", max: "1.21", sources: *s5}
      - {kind: hard, min: "1.14", sources: *s3}
      - {kind: hard, max: "1.21", sources: *s1}
  - version: "1.0.5"
    windows:
      - {kind: tested, min: "1.19", max: "1.22", sources: *s5}
      - {kind: hard, min: "1.19", sources: *s3}
  - version: "1.1.3"
    windows:
      - {kind: tested, min: "1.19", max: "1.23", sources: *s5}
      - {kind: hard, min: "1.19", sources: *s3}
  - version: "1.2.1"
    windows:
      - {kind: tested, min: "1.19", max: "1.23", sources: *s5}
      - {kind: hard, min: "1.19", sources: *s3}
  - version: "1.3.1"
    windows:
      - {kind: tested, min: "1.20", max: "1.24", sources: &s6 ["https://github.com/kubernetes/ingress-nginx/tree/dbb11b92ddb7/README.md"]}
      - {kind: hard, min: "1.19", sources: *s3}
  - version: "1.4.0"
    windows:
      - {kind: tested, min: "1.22", max: "1.25", sources: *s6}
      - {kind: hard, min: "1.19", sources: *s3}
      - {kind: hard, min: "1.21", sources: &s7 ["https://github.com/kubernetes/ingress-nginx", "https://github.com/kubernetes/ingress-nginx/tree/controller-v1.4.0/internal/ingress/controller/store/store.go", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "1.5.1"
    windows:
      - {kind: tested, min: "1.23", max: "1.25", sources: *s6}
      - {kind: hard, min: "1.19", sources: *s3}
      - {kind: hard, min: "1.21", sources: *s7}
  - version: "1.6.4"
    windows:
      - {kind: tested, min: "1.23", max: "1.26", sources: *s6}
      - {kind: hard, min: "1.19", sources: *s3}
      - {kind: hard, min: "1.21", sources: *s7}
  - version: "1.7.1"
    windows:
      - {kind: tested, min: "1.24", max: "1.27", sources: *s6}
      - {kind: hard, min: "1.19", sources: *s3}
      - {kind: hard, min: "1.21", sources: *s7}
  - version: "1.8.5"
    windows:
      - {kind: tested, min: "1.24", max: "1.27", sources: *s6}
      - {kind: hard, min: "1.19", sources: *s3}
      - {kind: hard, min: "1.21", sources: *s7}
  - version: "1.9.6"
    windows:
      - {kind: tested, min: "1.25", max: "1.29", sources: *s6}
      - {kind: hard, min: "1.19", sources: *s3}
      - {kind: hard, min: "1.21", sources: *s7}
  - version: "1.10.6"
    windows:
      - {kind: tested, min: "1.26", max: "1.30", sources: *s6}
      - {kind: hard, min: "1.19", sources: *s3}
      - {kind: hard, min: "1.21", sources: *s7}
  - version: "1.11.8"
    windows:
      - {kind: tested, min: "1.26", max: "1.30", sources: *s6}
      - {kind: hard, min: "1.19", sources: *s3}
      - {kind: hard, min: "1.21", sources: *s7}
  - version: "1.12.8"
    windows:
      - {kind: tested, min: "1.28", max: "1.32", sources: *s6}
      - {kind: hard, min: "1.19", sources: *s3}
      - {kind: hard, min: "1.21", sources: *s7}
  - version: "1.13.9"
    windows:
      - {kind: tested, min: "1.29", max: "1.33", sources: *s6}
      - {kind: hard, min: "1.19", sources: *s3}
      - {kind: hard, min: "1.21", sources: *s7}
  - version: "1.14.5"
    windows:
      - {kind: tested, min: "1.30", max: "1.34", sources: *s6}
      - {kind: hard, min: "1.19", sources: *s3}
      - {kind: hard, min: "1.21", sources: *s7}
  - version: "1.15.1"
    windows:
      - {kind: tested, min: "1.31", max: "1.35", sources: *s6}
      - {kind: hard, min: "1.19", sources: *s3}
      - {kind: hard, min: "1.21", sources: *s7}
changes:
  - version: "0.22.0"
    what: >-
      The rewrite-target annotation is interpreted differently, and the add-base-url and
      base-url-scheme annotations are gone. The default for use-forwarded-headers is now false.
    remedy: >-
      Revise every use of nginx.ingress.kubernetes.io/rewrite-target, and delete add-base-url and
      base-url-scheme. If the controller is behind a proxy you trust, set use-forwarded-headers:
      "true".
    sources:
      - https://github.com/kubernetes/ingress-nginx/tree/controller-v1.3.1/Changelog.md
  - version: "0.23.0"
    what: NGINX no longer listens on port 18080.
    remedy: If something reads its status there, add that server again with http-snippet.
    if_bundled: with-values
    sources:
      - https://github.com/kubernetes/ingress-nginx/tree/controller-v1.3.1/Changelog.md
  - version: "0.24.0"
    what: >-
      The x-forwarded-prefix annotation now takes a string rather than a boolean, and the
      session-cookie-hash annotation is gone.
    remedy: Set x-forwarded-prefix to the actual prefix, and delete session-cookie-hash.
    sources:
      - https://github.com/kubernetes/ingress-nginx/tree/controller-v1.3.1/Changelog.md
  - version: "0.26.0"
    what: >-
      The $the_real_ip variable no longer exists, and the default for proxy-add-original-uri-header
      is now false.
    remedy: Delete $the_real_ip wherever a log format or template uses it.
    if_bundled: with-values
    sources:
      - https://github.com/kubernetes/ingress-nginx/tree/controller-v1.3.1/Changelog.md
  - version: "0.27.0"
    what: >-
      The image runs as user 101, and crashes under the old user. It no longer has the GeoLite2
      databases or lua-resty-waf.
    remedy: >-
      Set runAsUser: 101. For GeoIP2, pass --maxmind-license-key or mount the databases.
    if_bundled: never
    sources:
      - https://github.com/kubernetes/ingress-nginx/tree/controller-v1.3.1/Changelog.md
  - version: "0.34.0"
    what: No new images are published to the repository on quay.io.
    remedy: >-
      Switch to the image ingress-nginx/controller, and put a v in front of the version in its tag.
    if_bundled: never
    sources:
      - https://github.com/kubernetes/ingress-nginx/tree/controller-v1.3.1/Changelog.md
  - version: "0.40.0"
    what: The admission webhook accepts only v1 of AdmissionReview.
    remedy: Set admissionReviewVersions to v1 in its ValidatingWebhookConfiguration.
    if_bundled: never
    sources:
      - https://github.com/kubernetes/ingress-nginx/tree/controller-v1.3.1/Changelog.md
  - version: "1.0.0"
    what: The controller needs an IngressClass, and stops serving Ingresses that name no class.
    remedy: >-
      Add an IngressClass, and let the controller read IngressClasses across the cluster. The chart
      does both. List the Ingresses, and for those without a class either set ingressClassName or
      pass --watch-ingress-without-class=true (controller.watchIngressWithoutClass in the chart).
    due: before
    command: |-
      kubectl get ingress --all-namespaces --output \
        'custom-columns=NS:.metadata.namespace,NAME:.metadata.name,CLASS:.spec.ingressClassName,ANNOTATION:.metadata.annotations.kubernetes\.io/ingress\.class'
    if_bundled: never
    sources:
      - https://github.com/kubernetes/ingress-nginx/tree/controller-v1.3.1/Changelog.md
      - https://github.com/kubernetes/ingress-nginx/tree/controller-v1.1.3/docs/index.md
  - version: "1.1.3"
    what: >-
      NGINX deprecates the settings http2-max-field-size, http2-max-header-size and
      http2-max-requests.
    remedy: >-
      Use large-client-header-buffers for the two sizes, and the keep-alive limit for the requests.
    if_bundled: with-values
    sources:
      - https://github.com/kubernetes/ingress-nginx/tree/controller-v1.3.1/Changelog.md
  - version: "1.3.0"
    what: >-
      The controller now elects its leader through Leases, and its images come from registry.k8s.io.
    remedy: >-
      Add leases in the coordination.k8s.io API group to the controller's role, and pull the images
      from registry.k8s.io.
    if_bundled: never
    sources:
      - https://github.com/kubernetes/ingress-nginx/tree/controller-v1.3.1/Changelog.md
      - https://github.com/kubernetes/ingress-nginx
  - version: "1.3.1"
    what: >-
      The leader is no longer elected through a ConfigMap. Only 1.3.0 uses both that and a Lease.
    remedy: >-
      The ingress-nginx project advises a stop at 1.3.0, so that old and new replicas agree on one
      leader. To plan that stop, add --via ingress-nginx=1.3.0.
    if_bundled: never
    sources:
      - https://github.com/kubernetes/ingress-nginx/tree/controller-v1.3.1/Changelog.md
      - https://github.com/kubernetes/ingress-nginx
  - version: "1.4.0"
    what: The controller now finds its backends through EndpointSlices.
    remedy: >-
      Allow the controller to get, list and watch endpointslices in the discovery.k8s.io API group.
    if_bundled: never
    sources:
      - https://github.com/kubernetes/ingress-nginx
  - version: "1.9.0"
    what: >-
      The controller stops allowing snippet annotations by default. The change was announced for
      1.9.0, but that tag still allows them; 1.9.6 does not.
    remedy: >-
      If your Ingresses rely on snippets, enable them with allow-snippet-annotations: "true"
      (controller.allowSnippetAnnotations in the chart).
    if_bundled: never
    sources:
      - https://github.com/kubernetes/ingress-nginx/tree/dbb11b92ddb7/changelog
      - https://github.com/kubernetes/ingress-nginx
  - version: "1.10.0"
    what: The controller no longer supports OpenTracing, Zipkin or the legacy GeoIP.
    remedy: Replace OpenTracing and Zipkin with OpenTelemetry, and legacy GeoIP with GeoIP2.
    if_bundled: with-values
    sources:
      - https://github.com/kubernetes/ingress-nginx/tree/dbb11b92ddb7/changelog/controller-1.10.0.md
  - version: "1.12.0"
    what: >-
      By default the controller now validates annotations, sets annotations-risk-level to High,
      enables strict-validate-path-type and disables allow-cross-namespace-resources.
    remedy: >-
      Set annotations-risk-level: Critical as well if you use configuration-snippet, auth-snippet,
      modsecurity-snippet, server-snippet or stream-snippet. Make sure your Ingress paths pass the
      strict check, or disable strict-validate-path-type.
    sources:
      - https://github.com/kubernetes/ingress-nginx/tree/dbb11b92ddb7/changelog/controller-1.12.0.md
      - https://github.com/kubernetes/ingress-nginx/tree/dbb11b92ddb7/docs/user-guide/nginx-configuration/annotations-risk.md
  - version: "1.12.0"
    what: >-
      The controller serves no metrics unless asked to. It also loses global rate limiting and Lua
      plugins, and the chart loses its PodSecurityPolicy.
    remedy: >-
      Add --enable-metrics to keep metrics. Remove the plugins setting and every setting or
      annotation that matches global-rate-limit*.
    if_bundled: with-values
    sources:
      - https://github.com/kubernetes/ingress-nginx/tree/dbb11b92ddb7/changelog/controller-1.12.0.md
