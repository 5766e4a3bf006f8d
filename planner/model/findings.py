"""Collects findings. One that comes up again at a later step stays with the first."""

import hashlib
from collections.abc import Callable, Container, Iterable, Sequence
from typing import Protocol

from msgspec import Struct

from compat.hazards import Severity
from compat.records import replace
from planner.model.plan import Code, Finding, Status, Unassessed

SEVERITIES: tuple[Severity, ...] = ("blocker", "warning", "note")


class Origin(Protocol):
    """A rule, a hazard or a notice."""

    @property
    def id(self) -> str: ...
    @property
    def sources(self) -> Sequence[str]: ...


class Location(Struct, frozen=True, gc=False):
    file: str | None = None
    line: int | None = None
    object: str | None = None
    namespace: str | None = None
    key: str = ""
    """Tells places in one file apart without a line number, for ids."""


NOWHERE = Location()


def unassessed(code: Code, reason: str, remedy: str, place: Location = NOWHERE) -> Unassessed:
    return Unassessed(
        code=code,
        file=place.file,
        line=place.line,
        object=place.object,
        reason=reason,
        remedy=remedy,
    )


def stable_id(prefix: str, *parts: object) -> str:
    text = "\0".join(map(str, parts)).encode()
    return f"{prefix}-{hashlib.sha256(text).hexdigest()[:10]}"


class Findings:
    def __init__(
        self,
        ignored_rules: Container[str] = (),
        ignores: Callable[[str, Location], str | None] = lambda *_: None,
        earlier: Iterable[Finding] = (),
    ) -> None:
        """`ignores` gives the user's reason to ignore one of those rules at a place, if any."""
        self.ignored_rules, self.ignores = ignored_rules, ignores
        self._findings = {each.id: each for each in earlier}

    def blank(self) -> "Findings":
        """An empty one that ignores the same."""
        return Findings(self.ignored_rules, self.ignores)

    def add(
        self,
        origin: Origin,
        severity: Severity,
        message: str,
        remedy: str,
        place: Location = NOWHERE,
        *,
        step: int | None = None,
        topic: str = "",
        status: Status = "manual",
        sources: Sequence[str] = (),
    ) -> str:
        """Returns the finding's id."""
        reason = self.ignores(origin.id, place) if origin.id in self.ignored_rules else None
        finding = Finding(
            id=stable_id(origin.id, place.file, place.key, topic),
            rule=origin.id,
            severity=severity,
            status="ignored" if reason else status,
            file=place.file,
            line=place.line,
            object=place.object,
            namespace=place.namespace,
            message=message,
            remedy=remedy,
            step=step,
            sources=tuple(
                dict.fromkeys([*sources, *origin.sources]) if sources else origin.sources
            ),
            ignored_because=reason,
        )
        self.enter(finding)
        return finding.id

    def enter(self, finding: Finding) -> None:
        """What needs a person is never hidden behind an earlier patch or a milder finding."""
        known = self._findings.setdefault(finding.id, finding)
        if known is not finding and (
            (known.status, finding.status) == ("patched", "manual")
            or SEVERITIES.index(finding.severity) < SEVERITIES.index(known.severity)
        ):
            self._findings[finding.id] = finding

    @property
    def entries(self) -> list[Finding]:
        return list(self._findings.values())

    def has(self, origin: Origin, place: Location, topic: str) -> bool:
        return stable_id(origin.id, place.file, place.key, topic) in self._findings

    def in_order(self, steps: int) -> tuple[Finding, ...]:
        """In the order in which they are met. A step that came to nothing is not referred to."""
        found = (
            each if not each.step or each.step <= steps else replace(each, step=None)
            for each in self._findings.values()
        )
        return tuple(
            sorted(
                found,
                key=lambda f: (f.step or steps + 1, SEVERITIES.index(f.severity), f.file or ""),
            )
        )
