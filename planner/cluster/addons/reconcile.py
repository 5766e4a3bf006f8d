"""The installs of one cluster: what the files show, what --from adds, and what --to asks."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cache, partial

from compat.graph import UNKNOWN
from compat.rancher import as_addon, nearest_release
from compat.versions import Version, version
from migrations.deployed import Deployed
from migrations.wording import listed, unused
from planner.cluster.addons.detect import AddonDetector
from planner.cluster.addons.installed import InstalledAddon, spoken
from planner.cluster.current_version import Start
from planner.cluster.hazards import HazardMatcher
from planner.cluster.view import Workspace
from planner.errors import UpgradePlanError
from planner.model.findings import unassessed
from planner.model.live import Live, LiveInstall
from planner.model.plan import Code, Evidence, Install, Unassessed
from planner.request.versions import FromVersions, ToVersions
from planner.route.addon_options import AddonOptions


class Roster:
    def __init__(
        self,
        view: Workspace,
        start: Start,
        bundled: Collection[str],
        exposures: HazardMatcher,
        stated: FromVersions,
        target: ToVersions,
        finished: Mapping[str, str],
        earlier: Sequence[Install],
        live: Live,
    ) -> None:
        """`finished` is the state that a plan has recorded, and `earlier` its installs."""
        self.view, self.catalog = view, view.config.catalog
        self._start, self._bundled = start, bundled
        releases = list(start.distribution.rancher_releases.values())
        rancher = as_addon(releases, by_offers=start.distribution.name != "kubernetes")
        self._addons = {**self.catalog.addons, "rancher": rancher}
        found = AddonDetector(view, self._addons, bundled)
        found.run()
        self.installs = [
            *found.installs,
            *dict.fromkeys(installed for installed, _, _ in found.unsure),
        ]
        in_files = {
            installed: installed.pinned or installed.version
            for installed in self.installs
            if _has_pin(installed)
        }
        self.pinned = {installed: at for installed, at in in_files.items() if at != UNKNOWN}
        self.running: dict[InstalledAddon, LiveInstall] = {}
        self.drift: list[tuple[InstalledAddon, bool]] = []
        """Installs that are only in the cluster (True), or only in the files."""
        self._doubts: list[Unassessed] = []
        self._see(live)
        self._name_installs(earlier)
        for id, running in stated.installs.items():
            self._state(id, running)
        self.disagreements: list[tuple[InstalledAddon, str]] = []
        for installed in self.installs:
            done = version(finished[installed.id]) if installed.id in finished else None
            self._settle(installed, in_files.get(installed, UNKNOWN), done)
        self.installs = [installed for installed in self.installs if installed.version != UNKNOWN]
        self._doubts = [
            unassessed(
                "unknown-version",
                place,
                reason,
                f"State the version that runs: --from {installed.id}=VERSION.",
            )
            for installed, place, reason in found.unsure
            if installed.version == UNKNOWN
        ]
        self.unassessed = found.unknown + self._doubts
        for id in target.installs.keys() - {installed.id for installed in self.installs}:
            raise self._not_installed("--to", id)
        for id in target.via.keys() - {
            "kubernetes",
            "rke",
            *(installed.id for installed in self.installs),
        }:
            raise self._not_installed("--via", id)
        self.addon_options = [
            self._options(installed, exposures, target) for installed in self.installs
        ]

    def _see(self, live: Live) -> None:
        """What runs outranks what the files wish."""
        unseen = list(self.installs)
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
                installed = InstalledAddon(
                    self._addons[each.component], UNKNOWN, "", each.namespace
                )
                self.installs.append(installed)
                self.drift.append((installed, True))
            installed.pinned = installed.pinned or (
                installed.version if installed.version != UNKNOWN else None
            )
            self.running[installed] = each
            installed.version, installed.seen_in = version(each.version), each.source
        if live.server and not live.gaps:
            visible = (c for c in unseen if c.addon.images and c.version != UNKNOWN)
            self.drift += [(installed, False) for installed in visible]

    def _name_installs(self, earlier: Sequence[Install]) -> None:
        """An id stays with its install, so that none inherits another's finished steps."""
        known = [each for each in earlier if not each.comes_with_kubernetes]
        namesakes = Counter(map(_identity, self.installs))
        for installed in self.installs:
            for each in known:
                is_alike = (each.component, each.namespace, each.release) == _identity(installed)
                is_here = installed.file in (evidence.file for evidence in each.evidence)
                if is_alike and (is_here or namesakes[_identity(installed)] == 1):
                    installed.id = each.id
                    known.remove(each)
                    break
        taken = {*self._bundled, *(installed.id for installed in self.installs)}
        counts = Counter(installed.name for installed in self.installs)
        for installed in (installed for installed in self.installs if not installed.id):
            # One that has only been renamed or moved is still the one, if there is no other.
            if counts[installed.name] > 1:
                taken |= {each.id for each in earlier}
            release = installed.release_name or installed.name
            long = f"{installed.name}@{installed.namespace or 'default'}/{release}"
            installed.id = unused(long, taken) if installed.name in taken else installed.name
            taken.add(installed.id)

    def _settle(self, installed: InstalledAddon, in_files: Version, done: Version | None) -> None:
        if done and done != installed.version:
            installed.version, installed.is_stated = done, True
        if in_files != UNKNOWN and not installed.version.within(in_files):
            self.disagreements.append((installed, f"its pin says {in_files}"))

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
        reason = f"nothing here says which {name} runs. State it, as in --from {name}=VERSION."
        if id in self._bundled:
            reason = f"{name} comes with RKE's Kubernetes version, and moves with it."
        elif others:
            reason = "there is no such install."
        elif cause := self._why_unseen(name):
            reason = f"nothing that could be read says which {name} runs. {cause}"
        hint = f" The files have {listed(others)}." if others else ""
        return UpgradePlanError(f"{option} {id}: {reason}{hint}")

    def _why_unseen(self, name: str) -> str | None:
        """The pin may be in a file that does not parse, or may not name one version."""
        words = {name, *(chart.name for chart in self._addons[name].charts)}
        doubts = [each for each in self._doubts if f" {name}=" in each.remedy]
        for each in doubts or self.view.unreadable_with(words):
            place = f"{each.file}:{each.line}" if each.line else each.file
            return f"{place}: {each.reason} {each.remedy}"
        return None

    def _options(
        self, installed: InstalledAddon, exposures: HazardMatcher, target: ToVersions
    ) -> AddonOptions:
        addon, requested = installed.addon, target.installs.get(installed.id)
        rancher = next((each for each in self.installs if each.id == "rancher"), None)
        barred: set[Version] = set()
        if installed.name == "rancher":
            named = (each for each in (requested, *target.via.get(installed.id, ())) if each)
            barred = {
                name
                for name in (*self.catalog.rancher, *named)
                if isinstance(name, Version)
                and (release := nearest_release(self.catalog.rancher, name))
                and not release.can_get(subscription=target.subscription)
            }
        doubt, name = None, spoken(addon.name, installed.version)
        code: Code = "not-in-catalog"
        if addon.release(installed.version) is None:
            doubt = f"The catalog has nothing on {name} for this cluster."
            remedy = "Check its own notes against the route, or add its windows with --catalog."
        elif addon.is_rancher_chart and rancher is None:
            doubt = f"Which releases of {installed.name} are on offer depends on Rancher's version."
            code, remedy = "missing-input", "State it: --from rancher=VERSION."
        if doubt:
            self.unassessed.append(
                Unassessed(code=code, file=installed.file, reason=doubt, remedy=remedy)
            )
            is_asked = requested or installed.id in target.via
            barred |= set() if is_asked else {release.version for release in addon.releases}
        # Under Rancher's management, the cluster's cert-manager is not the one that Rancher uses.
        is_downstream = self._start.upgrader.follows_rancher
        is_hosted = bool(rancher and rancher.pins) or not is_downstream
        return AddonOptions(
            installed,
            requested,
            cache(partial(exposures.of_release, installed.name)),
            frozenset(barred),
            heeds_rancher=addon.is_rancher_chart or is_hosted,
            avoid=(*target.avoid.get(installed.name, ()), *target.avoid.get(installed.id, ())),
            via=target.via.get(installed.id, ()),
        )

    def as_installs(self) -> list[Install]:
        return [
            Install(
                installed.id,
                installed.name,
                installed.version.text,
                _manager(installed),
                self._evidence(installed),
                installed.namespace,
                installed.release_name or None,
            )
            for installed in self.installs
        ]

    def _evidence(self, installed: InstalledAddon) -> tuple[Evidence, ...]:
        found = (
            [Evidence(None, None, "--from", installed.version.text)] if installed.is_stated else []
        )
        if installed.seen_in:
            found.append(
                Evidence(None, None, f"the cluster: {installed.seen_in}", installed.version.text)
            )
        for pin in installed.pins:
            place = self.view.location_of(self.view.field_at(pin.spot))
            at = installed.chart_version if pin.counts == "chart" else None
            source = (
                f"the chart {installed.chart.name}" if installed.chart and at else f"its {pin.form}"
            )
            found.append(
                Evidence(
                    place.file,
                    place.line,
                    source,
                    (at or installed.pinned or installed.version).text,
                )
            )
        files = {each.file for each in found}
        for release in (each for each in installed.releases if each.is_asked_for):
            place = self.view.location_of(self.view.field_at(release.declared))
            if place.file not in files:
                source = f"the release {release.release} of the chart {release.chart.name}"
                found.append(Evidence(place.file, place.line, source, installed.version.text))
        return tuple(dict.fromkeys(found))


def _identity(installed: InstalledAddon) -> tuple[str, str | None, str | None]:
    return installed.name, installed.namespace, installed.release_name or None


def _has_pin(installed: InstalledAddon) -> bool:
    return any(pin.counts and pin.form != "report" for pin in installed.pins)


def _manager(installed: InstalledAddon) -> str | None:
    return "helm" if installed.chart else "manifest" if installed.is_vendored else None


def deployed(
    installed: InstalledAddon, old: Version, new: Version, hazards: Collection[str] = ()
) -> Deployed:
    return Deployed(
        installed.name, new, old, installed.containers, installed.releases, hazards=tuple(hazards)
    )
