"""One version that a branch changes."""

from msgspec import Struct

from planner.model.findings import Location


class Doubt(Struct, frozen=True):
    """Why a change cannot be judged, and what to do about that."""

    reason: str
    remedy: str


class ChangedPin(Struct, kw_only=True, eq=False):
    name: str
    """The install's id."""
    was: str
    now: str
    """Both as the files spell them."""
    place: Location
    doubt: Doubt | None = None
    is_judged: bool = True
    """It can be False without a doubt, where another finding says why."""


def shown(text: str) -> str:
    """A pin may hold anything, and the output has one line for it."""
    words = " ".join(text.split())
    return (words if len(words) <= 60 else f"{words[:57]}...") or "no version"
