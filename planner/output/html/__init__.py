"""The report of `--format html`: one page for the person who has to approve the change."""
