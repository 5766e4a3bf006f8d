"""What a cluster runs."""
