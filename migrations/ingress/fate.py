"""What becomes of one annotation or setting."""

from typing import Literal, TypeAlias

from msgspec import Struct

from compat.hazards import Severity
from compat.replacements import Loss

Outcome: TypeAlias = Literal["kept", "translated", "manual", "obsolete"]


class Fate(Struct, frozen=True):
    outcome: Outcome
    detail: str
    """It quotes no value of the user's."""
    severity: Severity | None = None
    """For one that is manual."""
    remedy: str = ""
    ignored: tuple[str, str] | None = None
    """What Traefik ignores and what follows from that, so that several can be told as one."""


def blocker(detail: str, remedy: str) -> Fate:
    return Fate("manual", detail, "blocker", remedy)


def warning(detail: str, remedy: str) -> Fate:
    return Fate("manual", detail, "warning", remedy)


def of_loss(loss: Loss, name: str, text: str | None) -> Fate:
    """`text` is the value, where it is known and is a scalar."""
    if text is not None and text.strip().lower() in ("", *loss.harmless):
        return Fate("obsolete", "With this value, Traefik behaves the same without it.")
    if loss.severity is None:
        return Fate("obsolete", loss.detail)
    what = f"this value of {name}" if loss.values else name
    detail = f"Traefik ignores {what}. {loss.detail}"
    return Fate("manual", detail, loss.severity, loss.remedy, (what, loss.detail))
