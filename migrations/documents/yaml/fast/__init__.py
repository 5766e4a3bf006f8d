"""Values and lines without spans, in half the time."""
