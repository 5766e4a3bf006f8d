"""What a rule is: a pure function from a subject and its context to problems and their fixes."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from inspect import cleandoc
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar, TypeVarTuple

import msgspec
from msgspec import Struct

from compat.catalog import Catalog
from compat.config_changes import config_changes
from compat.decoding import Record, decode
from compat.graph import DistributionName, Stop, UpgraderName
from compat.grouping import grouped
from compat.hazards import Severity
from compat.packaged import PackagedFacts
from compat.versions import Version, version
from migrations.arguments import Argument
from migrations.chart_pin import ChartPin
from migrations.chart_values import ChartValues
from migrations.deployed import ChartMove, Deployed
from migrations.documents.values import Json
from migrations.overlays import Overlays
from migrations.packaged.arguments import keys_of, listed_arguments
from migrations.packaged.config import PackagedConfig
from migrations.rke1.config import ClusterConfig
from migrations.spots import Spot
from migrations.subjects import CLUSTER_CONFIG, Address, Field, Subject, field_of
from migrations.value_changes import ChangedValue, Proof

ANY_VERSION = "1.8"
"""The `works_from` of a fix that works on every minor in the catalog."""

T = TypeVar("T")
Ts = TypeVarTuple("Ts")
ByKind: TypeAlias = Mapping[str, Sequence[Subject]]
Effect: TypeAlias = Literal["none", "restart", "recreate", "delete"]


def of_kinds(subjects: ByKind, kinds: Iterable[str]) -> list[Subject]:
    found: list[Subject] = []
    for kind in kinds:
        found += subjects.get(kind, ())
    return found


class Context(Struct, frozen=True, dict=True):
    """One move of the route, and the repository as the earlier steps left it."""

    catalog: Catalog
    distribution: DistributionName
    upgrader: UpgraderName
    before: Stop
    after: Stop
    cluster: ClusterConfig
    subjects: ByKind
    overlays: Overlays
    stays: bool = False
    """Whether `after` is judged as a place to stay, with no later move to wait for."""
    addons: Sequence[Deployed] = ()
    """In an add-on's own step only that one, and otherwise all."""
    is_partial: Callable[[Subject], bool] = lambda _: False
    """Whether it is the legible part of a template, so that nothing follows from what it lacks."""
    find: Callable[[Spot], Field] = lambda _: field_of(None)
    """Also in what is no subject of the rules, such as a file of values."""
    deployer_kinds: Collection[str] = ()
    """Those of the objects and files that install charts or sync directories."""
    packaged: PackagedConfig = PackagedConfig()
    """What `cluster` is to RKE1, this is to RKE2 and K3s."""
    chart_pins: Callable[[], Sequence[ChartPin]] = tuple
    """Every release in the files, also those that do not move."""
    prove: Callable[[ChartPin, ChartMove, Json, ChangedValue], Proof | None] = lambda *_: None
    """What helm shows of the rename of one of these values. None without helm or the charts."""

    @cached_property
    def minor(self) -> Version:
        """The Kubernetes minor on which the subject has to work."""
        return self.after.kubernetes.line

    @cached_property
    def facts(self) -> PackagedFacts | None:
        """Those of RKE2 or K3s."""
        name = self.distribution
        return self.catalog.packaged(name) if name == "rke2" or name == "k3s" else None

    @cached_property
    def release(self) -> Version:
        """That of `after`. For RKE2 and K3s a minor stands for its newest release."""
        release = self.after.kubernetes
        return (self.facts.newest(release) if self.facts and release.is_line else None) or release

    def arguments(self, subject: Subject | None = None) -> list[Argument]:
        """The flags that the components get: all, or those that one subject passes."""
        is_rke = subject is None or subject.kind == CLUSTER_CONFIG
        found = list(self.cluster.arguments()) if is_rke else []
        settings = self.packaged.settings_in(subject) if subject else self.packaged.settings
        if not (settings and self.facts):
            return found
        kept = {
            (each.component, flag)
            for each in config_changes().own_flags
            if each.distribution == self.distribution and self.release in each.releases
            for flag in each.flags
        }
        listed = listed_arguments(settings, keys_of(self.facts.name))
        return found + [each for each in listed if (each.component, each.flag) not in kept]

    def reaches(self, minor: str) -> bool:
        return self.after.kubernetes.line >= version(minor)

    def crosses(self, minor: str) -> bool:
        return self.before.kubernetes.line < version(minor) <= self.minor

    def deployed(self, component: str) -> list[Deployed]:
        return self.once(_deployed, component)

    def of_kind(self, *kinds: str) -> list[Subject]:
        return of_kinds(self.subjects, kinds)

    def named(self, kind: str, name: str) -> Sequence[Subject]:
        return self.once(_by_name, kind).get(name, ())

    def at(self, spots: Iterable[Spot]) -> list[Field]:
        found = ((spot, self.once(_by_address, spot.kind).get(spot.address)) for spot in spots)
        return [spot.within(subject) for spot, subject in found if subject]

    def values_of(self, deployed: Deployed, subject: Subject | None = None) -> list[ChartValues]:
        """Those of each of its releases, or only of those that `subject` asks for."""
        return [
            ChartValues(each.declared, each.values, self.find)
            for each in deployed.releases
            if subject is None or each.declared.address == subject.address
        ]

    def once(self, look: "Callable[[Context, *Ts], T]", *args: *Ts) -> T:
        """What a look at many subjects gives. Looking again for each would not scale."""
        answers, key = self._answers, (look, args)
        if key not in answers:
            answers[key] = look(self, *args)
        found: T = answers[key]
        return found

    @cached_property
    def _answers(self) -> dict[object, Any]:
        return {}


