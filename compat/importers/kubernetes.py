"""Kubernetes' APIs, feature gates, flags and admission plugins, from what it publishes.

Each function takes a table and one minor's files, and keeps every known row. A name counts as
removed only if the same files of the minor before had it, since no file lists everything.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from msgspec import Struct, field

from compat.apis import Api
from compat.components import Option, OptionTables
from compat.importers.reading import parsed
from compat.records import replace
from compat.rke1.releases import one_per_line
from compat.versions import Version, version

COMPONENTS = (
    "kube-apiserver",
    "kube-controller-manager",
    "kube-scheduler",
    "kubelet",
    "kube-proxy",
)
OPENAPI = "api/openapi-spec/swagger.json"
GATES = (
    "staging/src/k8s.io/client-go/features/known_features.go",
    "staging/src/k8s.io/component-base/logs/api/v1/kube_features.go",
    "staging/src/k8s.io/component-base/metrics/features/kube_features.go",
    "staging/src/k8s.io/controller-manager/pkg/features/kube_features.go",
    "pkg/features/kube_features.go",
)
REFERENCE = "content/en/docs/reference/command-line-tools-reference"

_PLUGINS_PAGE = "https://kubernetes.io/docs/reference/command-line-tools-reference/kube-apiserver/"
_GATE = re.compile(r"^\s*(?:\w+\.)?(\w+): +\{\s*((?:\{[^{}]*\},?\s*)+)\}", re.MULTILINE)
_STAGE = re.compile(r"\{[^{}]*\}")
_STAGE_MINOR = re.compile(r'\bVersion: *version\.MustParse\("(\d+\.\d+)"\)')
# The generator of the pages links in klog, whose flags no component takes.
_KLOG = re.compile("_|stderr")


class Gate(Struct, frozen=True):
    default: bool
    is_locked: bool
    path: str


Gates: TypeAlias = Mapping[str, Gate]


class CliReference(Struct, frozen=True):
    """What the pages of one minor list. Hidden flags and most deprecated ones are not there."""

    minor: Version
    flags: frozenset[str]
    """As `COMPONENT flag NAME`."""
    plugins: frozenset[str]
    """As `kube-apiserver plugin NAME`."""


class _Kind(Struct):
    group: str
    version: str
    kind: str


class _Operation(Struct):
    of: _Kind | None = field(name="x-kubernetes-group-version-kind", default=None)


class _Path(Struct):
    get: _Operation | None = None
    post: _Operation | None = None


class _OpenApi(Struct):
    paths: dict[str, _Path]


def read_apis(openapi: bytes) -> set[str]:
    """Every `APIVERSION KIND` that can be turned on, without subresources."""
    paths = parsed(openapi, _OpenApi, "an OpenAPI document").paths
    operations = (op for at, p in paths.items() if "{name}" not in at for op in (p.get, p.post))
    kinds = (each.of for each in operations if each and each.of)
    found = {f"{each.group}/{each.version} {each.kind}".lstrip("/") for each in kinds}
    if "v1 Pod" not in found:
        raise ValueError(f"{OPENAPI} does not describe Kubernetes")
    return found


def with_apis(
    known: Mapping[str, Api], minor: Version, before: set[str], now: set[str]
) -> dict[str, Api]:
    """Only stable versions are added, since new beta and alpha versions are off by default."""
    table = dict(known)
    for key in (each for each in now if re.match(r"(\S+/)?v\d+ ", each)):
        table.setdefault(key, Api(since=minor))
    for key in (before - now) & table.keys():
        table[key] = replace(table[key], removed=table[key].removed or minor)
    return dict(sorted(table.items()))


def read_gates(files: Mapping[str, bytes], minor: Version) -> dict[str, Gate]:
    """`files` are the Go tables, by path."""
    found: dict[str, Gate] = {}
    for path, data in files.items():
        text = re.sub("//.*", "", data.decode())
        names = dict(re.findall(r'(\w+) +(?:\w+\.)?Feature += "(\w+)"', text))
        gates = _GATE.findall(text)
        # A gate that is passed over would count as removed.
        read = sum(len(_STAGE_MINOR.findall(stages)) for _, stages in gates)
        if not read or read != text.count("PreRelease:"):
            raise ValueError(f"{path} of {minor} has no table of feature gates in the known form")
        for constant, stages in gates:
            if stage := _stage_at(stages, minor):
                default, is_locked = (_is_true(stage, k) for k in ("Default", "LockToDefault"))
                found[names.get(constant, constant)] = Gate(default, is_locked, path)
    return found


def _stage_at(stages: str, minor: Version) -> str | None:
    """A stage with a MinCompatibilityVersion takes effect, by default, one minor later."""
    reached = None
    for stage in _STAGE.findall(stages):
        start = _STAGE_MINOR.search(stage)
        floor = re.search(r'MinCompatibilityVersion: *version\.MustParse\("(\d+\.\d+)"', stage)
        if start and version(start[1]) <= minor and not (floor and version(floor[1]) >= minor):
            reached = stage
    return reached


def _is_true(stage: str, key: str) -> bool:
    return bool(re.search(rf"\b{key}: *true", stage))


def with_gates(known: OptionTables, minor: Version, before: Gates, now: Gates) -> OptionTables:
    table = {f"* gate {name}": Option(since=minor) for name in now} | known.options
    for key, row in table.items():
        component, kind, name = key.split()
        gate = now.get(name)
        if kind != "gate" or (row.removed and component != "*"):
            continue
        if gate and (_is_past(row.removed, minor) or _is_unlocked(row, gate, minor)):
            raise ValueError(f"{minor} contradicts the row `{key}` of options.json. Correct it")
        if gate and gate.is_locked and not row.locked:
            link = _link(minor, gate.path)
            table[key] = _cited(row, link, locked=minor, final=gate.default)
        elif not gate and name in before and not row.removed:
            last = before[name]
            link = _link(minor, last.path)
            table[key] = _cited(row, link, removed=minor, final=last.default)
    return replace(known, options=table, last_for_gates=max(known.last_for_gates, minor))


def _is_past(event: Version | None, minor: Version) -> bool:
    return event is not None and event <= minor


def _is_unlocked(row: Option, gate: Gate, minor: Version) -> bool:
    return _is_past(row.locked, minor) and not (gate.is_locked and gate.default == row.final)


def read_reference(pages: Mapping[str, bytes]) -> CliReference:
    """`pages` are by component."""
    flags = set()
    for component, page in pages.items():
        names = re.findall(r'<td colspan="2">(?:-\w, )?--([\w-]+)', page.decode())
        if "feature-gates" not in names:
            raise ValueError(f"{component}.md has no table of flags in the known form")
        flags |= {f"{component} flag {name}" for name in names if not _KLOG.search(name)}
    text = pages["kube-apiserver"].decode()
    minor = re.search(r"kube=[\d.]+\.\.(\d+\.\d+)", text)
    plugins = re.search(r"Comma-delimited list of admission plugins: (\w+(?:, \w+)+)\. ", text)
    if not (minor and plugins):
        raise ValueError("kube-apiserver.md does not name its minor and its admission plugins")
    names = [f"kube-apiserver plugin {name}" for name in plugins[1].split(", ")]
    return CliReference(version(minor[1]), frozenset(flags), frozenset(names))


def with_reference(known: OptionTables, before: CliReference, now: CliReference) -> OptionTables:
    """No flag is marked as removed: one that leaves the pages may only have been deprecated."""
    table = {key: Option(since=now.minor) for key in now.flags | now.plugins} | known.options
    for key in (before.plugins - now.plugins) & table.keys():
        if not table[key].removed:
            table[key] = _cited(table[key], _PLUGINS_PAGE, removed=now.minor)
    return replace(known, options=table, last_for_flags=max(known.last_for_flags, now.minor))


def _cited(row: Option, link: str, **changes: Any) -> Option:
    return replace(row, sources=tuple(dict.fromkeys([*row.sources, link])), **changes)


def _link(minor: Version, path: str) -> str:
    return f"https://github.com/kubernetes/kubernetes/blob/release-{minor}/{path}"


def from_source(
    apis: Mapping[str, Api],
    options: OptionTables,
    minors: Iterable[Version],
    read: Callable[[str], bytes],
) -> tuple[dict[str, Api], OptionTables]:
    """The first minor is only compared with. `read` takes `BRANCH/PATH`."""
    table, before = dict(apis), None
    for minor in minors:
        files = {path: read(f"release-{minor}/{path}") for path in GATES}
        served, gates = read_apis(read(f"release-{minor}/{OPENAPI}")), read_gates(files, minor)
        if before:
            table = with_apis(table, minor, before[0], served)
            options = with_gates(options, minor, before[1], gates)
        before = served, gates
    return table, options


def from_website(
    options: OptionTables, minors: Iterable[Version], read: Callable[[str], bytes]
) -> tuple[OptionTables, dict[str, Version]]:
    """Likewise. Also gives the flags that left the pages, for a person to look up."""
    before, unlisted = None, dict[str, Version]()
    for minor in minors:
        now = _reference(minor, read)
        if before:
            options = with_reference(options, before, now)
            unlisted |= dict.fromkeys(sorted(before.flags - now.flags), minor)
        before = now
    return options, unlisted


def _reference(minor: Version, read: Callable[[str], bytes]) -> CliReference:
    def at(branch: str) -> CliReference:
        return read_reference({c: read(f"{branch}/{REFERENCE}/{c}.md") for c in COMPONENTS})

    try:
        found = at(f"release-{minor}")
    except FileNotFoundError:  # the current minor has no branch of its own
        found = at("main")
    if found.minor != minor:
        raise ValueError(f"it has the pages of {found.minor} in place of those of {minor}")
    return found


def dumps_apis(apis: Mapping[str, Api]) -> str:
    return f"{one_per_line(apis)}\n"


def dumps_options(tables: OptionTables) -> str:
    def place(key: str) -> tuple[int, str]:
        return ("*", *COMPONENTS).index(key.partition(" ")[0]), key

    rows = one_per_line({key: tables.options[key] for key in sorted(tables.options, key=place)})
    return (
        f'{{"first": "{tables.first}", "last_for_flags": "{tables.last_for_flags}", '
        f'"last_for_gates": "{tables.last_for_gates}",\n"options": {rows}}}\n'
    )
