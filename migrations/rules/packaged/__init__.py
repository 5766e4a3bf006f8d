"""Rules for the configuration of RKE2 and K3s."""
