# Fields, annotations and flag values that a Kubernetes minor drops, ignores or refuses. The keys are
# described in compat/field_changes.py. Whole flags are in removals.yaml, and whole APIs in apis.json.
#
# `known` says how each fact is known. "Binaries" are real ones: an API server that was asked to create
# such an object, or a component that was started with such a value. "Notes" are the release notes of
# the minor in `since`. Binaries of 1.19, 1.26 to 1.28 and from 1.35 on were not at hand.

links:
  - &notes-1-16 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.16/release-notes-draft.md
  - &notes-1-17 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.17/release-notes-draft.md
  - &notes-1-18 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.18/release-notes-draft.md
  - &notes-1-19 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.19/release-notes-draft.md
  - &notes-1-20 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.20/release-notes-draft.md
  - &notes-1-21 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.21/release-notes/release-notes-draft.md
  - &notes-1-22 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.22/release-notes/release-notes-draft.md
  - &notes-1-23 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.23/release-notes/release-notes-draft.md
  - &notes-1-24 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.24/release-notes/release-notes-draft.md
  - &notes-1-25 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.25/release-notes/release-notes-draft.md
  - &notes-1-26 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.26/release-notes/release-notes-draft.md
  - &notes-1-27 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.27/release-notes/release-notes-draft.md
  - &notes-1-28 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.28/release-notes/release-notes-draft.md
  - &notes-1-29 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.29/release-notes/release-notes-draft.md
  - &notes-1-30 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.30/release-notes/release-notes-draft.md
  - &notes-1-31 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.31/release-notes/release-notes-draft.md
  - &notes-1-32 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.32/release-notes/release-notes-draft.md
  - &notes-1-33 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.33/release-notes/release-notes-draft.md
  - &notes-1-35 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.35/release-notes/release-notes-draft.md
  - &notes-1-36 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.36/release-notes/release-notes-draft.md
  - &notes-1-37 https://github.com/kubernetes/sig-release/blob/e8dfc80571dc/releases/release-1.37/release-notes/release-notes-draft.md
  - &types-1-20 https://github.com/kubernetes/api/blob/v0.20.0/core/v1/types.go
  - &types-1-21 https://github.com/kubernetes/api/blob/v0.21.0/core/v1/types.go
  - &types-1-22 https://github.com/kubernetes/api/blob/v0.22.0/core/v1/types.go
  - &types-1-28 https://github.com/kubernetes/api/blob/v0.28.0/networking/v1/types.go
  - &types-1-29 https://github.com/kubernetes/api/blob/v0.29.0/core/v1/types.go
  - &types-1-31 https://github.com/kubernetes/api/blob/v0.31.0/core/v1/types.go
  - &types-1-35 https://github.com/kubernetes/api/blob/v0.35.0/core/v1/types.go
  - &types-1-36 https://github.com/kubernetes/api/blob/v0.36.0/core/v1/types.go

