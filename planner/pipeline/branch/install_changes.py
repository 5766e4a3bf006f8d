"""Which install of the base each one of the branch is, and which of them change their version.

An id does not tell: `chart/NAME` is whichever install comes first, and an add-on becomes a plain
chart when the catalog does not know its new version. So single releases are matched, by name.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from compat.graph import UNKNOWN
from compat.grouping import grouped
from compat.records import replace
from compat.versions import Version
from migrations.chart_pin import ChartPin
from migrations.wording import is_placeholder
from planner.charts.render import ReleaseInput
from planner.charts.store import ChartStore, ChartUnavailableError
from planner.cluster.addons.detect import VERSION_IN_TEXT
from planner.cluster.addons.installed import InstalledAddon, number
from planner.cluster.addons.other_charts import resolve_ranges
from planner.cluster.addons.release_inputs import release_input
from planner.cluster.identify import ClusterState
from planner.model.findings import Location
from planner.pipeline.branch.change import ChangedPin, Doubt, shown
from planner.pipeline.branch.sides import typed_versions

_BY_HAND = "Check it by hand: `upgrade-plan check --from {0}=OLD --to {0}=NEW`."


class PinnedRelease(Struct, frozen=True, eq=False):
    """A release of a chart, or all of an add-on that has none."""

    state: ClusterState
    installed: InstalledAddon
    pin: ChartPin | None

    @property
    def name(self) -> str:
        return self.pin.chart.name if self.pin else self.installed.name

    @property
    def identity(self) -> tuple[str, str | None, str]:
        if self.pin:
            return self.name, self.pin.namespace, self.pin.release
        return self.name, self.installed.namespace, self.installed.release_name

    @property
    def file(self) -> str | None:
        return self.pin.declared.address.file if self.pin else self.installed.file

    @property
    def text(self) -> str:
        if self.pin:
            return self.pin.version.text.removeprefix("v") if self.pin.version else ""
        return number(self.version) if self.version else ""

    @property
    def place(self) -> Location:
        view, pin = self.state.view, self.pin
        if pin:
            return view.location_at(pin.version.at if pin.version else pin.declared)
        if self.installed.pins:
            return view.location_of_addon(self.installed)
        return Location(self.state.inputs.request.settings)

    @property
    def input(self) -> ReleaseInput | None:
        return release_input(self.pin, self.state.view) if self.pin else None

    @property
    def version(self) -> Version | None:
        """The install's by its pins, whatever is said to run."""
        each = self.installed
        is_outranked = each.is_stated or each.seen_in or any(e.form == "report" for e in each.pins)
        if is_outranked and any(pin.form != "report" for pin in each.pins):
            return self.state.addons.pinned.get(each)
        return None if each.version == UNKNOWN else each.version

    @property
    def chart(self) -> Version | None:
        return self.version if self.installed.is_chart else self.installed.chart_version

    @property
    def other_versions(self) -> set[str]:
        """Those in the install's pins of images and CRDs."""
        pins = (each for each in self.installed.pins if each.form not in ("chart", "report"))
        texts = (self.state.view.field_at(each.spot).text.partition("@")[0] for each in pins)
        return {found for text in texts for found in VERSION_IN_TEXT.findall(text)[-1:]}


class InstallChange(ChangedPin, kw_only=True, eq=False):
    installed: InstalledAddon
    """As the branch has it."""
    releases: tuple[Version, Version] | None = None
    """From which to which. None if that is not known."""
    charts: tuple[Version, Version] | None = None
    known_as: InstalledAddon | None = None
    """The base's add-on, where only the new chart itself says which release it installs."""


Pair = tuple[PinnedRelease | None, PinnedRelease]
_Key = Callable[[PinnedRelease], object]
_SAME: tuple[_Key, ...] = (
    lambda each: (each.identity, each.file, each.pin and tuple(each.pin.consumers)),
    lambda each: (each.identity, each.pin and tuple(each.pin.consumers)),
    lambda each: (each.identity, each.file),
    lambda each: each.identity,
)
_RENAMED: tuple[_Key, ...] = (lambda e: (e.name, e.identity[2]), lambda e: (e.name, e.file))


