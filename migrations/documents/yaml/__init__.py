"""Parsing YAML, and splicing edits into its text."""
