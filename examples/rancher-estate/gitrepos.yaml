# What Rancher's own cluster gets: Rancher, its upgrade Plan, and the other clusters' definitions.
apiVersion: fleet.cattle.io/v1alpha1
kind: GitRepo
metadata:
  name: management
  namespace: fleet-local
spec:
  repo: https://git.example.com/estate.git
  paths: [management, clusters]
---
# What every other cluster gets, from the same files.
apiVersion: fleet.cattle.io/v1alpha1
kind: GitRepo
metadata:
  name: addons
  namespace: fleet-default
spec:
  repo: https://git.example.com/estate.git
  paths: [addons]
  targets:
    - clusterSelector: {}
