# Fields that the API server does not let an update change. tests/real/test_immutable_fields.py
# tries each entry and each default on real servers.
#
# `defaults` are the values that mean the same as leaving a field out, by the end of its path.

- group: apps
  kinds: [Deployment, DaemonSet, ReplicaSet]
  paths: [spec.selector]
  remedy: >-
    Delete the object right before the upgrade, which then creates it again. Its pods are down in
    between. To keep them running, delete it with --cascade=orphan, and remove the old pods later.
  sources:
    - &apps https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/apps/validation/validation.go

- group: apps
  kinds: [StatefulSet]
  paths: [spec.selector]
  remedy: >-
    Delete the StatefulSet right before the upgrade, which then creates it again. Its pods are down
    in between. Its claims stay, unless its persistentVolumeClaimRetentionPolicy deletes them.
  sources: [*apps]

- group: apps
  kinds: [StatefulSet]
  paths: [spec.volumeClaimTemplates, spec.serviceName, spec.podManagementPolicy]
  defaults:
    volumeClaimTemplates.apiVersion: v1
    volumeClaimTemplates.kind: PersistentVolumeClaim
    spec.volumeMode: Filesystem
    status.phase: Pending
    serviceName: ""
    podManagementPolicy: OrderedReady
  remedy: &orphan >-
    Right before the upgrade, run `kubectl delete statefulset NAME --cascade=orphan`. Its pods and
    claims stay as they are, and the upgrade creates the StatefulSet again.
  sources: [*apps]

- group: apps
  kinds: [StatefulSet]
  paths: [spec.revisionHistoryLimit]
  defaults: {revisionHistoryLimit: 10}
  last_refused: "1.31"
  first_allowed: "1.34"
  remedy: *orphan
  sources: [https://github.com/kubernetes/kubernetes/issues/130263]

- group: batch
  kinds: [Job]
  paths: [spec.template, spec.completionMode]
  defaults:
    completionMode: NonIndexed
    spec.dnsPolicy: ClusterFirst
    spec.schedulerName: default-scheduler
    spec.terminationGracePeriodSeconds: 30
    spec.hostNetwork: false
    imagePullPolicy: IfNotPresent
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
    ports.protocol: TCP
    env.value: ""
    fieldRef.apiVersion: v1
    volumeMounts.readOnly: false
    configMap.defaultMode: 420
    secret.defaultMode: 420
  remedy: Delete the Job before the upgrade, which then creates it and runs it again.
  sources:
    - https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/batch/validation/validation.go

- group: rbac.authorization.k8s.io
  kinds: [RoleBinding, ClusterRoleBinding]
  paths: [roleRef.kind, roleRef.name]
  remedy: &again Delete the object right before the upgrade, which then creates it again.
  sources:
    - https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/rbac/validation/validation.go

- group: ""
  kinds: [Service]
  paths: [spec.clusterIP]
  when: set
  defaults: {clusterIP: ""}
  remedy: >-
    Delete the Service right before the upgrade, which then creates it again. It cannot be reached
    in between, and it loses its address.
  sources:
    - &core https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/core/validation/validation.go

- group: ""
  kinds: [PersistentVolumeClaim]
  paths: [spec.accessModes, spec.volumeMode, spec.selector]
  defaults: {volumeMode: Filesystem}
  remedy: &claim >-
    Set the chart's values so that the claim stays as it is. Do not delete the claim without a
    backup, since its volume may be deleted with it.
  sources: [*core]

- group: ""
  kinds: [PersistentVolumeClaim]
  paths: [spec.storageClassName, spec.volumeName]
  is_filled_in: true
  defaults: {volumeName: ""}
  remedy: *claim
  sources: [*core]

- group: ""
  kinds: [PersistentVolumeClaim]
  paths: [spec.resources.requests.storage]
  when: lower
  remedy: *claim
  sources: [*core]

- group: ""
  kinds: [Secret]
  paths: [type]
  defaults: {type: Opaque}
  remedy: Save a copy of the Secret, and delete it right before the upgrade, which creates it again.
  sources: [*core]

- group: ""
  kinds: [ConfigMap, Secret]
  paths: [data, immutable]
  when: marked
  remedy: Save a copy of the object, and delete it right before the upgrade, which creates it again.
  sources: [*core]

- group: storage.k8s.io
  kinds: [StorageClass]
  paths: [provisioner, parameters, reclaimPolicy, volumeBindingMode]
  defaults: {reclaimPolicy: Delete, volumeBindingMode: Immediate}
  remedy: *again
  sources:
    - &storage https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/storage/validation/validation.go

- group: storage.k8s.io
  kinds: [CSIDriver]
  paths: [spec.attachRequired, spec.volumeLifecycleModes]
  defaults: {attachRequired: true, volumeLifecycleModes: [Persistent]}
  remedy: *again
  sources: [*storage]

- group: scheduling.k8s.io
  kinds: [PriorityClass]
  paths: [value, preemptionPolicy]
  defaults: {preemptionPolicy: PreemptLowerPriority}
  remedy: *again
  sources:
    - https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/scheduling/validation/validation.go

- group: networking.k8s.io
  kinds: [IngressClass]
  paths: [spec.controller]
  remedy: *again
  sources:
    - https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/networking/validation/validation.go
