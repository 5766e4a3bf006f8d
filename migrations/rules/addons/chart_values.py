"""Values that the new version of a chart does not take."""

import posixpath
from collections.abc import Iterator, Sequence

from msgspec import Struct

from compat.chart_values import ChartChanges, charts_with_changes
from compat.versions import Version
from migrations.chart_pin import ChartPin
from migrations.chart_values import ChartValues
from migrations.deployed import ChartMove
from migrations.documents.values import Json
from migrations.rule import ByKind, Context, Fix, Problem, installed, rule
from migrations.spots import Spot
from migrations.subjects import Field, Subject
from migrations.value_changes import (
    ChangedValue,
    changed_values,
    changes_of,
    is_original,
    overlap,
    why_by_hand,
)
from migrations.value_patches import ValuePatch
from migrations.wording import listed, shown_name

_REINSTALL = "By default, the Helm controller then uninstalls the chart before it tries again."
_GET_CHARTS = "With helm, and with --fetch or --charts DIR, the patch is tested on your charts."
_UNPROVEN = {
    "differs": "In a test with helm, the moved value did not have the same effect in the new "
    "chart. Make the change by hand, and compare what the two charts render.",
    "unrendered": "In a test with helm, the new chart did not render with the moved value. Make "
    "the change by hand, and run `helm template` to see why.",
}
_FORMS = {
    "any": "",
    "scalar": " as a single value",
    "mapping": " as a mapping",
    "list": " as a list",
}


def _holders(subjects: ByKind, context: Context) -> list[Subject]:
    names = (
        each.component
        for each in context.addons
        if each.chart and any(pin.chart.name in charts_with_changes() for pin in each.releases)
    )
    return installed(*names)(subjects, context)


@rule(
    "chart-value",
    kinds=None,
    among=_holders,
    versions="any move of a chart, also with a patch release of RKE2 or K3s",
    sources=["https://docs.k3s.io/add-ons/helm"],
)
def chart_value(subject: Subject, context: Context) -> Iterator[Problem]:
    """A chart no longer takes one of your values.

    Helm ignores a value that the chart does not read. A value that was only renamed is patched in
    the same step as the version, since the old chart does not know the new name. The patch is
    given only if helm renders the same effect from both charts: with your values where the charts
    are at hand, and otherwise in the test that the catalog records. A value that is already
    ignored is not patched, since that would turn it on.
    """
    problems: dict[tuple[Spot, str], Problem] = {}
    for each in context.addons:
        for pin in (e for e in each.releases if e.declared.address == subject.address):
            if each.chart and (known := changes_of(pin.chart)):
                alike = [other for other in each.releases if other.chart.name == pin.chart.name]
                for problem in _Release(pin, alike, each.chart, known, context).problems():
                    key = Spot.of(problem.at), problem.topic
                    # Several builds can share the line, and the patch has to suit them all.
                    if key not in problems or not problem.fix:
                        problems[key] = problem
    yield from problems.values()


