name: argo-cd
provides: delivery
sources:
  - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/
images: [argocd]
charts:
  - name: argo-cd
    publishers: [argoproj]
    index: https://argoproj.github.io/argo-helm/index.yaml
owners: [argoproj]
repository: https://github.com/argoproj/argo-cd
endoflife: argo-cd
releases:
  - version: "2.0.5"
    windows:
      - {kind: tested, min: "1.16", max: "1.20", sources: ["https://github.com/argoproj/argo-cd/tree/v2.0.5/.github/workflows/ci-build.yaml"]}
  - version: "2.1.16"
    windows:
      - {kind: tested, min: "1.17", max: "1.21", sources: ["https://github.com/argoproj/argo-cd/tree/v2.1.16/.github/workflows/ci-build.yaml"]}
  - version: "2.2.16"
    windows:
      - {kind: tested, min: "1.19", max: "1.21", sources: ["https://github.com/argoproj/argo-cd/tree/v2.2.16/.github/workflows/ci-build.yaml"]}
  - version: "2.3.17"
    windows:
      - {kind: tested, min: "1.21", max: "1.23", sources: ["https://github.com/argoproj/argo-cd/tree/v2.3.17/.github/workflows/ci-build.yaml"]}
  - version: "2.4.28"
    windows:
      - {kind: tested, min: "1.21", max: "1.23", sources: ["https://github.com/argoproj/argo-cd/tree/v2.4.28/.github/workflows/ci-build.yaml"]}
  - version: "2.5.22"
    windows:
      - {kind: tested, min: "1.22", max: "1.24", sources: ["https://github.com/argoproj/argo-cd/tree/v2.5.22/.github/workflows/ci-build.yaml"]}
  - version: "2.6.15"
    windows:
      - {kind: tested, min: "1.22", max: "1.24", sources: &s1 ["https://github.com/argoproj/argo-cd"]}
  - version: "2.7.18"
    windows:
      - {kind: tested, min: "1.23", max: "1.26", sources: *s1}
  - version: "2.8.21"
    windows:
      - {kind: tested, min: "1.24", max: "1.27", sources: *s1}
  - version: "2.9.22"
    windows:
      - {kind: tested, min: "1.25", max: "1.28", sources: *s1}
  - version: "2.10.20"
    windows:
      - {kind: tested, min: "1.25", max: "1.28", sources: *s1}
  - version: "2.11.14"
    windows:
      - {kind: tested, min: "1.25", max: "1.29", sources: *s1}
  - version: "2.12.13"
    windows:
      - {kind: tested, min: "1.26", max: "1.29", sources: *s1}
  - version: "2.13.9"
    windows:
      - {kind: tested, min: "1.27", max: "1.30", sources: *s1}
  - version: "2.14.21"
    windows:
      - {kind: tested, min: "1.28", max: "1.31", sources: *s1}
  - version: "3.0.23"
    windows:
      - {kind: tested, min: "1.29", max: "1.32", sources: *s1}
  - version: "3.1.16"
    windows:
      - {kind: tested, min: "1.31", max: "1.34", sources: *s1}
  - version: "3.2.12"
    windows:
      - {kind: tested, min: "1.31", max: "1.34", sources: *s1}
  - version: "3.3.14"
    windows:
      - {kind: tested, min: "1.32", max: "1.35", sources: *s1}
  - version: "3.4.7"
    windows:
      - {kind: tested, min: "1.32", max: "1.35", sources: *s1}
  - version: "3.5.1"
    windows:
      - {kind: tested, min: "1.33", max: "1.36", sources: *s1}
