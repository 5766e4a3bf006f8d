"""Values for a chart of RKE2 or K3s that the chart in the new release does not take."""

from collections.abc import Iterator, Sequence

from compat.chart_values import ValueChange, chart_value_facts
from compat.versions import Version
from migrations.chart_pin import ChartPin
from migrations.chart_values import ChartValues
from migrations.deployed import ChartMove
from migrations.documents.values import Json, same
from migrations.rule import ByKind, Context, Fix, Problem, installed, rule
from migrations.spots import Spot
from migrations.subjects import Field, Subject, field_of
from migrations.wording import listed

_Path = tuple[str, ...]
_REINSTALL = "By default, the Helm controller then uninstalls the chart before it tries again."


def _holders(subjects: ByKind, context: Context) -> list[Subject]:
    names = (each.component for each in context.addons if each.chart and each.releases)
    return installed(*names)(subjects, context)


@rule(
    "chart-value",
    kinds=None,
    among=_holders,
    distributions=["k3s", "rke2"],
    versions="any release that bundles a newer chart, also a patch release",
    sources=["https://docs.k3s.io/add-ons/helm"],
)
def chart_value(subject: Subject, context: Context) -> Iterator[Problem]:
    """A bundled chart no longer takes one of your values.

    A HelmChartConfig has no version, so it meets whichever chart the release brings. A value that
    was only renamed is patched in the same step as the release, since the old chart does not know
    the new name. A value that is already ignored is not patched, since that would turn it on.
    """
    problems: dict[tuple[Spot, str], Problem] = {}
    for each in context.addons:
        for pin in (e for e in each.releases if e.declared.address == subject.address):
            for problem in _problems(pin, each.chart, context) if each.chart else ():
                key = Spot.of(problem.at), problem.topic
                # Several builds can share the line, and the patch has to suit them all.
                if key not in problems or not problem.fix:
                    problems[key] = problem
    yield from problems.values()


def _problems(pin: ChartPin, chart: ChartMove, context: Context) -> Iterator[Problem]:
    known = chart_value_facts().charts.get(pin.chart.name)
    changes = [each for each in known.changes if each.since <= chart.version] if known else []
    values = ChartValues(pin.declared, pin.values, context.find)
    reported: set[_Path] = set()
    for change in changes:
        for path in values.paths(change.old):
            if path in reported or not _is_affected(field := values.at(*path), change):
                continue
            if problem := _problem(field, path, change, changes, values, pin, chart):
                reported.add(path)
                yield problem


def _is_affected(field: Field, change: ValueChange) -> bool:
    if field.value in (None, "", [], {}) or (change.one_of and field.text not in change.one_of):
        return False
    if change.lacking and field[change.lacking].exists:
        return False
    return change.form == "any" or not isinstance(field.value, dict | list)


def _problem(
    field: Field,
    path: _Path,
    change: ValueChange,
    changes: Sequence[ValueChange],
    values: ChartValues,
    pin: ChartPin,
    chart: ChartMove,
) -> Problem | None:
    is_crossed, remedy, fix = chart.previous < change.since, change.remedy, None
    fails = change.fails_on(chart.version)
    if change.new:
        new = _new_path(path, change)
        there = values.at(*new).value
        if not fails and same(there, _converted(field.value, change)):
            return None  # both forms are written, so that either chart finds its own
        remedy = f"{_how(field, path, change, changes)} {remedy}"
        if there is not None:
            remedy = f"{'.'.join(new)} is set too. Merge the two there."
        elif obstacle := _obstacle(field, change, pin):
            remedy = f"{remedy.strip()} {obstacle}"
        elif is_crossed:
            fix = _rename(field, path, new, change)
    if not (is_crossed or fails):
        remedy = f"{remedy.strip()} Today's chart does the same, so check that you still want it."
    return Problem(
        field,
        "blocker" if is_crossed or fails else "warning",
        _message(field, path, change, pin.release, chart.version, is_crossed=is_crossed),
        remedy.strip(),
        fix,
        f"{change.old} {change.since}",
        change.sources,
    )


