"""What is known of one ingress-nginx before it is replaced, and what stands in the way."""

from collections.abc import Iterable, Iterator, Sequence

from compat.records import replace
from compat.versions import Version, maybe_version, version
from migrations.chart_pin import ChartPin
from migrations.chart_values import merged_values
from migrations.documents.values import KeyPath
from migrations.ingress.controller import CONFIG
from migrations.ingress.fate import Fate, warning
from migrations.ingress.settings import translate
from migrations.ingress.translation import OWNER_LABEL, PROVIDER, Translation
from migrations.subjects import Field, field_of
from migrations.wording import is_placeholder
from planner.cluster.addons.installed import program_of
from planner.cluster.addons.release_inputs import values_of
from planner.cluster.identify import ClusterState
from planner.model import finding_types
from planner.model.findings import NOWHERE, Findings, Location
from planner.route.replacement import Replaced, replaced_in, successor_at
from planner.schedule.replacement.account import IngressAccount
from planner.schedule.replacement.dependant import Dependant
from planner.schedule.replacement.old_controller import OldController, old_controllers
from planner.schedule.replacement.sightings import IngressFinder, Sighting
from planner.schedule.replacement.surroundings import (
    mentions,
    network_policies,
    own_services,
    revocation_lists,
)
from planner.schedule.working_copy import WorkingCopy

