"""`exit --replace`: the new cluster has RKE2's Traefik from the start, and never ingress-nginx."""

from compat.records import replace
from compat.versions import Version, maybe_version
from migrations.chart_pin import BUNDLED_NAMESPACE
from migrations.chart_values import with_value
from migrations.documents.values import KeyPath, dotted
from migrations.ingress.controller import CLASS, Nginx
from migrations.ingress.settings import translate
from migrations.ingress.translation import PROVIDER, Translation
from migrations.rke1_to_rke2.account import KeyOutcome
from migrations.rke1_to_rke2.blueprint import Blueprint
from migrations.rke1_to_rke2.ingress import NGINX
from migrations.subjects import Field
from planner.cluster.identify import ClusterState
from planner.errors import UpgradePlanError
from planner.model import finding_types
from planner.request.replacements import successor_for
from planner.schedule.builder import ScheduleBuilder
from planner.schedule.replacement.account import IngressAccount
from planner.schedule.replacement.patches import ingress_classes
from planner.schedule.replacement.sightings import IngressFinder
from planner.schedule.replacement.surroundings import network_policies


class TraefikFromTheStart:
    def __init__(self, state: ClusterState, work: ScheduleBuilder, release: Version) -> None:
        self.state, self.view, self.facts = state, work.view, successor_for(state.inputs.request)
        self.account = IngressAccount(work.view, work.findings)
        self.bundled, facts = state.inputs.catalog.rke2.bundled(release), self.facts
        if facts.new not in self.bundled or self.bundled[facts.new] < facts.needs:
            raise UpgradePlanError(
                f"--replace: RKE2 {release} has no Traefik {facts.needs.line}, and an earlier one "
                "ignores allow lists, among others. Ask for a later release with --to. If Rancher "
                "rules that out, leave --replace out now, and use it on the new cluster."
            )

    def swap(self, new: Blueprint) -> None:
        """Once the blueprint has the values of ingress-nginx, and before it has the nodes."""
        facts, view, pair = self.facts, self.view, self.facts.rke2
        if pair.old_chart not in new.charts:
            raise UpgradePlanError(
                "--replace: this cluster does not run RKE's own ingress-nginx. Replace a chart of "
                "your own in a separate plan, before or after."
            )
        written = new.charts.pop(pair.old_chart)
        today = maybe_version(self.state.versions.get(facts.old, "")) or self.bundled[facts.old]
        nginx = Nginx(facts, today, with_value(pair.defaults, (), written))
        finder = IngressFinder(view, facts)
        sightings = finder.find(view.pins.charts, self.state.addons.installs, new.release)
        served = self.account.served_by(nginx, sightings, ())
        step = len(self.state.inputs.history.steps) + 1
        self.account.report_ingresses(nginx, served, self.bundled[facts.new], step)
        self.account.report_unrendered(finder)
        ingresses = [each.ingress for each in served]
        made = translate(Translation(nginx, ingresses, pair.new_chart, BUNDLED_NAMESPACE))
        fates = {p: e for p, e in made.account.items() if e.severity or _origin(new, p).exists}
        self.account.report_settings(fates, lambda p: view.location_of(_origin(new, p)), step)
        for place, fate in network_policies(view, pair.new_chart):
            self.account.findings.add(
                finding_types.REPLACEMENT, "blocker", fate.detail, fate.remedy, place, step=step
            )
        values = with_value(made.values, (), made.exposing)
        new.charts[pair.new_chart] = with_value(values, (*PROVIDER, "enabled"), True)
        is_default = new.config["ingress.default_ingress_class"].value is not False
        own = replace(nginx, values=with_value(nginx.values, (*CLASS, "default"), is_default))
        new.manifests["ingress-class.yaml"] = ingress_classes(own, {})
        new.settings[pair.key] = facts.new
        if not new.takes(pair.key):
            remedy = "Ask for RKE2 1.36 or later, or check that Rancher passes the key on."
            message = f"Rancher may drop {pair.key} on this release, and start ingress-nginx."
            new.account.remark(new.config["ingress.provider"], "blocker", message, remedy)
        self._renew_keys(new, made)

    def _renew_keys(self, new: Blueprint, made: Translation) -> None:
        """What cluster.yml's keys have become in the chart of ingress-nginx is no longer so."""
        account, old = new.account, self.facts.rke2.old_chart
        left = [_origin(new, path).path for path, e in made.account.items() if e.severity]
        for path, entry in account.entries.items():
            if old in entry.detail or "ingress-nginx" in entry.detail:
                is_left = any(each[: len(path)] == path for each in left)
                detail = f"See the plan's settings for what becomes of it under {self.facts.new}."
                account.entries[path] = KeyOutcome("manual" if is_left else "translated", detail)
        account.remarks = [each for each in account.remarks if "--replace" not in each.remedy]


def _origin(new: Blueprint, path: KeyPath) -> Field:
    """The key of cluster.yml that a value of the chart comes from."""
    for key, value in new.mapping.charts[NGINX].items():
        start = tuple(value.split("."))
        if path[: len(start)] == start:
            return new.config[key].at(path[len(start) :])
    return new.config["ingress"][dotted(path)]