def _message(
    field: Field, path: _Path, change: ValueChange, name: str, at: Version, *, is_crossed: bool
) -> str:
    what = ".".join(path)
    if change.one_of:
        what += f": {field.text}"
    elif change.lacking:
        what += f" without {change.lacking}"
    elif change.form == "scalar":
        what += " as a single value"
    outcome = f"no longer reads {what}."
    if change.fails_on(at):
        outcome = f"fails on {what}. {_REINSTALL}"
    verb = "becomes" if is_crossed else "is"
    return f"The bundled chart {name} {verb} {at.text.removeprefix('v')}, which {outcome}"


def _how(field: Field, path: _Path, change: ValueChange, changes: Sequence[ValueChange]) -> str:
    """With the later renames of the same value, since a person makes them all at once."""
    path, inner = _new_path(path, change), _inner_edits(field, change)
    for later in (each for each in changes if each.new and each.since > change.since):
        old = later.old.split(".")
        is_inside = all(a in ("*", b) for a, b in zip(old, path, strict=False))
        if is_inside and len(old) <= len(path) and later.form == "any":
            rest = ".".join(path[len(old) :])
            path = _new_path(path, later) + tuple(
                filter(None, later.keys.get(rest, rest).split("."))
            )
            inner += [f"`{key}: {text}` beside it" for key, text in later.adds.items()]
    return f"Move it to {'.'.join(path)}{', with ' * bool(inner)}{listed(inner) if inner else ''}."


def _inner_edits(field: Field, change: ValueChange) -> list[str]:
    renames = [f"`{old}` renamed `{new}`" for old, new in change.keys.items() if field.select(old)]
    return renames + [f"`{key}: {text}`" for key, text in change.adds.items()]


def _obstacle(field: Field, change: ValueChange, pin: ChartPin) -> str:
    for key, text in change.unless.items():
        if field[key].text == text:
            return f"The old chart ignored {key}: {text} and the new one does not, so check it."
    if (change.keys or change.adds) and not isinstance(field.value, dict):
        return "It has to be a mapping."
    shared = (each for each in pin.warnings if each.kind == "obstacle")
    at = field.subject.address
    return next((f"{each.cause} {each.remedy}" for each in shared if each.at.address == at), "")


def _new_path(path: _Path, change: ValueChange) -> _Path:
    names = iter(b for a, b in zip(change.old.split("."), path, strict=False) if a == "*")
    return tuple(next(names) if key == "*" else key for key in change.new.split("."))


def _rename(field: Field, old: _Path, new: _Path, change: ValueChange) -> Fix | None:
    """None where the value is not written under its whole path, as in a JSON patch."""
    if field.path[-len(old) :] != old:
        return None
    draft = field.draft()
    root = draft.beside(field.subject.root.at(field.path[: -len(old)]))
    if new[: len(old)] == old:
        draft.set({new[-1]: field.value})
    else:
        _move(root, old, new)
        _rewrite(root.at(new), change)
    return Fix(f"Move {'.'.join(old)} to {'.'.join(new)}", "restart", [draft])


def _rewrite(value: Field, change: ValueChange) -> None:
    for old, new in change.keys.items():
        _move(value, tuple(old.split(".")), tuple(new.split(".")))
    for key, text in change.adds.items():
        value[key].set(text)


def _converted(value: Json, change: ValueChange) -> Json:
    copy = field_of({"value": value})["value"]
    if isinstance(value, dict):
        _rewrite(copy, change)
    return copy.value


def _move(root: Field, old: _Path, new: _Path) -> None:
    """A chart's schema can refuse even an empty mapping that is left behind."""
    if not root.at(old).exists:
        return
    root.at(old).move_to(root.at(new))
    while (old := old[:-1]) and root.at(old).value == {}:
        root.at(old).remove()
