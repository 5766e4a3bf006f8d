"""Which API versions each release of an add-on serves, from the CRDs at its makers' tags.

`as_json({name: served(origin, checkout_of) for name, origin in origins().items()})` is the text of
compat/data/addon-apis.json.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import groupby
from typing import Any, NamedTuple, Protocol, TypeAlias

import msgspec
import ryaml

from compat.addon_apis import CrdOrigin, CustomApi, Difference, Served, Span
from compat.apis import group_of
from compat.importers.crd_schemas import Schema, differences
from compat.versions import Version, version

_RELEASE = re.compile(r"v?\d+\.\d+\.\d+")
_PIN = re.compile(r"(https://github\.com/[\w.-]+/[\w.-]+)/releases/download/([\w.]+)/\S+crds\.yaml")
_LEVEL = re.compile(r"v(\d+)(?:(alpha|beta)(\d+))?")
_TEMPLATE_LINE = re.compile(r"(?m)^\s*\{\{.*\}\}\s*$")


class Clone(Protocol):
    """A Git repository with its tags."""

    def tags(self) -> Collection[str]: ...

    def files(self, tag: str, paths: Sequence[str]) -> Mapping[str, str]:
        """By path, the text of each file at or below `paths`. Those that are missing give none."""


CheckoutOf: TypeAlias = Callable[[str], Clone]
"""From the https address of a repository. Flux's leads on to those of its controllers."""


class _Api(NamedTuple):
    is_stored: bool
    schema: Schema | None
    is_optional: bool = False
    optional_schema: Schema | None = None


_Apis: TypeAlias = dict[str, _Api]


def served(origin: CrdOrigin, checkout_of: CheckoutOf) -> Served:
    """Raises ValueError where a release has no CRD that can be read."""
    checkout_of = cache(checkout_of)
    tags = _releases(checkout_of(origin.repository))
    releases = [each for each in tags if each.line >= origin.first]
    if not releases:
        raise ValueError(f"{origin.repository} has no tag of {origin.first} or later")

    @lru_cache(maxsize=8)
    def at(release: Version) -> _Apis:
        return _apis_at(origin, tags[release], checkout_of)

    history = _History(origin)
    for line, members in groupby(releases, key=lambda each: each.line):
        patches = list(members)
        # Few patch releases change what is served, and the CRDs are large.
        is_even = _outline(at(patches[0])) == _outline(at(patches[-1]))
        for release in dict.fromkeys([patches[0], patches[-1]] if is_even else patches):
            history.add(line if release == patches[0] else release, at(release))
    place = origin.pins or next(
        path
        for path in origin.paths
        if checkout_of(origin.repository).files(tags[releases[-1]], [path])
    )
    source = f"{origin.repository}/tree/{tags[releases[-1]]}/{place}"
    return Served(releases[0].line, releases[-1].line, history.apis(), (source,))


def as_json(tables: Mapping[str, Served]) -> str:
    """With one line for each API, so that a renewal reads well as a diff."""

    def text(value: object) -> str:
        return msgspec.json.encode(value, enc_hook=str).decode()

    parts = []
    for name, table in sorted(tables.items()):
        head = text({"first": table.first, "last": table.last, "sources": table.sources})
        rows = ",\n".join(f"{text(key)}:{text(api)}" for key, api in table.apis.items())
        parts.append(f'{text(name)}:{head[:-1]},"apis":{{\n{rows}\n}}}}')
    return "{\n" + ",\n".join(parts) + "\n}\n"


def _releases(checkout: Clone) -> dict[Version, str]:
    return dict(sorted((version(tag), tag) for tag in checkout.tags() if _RELEASE.fullmatch(tag)))


def _outline(apis: _Apis) -> dict[str, tuple[bool, bool]]:
    return {key: (api.is_stored, api.is_optional) for key, api in apis.items()}


def _apis_at(origin: CrdOrigin, tag: str, checkout_of: CheckoutOf) -> _Apis:
    places = [(origin.repository, tag)]
    if origin.pins:
        texts = checkout_of(origin.repository).files(tag, [origin.pins]).values()
        pins = (pin for text in texts for pin in _PIN.findall(text))
        places = [(address, _same_minor(pin, address, checkout_of)) for address, pin in pins]
    found: _Apis = {}
    for address, ref in places:
        read = partial(_first_with_crds, checkout_of(address), address, ref, origin.groups)
        found |= read(origin.paths)
        for key, api in read(origin.optional).items():
            usual = found.get(key, api._replace(is_optional=True))
            found[key] = usual._replace(optional_schema=api.schema)
    if not found:
        raise ValueError(f"{tag} of {origin.repository} has no CRD in {', '.join(origin.paths)}")
    return found


