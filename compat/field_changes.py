"""Fields, annotations and flag values that a Kubernetes minor drops, ignores or refuses."""

from functools import cache
from pathlib import Path
from typing import Literal, TypeAlias

from compat.decoding import Record, decode
from compat.hazards import Severity, Sources
from compat.versions import Version

Outcome: TypeAlias = Literal[
    "removed", "refused", "refused-if-new", "ignored", "deprecated", "differs"
]
POD = "pod"
"""Among `kinds`: every kind that holds a pod, with paths that start at that pod."""


class VersionedChange(Record, frozen=True, kw_only=True):
    id: str
    since: Version
    known: str
    """How: the binaries that showed it, or the text that says it."""
    sources: Sources
    remedy: str
    what: str = ""
    """A sentence that follows the rule's own."""
    matching: str | None = None
    """Only values that this pattern matches whole are affected."""
    valid: str | None = None
    """Only values that this pattern does not match whole are affected."""
    unless_gate: str | None = None
    """`NAME=VALUE` of a feature gate that keeps the old behaviour."""


class Successor(Record, frozen=True):
    """Takes the place of a field, and does exactly the same."""

    path: str
    works_from: Version
    value: str | bool | None = None
    """None if the old value carries over."""


class FieldChange(VersionedChange, frozen=True, kw_only=True):
    kinds: tuple[str, ...]
    """Empty for every built-in kind."""
    paths: tuple[str, ...]
    """As in `spec.ports.*.name`, `spec.ipFamilies.1` or `metadata.annotations[a.io/b]`."""
    outcome: Outcome
    severity: Severity | None = None
    """Only where it is not the outcome's usual one."""
    group: str | None = None
    """The API group of a component's configuration file."""
    within: tuple[str, ...] = ("",)
    """Where all the other paths start."""
    when: dict[str, str] = {}
    unless: dict[str, str] = {}
    """Paths, each with a pattern for its value. All of `when` have to hold, and none of these."""
    unless_same_as: str | None = None
    is_ambiguous_address: bool = False
    """Only IP addresses and CIDRs that strict validation refuses are affected."""
    becomes: Successor | None = None


class FlagChange(VersionedChange, frozen=True, kw_only=True):
    """Values with which a component no longer starts."""

    components: tuple[str, ...]
    flags: tuple[str, ...]
    is_list: bool = False
    """Each of its comma-separated items is judged, without what follows an `=`."""
    packaged_remedy: str = ""
    """For RKE2 and K3s, where `remedy` only fits RKE1."""


class FieldChanges(Record, frozen=True):
    links: Sources
    """Only there to be referred to by the entries."""
    fields: tuple[FieldChange, ...]
    flags: tuple[FlagChange, ...]


@cache
def field_changes() -> FieldChanges:
    return decode(Path(__file__).parent / "data/field-changes.yaml", FieldChanges)
