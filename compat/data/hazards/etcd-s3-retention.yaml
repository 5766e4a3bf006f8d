id: etcd-s3-retention
title: From August 2025, K3s and RKE2 can keep only five etcd snapshots in S3
severity: warning
permanent: true
distributions: [rke2, k3s]
affects:
  kubernetes: ">=1.31.12 <1.32 || >=1.32.8 <1.33 || >=1.33.4"
when:
  - any_of:
      - {config: etcd-snapshot-retention, matching: &over-five '^([6-9]|[1-9]\d+)$'}
      - {cluster: spec.rkeConfig.etcd.snapshotRetention, matching: *over-five}
  - any_of:
      - {config: etcd-s3, one_of: ["true"]}
      - {cluster: spec.rkeConfig.etcd.s3.bucket, none_of: [""]}
      - {cluster: spec.rkeConfig.etcd.s3.cloudCredentialName, none_of: [""]}
  - {config: etcd-s3-retention, one_of: [""]}
  - {cluster: spec.rkeConfig.etcd.s3.retention, one_of: [""]}
symptom: >-
  the number of snapshots in S3 has its own key, etcd-s3-retention, so all but the newest five can
  be deleted
remedy: >-
  With this step, set etcd-s3-retention to the number of snapshots that you keep today. In a
  Rancher Cluster it is etcd.s3.retention, if your Rancher has that field. First copy any snapshot
  that you must not lose out of the bucket.
confidence: maintainer-said
caveat: >-
  A change of March 2026 makes etcd-snapshot-retention the default again. Which releases have it is
  not established.
sources:
  - https://github.com/k3s-io/k3s/issues/13769
  - https://github.com/k3s-io/k3s/pull/13770
  - https://github.com/rancher/k3s-product-docs/blob/264b00159535/docs/latest/modules/en/pages/release-notes-old/v1.32.X.adoc
  - https://github.com/rancher/rancher/blob/v2.14.4/pkg/apis/rke.cattle.io/v1/etcdsnapshot_types.go
