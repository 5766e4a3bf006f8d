"""The route as steps, with their patches, commands and findings."""
