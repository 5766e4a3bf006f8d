name: cert-manager
sources:
  - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/installation/upgrade.md
  - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.12.md
images:
  - cert-manager-controller
  - cert-manager-webhook
  - cert-manager-cainjector
  - cert-manager-acmesolver
  - cert-manager-ctl
  - cert-manager-startupapicheck
charts:
  - name: cert-manager
    publishers: [jetstack, cert-manager]
    index: https://charts.jetstack.io/index.yaml
  - {name: cert-manager, publishers: [stable, kubernetes-charts]}
owners: [cert-manager, jetstack, kubernetes]
rule: one-minor
stops: [{first: "0.11", last: "0.11"}, {first: "1.0", last: "1.5"}]
jumps: [["1.12", "1.17"]]
repository: https://github.com/cert-manager/cert-manager
endoflife: cert-manager
releases:
  - version: "0.5.2"
    rancher: "<2.5.4"
  - version: "0.6.2"
    rancher: "<2.5.4"
    windows:
      - {kind: manifest, max: "1.21", sources: &s1 ["https://github.com/cert-manager/cert-manager", "https://github.com/kubernetes/website/tree/01d82c5662e3/content/en/docs/reference/using-api/deprecation-guide.md"]}
  - version: "0.7.2"
    rancher: "<2.5.4"
    windows:
      - {kind: manifest, max: "1.21", sources: *s1}
  - version: "0.8.1"
    rancher: "<2.5.4"
    windows:
      - {kind: manifest, max: "1.21", sources: *s1}
  - version: "0.9.1"
    rancher: "<2.8"
    windows:
      - {kind: manifest, max: "1.21", sources: *s1}
  - version: "0.10.1"
    rancher: "<2.8"
    windows:
      - {kind: manifest, max: "1.21", sources: *s1}
  - version: "0.11.1"
    rancher: "<2.8"
    windows:
      - {kind: supported, min: "1.9", max: "1.21", sources: &s2 ["https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/README.md"]}
      - {kind: manifest, max: "1.21", sources: *s1}
  - version: "0.12.0"
    rancher: "<2.8"
    windows:
      - {kind: supported, min: "1.11", max: "1.21", sources: *s2}
      - {kind: manifest, max: "1.21", sources: *s1}
  - version: "0.13.1"
    rancher: "<2.8"
    windows:
      - {kind: supported, min: "1.11", max: "1.21", sources: *s2}
      - {kind: manifest, max: "1.21", sources: *s1}
  - version: "0.14.3"
    rancher: "<2.8"
    windows:
      - {kind: supported, min: "1.11", max: "1.21", sources: *s2}
      - {kind: manifest, max: "1.21", sources: *s1}
  - version: "0.15.2"
    rancher: "<2.8"
    windows:
      - {kind: supported, min: "1.11", max: "1.21", sources: *s2}
  - version: "0.16.1"
    rancher: "<2.8"
    windows:
      - {kind: supported, min: "1.11", max: "1.21", sources: *s2}
  - version: "1.0.4"
    windows:
      - {kind: supported, min: "1.11", max: "1.21", sources: *s2}
  - version: "1.1.1"
    windows:
      - {kind: supported, min: "1.11", max: "1.21", sources: *s2}
  - version: "1.2.0"
    windows:
      - {kind: supported, min: "1.16", max: "1.21", sources: *s2}
  - version: "1.3.3"
    windows:
      - {kind: supported, min: "1.16", max: "1.21", sources: *s2}
  - version: "1.4.4"
    windows:
      - {kind: supported, min: "1.16", max: "1.21", sources: *s2}
  - version: "1.5.5"
    windows:
      - {kind: supported, min: "1.16", max: "1.22", sources: *s2}
  - version: "1.6.3"
    rancher: ">=v2.4.9"
    windows:
      - {kind: supported, min: "1.17", max: "1.22", sources: *s2}
  - version: "1.7.3"
    rancher: ">=v2.4.9"
    windows:
      - {kind: supported, min: "1.18", max: "1.23", sources: *s2}
  - version: "1.8.2"
    rancher: ">=v2.4.9"
    windows:
      - {kind: supported, min: "1.19", max: "1.24", sources: *s2}
  - version: "1.9.2"
    rancher: ">=v2.4.9"
    windows:
      - {kind: supported, min: "1.20", max: "1.24", sources: *s2}
      - {kind: chart, min: "1.19", sources: &s3 ["https://github.com/cert-manager/cert-manager"]}
  - version: "1.10.2"
    rancher: ">=v2.4.9"
    windows:
      - {kind: supported, min: "1.20", max: "1.26", sources: *s2}
      - {kind: chart, min: "1.20", sources: *s3}
  - version: "1.11.5"
    rancher: ">=v2.4.9"
    windows:
      - {kind: supported, min: "1.21", max: "1.27", sources: *s2}
      - {kind: chart, min: "1.21", sources: *s3}
  - version: "1.12.17"
    rancher: ">=v2.4.9"
    windows:
      - {kind: supported, min: "1.22", max: "1.32", sources: *s2}
      - {kind: chart, min: "1.22", sources: *s3}
  - version: "1.13.6"
    rancher: ">=v2.4.9"
    windows:
      - {kind: supported, min: "1.21", max: "1.27", sources: *s2}
      - {kind: chart, min: "1.22", sources: *s3}
  - version: "1.14.7"
    rancher: ">=v2.4.9"
    windows:
      - {kind: supported, min: "1.24", max: "1.31", sources: *s2}
      - {kind: chart, min: "1.22", sources: *s3}
  - version: "1.15.5"
    rancher: ">=v2.4.9"
    windows:
      - {kind: supported, min: "1.25", max: "1.32", sources: *s2}
      - {kind: chart, min: "1.22", sources: *s3}
  - version: "1.16.5"
    rancher: ">=v2.4.9"
    windows:
      - {kind: supported, min: "1.25", max: "1.32", sources: *s2}
      - {kind: chart, min: "1.22", sources: *s3}
  - version: "1.17.4"
    rancher: ">=v2.4.9"
    windows:
      - {kind: supported, min: "1.29", max: "1.33", sources: *s2}
      - {kind: chart, min: "1.22", sources: *s3}
  - version: "1.18.6"
    rancher: ">=v2.4.9"
    windows:
      - {kind: supported, min: "1.29", max: "1.33", sources: *s2}
      - {kind: chart, min: "1.22", sources: *s3}
  - version: "1.19.6"
    rancher: ">=v2.4.9"
    windows:
      - {kind: supported, min: "1.31", max: "1.35", sources: *s2}
      - {kind: chart, min: "1.22", sources: *s3}
  - version: "1.20.3"
    rancher: ">=v2.4.9"
    windows:
      - {kind: supported, min: "1.32", max: "1.35", sources: *s2}
      - {kind: chart, min: "1.22", sources: *s3}
  - version: "1.21.1"
    rancher: ">=v2.4.9"
    windows:
      - {kind: supported, min: "1.33", max: "1.36", sources: *s2}
      - {kind: chart, min: "1.22", sources: *s3}
