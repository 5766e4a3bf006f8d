"""What one cluster runs today."""
