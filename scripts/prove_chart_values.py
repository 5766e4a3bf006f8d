"""Test the facts in compat/data/chart-values with helm, on the versions in a directory of charts.

    python scripts/prove_chart_values.py DIRECTORY [CHART...]

Each fact's example has to have an effect in the last chart before the change, and from then on be
refused or have another effect. A rename has to keep the effect from every older chart to the first
new one, and from the last old chart to every newer one. The directory needs the first and the last
version that the chart's file names, and should have both ends of every major version between them.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from compat.catalog import load_catalog
from compat.chart_values import ChartChanges, ValueChange, chart_changes, charts_with_changes
from compat.versions import Version, version
from migrations.chart_pin import ChartSource
from migrations.documents.values import Json
from migrations.subjects import field_of
from migrations.value_changes import changed_values, remove
from planner.charts.effects import Effects, Render
from planner.charts.proof import RenameTrial
from planner.charts.render import Helm, ReleaseInput, RenderError, in_parallel
from planner.charts.store import ChartStore, StoredChart

_KUBERNETES = version("1.30")


class RememberingHelm(Helm):
    """Most tests share their renders with others."""

    def __init__(self) -> None:
        super().__init__(load_catalog())
        self._seen: dict[tuple[str, str], Render] = {}

    def stable(self, chart: StoredChart, release: ReleaseInput, kubernetes: Version) -> Render:
        if (key := (chart.digest, json.dumps(release.values))) not in self._seen:
            self._seen[key] = super().stable(chart, release, kubernetes)
        return self._seen[key]


class Prover:
    def __init__(self, store: ChartStore, helm: Helm, name: str, known: ChartChanges) -> None:
        self.store, self.helm, self.known = store, helm, known
        self.source = ChartSource(name, known.publishers[0])
        self.versions = [
            each
            for each in store.versions(self.source)
            if known.proven_from <= each <= known.proven_to and each not in (known.unproven or ())
        ]

    def faults(self) -> Iterator[str]:
        starts = (each.proven_from for each in self.known.changes if each.proven_from)
        if lacking := {self.known.proven_from, self.known.proven_to, *starts} - {*self.versions}:
            yield f"the directory lacks {', '.join(map(str, sorted(lacking)))}"
            return
        for at in self.versions:
            yield from self._schema_faults(at)
        for change in (each for each in self.known.changes if each.example is not None):
            first = change.proven_from or self.known.proven_from
            olds = [each for each in self.versions if first <= each < change.since]
            news = [each for each in self.versions if change.holds_on(each)]
            tests = [(self._break_fault, change, olds[-1], each) for each in news]
            if change.is_rename:
                pairs = [(e, news[0]) for e in olds] + [(olds[-1], e) for e in news[1:]]
                tests += [(self._rename_fault, change, *each) for each in pairs]
            faults = in_parallel(lambda test: test[0](*test[1:]), tests)
            for fault, (*_, old, new) in zip(faults, tests, strict=True):
                if fault:
                    yield f"{change.old}, from {old} to {new}: {fault}"

    def _rename_fault(self, change: ValueChange, old: Version, new: Version) -> str:
        charts = self.store.chart(self.source, old), self.store.chart(self.source, new)
        release = ReleaseInput("release", None, change.example)
        trial = RenameTrial(self.helm, self.source, charts, release, _KUBERNETES)
        proofs = {trial.proof_of(each) for each in trial.made if each.change is change}
        return "" if proofs == {"same"} else f"the test of the rename gives {proofs}"

    def _break_fault(self, change: ValueChange, old: Version, new: Version) -> str:
        found = changed_values(self.source, new, change.example)
        rest = field_of(change.example)
        for each in (each for each in found if each.change is change):
            remove(rest, each.path)
        if rest.value == change.example:
            return "the example does not have that value"
        before, after = self._render(old, change.example), self._render(new, change.example)
        if before is None:
            return "the old chart refuses the example"
        if (after is None) != any(each.change.fails_on(new) for each in found):
            return f"the new chart {'refuses' if after is None else 'does not refuse'} it"
        without = self._render(old, rest.value), self._render(new, rest.value)
        if after is None or without[0] is None or without[1] is None:
            return ""
        is_same = Effects((before, without[0]), (after, without[1])).are_same
        # A rename may be made while the old form still works by chance.
        is_needed = not change.is_rename or new == self.versions[-1]
        return "it has the same effect in both charts" if is_same and is_needed else ""

    def _schema_faults(self, at: Version) -> Iterator[str]:
        if not (schema := self.known.schema) or at < schema.since:
            return
        whole = json.loads(self.store.chart(self.source, at).files()["values.schema.json"])

        def resolved(node: Json) -> Json:
            name = node.get("$ref", "").rpartition("/")[2]
            return resolved(whole["$defs"][name]) if name else node

        gone = {each.old for each in self.known.changes if each.fails_on(at)}
        for mapping in schema.keys:
            node = resolved(whole)
            for key in filter(None, mapping.split(".")):
                node = resolved(node["properties"].get(key, {}))
            ours = {key for key in schema.keys_on(at, mapping) if f"{mapping}.{key}" not in gone}
            if node.get("additionalProperties") is not False or ours != set(node["properties"]):
                yield f"{at} takes other keys under '{mapping}'"

    def _render(self, at: Version, values: Json) -> Render | None:
        release = ReleaseInput("release", None, values)
        try:
            return self.helm.stable(self.store.chart(self.source, at), release, _KUBERNETES)
        except RenderError:
            return None


def main(directory: str, *names: str) -> int:
    store, faults = ChartStore([Path(directory)], fetches=False), 0
    for name in names or sorted(charts_with_changes()):
        if not (known := chart_changes(name)):
            sys.exit(f"compat/data/chart-values has no {name}.yaml.")
        prover = Prover(store, RememberingHelm(), name, known)
        for fault in prover.faults():
            print(f"{name}: {fault}", flush=True)
            faults += 1
        tested = sum(each.example is not None for each in known.changes)
        print(f"{name}: tested {tested} of {len(known.changes)} on {len(prover.versions)} versions")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
