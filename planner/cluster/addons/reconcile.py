"""The installs of one cluster: what the files show, what --from adds, and what --to asks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from msgspec import Struct

from compat.graph import UNKNOWN
from compat.rancher import as_addon
from compat.records import replace
from compat.versions import Version, version
from migrations.wording import listed, unused
from planner.cluster.addons.chart_targets import ChartTargets
from planner.cluster.addons.detect import AddonDetector
from planner.cluster.addons.installed import InstalledAddon, spoken
from planner.cluster.addons.other_charts import in_place_of, resolve_ranges, without_version
from planner.cluster.current_version import Start
from planner.cluster.view import ClusterView
from planner.distributions.distribution import Sightings
from planner.errors import UpgradePlanError
from planner.model import finding_types
from planner.model.findings import Findings, Location, unassessed
from planner.model.live import Live, LiveInstall
from planner.model.plan import Unassessed
from planner.model.replacement import chosen_after, removed_by
from planner.request.replacements import successor_for
from planner.request.versions import TargetVersion

_Drift: TypeAlias = tuple[InstalledAddon, bool]
"""An install that is only in the cluster (True), or only in the files."""


class Addons(Struct, frozen=True):
    installs: Sequence[InstalledAddon]
    pinned: Mapping[InstalledAddon, Version]
    """What the files say."""
    running: Mapping[InstalledAddon, LiveInstall]
    """What the live cluster says."""
    unassessed: Sequence[Unassessed]
    seen: Sightings = Sightings()
    unversioned: Sequence[InstalledAddon] = ()
    """Charts whose version is not known."""
    chart_targets: Mapping[InstalledAddon, TargetVersion] = {}
    """What --to asks of each by the name of its chart."""

    @property
    def rancher(self) -> InstalledAddon | None:
        return next((each for each in self.installs if each.id == "rancher"), None)


def reconcile(
    view: ClusterView, start: Start, recorded: Mapping[str, str], findings: Findings
) -> Addons:
    """`recorded` is the state that a plan's progress has."""
    return _Reconciler(view, start, findings).addons(recorded)


