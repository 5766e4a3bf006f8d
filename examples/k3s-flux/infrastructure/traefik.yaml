# Values for the Traefik that K3s bundles. Its chart moves with each K3s release.
apiVersion: helm.cattle.io/v1
kind: HelmChartConfig
metadata:
  name: traefik
  namespace: kube-system
spec:
  valuesContent: |-
    deployment:
      replicas: 2
    ports:
      web:
        redirectTo:
          port: websecure
