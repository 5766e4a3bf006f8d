"""Tools that make subjects out of several files, and how those join the files that declare them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Protocol

from compat.grouping import grouped
from migrations.derived.traced import Derived
from planner.model.plan import Command, Phase
from planner.repository.source_file import Source


class Deriver(Protocol):
    @property
    def files(self) -> Collection[str]:
        """All that it reads. After an edit to one of them, it derives again."""

    def derive(self, sources: Mapping[str, Source]) -> Sequence[Derived]:
        """Always in the same order, since a subject's address is its place in that."""


class Applier(Protocol):
    """A tool that a person runs to bring some files into effect. A merge does not do that."""

    def applies(self, file: str) -> bool: ...

    def replaces(self, file: str) -> bool:
        """Whether it deletes an object of this file, and creates it anew, to change its API."""

    def commands(self, files: Sequence[str], phase: Phase) -> Iterable[Sequence[Command]]:
        """Those of each run that the files need. The last command of a run tells it apart."""


def with_derived(derivers: Sequence[Deriver], sources: Mapping[str, Source]) -> dict[str, Source]:
    """The files that declare something, each with those subjects."""
    own = {file: sources[file] for each in derivers for file in each.files}
    found = grouped((e.file, e) for each in derivers for e in each.derive(own))
    return {file: own[file].declaring(derived, own) for file, derived in found.items()}