changes:
  - version: "0.6.0"
    what: The Helm chart stops installing the CRDs.
    remedy: Run kubectl apply on the CRD manifest first, then upgrade the chart.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-0.5-0.6.md
  - version: "0.8.0"
    what: >-
      ACME solvers are now configured on the Issuer rather than on each Certificate. Version 0.11
      drops the per-Certificate form.
    remedy: >-
      Rewrite what each Certificate has in spec.acme as entries in its Issuer's spec.acme.solvers.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-0.7-0.8.md
  - version: "0.9.0"
    what: The Deployments move from apps/v1beta1 to apps/v1, and cannot be upgraded in place.
    remedy: >-
      Delete its three Deployments just before the upgrade. Their names differ if the Helm release
      is not called cert-manager. No certificate is issued until the new version runs.
    due: before
    command: |-
      kubectl delete deployment --namespace NAMESPACE cert-manager cert-manager-cainjector cert-manager-webhook
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-0.8-0.9.md
  - version: "0.10.0"
    what: The webhook now sets up TLS for itself.
    remedy: >-
      If you install from static manifests, clean up once the upgrade is done: remove the webhook's
      Issuers and Certificates, and the APIService v1beta1.admission.certmanager.k8s.io.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-0.9-0.10.md
  - version: "0.11.0"
    what: >-
      The API moves from certmanager.k8s.io/v1alpha1 to cert-manager.io/v1alpha2, and the
      annotations get new names. cert-manager has to be uninstalled and installed again.
    remedy: >-
      Move your ACME Issuers to spec.acme.solvers, and back up the objects and the Secrets that your
      Issuers name. Uninstall cert-manager and its old CRDs, install the new release, and restore
      the objects under the new apiVersion. On Ingresses that are not in these files, change the
      prefix certmanager.k8s.io/ to cert-manager.io/, but change acme-http01-edit-in-place and
      acme-http01-ingress-class to acme.cert-manager.io/http01-edit-in-place and
      acme.cert-manager.io/http01-ingress-class. Drop acme-challenge-type and acme-dns01-provider.
    due: before
    command: |-
      kubectl get --all-namespaces --output yaml \
        issuers.certmanager.k8s.io,clusterissuers.certmanager.k8s.io,certificates.certmanager.k8s.io \
        > cert-manager-backup.yaml
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-0.10-0.11.md
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/devops-tips/backup.md
  - version: "0.12.0"
    what: >-
      Kubernetes authentication to Vault now expects the mount path in full. The webhook also stops
      using an APIService.
    remedy: >-
      Write the path out, for example /v1/auth/kubernetes in place of kubernetes. If you install
      from static manifests, also remove the APIService v1beta1.webhook.cert-manager.io.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-0.11-0.12.md
  - version: "0.14.0"
    what: The Deployments get new selectors, which Kubernetes does not let an upgrade change.
    remedy: >-
      Delete its three Deployments just before the upgrade. Their names differ if the Helm release
      is not called cert-manager. No certificate is issued until the new version runs.
    due: before
    command: |-
      kubectl delete deployment --namespace NAMESPACE cert-manager cert-manager-cainjector cert-manager-webhook
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-0.13-0.14.md
  - version: "0.14.0"
    what: cert-manager can no longer run without its webhook.
    remedy: >-
      Turn the webhook on. On Kubernetes 1.14 or earlier, install from cert-manager-legacy.yaml.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-0.13-0.14.md
  - version: "0.15.0"
    what: The repository stops carrying 00-crds.yaml, and the chart has a new installCRDs value.
    remedy: >-
      Download the CRDs from the assets of the release. Leave installCRDs off if you applied the
      existing CRDs manually.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-0.14-0.15.md
  - version: "0.16.0"
    what: Old releases of kubectl hang when they apply these CRDs a second time.
    remedy: >-
      Use kubectl 1.16.14, 1.17.11, 1.18.8 or later. If you set installCRDs, use Helm 3.3.1 or
      later.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-0.15-0.16.md
  - version: "1.0.0"
    what: >-
      This release adds the cert-manager.io/v1 API. Clusters on Kubernetes 1.15 or earlier are
      limited to the legacy manifests, which serve just one API version.
    remedy: >-
      Upgrade Kubernetes to 1.16 beforehand if you can; if not, take a backup, uninstall, convert
      your resources to v1 and install again. If you set installCRDs, run at least Helm 3.3.1.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-0.16-1.0.md
  - version: "1.2.0"
    what: Releases no longer include legacy manifests.
    remedy: >-
      If the new CRDs will not apply on top of the legacy ones, take a backup and install them with
      kubectl replace.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.1-1.2.md
  - version: "1.2.0"
    what: The chart upgrades the CRDs only if installCRDs or crds.enabled is true.
    remedy: If you installed the CRDs apart from the chart, apply the new ones before the upgrade.
    each_minor: true
    is_about_crds: true
    command: |-
      kubectl apply -f https://github.com/cert-manager/cert-manager/releases/download/vVERSION/cert-manager.crds.yaml
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/installation/upgrade.md
  - version: "1.3.0"
    what: The Venafi Cloud issuer no longer takes a UUID as its zone.
    remedy: >-
      If you use that issuer, write the zone as the application name, a backslash and the alias of
      the issuing template.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.2-1.3.md
  - version: "1.6.0"
    what: >-
      v1alpha2, v1alpha3 and v1beta1 are no longer served. Objects that a release before 1.0 stored
      in etcd have to be rewritten as v1 first.
    remedy: >-
      Apply your manifests as cert-manager.io/v1, then migrate the stored objects. Use cmctl 1.7 or
      later, which acts on kubectl's current context. It changes nothing if all objects are stored
      as v1.
    due: before
    command: |-
      cmctl upgrade migrate-api-version
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.5-1.6.md
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/remove-deprecated-apis.md
  - version: "1.7.0"
    what: >-
      The CRDs lose v1alpha2, v1alpha3 and v1beta1, so v1 has to be the only stored version of each
      CRD.
    remedy: >-
      Migrate the stored objects, unless you did that for 1.6. Use cmctl 1.7 or later, which acts on
      kubectl's current context. It changes nothing if all objects are stored as v1.
    due: before
    command: |-
      cmctl upgrade migrate-api-version
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.6-1.7.md
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/remove-deprecated-apis.md
  - version: "1.8.0"
    what: cert-manager now checks the value of spec.privateKey.rotationPolicy on Certificates.
    remedy: >-
      Wherever spec.privateKey.rotationPolicy is set, make sure it is either Never or Always.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.7-1.8.md
  - version: "1.8.0"
    what: >-
      The experimental Gateway API support moves from v1alpha1 to v1alpha2. With the ServerSideApply
      feature gate, older Challenges are not cleaned up.
    remedy: >-
      If you use Gateways, create them again as v1alpha2, and replace labels with parentRefs in each
      gatewayHTTPRoute solver. If you use that feature gate, delete all Challenges before the
      upgrade.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.7-1.8.md
  - version: "1.11.0"
    what: The experimental Gateway API support moves to v1beta1.
    remedy: If you have turned it on, install Gateway API CRDs that serve v1beta1 first.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.10-1.11.md
  - version: "1.13.0"
    what: The chart stops passing its featureGates value on to the webhook.
    remedy: List the feature gates that the webhook needs under webhook.featureGates.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.12.md
  - version: "1.13.0"
    what: Upgrading from an early patch release of 1.12 can reissue some certificates.
    remedy: Run 1.12.17 before this step. To plan that, add --via cert-manager=1.12.17.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.12.md
  - version: "1.14.0"
    what: A new image, startupapicheck, takes over from ctl for the check at start-up.
    remedy: Add startupapicheck to your image mirror, and adjust any image overrides to match.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.13-1.14.md
  - version: "1.15.0"
    what: >-
      A flag now turns on Gateway API support. In the chart, crds.enabled and crds.keep replace
      installCRDs.
    remedy: >-
      Pass --enable-gateway-api where you used the ExperimentalGatewayAPISupport feature gate. Set
      crds.enabled: true where you had installCRDs: true.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.14-1.15.md
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/release-notes/release-notes-1.15.md
  - version: "1.16.0"
    what: The chart now validates the values you give it with a schema.
    remedy: Remove mistyped and unknown keys from your Helm values.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.15-1.16.md
  - version: "1.16.0"
    what: >-
      The Venafi issuer can fail to renew if the duration is outside the policy of the CA, or if it
      logs in to TPP with a password.
    remedy: If you use that issuer, check both against the release notes before the upgrade.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.15-1.16.md
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/release-notes/release-notes-1.16.md
  - version: "1.17.0"
    what: Certificates with RSA keys of 3072 or 4096 bits are now signed with SHA-384 or SHA-512.
    remedy: >-
      Check that their clients accept those hashes. Stop setting the ValidateCAA feature gate, which
      is removed in 1.18.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.16-1.17.md
  - version: "1.18.0"
    what: >-
      By default rotationPolicy is now Always, where it was Never. revisionHistoryLimit, which had
      no default, now defaults to 1.
    remedy: >-
      On each Certificate whose private key must not change, set spec.privateKey.rotationPolicy:
      Never.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.17-1.18.md
  - version: "1.18.0"
    what: >-
      HTTP-01 challenges now use pathType Exact. ingress-nginx 1.12.0 to 1.12.5, 1.13.0 and 1.13.1
      refuse those Ingresses by default, so certificates are not renewed.
    remedy: >-
      Upgrade ingress-nginx to 1.12.6, 1.13.2 or later first, or set
      config.featureGates.ACMEHTTP01IngressPathTypeExact: false in the values of cert-manager.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/release-notes/release-notes-1.18.md
  - version: "1.19.0"
    what: The metrics of the ACME client lose the label path, and get the label action.
    remedy: Change dashboards and alerts that use path.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.18-1.19.md
  - version: "1.19.6"
    what: >-
      The cert-manager-edit role no longer lets users create Challenges, or create or change Orders.
      In 1.20 this applies from 1.20.3.
    remedy: If a tool of yours writes those objects itself, give it a role of its own.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.18-1.19.md
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.19-1.20.md
  - version: "1.21.0"
    what: >-
      The chart drops three monitoring values. It also stops granting the controller the right to
      create tokens for the ServiceAccount it runs as.
    remedy: >-
      Take prometheus.servicemonitor.targetPort, prometheus.servicemonitor.path and
      prometheus.podmonitor.path out of your values. If any serviceAccountRef points at the
      controller's account, add your own rule allowing create on serviceaccounts/token.
    sources:
      - https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading/upgrading-1.20-1.21.md