def paired(base: ClusterState | None, head: ClusterState) -> list[Pair]:
    """Each release of the branch, after the one that it was. None for one that is new."""
    before, after = list(_releases(base)) if base else [], list(_releases(head))
    kept = {each.identity for each in after}
    gone = [each for each in before if each.identity not in kept]
    namesakes = grouped((each.name, each) for each in before)
    only = [each for each in gone if len(namesakes[each.name]) == 1]
    searches = [*((key, before) for key in _SAME), *((key, gone) for key in _RENAMED)]
    searches.append((lambda each: each.name, only))
    indexes = [(key, grouped((key(each), each) for each in among)) for key, among in searches]
    pairs: list[Pair] = []
    for release in after:
        key, found = next(((k, i[k(release)]) for k, i in indexes if k(release) in i), (None, []))
        twins = [each for each in after if key and key(each) == key(release)] if found[1:] else []
        pairs.append((_likeliest(release, twins, found), release))
    return pairs


def _likeliest(
    release: PinnedRelease, twins: Sequence[PinnedRelease], found: Sequence[PinnedRelease]
) -> PinnedRelease | None:
    """Where names do not tell releases apart, their versions do, or else their order."""
    is_alike = sorted(each.text for each in twins) == sorted(each.text for each in found)
    if len(twins) == len(found) and not is_alike:
        return found[twins.index(release)]
    same = (each for each in found if each.text == release.text)
    return next(same, min(found, key=lambda each: each.version or UNKNOWN, default=None))


def _releases(state: ClusterState) -> Iterator[PinnedRelease]:
    for each in (*state.addons.installs, *state.addons.unversioned):
        own = [pin for pin in each.releases if pin.is_asked_for and not pin.is_bundled]
        yield from (PinnedRelease(state, each, pin) for pin in own)
        if not own and (each.is_stated or not each.releases):
            yield PinnedRelease(state, each, None)


def is_edited(before: PinnedRelease | None, after: PinnedRelease) -> bool:
    """Whether helm may render something else for it."""
    if before is None or (before.text, before.version) != (after.text, after.version):
        return True
    if is_renamed(before, after):
        return True
    old, new = before.input, after.input
    sources = (each.pin and each.pin.chart for each in (before, after))
    return bool(old and new and (old.values != new.values or len(set(sources)) > 1))


def is_renamed(before: PinnedRelease, after: PinnedRelease) -> bool:
    """Whether the files show that Helm gets another name or namespace for it."""
    if not (before.pin and after.pin):
        return False
    old, new = ((each.real_release, each.namespace) for each in (before.pin, after.pin))
    pairs = zip(old, new, strict=True)
    return any(a and b and a != b and not is_placeholder(f"{a} {b}") for a, b in pairs)


def replaced_charts(base: ClusterState, pairs: Sequence[Pair]) -> Iterator[ChangedPin]:
    """Releases that keep their name and get another chart, which Helm takes as an upgrade."""
    kept = {after.identity for _, after in pairs}
    gone = {e.identity[1:]: e for e in _releases(base) if e.pin and e.identity not in kept}
    known = {each.identity for each in _releases(base)}
    for _, new in pairs:
        old = gone.get(new.identity[1:])
        # The dependencies of an umbrella chart all have its name.
        if old and new.pin and not new.pin.is_subchart and new.identity not in known:
            was, now = (shown(f"{each.name} {each.text}") for each in (old, new))
            doubt = Doubt(
                "The release gets another chart, and only versions of one chart are compared.",
                "Compare the output of `helm template` for the two charts, with your values.",
            )
            yield ChangedPin(name=old.installed.id, was=was, now=now, place=new.place, doubt=doubt)


def with_ranges_resolved(releases: Sequence[PinnedRelease], store: ChartStore) -> None:
    """The first look used only the lists of versions that were at hand."""
    ranges = [e.installed for e in releases if e.installed.chart_range]
    for each in (e for e in ranges if not (e.is_stated or e.seen_in)):
        each.version = UNKNOWN
    resolve_ranges(ranges, store)


