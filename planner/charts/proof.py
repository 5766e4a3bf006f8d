"""Test the renames of a chart's values with helm, on the old chart and on the new one."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from msgspec import Struct

from compat.records import replace
from compat.versions import Version
from migrations.chart_pin import ChartPin, ChartSource
from migrations.deployed import ChartMove
from migrations.documents.values import Json
from migrations.subjects import field_of
from migrations.value_changes import (
    ChangedValue,
    Proof,
    ValuePath,
    changed_values,
    overlap,
    remove,
    renames,
)
from planner.charts.compare import compare_values
from planner.charts.effects import Effects, Render
from planner.charts.render import Helm, ReleaseInput, RenderError, in_parallel
from planner.charts.store import ChartStore, ChartUnavailableError, StoredChart


class _Kept(Struct, frozen=True):
    proof: Proof


class RenameProofs:
    """For one step. A rule asks about each rename as the patches before it leave the values."""

    def __init__(self, store: ChartStore, helm: Helm, kubernetes: Version) -> None:
        self._store, self._helm, self._kubernetes = store, helm, kubernetes
        self._trials: dict[ChartPin, RenameTrial | None] = {}

    def __call__(
        self, pin: ChartPin, move: ChartMove, values: Json, value: ChangedValue
    ) -> Proof | None:
        if pin not in self._trials:  # so these values are still those of the old chart
            self._trials[pin] = self._trial(pin, move, values)
        trial = self._trials[pin]
        return trial.proof_of(value) if trial else None

    def _trial(self, pin: ChartPin, move: ChartMove, values: Json) -> "RenameTrial | None":
        if pin.is_bundled:  # the distribution's copy has other defaults, and is in no repository
            return None
        try:
            old, new = (self._store.chart(pin.chart, at) for at in (move.previous, move.version))
        except ChartUnavailableError:
            return None
        if not self._helm.is_installed:
            return None
        release = ReleaseInput(pin.release, pin.namespace, values)
        return RenameTrial(self._helm, pin.chart, (old, new), release, self._kubernetes)


class RenameTrial:
    """All renames of one release between two charts."""

    def __init__(
        self,
        helm: Helm,
        source: ChartSource,
        charts: tuple[StoredChart, StoredChart],
        release: ReleaseInput,
        kubernetes: Version,
    ) -> None:
        self._helm, self._source, self._kubernetes = helm, source, kubernetes
        (self._old, self._new), self._release = charts, release
        self._move = ChartMove(self._old.about.version, self._new.about.version)
        self._renamed, self.made = renames(source, self._move, release.values)
        self._proofs: dict[tuple[ValuePath, ...], Proof | None] = {}

    def proof_of(self, value: ChangedValue) -> Proof | None:
        """None if the old chart does not render, so that there is nothing to compare with."""
        if not (chain := self._chain(value)):
            return "idle"  # this release does not set it
        root = field_of(self._release.values)
        written = tuple(sorted({each.path for each in chain if root.at(each.path).exists}))
        if written not in self._proofs:
            self._proofs[written] = self._cached(written, chain)
        return self._proofs[written]

    def _chain(self, value: ChangedValue) -> list[ChangedValue]:
        """With the renames that lead to it or go on from it: no chart reads the forms between."""
        chain = [e for e in self.made if e.path == value.path and e.change == value.change]
        for each in chain:
            chain += [other for other in self.made if other not in chain and _touch(each, other)]
        return chain

    def _cached(self, written: Sequence[ValuePath], chain: Sequence[ChangedValue]) -> Proof | None:
        inputs = [
            *("rename", self._old.digest, self._new.digest, written, self._renamed),
            self._helm.inputs(self._release, self._kubernetes),
        ]
        if known := self._helm.cache.get(inputs, _Kept):
            return known.proof
        proof = None if self._before is None else self._tested(written, chain)
        if proof and proof != "unrendered":  # which may only mean that helm ran out of time
            self._helm.cache.put(inputs, _Kept(proof))
        return proof

    def _tested(self, written: Sequence[ValuePath], chain: Sequence[ChangedValue]) -> Proof:
        refused, _ = self._after
        is_refused = any(overlap(path, at) for e in chain for at in e.targets for path in refused)
        values = self._release.values
        whole = None if is_refused else self._effects(_without(values, written))
        if whole is None:
            return "unrendered"
        if not whole.is_kept:
            return "differs"
        if whole.switches_objects or not whole.are_same:
            root = field_of(values)
            leaves = [leaf for path in written for leaf in _leaves(root.at(path).value, path)]
            parts = [each for each in in_parallel(self._holds, leaves) if each is not None]
            if not all(parts) or not (parts or whole.are_same):
                return "differs"
        return "idle" if whole.is_idle else "same"

    def _holds(self, leaf: ValuePath) -> bool | None:
        """For one part of a value. None if the charts render with no other value there."""
        values = self._release.values
        old = field_of(values).at(leaf)
        is_switch = old.value is True
        others = [_without(values, [leaf])]
        # Without it a whole object can be gone, which does not show where in the object it goes.
        if type(old.value) in (str, int):
            others.append(old.set(old.value + (1 if type(old.value) is int else "x")).whole)
        effects = [each for each in map(self._effects, others) if each]
        holds = [each.are_same or (is_switch and each.is_same_switch) for each in effects]
        return all(holds) if holds else None

    def _effects(self, other: Json) -> Effects | None:
        """Those of the difference between the release's values and `other`."""
        refused, after = self._after
        if self._before is None or after is None:
            return None
        old = self._render(self._old, other)
        renamed, _ = renames(self._source, self._move, other)
        new = self._render(self._new, _without(renamed, refused))
        return None if old is None or new is None else Effects((self._before, old), (after, new))

    @cached_property
    def _before(self) -> Render | None:
        return self._render(self._old, self._release.values)

    @cached_property
    def _after(self) -> tuple[list[ValuePath], Render | None]:
        """The values that the new chart refuses, which must not stop the test of the others."""
        if (render := self._render(self._new, self._renamed)) is not None:
            return [], render
        changed = changed_values(self._source, self._move.version, self._renamed)
        refused = [each.path for each in changed if each.change.fails_on(self._move.version)]
        rest = _without(self._renamed, refused)
        if refused and (render := self._render(self._new, rest)) is not None:
            return refused, render
        release = replace(self._release, values=rest)
        verdict = compare_values(self._helm, self._old, self._new, release, self._kubernetes)
        if verdict.accepted is None:
            return refused, None
        accepted = field_of(verdict.accepted)
        refused += [each for each in _leaves(rest, ()) if not accepted.at(each).exists]
        return refused, self._render(self._new, _without(rest, refused))

    def _render(self, chart: StoredChart, values: Json) -> Render | None:
        with suppress(RenderError):
            release = replace(self._release, values=values)
            objects = self._helm.stable(chart, release, self._kubernetes)
            return [each for each in objects if not each.is_from_crds_directory]
        return None


def _touch(one: ChangedValue, other: ChangedValue) -> bool:
    pairs = [(one.path, e) for e in other.targets] + [(other.path, e) for e in one.targets]
    return any(overlap(*each) for each in pairs)


def _leaves(value: Json, path: ValuePath) -> Iterator[ValuePath]:
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from _leaves(item, (*path, key))
    else:
        yield path


def _without(values: Json, paths: Iterable[ValuePath]) -> Json:
    root = field_of(values)
    for each in paths:
        remove(root, each)
    return root.value
