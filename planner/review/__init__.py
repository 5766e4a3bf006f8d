"""What the review shows and changes, apart from how it is drawn."""
