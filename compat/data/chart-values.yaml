# The values that a later version of a chart renames, or no longer takes. Only an entry with `new`
# is patched. The fields are explained in compat/chart_values.py.
charts:
  traefik:
    read_to: "41.3.0"
    changes:
      - since: "20.2.0"
        old: rollingUpdate
        new: updateStrategy.rollingUpdate
        sources: &s1
          - https://github.com/traefik/traefik-helm-chart/blob/v20.2.0/traefik/templates/deployment.yaml
      - since: "21.0.0"
        old: image.name
        new: image.repository
        sources: &s2
          - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
      - since: "25.0.0"
        old: ports.*.redirectTo
        form: scalar
        new: ports.*.redirectTo.port
        fails: true
        fails_until: "38.0.0"
        sources: &s3
          - https://github.com/traefik/traefik-helm-chart/blob/v25.0.0/traefik/templates/_podtemplate.tpl
      - since: "26.0.0"
        old: experimental.plugins.enabled
        remedy: >-
          Remove it, and list each plugin under experimental.plugins with its moduleName and
          version.
        one_of: ["true"]
        fails: true
        sources: &s4
          - https://github.com/traefik/traefik-helm-chart/blob/v26.0.0/traefik/templates/_podtemplate.tpl
      - since: "26.0.0"
        old: experimental.plugins.enabled
        remedy: Remove it.
        one_of: ["false"]
        fails: true
        sources: *s4
      - since: "27.0.0"
        old: ports.*.expose
        one_of: ["true"]
        fails: true
        new: ports.*.expose.default
        sources: &s5
          - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
          - https://github.com/traefik/traefik-helm-chart/blob/v27.0.2/traefik/templates/_service.tpl
      - since: "27.0.0"
        old: ports.*.expose
        form: scalar
        new: ports.*.expose.default
        sources: *s5
      - since: "27.0.0"
        old: ports.*.exposeInternal
        one_of: ["true"]
        remedy: Set expose.internal to true for that port.
        sources: *s2
      - since: "27.0.0"
        old: service.internal
        remedy: >-
          Move it to service.additionalServices.internal, and compare the Service that results.
        sources: *s2
      - since: "28.0.0"
        old: tracing.datadog
        remedy: Send the traces with OpenTelemetry, under tracing.otlp.
        sources: &s6
          - https://github.com/traefik/traefik-helm-chart/blob/v28.0.0/traefik/templates/_podtemplate.tpl
      - since: "28.0.0"
        old: tracing.elastic
        remedy: Send the traces with OpenTelemetry, under tracing.otlp.
        sources: *s6
      - since: "28.0.0"
        old: tracing.haystack
        remedy: Send the traces with OpenTelemetry, under tracing.otlp.
        sources: *s6
      - since: "28.0.0"
        old: tracing.instana
        remedy: Send the traces with OpenTelemetry, under tracing.otlp.
        sources: *s6
      - since: "28.0.0"
        old: tracing.jaeger
        remedy: Send the traces with OpenTelemetry, under tracing.otlp.
        sources: *s6
      - since: "28.0.0"
        old: tracing.zipkin
        remedy: Send the traces with OpenTelemetry, under tracing.otlp.
        sources: *s6
      - since: "28.0.0"
        old: tracing.openTelemetry
        remedy: Send the traces with OpenTelemetry, under tracing.otlp.
        sources: *s6
      - since: "28.0.0"
        old: metrics.openTelemetry
        remedy: Set it up again under metrics.otlp.
        sources: *s6
      - since: "28.0.0"
        old: metrics.influxdb
        remedy: Use metrics.influxdb2, or another kind of metrics.
        sources: *s6
      - since: "29.0.0"
        old: metrics.prometheus.serviceMonitor
        lacking: enabled
        remedy: Set enabled to true in it, or the chart deletes the ServiceMonitor.
        sources: &s8
          - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
          - https://github.com/traefik/traefik-helm-chart/blob/v29.0.0/traefik/templates/servicemonitor.yaml
          - https://github.com/traefik/traefik-helm-chart/blob/v29.0.0/traefik/templates/prometheusrules.yaml
      - since: "29.0.0"
        old: metrics.prometheus.prometheusRule
        lacking: enabled
        remedy: Set enabled to true in it, or the chart deletes the PrometheusRule.
        sources: *s8
      - since: "33.0.0"
        old: certResolvers
        fails: true
        fails_until: "39.0.0"
        remedy: >-
          Move each resolver to certificatesResolvers, with its settings under acme as in
          Traefik's own configuration.
        sources: &s9
          - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
          - https://github.com/traefik/traefik-helm-chart/blob/v34.2.0/traefik/templates/requirements.yaml
      - since: "34.0.0"
        old: ports.*.redirectTo
        new: ports.*.redirections.entryPoint
        keys: {port: to}
        adds: {scheme: https}
        unless: {permanent: "false"}
        fails: true
        fails_until: "38.0.0"
        sources: &s10
          - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
          - https://github.com/traefik/traefik-helm-chart/blob/v33.0.0/traefik/templates/_podtemplate.tpl
          - https://github.com/traefik/traefik-helm-chart/blob/v34.2.0/traefik/templates/_podtemplate.tpl
      - since: "36.0.0"
        old: globalArguments
        remedy: >-
          Set global.checkNewVersion and global.sendAnonymousUsage in its place, and move any
          other flag to additionalArguments.
        sources: *s2
      - since: "38.0.0"
        old: providers.knative.labelselector
        new: providers.knative.labelSelector
        sources: &s11
          - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
          - https://github.com/traefik/traefik-helm-chart/blob/v38.0.0/traefik/templates/_podtemplate.tpl
      - since: "38.0.0"
        old: providers.kubernetesGateway.labelselector
        new: providers.kubernetesGateway.labelSelector
        sources: *s11
      - since: "38.0.0"
        old: providers.kubernetesIngressNginx.namespaces
        remedy: Use watchNamespace beside it.
        sources: *s11
      - since: "38.0.0"
        old: providers.kubernetesIngressNginx.namespaceSelector
        remedy: Use watchNamespaceSelector beside it.
        sources: *s11
      - since: "39.0.0"
        old: ports.*.middlewares
        new: ports.*.http.middlewares
        sources: &s12
          - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
          - https://github.com/traefik/traefik-helm-chart/blob/v39.0.0/traefik/templates/_podtemplate.tpl
      - since: "39.0.0"
        old: ports.*.redirections
        new: ports.*.http.redirections
        sources: *s12
      - since: "39.0.0"
        old: ports.*.tls
        new: ports.*.http.tls
        sources: *s12
      - since: "40.0.0"
        old: providers.kubernetesIngressNginx
        new: providers.kubernetesIngressNGINX
        remedy: >-
          RKE2 takes the old spelling again from v1.33.13+rke2r2, v1.34.10, v1.35.7 and v1.36.3,
          as a deprecated one.
        sources: &s13
          - https://github.com/traefik/traefik-helm-chart/blob/v40.1.0/traefik/templates/_podtemplate.tpl
          - https://github.com/rancher/rke2/issues/10677
          - https://github.com/rancher/rke2-charts/tree/262e21a4d308/packages/rke2-traefik
      - since: "40.0.0"
        old: service.externalIPs
        new: service.spec.externalIPs
        sources: &s14
          - https://github.com/traefik/traefik-helm-chart/blob/v39.0.7/traefik/templates/_service.tpl
          - https://github.com/traefik/traefik-helm-chart/blob/v40.1.0/traefik/templates/_service.tpl
      - since: "40.0.0"
        old: service.ipFamilies
        new: service.spec.ipFamilies
        sources: *s14
      - since: "40.0.0"
        old: service.ipFamilyPolicy
        new: service.spec.ipFamilyPolicy
        sources: *s14
      - since: "40.0.0"
        old: service.loadBalancerClass
        new: service.spec.loadBalancerClass
        sources: *s14
      - since: "40.0.0"
        old: service.type
        new: service.spec.type
        sources: *s14
      - since: "40.0.0"
        old: service.loadBalancerSourceRanges
        remedy: >-
          If the Service is a LoadBalancer, move the list under service.spec. Otherwise that
          Service is open to every address.
        sources: *s14
      - since: "40.0.0"
        old: service.additionalServices.*.externalIPs
        new: service.additionalServices.*.spec.externalIPs
        sources: *s14
      - since: "40.0.0"
        old: service.additionalServices.*.ipFamilies
        new: service.additionalServices.*.spec.ipFamilies
        sources: *s14
      - since: "40.0.0"
        old: service.additionalServices.*.ipFamilyPolicy
        new: service.additionalServices.*.spec.ipFamilyPolicy
        sources: *s14
      - since: "40.0.0"
        old: service.additionalServices.*.loadBalancerClass
        new: service.additionalServices.*.spec.loadBalancerClass
        sources: *s14
      - since: "40.0.0"
        old: service.additionalServices.*.type
        new: service.additionalServices.*.spec.type
        sources: *s14
      - since: "40.0.0"
        old: service.additionalServices.*.loadBalancerSourceRanges
        remedy: >-
          If the Service is a LoadBalancer, move the list under its spec. Otherwise that Service
          is open to every address.
        sources: *s14
      - since: "41.0.0"
        old: logs.general
        new: log
        sources: &s15
          - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
          - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/hack/migrate/README.md
      - since: "41.0.0"
        old: logs.access
        new: accessLog
        keys:
          filters.statuscodes: filters.statusCodes
          filters.retryattempts: filters.retryAttempts
          filters.minduration: filters.minDuration
          fields.general.defaultmode: fields.defaultMode
          fields.general.names: fields.names
          fields.headers.defaultmode: fields.headers.defaultMode
          fields.queryParameters.defaultmode: fields.queryParameters.defaultMode
        sources: *s15
      - since: "41.0.0"
        old: providers.file.content
        form: scalar
        remedy: Write it as a mapping, and not as text.
        sources: *s15
  cilium:
    changes:
      - since: "1.15.0"
        old: tunnel
        remedy: >-
          For disabled, set routingMode to native. For vxlan or geneve, set tunnelProtocol.
        sources: &s16
          - https://github.com/rancher/rke2-charts/tree/d83185c93194/assets/rke2-cilium
      - since: "1.16.0"
        old: kubeProxyReplacement
        one_of: [strict]
        fails: true
        remedy: Set it to true.
        sources: *s16
      - since: "1.16.0"
        old: kubeProxyReplacement
        one_of: [disabled, partial]
        fails: true
        remedy: Set it to false.
        sources: *s16

also_bundled:
  k3s:
    names: [traefik-crd]
    sources: ["https://github.com/k3s-io/k3s/tree/66a14f0e872c/manifests"]
  rke2:
    names: [harvester-cloud-provider, harvester-csi-driver, rancher-vsphere-cpi,
      rancher-vsphere-csi, rke2-calico-crd, rke2-canal-crd, rke2-kube-proxy, rke2-multus,
      rke2-ovirt-csi-driver, rke2-runtimeclasses, rke2-security-responder,
      rke2-snapshot-controller, rke2-snapshot-controller-crd, rke2-snapshot-validation-webhook,
      rke2-traefik-crd]
    sources: ["https://github.com/rancher/rke2/commits/6ce1a8019e9d/charts/chart_versions.yaml"]
