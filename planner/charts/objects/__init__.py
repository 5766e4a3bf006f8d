"""What differs between the objects that two versions of a chart render."""
