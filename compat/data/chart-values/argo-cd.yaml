publishers: [argoproj, argo]
proven_from: "4.0.0"
proven_to: "10.1.1"
changes:
  - since: "5.0.0"
    old: server.additionalApplications
    remedy: >-
      Move them to the chart argocd-apps. First annotate each Application with
      helm.sh/resource-policy=keep, or Helm deletes it.
    example:
      server:
        additionalApplications: [{name: shop, project: a, source: {path: a}, destination: {name: a}}]
    sources: &v5
      - https://github.com/argoproj/argo-helm/blob/argo-cd-5.0.0/charts/argo-cd/README.md
  - since: "5.0.0"
    old: server.additionalProjects
    remedy: >-
      Move them to the chart argocd-apps. First annotate each AppProject with
      helm.sh/resource-policy=keep, or Helm deletes it.
    example: {server: {additionalProjects: [{name: shop, description: a}]}}
    sources: *v5
  - since: "5.0.0"
    old: configs.repositoryCredentials
    remedy: Declare them under configs.credentialTemplates or configs.repositories.
    example: {configs: {repositoryCredentials: {key: a}}}
    sources: *v5
  - since: "6.0.0"
    old: server.config
    new: configs.cm
    example: {server: {config: {url: "https://cd.example.com", admin.enabled: "false"}}}
    sources: &v6
      - https://github.com/argoproj/argo-helm/blob/argo-cd-6.0.0/charts/argo-cd/README.md
      - https://github.com/argoproj/argo-helm/tree/argo-cd-5.55.0/charts/argo-cd/templates
  - since: "6.0.0"
    old: server.configAnnotations
    new: configs.cm.annotations
    example: {server: {configAnnotations: {team: shop}}}
    sources: *v6
  - since: "6.0.0"
    old: server.rbacConfig
    new: configs.rbac
    example: {server: {rbacConfig: {policy.default: "role:readonly"}}}
    sources: *v6
  - since: "6.0.0"
    old: server.rbacConfigAnnotations
    new: configs.rbac.annotations
    example: {server: {rbacConfigAnnotations: {team: shop}}}
    sources: *v6
  - since: "6.0.0"
    old: server.rbacConfigCreate
    new: configs.rbac.create
    one_of: ["false"]
    example: {server: {rbacConfigCreate: false}}
    sources: *v6
  - since: "6.0.0"
    old: server.configEnabled
    new: configs.cm.create
    one_of: ["false"]
    example: {server: {configEnabled: false}}
    sources: *v6
  - since: "6.0.0"
    old: configs.gpgKeys
    new: configs.gpg.keys
    example: {configs: {gpgKeys: {4AEE18F8: key}}}
    sources: *v6
  - since: "6.0.0"
    old: configs.knownHosts.data.ssh_known_hosts
    new: configs.ssh.knownHosts
    example: {configs: {knownHosts: {data: {ssh_known_hosts: git.example.com ssh-ed25519 AAAA}}}}
    sources: *v6
  - since: "6.0.0"
    old: configs.tlsCerts.data
    new: configs.tls.certificates
    example: {configs: {tlsCerts: {data: {git.example.com: certificate}}}}
    sources: *v6
  - since: "6.0.0"
    old: configs.secret.argocdServerTlsConfig
    remedy: >-
      Use server.certificateSecret or server.certificate, which make the Secret argocd-server-tls.
    example: {configs: {secret: {argocdServerTlsConfig: {key: a, crt: b}}}}
    sources: *v6
  - since: "6.0.0"
    old: server.ingress.hosts
    remedy: Set server.ingress.hostname to the first host, and list the others under extraHosts.
    example: {server: {ingress: {hosts: [cd.example.com], enabled: true}}}
    sources: *v6
  - since: "6.0.0"
    old: server.ingress.paths
    harmless: [[/]]
    remedy: Set server.ingress.path to the one path of Argo CD.
    example: {server: {ingress: {paths: [/cd], enabled: true}}}
    sources: *v6
  - since: "6.0.0"
    old: server.ingressGrpc.hosts
    remedy: Set server.ingressGrpc.hostname to the first host, and list the others under extraHosts.
    example: {server: {ingressGrpc: {hosts: [grpc.example.com], enabled: true}}}
    sources: *v6
  - since: "6.0.0"
    old: controller.args
    remedy: Set each of them under configs.params.
    example: {controller: {args: {statusProcessors: "50"}}}
    sources: *v6
  - since: "6.0.0"
    old: controller.logLevel
    harmless: [info]
    remedy: Set controller.log.level under configs.params.
    example: {controller: {logLevel: debug}}
    sources: *v6
  - since: "6.0.0"
    old: controller.logFormat
    harmless: [text]
    remedy: Set controller.log.format under configs.params.
    example: {controller: {logFormat: json}}
    sources: *v6
  - since: "6.0.0"
    old: server.logLevel
    harmless: [info]
    remedy: Set server.log.level under configs.params.
    example: {server: {logLevel: debug}}
    sources: *v6
  - since: "6.0.0"
    old: server.logFormat
    harmless: [text]
    remedy: Set server.log.format under configs.params.
    example: {server: {logFormat: json}}
    sources: *v6
  - since: "6.0.0"
    old: repoServer.logLevel
    harmless: [info]
    remedy: Set reposerver.log.level under configs.params.
    example: {repoServer: {logLevel: debug}}
    sources: *v6
  - since: "6.0.0"
    old: repoServer.logFormat
    harmless: [text]
    remedy: Set reposerver.log.format under configs.params.
    example: {repoServer: {logFormat: json}}
    sources: *v6
  - since: "6.9.0"
    old: applicationSet.enabled
    one_of: ["false"]
    remedy: Remove it. The chart now always installs the ApplicationSet controller.
    example: {applicationSet: {enabled: false}}
    sources:
      - https://github.com/argoproj/argo-helm/blob/argo-cd-10.1.1/charts/argo-cd/README.md
  - since: "7.0.0"
    old: configs.clusterCredentials
    form: list
    remedy: Write it as a mapping, with each cluster's name as its key.
    example:
      configs:
        clusterCredentials: [{name: shop, server: "https://shop.example.com", config: {a: b}}]
    sources:
      - https://github.com/argoproj/argo-helm/blob/argo-cd-7.0.0/charts/argo-cd/README.md
