"""Opening the catalog, and adding to the user's own."""
