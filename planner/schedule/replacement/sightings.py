"""Every place in the files that puts an annotation of ingress-nginx on an Ingress."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TypeAlias

from msgspec import Struct

from compat.records import replace
from compat.replacements import ReplacementFacts
from compat.versions import Version
from migrations.chart_pin import ChartPin
from migrations.chart_values import ValuesLayer
from migrations.ingress.ingresses import SeenIngress, from_object, from_values, own_annotations
from migrations.subjects import Field, Subject, field_of
from planner.charts.render import RenderError
from planner.charts.store import ChartUnavailableError
from planner.cluster.addons.installed import InstalledAddon
from planner.cluster.addons.release_inputs import release_input, values_of
from planner.cluster.view import ClusterView
from planner.model.findings import Location
from planner.repository.archives import archive_of
from planner.repository.built import BuiltObjects
from planner.repository.files import home_of, is_below
from planner.schedule.replacement.deployed import objects_of, place_of

_INGRESS_GROUPS = ("networking.k8s.io/", "extensions/")
_ASSIGNED_WORD = re.compile(r"""["']?\s*[=:]\s*["']?(\w[\w.]*)(?:["'\s]|$)""")
_Line: TypeAlias = tuple[str | None, int | None, str]
"""A file, a line in it, and the name of an annotation on that line."""


class Sighting(Struct, frozen=True, eq=False):
    ingress: SeenIngress
    place: Location
    places: Mapping[str, Location]
    """By the name of each annotation."""


class IngressFinder:
    def __init__(self, view: ClusterView, facts: ReplacementFacts) -> None:
        self.view, self.facts, self.prefix = view, facts, facts.prefix
        self.unrendered: list[ChartPin] = []
        """The releases whose templates were not seen."""
        self.unread: list[tuple[ChartPin, ValuesLayer]] = []
        self._mention = _mention_of(facts.prefix)

    def find(
        self, pins: Sequence[ChartPin], installs: Sequence[InstalledAddon], kubernetes: Version
    ) -> list[Sighting]:
        versions = {pin.declared: e.running_chart for e in installs for pin in e.releases}
        found = list(self._objects())
        for pin in (each for each in pins if each.is_asked_for):
            found += self._of_release(pin, versions.get(pin.declared), kubernetes)
            self.unread += [(pin, layer) for layer in pin.values if layer.unread]
        return list(map(self._unless_archived, [*found, *self._elsewhere(found)]))

    def _unless_archived(self, seen: Sighting) -> Sighting:
        is_archived = seen.place.file and archive_of(seen.place.file, self.view.builds)
        return replace(seen, ingress=replace(seen.ingress, is_off=True)) if is_archived else seen

    def _objects(self) -> Iterator[Sighting]:
        view = self.view
        built = BuiltObjects(view.builds, view.asked_for)
        for each in objects_of("Ingress", view, built):
            yield from self._of_object(each, lambda at: place_of(at, view, built))

    def _of_object(
        self, ingress: Subject, locate: Callable[[Field], Location]
    ) -> Iterator[Sighting]:
        def place(at: Field) -> Location:
            own = locate(at)
            key = f"{own.key} {ingress.namespace} {ingress.name}"
            return replace(own, object=ingress.label, namespace=ingress.namespace, key=key)

        if ingress.api_version.startswith(_INGRESS_GROUPS):
            fields = own_annotations(ingress["metadata"]["annotations"], self.prefix)
            places = {name: place(each) for name, each in fields.items()}
            seen = from_object(ingress.root, self.prefix)
            yield Sighting(seen, place(ingress["metadata"]["name"]), places)

    def _of_release(
        self, pin: ChartPin, chart: Version | None, kubernetes: Version
    ) -> Iterator[Sighting]:
        if pin.chart.directory and self.view.has_chart(pin.chart.directory):
            return  # its objects are rendered already, and `_elsewhere` has its values
        written, declared = list(self._in_values(pin)), self.view.location_at(pin.declared)
        if (rendered := self._rendered(pin, chart, kubernetes)) is None:
            yield from written
            if pin.chart.name == "rancher":
                yield from self._ranchers(pin, declared)
            elif not pin.is_bundled:
                self.unrendered.append(pin)
            return
        for each in rendered:

            def locate(at: Field) -> Location:
                name = at.key.removeprefix(self.prefix)
                alike = (e for e in written if e.ingress.annotations.get(name) == at.text)
                first = next((e.places[name] for e in alike), None)
                return first or replace(declared, key=f"{declared.key} {at}")

            yield from self._of_object(each, locate)

    def _rendered(
        self, pin: ChartPin, chart: Version | None, kubernetes: Version
    ) -> list[Subject] | None:
        view = self.view
        if chart and view.helm.is_installed and not any(each.is_secret for each in pin.values):
            with suppress(ChartUnavailableError, RenderError):
                release = release_input(pin, view)
                stored = view.store.chart(pin.chart, chart, release.values)
                values = (e.value for e in view.helm.render(stored, release, kubernetes))
                address = pin.declared.address
                return [Subject(address, "Ingress", e) for e in values if e["kind"] == "Ingress"]
        return None

    def _in_values(self, pin: ChartPin) -> Iterator[Sighting]:
        values = values_of(pin, self.view)
        is_secret = any(each.is_secret for each in pin.values)

        def place(at: Field) -> Location:
            own = self.view.location_of(values.at(*at.path))  # type: ignore[arg-type]
            return replace(own, key=f"{own.key} {pin.release}", namespace=pin.namespace)

        for holder, mapping in _ingresses_in(field_of(values.merged()), self.prefix):
            seen = self._seen_in(holder, mapping)
            seen = replace(seen, is_off=seen.is_off and values.is_whole)
            fields = own_annotations(mapping, self.prefix)
            places = {name: place(each) for name, each in fields.items() if each.value is not None}
            seen = replace(seen, annotations={name: seen.annotations[name] for name in places})
            yield Sighting(replace(seen, paths=()) if is_secret else seen, place(holder), places)

    def _ranchers(self, pin: ChartPin, place: Location) -> Iterator[Sighting]:
        values = field_of(values_of(pin, self.view).merged())
        own, annotations = values["ingress"], dict[str, str | None]()
        if own["includeDefaultExtraAnnotations"].value is not False:
            annotations |= self.facts.rancher_annotations
        if values["tls"].text == "external":
            annotations["ssl-redirect"] = "false"
        if own["configurationSnippet"].text:
            annotations["configuration-snippet"] = own["configurationSnippet"].text
        seen = from_values(own, own["extraAnnotations"], self.prefix)
        paths = from_values(values, values["annotations"], self.prefix).paths
        place = replace(place, object="Ingress/rancher", namespace=pin.namespace)
        places = dict.fromkeys(annotations, place)
        yield Sighting(replace(seen, annotations=annotations, paths=paths), place, places)

    def _elsewhere(self, found: Sequence[Sighting]) -> Iterator[Sighting]:
        """Policies, templates, overlays that were not followed, and values that nothing passes."""
        known = {(e.file, e.line, name) for each in found for name, e in each.places.items()}
        for file, text, source in self.view.texts():
            if self._mention.search(text):
                for root in self.view.source(file).roots if source else ():
                    yield from self._in_document(root, known)
                yield from self._in_text(file, text, known)

    def _in_document(self, root: Field, known: set[_Line]) -> Iterator[Sighting]:
        """Adds what it finds to `known`."""
        for holder, mapping in _ingresses_in(root, self.prefix):
            fields = own_annotations(mapping, self.prefix)
            places = {name: self.view.location_of(each) for name, each in fields.items()}
            new = {name: e for name, e in places.items() if (e.file, e.line, name) not in known}
            known.update((each.file, each.line, name) for name, each in new.items())
            if new:
                seen = self._seen_in(holder, mapping)
                is_off = seen.is_off and not self._is_turned_on_nearby(holder)
                seen = replace(seen, paths=(), is_off=is_off)
                yield Sighting(seen, self.view.location_of(holder), new)

    def _seen_in(self, holder: Field, annotations: Field) -> SeenIngress:
        if holder["kind"].text == "Ingress":
            return from_object(holder, self.prefix)
        return from_values(holder, annotations, self.prefix)

    def _is_turned_on_nearby(self, holder: Field) -> bool:
        """By another file of values, which a script or a pipeline may pass."""
        home = home_of(holder.subject)
        files = (file for file, _, source in self.view.texts() if source and is_below(file, home))
        roots = (root for file in files for root in self.view.source(file).roots)
        return any(root.at(holder.path)["enabled"].value for root in roots)

    def _in_text(self, file: str, text: str, known: set[_Line]) -> Iterator[Sighting]:
        seen = {name for own, _, name in known if own == file}
        counts: Counter[str] = Counter()
        for line, words in enumerate(text.splitlines(), start=1):
            for match in () if words.lstrip().startswith("#") else self._mention.finditer(words):
                counts[name := match[1]] += 1
                # An operation or a parameter that was followed has its place on another line.
                is_followed = name in seen and not match[0].startswith(self.prefix)
                if not (is_followed or (file, line, name) in known):
                    place = Location(file, line, key=f"{name} {counts[name]}")
                    value = self._word_after(name, words[match.end() :])
                    yield Sighting(SeenIngress({name: value}), place, {name: place})

    def _word_after(self, name: str, rest: str) -> str | None:
        """Only where one word is the whole value, and decides whether Traefik reads it."""
        is_choice = any(loss.values and loss.covers(name) for loss in self.facts.lost)
        return found[1] if is_choice and (found := _ASSIGNED_WORD.match(rest)) else None


def _mention_of(prefix: str) -> re.Pattern[str]:
    """Also as `helm --set`, JSON and a JSON Pointer escape it."""
    parts = map(re.escape, prefix.removesuffix("/").split("."))
    return re.compile(r"\\*\.".join(parts) + r"(?:\\*/|~1)([a-z][a-z0-9-]*)")


def _ingresses_in(at: Field, prefix: str) -> Iterator[tuple[Field, Field]]:
    """Each mapping that describes an Ingress, with that of its annotations."""
    is_object = at["kind"].text == "Ingress"
    mappings = [at["metadata"]["annotations"]] if is_object else at.entries()
    annotated = [each for each in mappings if own_annotations(each, prefix)]
    has_hosts = any(at[key].value for key in ("hosts", "host", "hostname"))
    if annotated:
        yield from ((at, each) for each in annotated)
    elif has_hosts and "ingress" in "/".join(map(str, at.path[-2:])).lower():
        yield at, at["annotations"]
    for each in () if is_object else (*at.entries(), *at.items()):
        if isinstance(each.value, dict | list):
            yield from _ingresses_in(each, prefix)
