"""Searches of the plain text for what the rules did not account for.

They know no construct, so they also hold for the ones that no reader follows.
"""
