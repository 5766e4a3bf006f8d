publishers: [traefik]
proven_from: "10.33.0"
proven_to: "41.3.0"
is_complete: true
changes:
  - since: "20.0.0"
    old: rollingUpdate
    new: updateStrategy.rollingUpdate
    schema_from: "39.0.0"
    example: {rollingUpdate: {maxUnavailable: 2, maxSurge: 3}}
    sources: &s1
      - https://github.com/traefik/traefik-helm-chart/commit/39684362b495
  - since: "21.0.0"
    old: image.name
    remedy: >-
      Set image.registry to its host and image.repository to the rest, since the chart joins them.
    schema_from: "31.1.0"
    example: {image: {name: team/proxy}}
    sources: &s2
      - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
  - since: "25.0.0"
    old: ports.*.redirectTo
    form: scalar
    new: ports.*.redirectTo.port
    fails: ">=25.0.0 <38.0.0"
    schema_from: "38.0.0"
    example: {ports: {web: {redirectTo: websecure}}}
    sources: &s3
      - https://github.com/traefik/traefik-helm-chart/blob/v25.0.0/traefik/templates/_podtemplate.tpl
  - since: "26.0.0"
    old: experimental.plugins.enabled
    remedy: >-
      Remove it, and list each plugin under experimental.plugins with its moduleName and
      version.
    one_of: ["true"]
    fails: ">=26.0.0"
    example: {experimental: {plugins: {enabled: true}}}
    sources: &s4
      - https://github.com/traefik/traefik-helm-chart/blob/v26.0.0/traefik/templates/_podtemplate.tpl
  - since: "26.0.0"
    old: experimental.plugins.enabled
    remedy: Remove it.
    one_of: ["false"]
    fails: ">=26.0.0"
    example: {experimental: {plugins: {enabled: false}}}
    sources: *s4
  - since: "27.0.0"
    old: ports.*.expose
    one_of: ["true"]
    fails: ">=27.0.0"
    new: ports.*.expose.default
    example: {ports: {metrics: {expose: true}}}
    sources: &s5
      - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
      - https://github.com/traefik/traefik-helm-chart/blob/v27.0.2/traefik/templates/_service.tpl
  - since: "27.0.0"
    old: ports.*.expose
    form: scalar
    new: ports.*.expose.default
    schema_from: "31.1.0"
    example: {ports: {web: {expose: false}}}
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
    schema_from: "31.1.0"
    example: {tracing: {datadog: {debug: true}}}
    sources: &s6
      - https://github.com/traefik/traefik-helm-chart/blob/v28.0.0/traefik/templates/_podtemplate.tpl
  - since: "28.0.0"
    old: tracing.elastic
    remedy: Send the traces with OpenTelemetry, under tracing.otlp.
    schema_from: "31.1.0"
    example: {tracing: {elastic: {serviceEnvironment: lab}}}
    sources: *s6
  - since: "28.0.0"
    old: tracing.haystack
    remedy: Send the traces with OpenTelemetry, under tracing.otlp.
    schema_from: "31.1.0"
    example: {tracing: {haystack: {globalTag: lab}}}
    sources: *s6
  - since: "28.0.0"
    old: tracing.instana
    remedy: Send the traces with OpenTelemetry, under tracing.otlp.
    schema_from: "31.1.0"
    example: {tracing: {instana: {logLevel: debug}}}
    sources: *s6
  - since: "28.0.0"
    old: tracing.jaeger
    remedy: Send the traces with OpenTelemetry, under tracing.otlp.
    schema_from: "31.1.0"
    example: {tracing: {jaeger: {samplingType: const}}}
    sources: *s6
  - since: "28.0.0"
    old: tracing.zipkin
    remedy: Send the traces with OpenTelemetry, under tracing.otlp.
    schema_from: "31.1.0"
    example: {tracing: {zipkin: {sameSpan: true}}}
    sources: *s6
  - since: "28.0.0"
    old: tracing.openTelemetry
    remedy: Send the traces with OpenTelemetry, under tracing.otlp.
    schema_from: "31.1.0"
    example: {image: {tag: v3.0.0}, tracing: {openTelemetry: {address: a}}}
    sources: *s6
  - since: "28.0.0"
    old: metrics.openTelemetry
    remedy: Set it up again under metrics.otlp.
    example: {image: {tag: v3.0.0}, metrics: {openTelemetry: {address: a}}}
    sources: *s6
  - since: "28.0.0"
    old: metrics.influxdb
    remedy: Use metrics.influxdb2, or another kind of metrics.
    example: {metrics: {influxdb: {address: a, protocol: udp}}}
    sources: *s6
  - since: "29.0.0"
    old: metrics.prometheus.serviceMonitor
    lacking: enabled
    remedy: Set enabled to true in it, or the chart deletes the ServiceMonitor.
    example: {metrics: {prometheus: {disableAPICheck: true, serviceMonitor: {interval: 9s}}}}
    sources: &s8
      - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
      - https://github.com/traefik/traefik-helm-chart/blob/v29.0.0/traefik/templates/servicemonitor.yaml
      - https://github.com/traefik/traefik-helm-chart/blob/v29.0.0/traefik/templates/prometheusrules.yaml
  - since: "29.0.0"
    old: metrics.prometheus.prometheusRule
    lacking: enabled
    remedy: Set enabled to true in it, or the chart deletes the PrometheusRule.
    example: {metrics: {prometheus: {disableAPICheck: true, prometheusRule: {namespace: a}}}}
    sources: *s8
  - since: "33.0.0"
    old: certResolvers
    fails: ">=33.0.0 <39.0.0"
    remedy: >-
      Move each resolver to certificatesResolvers, with its settings under acme as in
      Traefik's own configuration.
    schema_from: "39.0.0"
    example: {certResolvers: {main: {storage: /data/acme.json}}}
    sources: &s9
      - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
      - https://github.com/traefik/traefik-helm-chart/blob/v34.2.0/traefik/templates/requirements.yaml
  - since: "34.0.0"
    old: ports.*.redirectTo
    new: ports.*.redirections.entryPoint
    keys: {port: to}
    adds: {scheme: https}
    unless: {permanent: "false"}
    fails: ">=34.0.0 <38.0.0"
    schema_from: "38.0.0"
    proven_from: "25.0.0"
    example: {ports: {web: {redirectTo: {port: websecure, priority: 7}}}}
    sources: &s10
      - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
      - https://github.com/traefik/traefik-helm-chart/blob/v33.0.0/traefik/templates/_podtemplate.tpl
      - https://github.com/traefik/traefik-helm-chart/blob/v34.2.0/traefik/templates/_podtemplate.tpl
  - since: "36.0.0"
    old: globalArguments
    remedy: >-
      Set global.checkNewVersion and global.sendAnonymousUsage in its place, and move any
      other flag to additionalArguments.
    schema_from: "39.0.0"
    example: {globalArguments: [--ping=true, --api.debug=true]}
    sources: *s2
  - since: "38.0.0"
    old: providers.knative.labelselector
    new: providers.knative.labelSelector
    schema_from: "38.0.0"
    proven_from: "37.3.0"
    example:
      experimental: {knative: true}
      providers: {knative: {enabled: true, labelselector: a=b}}
    sources: &s11
      - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
      - https://github.com/traefik/traefik-helm-chart/blob/v38.0.0/traefik/templates/_podtemplate.tpl
  - since: "38.0.0"
    old: providers.kubernetesGateway.labelselector
    new: providers.kubernetesGateway.labelSelector
    schema_from: "38.0.0"
    proven_from: "30.0.0"
    example: {providers: {kubernetesGateway: {enabled: true, labelselector: a=b}}}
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
    schema_from: "39.0.0"
    example: {ports: {websecure: {middlewares: [shop-auth@kubernetescrd]}}}
    sources: &s12
      - https://github.com/traefik/traefik-helm-chart/blob/v41.3.0/traefik/Changelog.md
      - https://github.com/traefik/traefik-helm-chart/blob/v39.0.0/traefik/templates/_podtemplate.tpl
  - since: "39.0.0"
    old: ports.*.redirections
    new: ports.*.http.redirections
    schema_from: "39.0.0"
    proven_from: "34.0.0"
    example: {ports: {web: {redirections: {entryPoint: {to: websecure, scheme: https}}}}}
    sources: *s12
  - since: "39.0.0"
    old: ports.*.tls
    new: ports.*.http.tls
    schema_from: "39.0.0"
    example: {ports: {websecure: {tls: {enabled: true, certResolver: main, options: strict}}}}
    sources: *s12
  - since: "40.0.0"
    old: providers.kubernetesIngressNginx
    new: providers.kubernetesIngressNGINX
    remedy: >-
      RKE2 takes the old spelling again from v1.33.13+rke2r2, v1.34.10, v1.35.7 and v1.36.3,
      as a deprecated one.
    schema_from: "40.0.0"
    proven_from: "37.4.0"
    example: {providers: {kubernetesIngressNginx: {enabled: true, ingressClass: old}}}
    sources: &s13
      - https://github.com/traefik/traefik-helm-chart/blob/v40.1.0/traefik/templates/_podtemplate.tpl
      - https://github.com/rancher/rke2/issues/10677
      - https://github.com/rancher/rke2-charts/tree/262e21a4d308/packages/rke2-traefik
  - since: "40.0.0"
    old: service.externalIPs
    new: service.spec.externalIPs
    example: {service: {externalIPs: [192.0.2.1]}}
    sources: &s14
      - https://github.com/traefik/traefik-helm-chart/blob/v39.0.7/traefik/templates/_service.tpl
      - https://github.com/traefik/traefik-helm-chart/blob/v40.1.0/traefik/templates/_service.tpl
  - since: "40.0.0"
    old: service.ipFamilies
    new: service.spec.ipFamilies
    example: {service: {ipFamilies: [IPv6]}}
    sources: *s14
  - since: "40.0.0"
    old: service.ipFamilyPolicy
    new: service.spec.ipFamilyPolicy
    example: {service: {ipFamilyPolicy: PreferDualStack}}
    sources: *s14
  - since: "40.0.0"
    old: service.loadBalancerClass
    new: service.spec.loadBalancerClass
    proven_from: "23.1.0"
    example: {service: {loadBalancerClass: a}}
    sources: *s14
  - since: "40.0.0"
    old: service.type
    new: service.spec.type
    example: {service: {type: NodePort}}
    sources: *s14
  - since: "40.0.0"
    old: service.loadBalancerSourceRanges
    remedy: >-
      If the Service is a LoadBalancer, move the list under service.spec. Otherwise that
      Service is open to every address.
    example: {service: {loadBalancerSourceRanges: [192.0.2.0/24]}}
    sources: *s14
  - since: "40.0.0"
    old: service.additionalServices.*.externalIPs
    new: service.additionalServices.*.spec.externalIPs
    proven_from: "27.0.0"
    example:
      ports: {web: {expose: {inner: true}}}
      service: {additionalServices: {inner: {single: true, externalIPs: [192.0.2.1]}}}
    sources: *s14
  - since: "40.0.0"
    old: service.additionalServices.*.ipFamilies
    new: service.additionalServices.*.spec.ipFamilies
    proven_from: "27.0.0"
    example:
      ports: {web: {expose: {inner: true}}}
      service: {additionalServices: {inner: {single: true, ipFamilies: [IPv6]}}}
    sources: *s14
  - since: "40.0.0"
    old: service.additionalServices.*.ipFamilyPolicy
    new: service.additionalServices.*.spec.ipFamilyPolicy
    proven_from: "27.0.0"
    example:
      ports: {web: {expose: {inner: true}}}
      service: {additionalServices: {inner: {single: true, ipFamilyPolicy: PreferDualStack}}}
    sources: *s14
  - since: "40.0.0"
    old: service.additionalServices.*.loadBalancerClass
    new: service.additionalServices.*.spec.loadBalancerClass
    proven_from: "27.0.0"
    example:
      ports: {web: {expose: {inner: true}}}
      service: {additionalServices: {inner: {single: true, loadBalancerClass: a}}}
    sources: *s14
  - since: "40.0.0"
    old: service.additionalServices.*.type
    new: service.additionalServices.*.spec.type
    proven_from: "27.0.0"
    example:
      ports: {web: {expose: {inner: true}}}
      service: {additionalServices: {inner: {single: true, type: NodePort}}}
    sources: *s14
  - since: "40.0.0"
    old: service.additionalServices.*.loadBalancerSourceRanges
    remedy: >-
      If the Service is a LoadBalancer, move the list under its spec. Otherwise that Service
      is open to every address.
    example:
      ports: {web: {expose: {inner: true}}}
      service: {additionalServices: {inner: {single: true, loadBalancerSourceRanges: [192.0.2.0/24]}}}
    sources: *s14
  - since: "41.0.0"
    old: logs.general
    new: log
    schema_from: "41.0.0"
    example: {logs: {general: {level: DEBUG, format: json}}}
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
    schema_from: "41.0.0"
    example:
      logs:
        access:
          enabled: true
          filters: {statuscodes: "500", retryattempts: true, minduration: 9ms}
          fields:
            general: {defaultmode: drop, names: {ClientHost: keep}}
            headers: {defaultmode: keep}
    sources: *s15
  - since: "41.0.0"
    old: providers.file.content
    form: scalar
    remedy: Write it as a mapping, and not as text.
    schema_from: "41.0.0"
    example: {providers: {file: {enabled: true, content: "http: {}"}}}
    sources: *s15