def _deployed(context: Context, component: str) -> list[Deployed]:
    return [each for each in context.addons if each.component == component]


def _by_address(context: Context, kind: str) -> dict[Address, Subject]:
    return {each.address: each for each in context.of_kind(kind)}


def _by_name(context: Context, kind: str) -> dict[str, list[Subject]]:
    return grouped((each.name, each) for each in context.of_kind(kind))


class Fix(Struct):
    """Edits that are made together or not at all."""

    summary: str
    """Goes into the change's id, by which stored plans reject it. So it is never reworded."""
    effect: Effect
    drafts: Sequence[Field]
    """One for each subject that changes."""
    works_from: str | None = None
    """The first minor on which the result works. None if it must land with the move."""
    remarks: "Sequence[Problem]" = ()
    """What a person should know once it is made."""
    creates: Sequence[Json] = ()
    """New objects, which go to the end of the file or string that holds the problem."""
    beside: Subject | None = None
    """Where they go instead."""
    settles: "Sequence[Problem]" = ()
    """The same problem in other objects, which a shared Kustomize patch ties to this one."""
    is_traced: bool = False
    """Whether its drafts are already at the lines that decide, after all overlays."""
    derived: Sequence[Field] = ()
    """The drafts of derived subjects, once `drafts` has the edits that bring them about."""
    deletes: Sequence[Subject] = ()
    """Whole documents. A file that is left with none is deleted too."""
    new_files: Mapping[str, Sequence[Json]] = {}
    """The documents of each."""

    @property
    def subjects(self) -> list[Subject]:
        """Those that it changes, and the one that new objects follow."""
        changed = [*(draft.subject for draft in self.drafts), *self.deletes]
        return [*changed, self.beside] if self.creates and self.beside else changed

    @property
    def files(self) -> list[str]:
        return [*(subject.address.file for subject in self.subjects), *self.new_files]


class Problem(Struct):
    at: Field
    severity: Severity
    message: str
    remedy: str
    fix: Fix | None = None
    topic: str = ""
    """Tells apart problems of one rule at one place. Stable, since it goes into the id."""
    sources: Sequence[str] = ()
    """Before the rule's own."""


Check: TypeAlias = Callable[[Subject, Context], Iterable[Problem | Fix]]
Due: TypeAlias = Callable[[Catalog], Iterable[Version | None]]


Among: TypeAlias = Callable[[ByKind, Context], list[Subject]]
Mentions: TypeAlias = Callable[[Catalog], Iterable[str]]


def words(*texts: str) -> Mentions:
    return lambda _: texts


