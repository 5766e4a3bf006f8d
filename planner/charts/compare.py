"""Which of the user's values one version of a chart reads, and the next ignores or refuses."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from compat.versions import Version
from migrations.documents.values import Json, KeyPath, dotted
from planner.charts.chart_version import ChartUnavailableError
from planner.charts.render import Helm, ReleaseInput
from planner.charts.secret_text import SecretText
from planner.charts.store import StoredChart
from planner.charts.values.judgement import (
    Judgement,
    ValueFault,
    with_keys,
    with_paths,
    without_keys,
)
from planner.charts.values.paths import leaves, stand_ins_for, with_values, without
from planner.on_progress import OnProgress, silent

_MOST_PARTS = 8


class BrokenValue(Struct, frozen=True):
    path: KeyPath
    """Keys of mappings only: a list counts as one value."""
    outcome: Literal["ignored", "schema", "template"]
    """The last two refuse it."""
    detail: str = ""
    """A sentence that says why, without any of the user's values."""
    likely: KeyPath | None = None
    """Where it probably has to go."""
    is_retired: bool = False
    """It turns off something that the new chart does not render anyway."""


class ValuesVerdict(Struct, frozen=True):
    broken: Sequence[BrokenValue] = ()
    accepted: Json = None
    """As many of the values as the new chart renders with, and `stand_ins`. None if none do."""
    failure: str = ""
    """If it does not render, even without the broken values: a sentence that says where, and which
    value it lacks if known. With a stand-in for that one, there may still be `accepted` values."""
    unjudged: Sequence[KeyPath] = ()
    """Values of which it could not be told whether they still work."""
    stand_ins: Sequence[KeyPath] = ()
    """Values that a chart insists on and the user's lack. `accepted` has made-up ones."""


def compare_values(
    helm: Helm,
    old: StoredChart,
    new: StoredChart,
    release: ReleaseInput,
    kubernetes: Version,
    on_progress: OnProgress = silent,
    secret: SecretText | None = None,
) -> ValuesVerdict:
    values, secret = release.values or {}, secret or SecretText()
    inputs = ["values", old.digest, new.digest, helm.inputs(release, kubernetes)]
    if known := helm.cache.get(inputs, Judgement):
        return _verdict(with_keys(known, values), values, secret)
    from planner.charts.values.bench import Bench
    from planner.charts.values.judge import Judge

    try:
        old.check_dependencies(values)
        new.check_dependencies(values)
        before, after = (Bench(helm, each, release, kubernetes, on_progress) for each in (old, new))
    except ChartUnavailableError:
        return ValuesVerdict(unjudged=leaves(values))
    found = Judge(before, after, values).judgement()
    keep = helm.cache.put_for_this_run if found.is_cut_short else helm.cache.put
    keep(inputs, without_keys(found, values))
    return _verdict(found, values, secret)


def _verdict(found: Judgement, values: Json, secret: SecretText) -> ValuesVerdict:
    said = with_paths(found, secret.path)
    broken = {each.path for each in found.faults}
    working = [dotted(path) for path in leaves(values) if path not in broken]
    accepted = with_values(without(values, found.left_out), stand_ins_for(found.stand_ins, values))
    return ValuesVerdict(
        broken=[
            BrokenValue(
                each.path,
                each.cause if each.cause == "schema" or each.cause == "template" else "ignored",
                _detail(shown, working),
                each.likely or None,
                is_retired=each.cause == "retired",
            )
            for each, shown in zip(found.faults, said.faults, strict=True)
        ],
        accepted=accepted if found.renders else None,
        failure=_failure(said, working),
        unjudged=found.unjudged,
        stand_ins=found.stand_ins,
    )


def _detail(fault: ValueFault, working: Sequence[str]) -> str:
    others = [dotted(each) for each in fault.others]
    match fault.cause:
        case "schema":
            inner = ((dotted(path[len(fault.path) :]), words) for path, words in fault.parts)
            said = (f"At {at}: t{words[1:]}" if at else words for at, words in inner)
            return " ".join(list(dict.fromkeys(said))[:_MOST_PARTS])
        case "template":
            needs = f"With it, the chart needs {' and '.join(others)}. " * bool(others)
            return needs + _where(fault, working)
        case "field":
            names = ", ".join(dotted(e[len(fault.path) :]) for e in fault.others[:_MOST_PARTS])
            return f"The list is still read, but not these fields of it: {names}."
        case "switch":
            return f"It is read only if {others[0]} is true, and the default for that is false."
        case "follows":
            return "It depends on another value that stops working. Fix that one first."
        case "copied":
            return "It appears only in a copy of all the values."
        case "unread" | "retired":
            return ""


def _failure(found: Judgement, working: Sequence[str]) -> str:
    if found.lacking:
        names = ", ".join(dotted(each.path) for each in found.lacking)
        place = next((e for e in found.lacking if e.cause == "template"), None)
        where = _where(place, working) if place else "Its schema asks for that."
        return f"The new chart needs a value for {names}. {where}"
    return _where(found.stop, working) if found.stop else ""


def _where(fault: ValueFault, working: Sequence[str]) -> str:
    """The chart's own words are left out if they name a value that works."""
    where = f"The render stops at {fault.place}" if fault.place else "The render stops"
    names = (rf"(?<![\w/-]){re.escape(each)}(?![\w/-])" for each in working)
    if fault.words and not any(re.search(each, fault.words) for each in names):
        return f'{where}, which says: "{fault.words}"'
    return f"{where}."
