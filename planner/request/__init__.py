"""What was asked for: the options and the settings, checked against the catalog."""