def installed(*components: str, also: Sequence[str] = ()) -> Among:
    """What runs an add-on or holds its chart's values and, if it is there at all, `also` kinds."""

    def among(subjects: ByKind, context: Context) -> list[Subject]:
        if not any(map(context.deployed, components)):
            return []
        ranks, kinds = context.once(_holders, components)
        holders = sorted(ranks.keys() & of_kinds(subjects, kinds), key=ranks.__getitem__)
        return list(dict.fromkeys([*holders, *of_kinds(subjects, also)]))

    return among


def _holders(context: Context, components: Sequence[str]) -> tuple[dict[Subject, int], set[str]]:
    installs = [each for name in components for each in context.deployed(name)]
    spots = [spot for each in installs for spot in each.containers]
    spots += [release.declared for each in installs for release in each.releases]
    holders = dict.fromkeys(field.subject for field in context.at(spots))
    return {each: rank for rank, each in enumerate(holders)}, {each.kind for each in holders}


def at(*minors: str) -> Due:
    return lambda _: map(version, minors)


class Example(Record, frozen=True):
    """Shown by `explain`. The tests hold every rule to its own example."""

    from_: str = msgspec.field(name="from")
    to: str
    before: str
    after: str | None = None
    """None where the rule leaves the change to a person."""
    kubernetes: str | None = None
    """For an add-on's rule, where `from` and `to` are the add-on's: what the cluster runs."""
    file: str | None = None
    """Where its name matters."""


class Rule(Struct, frozen=True):
    id: str
    title: str
    why: str
    kinds: Sequence[str] | None
    """None for every kind."""
    due: Due | None
    """The minors at which it can find something new. None for every move."""
    versions: str
    """When it is needed, in words."""
    sources: Sequence[str]
    check: Check
    """Yields what is wrong on `context.after`. A bare Fix is an edit that is part of the move."""
    components: Sequence[str] = ()
    """The add-ons in whose own steps it runs too."""
    among: Among | None = None
    """A quick way to the few subjects in which it can find anything.

    One that goes by what they hold has to let through those in `context.overlays.additions`.
    """
    mentions: Mentions | None = None
    """Words of which a subject has to hold one, in a key or a value, for it to find anything."""
    prepares: bool = False
    """Whether its fixes that work on an add-on's old release get a step ahead of the upgrade."""
    distributions: Sequence[DistributionName] | None = None
    """None for all of them."""

    @property
    def example(self) -> Example:
        return decode(Path(__file__).parent / f"rules/examples/{self.id}.yaml", Example)

    def subjects_in(self, subjects: ByKind, context: Context) -> list[Subject]:
        if self.distributions and context.distribution not in self.distributions:
            return []
        if self.among:
            return self.among(subjects, context)
        return of_kinds(subjects, self.kinds or subjects)

    def is_due(self, context: Context) -> bool:
        """Whether a move after the route's first can bring up anything new."""
        installs = [each for name in self.components for each in context.deployed(name)]
        if self.components and not installs:
            return False
        # What RKE2 and K3s bundle has no step of its own, in which the rule would run.
        if context.distribution != "rke1" and any(e.is_bundled and e.moves for e in installs):
            return True
        minors = self.due(context.catalog) if self.due else None
        return minors is None or any(minor and context.crosses(minor.text) for minor in minors)


def rule(
    id: str,
    *,
    kinds: Sequence[str] | None,
    due: Due | None = None,
    versions: str,
    sources: Sequence[str],
    components: Sequence[str] = (),
    among: Among | None = None,
    mentions: Mentions | None = None,
    prepares: bool = False,
    distributions: Sequence[DistributionName] | None = None,
) -> Callable[[Check], Rule]:
    """Declare a rule. The first line of the docstring is its title, and the rest says why."""

    def declare(check: Check) -> Rule:
        title, _, why = cleandoc(check.__doc__ or "").partition("\n\n")
        return Rule(
            id,
            title.removesuffix("."),
            " ".join(why.split()),
            kinds,
            due,
            versions,
            sources,
            check,
            components,
            among,
            mentions,
            prepares,
            distributions,
        )

    return declare
