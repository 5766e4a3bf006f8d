publishers: [jetstack, cert-manager]
proven_from: "1.15.5"
proven_to: "1.21.1"
changes:
  - since: "1.21.0"
    old: prometheus.podmonitor.path
    schema_from: "1.21.0"
    even_empty: true
    remedy: Remove it. The monitor now always scrapes /metrics.
    example: {prometheus: {podmonitor: {enabled: true, path: /other}}}
    sources: &monitors
      - https://github.com/cert-manager/cert-manager/tree/v1.21.0/deploy/charts/cert-manager
  - since: "1.21.0"
    old: prometheus.servicemonitor.path
    schema_from: "1.21.0"
    even_empty: true
    remedy: Remove it. The monitor now always scrapes /metrics.
    example: {prometheus: {servicemonitor: {enabled: true, path: /other}}}
    sources: *monitors
  - since: "1.21.0"
    old: prometheus.servicemonitor.targetPort
    schema_from: "1.21.0"
    even_empty: true
    remedy: Remove it. The monitor now always scrapes the port http-metrics.
    example: {prometheus: {servicemonitor: {enabled: true, targetPort: 9999}}}
    sources: *monitors
schema:
  since: "1.16.0"
  sources:
    - https://github.com/cert-manager/cert-manager/blob/v1.16.1/deploy/charts/cert-manager/values.schema.json
    - https://github.com/cert-manager/cert-manager/blob/v1.21.1/deploy/charts/cert-manager/values.schema.json
  keys:
    "": [acmesolver, affinity, approveSignerNames, automountServiceAccountToken, cainjector,
      clusterResourceNamespace, config, containerSecurityContext, crds, creator,
      deploymentAnnotations, disableAutoApproval, dns01RecursiveNameservers,
      dns01RecursiveNameserversOnly, enableCertificateOwnerRef, enableServiceLinks, enabled,
      extraArgs, extraContainers, extraEnv, extraObjects, featureGates, fullnameOverride, global,
      hostAliases, http_proxy, https_proxy, image, imageNamespace, imageRegistry, ingressShim,
      installCRDs, livenessProbe, maxConcurrentChallenges, nameOverride, namespace, networkPolicy,
      no_proxy, nodeSelector, podAnnotations, podDisruptionBudget, podDnsConfig, podDnsPolicy,
      podLabels, prometheus, replicaCount, resources, runtimeClassName, securityContext,
      serviceAccount, serviceAnnotations, serviceIPFamilies, serviceIPFamilyPolicy, serviceLabels,
      startupapicheck, strategy, tolerations, topologySpreadConstraints, volumeMounts, volumes,
      webhook]
    acmesolver: [image, runtimeClassName]
    acmesolver.image: [digest, name, pullPolicy, registry, repository, tag]
    cainjector: [affinity, automountServiceAccountToken, config, containerSecurityContext,
      deploymentAnnotations, enableServiceLinks, enabled, extraArgs, extraEnv, featureGates, image,
      networkPolicy, nodeSelector, podAnnotations, podDisruptionBudget, podLabels, replicaCount,
      resources, runtimeClassName, securityContext, serviceAccount, serviceAnnotations,
      serviceLabels, strategy, tolerations, topologySpreadConstraints, volumeMounts, volumes]
    cainjector.image: [digest, name, pullPolicy, registry, repository, tag]
    cainjector.podDisruptionBudget: [enabled, maxUnavailable, minAvailable,
      unhealthyPodEvictionPolicy]
    cainjector.serviceAccount: [annotations, automountServiceAccountToken, create, labels, name]
    crds: [enabled, keep]
    image: [digest, name, pullPolicy, registry, repository, tag]
    ingressShim: [defaultIssuerGroup, defaultIssuerKind, defaultIssuerName]
    podDisruptionBudget: [enabled, maxUnavailable, minAvailable, unhealthyPodEvictionPolicy]
    prometheus: [enabled, podmonitor, servicemonitor]
    prometheus.podmonitor: [annotations, enabled, endpointAdditionalProperties, honorLabels,
      interval, labels, namespace, path, prometheusInstance, scrapeTimeout]
    prometheus.servicemonitor: [annotations, enabled, endpointAdditionalProperties, honorLabels,
      interval, labels, namespace, path, prometheusInstance, scrapeTimeout, targetPort]
    serviceAccount: [annotations, automountServiceAccountToken, create, labels, name]
    startupapicheck: [affinity, automountServiceAccountToken, backoffLimit,
      containerSecurityContext, enableServiceLinks, enabled, extraArgs, extraEnv, image,
      jobAnnotations, nodeSelector, podAnnotations, podLabels, rbac, resources, runtimeClassName,
      securityContext, serviceAccount, timeout, tolerations, ttlSecondsAfterFinished, volumeMounts,
      volumes]
    startupapicheck.image: [digest, name, pullPolicy, registry, repository, tag]
    startupapicheck.rbac: [annotations]
    startupapicheck.serviceAccount: [annotations, automountServiceAccountToken, create, labels,
      name]
    webhook: [affinity, apiserverClientCertSubjects, automountServiceAccountToken, clientCAFile,
      config, containerSecurityContext, deploymentAnnotations, enableClientVerification,
      enableServiceLinks, extraArgs, extraEnv, featureGates, hostNetwork, image, livenessProbe,
      loadBalancerIP, mutatingWebhookConfiguration, mutatingWebhookConfigurationAnnotations,
      networkPolicy, nodeSelector, podAnnotations, podDisruptionBudget, podLabels, readinessProbe,
      replicaCount, resources, runtimeClassName, securePort, securityContext, serviceAccount,
      serviceAnnotations, serviceIPFamilies, serviceIPFamilyPolicy, serviceLabels, serviceType,
      strategy, timeoutSeconds, tolerations, topologySpreadConstraints, url,
      validatingWebhookConfiguration, validatingWebhookConfigurationAnnotations, volumeMounts,
      volumes]
    webhook.image: [digest, name, pullPolicy, registry, repository, tag]
    webhook.mutatingWebhookConfiguration: [namespaceSelector]
    webhook.networkPolicy: [egress, enabled, ingress]
    webhook.podDisruptionBudget: [enabled, maxUnavailable, minAvailable, unhealthyPodEvictionPolicy]
    webhook.serviceAccount: [annotations, automountServiceAccountToken, create, labels, name]
    webhook.validatingWebhookConfiguration: [namespaceSelector]
  added:
    "1.16.1": [enabled]
    "1.20.0": [acmesolver.image.name, cainjector.image.name, cainjector.networkPolicy,
      cainjector.podDisruptionBudget.unhealthyPodEvictionPolicy, extraContainers, image.name,
      imageNamespace, imageRegistry, networkPolicy, podDisruptionBudget.unhealthyPodEvictionPolicy,
      startupapicheck.image.name, webhook.apiserverClientCertSubjects, webhook.clientCAFile,
      webhook.enableClientVerification, webhook.image.name,
      webhook.podDisruptionBudget.unhealthyPodEvictionPolicy]
    "1.21.0": [acmesolver.runtimeClassName, cainjector.runtimeClassName, runtimeClassName,
      startupapicheck.runtimeClassName, startupapicheck.ttlSecondsAfterFinished,
      webhook.runtimeClassName]
