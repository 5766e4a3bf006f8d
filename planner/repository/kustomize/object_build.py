"""One object's way through the kustomizations of one build."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from migrations.subjects import Subject
from planner.repository.kustomize.kustomizations import Kustomization
from planner.repository.kustomize.selector import Resource
from planner.repository.kustomize.transformers import NameReference, Stage

Chain = tuple[Kustomization, ...]


class Passage(Struct, frozen=True, eq=False):
    """An object before and after one stage."""

    stage: Stage
    before: Resource
    after: Resource | None
    """None where the stage deletes it, or fails on it."""
    is_aimed: bool
    """Whether the stage's target matches the object."""


class Build(Struct, frozen=True, eq=False):
    chain: Chain
    passages: Sequence[Passage]
    """Without the stages that are for objects of other names, since no fix changes a name."""
    result: Resource | None

    @property
    def top(self) -> Kustomization:
        return self.chain[-1]

    @property
    def aimed(self) -> list[Passage]:
        return [each for each in self.passages if each.is_aimed]

    @property
    def references(self) -> list[NameReference]:
        return [each.stage for each in self.aimed if isinstance(each.stage, NameReference)]

    @property
    def is_deleted(self) -> bool:
        return self.result is None and self.passages[-1].stage.deletes


def build_of(subject: Subject, chain: Chain) -> Build:
    passages: list[Passage] = []
    built: Resource | None = Resource(subject.value)
    for kustomization in chain:
        if built and kustomization.stages:
            passages += (own := list(_passages(built, kustomization)))
            built = own[-1].after if own else built
    return Build(chain, passages, built)


def _passages(built: Resource, kustomization: Kustomization) -> Iterator[Passage]:
    pending = _stages_for(built, kustomization, -1)
    while pending:
        stage = kustomization.stages[number := pending.pop()]
        after: Resource | None = built
        if is_aimed := stage.selector.matches(built):
            value = None if stage.deletes else stage.apply(built.value)
            after = None if value is None else built.becomes(value)
        yield Passage(stage, built, after, is_aimed)
        if after is None:
            return
        if after.ids != built.ids:
            pending = _stages_for(after, kustomization, number)
        built = after


def _stages_for(built: Resource, kustomization: Kustomization, done: int) -> list[int]:
    """The numbers of the stages after `done` that may match its name, the last first."""
    numbers = {
        number
        for length, starts in kustomization.by_name_start.items()
        for _, name in built.ids
        for number in starts.get(name[:length], ())
        if number > done
    }
    return sorted(numbers, reverse=True)
