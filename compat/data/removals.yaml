# What a cluster loses when a flag, feature gate or admission plugin goes. When each one goes is in
# options.json. Unless an entry gives sources, it was read from the --help text or the deprecation
# warning of the last release binary that has the name.

# Values that go before their flag does. The first entry that matches counts, so these come first.
- kind: flag
  names: [container-runtime]
  values: [docker]
  removed: "1.24"
  loses: The kubelet reaches Docker through cri-dockerd instead.
  sources:
    - https://github.com/kubernetes/kubernetes/tree/v1.24.3/cmd/kubelet
- kind: flag
  names: [proxy-mode]
  values: [userspace]
  removed: "1.26"
  loses: kube-proxy falls back to its default mode, iptables.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/112133

# Renamed: the value carries over.
- {kind: flag, names: [experimental-encryption-provider-config], becomes: encryption-provider-config}
- {kind: flag, names: [service-account-api-audiences], becomes: api-audiences}
- {kind: flag, names: [experimental-cluster-signing-duration], becomes: cluster-signing-duration}
- {kind: flag, names: [experimental-bootstrap-kubeconfig], becomes: bootstrap-kubeconfig}
- {kind: flag, names: [lock-object-name], becomes: leader-elect-resource-name}
- {kind: flag, names: [lock-object-namespace], becomes: leader-elect-resource-namespace}

# Without effect by the time they go.
- kind: flag
  names:
    - cleanup-ipvs
    - container-runtime
    - deleting-pods-burst
    - deleting-pods-qps
    - deployment-controller-sync-period
    - deserialization-cache-size
    - enable-swagger-ui
    - horizontal-pod-autoscaler-downscale-delay
    - horizontal-pod-autoscaler-upscale-delay
    - kubelet-https
    - proxy-port-range
    - redirect-container-streaming
    - register-retry-count
- kind: flag
  names: [repair-malformed-updates]
  components: [kube-apiserver]
  removed: "1.14"
  loses: The repair of malformed updates can no longer be set.
  harmless_values: ["false"]
  sources:
    - https://github.com/rancher-archives/rke/issues/1570
- kind: flag
  names: [concurrent-service-syncs]
  components: [kube-controller-manager]
  removed: "1.37"
  sources:
    - https://github.com/kubernetes/kubernetes/pull/138002

# Access to the cluster.
- kind: flag
  names: [basic-auth-file]
  loses: Nobody can log in with a user name and password from that file.
  replace_with: Give everyone in the password file a certificate, a token or an OIDC login.
- kind: flag
  names: [address, port, insecure-bind-address, insecure-port]
  loses: >-
    There is no plain HTTP port any more. Probes and metrics scrapers need the secure port, which
    bind-address and secure-port set.
  harmless_values: ["0"]
- kind: flag
  names: [ssh-user, ssh-keyfile]
  loses: The API server no longer reaches nodes through SSH.
  replace_with: Give the control plane a direct route to every kubelet.
- kind: flag
  names: [audit-dynamic-configuration]
  loses: Dynamically configured audit sinks get no more events.
  harmless_values: ["false"]
  replace_with: Send audit events to a log file or a webhook that is set by flags.

# Logging.
- kind: flag
  names: [log-dir, log-file, log-file-max-size, logtostderr, alsologtostderr, one-output, stderrthreshold]
  loses: The component no longer writes log files; read its log from the container's output.
  harmless_values: ["true"]
- kind: flag
  names: [add-dir-header, skip-headers, skip-log-headers, log-backtrace-at]
  loses: Log lines go back to the standard format.
  harmless_values: ["false"]
- kind: flag
  names: [experimental-logging-sanitization]
  loses: Fields tagged as sensitive are no longer kept out of the log.
  harmless_values: ["false"]

# Controllers and the scheduler.
- kind: flag
  names: [pod-eviction-timeout]
  loses: >-
    The grace period for pods on a failed node can no longer be set here. Their tolerations decide;
    kube-apiserver's default-unreachable-toleration-seconds sets the default.
- kind: flag
  names: [enable-taint-manager]
  loses: Pods are always evicted from a node whose NoExecute taint they do not tolerate.
  harmless_values: ["true"]