fields:
  # Fields that are gone.
  - id: initializers
    since: "1.16"
    kinds: []
    paths: [metadata.initializers]
    outcome: removed
    remedy: Delete it. An admission webhook can do an initializer's work.
    known: Notes. Binaries; 1.15 takes it and 1.25 refuses it.
    sources: [*notes-1-16]
  - id: service-ip-family
    since: "1.20"
    kinds: [Service]
    paths: [spec.ipFamily]
    outcome: removed
    remedy: Delete it. To choose a family, list it in spec.ipFamilies from 1.20.
    known: Notes and the API's types. The binary of 1.25 refuses it.
    sources: [*notes-1-20, *types-1-20]
  - id: ephemeral-volume-read-only
    since: "1.21"
    kinds: [pod]
    paths: [spec.volumes.*.ephemeral.readOnly]
    outcome: removed
    remedy: Delete it, and set readOnly on the volume's mounts if you need that.
    known: The API's types. Binaries; 1.21 drops it and 1.25 refuses it.
    sources: [*types-1-21]
  - id: service-topology-keys
    since: "1.22"
    kinds: [Service]
    paths: [spec.topologyKeys]
    outcome: removed
    what: It no longer keeps traffic within a node or zone.
    remedy: >-
      Delete it. To keep traffic on the node, set spec.internalTrafficPolicy to Local. To keep it in
      the zone, use topology-aware routing.
    known: Notes and the API's types. Binaries; 1.21 takes it and 1.25 refuses it.
    sources: [*notes-1-22, *types-1-22]
  - id: cluster-name
    since: "1.25"
    kinds: []
    paths: [metadata.clusterName]
    outcome: removed
    remedy: Delete it. The server never stored it, so nothing else changes.
    known: Notes. Binaries; 1.21 takes it and 1.25 refuses it, also when it is empty.
    sources: [*notes-1-25]
  - id: network-policy-status
    since: "1.28"
    kinds: [NetworkPolicy]
    paths: [status]
    outcome: removed
    remedy: Delete it. It has no effect on the policy.
    known: Notes and the API's types. Binaries; 1.25 takes it and 1.29 refuses it.
    sources: [*notes-1-28, *types-1-28]
  - id: volume-claim-claims
    since: "1.29"
    kinds: [PersistentVolumeClaim]
    paths: [spec.resources.claims]
    outcome: removed
    remedy: Delete it.
    known: Notes and the API's types. The binary of 1.29 refuses it.
    sources: [*notes-1-29, *types-1-29]
  - id: resource-claim-source
    since: "1.31"
    kinds: [pod]
    paths: [spec.resourceClaims.*.source]
    outcome: removed
    remedy: With this step, move its resourceClaimName or resourceClaimTemplateName up one level.
    known: The API's types. Binaries; 1.29 takes it and 1.32 refuses it.
    sources: [*types-1-31]
  - id: pod-workload-reference
    since: "1.36"
    kinds: [pod]
    paths: [spec.workloadRef]
    outcome: removed
    remedy: Delete it. It belongs to the v1alpha1 Workload API, which PodGroup replaces in 1.36.
    known: Notes and the API's types.
    sources: [*notes-1-36, *types-1-36]

  # Annotations that stop working.
  - id: azure-mixed-protocols
    since: "1.21"
    kinds: [Service]
    paths: ["metadata.annotations[service.beta.kubernetes.io/azure-load-balancer-mixed-protocols]"]
    matching: &is-true "1|t|T|true|True|TRUE"
    outcome: ignored
    severity: warning
    remedy: List a TCP and a UDP port, which needs the MixedProtocolLBService feature gate.
    known: Notes.
    sources: [*notes-1-21]
  - id: headless-unready-endpoints
    since: "1.24"
    kinds: [Service]
    paths: &unready ["metadata.annotations[service.alpha.kubernetes.io/tolerate-unready-endpoints]"]
    matching: *is-true
    when: {spec.clusterIP: None}
    unless: {spec.publishNotReadyAddresses: "true"}
    outcome: ignored
    what: Pods that look each other up through this Service before they are ready will not start.
    remedy: Set spec.publishNotReadyAddresses to true in its place.
    becomes: {path: spec.publishNotReadyAddresses, value: true, works_from: "1.11"}
    known: Notes.
    sources: [*notes-1-24]
  # No patch: with a cluster IP, the field also decides which pods get traffic.
  - id: unready-endpoints
    since: "1.24"
    kinds: [Service]
    paths: *unready
    matching: *is-true
    unless: {spec.publishNotReadyAddresses: "true", spec.clusterIP: None}
    outcome: ignored
    what: The Service then lists only the pods that are ready.
    remedy: >-
      If pods have to be reached before they are ready, set spec.publishNotReadyAddresses to true.
      Otherwise delete the annotation.
    known: Notes.
    sources: [*notes-1-24]

  # Values that validation begins to refuse.
  - id: dual-stack-policy
    since: "1.23"
    kinds: [Service]
    paths: [spec.ipFamilies.1, spec.clusterIPs.1]
    unless: {spec.ipFamilyPolicy: .+}
    outcome: refused
    what: A second address family no longer makes a Service dual-stack by itself.
    remedy: Set spec.ipFamilyPolicy to RequireDualStack or PreferDualStack.
    known: Notes. The binary of 1.25 refuses it.
    sources: [*notes-1-23]
  - id: selector-value
    since: "1.26"
    kinds:
      [NetworkPolicy, PodDisruptionBudget, PersistentVolumeClaim, MutatingWebhookConfiguration,
       ValidatingWebhookConfiguration]
    within:
      - spec.selector
      - spec.podSelector
      - spec.ingress.*.from.*.podSelector
      - spec.ingress.*.from.*.namespaceSelector
      - spec.egress.*.to.*.podSelector
      - spec.egress.*.to.*.namespaceSelector
      - webhooks.*.namespaceSelector
      - webhooks.*.objectSelector
    paths: &values [matchExpressions.*.values.*]
    valid: &label-value "([A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?)?"
    outcome: refused-if-new
    what: &no-label No label can have such a value.
    remedy: &label-remedy >-
      Use at most 63 letters, digits, hyphens, underscores and dots, with a letter or digit at each end.
    known: Notes. Binaries; 1.25 takes it and 1.29 refuses it.
    sources: [*notes-1-26]
  - id: pod-selector-value
    since: "1.26"
    kinds: [pod]
    within:
      - spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution.*.labelSelector
      - spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution.*.labelSelector
      - spec.affinity.podAffinity.preferredDuringSchedulingIgnoredDuringExecution.*.podAffinityTerm.labelSelector
      - spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution.*.podAffinityTerm.labelSelector
      - spec.topologySpreadConstraints.*.labelSelector
    paths: *values
    valid: *label-value
    outcome: refused
    what: *no-label
    remedy: *label-remedy
    known: Notes. Binaries; 1.25 takes it and 1.29 refuses it.
    sources: [*notes-1-26]
  - id: spread-keys-without-selector
    since: "1.27"
    kinds: [pod]
    within: [spec.topologySpreadConstraints.*]
    paths: [matchLabelKeys.0]
    unless: {labelSelector: .*}
    outcome: refused
    what: matchLabelKeys needs a labelSelector beside it.
    remedy: Give the constraint a labelSelector.
    known: Notes. Binaries; 1.25 takes it and 1.29 refuses it.
    sources: [*notes-1-27]
  - id: stateful-set-name
    since: "1.27"
    kinds: [StatefulSet]
    paths: [metadata.name]
    matching: .*\..*
    outcome: refused-if-new
    what: A StatefulSet's name may not have a dot, since its pods' host names cannot.
    remedy: Create it under a name without dots.
    known: Notes. Binaries; 1.25 takes it and 1.29 refuses it.
    sources: [*notes-1-27]
  - id: topology-annotations-differ
    since: "1.27"
    kinds: [Service]
    paths: ["metadata.annotations[service.kubernetes.io/topology-mode]"]
    when: {"metadata.annotations[service.kubernetes.io/topology-aware-hints]": .*}
    unless_same_as: metadata.annotations[service.kubernetes.io/topology-aware-hints]
    outcome: refused
    what: Its value has to be exactly the same as that of the annotation topology-aware-hints.
    remedy: Give both annotations the same value.
    known: Notes. Binaries; 1.25 takes it and 1.29 refuses it.
    sources: [*notes-1-27]
  - id: schedule-time-zone
    since: "1.29"
    kinds: [CronJob]
    paths: [spec.schedule]
    matching: (CRON_)?TZ=.*
    outcome: refused-if-new
    what: A schedule may not hold TZ or CRON_TZ.
    remedy: Move the time zone to spec.timeZone, which works from 1.25.
    known: Notes. Binaries; 1.25 takes it and 1.29 refuses it.
    sources: [*notes-1-29]
  - id: node-affinity-value
    since: "1.33"
    kinds: [pod]
    within: [spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms.*]
    paths: *values
    valid: *label-value
    outcome: refused
    what: *no-label
    remedy: *label-remedy
    known: Notes. Binaries; 1.32 takes it and 1.33 refuses it. A preferred term only gets a warning.
    sources: [*notes-1-33]
  - id: volume-node-affinity-value
    since: "1.33"
    kinds: [PersistentVolume]
    within: [spec.nodeAffinity.required.nodeSelectorTerms.*]
    paths: *values
    valid: *label-value
    outcome: refused-if-new
    what: *no-label
    remedy: *label-remedy
    known: Binaries; 1.32 takes it and 1.33 refuses it. The notes speak only of pods.
    sources: [*notes-1-33]
  - id: stateful-set-service-name
    since: "1.33"
    kinds: [StatefulSet]
    paths: [spec.serviceName]
    valid: "([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?)?"
    outcome: refused-if-new
    what: It is not a valid Service name, so the StatefulSet cannot create pods.
    remedy: Create the StatefulSet again with the bare name of its Service.
    known: Notes. Binaries; 1.32 takes it and 1.33 refuses it.
    sources: [*notes-1-33]
  - id: ambiguous-address
    since: "1.36"
    kinds: [Service, NetworkPolicy, Endpoints, EndpointSlice]
    paths:
      - spec.clusterIP
      - spec.clusterIPs.*
      - spec.externalIPs.*
      - spec.loadBalancerSourceRanges.*
      - spec.ingress.*.from.*.ipBlock.cidr
      - spec.ingress.*.from.*.ipBlock.except.*
      - spec.egress.*.to.*.ipBlock.cidr
      - spec.egress.*.to.*.ipBlock.except.*
      - subsets.*.addresses.*.ip
      - subsets.*.notReadyAddresses.*.ip
      - endpoints.*.addresses.*
    is_ambiguous_address: true
    outcome: refused-if-new
    what: &ambiguous >-
      An address may not have leading zeros or be IPv4 written as IPv6, and a CIDR may not have bits
      set beyond its prefix.
    remedy: &address-remedy >-
      Use an unambiguous form: 10.0.0.5 instead of 010.0.0.5, and 10.0.0.0/24 or 10.0.0.5/32 instead
      of 10.0.0.5/24.
    known: &strict-addresses Notes and the proposal's list of fields. The binary of 1.34 warns of it.
    sources: &address-sources
      - *notes-1-36
      - https://github.com/kubernetes/enhancements/blob/0a88bd09dc092c930118b284d6ab7bb4c9a78267/keps/sig-network/4858-ip-cidr-validation/README.md
  - id: pod-ambiguous-address
    since: "1.36"
    kinds: [pod]
    paths: [spec.hostAliases.*.ip, spec.dnsConfig.nameservers.*]
    is_ambiguous_address: true
    outcome: refused
    what: *ambiguous
    remedy: *address-remedy
    known: *strict-addresses
    sources: *address-sources
  - id: image-volume-without-reference
    since: "1.37"
    kinds: [pod]
    within: [spec.volumes.*]
    paths: [image]
    unless: {image.reference: .+}
    outcome: refused
    what: An image volume needs its reference in a pod template too.
    remedy: Set image.reference.
    known: Notes.
    sources: [*notes-1-37]

  # The same text, with another effect.
  - id: block-volume-paths
    since: "1.17"
    kinds: [PersistentVolumeClaim, StatefulSet]
    paths: [spec.volumeMode, spec.volumeClaimTemplates.*.spec.volumeMode]
    matching: Block
    outcome: differs
    severity: warning
    what: >-
      The kubelet keeps raw block volumes at other paths, so it cannot be upgraded while pods use
      them.
    remedy: Drain each node before its kubelet is upgraded.
    known: Notes.
    sources: [*notes-1-17]
  - id: csi-sidecar-roles
    since: "1.17"
    kinds: [ClusterRoleBinding, RoleBinding]
    paths: [roleRef.name]
    matching: system:csi-external-(provisioner|attacher)
    outcome: differs
    severity: warning
    what: Kubernetes no longer provides this ClusterRole.
    remedy: Bind a role that comes with the CSI driver.
    known: Notes.
    sources: [*notes-1-17]
  - id: exec-probe-timeout
    since: "1.20"
    kinds: [pod]
    within:
      - spec.containers.*.livenessProbe
      - spec.containers.*.readinessProbe
      - spec.containers.*.startupProbe
    paths: [exec]
    unless: {timeoutSeconds: "[^0].*"}
    unless_gate: ExecProbeTimeout=false
    outcome: differs
    what: The probe had no time limit, and now fails if its command takes more than 1 second.
    remedy: Set timeoutSeconds if the command can take longer.
    known: Notes.
    sources: [*notes-1-20]
  - id: negative-grace-period
    since: "1.22"
    kinds: [pod]
    paths: [spec.terminationGracePeriodSeconds]
    matching: -\d+
    outcome: differs
    what: A negative period counts as 1 second.
    remedy: Set the time that the pod needs to stop.
    known: Notes. The binary of 1.29 warns of it.
    sources: [*notes-1-22]

  # Deprecated, and still working. Service's loadBalancerIP is left out: it has no general successor.
  - id: topology-aware-hints
    since: "1.27"
    kinds: [Service]
    paths: ["metadata.annotations[service.kubernetes.io/topology-aware-hints]"]
    outcome: deprecated
    remedy: Use the annotation service.kubernetes.io/topology-mode or, from 1.33, spec.trafficDistribution.
    known: Notes of 1.27 and 1.33. The binary of 1.29 warns of it.
    sources: [*notes-1-27, *notes-1-33]
  - id: mount-options-annotation
    since: "1.31"
    kinds: [PersistentVolume]
    paths: ["metadata.annotations[volume.beta.kubernetes.io/mount-options]"]
    outcome: deprecated
    remedy: List the options in spec.mountOptions.
    known: Notes. The binary of 1.34 warns of it.
    sources: [*notes-1-31]
  - id: enforce-mountable-secrets
    since: "1.32"
    kinds: [ServiceAccount]
    paths: ["metadata.annotations[kubernetes.io/enforce-mountable-secrets]"]
    outcome: deprecated
    remedy: Use separate namespaces to isolate Secrets.
    known: Notes. The binary of 1.34 warns of it.
    sources: [*notes-1-32]
  - id: prefer-close
    since: "1.35"
    kinds: [Service]
    paths: [spec.trafficDistribution]
    matching: PreferClose
    outcome: deprecated
    remedy: Write PreferSameZone, which means exactly the same.
    becomes: {path: spec.trafficDistribution, value: PreferSameZone, works_from: "1.35"}
    known: Notes and the API's types.
    sources: [*notes-1-35, *types-1-35]
  - id: external-ips
    since: "1.36"
    kinds: [Service]
    paths: [spec.externalIPs]
    when: {spec.externalIPs.0: .*}
    outcome: deprecated
    remedy: Plan another way to expose it, such as a Service of type LoadBalancer.
    known: Notes.
    sources: [*notes-1-36]

  # The components' configuration files.
  - id: kms-cache-size
    since: "1.18"
    kinds: [EncryptionConfiguration]
    group: apiserver.config.k8s.io
    paths: [resources.*.providers.*.kms.cachesize]
    matching: "0"
    outcome: refused
    what: A size of 0 used to mean 1000 keys.
    remedy: Set it to 1000, or to a negative number for no cache.
    known: Notes.
    sources: [*notes-1-18]
  - id: egress-selector-master
    since: "1.23"
    kinds: [EgressSelectorConfiguration]
    group: apiserver.k8s.io
    paths: [egressSelections.*.name]
    matching: master
    outcome: refused
    remedy: Write controlplane, which works from 1.20.
    known: Notes of 1.20 and 1.23.
    sources: [*notes-1-23, *notes-1-20]
  - id: userspace-proxy
    since: "1.26"
    kinds: [KubeProxyConfiguration]
    group: kubeproxy.config.k8s.io
    paths: [mode]
    matching: userspace
    outcome: refused
    remedy: Use iptables or ipvs, or kernelspace on Windows.
    known: Notes.
    sources: [*notes-1-26]
  - id: kms-v1
    since: "1.29"
    kinds: [EncryptionConfiguration]
    group: apiserver.config.k8s.io
    within: [resources.*.providers.*]
    paths: [kms]
    unless: {kms.apiVersion: v2}
    unless_gate: KMSv1=true
    outcome: refused
    what: This is a KMS v1 provider, and kube-apiserver does not start with one by default.
    remedy: >-
      Move to a KMS v2 provider and rewrite the encrypted objects. Until then, give kube-apiserver the
      feature gate KMSv1=true, which it knows from 1.28.
    known: Notes of 1.28 and 1.29. The binary of 1.29 exits, also where no apiVersion is given.
    sources: [*notes-1-29, *notes-1-28]
  - id: selector-spread-plugin
    since: "1.29"
    kinds: [KubeSchedulerConfiguration]
    group: kubescheduler.config.k8s.io
    paths: [profiles.*.plugins.multiPoint.enabled.*.name, profiles.*.plugins.preScore.enabled.*.name,
            profiles.*.plugins.score.enabled.*.name]
    matching: SelectorSpread
    outcome: refused
    what: The plugin SelectorSpread is removed.
    remedy: Use PodTopologySpread.
    known: Notes.
    sources: [*notes-1-29]
  - id: unlimited-swap
    since: "1.30"
    kinds: [KubeletConfiguration]
    group: kubelet.config.k8s.io
    paths: [memorySwap.swapBehavior]
    matching: UnlimitedSwap
    outcome: refused
    remedy: Choose another swap behaviour. If none is set, pods get no swap from 1.30.
    known: Notes.
    sources: [*notes-1-30]
  - id: volume-limit-plugins
    since: "1.32"
    kinds: [KubeSchedulerConfiguration]
    group: kubescheduler.config.k8s.io
    paths: [profiles.*.plugins.multiPoint.enabled.*.name, profiles.*.plugins.preFilter.enabled.*.name,
            profiles.*.plugins.filter.enabled.*.name]
    matching: (AzureDisk|Cinder|EBS|GCEPD)Limits
    outcome: refused
    what: The plugins for the limits of in-tree volumes are removed.
    remedy: Use NodeVolumeLimits.
    known: Notes of 1.31 and 1.32.
    sources: [*notes-1-32, *notes-1-31]
  - id: run-once
    since: "1.32"
    kinds: [KubeletConfiguration]
    group: kubelet.config.k8s.io
    paths: [runOnce]
    matching: "true"
    outcome: refused
    remedy: Delete it. The kubelet no longer has this mode.
    known: Notes.
    sources: [*notes-1-32]
  - id: ipvs-proxy
    since: "1.35"
    kinds: [KubeProxyConfiguration]
    group: kubeproxy.config.k8s.io
    paths: [mode]
    matching: ipvs
    outcome: deprecated
    remedy: Plan a move to the nftables mode.
    known: Notes.
    sources: [*notes-1-35]
  - id: negative-image-age
    since: "1.36"
    kinds: [KubeletConfiguration]
    group: kubelet.config.k8s.io
    paths: [imageMinimumGCAge]
    matching: -.*
    outcome: refused
    remedy: Set a duration that is not negative.
    known: Notes.
    sources: [*notes-1-36]
  - id: unlimited-events
    since: "1.37"
    kinds: [KubeletConfiguration]
    group: kubelet.config.k8s.io
    paths: [eventRecordQPS]
    matching: "0"
    outcome: differs
    severity: warning
    what: A rate of 0 now means no limit on events.
    remedy: Set a rate such as 50 to keep a limit.
    known: Notes.
    sources: [*notes-1-37]

