"""What became of each key of cluster.yml, and what the operator has to know about it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from compat.hazards import Severity
from migrations.documents.values import Json, KeyPath
from migrations.rke1.config import ClusterConfig
from migrations.rke1.config_keys import Match, is_no_setting, likely_key, matched_keys
from migrations.subjects import Field

Outcome: TypeAlias = Literal["translated", "default", "manual", "obsolete"]


class KeyOutcome(NamedTuple):
    """Covers everything under its key. It never quotes a value, which could be a secret."""

    outcome: Outcome
    detail: str


class Remark(Struct, frozen=True):
    at: Field | None
    severity: Severity
    message: str
    remedy: str
    is_left: bool = False
    """Whether it is about a key that needs manual work, and not about how RKE2 differs."""


def is_blank(value: Json) -> bool:
    """Go's zero values, which mostly mean the same to RKE as no key at all."""
    if isinstance(value, dict):
        return all(map(is_blank, value.values()))
    return all(map(is_blank, value)) if isinstance(value, list) else not value


def is_set(field: Field) -> bool:
    """For keys where `false` differs from unset."""
    return field.value is False or bool(field.value)


class Account:
    """The first outcome recorded for a key wins. A remark's message is part of its finding's id."""

    def __init__(self) -> None:
        self.entries: dict[KeyPath, KeyOutcome] = {}
        self.remarks: list[Remark] = []

    def has(self, field: Field) -> bool:
        return any(field.path[:length] in self.entries for length in range(len(field.path) + 1))

    def enter(self, field: Field, outcome: Outcome, detail: str) -> None:
        if field.exists and not self.has(field):
            self.entries[field.path] = KeyOutcome(outcome, detail)

    def translated(self, field: Field, where: str) -> None:
        self.enter(field, "translated", f"{where}.")

    def leave(self, field: Field, why: str, remedy: str, severity: Severity = "warning") -> None:
        if not self.has(field):
            self.enter(field, "manual", f"{why} {remedy}")
            message = f"{_in_general(field)} is not carried over. {why}"
            self.remarks.append(Remark(field, severity, message, remedy, is_left=True))

    def remark(self, at: Field | None, severity: Severity, message: str, remedy: str) -> None:
        self.remarks.append(Remark(at, severity, message, remedy))

    def close(self, config: ClusterConfig) -> list[tuple[KeyPath, KeyOutcome]]:
        """In the order of the file. A key with no outcome yet needs manual work."""
        matches = {match.field.path: match for match in matched_keys(config)}
        opened = {path[:n] for path in (*self.entries, *matches) for n in range(len(path))}

        def walk(field: Field) -> Iterator[tuple[KeyPath, KeyOutcome]]:
            if field.path not in self.entries and field.path in opened:
                for child in field.entries() or field.items():
                    yield from walk(child)
                return
            self._settle(field, matches.get(field.path), config)
            yield field.path, self.entries[field.path]

        return [entry for field in config.subject.root.entries() for entry in walk(field)]

    def _settle(self, field: Field, match: Match | None, config: ClusterConfig) -> None:
        if is_no_setting(field, config):
            self.enter(field, "obsolete", "It is not a setting.")
        elif match and not match.key and not is_blank(field.value):
            why = "RKE has no such key, so it has never been in effect."
            remedy = "If you still want that setting, configure it in RKE2."
            if likely := likely_key(match, config.catalog):
                remedy = f"If you meant {likely} and want it, correct the key and run this again."
            self.leave(field, why, remedy)
        elif is_blank(field.value):
            self.enter(field, "default", "It is empty or off.")
        else:
            why = "No equivalent RKE2 setting is known."
            self.leave(field, why, "Look for one in RKE2's config or its charts' values.")


def _in_general(field: Field) -> str:
    """Without a node's number, so that a remark about every node is made once."""
    return str(field).replace(f"nodes[{field.path[1]}]", "nodes[]") if field.path[1:] else field.key
