name: cloudnative-pg
repository: https://github.com/cloudnative-pg/cloudnative-pg
sources:
  - https://github.com/cloudnative-pg/cloudnative-pg/tree/a95a534dbe08/docs/src/installation_upgrade.md
images: [cloudnative-pg/cloudnative-pg]
owners: [cloudnative-pg]
# Upstream recommends that no version is skipped.
rule: one-minor
advice: >-
  By default a new operator restarts every PostgreSQL instance, so applications have to reconnect.
charts:
  - name: cloudnative-pg
    publishers: [cloudnative-pg]
    index: https://cloudnative-pg.github.io/charts/index.yaml
    # From https://github.com/cloudnative-pg/charts/tree/a639619e25d4/index.yaml
    runs:
      - {first: "0.13.0", last: "0.13.0", app: "1.15.0"}
      - {first: "0.13.1", last: "0.13.1", app: "1.15.1"}
      - {first: "0.14.0", last: "0.14.0", app: "1.16.0"}
      - {first: "0.14.1", last: "0.14.3", app: "1.16.1"}
      - {first: "0.15.0", last: "0.15.0", app: "1.17.0"}
      - {first: "0.15.1", last: "0.15.1", app: "1.17.1"}
      - {first: "0.16.0", last: "0.16.0", app: "1.18.0"}
      - {first: "0.16.1", last: "0.16.1", app: "1.18.1"}
      - {first: "0.17.0", last: "0.17.0", app: "1.19.0"}
      - {first: "0.17.1", last: "0.17.2", app: "1.19.1"}
      - {first: "0.18.0", last: "0.18.0", app: "1.20.0"}
      - {first: "0.18.1", last: "0.18.1", app: "1.20.1"}
      - {first: "0.18.2", last: "0.18.2", app: "1.20.2"}
      - {first: "0.19.0", last: "0.19.0", app: "1.21.0"}
      - {first: "0.19.1", last: "0.19.1", app: "1.21.1"}
      - {first: "0.20.0", last: "0.20.0", app: "1.22.0"}
      - {first: "0.20.1", last: "0.20.1", app: "1.22.1"}
      - {first: "0.20.2", last: "0.20.2", app: "1.22.2"}
      - {first: "0.21.0", last: "0.21.1", app: "1.23.0"}
      - {first: "0.21.2", last: "0.21.4", app: "1.23.1"}
      - {first: "0.21.5", last: "0.21.5", app: "1.23.2"}
      - {first: "0.21.6", last: "0.21.6", app: "1.23.3"}
      - {first: "0.22.0", last: "0.22.0", app: "1.24.0"}
      - {first: "0.22.1", last: "0.22.1", app: "1.24.1"}
      - {first: "0.23.0", last: "0.23.1", app: "1.25.0"}
      - {first: "0.23.2", last: "0.23.2", app: "1.25.1"}
      - {first: "0.24.0", last: "0.24.0", app: "1.26.0"}
      - {first: "0.25.0", last: "0.25.0", app: "1.26.1"}
      - {first: "0.26.0", last: "0.26.0", app: "1.27.0"}
      - {first: "0.26.1", last: "0.26.1", app: "1.27.1"}
      - {first: "0.27.0", last: "0.27.0", app: "1.28.0"}
      - {first: "0.27.1", last: "0.27.1", app: "1.28.1"}
      - {first: "0.28.0", last: "0.28.0", app: "1.29.0"}
      - {first: "0.28.1", last: "0.28.3", app: "1.29.1", window: {kind: chart, min: "1.29", sources: &s1 ["https://github.com/cloudnative-pg/charts/tree/a639619e25d4/index.yaml"]}}
      - {first: "0.29.0", last: "0.29.0", app: "1.30.0", window: {kind: chart, min: "1.29", sources: *s1}}
