"""What an operator has to know about the route and the files."""
