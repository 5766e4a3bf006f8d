"""`check --base`: what a branch changes, and what that breaks."""
