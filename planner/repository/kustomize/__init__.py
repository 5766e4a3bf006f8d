"""What Kustomize builds, worked out without running it."""
