"""The parts of a chart pin that several deployers write in the same way."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from compat.records import replace
from migrations.addresses import public_address
from migrations.chart_pin import Caveat, ChartSource, Written
from migrations.chart_values import ValuesLayer
from migrations.spots import Spot
from migrations.subjects import Field
from planner.repository.deployers.deployer import Alternatives, Objects
from planner.repository.files import Files, pattern_of

_ARCHIVE = re.compile(r"([a-z][\w-]*?)-v?\d+\.\d+\.\d+[^/]*\.tgz")
_REGISTRY = re.compile(r"(?:[\w-]+(?:\.[\w-]+)+|localhost)(?::\d+)?(?:/|$)")


def remote_chart(
    chart: Field, version: Field, repository: str, objects: Objects
) -> tuple[ChartSource, Written]:
    """`chart` is a name, `repository/name`, or the address of an OCI chart or of an archive."""
    before, _, last = public_address(chart.text).rstrip("/").rpartition("/")
    repository = public_address(repository) or before
    if repository.startswith("oci://") and before and "://" not in before:
        repository = f"{repository.rstrip('/')}/{before}"  # in a registry, a name can be a path
    archive = _ARCHIVE.fullmatch(last)
    name, _, tag = last.partition("@")[0].partition(":")
    is_in_address = archive or (tag and not version.text) or "@" in last
    written = objects.written(chart if is_in_address else version)
    if is_in_address:
        number = last.removeprefix(f"{archive[1]}-").removesuffix(".tgz") if archive else tag
        written = replace(written, text=number)
    name = archive[1] if archive else name.removesuffix(".tgz")
    return ChartSource(name, repository, is_archive=bool(archive)), written


def in_registry(address: str) -> str:
    """Argo CD and Helmfile write a registry's address with no scheme."""
    return f"oci://{address}" if _REGISTRY.match(address) else address


def oci_chart(address: str) -> ChartSource:
    """For an address that ends with the name of the chart."""
    repository, _, name = public_address(address).rstrip("/").rpartition("/")
    return ChartSource(name, repository)


def with_obstacle(version: Written, at: Spot, cause: str, remedy: str) -> Written:
    """The version, with one more reason why editing its line is not enough."""
    return replace(version, obstacles=(*version.obstacles, Caveat(at, cause, remedy)))


def suspended_warning(at: Spot, label: str | None) -> Caveat:
    cause = f"{label} is suspended, so the cluster does not get the new version."
    return Caveat(at, cause, "Resume its sync before you mark this step done.", "suspension")


def fan_out_warning(at: Spot, label: str | None) -> Caveat:
    cause = f"{label} deploys this version to every cluster that it selects."
    remedy = "Before you merge, check that the new version works on each of those clusters."
    return Caveat(at, cause, remedy, "clusters")


def variations(choices: Sequence[Alternatives]) -> Iterator[list[ValuesLayer]]:
    """All layers with each source's first alternative, and then with each other one in turn."""
    firsts = [each[0] for each in choices]
    yield [layer for each in firsts for layer in each]
    for index, others in enumerate(choices):
        for other in others[1:]:
            varied = (*firsts[:index], other, *firsts[index + 1 :])
            yield [layer for each in varied for layer in each]


def key_references(
    entries: Iterable[Field], objects: Objects, namespace: str | None
) -> list[Alternatives]:
    """`valuesFrom` as Fleet and the Helm operator of Flux 1 write it."""
    choices = []
    for entry in entries:
        for key, kind in (("configMapKeyRef", "ConfigMap"), ("secretKeyRef", "Secret")):
            if (at := entry[key]).value:
                where, name = at["namespace"].text or namespace, at["key"].text or "values.yaml"
                choices.append(objects.stored(kind, at["name"].text, name, at, where))
        if entry["externalSourceRef"].value:
            choices.append([[objects.unread(entry, "an external file")]])
    return choices


def candidates_for(name: str, files: Files, *, is_resolved: bool) -> tuple[ValuesLayer, ...]:
    """The files of values that a name with a variable in it may stand for."""
    if not is_resolved:  # so it may start anywhere, and `$values/` is a source of Argo CD's
        name = re.sub(r"^(?:\$[\w-]+/|\.{0,2}/)+", "", name)
    if "*" not in (pattern := pattern_of(name)):
        return ()
    pattern = f"/{pattern}" if is_resolved else f"*/{pattern}"
    fitting = (each for each in files.sources if fnmatchcase(f"/{each}", pattern))
    roots = (root for each in fitting for root in files.documents(each))
    return tuple(ValuesLayer(Spot.of(e), e.value) for e in roots if not e["kind"].exists)
