"""What was not checked."""
