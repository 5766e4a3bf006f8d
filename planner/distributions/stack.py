"""What runs at a stop: Kubernetes, the binary, and the add-ons that come with them."""

from collections.abc import Mapping

from msgspec import Struct

from compat.graph import UNKNOWN, Stop
from compat.versions import version
from migrations.subjects import Field
from planner.model.plan import Move, Support


class Stack(Struct, frozen=True):
    versions: dict[str, str] = {}
    support: dict[str, Support] = {}
    images: set[str] = set()
    """The stock images in use, under their public names."""
    pinned_at: dict[str, Field] = {}
    unknown: frozenset[str] = frozenset()
    """The add-ons that run, but whose version is not on record."""

    def moves_to(self, other: "Stack") -> tuple[Move, ...]:
        return tuple(
            Move(name, self.versions.get(name), other.versions.get(name))
            for name in {**other.versions, **self.versions}
            if self.versions.get(name) != other.versions.get(name) and name not in other.unknown
        )


def stop_in(state: Mapping[str, str | None]) -> Stop:
    kubernetes, rke = state.get("kubernetes"), state.get("rke")
    return Stop(version(kubernetes) if kubernetes else UNKNOWN, version(rke) if rke else None)
