"""Which add-ons are installed, and at which versions."""
