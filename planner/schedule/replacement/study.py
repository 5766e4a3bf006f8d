"""What is known of one ingress-nginx before it is replaced, and what stands in the way."""

from collections.abc import Sequence

from compat.versions import Version, maybe_version, version
from migrations.chart_pin import ChartPin
from migrations.chart_values import merged_values
from migrations.documents.values import KeyPath
from migrations.ingress.fate import Fate, blocker, warning
from migrations.ingress.settings import translate
from migrations.ingress.translation import PROVIDER, Translation
from migrations.subjects import field_of
from migrations.wording import is_placeholder
from planner.cluster.addons.installed import program_of
from planner.cluster.addons.release_inputs import values_of
from planner.cluster.identify import ClusterState
from planner.model import finding_types
from planner.model.findings import NOWHERE, Findings, Location
from planner.route.replacement import Replaced, replaced_in, successor_at
from planner.schedule.replacement.account import IngressAccount
from planner.schedule.replacement.old_controller import OldController, old_controllers
from planner.schedule.replacement.sightings import IngressFinder
from planner.schedule.replacement.surroundings import mentions, network_policies
from planner.schedule.working_copy import WorkingCopy


class Study:
    def __init__(
        self,
        old: Replaced,
        state: ClusterState,
        view: WorkingCopy,
        account: IngressAccount,
        releases: tuple[Version, Version],
        old_chart: Version | None,
    ) -> None:
        """`releases` are those of ingress-nginx and of Traefik."""
        self.old, self.state, self.view, self.account = old, state, view, account
        self.findings, self.old_chart, self.traefik = account.findings, old_chart, releases[1]
        self._variants = old_controllers(
            old, releases[0], view.pins_now(), view, self._has_servicelb
        )
        self.controller = self._variants[0]

    @property
    def place(self) -> Location:
        """The values of the bundled one may come into being on the way, and ids go by places."""
        return self.controller.place if self.old.installed else NOWHERE

    def look(self, kubernetes: Version, step: int | None) -> None:
        """Reports everything at `step`, which comes before Traefik serves a request."""
        view, account, pins = self.view, self.account, self.view.pins_now()
        finder = IngressFinder(view, self.old.facts)
        sightings = finder.find(pins, self.state.addons.installs, kubernetes)
        account.report_unrendered(finder)
        for each in reversed(self._variants):
            served = account.served_by(each.nginx, sightings, self._other_classes(pins))
            account.report_ingresses(each.nginx, served, self.traefik, step)
            namespace = None if is_placeholder(each.namespace or "") else each.namespace
            ingresses = [one.ingress for one in served]
            new = Translation(
                each.nginx, ingresses, self.old.new_name, namespace, self._keeps_apart(pins)
            )
            self.translation = translate(new)
            account.report_settings(_as_written(new, each), each.locate, step)
        for place, fate in network_policies(view, self.old.new_name):
            self.report(fate, "network policy", step, place)
        self._report_distribution(step)

    def report(
        self, fate: Fate, topic: str, step: int | None, place: Location | None = None
    ) -> None:
        assert fate.severity
        place, topic = place or self.place, f"{self.old.id} {topic}"
        self.findings.add(
            finding_types.REPLACEMENT,
            fate.severity,
            fate.detail,
            fate.remedy,
            place,
            step=step,
            topic=topic,
        )

    def report_mentions(self, step: int | None) -> None:
        pin = self.controller.pin
        own = {pin.declared.address.file, *(e.at.address.file for e in pin.values)} if pin else ()
        for place, fate in mentions(self.view, self.controller, self.old.new_name, own):
            self.report(fate, "mention", step, place)

    def new_pin(self, pins: Sequence[ChartPin]) -> ChartPin | None:
        """The release of Traefik that takes over, once the files have it."""
        if self.old.installed is None:
            return next((e for e in pins if e.bundled_chart == self.old.new_name), None)
        own = (
            e
            for e in pins
            if e.chart.name == self.old.facts.new and e.is_asked_for and not e.is_bundled
        )
        wanted = self.controller.nginx.controller_class
        return next((each for each in own if _controller_class(each) == wanted), None)

    @property
    def obstacle(self) -> str:
        """Why no phase can be patched, if that is so."""
        old, pins = self.old, self.view.pins_now()
        if (
            self._variants[1:]
            or len({e.declared for e in old.installed.releases} if old.installed else ()) > 1
        ):
            return "Several releases, overlays or clusters install it, with different values."
        if old.installed and not self.controller.pin:
            return "No chart in the files installs it, so its Service was not read either."
        if old.installed and not all(each.is_asked_for for each in old.installed.releases):
            return "A cluster that is not part of this plan gets the same release."
        is_foreign = (
            not _controller_class(e)
            for e in pins
            if e.chart.name == old.facts.new and e.is_asked_for
        )
        runs = any(each.component == old.facts.new for each in self.state.installs if each.version)
        if any(is_foreign) or (runs and not any(e.chart.name == old.facts.new for e in pins)):
            return "The cluster has a Traefik already, which would pick up the new one's objects."
        return ""

    @property
    def _has_servicelb(self) -> bool:
        """K3s's own load balancer takes the Service's ports on every node."""
        is_k3s = self.state.start.distribution.name == "k3s"
        has_other = any(each.name in ("metallb", "kube-vip") for each in self.state.addons.installs)
        config = self.view.packaged
        return (
            is_k3s
            and "servicelb" not in config.words("disable")
            and bool(config.nodes or not has_other)
        )

    def _other_classes(self, pins: Sequence[ChartPin]) -> list[str]:
        others = (e for e in pins if e.chart.name == self.old.facts.old)
        values = (field_of(values_of(each, self.view).merged()) for each in others)
        return [e["controller"]["ingressClassResource"]["name"].text or "nginx" for e in values] + [
            "nginx"
        ] * self.old.is_one_of_several

    def _keeps_apart(self, pins: Sequence[ChartPin]) -> bool:
        if pin := self.new_pin(pins):
            return (
                values_of(pin, self.view).at("providers", "kubernetesCRD", "labelSelector").exists
            )
        objects = (each for alike in self.view.subjects.values() for each in alike)
        return self.old.is_one_of_several or any(
            e.api_version.startswith("traefik.io/") for e in objects
        )

    def _report_distribution(self, step: int | None) -> None:
        config, facts, catalog = self.view.packaged, self.old.facts, self.view.inputs.catalog
        start = self.state.start
        if start.distribution.name == "k3s" and not (config.nodes or config.is_provisioned):
            fate = blocker(
                "No file shows whether K3s's own Traefik is turned off. If it runs, the two get in "
                "each other's way.",
                "Check that the servers are started with --disable=traefik.",
            )
            self.findings.add(
                finding_types.REPLACEMENT,
                "blocker",
                fate.detail,
                fate.remedy,
                step=step,
                topic="K3s",
            )
        if config.is_provisioned and not self.old.installed:
            fate = warning(
                f"Rancher drops {facts.rke2.key} unless its metadata lists that key, which is "
                f"confirmed only for RKE2 "
                f"{catalog.rke2_mapping.provisioning.later_keys[facts.rke2.key]}.",
                "If Traefik does not appear, refresh Rancher's Kubernetes metadata, or upgrade "
                "Rancher.",
            )
            self.report(fate, "metadata", step)


def checked_account(
    state: ClusterState, view: WorkingCopy, findings: Findings, kubernetes: Version
) -> IngressAccount:
    """For a check, or for a route that does not get as far as the replacement."""
    account = IngressAccount(view, findings)
    for old in replaced_in(state):
        facts = old.facts
        release = maybe_version(state.versions.get(old.id, "")) or max(
            map(version, facts.old_defaults)
        )
        traefik = successor_at(old, state, kubernetes) or facts.needs
        study = Study(old, state, view, account, (program_of(release), traefik), None)
        study.look(kubernetes, None)
        study.report_mentions(None)
    return account


def _controller_class(traefik: ChartPin) -> str:
    return field_of(merged_values(traefik.values)).at(PROVIDER)["controllerClass"].text


def _as_written(new: Translation, old: OldController) -> dict[KeyPath, Fate]:
    """A default of the chart's is no setting of the user's, unless it needs a person."""
    written = field_of(old.written)
    return {path: e for path, e in new.account.items() if e.severity or written.at(path).exists}