def install_changes(pairs: Sequence[Pair], store: ChartStore) -> Iterator[InstallChange]:
    known = ((after.installed, (before, after)) for before, after in pairs if before)
    for installed, own in grouped(known).items():
        main = [p for p in own if not (p[1].pin and p[1].pin.chart != installed.source)]
        moved = [(old, new) for old, new in main if _moves(old, new)]
        if moved:  # of releases that now share a pin, the one that has the furthest to go
            yield _change(*min(moved, key=lambda pair: pair[0].version or UNKNOWN), store)
        elif change := _change_beside(own):
            yield change


def _moves(before: PinnedRelease, after: PinnedRelease) -> bool:
    if not (before.version and after.version):
        return before.text != after.text
    if before.installed.is_chart or after.installed.is_chart:
        return before.chart != after.chart
    has_charts = before.chart and after.chart
    return before.version != after.version or bool(has_charts and before.chart != after.chart)


def _change(before: PinnedRelease, after: PinnedRelease, store: ChartStore) -> InstallChange:
    installed, old, new = after.installed, before.version, after.version
    was, now = shown(before.text), shown(after.text)
    change = InstallChange(
        name=installed.id, was=was, now=now, place=after.place, installed=installed
    )
    old_chart, typed = before.chart, typed_versions(before.state.inputs)
    names = {before.installed.id, *([before.installed.chart_id] if before.pin else [])}
    if before.installed.seen_in or typed.keys() & {*names, *(n.partition("@")[0] for n in names)}:
        old, old_chart = before.installed.version, before.installed.running_chart
    if not (old and new):
        change.doubt = _why_unknown(after if old else before, store)
        return change
    if old_chart and after.chart:
        change.charts = old_chart, after.chart
    if installed.is_chart and not before.installed.is_chart:
        with suppress(ChartUnavailableError):
            is_same = before.pin and before.pin.chart == installed.source
            if is_same and (app := store.about(installed.source, new).app):
                new, change.known_as, change.name = app, before.installed, before.installed.id
    if installed.is_chart and not change.known_as:
        old = old_chart
    elif before.installed.is_chart:
        reason = f"It is not known which {installed.name} the old chart installs, so no upgrade "
        old, change.doubt = new, Doubt(f"{reason}rule was applied.", _BY_HAND.format(installed.id))
    if old is None:
        change.doubt = _why_unknown(before, store)
        return change
    change.releases = old, new
    if old != new:
        change.was, change.now = number(old), number(new)
    if change.charts and change.charts != change.releases and len(set(change.charts)) > 1:
        was, now = (f"chart {number(each)}" for each in change.charts)
        is_both = old != new
        change.was = f"{change.was} ({was})" if is_both else was
        change.now = f"{change.now} ({now})" if is_both else now
    return change


def _why_unknown(release: PinnedRelease, store: ChartStore) -> Doubt:
    installed, text = release.installed, shown(release.text)
    if installed.chart_range and not store.lists_all(installed.source):
        remedy = store.why_unavailable(installed.source).remedy
        return Doubt(f"It is not known which version {text} stands for.", remedy)
    reason = f"The files do not show which version of {release.name} is meant by {text}."
    return Doubt(reason, _BY_HAND.format(installed.id))


def _change_beside(pairs: Sequence[tuple[PinnedRelease, PinnedRelease]]) -> InstallChange | None:
    """A pin of a companion chart, of CRDs or of an image, while the install's version stays."""
    (before, after), installed = pairs[0], pairs[0][1].installed
    texts = (
        before.other_versions - after.other_versions,
        after.other_versions - before.other_versions,
    )
    changed = [(min(texts[0]), min(texts[1]), after)] if all(texts) else []
    changed += [
        (old.text, new.text, new)
        for old, new in pairs
        if old.text != new.text and new.pin and new.pin.chart != installed.source
    ]
    if not changed:
        return None
    was, now, release = changed[-1]
    doubt = Doubt(
        f"That is one of several pins of {installed.name}, and its main version stays.",
        "Upgrade them together, or check in the release notes that this one can go alone.",
    )
    change = InstallChange(
        name=installed.id, was=shown(was), now=shown(now), place=release.place, installed=installed
    )
    return replace(change, doubt=doubt)
