"""Say what becomes of every annotation and setting, and report what a person has to see to."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from compat.grouping import grouped
from compat.records import replace
from compat.versions import Version
from migrations.documents.values import KeyPath, dotted
from migrations.ingress.annotations import fate_of
from migrations.ingress.controller import Nginx
from migrations.ingress.fate import Fate
from migrations.ingress.ingresses import SeenIngress
from migrations.ingress.routing import misroutes
from migrations.kubernetes.nginx_controllers import OTHER_CONTROLLERS
from migrations.wording import counted, is_placeholder, listed, shown_name
from planner.cluster.view import ClusterView
from planner.model import finding_types
from planner.model.findings import Findings, Location, unassessed
from planner.model.plan import Accounted, Unassessed
from planner.schedule.builder import Schedule
from planner.schedule.replacement.sightings import IngressFinder, Sighting

_DEFAULTS = (
    "Traefik gives a client 60 seconds to send a whole request, so a slow upload can fail. It "
    "writes no access log, and redirects some requests with 301 in place of 308."
)


class IngressAccount:
    def __init__(self, view: ClusterView, findings: Findings) -> None:
        self.view, self.findings = view, findings
        self.annotations: dict[Accounted, None] = {}
        self.settings: dict[Accounted, None] = {}
        self.gaps: dict[Unassessed, None] = {}

    def served_by(
        self, nginx: Nginx, sightings: Iterable[Sighting], other_classes: Iterable[str]
    ) -> list[Sighting]:
        """`other_classes` are those of the other installs of ingress-nginx."""
        owners = {
            e.name: e["spec"]["controller"].text for e in self.view.subjects.get("IngressClass", ())
        }
        owners = dict.fromkeys(other_classes, "") | owners
        found = []
        for each in sightings:
            serves = _serves(nginx, each.ingress, owners)
            found += [each] * bool(serves)
            if serves is None and each.places:
                name = shown_name(each.ingress.class_name or each.ingress.annotated_class)
                reason = (
                    f"No file says which controller has the class {name}, so the annotations of "
                    "this Ingress were not looked at."
                )
                remedy = "If ingress-nginx serves that class, add its IngressClass to the files."
                self.gaps[unassessed("missing-resource", reason, remedy, each.place)] = None
        return found

    def report_ingresses(
        self, nginx: Nginx, served: Sequence[Sighting], traefik: Version, step: int | None
    ) -> None:
        for each in served:
            for name, place in each.places.items():
                fate = fate_of(name, each.ingress, nginx, traefik)
                self.annotations[_entry(place, nginx.facts.prefix + shown_name(name), fate)] = None
                self._report(finding_types.LOST_ANNOTATION, fate, place, step, name)
        places = {each.ingress: each.place for each in served}
        for ingress, topic, fate in misroutes(list(places), nginx):
            self._report(finding_types.CHANGED_ROUTE, fate, places[ingress], step, topic)

    def report_settings(
        self, fates: Mapping[KeyPath, Fate], locate: Callable[[KeyPath], Location], step: int | None
    ) -> None:
        for path, fate in fates.items():
            name = dotted(tuple(shown_name(str(each)) for each in path)) or "values"
            self.settings[_entry(locate(path), name, fate)] = None
            if fate.severity != "warning" or not fate.ignored:
                self._report(finding_types.LOST_SETTING, fate, locate(path), step, name)
        minor = (
            (e.ignored[1], (path, e))
            for path, e in fates.items()
            if e.ignored and e.severity == "warning"
        )
        for effect, alike in grouped(minor).items():
            names, (path, fate) = listed(e.ignored[0] for _, e in alike if e.ignored), alike[0]
            fate = replace(fate, detail=f"Traefik ignores {names}. {effect}")
            self._report(finding_types.LOST_SETTING, fate, locate(path), step, effect)
        remedy = (
            "If that matters, set transport.respondingTimeouts under ports, and turn on the log."
        )
        self.findings.add(
            finding_types.CHANGED_ROUTE, "warning", _DEFAULTS, remedy, step=step, topic="defaults"
        )

    def report_unrendered(self, finder: IngressFinder) -> None:
        if names := sorted(
            {each.chart.name for each in finder.unrendered}
            - {"", finder.facts.old, finder.facts.new}
        ):
            reason = (
                f"The templates of {counted(len(names), 'chart')} ({listed(names, most=4)}) "
                f"may add "
                "annotations to their Ingresses. Only their values were read."
            )
            remedy = (
                "Pass --fetch or --charts, to render them. Step commands also check the cluster."
            )
            self.gaps[unassessed("unrendered-chart", reason, remedy)] = None

    def added_to(self, schedule: Schedule) -> Schedule:
        return replace(
            schedule,
            annotations=tuple(self.annotations),
            settings=tuple(self.settings),
            unassessed=(*schedule.unassessed, *self.gaps),
        )

    def _report(
        self,
        origin: finding_types.Notice,
        fate: Fate,
        place: Location,
        step: int | None,
        topic: str,
    ) -> None:
        if fate.severity:
            self.findings.add(
                origin, fate.severity, fate.detail, fate.remedy, place, step=step, topic=topic
            )


def _entry(place: Location, name: str, fate: Fate) -> Accounted:
    detail = f"{fate.detail} {fate.remedy}".strip()
    return Accounted(
        place.file, place.line, place.object, place.namespace, name, fate.outcome, detail
    )


def _serves(nginx: Nginx, ingress: SeenIngress, owners: Mapping[str, str]) -> bool | None:
    """One whose class is left open counts as served. None for a class of unknown owner."""
    name = ingress.class_name or ingress.annotated_class
    own = nginx.class_names if ingress.class_name else [nginx.annotated_class, *nginx.class_names]
    if not name or is_placeholder(name) or owners.get(name) == nginx.controller_class:
        return True
    if name in own and (nginx.owns_class or not owners.get(name) or nginx.takes_class_by_name):
        return True
    return False if name in owners or OTHER_CONTROLLERS.search(name) else None
