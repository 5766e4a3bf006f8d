from: "1.33"
to: "1.34"
before: |
  apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata: {name: velero, namespace: backups}
  spec:
    chart:
      spec:
        chart: velero
        version: 11.4.0
        sourceRef: {kind: HelmRepository, name: vmware-tanzu}
    values:
      deployNodeAgent: true
