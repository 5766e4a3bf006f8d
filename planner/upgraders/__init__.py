"""Who upgrades a cluster."""
