"""What a cluster runs. All that is particular to one distribution is in its module."""