class _Release(Struct, frozen=True):
    pin: ChartPin
    alike: Sequence[ChartPin]
    """All that move with it, and itself."""
    move: ChartMove
    known: ChartChanges
    context: Context

    @property
    def is_original(self) -> bool:
        return self.pin.is_bundled or is_original(self.pin.chart, self.known)

    def problems(self) -> Iterator[Problem]:
        values = self._values(self.pin)
        for each in self._changed(values.merged()):
            # What is said to be wrong today and runs all the same is likely to be another chart.
            if self.is_original or self._crosses(each):
                yield self._problem(each, values)
        yield from self._in_possible_files()
        yield from self._in_templates()

    def _in_templates(self) -> Iterator[Problem]:
        """A template can read the old chart's default of a value that no file sets."""
        for change in self.known.changes if self.is_original else ():
            old = tuple(change.old.split("."))
            is_crossed = self.move.previous < change.since and change.holds_on(self.move.version)
            for read in self.pin.read_above if is_crossed and change.form == "any" else ():
                if len(read.path) >= len(old) and overlap(read.path, old):
                    value = ChangedValue(read.path[: len(old)], change)
                    field = self.context.find(self.pin.declared)
                    yield Problem(
                        field,
                        "warning",
                        f"{self._message(field, value)} {read.file} reads that value too.",
                        "Update that template in the same commit as the version.",
                        None,
                        f"{change.old} {change.since} {read.file}",
                        change.sources,
                    )

    def _in_unread(self, value: ChangedValue) -> Iterator[Problem]:
        """A patch is only whole if the values that were not read lack the old name."""
        name = ".".join(map(shown_name, value.path))
        for layer in (each for each in self.pin.values if each.unread and not each.candidates):
            if overlap(tuple(map(str, layer.under)), value.path):
                field = self.context.find(layer.at)
                yield Problem(
                    field,
                    "warning",
                    f"{self._message(field, value)} The patch does not cover {layer.unread}, "
                    "which was not read.",
                    f"If {name} is set there, move it to "
                    f"{listed('.'.join(each) for each in value.targets)} with this step.",
                    None,
                    f"{value.change.old} {value.change.since} unread",
                    value.change.sources,
                )

    def _in_possible_files(self) -> Iterator[Problem]:
        """No patch goes into a file of which it is not sure that the release gets it."""
        own_home = posixpath.dirname(self.pin.declared.address.file)
        groups = [(e.candidates, f"may be {e.unread}") for e in self.pin.values]
        groups.append((tuple(self.pin.possible_values), "has values under this dependency's name"))
        for layers, why in (each for each in groups if each[0]):
            taken = {e.at.address.file for pin in self.context.chart_pins() for e in pin.values}
            homes = {posixpath.dirname(each.at.address.file) for each in layers}
            for layer in (each for each in layers if each.at.address.file not in taken):
                values = ChartValues(self.pin.declared, [layer], self.context.find)
                # A name such as {{path}}/values.yaml also fits the files of other charts.
                file = layer.at.address.file
                is_inside = self.pin.is_subchart and file.startswith(f"{own_home}/".lstrip("/"))
                is_likely = len(homes) == 1 or is_inside or self.pin.chart.name in file
                for value in filter(self._crosses, self._changed(values.merged())):
                    field, change = values.at(*value.path), value.change
                    how = self._how(field, value) if change.is_rename else ""
                    unpatched = "It is not patched, since the release may not get this file."
                    yield Problem(
                        field,
                        "blocker" if is_likely and not self._doubt(value) else "warning",
                        f"{self._message(field, value)} This file {why}.",
                        " ".join(filter(None, [how, change.remedy, how and unpatched])),
                        None,
                        f"{change.old} {change.since}",
                        change.sources,
                    )

    def _changed(self, values: Json) -> list[ChangedValue]:
        return changed_values(self.pin.chart, self.move.version, values, self.pin.is_bundled)

    def _values(self, pin: ChartPin) -> ChartValues:
        return ChartValues(pin.declared, pin.values, self.context.find)

    def _crosses(self, value: ChangedValue) -> bool:
        return self.move.previous < value.change.since

    def _problem(self, value: ChangedValue, values: ChartValues) -> Problem:
        field, change, fix = values.at(*value.path), value.change, None
        remedy, is_crossed = [change.remedy], self._crosses(value)
        if change.is_rename:
            obstacle = why_by_hand(value, values.merged())
            if is_crossed and not obstacle:
                fix, obstacle = self._fix(value)
            remedy = [self._how(field, value), change.remedy, obstacle]
        if fix and (unread := [each.unread for each in self.pin.values if each.unread]):
            remedy.append(f"If it is also in {listed(dict.fromkeys(unread))}, move it there too.")
        breaks = is_crossed or change.fails_on(self.move.version, self.pin.is_bundled)
        if not breaks:
            remedy.append("Today's chart does the same, so check that you still want it.")
        doubt = "" if fix else self._doubt(value)
        return Problem(
            field,
            "blocker" if breaks and not doubt else "warning",
            f"{self._message(field, value)} {doubt}".strip(),
            " ".join(filter(None, remedy)),
            fix,
            f"{change.old} {change.since}",
            change.sources,
        )

    def _doubt(self, value: ChangedValue) -> str:
        if not self.is_original:
            return (
                f"That is known of the chart from {self.known.publishers[0]}. Yours is from "
                "another repository, and may be a different chart."
            )
        is_from_schema = value.change not in self.known.changes
        if is_from_schema and self.move.version.line > self.known.proven_to.line:
            return f"That is known up to {self.known.proven_to}, and a later chart may take it."
        return ""

    def _fix(self, value: ChangedValue) -> tuple[Fix | None, str]:
        """Or else why there is none."""
        merged = [(each, self._values(each).merged()) for each in self.alike]
        for _, values in merged:
            has_it = any(each.path == value.path for each in self._changed(values))
            if has_it and (why := why_by_hand(value, values)):
                return None, f"Another release that moves with this one is in the way. {why}"
        patch = ValuePatch(value, self.alike, self.context.find)
        if obstacle := patch.obstacle(self.context.chart_pins()):
            return None, obstacle
        if value.change.as_item and not all(self._values(each).is_whole for each in self.alike):
            return None, "Helm does not merge lists, and some values were not read. Check those."
        for pin, values in merged:
            proof = self.context.prove(pin, self.move, values, value)
            if obstacle := _UNPROVEN.get(proof or "") or self._why_uncovered(value, proof):
                return None, obstacle
        targets = listed(".".join(each) for each in value.targets)
        summary = f"Move {'.'.join(value.path)} to {targets}"
        if value.targets == [value.path]:
            summary = f"Make {targets} a list"
        # Otherwise an overlay may do something to the value that its layers do not show.
        is_plain = all(layer.is_editable for pin in self.alike for layer in pin.values)
        is_traced = is_plain and not self.pin.is_bundled
        unread = tuple(self._in_unread(value))
        return Fix(summary, "restart", patch.drafts, remarks=unread, is_traced=is_traced), ""

    def _why_uncovered(self, value: ChangedValue, proof: str | None) -> str:
        """Without a render that shows the value at work, the patch rests on the catalog."""
        if proof == "same":
            return ""
        if not self.is_original:
            return f"If it is the same chart, make the change by hand. {_GET_CHARTS * (not proof)}"
        first, last = self._proven_from(value), self.known.proven_to
        if not proof and self.move.version in (self.known.unproven or ()):
            return "In a test with helm, that version did not render the same. Choose a later one."
        if proof or (first <= self.move.previous and self.move.version <= last):
            return ""
        tested = f"The patch was only tested on charts from {first} to {last}, so make it by hand."
        return tested if self.pin.is_bundled else f"{tested} {_GET_CHARTS}"

    def _proven_from(self, value: ChangedValue) -> Version:
        """An earlier rename may have written the value, from a chart that did not read it."""
        change = value.change
        earlier = (
            ChangedValue(tuple(each.old.split(".")), each)
            for each in self.known.changes
            if self.move.previous < each.since < change.since
        )
        feeding = (e for e in earlier if any(overlap(value.path, path) for path in e.targets))
        return min([change.proven_from or self.known.proven_from, *map(self._proven_from, feeding)])

    def _message(self, field: Field, value: ChangedValue) -> str:
        change, at = value.change, self.move.version
        what = ".".join(map(shown_name, value.path))
        if change.one_of:
            what += f": {field.text}"
        else:
            what += f" without {change.lacking}" if change.lacking else _FORMS[change.form]
        outcome = f"no longer reads {what}."
        if change.fails_on(at, self.pin.is_bundled):
            is_controllers = self.pin.is_bundled or self.pin.declared.kind == "HelmChart"
            outcome = f"fails on {what}. {_REINSTALL * is_controllers}".strip()
        chart = f"chart {self.pin.chart.name}"
        if self.pin.is_bundled:
            chart = f"bundled chart {self.pin.release}"
        verb = "becomes" if self._crosses(value) else "is"
        return f"The {chart} {verb} {at.text.removeprefix('v')}, which {outcome}"

    def _how(self, field: Field, value: ChangedValue) -> str:
        """With the later renames of the same value, since a person makes them all at once."""
        change = value.change
        if change.fills:
            return ""
        path = value.targets[0]
        inner = [f"`{a}` renamed `{b}`" for a, b in change.keys.items() if field.select(a)]
        inner += [f"`{key}: {text}`" for key, text in change.adds.items()]
        for later in (e for e in self.known.changes if e.new and e.since > change.since):
            old = tuple(later.old.split("."))
            is_inside = overlap(old, path) and len(old) <= len(path)
            if is_inside and later.form == "any" and later.holds_on(self.move.version):
                rest = ".".join(path[len(old) :])
                inside = filter(None, later.keys.get(rest, rest).split("."))
                path = (*ChangedValue(path, later).targets[0], *inside)
                inner += [f"`{key}: {text}` beside it" for key, text in later.adds.items()]
        if change.as_item:
            return f"Make it the one item of a list at {'.'.join(path)}."
        return f"Move it to {'.'.join(path)}{f', with {listed(inner)}' * bool(inner)}."