flags:
  - id: reserved-node-label
    since: "1.16"
    components: [kubelet]
    flags: [node-labels]
    is_list: true
    matching: ([^/]*\.)?(kubernetes|k8s)\.io/.*
    valid: "([^/]*\\.)?(kubelet|node)\\.kubernetes\\.io/.*\
      |(beta\\.)?kubernetes\\.io/(arch|os|instance-type)|kubernetes\\.io/hostname\
      |(topology|failure-domain(\\.beta)?)\\.kubernetes\\.io/(region|zone)"
    what: A kubelet may not give its node this label.
    remedy: &node-label-remedy >-
      Take the label out of the flag, and put it under the labels of each node in cluster.yml.
    packaged_remedy: &kubectl-label Take the label out of the flag, and set it with `kubectl label`.
    known: Notes. Binaries; 1.15 warns of it, and 1.18 and 1.34 exit. Each prints what is allowed.
    sources: [*notes-1-16]
  - id: withdrawn-node-label
    since: "1.17"
    components: [kubelet]
    flags: [node-labels]
    is_list: true
    matching: kubernetes\.io/instance-type|failure-domain\.kubernetes\.io/(region|zone)
    what: A kubelet may no longer give its node this label.
    remedy: *node-label-remedy
    packaged_remedy: *kubectl-label
    known: Binaries; 1.15 lists these as allowed in 1.16, and 1.17 does not.
    sources: [*notes-1-17]
  - id: audit-registration-api
    since: "1.19"
    components: [kube-apiserver]
    flags: [runtime-config]
    is_list: true
    matching: auditregistration\.k8s\.io/.*
    what: &unknown-api The API is removed, and cannot be switched on or off.
    remedy: &api-remedy Stop using that API, and take it out of the flag.
    known: Notes. The binary of 1.21 exits.
    sources: [*notes-1-19]
  - id: pod-preset-api
    since: "1.20"
    components: [kube-apiserver]
    flags: [runtime-config]
    is_list: true
    matching: settings\.k8s\.io/.*
    what: *unknown-api
    remedy: *api-remedy
    known: Notes. The binary of 1.21 exits.
    sources: [*notes-1-20]
  - id: insecure-api-port
    since: "1.20"
    components: [kube-apiserver]
    flags: [insecure-port, port]
    valid: "0"
    what: There is no plain HTTP port any more, and only 0 is allowed.
    remedy: &port-remedy Move whatever uses that port to the secure one, and set the flag to 0.
    known: Notes. The binary of 1.21 exits.
    sources: [*notes-1-20]
  - id: alpha-cron-job-and-slice-apis
    since: "1.21"
    components: [kube-apiserver]
    flags: [runtime-config]
    is_list: true
    matching: (batch/v2alpha1|discovery\.k8s\.io/v1alpha1)(/.*)?
    what: *unknown-api
    remedy: *api-remedy
    known: Notes. The binary of 1.21 exits, also where the API is set to false.
    sources: [*notes-1-21]
  - id: insecure-controller-port
    since: "1.22"
    components: [kube-controller-manager]
    flags: [port]
    valid: "0"
    what: There is no plain HTTP port any more, and only 0 is allowed.
    remedy: *port-remedy
    known: Binaries; 1.21 takes it and 1.22 exits. The notes have it only under 1.23.
    sources: [*notes-1-23]
  - id: audit-event-version
    since: "1.24"
    components: [kube-apiserver]
    flags: [audit-log-version, audit-webhook-version]
    matching: audit\.k8s\.io/v1(alpha|beta)1
    remedy: >-
      Set it to audit.k8s.io/v1, once everything that reads the audit events supports that version.
    known: Notes. The binary of 1.24 exits.
    sources: [*notes-1-24]
  - id: unanchored-origin
    since: "1.31"
    components: [kube-apiserver]
    flags: [cors-allowed-origins]
    is_list: true
    valid: (?=.*(\^|//))(?=.*[$:]).*
    what: Each pattern has to be anchored at the start and the end of the host name.
    remedy: Begin each pattern with ^ or //, and end it with $ or a colon.
    known: Binaries; 1.30 takes it and 1.31 exits. The notes announce it for 1.27.
    sources: [*notes-1-27]
  - id: run-once-flag
    since: "1.32"
    components: [kubelet]
    flags: [runonce]
    matching: *is-true
    remedy: Remove the flag. The kubelet no longer has this mode.
    known: Notes.
    sources: [*notes-1-32]
