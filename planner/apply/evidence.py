"""What today's files, settings and cluster say that runs."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from compat.versions import Version, maybe_version, version
from planner.cluster.current_version import pin_claims
from planner.cluster.identify import ClusterState
from planner.cluster.live_evidence import live_claims
from planner.model.finding_types import DISAGREEMENT
from planner.model.findings import stable_id
from planner.model.plan import Move, Request, Step
from planner.output.wording import TITLES
from planner.repository.rke1_versions import config_claims
from planner.repository.version_evidence import Weight


class Reading(Struct, frozen=True):
    id: str
    version: Version
    source: str
    """A place, an option or the cluster."""
    kind: Literal["pin", "report", "live", "--from", "--at"]
    """Steps edit a pin. A report, such as a saved list of nodes, may be older than the last step.
    What the live cluster or an option states outranks both."""

    @property
    def statement(self) -> str:
        return f"{self.source} says {named(self.id, self.version)}"

    def agrees_with(self, text: str | None) -> bool:
        return text is not None and agree(self.version, version(text))


def agree(one: Version, other: Version) -> bool:
    return one.within(other) or other.within(one)


def avoided_move(step: Step, request: Request) -> Move | None:
    for move in step.moves:
        names = {move.component, move.component.partition("@")[0]}
        avoided = (maybe_version(text) for name in names for text in request.avoid.get(name, ()))
        if move.to and any(each and version(move.to).within(each) for each in avoided):
            return move
    return None


def named(id: str, release: object) -> str:
    text = str(release)
    return f"{TITLES.get(id, id)} {text if id in ('kubernetes', 'rke') else text.removeprefix('v')}"


def file_readings(state: ClusterState) -> Iterator[Reading]:
    cluster, inputs = state.view.cluster, state.inputs
    for claim in list(config_claims(cluster.config))[:1]:  # an image outranks the key
        # An image's tag does not have the number of RKE's build.
        release = version(str(claim.version.core)) if claim.weight is Weight.PINNED else None
        yield Reading("kubernetes", release or claim.version, f"{claim.file}:{claim.line}", "pin")
    for claim in pin_claims(state.view):
        yield Reading("kubernetes", claim.version, f"{claim.file}:{claim.line}", "pin")
    running = [
        each for each in cluster.claims if each.weight is Weight.RUNNING and not each.is_live
    ]
    for claim in sorted(running, key=lambda each: each.version)[-1:]:
        yield Reading("kubernetes", claim.version, str(claim.file), "report")
    for installed, pinned in state.addons.pinned.items():
        spot = next(pin.spot for pin in installed.pins if pin.counts and pin.form != "report")
        place = state.view.location_at(spot)
        yield Reading(installed.id, pinned, f"{place.file}:{place.line}", "pin")
    for id, text in inputs.from_in_settings.items():
        if found := maybe_version(text):
            yield Reading(id, found, inputs.settings.file, "report")


def disagreements_at(state: ClusterState, *releases: str | None) -> set[str]:
    """The ids of the findings that say no more than that a pin names one of these releases."""
    return {
        stable_id(DISAGREEMENT.id, claim.file, claim.source, "")
        for claim in pin_claims(state.view)
        if any(each and agree(claim.version, version(each)) for each in releases)
    }


def live_readings(state: ClusterState) -> Iterator[Reading]:
    for claim in sorted(live_claims(state.inputs.live), key=lambda each: each.version)[-1:]:
        yield Reading("kubernetes", claim.version, "the cluster", "live")
    for installed, running in state.addons.running.items():
        yield Reading(installed.id, version(running.version), "the cluster", "live")
