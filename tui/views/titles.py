"""The short title of a step, in as much room as there is."""

from collections.abc import Iterator

from migrations.wording import counted
from planner.model.one_cluster import on_clusters
from planner.model.plan import Step
from planner.model.replacement import is_replacement
from planner.output import wording
from tui.views.lines import WITH_CHART, elided, short

_DISTRIBUTIONS = {"rke2": "RKE2", "k3s": "K3s"}
_SHORTEST_NAME = 7


def name_of(id: str, distribution: str | None) -> str:
    """An RKE2 or K3s release is the version of `kubernetes`, and goes by its own name."""
    return _DISTRIBUTIONS.get(distribution or "", id) if id == "kubernetes" else id


def title_of(step: Step, distribution: str | None, room: int = 1000) -> str:
    """Names and the old version give way before the new version does."""
    who = (step.cluster or counted(len(step.clusters), "cluster")) if step.clusters else ""
    forms = list(_forms(step, distribution))
    for name, versions in forms:
        if len(title := _joined(who, name, versions)) <= room:
            return title
    name, versions = forms[-1]
    if not versions:
        return _joined(elided(who, max(_SHORTEST_NAME, room // 3)), name, "")
    left = room - len(_joined(" " * bool(who), " ", versions)) + 1 + bool(who)
    who = elided(who, max(_SHORTEST_NAME, left // 2, left - len(name)))
    return _joined(who, elided(name, max(_SHORTEST_NAME, left - len(who))), versions)


def _joined(who: str, name: str, versions: str) -> str:
    return f"{f'{who}: ' if who else ''}{name} {versions}".rstrip()


def _forms(step: Step, distribution: str | None) -> Iterator[tuple[str, str]]:
    """A name and its versions, the longest first."""
    main = step.main_move
    is_new = step.id == "build" or is_replacement(step)  # it has no version to come from
    if main is None or main.to is None or is_new:
        yield step.title.removesuffix(on_clusters(step)), ""
        return
    name = name_of(main.component, distribution)
    name = wording.TITLES.get(name, name)
    old, new = (short(text) for text in (main.from_ or "?", main.to))
    (program, _, old_chart), (same, _, chart) = (e.partition(WITH_CHART) for e in (old, new))
    if chart and program == same:
        yield name, f"{program}, chart {f'{old_chart} → {chart}'.strip()}"
        yield name, f"chart → {chart}"
        return
    if old == new:  # only the build differs
        old, new = (text.removeprefix("v") for text in (main.from_ or "?", main.to))
    if binary := step.move_of("rke") if main.component == "kubernetes" else None:
        yield name, f"{old} → {new}, RKE {short(binary.to or '')}"
    yield name, f"{old} → {new}"
    yield name, f"→ {new}"
    if chart:
        yield name, f"→ {same}"