class _Reconciler:
    def __init__(self, view: ClusterView, start: Start, findings: Findings) -> None:
        self.view, self.findings, distribution = view, findings, start.distribution
        self._start = start
        self._bundled = distribution.bundled_names(view.config, start.stop.kubernetes)
        releases = list(distribution.rancher_releases.values())
        rancher = as_addon(releases, by_offers=distribution.name != "kubernetes")
        self._addons = {**view.inputs.catalog.addons, "rancher": rancher}

    def addons(self, recorded: Mapping[str, str]) -> Addons:
        inputs, is_packaged = self.view.inputs, self._start.distribution.runtime == "bundled"
        found = AddonDetector(self.view, self._addons, self._bundled, is_packaged)
        found.run()
        self.installs = [*found.installs, *dict.fromkeys(each for each, _, _ in found.unsure)]
        in_files = {each: each.pinned or each.version for each in self.installs if _has_pin(each)}
        pinned = {each: at for each, at in in_files.items() if at != UNKNOWN}
        self._doubts: dict[Unassessed, str] = {}
        """Each with the add-on whose version is not known."""
        running, drift = self._see(inputs.live)
        seen, distribution = self._sightings(), self._start.distribution
        self._bundled = replace(distribution, seen=seen).bundled_names(
            self.view.config, self._start.stop.kubernetes
        )
        self._name_installs(self.installs)
        for id, stated in inputs.stated.installs.items():
            self._state(id, stated)
        charts = self._charts(found, recorded)
        pinned |= {each: each.chart_version for each in charts if each.chart_version}
        self.installs += charts
        targets = ChartTargets(self.installs, self.view.store)
        for id, stated in inputs.stated.charts.items():
            targets.state(id, stated)
        for each in self.installs:
            if each.id in recorded and version(recorded[each.id]) != each.version:
                each.version, each.is_stated = version(recorded[each.id]), True
                each.stated_chart = None
            if each in pinned and not each.version.within(pinned[each]):
                self._report_disagreement(each, pinned[each])
        for each, runs in drift:
            self._report_drift(each, runs=runs)
        for each, place, reason in found.unsure:
            if each.version == UNKNOWN:
                remedy = f"Pass the version that runs: --from {each.id}=VERSION."
                self._doubts[unassessed("unknown-version", reason, remedy, place)] = each.name
        self._get_charts()
        unversioned = [each for each in charts if each.version == UNKNOWN]
        gone = removed_by(inputs.history.steps)  # its files may stay, as with Helmfile
        self.installs = [e for e in self.installs if e.version != UNKNOWN and e.id not in gone]
        ids = {each.id for each in self.installs}
        for id in inputs.target.installs.keys() - ids:
            raise self._not_installed("--to", id)
        requested = targets.requested(inputs.target)
        for id in inputs.target.via.keys() - {"kubernetes", "rke", *ids}:
            raise self._not_installed("--via", id)
        gaps = (catalog_gap(each, has_rancher="rancher" in ids) for each in self.installs)
        unseen = (e for c in unversioned if not c.namesake for e in without_version(c, self.view))
        left_out = [*found.unknown, *unseen, *self._doubts, *filter(None, gaps)]
        return Addons(self.installs, pinned, running, left_out, seen, unversioned, requested)

    def _charts(self, found: AddonDetector, recorded: Mapping[str, str]) -> list[InstalledAddon]:
        """The installs that go by the version of their chart."""
        unsure = (e for e in self.installs if e.version == UNKNOWN and e.id not in recorded)
        charts = [*found.other_charts, *(c for e in unsure for c in in_place_of(e, self.view))]
        self._name_installs(charts)
        for each in charts:
            each.pinned = each.chart_version
        return charts

    def _get_charts(self) -> None:
        charts = [each for each in self.installs if each.chart]
        store = self.view.store
        store.prefetch(
            (e.source, None if e.version == UNKNOWN else e.running_chart) for e in charts
        )
        resolve_ranges(charts, store)

    def _sightings(self) -> Sightings:
        inputs = self.view.inputs
        # A few CRDs, or values for a bundled chart, are no install of the user's own.
        own = (
            each.name
            for each in self.installs
            if each.seen_in or any(pin.form in ("chart", "image") for pin in each.pins)
        )
        # Whoever runs ingress-nginx on K3s has most likely turned the bundled Traefik off.
        successors = (
            inputs.request.replace.values() if self._start.distribution.name == "k3s" else ()
        )
        return Sightings(
            self._start.stop.kubernetes,
            frozenset({*own, *inputs.stated.installs, *successors}),
            frozenset(filter(None, (each.bundled_chart for each in self.view.pins.charts))),
            frozenset(each.id for each in inputs.history.installs if each.comes_with_kubernetes),
            self._chosen(),
        )

    def _chosen(self) -> frozenset[tuple[str, str]]:
        """What the finished steps of a replacement have made of the bundled add-ons."""
        request, history = self.view.inputs.request, self.view.inputs.history
        if not request.replace:
            return frozenset()
        facts = successor_for(request)
        if not any(e.id == facts.old and e.comes_with_kubernetes for e in history.installs):
            return frozenset()
        return chosen_after(facts, [each.id for each in history.steps])

    def _see(self, live: Live) -> tuple[dict[InstalledAddon, LiveInstall], list[_Drift]]:
        """What runs outranks what the files ask for."""
        unseen, running, drift = list(self.installs), {}, []
        for each in live.installs:
            alike = [installed for installed in unseen if installed.name == each.component]
            namesakes = sum(other.component == each.component for other in live.installs)
            near = (installed for installed in alike if installed.namespace == each.namespace)
            installed = next(near, alike[0] if alike and namesakes == 1 else None)
            if installed:
                unseen.remove(installed)
            elif each.component in self._bundled and "rancher/" in each.source:
                continue
            else:
                addon = self._addons[each.component]
                installed = InstalledAddon(addon, UNKNOWN, "", each.namespace)
                self.installs.append(installed)
                drift.append((installed, True))
            if installed.version != UNKNOWN:
                installed.pinned = installed.pinned or installed.version
            running[installed] = each
            installed.version, installed.seen_in = version(each.version), each.source
        if live.server and not live.gaps:
            visible = (c for c in unseen if c.addon.images and c.version != UNKNOWN)
            drift += [(installed, False) for installed in visible]
        return running, drift

    def _name_installs(self, installs: Sequence[InstalledAddon]) -> None:
        """An id stays with its install, so that none inherits another's finished steps."""
        earlier = self.view.inputs.history.installs
        known = [each for each in earlier if not each.comes_with_kubernetes]
        namesakes = Counter(map(_identity, installs))
        for installed in installs:
            for each in known:
                is_alike = (each.component, each.namespace, each.release) == _identity(installed)
                is_here = installed.file in (evidence.file for evidence in each.evidence)
                if is_alike and (is_here or namesakes[_identity(installed)] == 1):
                    installed.id = each.id
                    known.remove(each)
                    break
        taken = {*self._bundled, *(installed.id for installed in installs)}
        counts = Counter(installed.name for installed in installs)
        for installed in (installed for installed in installs if not installed.id):
            # One that has only been renamed or moved is still the one, if there is no other.
            if counts[installed.name] > 1:
                taken |= {each.id for each in earlier}
            release = installed.release_name or installed.name
            long = f"{installed.name}@{installed.namespace or 'default'}/{release}"
            installed.id = unused(long, taken) if installed.name in taken else installed.name
            taken.add(installed.id)

    def _report_disagreement(self, installed: InstalledAddon, pinned: Version) -> None:
        is_seen = installed.seen_in and not installed.is_stated
        self.findings.add(
            finding_types.DISAGREEMENT,
            "warning",
            f"{'The cluster runs' if is_seen else 'The route starts from'} "
            f"{spoken(installed.id, installed.version)}, but its pin says {pinned}.",
            "Check which version runs, and make the files say so.",
            self.view.location_of_addon(installed),
            topic=installed.id,
        )

    def _report_drift(self, installed: InstalledAddon, *, runs: bool) -> None:
        name = spoken(installed.id, installed.version)
        message = f"{name} is in the files, but was not seen in the cluster."
        remedy = "Check that this is the right context, and that it has been rolled out."
        if runs:
            message = f"{name} runs in the cluster ({installed.seen_in}), but no file pins it."
            remedy = "Its steps have no patches. Upgrade it with the tool that installed it."
        self.findings.add(
            finding_types.DRIFT,
            "note" if runs else "warning",
            message,
            remedy,
            self.view.location_of_addon(installed),
            topic=installed.id,
        )

    def _state(self, id: str, running: Version) -> None:
        installed = next((each for each in self.installs if each.id == id), None)
        if installed is None:
            if id in self._bundled or "@" in id:
                raise self._not_installed("--from", id)
            self.installs.append(installed := InstalledAddon(self._addons[id], running, id))
        installed.version, installed.is_stated = running, True

    def _not_installed(self, option: str, id: str) -> UpgradePlanError:
        name = id.partition("@")[0]
        others = [installed.id for installed in self.installs if installed.name == name]
        reason = f"nothing here says which {name} runs. Pass it with --from {name}=VERSION."
        if id in self._bundled:
            owner = self._start.distribution.title
            reason = f"{name} comes with {owner}'s Kubernetes version, and moves with it."
        elif others:
            reason = "there is no such install."
        elif cause := self._why_unseen(name):
            reason = f"nothing that could be read says which {name} runs. {cause}"
        hint = f" The files have {listed(others)}." if others else ""
        return UpgradePlanError(f"{option} {id}: {reason}{hint}")

    def _why_unseen(self, name: str) -> str | None:
        """The pin may be in a file that does not parse, or may not name one version."""
        charts = self._addons[name].charts if name in self._addons else ()
        words = {name, *(chart.name for chart in charts)}
        doubts = [each for each, addon in self._doubts.items() if addon == name]
        for each in doubts or self.view.unreadable_with(words):
            place = f"{each.file}:{each.line}" if each.line else each.file
            return f"{place}: {each.reason} {each.remedy}"
        return None


def _identity(installed: InstalledAddon) -> tuple[str, str | None, str | None]:
    return installed.name, installed.namespace, installed.release_name or None


def _has_pin(installed: InstalledAddon) -> bool:
    return any(pin.counts and pin.form != "report" for pin in installed.pins)


def catalog_gap(installed: InstalledAddon, *, has_rancher: bool) -> Unassessed | None:
    """What keeps the catalog from saying where an install fits."""
    addon, place = installed.addon, Location(installed.file)
    if installed.is_chart:
        return None
    if addon.release(installed.version) is None:
        name = spoken(addon.name, installed.version)
        remedy = "Check its release notes, or add its supported versions with --catalog."
        reason = f"The catalog does not say which versions {name} works with."
        return unassessed("not-in-catalog", reason, remedy, place)
    if addon.is_rancher_chart and not has_rancher:
        reason = f"The available releases of {addon.name} depend on Rancher's version."
        return unassessed(
            "missing-input", reason, "Pass Rancher's version: --from rancher=VERSION.", place
        )
    return None