- kind: flag
  names: [horizontal-pod-autoscaler-use-rest-clients]
  loses: Autoscalers can no longer read their metrics from Heapster.
  harmless_values: ["true"]
- kind: flag
  names: [volume-host-cidr-denylist, volume-host-allow-local-loopback]
  loses: Volume plugins are not kept away from these addresses.
- kind: flag
  names:
    [algorithm-provider, hard-pod-affinity-symmetric-weight, policy-config-file, policy-configmap,
     policy-configmap-namespace, use-legacy-policy-config, scheduler-name]
  loses: The scheduler goes back to its default name and placement policy.
  harmless_values: [DefaultProvider, default-scheduler, "1", "false"]
  replace_with: Write the policy as a scheduler configuration file, and pass it with the config flag.
- kind: flag
  names: [master-service-namespace]
  loses: The services injected into pods always come from the default namespace.
  harmless_values: [default]
- kind: flag
  names: [target-ram-mb]
  loses: The API server's caches are no longer sized from this figure.
- kind: flag
  names: [enable-inflight-quota-handler]
  loses: This flag no longer turns on priority and fairness for requests.
  harmless_values: ["false"]
- kind: flag
  names: [identity-lease-duration-seconds, identity-lease-renew-interval-seconds]
  loses: The API server's identity lease can no longer be tuned.

# Cloud providers.
- kind: flag
  names: [cloud-config, cloud-provider, cloud-provider-gce-lb-src-cidrs, cloud-provider-gce-l7lb-src-cidrs]
  loses: This component takes no cloud settings; they belong to the external cloud controller.
  harmless_values: ["", external]
- kind: flag
  names: [azure-container-registry-config]
  components: [kubelet]
  loses: The kubelet no longer finds Azure Container Registry credentials by itself.
  replace_with: Give the nodes a credential provider, or the pods an image pull secret.

# The kubelet and dockershim.
- kind: flag
  names: [network-plugin]
  loses: The container runtime chooses the network plugin, not the kubelet.
  harmless_values: [cni]
- kind: flag
  names: [cni-bin-dir, cni-conf-dir, cni-cache-dir]
  loses: The container runtime decides where CNI files are; a directory of your own is not read.
  harmless_values: [/opt/cni/bin, /etc/cni/net.d, /var/lib/cni/cache]
- kind: flag
  names: [network-plugin-mtu]
  loses: The kubelet no longer passes an MTU to the network plugin; set it in the plugin.
- kind: flag
  names: [non-masquerade-cidr]
  loses: The kubelet no longer decides which traffic is masqueraded.
- kind: flag
  names: [image-pull-progress-deadline]
  loses: The container runtime's own deadline applies to slow image pulls.
- kind: flag
  names: [docker, docker-endpoint, docker-root, docker-tls, docker-tls-ca, docker-tls-cert, docker-tls-key]
  components: [kubelet]
  loses: The kubelet no longer talks to Docker itself, so it takes no Docker address or directory.
  harmless_values: [/var/lib/docker, "unix:///var/run/docker.sock", "false"]
- kind: flag
  names: [docker-only, docker-env-metadata-whitelist]
  components: [kubelet]
  loses: The kubelet's container metrics are no longer filtered or labelled by this setting.
- kind: flag
  names: [enable-cadvisor-json-endpoints]
  loses: The kubelet no longer serves cAdvisor's JSON under /spec and /stats.
  harmless_values: ["false"]
- kind: flag
  names: [dynamic-config-dir]
  loses: Kubelets no longer download their configuration.
  replace_with: Move the downloaded kubelet settings to extra_args or to a file on each node.
- kind: flag
  names: [seccomp-profile-root]
  loses: Seccomp profiles are read only from the seccomp directory under the kubelet's root-dir.
  harmless_values: [/var/lib/kubelet/seccomp]
  replace_with: Move the profiles on every node to the seccomp directory under the kubelet's root-dir.
- kind: flag
  names: [experimental-kernel-memcg-notification]
  loses: Memory eviction stops using kernel notifications, unless kernelMemcgNotification is set.
  harmless_values: ["false"]
