"""Which of the user's values one version of a chart reads, and the next ignores or refuses."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from compat.versions import Version
from migrations.documents.values import Json, KeyPath
from planner.charts.render import Helm, ReleaseInput
from planner.charts.store import StoredChart
from planner.on_progress import OnProgress, silent


class BrokenValue(Struct, frozen=True):
    path: KeyPath
    """Keys of mappings only: a list counts as one value."""
    outcome: Literal["ignored", "schema", "template"]
    """The last two refuse it."""
    detail: str = ""
    """A sentence that says why, without any of the user's values."""
    likely: KeyPath | None = None
    """Where it probably has to go."""


class ValuesVerdict(Struct, frozen=True):
    broken: Sequence[BrokenValue] = ()
    accepted: Json = None
    """As many of the values as the new chart renders with. None if it renders with none."""
    failure: str = ""
    """If it does not render: a sentence that says where, and which value it lacks if known."""
    unjudged: Sequence[KeyPath] = ()
    """Values of which it could not be told whether they still work."""


def compare_values(
    helm: Helm,
    old: StoredChart,
    new: StoredChart,
    release: ReleaseInput,
    kubernetes: Version,
    on_progress: OnProgress = silent,
) -> ValuesVerdict:
    return ValuesVerdict(accepted=release.values, unjudged=[(key,) for key in release.values])
