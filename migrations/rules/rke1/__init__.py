"""Rules for an RKE cluster.yml."""