releases:
  - version: "1.15.5"
    windows:
      - {kind: supported, min: "1.21", max: "1.23", sources: &s2 ["https://github.com/cloudnative-pg/cloudnative-pg/tree/a95a534dbe08/docs/src/supported_releases.md"]}
  - version: "1.16.5"
    windows:
      - {kind: supported, min: "1.22", max: "1.24", sources: *s2}
  - version: "1.17.5"
    windows:
      - {kind: supported, min: "1.22", max: "1.24", sources: *s2}
  - version: "1.18.5"
    windows:
      - {kind: supported, min: "1.23", max: "1.27", sources: *s2}
  - version: "1.19.6"
    windows:
      - {kind: supported, min: "1.23", max: "1.26", sources: *s2}
  - version: "1.20.6"
    windows:
      - {kind: supported, min: "1.24", max: "1.27", sources: *s2}
  - version: "1.21.6"
    windows:
      - {kind: supported, min: "1.25", max: "1.28", sources: *s2}
  - version: "1.22.5"
    windows:
      - {kind: supported, min: "1.26", max: "1.28", sources: *s2}
  - version: "1.23.6"
    windows:
      - {kind: supported, min: "1.27", max: "1.29", sources: *s2}
  - version: "1.24.4"
    windows:
      - {kind: supported, min: "1.28", max: "1.31", sources: *s2}
  - version: "1.25.4"
    windows:
      - {kind: supported, min: "1.29", max: "1.32", sources: *s2}
  - version: "1.26.3"
    windows:
      - {kind: supported, min: "1.30", max: "1.33", sources: *s2}
  - version: "1.27.4"
    windows:
      - {kind: supported, min: "1.31", max: "1.33", sources: *s2}
  - version: "1.28.4"
    windows:
      - {kind: supported, min: "1.32", max: "1.35", sources: *s2}
  - version: "1.29.2"
    windows:
      - {kind: supported, min: "1.33", max: "1.35", sources: *s2}
  - version: "1.30.0"
    windows:
      - {kind: supported, min: "1.34", max: "1.36", sources: *s2}
