# Where each project keeps its CRDs. compat/importers/crds.py reads these into addon-apis.json.
cert-manager:
  repository: https://github.com/cert-manager/cert-manager
  first: "0.6"
  paths: [deploy/crds, deploy/manifests/00-crds.yaml, deploy/charts/cert-manager/crds]
  groups: [cert-manager.io, certmanager.k8s.io]
external-secrets:
  repository: https://github.com/external-secrets/external-secrets
  first: "0.5"
  paths: [deploy/crds/bundle.yaml]
  groups: [external-secrets.io]
flux:
  repository: https://github.com/fluxcd/flux2
  first: "0.36"
  pins: manifests/bases
  paths: [config/crd/bases]
  groups: [fluxcd.io]
gateway-api:
  repository: https://github.com/kubernetes-sigs/gateway-api
  first: "0.5"
  paths: [config/crd/standard]
  optional: {config/crd/experimental: the experimental channel}
  groups: [gateway.networking.k8s.io, gateway.networking.x-k8s.io]
istio:
  repository: https://github.com/istio/api
  first: "1.7"
  paths: [kubernetes/customresourcedefinitions.gen.yaml]
  groups: [istio.io]
kyverno:
  repository: https://github.com/kyverno/kyverno
  first: "1.5"
  paths: [config/crds, definitions/crds]
  groups: [kyverno.io]
longhorn:
  repository: https://github.com/longhorn/longhorn
  first: "0.8"
  paths: [deploy/longhorn.yaml]
  groups: [longhorn.io]
metallb:
  repository: https://github.com/metallb/metallb
  first: "0.13"
  paths: [config/crd/bases]
  groups: [metallb.io]
prometheus-operator:
  repository: https://github.com/prometheus-operator/prometheus-operator
  first: "0.38"
  paths: [example/prometheus-operator-crd]
  optional: {example/prometheus-operator-crd-full: the full set of CRDs}
  groups: [monitoring.coreos.com]
traefik:
  repository: https://github.com/traefik/traefik
  first: "2.2"
  paths:
    - docs/content/reference/dynamic-configuration/kubernetes-crd-definition-v1.yml
    - docs/content/reference/dynamic-configuration
  groups: [traefik.io, traefik.containo.us]
  moved_groups: {traefik.containo.us: traefik.io}
velero:
  repository: https://github.com/vmware-tanzu/velero
  first: "1.4"
  paths: [config/crd, pkg/generated/crds/manifests]
  groups: [velero.io]
