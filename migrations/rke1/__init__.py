"""RKE1's cluster.yml."""