_SYNC_WARNINGS = {
    "suspension": warning(
        "This keeps changes to the files of ingress-nginx from reaching the cluster.",
        "Let the cluster follow the files again before the first step.",
    ),
    "clusters": warning(
        "This deploys ingress-nginx to every cluster that it selects, so each of them moves to "
        "Traefik. Only the Ingresses in the files of this plan were looked at.",
        "Run `upgrade-plan check --replace` on the files of each of those clusters first.",
    ),
}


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
        self.translations = [
            (each, self._translated(each, sightings, step)) for each in self._variants
        ]
        self.translation = self.translations[0][1]
        for topic, found in self._dependants().items():
            for place, fate in found:
                self.report(fate, topic, step, place)
        self._report_distribution(step)

    def _translated(
        self, old: OldController, sightings: Sequence[Sighting], step: int | None
    ) -> Translation:
        account, pins = self.account, self.view.pins_now()
        served = account.served_by(old.nginx, sightings, self._other_classes(pins))
        account.report_ingresses(old.nginx, served, self.traefik, step)
        namespace = None if is_placeholder(old.namespace or "") else old.namespace
        ingresses, name = [each.ingress for each in served], self.old.new_name
        new = translate(Translation(old.nginx, ingresses, name, namespace, self._keeps_apart(pins)))
        account.report_settings(_as_written(new, old), old.locate, step)
        return new

    def _dependants(self) -> dict[str, Iterable[Dependant]]:
        view, name, own = self.view, self.old.new_name, self.controller
        is_chart = own.pin or not self.old.installed
        return {
            "network policy": network_policies(view, name),
            "service": own_services(view, own, name) if is_chart else (),
            "revocation": revocation_lists(view, self.translation.ingresses),
            "unread": [gap for each in self._variants for gap in each.gaps],
            "sync": self._sync_warnings(),
            "acme": self._acme_warning(),
        }

    def _acme_warning(self) -> Iterator[Dependant]:
        path = (*CONFIG, "global-auth-url")
        if self.controller.nginx.root.at(path).text:
            fate = warning(
                "ingress-nginx exempts /.well-known/acme-challenge from global-auth-url, and "
                "Traefik does not. Certificates that use HTTP-01 would not be renewed.",
                'If you have any, give their solvers\' Ingresses enable-global-auth: "false".',
            )
            yield Dependant(self.controller.locate(path), fate)
        path = (*CONFIG, "whitelist-source-range")
        if (own := self.translation.account.get(path)) and own.outcome == "translated":
            fate = warning(
                "cert-manager lifts the global whitelist-source-range for its acme-challenge "
                "routes, and Traefik would hold it for all routes. Certificates that use HTTP-01 "
                "would not be renewed.",
                "If you have any, give each Ingress allowlist-source-range in place of the global "
                "list, and refresh the plan.",
            )
            yield Dependant(self.controller.locate(path), fate)

    def _sync_warnings(self) -> Iterator[Dependant]:
        pin = self.controller.pin
        for each in pin.warnings if pin else ():
            if fate := _SYNC_WARNINGS.get(each.kind):
                yield Dependant(self.view.location_at(each.at), fate)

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
        if self.old.installed and not pin:
            return  # each of its own manifests names it
        own = {pin.declared.address.file, *(e.at.address.file for e in pin.values)} if pin else ()
        for place, fate in mentions(self.view, self.controller, self.old.new_name, own):
            self.report(fate, "mention", step, place)

    def new_pin(self, pins: Sequence[ChartPin]) -> ChartPin | None:
        """The release of Traefik that takes over, once the files have it."""
        if self.old.installed is None:
            return next((e for e in pins if e.bundled_chart == self.old.new_name), None)
        wanted = self.controller.nginx.controller_class
        own = (e for e in self._traefiks(pins) if not e.is_bundled and not self._is_taken(e))
        return next((each for each in own if _controller_class(each) == wanted), None)

    def _traefiks(self, pins: Sequence[ChartPin]) -> list[ChartPin]:
        return [e for e in pins if e.chart.name == self.old.facts.new and e.is_asked_for]

    def _is_taken(self, traefik: ChartPin) -> bool:
        """Whether it takes over from another install, which may have the same controller class."""
        selector = _providers(traefik)["kubernetesCRD"]["labelSelector"].text
        label, _, owner = selector.partition("=")
        return label == OWNER_LABEL and owner != self.old.new_name

    @property
    def has_other_traefik(self) -> bool:
        """One that was not written to take over from an ingress-nginx."""
        name, pins = self.old.facts.new, self.view.pins_now()
        runs = any(each.component == name for each in self.state.installs if each.version)
        if runs and not any(each.chart.name == name for each in pins):
            return True
        if not self.old.installed and (bundled := self.new_pin(pins)):
            return _controller_class(bundled) != self.controller.nginx.controller_class
        return not all(map(_controller_class, self._traefiks(pins)))

    @property
    def obstacle(self) -> str:
        """Why no phase can be patched, if that is so."""
        installed = self.old.installed
        releases = installed.releases if installed else []
        if self.has_other_traefik:
            return (
                "The cluster or its files have a Traefik already. The values that the commands "
                "show would turn off its own Ingress provider and its ports, and a second Traefik "
                "would share its CRDs."
            )
        if installed and not self.controller.pin:
            return "ingress-nginx is installed from plain manifests, and only a chart is patched."
        if self._variants[1:] or len({each.declared for each in releases}) > 1:
            return "Several releases, overlays or clusters install it, with different values."
        if not all(each.is_asked_for for each in releases):
            return "A cluster that is not part of this plan gets the same release."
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

    def _other_classes(self, pins: Sequence[ChartPin]) -> dict[str, str]:
        """The controller of each. Two installs with the same one both serve both classes."""
        own = self.controller.nginx
        values = [values_of(e, self.view).merged() for e in pins if e.chart.name == own.facts.old]
        if self.old.is_one_of_several:  # one that is bundled, or gone, may have had the defaults
            values.insert(0, {})
        others = [replace(own, values=each) for each in values]
        return {name: each.controller_class for each in others for name in each.class_names}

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
            self.findings.add(
                finding_types.REPLACEMENT,
                "blocker",
                "No file shows whether K3s's own Traefik is turned off. If it runs, the two get in "
                "each other's way.",
                "Check that the servers are started with --disable=traefik.",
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


def _providers(traefik: ChartPin) -> Field:
    return field_of(merged_values(traefik.values))["providers"]


def _controller_class(traefik: ChartPin) -> str:
    """Empty while its own Ingress provider is on, since it then has routes of its own."""
    providers = _providers(traefik)
    is_apart = providers["kubernetesIngress"]["enabled"].value is False
    return providers[PROVIDER[1]]["controllerClass"].text if is_apart else ""


def _as_written(new: Translation, old: OldController) -> dict[KeyPath, Fate]:
    """A default of the chart's is no setting of the user's, unless it needs a person."""
    written = field_of(old.written)
    return {path: e for path, e in new.account.items() if e.severity or written.at(path).exists}
