"""Updating Kustomize overlays when a fix changes the base that they build on."""
