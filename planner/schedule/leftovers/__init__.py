"""Searches of the plain text for what the rules did not account for.

They parse nothing, so they also cover the formats and tools that upgrade-plan cannot read.
"""
