"""Charts whose templates are in the repository."""

import os
import posixpath
from pathlib import Path

from msgspec import Struct


class LocalChart(Struct):
    directory: str
    templates: dict[str, str] = {}
    """The text of each that has something to fill in. The others are plain manifests."""

    @property
    def file(self) -> str:
        return posixpath.normpath(f"{self.directory}/Chart.yaml")


def chart_around(path: Path) -> Path | None:
    """The chart that a file is a template of. For a subchart, the one that holds it."""
    homes = (each.parent for each in path.parents if each.name == "templates")
    home = next((each for each in homes if os.access(each / "Chart.yaml", os.F_OK)), None)
    while home and home.parent.name == "charts" and (home.parent.parent / "Chart.yaml").is_file():
        home = home.parent.parent
    return home
