"""The custom resources whose API versions were not held against a release, and why."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from compat.addon_apis import origins, owner_of, served_apis
from compat.apis import group_of
from compat.versions import Version, version
from migrations.wording import counted, listed
from planner.cluster.view import ClusterView
from planner.model.findings import unassessed
from planner.model.plan import Unassessed
from planner.repository.deployers import KINDS

_Api = tuple[str, str]


def custom_resources(
    view: ClusterView, today: Mapping[str, str], states: Sequence[Mapping[str, str]]
) -> Iterator[Unassessed]:
    groups = {*view.config.catalog.built_in_groups, "", "kustomize.config.k8s.io"}
    counts = Counter(
        (subject.api_version, subject.kind)
        for subjects in view.subjects.values()
        for subject in subjects
        if subject.is_object
    )
    others: Counter[str] = Counter()
    doubts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (api_version, kind), count in counts.items():
        if group_of(api_version) in groups:
            continue
        addon = owner_of(api_version)
        is_known = addon and served_apis()[addon].versions_of(api_version, kind)
        releases = _releases(addon, (today, *states)) if addon and is_known else []
        if addon and is_known and (doubt := _doubt(addon, (api_version, kind), releases)):
            doubts[doubt][f"{api_version} {kind}"] += count
        elif not releases and kind not in KINDS:
            others[kind] += count
    for (cause, remedy), apis in sorted(doubts.items()):
        amount = counted(apis.total(), "custom resource")
        reason = f"{amount} on {listed(sorted(apis), most=5)}. {cause}"
        yield unassessed("custom-resources", reason, remedy)
    if others:
        yield unassessed(
            "custom-resources",
            f"{counted(others.total(), 'custom resource')}, whose API versions were not "
            f"checked: {listed(sorted(others), most=5)}.",
            "Check that each operator supports the versions on the way.",
        )


def _releases(addon: str, states: Sequence[Mapping[str, str]]) -> list[Version]:
    found = (at for state in states for id, at in state.items() if id.partition("@")[0] == addon)
    return sorted(map(version, set(found)))


def _doubt(addon: str, named: _Api, releases: Sequence[Version]) -> tuple[str, str] | None:
    """What keeps an API of a known add-on from being judged, and what to do."""
    table = served_apis()[addon]
    api = table.apis.get(" ".join(named))
    if not releases:
        if api and (end := api.served[-1].until):
            return (
                f"{addon} {end.text.lstrip('v')} and later do not serve that API, and the version "
                f"of {addon} is not known.",
                f"Pass the version: --from {addon}=VERSION.",
            )
        return None
    if unread := [e for e in releases if not table.covers(e) and not (api and api.ended(e))]:
        return (
            f"The catalog has the CRDs of {addon} {table.first} to {table.last}, and not those "
            f"of {unread[0].text.lstrip('v')}.",
            "Compare them with the CRDs of that release.",
        )
    if api and any(map(api.is_optional, releases)):
        which = listed(origins()[addon].optional.values())
        return (
            f"In {addon}, only {which} serves that API.",
            "Check that the cluster has those CRDs.",
        )
    return None
