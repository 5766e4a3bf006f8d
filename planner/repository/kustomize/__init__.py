"""What Kustomize builds, worked out without running it.

A `Stage` is one thing that a kustomization does, such as a patch or a namePrefix. A `Chain` is the
kustomizations from a base up to an overlay. A `Build` is one object taken through one chain, with a
`Passage` for each stage. `Builds` has all of them.
"""
