"""The disk and git: finding files, reading them, and writing them safely."""
