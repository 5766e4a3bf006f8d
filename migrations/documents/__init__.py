"""YAML, HCL and INI text to values, and JSON Patch to text edits."""
