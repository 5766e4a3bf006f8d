"""Files that are never deployed, by their names."""

import re

_PROSE = (
    *(".md", ".markdown", ".mdx", ".adoc", ".rst", ".html", ".htm", ".svg", ".csv", ".log"),
    *(".diff", ".bak", ".orig", ".old", ".swp", ".tmp", "~", ".lock", ".sum", ".pdf", ".ipynb"),
    *("notes.txt", "readme", "readme.txt", "changelog", "changelog.txt", "changes", ".schema.json"),
    *(".png", ".jpg", ".jpeg", ".gif", ".ico", ".tgz", ".gz", ".zip", ".jar", ".woff2"),
)


_DOCUMENTATION = re.compile(r"(?:^|/)docs?/.*\.txt$")


def may_be_deployed(file: str) -> bool:
    return not file.lower().endswith(_PROSE) and not _DOCUMENTATION.search(file)
