"""What the charts themselves show about each step."""
