"""Translate an RKE1 configuration into that of a new RKE2 cluster."""