changes:
  - version: "1.20.0"
    what: >-
      New Clusters take backups from a standby, and update their primary by a restart instead of a
      switchover.
    remedy: >-
      To keep the old behaviour, set spec.backup.target to primary and spec.primaryUpdateMethod to
      switchover.
    sources:
      - https://github.com/cloudnative-pg/cloudnative-pg/tree/v1.21.6/docs/src/installation_upgrade.md
  - version: "1.21.0"
    what: >-
      Several defaults of a Cluster change. Superuser access over the network is off in new
      Clusters, replication slots for high availability are on, and startDelay, stopDelay and
      switchoverDelay have new values. The pod label postgresql is no longer maintained.
    remedy: >-
      If you rely on an old default, such as enableSuperuserAccess: true, write it into each Cluster
      before the upgrade. Select pods by the label cnpg.io/cluster.
    sources:
      - https://github.com/cloudnative-pg/cloudnative-pg/tree/v1.21.6/docs/src/installation_upgrade.md
  - version: "1.22.0"
    what: ALTER SYSTEM is now disabled by default.
    remedy: If you use it, set spec.postgresql.enableAlterSystem to true right after the upgrade.
    sources:
      - https://github.com/cloudnative-pg/cloudnative-pg/tree/v1.23.6/docs/src/installation_upgrade.md
  - version: "1.23.0"
    what: >-
      The operator now copies the primary's replication slots to the standbys, and may remove slots
      that you made on a standby yourself.
    remedy: List such slots in spec.replicationSlots.synchronizeReplicas.excludePatterns.
    sources:
      - https://github.com/cloudnative-pg/cloudnative-pg/tree/v1.23.6/docs/src/installation_upgrade.md
  - version: "1.26.0"
    what: >-
      This upgrade restarts every PostgreSQL cluster, even with in-place updates enabled. Clusters
      that back up through a plugin no longer update the backup fields of their status, or the
      cnpg_collector backup metrics.
    remedy: >-
      Choose a time at which applications can reconnect. If you use a backup plugin, base your
      alerts on the plugin's metrics.
    sources:
      - https://github.com/cloudnative-pg/cloudnative-pg/tree/v1.28.4/docs/src/installation_upgrade.md
  - version: "1.27.0"
    what: >-
      The liveness probe now shuts down a primary that is cut off from the network, by default
      within 30 seconds.
    remedy: If you do not want that, set spec.probes.liveness.isolationCheck.enabled to false.
    sources:
      - https://github.com/cloudnative-pg/cloudnative-pg/tree/v1.28.4/docs/src/installation_upgrade.md
  - version: "1.28.0"
    what: PostgreSQL 13 is no longer supported.
    remedy: Move each Cluster to PostgreSQL 14 or later first.
    sources:
      - https://github.com/cloudnative-pg/cloudnative-pg/tree/v1.28.0/docs/src/supported_releases.md
  - version: "1.28.3"
    what: >-
      The metrics exporter now logs in as cnpg_metrics_exporter, which has only the rights of
      pg_monitor. Custom monitoring queries that read your own tables stop working.
    remedy: Grant cnpg_metrics_exporter access to the databases and tables that your queries read.
    when:
      - {object: Cluster, under: /spec/monitoring, key_matching: ^customQueries}
    sources:
      - https://github.com/cloudnative-pg/cloudnative-pg/tree/a95a534dbe08/docs/src/installation_upgrade.md
  - version: "1.28.4"
    what: >-
      Custom monitoring queries now find unqualified names only in pg_catalog, public and pg_temp.
    remedy: In your queries, write the schema before each name from another schema.
    when:
      - {object: Cluster, under: /spec/monitoring, key_matching: ^customQueries}
    sources:
      - https://github.com/cloudnative-pg/cloudnative-pg/tree/a95a534dbe08/docs/src/installation_upgrade.md
  - version: "1.28.4"
    what: >-
      The operator now hashes role passwords with SCRAM-SHA-256 itself, whatever password_encryption
      says.
    remedy: >-
      To let PostgreSQL choose the hash, annotate each basic-auth Secret with
      cnpg.io/passwordPassthrough: enabled.
    when:
      - {object: Cluster, under: /spec/postgresql/parameters, key_matching: ^password_encryption$, none_of: [scram-sha-256]}
    sources:
      - https://github.com/cloudnative-pg/cloudnative-pg/tree/a95a534dbe08/docs/src/installation_upgrade.md
  - version: "1.29.1"
    what: >-
      The metrics exporter now logs in as cnpg_metrics_exporter, which has only the rights of
      pg_monitor. Custom monitoring queries that read your own tables stop working.
    remedy: Grant cnpg_metrics_exporter access to the databases and tables that your queries read.
    when:
      - {object: Cluster, under: /spec/monitoring, key_matching: ^customQueries}
    sources:
      - https://github.com/cloudnative-pg/cloudnative-pg/tree/a95a534dbe08/docs/src/installation_upgrade.md
  - version: "1.29.2"
    what: >-
      Custom monitoring queries now find unqualified names only in pg_catalog, public and pg_temp.
    remedy: In your queries, write the schema before each name from another schema.
    when:
      - {object: Cluster, under: /spec/monitoring, key_matching: ^customQueries}
    sources:
      - https://github.com/cloudnative-pg/cloudnative-pg/tree/a95a534dbe08/docs/src/installation_upgrade.md
  - version: "1.29.2"
    what: >-
      The operator now hashes role passwords with SCRAM-SHA-256 itself, whatever password_encryption
      says.
    remedy: >-
      To let PostgreSQL choose the hash, annotate each basic-auth Secret with
      cnpg.io/passwordPassthrough: enabled.
    when:
      - {object: Cluster, under: /spec/postgresql/parameters, key_matching: ^password_encryption$, none_of: [scram-sha-256]}
    sources:
      - https://github.com/cloudnative-pg/cloudnative-pg/tree/a95a534dbe08/docs/src/installation_upgrade.md
  - version: "1.30.0"
    what: >-
      A primary now needs a Lease to be promoted. The chart and the stock manifest grant the rights
      for that.
    remedy: >-
      If you write the operator's RBAC yourself, first allow create, get, list, update and watch on
      leases in coordination.k8s.io.
    sources:
      - https://github.com/cloudnative-pg/cloudnative-pg/tree/a95a534dbe08/docs/src/installation_upgrade.md
  - version: "1.30.0"
    what: >-
      The operator now needs TLS on each instance's status port. Pods that were created by an
      operator older than 1.24, and only updated in place since, reject its calls for backups and
      upgrades.
    remedy: If such pods still run, recreate them with a rolling update.
    sources:
      - https://github.com/cloudnative-pg/cloudnative-pg/tree/a95a534dbe08/docs/src/installation_upgrade.md
