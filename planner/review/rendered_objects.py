"""Two renders of a release, object by object."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from migrations.documents.values import Json
from planner.charts.render import RenderedObject
from planner.output.mask_secrets import masked
from planner.output.wording import printable
from planner.review.object_text import ObjectLine, Shown, as_it_is, lines_of

Outcome: TypeAlias = Literal["removed", "added", "changed", "relabelled", "same"]
_OUTCOMES: Sequence[Outcome] = ("removed", "added", "changed", "relabelled", "same")
_VERSION_LABELS = ("helm.sh/chart", "chart", "app.kubernetes.io/version")
_CRD = "CustomResourceDefinition"


class ChartOutput(Struct, frozen=True):
    objects: Sequence[RenderedObject]
    shown: Shown
    """Masks the secrets of the values that it was rendered with."""
    versions: Collection[str]
    """The chart's and its program's."""


class ObjectVersion(Struct, frozen=True):
    """One side of a pair. Only `title` and `shown_lines` are fit for a screen."""

    value: Json
    template: str
    is_from_crds_directory: bool
    shown: Shown

    def __repr__(self) -> str:
        return f"ObjectVersion({self.title!r})"

    @property
    def title(self) -> str:
        kind, metadata = str(self.value["kind"]), _mapping(self.value, "metadata")
        kind = "CRD" if kind == _CRD else self.shown(kind, is_key=True)
        return f"{kind} {self.shown(str(metadata.get('name', '')))}".strip()

    def real_lines(self) -> list[ObjectLine]:
        return lines_of(self.value)

    def shown_lines(self) -> list[ObjectLine]:
        def shown(line: str, *, is_key: bool = False) -> str:
            return printable(self.shown(line, is_key=is_key).expandtabs(4)).replace("\n", "?")

        lines = lines_of(self.value, shown)
        if self.value["kind"] == _CRD:  # its `password` is the name of a field
            return lines
        texts = masked("\n".join(each.text for each in lines)).split("\n")
        return [each._replace(text=text) for each, text in zip(lines, texts, strict=True)]


class ObjectPair(Struct, frozen=True):
    outcome: Outcome
    before: ObjectVersion | None
    after: ObjectVersion | None
    has_new_pod_labels: bool = False
    """Whether a version label that is left out changes in a pod template."""

    @property
    def last(self) -> ObjectVersion:
        found = self.after or self.before
        assert found
        return found


def paired(before: ChartOutput, after: ChartOutput, namespace: str | None) -> list[ObjectPair]:
    """What goes comes first, and CRDs come last among their like."""
    old, new = (dict(_by_identity(each, namespace)) for each in (before, after))
    pairs = [_pair(old.get(key), new.get(key), before, after) for key in old | new]
    pairs.sort(
        key=lambda e: (_OUTCOMES.index(e.outcome), e.last.value["kind"] == _CRD, e.last.title)
    )
    return pairs


def _by_identity(
    output: ChartOutput, namespace: str | None
) -> Iterator[tuple[object, RenderedObject]]:
    seen: Counter[object] = Counter()
    for each in (e for e in output.objects if not e.is_test):
        metadata = _mapping(each.value, "metadata")
        home = metadata.get("namespace") or namespace or "default"
        key = str(each.value["kind"]), str(home), str(metadata.get("name"))
        seen[key] += 1
        yield (key, seen[key]), each


def _pair(
    old: RenderedObject | None, new: RenderedObject | None, before: ChartOutput, after: ChartOutput
) -> ObjectPair:
    if not (old and new):
        gone = _version(old, old.value, before) if old else None
        come = _version(new, new.value, after) if new else None
        return ObjectPair("added" if new else "removed", gone, come)
    if old.value == new.value:
        return ObjectPair("same", _version(old, old.value, before), _version(new, new.value, after))
    places: list[tuple[str, ...]] = []
    first, second = _without_versions(old.value, new.value, (), (before, after), places)
    return ObjectPair(
        "relabelled" if first == second else "changed",
        _version(old, first, before),
        _version(new, second, after),
        any(each[:2] == ("spec", "template") for each in places),
    )


def _version(rendered: RenderedObject, value: Json, output: ChartOutput) -> ObjectVersion:
    is_static = rendered.is_from_crds_directory  # no template, so it has none of the values
    return ObjectVersion(
        value, rendered.template, is_static, as_it_is if is_static else output.shown
    )


def _without_versions(
    old: Json,
    new: Json,
    path: tuple[str, ...],
    outputs: tuple[ChartOutput, ChartOutput],
    places: list[tuple[str, ...]],
) -> tuple[Json, Json]:
    """Selectors and claim templates keep their labels, since those must not change."""
    if not (isinstance(old, dict) and isinstance(new, dict)) or old == new:
        return old, new
    old, new = dict(old), dict(new)
    for key in [each for each in old if each in new and old[each] != new[each]]:
        if path[-2:] != ("metadata", "labels"):
            old[key], new[key] = _without_versions(
                old[key], new[key], (*path, key), outputs, places
            )
        elif key in _VERSION_LABELS or all(
            str(labels[key]).removeprefix("v") in output.versions
            for labels, output in zip((old, new), outputs, strict=True)
        ):
            del old[key], new[key]
            places.append(path)
    return old, new


def _mapping(value: Json, key: str) -> dict[str, Json]:
    found = value.get(key)
    return found if isinstance(found, dict) else {}
