"""The parts of an image's name."""

import re
from collections.abc import Sequence
from functools import lru_cache

from compat.versions import Version, version

_ARCHITECTURES = ("amd64", "arm64", "arm", "ppc64le", "s390x")


def tag_of(image: str) -> str:
    return image.partition("@")[0].rpartition("/")[2].partition(":")[2]


def is_image_of(image: str, endings: Sequence[str]) -> bool:
    """Whether its path ends in one of these, under any registry and for any architecture."""
    path = f"/{path_of(image)}"
    return any(path.endswith(f"/{each}") for each in endings)


def path_of(image: str) -> str:
    """Without its tag, digest and architecture."""
    home, slash, name = image.partition("@")[0].rpartition("/")
    name = name.partition(":")[0]
    stem, dash, last = name.rpartition("-")
    return home + slash + (stem if dash and last in _ARCHITECTURES else name)


@lru_cache(maxsize=1024)
def image_version(image: str) -> Version | None:
    """The upstream version in an image's tag: `nginx-1.9.4-rancher1` holds v1.9.4."""
    match = re.search(r"\d{1,9}\.\d{1,9}\.\d{1,9}", tag_of(image), re.ASCII)
    return version(match[0]) if match else None
