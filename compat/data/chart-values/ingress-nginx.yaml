publishers: [kubernetes]
proven_from: "4.0.0"
proven_to: "4.15.1"
changes:
  - since: "4.6.0"
    old: controller.headers
    new: controller.proxySetHeaders
    example: {controller: {headers: {X-Team: shop}}}
    sources:
      - https://github.com/kubernetes/ingress-nginx/blob/helm-chart-4.5.2/charts/ingress-nginx/templates/controller-configmap-proxyheaders.yaml
  - since: "4.8.1"
    old: controller.admissionWebhooks.networkPolicyEnabled
    one_of: ["true"]
    remedy: Set controller.networkPolicy.enabled in its place, and compare the policies.
    example: {controller: {admissionWebhooks: {networkPolicyEnabled: true}}}
    sources:
      - https://github.com/kubernetes/ingress-nginx/tree/helm-chart-4.8.1/charts/ingress-nginx/templates
  - since: "4.12.0"
    old: controller.opentelemetry.enabled
    one_of: ["true"]
    remedy: Remove controller.opentelemetry. The module is built into the controller's image.
    example: {controller: {opentelemetry: {enabled: true}}}
    sources:
      - https://github.com/kubernetes/ingress-nginx/blob/helm-chart-4.12.0/changelog/controller-1.12.0.md
