"""`--all-clusters`: one plan, or one check, for every cluster in the files."""
