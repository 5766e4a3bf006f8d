"""Helm charts, as the real helm renders them."""
