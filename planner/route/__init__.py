"""Which versions to go through, in which order."""
