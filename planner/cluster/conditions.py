"""Whether the conditions of a hazard hold in a cluster's files, and where."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from msgspec import Struct

from compat.graph import UNKNOWN
from compat.hazards import Condition, flattened
from compat.images import is_image_of
from compat.records import replace
from compat.rke1.config import unstyled
from compat.versions import Version
from migrations.chart_pin import ChartPin
from migrations.chart_values import ChartValues
from migrations.documents.values import parts
from migrations.kubernetes.pods import POD_KINDS, images_of, template_of
from migrations.packaged.config import NodeConfig, PackagedConfig
from migrations.rule import of_kinds
from migrations.spots import Spot
from migrations.subjects import RANCHER_SETTINGS, Field, Subject
from planner.cluster.view import ClusterView
from planner.distributions.distribution import Distribution
from planner.repository.hosts import HOW_TO_SUPPLY, HOW_TO_SUPPLY_NODES, OS_FACTS, Fact

_PLACEHOLDER = re.compile(r"\$\{|\{\{")


class Trigger(Struct, frozen=True):
    at: Field | Fact
    what: str


class Verdict(Struct, frozen=True):
    """A condition that holds, or that could not be evaluated. One that fails has no verdict."""

    triggers: tuple[Trigger, ...] = ()
    missing: str | None = None
    """The input that would settle it."""


class Conditions:
    def __init__(self, view: ClusterView, distribution: Distribution) -> None:
        self._view, self._distribution, self.config = view, distribution, view.config
        self.subjects, self.hosts = view.subjects, view.cluster.hosts
        self._by_objects: dict[Condition, Verdict | None] = {}

    @cached_property
    def _packaged(self) -> PackagedConfig:
        return self._view.packaged

    def verdict_on(
        self, conditions: Sequence[Condition], kubernetes: Version = UNKNOWN
    ) -> Verdict | None:
        """All have to hold, and those about the config on one and the same node."""
        is_by_node = any(each.config for each in flattened(conditions))
        nodes = (is_by_node and self._packaged.nodes) or [NodeConfig(())]
        on_each = (together(self._one(c, kubernetes, node) for c in conditions) for node in nodes)
        return _either(list(on_each))

    def _one(self, condition: Condition, kubernetes: Version, node: NodeConfig) -> Verdict | None:
        verdict = self._tested(condition, kubernetes, node)
        if not (verdict and condition.says):
            return verdict
        return replace(
            verdict, triggers=tuple(Trigger(e.at, condition.says) for e in verdict.triggers)
        )

    def _tested(
        self, condition: Condition, kubernetes: Version, node: NodeConfig
    ) -> Verdict | None:
        if condition.any_of:
            return self._any_of(condition, kubernetes, node)
        if condition.setting:
            if not self.config.exists:
                return Verdict(missing="Add the cluster's config file to the paths that you pass.")
            field = self.config[condition.setting]
            if not condition.admits(self.config.setting(condition.setting, kubernetes)):
                return None
            return Verdict((Trigger(field, f"{field} is {field.text}"),) if field.text else ())
        if condition.config:
            if condition.if_absent and not node.layers:
                return Verdict(missing=condition.if_absent)
            return _of_values(condition, condition.config, node.values(condition.config))
        if condition.cluster:
            cluster = self._packaged.cluster
            fields = cluster.root.select(condition.cluster) if cluster else []
            if condition.if_absent and not fields:
                return Verdict(missing=condition.if_absent)
            return _of_values(condition, condition.cluster.rpartition(".")[2], fields)
        if condition.chart:
            return self._chart(condition, kubernetes)
        if condition.host in OS_FACTS:
            return self._operating_system(condition)
        if condition.host:
            return self._host(condition, condition.host)
        if condition not in self._by_objects:
            self._by_objects[condition] = self._in_files(condition)
        return self._by_objects[condition]

    def _any_of(
        self, condition: Condition, kubernetes: Version, node: NodeConfig
    ) -> Verdict | None:
        """Its `if_absent` counts where the files show nothing of any alternative."""
        choices = [each for each in condition.any_of if each.is_for(self._distribution.name)]
        verdict = _either([self._one(each, kubernetes, node) for each in choices])
        if verdict or not condition.if_absent:
            return verdict
        asking = (replace(each, if_absent=condition.if_absent) for each in choices)
        return together(self._one(each, kubernetes, node) for each in asking)

    def _in_files(self, condition: Condition) -> Verdict | None:
        triggers: list[Trigger] = []
        if condition.image:
            workloads = of_kinds(self.subjects, POD_KINDS)
            seen = list(islice(_images(workloads), 1))
            likely = _images(each for each in workloads if each.may_mention([condition.image]))
            triggers += [
                Trigger(image, f"This runs {image.text if condition.matching else condition.image}")
                for image in likely
                if is_image_of(image.text, [condition.image])
                and re.search(condition.matching, image.text)
            ]
        elif condition.rancher_setting:
            seen = self._rancher_settings(condition.rancher_setting)
            triggers += [
                Trigger(f, f"{f.key} is {f.text}") for f in seen if condition.admits(f.text)
            ]
        else:
            subjects = self.subjects.get(condition.object or "", ())
            seen = [s.root for s in subjects if s.name in (condition.named or [s.name])]
            triggers += filter(None, (_key_in(root, condition) for root in seen))
        if triggers:
            return Verdict(tuple(triggers))
        return Verdict(missing=condition.if_absent) if condition.if_absent and not seen else None

    def _rancher_settings(self, key: str) -> list[Field]:
        """In Rancher's cluster YAML, and in its own objects, which spell keys their own way."""
        holders = [each.root for each in self.subjects.get(RANCHER_SETTINGS, ())]
        holders += [
            each["spec"]
            for each in self.subjects.get("Cluster", ())
            if each.api_version.startswith("management.cattle.io/")
        ]
        return [
            next((e for e in holder.entries() if unstyled(e.key) == unstyled(key)), holder[key])
            for holder in holders
        ]

    def _chart(self, condition: Condition, kubernetes: Version) -> Verdict | None:
        pins = [
            pin
            for pin in self._view.pins.charts
            if (pin.release if pin.is_bundled else pin.chart.name) == condition.chart
            and self._is_installed(pin, kubernetes)
        ]
        if condition.if_absent and not pins:
            return Verdict(missing=condition.if_absent)
        chosen = (pin for pin in pins if re.search(condition.repository, pin.chart.repository))
        return _either([self._release(condition, pin) for pin in chosen])

    def _is_installed(self, pin: ChartPin, kubernetes: Version) -> bool:
        if not (pin.is_asked_for and pin.is_bundled):
            return pin.is_asked_for
        own = self._packaged.cluster
        if pin.declared.kind == "Cluster" and not (own and own.address == pin.declared.address):
            return False
        return pin.release in self._distribution.bundled_charts(kubernetes)

    def _release(self, condition: Condition, pin: ChartPin) -> Verdict | None:
        if not condition.value:
            source = f" from {pin.chart.repository}" if condition.repository else ""
            what = f"This installs the chart {condition.chart}{source}"
            return Verdict((Trigger(self._view.field_at(pin.declared), what),))
        values = ChartValues(pin.declared, pin.values, self._view.field_at)
        field = values.at(*condition.value.split("."))
        if not (field.exists or values.is_whole):
            return Verdict(
                missing=f"Some values of {pin.release} were not read: check {condition.value}."
            )
        return _of_values(condition, condition.value, field.items() or [field] * field.exists)

    def _operating_system(self, condition: Condition) -> Verdict | None:
        name = str(condition.host)
        facts = {host.name: host.facts[name] for host in self.hosts if name in host.facts}
        if triggers := tuple(
            Trigger(fact, f"{host} runs {fact.value}")
            for host, fact in facts.items()
            if condition.admits(fact.value)
        ):
            return Verdict(triggers)
        is_known = facts and all(re.search(condition.known_good, f.value) for f in facts.values())
        return None if is_known or not condition.if_absent else Verdict(missing=condition.if_absent)

    def _host(self, condition: Condition, name: str) -> Verdict | None:
        if self._distribution.runtime == "bundled":
            return None
        facts = {host.name: host.facts[name] for host in self.hosts if name in host.facts}
        triggers = tuple(
            Trigger(fact, f"{host} has {name.replace('_', ' ')} {fact.value}")
            for host, fact in facts.items()
            if condition.admits(fact.value)
        )
        if triggers:
            return Verdict(triggers)
        if name == "containerd":  # a kubelet that uses Docker does not speak to it
            others = [host for host in self.hosts if name not in host.facts]
            is_known = self._distribution.runtime == "docker" or bool(facts or others)
            return None if is_known else Verdict(missing=HOW_TO_SUPPLY_NODES)
        expected = max(len(self.config["nodes"].items()), len(self.hosts), 1)
        return Verdict(missing=HOW_TO_SUPPLY) if len(facts) < expected else None


