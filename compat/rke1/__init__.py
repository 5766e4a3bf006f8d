"""RKE1's releases, and the keys of its config."""
