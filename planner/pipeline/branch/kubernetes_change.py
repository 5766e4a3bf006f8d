"""Whether the branch asks for another Kubernetes, RKE2, K3s or RKE release."""

from collections.abc import Iterator

from msgspec import Struct

from compat.graph import UNKNOWN, Stop
from compat.versions import Version
from planner.cluster.identify import ClusterState
from planner.model.findings import Location
from planner.pipeline.branch.change import ChangedPin, Doubt, shown
from planner.pipeline.branch.sides import typed_versions
from planner.repository.rke1_versions import config_claims
from planner.repository.version_evidence import VersionClaim, Weight
from planner.schedule.check import stop_for

_NO_RELEASE = Doubt(
    "One of the two does not name a Kubernetes release.",
    "Check it by hand: `upgrade-plan check --from OLD --to NEW`.",
)
_NEW_CLUSTER = Doubt(
    "The base has another distribution, and a cluster cannot change that in place.",
    "If this is a new cluster, run `upgrade-plan check` without --base.",
)


class KubernetesPin(Struct, frozen=True):
    source: str
    text: str
    version: Version | None
    place: Location


class KubernetesChange(ChangedPin, kw_only=True, eq=False):
    stops: tuple[Stop, Stop] | None = None
    """From where to where. None if that is not known."""
    left_behind: list[KubernetesPin] = []
    """The other pins, which still name another release."""


def kubernetes_change(base: ClusterState, head: ClusterState) -> KubernetesChange | None:
    pins = list(_pins(head))
    pairs = list(_changed(list(_pins(base)), pins))
    old_rke, new_rke = base.start.stop.rke, head.start.stop.rke
    if not pairs:
        if not (old_rke and new_rke) or old_rke == new_rke:
            return None
        place, stops = Location(head.inputs.request.settings), (base.start.stop, head.start.stop)
        return KubernetesChange(
            name="rke", was=old_rke.text, now=new_rke.text, place=place, stops=stops
        )
    before, after = max(pairs, key=lambda pair: _gravity(*pair))
    change = KubernetesChange(
        name="kubernetes", was=shown(before.text), now=shown(after.text), place=after.place
    )
    if not (before.version and after.version):
        change.doubt = _NO_RELEASE
    elif base.start.distribution.name != head.start.distribution.name:
        change.doubt = _NEW_CLUSTER
    else:
        old, new = _running(base, before.version), _release(head, after.version)
        there = Stop(stop_for(new, head.start).kubernetes if new.is_line else new, new_rke)
        change.stops = Stop(old, old_rke), there
        change.was, change.now = old.text, new.text
        means = head.start.distribution.may_mean
        change.left_behind = [e for e in pins if e.version and not means(e.version, new)]
    return change


def _pins(state: ClusterState) -> Iterator[KubernetesPin]:
    """The settings count as a pin where no file has one."""
    view, found = state.view, []
    for pin in (each for each in view.packaged.pins if each.decides):
        text = pin.version.text if pin.version else pin.channel or pin.text
        found.append(KubernetesPin(pin.source, text, pin.version, view.location_at(pin.at)))
    claims = [each for each in state.start.claims if Weight.DESIRED < each.weight < Weight.RUNNING]
    found = found or list(map(_as_pin, claims or config_claims(view.cluster.config)))
    field = view.config.subject["kubernetes_version"] if view.cluster.config else None
    if field and field.text and all(each.source != str(field) for each in found):
        found.append(KubernetesPin(str(field), field.text, None, view.location_of(field)))
    stated, inputs = state.inputs.stated.kubernetes, state.inputs
    if not found and stated and "kubernetes" in inputs.from_in_settings:
        found.append(KubernetesPin("from", stated.text, stated, Location(inputs.request.settings)))
    yield from found


def _as_pin(claim: VersionClaim) -> KubernetesPin:
    place = Location(claim.file, claim.line, key=claim.source)
    return KubernetesPin(claim.source, claim.version.text, claim.version, place)


def _changed(
    before: list[KubernetesPin], after: list[KubernetesPin]
) -> Iterator[tuple[KubernetesPin, KubernetesPin]]:
    """A pin that is new, as that of a renamed Plan, follows on from those that are gone."""
    sources = {each.source for each in after}
    gone = [each for each in before if each.source not in sources]
    for pin in after:
        earlier = [each for each in before if each.source == pin.source] or gone or before
        if earlier and all(each.text != pin.text for each in earlier):
            yield max(earlier, key=lambda each: each.version or UNKNOWN), pin
    if gone and not after:
        yield gone[0], KubernetesPin(gone[0].source, "", None, Location())


def _gravity(before: KubernetesPin, after: KubernetesPin) -> tuple[object, ...]:
    """Of several pins, the one that does the worst stands for all."""
    if not (before.version and after.version):
        return (2,)
    minors = after.version.core.minor - before.version.core.minor
    if after.version < before.version:
        return (4, -minors)
    return (3 if minors > 1 else 1, minors, after.version)


def _release(state: ClusterState, pinned: Version) -> Version:
    claim, start = VersionClaim(pinned, Weight.CONFIGURED, ""), state.start
    return start.distribution.running([claim], state.view.config, start.stop.rke)


def _running(base: ClusterState, pinned: Version) -> Version:
    """--from and --live say what runs now. A saved state may be older than the pin."""
    best, running = base.start.claims[0], base.start.stop.kubernetes
    if best.is_live or "kubernetes" in typed_versions(base.inputs):
        return running
    saved = (each.version for each in base.start.claims if each.weight is Weight.RUNNING)
    return max(_release(base, each) for each in (pinned, *saved))