def _first_with_crds(
    checkout: Clone, address: str, tag: str, groups: Sequence[str], places: Iterable[str]
) -> _Apis:
    found: _Apis = {}
    for place in places:
        for path, text in () if found else checkout.files(tag, [place]).items():
            try:
                found |= dict(_apis_in(text, groups)) if path.endswith(("yaml", "yml")) else {}
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise ValueError(f"{path} at {tag} of {address} is no CRD: {error}") from None
    return found


def _same_minor(tag: str, address: str, checkout_of: CheckoutOf) -> str:
    """A checkout can be some days behind the repository that names it."""
    wanted, tags = version(tag), _releases(checkout_of(address))
    if not (near := [each for each in tags if each.line == wanted.line and each <= wanted]):
        raise ValueError(f"{address} has no tag {tag}")
    return tags[near[-1]]


def _apis_in(text: str, groups: Sequence[str]) -> Iterator[tuple[str, _Api]]:
    for document in re.split(r"(?m)^---.*$", text):
        if not re.search(r"(?m)^kind: *\"?CustomResourceDefinition", document):
            continue
        # Some makers keep their CRDs as a chart's templates, with conditions and labels.
        plain = re.sub(r"\{\{[^\n]*\}\}", "x", _TEMPLATE_LINE.sub("", document))
        plain = re.sub(r"(?m)- =$", '- "="', plain)  # a bare = is a type of its own in YAML 1.1
        spec: dict[str, Any] = ryaml.loads(plain)["spec"]
        if not f".{spec['group']}".endswith(tuple(f".{each}" for each in groups)):
            continue
        for each in spec.get("versions") or [{"name": spec["version"], "storage": True}]:
            schema = (each.get("schema") or spec.get("validation") or {}).get("openAPIV3Schema")
            if each.get("served", True):
                key = f"{spec['group']}/{each['name']} {spec['names']['kind']}"
                yield key, _Api(each.get("storage") is True, schema)


def _level(api_version: str) -> tuple[int, str, int]:
    match = _LEVEL.fullmatch(api_version.rpartition("/")[2])
    return (int(match[1]), match[2] or "stable", int(match[3] or 0)) if match else (0, "", 0)


class _History:
    """The releases of one add-on, taken in from the oldest on."""

    def __init__(self, origin: CrdOrigin) -> None:
        self._origin = origin
        self._served: dict[str, list[Span]] = {}
        self._stored: dict[str, list[Span]] = {}
        self._optional: dict[str, list[Span]] = {}
        self._previous: _Apis = {}
        self._differences: dict[str, dict[str, dict[Difference, None]]] = {}

    def add(self, release: Version, apis: _Apis) -> None:
        since = release if self._previous else None
        _extend(self._served, apis.keys(), since)
        _extend(self._stored, [key for key, api in apis.items() if api.is_stored], since)
        _extend(self._optional, [key for key, api in apis.items() if api.is_optional], since)
        for key in self._previous.keys() - apis.keys():
            # An object is converted on the last release that serves it, or on the first without.
            self._differences[key] = {}
            self._compare(key, self._previous)
            self._compare(key, apis)
        self._previous = apis

    def _compare(self, key: str, apis: _Apis) -> None:
        (name, kind), old = key.split(), self._previous[key]
        group = group_of(name)
        for other, api in apis.items():
            new, other_kind = other.split()
            is_later = group_of(new) == group and _level(new) > _level(name)
            has_moved = group_of(new) == self._origin.moved_groups.get(group)
            schema = (old.is_optional and api.optional_schema) or api.schema
            if other_kind == kind and (is_later or has_moved) and old.schema and schema:
                # A validation rule that comes with the release meets the object either way.
                is_again = new in self._differences[key]
                found = (
                    e for e in differences(old.schema, schema) if not (is_again and e.how == "rule")
                )
                self._differences[key].setdefault(new, {}).update(dict.fromkeys(found))

    def apis(self) -> dict[str, CustomApi]:
        found = {}
        for key, spans in sorted(self._served.items()):
            later = self._differences.get(key, {}) if spans[-1].until else {}
            successors = {new: tuple(later[new]) for new in sorted(later, key=_level)}
            stored, optional = (tuple(each.get(key, ())) for each in (self._stored, self._optional))
            found[key] = CustomApi(tuple(spans), stored, optional, successors)
        return found


def _extend(spans: dict[str, list[Span]], present: Collection[str], at: Version | None) -> None:
    for key, own in spans.items():
        if key not in present and not own[-1].until:
            own[-1] = Span(own[-1].since, at)
    for key in present:
        own = spans.setdefault(key, [])
        if not own or own[-1].until:
            own.append(Span(at))
