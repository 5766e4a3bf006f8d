"""Who upgrades a cluster. All that is particular to one upgrader is in its module."""
