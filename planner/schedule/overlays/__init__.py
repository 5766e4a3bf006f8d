"""Taking overlays along when a patch changes what they build on."""
