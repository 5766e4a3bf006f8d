"""Versions that a pin takes from elsewhere: a variable, a Kustomize replacement or a digest."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from migrations.documents.values import Json
from migrations.documents.yaml.parse import ParseError, load
from migrations.spots import Spot
from migrations.subjects import Field, field_of
from migrations.wording import is_placeholder, shown_name
from planner.cluster.identify import ClusterState
from planner.files.base_tree import BaseTree
from planner.files.paths import relative
from planner.files.read import text_or_nothing
from planner.model.findings import Location
from planner.pipeline.branch.change import ChangedPin, Doubt, shown
from planner.pipeline.branch.install_changes import Pair, PinnedRelease
from planner.repository.prose import may_be_deployed

_EXPRESSION = re.compile(r"\{\{(.*?)\}\}")
_DEFAULT = re.compile(r'\b(?:default|required|printf)\s+"[^"]*"')
_DOTTED = re.compile(r"(?<![\w$])\.?[A-Za-z_][\w-]*(?:\.[\w-]+)+|(?<![\w$])\.\w+|^\s*[\w-]+\s*$")
_ROOT = re.compile(r"^\.(?:Environment\.Values|StateValues|Values)\b")
_SETTING = re.compile(r"""\s*(?:export\s+|-\s+)?["']?([\w.-]+)["']?\s*[:?]?[:=]\s*["']?([^"'#]*)""")
_VERSION = re.compile(
    r"latest|\*|(?:[\s,|<>=~^!-]*+v?\d{1,9}(?:\.[\dxX*]{1,9}){0,2}(?:[-+][\w.+-]+)?){1,4}"
)
_HOLD_VARIABLES = (
    "",
    "ConfigMap",
    "Secret",
    "Kustomization",
    "ApplicationSet",
    "ResourceSet",
    "Cluster",
)
_FOLLOWED = ("releases", "dependencies", "helmCharts")


class PinVariable(NamedTuple):
    path: tuple[str, ...]
    holder: str = ""
    """The name of the object that a replacement takes it from."""

    def __str__(self) -> str:
        return ".".join(self.path)


class _Setting(NamedTuple):
    file: str
    kind: str
    holder: str
    path: tuple[str, ...]
    text: str
    is_loose: bool = False
    """It is a line such as KEY=VALUE, and what stands above that key is not known."""

    def sets(self, variable: PinVariable, file: str | None) -> bool:
        """`file` has the pin."""
        path = variable.path
        if self.kind == "ApplicationSet" and self.file != file and not variable.holder:
            return False
        if self.is_loose:
            return self.path == path[-1:]
        if variable.holder:
            return self.path == path and variable.holder in (self.holder, "*")
        if self.kind not in _HOLD_VARIABLES or self.path[0] in _FOLLOWED:
            return False
        return any(self.path[n : n + len(path)] == path for n in range(len(self.path)))


def variables_in(text: str) -> list[PinVariable]:
    """Those of a shell, of Flux, and of a Go or Jinja template."""
    paths: list[tuple[str, ...]] = [
        (name,) for name in re.findall(r"\$[{(]?(\w+)", _EXPRESSION.sub("", text))
    ]
    for expression in (_DEFAULT.sub("", each).strip("-") for each in _EXPRESSION.findall(text)):
        quoted = [
            e for e in re.findall(r'"([A-Za-z_][^"]*)"', expression) if not _VERSION.fullmatch(e)
        ]
        keys = [key for each in quoted for key in each.split(".")]
        bare = re.sub(r'"[^"]*"', "", expression)
        # In Jinja, the variable is the word before the first filter.
        names = _DOTTED.findall(bare) or _DOTTED.findall(bare.partition("|")[0]) * (not keys)
        for name in [each.strip() for each in names if not each.startswith(".Release.")] or [""]:
            paths.append((*filter(None, _ROOT.sub("", name).split(".")), *keys))
    return [PinVariable(each) for each in dict.fromkeys(paths) if each]


def indirect_changes(
    base: ClusterState, head: ClusterState, pairs: Sequence[Pair], tree: BaseTree, root: Path
) -> Iterator[ChangedPin]:
    """At most one for each release."""

    @cache
    def edits() -> tuple[list[_Setting], list[_Setting]]:
        sides = [_files_of(each) for each in (base, head)]
        names = {*(relative(each, root) for each in tree.edited), *(sides[0] ^ sides[1])}
        names -= {e.file for e in head.view.repository.unassessed if e.code == "other-cluster"}
        files = [e for e in sorted(names) if may_be_deployed(e) and not e.endswith("Chart.yaml")]
        was = [s for e in files for s in _settings(e, text_or_nothing(tree.place_of(root / e)))]
        return was, [s for e in files for s in _settings(e, text_or_nothing(root / e))]

    for before, after in pairs:
        if not (before and before.pin and after.pin) or before.text != after.text:
            continue
        id, remedy = after.installed.id, _remedy(after.installed.id)
        old, new = _outranking(before), _outranking(after)
        if old != new:
            was, now = (shown(each or after.text) for each in (old, new))
            doubt = Doubt(
                "The files do not show which version of the chart that stands for.", remedy
            )
            yield ChangedPin(name=id, was=was, now=now, place=after.place, doubt=doubt)
            continue
        for variable in variables_of(after):
            sides = ([e for e in side if e.sets(variable, after.file)] for side in edits())
            if change := _changed(id, variable, *sides, root=root):
                yield change
                break


def _files_of(state: ClusterState) -> set[str]:
    repository = state.view.repository
    return {*repository.texts, *(e.file for e in (*repository.manifests, *repository.bystanders))}


def _remedy(id: str, was: str = "OLD", now: str = "NEW") -> str:
    return f"Run `upgrade-plan check --from {id}={was} --to {id}={now}`."


def _changed(
    id: str, variable: PinVariable, before: list[_Setting], after: list[_Setting], *, root: Path
) -> ChangedPin | None:
    gone, come = _difference(variable, before, after)
    if not (gone or come):
        return None
    at = (come or gone)[0]
    was = next((each.text for each in gone if each.file == at.file), gone[0].text if gone else "")
    now = come[0].text if come else ""
    lines = enumerate(text_or_nothing(root / at.file).splitlines() if come else (), start=1)
    line = next((n for n, text in lines if at.path[-1] in text and now in text), None)
    what = "comes from a Kustomize replacement of" if variable.holder else "is the variable"
    reason = f"Its pin {what} {shown_name(str(variable))}, which is not followed."
    ends = (
        e if re.fullmatch(r"v?\d+\.\d+\.\d\S*", e) else x for e, x in ((was, "OLD"), (now, "NEW"))
    )
    doubt = Doubt(reason, _remedy(id, *ends))
    return ChangedPin(
        name=id, was=shown(was), now=shown(now), place=Location(at.file, line), doubt=doubt
    )


def _difference(
    variable: PinVariable, before: list[_Setting], after: list[_Setting]
) -> tuple[list[_Setting], list[_Setting]]:
    """The settings that go and those that come, if a release may get another version by that."""
    gone, come = list(Counter(before) - Counter(after)), list(Counter(after) - Counter(before))
    if gone and come:
        is_moved = sorted(e.text for e in gone) == sorted(e.text for e in come) and (
            {e.file for e in gone}.isdisjoint(e.file for e in after)
        )
        return ([], []) if is_moved else (gone, come)
    # An entry of an ApplicationSet comes and goes with its release, and any file has a `version`.
    if variable.path == ("version",) or any(e.kind == "ApplicationSet" for e in (*gone, *come)):
        return [], []
    return gone, come


def variables_of(release: PinnedRelease) -> list[PinVariable]:
    sources = (each["source"] for each in _replacements(release))
    replaced = [PinVariable(_keys(e["fieldPath"].text), e["name"].text or "*") for e in sources]
    return [*replaced, *variables_in(_expression(release))]


def _keys(field_path: str) -> tuple[str, ...]:
    found = re.findall(r"\[([^\]]*)\]|([^.\[]+)", field_path or "metadata.name")
    keys = (inside or plain for inside, plain in found)
    return tuple(each for each in keys if "=" not in each and not each.isdigit())


def _obstacles(release: PinnedRelease) -> Iterable[Spot]:
    version = release.pin and release.pin.version
    return (each.at for each in version.obstacles) if version else ()


def _replacements(release: PinnedRelease) -> Iterator[Field]:
    for spot in (each for each in _obstacles(release) if each.path[-2:-1] == ("fieldPaths",)):
        yield release.state.view.field_at(spot).subject.root.at(spot.path[:-4])


def _expression(release: PinnedRelease) -> str:
    """The pin as it is written. A file that is only YAML once it is rendered has lost that."""
    if not is_placeholder(release.text):
        return ""
    if "$TEMPLATED" not in release.text or not (place := release.place).file:
        return release.text
    text = text_or_nothing(release.state.inputs.root / place.file)
    line = "".join(text.splitlines()[(place.line or 1) - 1 :][:1])
    found = [each[0] for each in _EXPRESSION.finditer(line)]
    for name in re.findall(r"\$\w+", " ".join(found)):
        found += re.findall(rf"\{{\{{-?\s*{re.escape(name)}\s*:?=.*?\}}\}}", text)
    return " ".join(found)


def _outranking(release: PinnedRelease) -> str:
    """What decides the version in place of the pin's own text."""
    view = release.state.view
    digests = (view.field_at(e).text for e in _obstacles(release) if e.path[-1:] == ("digest",))
    sources = (each["source"] for each in _replacements(release))
    found = [
        *(each[:19] for each in digests),
        *(f"{e['fieldPath'].text} of {e['name'].text}" for e in sources),
    ]
    return " ".join([*found, " ".join(_expression(release).split())]).strip()


def _settings(file: str, text: str) -> Iterator[_Setting]:
    """Only what looks like a version, since any other value may be a secret."""
    documents: list[Json] = []
    with suppress(ParseError):
        documents = [each for each in load(text) if isinstance(each, dict | list)]
    for document in documents or [text]:
        root = field_of(document)
        about = file, root["kind"].text, root["metadata"]["name"].text
        for path, value in _scalars(root, ()):
            if path and _VERSION.fullmatch(value):
                yield _Setting(*about, path, value)
            elif not path or path[-1] == "literals" or "\n" in value:
                for found in filter(None, map(_SETTING.match, value.splitlines())):
                    if _VERSION.fullmatch(found[2].strip()):
                        yield _Setting(*about, (found[1],), found[2].strip(), is_loose=True)


def _scalars(field: Field, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(field.value, dict):
        for each in field.entries():
            yield from _scalars(each, (*path, each.key))
    elif isinstance(field.value, list):
        for each in field.items():
            yield from _scalars(each, path)
    else:
        yield path, field.text