- kind: flag
  names: [experimental-check-node-capabilities-before-mount]
  loses: The kubelet no longer checks for mount helpers before it mounts.
  harmless_values: ["false"]
- kind: flag
  names: [keep-terminated-pod-volumes]
  loses: Volumes are unmounted when their pod ends.
  harmless_values: ["false"]
- kind: flag
  names: [iptables-drop-bit, iptables-masquerade-bit]
  loses: The kubelet's packet marks can no longer be chosen.
- kind: flag
  names: [register-schedulable]
  loses: New nodes register as schedulable.
  harmless_values: ["true"]
- kind: flag
  names: [pod-infra-container-image]
  loses: The kubelet learns the sandbox image from the container runtime.
- kind: flag
  names: [bootstrap-checkpoint-path]
  loses: The kubelet no longer keeps checkpoints of pods.
- kind: flag
  names: [udp-timeout]
  loses: Idle UDP connections of the userspace proxy mode can no longer be tuned.

# The kubelet's cAdvisor.
- kind: flag
  names:
    [application-metrics-count-limit, boot-id-file, container-hints, containerd, containerd-namespace,
     enable-load-reader, event-storage-age-limit, event-storage-event-limit,
     global-housekeeping-interval, log-cadvisor-usage, machine-id-file, storage-driver-buffer-duration,
     storage-driver-db, storage-driver-host, storage-driver-password, storage-driver-secure,
     storage-driver-table, storage-driver-user]
  components: [kubelet]
  removed: "1.37"
  loses: >-
    The kubelet's cAdvisor, which collects container metrics, can no longer be given this setting.
    Of its flags only housekeeping-interval stays.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/139870

# Feature gates that need more than the rule's own words.
- kind: gate
  names: [RemoveSelfLink]
  loses: Objects have no metadata.selfLink, on which nfs-client-provisioner and similar tools rely.
  harmless_values: ["true"]
  replace_with: Upgrade whatever reads selfLink, such as an old storage provisioner.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/118582
    - https://github.com/kubernetes-sigs/nfs-subdir-external-provisioner/issues/25
- kind: gate
  names:
    [CSIMigration, CSIMigrationAWS, CSIMigrationAzureDisk, CSIMigrationAzureFile, CSIMigrationGCE,
     CSIMigrationOpenStack, CSIMigrationPortworx, CSIMigrationvSphere]
  loses: In-tree volumes are handed to their CSI driver.
  harmless_values: ["true"]
  replace_with: Install the CSI driver of every in-tree volume plugin in use.
  sources:
    - https://github.com/rancher/rancher/issues/40404
- kind: gate
  names: [PreventStaticPodAPIReferences]
  loses: Static pods can no longer refer to API objects.
  harmless_values: ["true"]
  replace_with: Take every reference to an API object, such as a Secret, out of the static pods.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/140226
- kind: gate
  names: [GangScheduling, WorkloadAwarePreemption]
  loses: The feature gate GenericWorkload now turns workload-aware scheduling on.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/139520

# Admission plugins. Each one that guards something needs a successor before it goes.
- kind: plugin
  names: [PodSecurityPolicy]
  loses: No PodSecurityPolicy is enforced any more.
  replace_with: Enforce Pod Security admission, or another policy engine, in every namespace.
  sources:
    - https://github.com/rancher/rancher/issues/39995
- kind: plugin
  names: [DenyEscalatingExec, DenyExecOnPrivileged, SecurityContextDeny]
  loses: Requests that the plugin used to deny are now admitted.
  replace_with: Deny the same requests with RBAC, Pod Security admission or a policy engine.
- kind: plugin
  names: [PodPreset]
  loses: PodPreset objects no longer add anything to pods.
  replace_with: Write what each PodPreset adds into the workloads themselves.
- kind: plugin
  names: [PersistentVolumeLabel]
  loses: The API server no longer labels new PersistentVolumes.
- kind: plugin
  names: [PodGroupWorkloadExists]
  loses: A new PodGroup is no longer checked against the Workload that it names.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/139008
