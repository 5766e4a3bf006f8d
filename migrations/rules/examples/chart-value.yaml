from: v1.35.5+k3s1
to: v1.35.6+k3s1
before: |
  apiVersion: helm.cattle.io/v1
  kind: HelmChartConfig
  metadata: {name: traefik, namespace: kube-system}
  spec:
    valuesContent: |
      providers:
        kubernetesIngressNginx:
          enabled: true
after: |
  apiVersion: helm.cattle.io/v1
  kind: HelmChartConfig
  metadata: {name: traefik, namespace: kube-system}
  spec:
    valuesContent: |
      providers:
        kubernetesIngressNGINX:
          enabled: true
