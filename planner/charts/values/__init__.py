"""Experiments with helm that tell what a chart does with each of the user's values."""