def together(verdicts: Iterable[Verdict | None]) -> Verdict | None:
    held: list[Verdict] = []
    for verdict in verdicts:
        if verdict is None:
            return None
        held.append(verdict)
    triggers = next((verdict.triggers for verdict in held if verdict.triggers), ())
    return Verdict(triggers, next((verdict.missing for verdict in held if verdict.missing), None))


def _either(verdicts: Sequence[Verdict | None]) -> Verdict | None:
    """With the triggers of all that hold, each once: nodes and releases can share a file."""
    held = [verdict for verdict in verdicts if verdict]
    certain = [verdict for verdict in held if not verdict.missing]
    if len(certain) < 2:
        return next(iter(certain or held), None)
    triggers = (each for verdict in certain for each in verdict.triggers)
    by_place = {Spot.of(e.at) if isinstance(e.at, Field) else e.at.place: e for e in triggers}
    return Verdict(tuple(by_place.values()))


def _of_values(condition: Condition, name: str, values: Sequence[Field]) -> Verdict | None:
    """A list fits if one item does and none is under `none_of`. What is not set counts as ""."""
    texts = [each.text for each in values] or [""]
    if any(text in condition.none_of for text in texts):
        return None
    if any(map(condition.admits, texts)):
        # Under `none_of`, what is wrong can be a value that is not there.
        shown = values if "" in condition.none_of or not condition.none_of else ()
        fitting = (each for each in shown if condition.admits(each.text))
        return Verdict(tuple(_trigger(condition, name, each) for each in fitting))
    if any(map(_PLACEHOLDER.search, texts)):
        return Verdict(missing=f"{name} is filled in from a variable: check its value.")
    return None


def _trigger(condition: Condition, name: str, field: Field) -> Trigger:
    """Quotes only a value that the hazard itself names, since any other could be a secret."""
    return Trigger(field, f"{name} is {field.text if condition.one_of else 'set'}")


def _images(workloads: Iterable[Subject]) -> Iterator[Field]:
    return (image for each in workloads for image in images_of(template_of(each)))


def _key_in(root: Field, condition: Condition) -> Trigger | None:
    field = root
    for part in parts(condition.under):
        field = field[part]
    for item in field.items():
        if re.search(condition.key_matching, item.text) and condition.admits(item.text):
            return Trigger(item, f"{root.subject.label} has {item.text} in {field.key}")
    for entry in field.entries():
        if re.search(condition.key_matching, entry.key) and condition.admits(entry.text):
            subject = root.subject
            if condition.one_of or condition.none_of:
                return Trigger(entry, f"{subject.label} has {entry.key}: {entry.text}")
            key = entry if condition.matching else entry.key
            return Trigger(entry, f"This {subject.kind} has the key {key}")
    return None
