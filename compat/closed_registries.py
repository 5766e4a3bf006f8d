"""The registries, or parts of one, that serve no images any more, or no new ones."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal

from compat.decoding import Record, decode
from compat.hazards import Sources

_DOCKER_HUB = ("docker.io", "index.docker.io", "registry-1.docker.io")


class ClosedRegistry(Record, frozen=True):
    prefix: str
    state: Literal["gone", "frozen"]
    what: str
    remedy: str
    sources: Sources


@cache
def closed_registries() -> Mapping[str, ClosedRegistry]:
    """By prefix."""
    file = Path(__file__).parent / "data/closed-registries.yaml"
    return {each.prefix: each for each in decode(file, tuple[ClosedRegistry, ...])}


def closed_registry_of(image: str) -> ClosedRegistry | None:
    host, _, path = image.partition("/")
    if host in _DOCKER_HUB or not ("." in host or ":" in host):
        image = f"docker.io/{path if host in _DOCKER_HUB else image}"
    return next((e for e in closed_registries().values() if image.startswith(f"{e.prefix}/")), None)
