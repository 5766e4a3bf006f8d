"""All the clusters of a repository, and which files are whose."""