changes:
  - version: "2.1.0"
    what: >-
      The bundled Kustomize moves to version 4, and the image is no longer published on Docker Hub.
    remedy: >-
      Pull from quay.io. In your build options, replace --load_restrictor=none with
      --load-restrictor LoadRestrictionsNone.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/1.8-2.0.md
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.0-2.1.md
  - version: "2.2.0"
    what: Helm no longer sends the credentials of a repository to another domain.
    remedy: >-
      Use --helm-pass-credentials for an Application whose chart is served from another domain.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.1-2.2.md
  - version: "2.3.0"
    what: Notifications and ApplicationSet become part of Argo CD, and the image loses Python.
    remedy: >-
      Remove your separate installs of those two from your manifests. Give a plugin that needs
      Python an image of its own.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.2-2.3.md
  - version: "2.4.0"
    what: >-
      Argo CD drops Ksonnet, Helm 2 and SSH servers that only sign with ssh-rsa. Sidecar plugins
      need a /tmp and an environment of their own. An RBAC rule for the resource * now grants exec.
    remedy: >-
      Test each Git server with ssh -oHostKeyAlgorithms=-ssh-rsa. Give each sidecar its own volume
      and variables, and review your RBAC rules.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.3-2.4.md
  - version: "2.4.0"
    what: Argo CD can no longer render this Ksonnet Application.
    remedy: Move the Application to another tool first.
    due: before
    when:
      - object: Application
        under: /spec/source
        key_matching: ^ksonnet$
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.3-2.4.md
  - version: "2.4.0"
    what: This Application asks for Helm 2, which Argo CD no longer has.
    remedy: Make its chart work with Helm 3, and remove spec.source.helm.version.
    due: before
    when:
      - object: Application
        under: /spec/source/helm
        key_matching: ^version$
        one_of: [v2]
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.3-2.4.md
  - version: "2.4.0"
    what: The variables that an Application passes to its plugin now get the prefix ARGOCD_ENV_.
    remedy: Make the plugin read the prefixed names first.
    due: before
    when:
      - object: Application
        under: /spec/source/plugin
        key_matching: ^env$
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.3-2.4.md
  - version: "2.4.12"
    what: >-
      Chart 5.0 stops creating server.additionalApplications and server.additionalProjects, so Helm
      deletes those objects. Chart 5.2 takes over the CRDs.
    remedy: >-
      If you come from an older chart, annotate those objects with helm.sh/resource-policy=keep and
      move them to the chart argocd-apps. Give the CRDs Helm's ownership label and annotations, as
      the chart's README shows.
    sources:
      - https://github.com/argoproj/argo-helm/tree/af0a9310bacb/charts/argo-cd/README.md
  - version: "2.5.0"
    what: >-
      Argo CD refuses a repository or chart with a symlink that leaves its root. An RBAC rule for
      the resource * now covers applicationsets.
    remedy: Remove such symlinks, and review your RBAC rules.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.4-2.5.md
  - version: "2.6.0"
    what: The API server refuses tokens that have no aud claim.
    remedy: >-
      If your OIDC provider sends none, set skipAudienceCheckWhenTokenHasNoAudience: true in
      oidc.config.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.5-2.6.md
  - version: "2.7.0"
    what: >-
      The bundled Kustomize moves to version 5, and the templates of deep links need a prefix such
      as resource.
    remedy: Build your overlays with Kustomize 5 first, and update your deep links.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.6-2.7.md
  - version: "2.8.0"
    what: Argo CD no longer runs config management plugins that are defined in argocd-cm.
    remedy: Turn each plugin in configManagementPlugins into a sidecar of the repo server first.
    due: before
    when:
      - object: ConfigMap
        named: [argocd-cm]
        under: /data
        key_matching: ^configManagementPlugins$
        if_absent: Look at the ConfigMap argocd-cm in the cluster.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.7-2.8.md
  - version: "2.8.0"
    what: The image loses entrypoint.sh, so pods do not start with the manifests of 2.6 or earlier.
    remedy: Upgrade the whole manifest or chart, and not only the image tag.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.7-2.8.md
  - version: "2.10.0"
    what: >-
      With managedNamespaceMetadata, a namespace loses the labels and annotations that were applied
      client-side.
    remedy: If you use that field, move those namespaces to server-side apply first.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.9-2.10.md
  - version: "2.10.1"
    what: Chart 6 drops server.config and server.rbacConfig, and reshapes the server's Ingress.
    remedy: >-
      Move those values to configs.cm and configs.rbac. Replace hosts with hostname, and paths with
      path.
    sources:
      - https://github.com/argoproj/argo-helm/tree/af0a9310bacb/charts/argo-cd/README.md
  - version: "2.11.3"
    what: In chart 7, configs.clusterCredentials is a mapping, where it was a list.
    remedy: If you set that value, rewrite it as a mapping.
    sources:
      - https://github.com/argoproj/argo-helm/tree/af0a9310bacb/charts/argo-cd/README.md
  - version: "2.12.0"
    what: >-
      A cluster Secret that names a project now serves only the Applications of that project. The
      redis-ha manifests pull from ECR.
    remedy: >-
      Remove project from each Secret that several projects or an ApplicationSet use. Allow the new
      registry.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.11-2.12.md
  - version: "3.0.0"
    what: Argo CD no longer reads repositories or their credentials from argocd-cm.
    remedy: >-
      First move the entries of repositories, repository.credentials and helm.repositories into
      Secrets.
    due: before
    when:
      - object: ConfigMap
        named: [argocd-cm]
        under: /data
        key_matching: ^(repositories|repository\.credentials|helm\.repositories)$
        if_absent: Look at the ConfigMap argocd-cm in the cluster.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.14-3.0.md
  - version: "3.0.0"
    what: >-
      RBAC now applies to logs, and a right to update or delete an Application no longer covers its
      resources. With Dex, users are known by federated_claims.user_id, and not by sub.
    remedy: Add rules for logs, update/* and delete/*, and rewrite rules that name a Dex subject.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.14-3.0.md
  - version: "3.0.0"
    what: >-
      Resources are tracked by annotation by default, and Endpoints, EndpointSlices and some other
      kinds are excluded. The nested selectors of an ApplicationSet always apply.
    remedy: >-
      Sync every Application after the upgrade, or set application.resourceTrackingMethod: label.
      Check resource.exclusions, and remove nested selectors that had no effect.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.14-3.0.md
  - version: "3.0.0"
    what: >-
      An Application with ApplyOutOfSyncOnly=true does not get the new tracking annotation, so its
      resources can be orphaned.
    remedy: >-
      Sync each such Application once in the web UI with that option off. That is not needed if
      argocd-cm sets application.resourceTrackingMethod and the method stays the same.
    due: after
    when:
      - object: Application
        under: /spec/syncPolicy/syncOptions
        key_matching: ^ApplyOutOfSyncOnly=true$
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/2.14-3.0.md
  - version: "3.1.0"
    what: The server now handles OIDC logins that use PKCE.
    remedy: >-
      If you set enablePKCEAuthentication, add Argo CD's /auth/callback to the redirect URIs at your
      provider.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/3.0-3.1.md
  - version: "3.2.0"
    what: The source hydrator no longer writes to the root of a repository.
    remedy: Set spec.sourceHydrator.syncSource.path to a subdirectory first.
    due: before
    when:
      - object: Application
        under: /spec/sourceHydrator/syncSource
        key_matching: ^path$
        one_of: ['', ., ./]
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/3.1-3.2.md
  - version: "3.2.0"
    what: >-
      A failed CronJob can now make its Application Degraded. Chart 9.1 changes the selector of the
      HAProxy in redis-ha.
    remedy: >-
      If the chart runs redis-ha, delete the Deployment argocd-redis-ha-haproxy with
      --cascade=orphan, and turn server-side diff off for the upgrade.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/3.1-3.2.md
      - https://github.com/argoproj/argo-helm/tree/af0a9310bacb/charts/argo-cd/README.md
  - version: "3.3.0"
    what: The ApplicationSet CRD is too large for a client-side apply.
    remedy: >-
      If Argo CD manages its own installation, set the sync option ServerSideApply=true on that
      Application first. With kubectl, pass --server-side --force-conflicts. helm upgrade needs
      nothing.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/3.2-3.3.md
  - version: "3.3.0"
    what: These manifests of Argo CD can now only be applied server-side.
    remedy: >-
      Apply them with kubectl apply --server-side --force-conflicts, or set ServerSideApply=true on
      the Application that syncs them.
    due: before
    when:
      - image: argocd
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/3.2-3.3.md
  - version: "3.3.3"
    what: A cluster's Kubernetes version is now written like v1.33.2, where it was 1.33.
    remedy: Update cluster generators that select on argocd.argoproj.io/kubernetes-version.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/3.3-3.4.md
  - version: "3.4.5"
    what: Chart 10 creates NetworkPolicies by default.
    remedy: >-
      Set global.networkPolicy.create: false if you write your own.
    sources:
      - https://github.com/argoproj/argo-helm/tree/af0a9310bacb/charts/argo-cd/README.md
  - version: "3.5.0"
    what: >-
      Charts are rendered with Helm 4, which reaches an OCI registry over plain HTTP only when told
      to. Impersonation now also covers what is done in the UI and the API.
    remedy: >-
      Register each such registry, including those of chart dependencies, with
      --insecure-oci-force-http. If you use impersonation, give its service accounts the rights for
      logs, events and actions.
    sources:
      - https://github.com/argoproj/argo-cd/tree/37ee0097cf85/docs/operator-manual/upgrading/3.4-3.5.md
