"""The fields of Kubernetes' own kinds that an update cannot change."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

from compat.decoding import Record, decode
from compat.hazards import Sources
from compat.versions import Version


class ImmutableFields(Record, frozen=True):
    group: str
    kinds: tuple[str, ...]
    paths: tuple[str, ...]
    remedy: str
    sources: Sources
    defaults: dict[str, Any] = {}
    when: Literal["changed", "set", "lower", "marked"] = "changed"
    """With `set`, a field that is left out keeps its value. `marked` is `immutable: true`."""
    is_filled_in: bool = False
    """Whether the cluster sets one that is left out, perhaps to what the update sets."""
    last_refused: Version | None = None
    first_allowed: Version | None = None
    """The minors between these two were not tried."""


@cache
def immutable_fields() -> tuple[ImmutableFields, ...]:
    file = Path(__file__).parent / "data/immutable-fields.yaml"
    return decode(file, tuple[ImmutableFields, ...])
