"""The installs of one cluster: what the files show, what --from adds, and what --to asks."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cache, partial

from compat.graph import UNKNOWN, Distribution, rancher_releases
from compat.rancher import as_addon, nearest_release
from compat.versions import Version, version
from migrations.deployed import Deployed
from migrations.wording import listed, unused
from planner.cluster.addons.detect import Recogniser
from planner.cluster.addons.installed import Copy, spoken
from planner.cluster.hazards import Exposures
from planner.cluster.view import Workspace
from planner.errors import UpgradePlanError
from planner.model.findings import unassessed
from planner.model.live import Live, LiveInstall
from planner.model.plan import Code, Evidence, Install, Unassessed
from planner.request.versions import Stated, Target
from planner.route.addon_options import Course


class Roster:
    def __init__(
        self,
        workspace: Workspace,
        distribution: Distribution,
        bundled: Collection[str],
        exposures: Exposures,
        stated: Stated,
        target: Target,
        finished: Mapping[str, str],
        earlier: Sequence[Install],
        live: Live,
    ) -> None:
        """`finished` is the state that a plan has recorded, and `earlier` its installs."""
        self.workspace, self.catalog = workspace, workspace.config.catalog
        self._distribution, self._bundled = distribution, bundled
        releases = list(rancher_releases(self.catalog, distribution).values())
        rancher = as_addon(releases, by_offers=distribution is not Distribution.PLAIN)
        self._addons = {**self.catalog.addons, "rancher": rancher}
        found = Recogniser(workspace, self._addons, bundled)
        found.run()
        self.copies = [*found.copies, *dict.fromkeys(copy for copy, _, _ in found.unsure)]
        in_files = {copy: copy.pinned or copy.version for copy in self.copies if _has_pin(copy)}
        self.pinned = {copy: at for copy, at in in_files.items() if at != UNKNOWN}
        self.running: dict[Copy, LiveInstall] = {}
        self.drift: list[tuple[Copy, bool]] = []
        """Installs that are only in the cluster (True), or only in the files."""
        self._doubts: list[Unassessed] = []
        self._see(live)
        self._name_copies(earlier)
        for id, running in stated.installs.items():
            self._state(id, running)
        self.disagreements: list[tuple[Copy, str]] = []
        for copy in self.copies:
            done = version(finished[copy.id]) if copy.id in finished else None
            self._settle(copy, in_files.get(copy, UNKNOWN), done)
        self.copies = [copy for copy in self.copies if copy.version != UNKNOWN]
        self._doubts = [
            unassessed(
                "unknown-version",
                place,
                reason,
                f"State the version that runs: --from {copy.id}=VERSION.",
            )
            for copy, place, reason in found.unsure
            if copy.version == UNKNOWN
        ]
        self.unassessed = found.unknown + self._doubts
        for id in target.installs.keys() - {copy.id for copy in self.copies}:
            raise self._not_installed("--to", id)
        for id in target.via.keys() - {"kubernetes", "rke", *(copy.id for copy in self.copies)}:
            raise self._not_installed("--via", id)
        self.courses = [self._course(copy, exposures, target) for copy in self.copies]

    def _see(self, live: Live) -> None:
        """What runs outranks what the files wish."""
        unseen = list(self.copies)
        for each in live.installs:
            alike = [copy for copy in unseen if copy.name == each.component]
            namesakes = sum(other.component == each.component for other in live.installs)
            near = (copy for copy in alike if copy.namespace == each.namespace)
            copy = next(near, alike[0] if alike and namesakes == 1 else None)
            if copy:
                unseen.remove(copy)
            elif each.component in self._bundled and "rancher/" in each.source:
                continue
            else:
                copy = Copy(self._addons[each.component], UNKNOWN, "", each.namespace)
                self.copies.append(copy)
                self.drift.append((copy, True))
            copy.pinned = copy.pinned or (copy.version if copy.version != UNKNOWN else None)
            self.running[copy] = each
            copy.version, copy.seen_in = version(each.version), each.source
        if live.server and not live.gaps:
            visible = (c for c in unseen if c.addon.images and c.version != UNKNOWN)
            self.drift += [(copy, False) for copy in visible]

    def _name_copies(self, earlier: Sequence[Install]) -> None:
        """An id stays with its install, so that none inherits another's finished steps."""
        known = [each for each in earlier if not each.comes_with_kubernetes]
        namesakes = Counter(map(_identity, self.copies))
        for copy in self.copies:
            for each in known:
                is_alike = (each.component, each.namespace, each.release) == _identity(copy)
                is_here = copy.file in (evidence.file for evidence in each.evidence)
                if is_alike and (is_here or namesakes[_identity(copy)] == 1):
                    copy.id = each.id
                    known.remove(each)
                    break
        taken = {*self._bundled, *(copy.id for copy in self.copies)}
        counts = Counter(copy.name for copy in self.copies)
        for copy in (copy for copy in self.copies if not copy.id):
            # One that has only been renamed or moved is still the one, if there is no other.
            if counts[copy.name] > 1:
                taken |= {each.id for each in earlier}
            long = f"{copy.name}@{copy.namespace or 'default'}/{copy.release_name or copy.name}"
            copy.id = unused(long, taken) if copy.name in taken else copy.name
            taken.add(copy.id)

    def _settle(self, copy: Copy, in_files: Version, done: Version | None) -> None:
        if done and done != copy.version:
            copy.version, copy.is_stated = done, True
        if in_files != UNKNOWN and not copy.version.within(in_files):
            self.disagreements.append((copy, f"its pin says {in_files}"))

    def _state(self, id: str, running: Version) -> None:
        copy = next((each for each in self.copies if each.id == id), None)
        if copy is None:
            if id in self._bundled or "@" in id:
                raise self._not_installed("--from", id)
            self.copies.append(copy := Copy(self._addons[id], running, id))
        copy.version, copy.is_stated = running, True

    def _not_installed(self, option: str, id: str) -> UpgradePlanError:
        name = id.partition("@")[0]
        others = [copy.id for copy in self.copies if copy.name == name]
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
        for each in doubts or self.workspace.unreadable_with(words):
            place = f"{each.file}:{each.line}" if each.line else each.file
            return f"{place}: {each.reason} {each.remedy}"
        return None

    def _course(self, copy: Copy, exposures: Exposures, target: Target) -> Course:
        addon, wish = copy.addon, target.installs.get(copy.id)
        rancher = next((each for each in self.copies if each.id == "rancher"), None)
        barred: set[Version] = set()
        if copy.name == "rancher":
            named = (each for each in (wish, *target.via.get(copy.id, ())) if each)
            barred = {
                name
                for name in (*self.catalog.rancher, *named)
                if isinstance(name, Version)
                and (release := nearest_release(self.catalog.rancher, name))
                and not release.can_get(subscription=target.subscription)
            }
        doubt = None
        code: Code = "not-in-catalog"
        if addon.release(copy.version) is None:
            doubt = (
                f"The catalog has nothing on {spoken(copy.name, copy.version)} for this cluster."
            )
            remedy = "Check its own notes against the route, or add its windows with --catalog."
        elif addon.is_rancher_chart and rancher is None:
            doubt = f"Which releases of {copy.name} are on offer depends on Rancher's version."
            code, remedy = "missing-input", "State it: --from rancher=VERSION."
        if doubt:
            self.unassessed.append(
                Unassessed(code=code, file=copy.file, reason=doubt, remedy=remedy)
            )
            is_asked = wish or copy.id in target.via
            barred |= set() if is_asked else {release.version for release in addon.releases}
        # Under Rancher's management, the cluster's cert-manager is not the one that Rancher uses.
        is_downstream = self._distribution in (Distribution.RANCHER, Distribution.RKE2)
        is_hosted = bool(rancher and rancher.pins) or not is_downstream
        return Course(
            copy,
            wish,
            cache(partial(exposures.of_release, copy.name)),
            frozenset(barred),
            heeds_rancher=addon.is_rancher_chart or is_hosted,
            avoid=(*target.avoid.get(copy.name, ()), *target.avoid.get(copy.id, ())),
            via=target.via.get(copy.id, ()),
        )

    def installs(self) -> list[Install]:
        return [
            Install(
                copy.id,
                copy.name,
                copy.version.text,
                _manager(copy),
                self._evidence(copy),
                copy.namespace,
                copy.release_name or None,
            )
            for copy in self.copies
        ]

    def _evidence(self, copy: Copy) -> tuple[Evidence, ...]:
        found = [Evidence(None, None, "--from", copy.version.text)] if copy.is_stated else []
        if copy.seen_in:
            found.append(Evidence(None, None, f"the cluster: {copy.seen_in}", copy.version.text))
        for pin in copy.pins:
            place = self.workspace.place_of(self.workspace.field_at(pin.spot))
            at = copy.chart_version if pin.counts == "chart" else None
            source = f"the chart {copy.chart.name}" if copy.chart and at else f"its {pin.form}"
            found.append(
                Evidence(place.file, place.line, source, (at or copy.pinned or copy.version).text)
            )
        files = {each.file for each in found}
        for release in (each for each in copy.releases if each.is_asked_for):
            place = self.workspace.place_of(self.workspace.field_at(release.declared))
            if place.file not in files:
                source = f"the release {release.release} of the chart {release.chart.name}"
                found.append(Evidence(place.file, place.line, source, copy.version.text))
        return tuple(dict.fromkeys(found))


def _identity(copy: Copy) -> tuple[str, str | None, str | None]:
    return copy.name, copy.namespace, copy.release_name or None


def _has_pin(copy: Copy) -> bool:
    return any(pin.counts and pin.form != "report" for pin in copy.pins)


def _manager(copy: Copy) -> str | None:
    return "helm" if copy.chart else "manifest" if copy.is_vendored else None


def deployed(copy: Copy, old: Version, new: Version, hazards: Collection[str] = ()) -> Deployed:
    return Deployed(copy.name, new, old, copy.containers, copy.releases, hazards=tuple(hazards))
