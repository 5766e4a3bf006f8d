"""The places in which a repository asks for a Helm chart."""

import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from compat.records import replace
from migrations.fields import Field
from migrations.subjects import CHART_FILE, FLEET_BUNDLE, Subject
from planner.inventory.manifests import argo_sources

_ARCHIVE = re.compile(r"/([a-z][\w-]*?)-v?\d+\.\d+\.\d+[^/]*\.tgz")


class ChartUse(Struct, frozen=True):
    chart: str
    version: Field
    """For a chart that is given as an archive, the address of that."""
    repository: str
    """Its address or, failing that, the name that the files call it by."""
    release: str
    namespace: str | None = None
    values: Field | None = None
    other_values: Sequence[Field] = ()
    """Values in a form that is not patched, such as text or a list of parameters."""
    variants: Sequence[Field] = ()
    """Versions that it takes instead for some clusters."""

    @property
    def publishers(self) -> set[str]:
        """The words that can tell whose it is: those of the host, and the first of the path."""
        host, _, path = self.repository.rpartition("://")[2].partition("/")
        if "." not in host:
            return {host, *re.split("[-_@]", host)}
        return {*host.split("."), path.partition("/")[0]}


def chart_uses(subjects: Mapping[str, Sequence[Subject]]) -> Iterator[ChartUse]:
    addresses = {each.name: each["spec"]["url"].text for each in subjects.get("HelmRepository", ())}
    for each in subjects.get("HelmRelease", ()):
        spec = each["spec"]
        namespace = spec["targetNamespace"].text or each.namespace
        if (new := spec["chart"]["spec"]).exists:
            source = new["sourceRef"]["name"].text
            where = (new["chart"].text, new["version"], addresses.get(source) or source)
        else:  # as the Helm operator of Flux 1 has it
            old = spec["chart"]
            where = (old["name"].text, old["version"], old["repository"].text)
        yield ChartUse(*where, each.name, namespace, spec["values"])
    for each in subjects.get("HelmChart", ()):
        spec = each["spec"]
        source = spec["sourceRef"]["name"].text
        repository = spec["repo"].text or addresses.get(source) or source
        use = _named(spec["chart"], spec, repository, each.name, spec["targetNamespace"].text, None)
        yield replace(use, other_values=[spec["valuesContent"], spec["set"]])
    for each in (*subjects.get("Application", ()), *subjects.get("ApplicationSet", ())):
        yield from _argo(each)
    for each in subjects.get(FLEET_BUNDLE, ()):
        if (helm := each["helm"])["chart"].text:
            namespace = each["namespace"].text or each["defaultNamespace"].text
            release = helm["releaseName"].text
            use = _named(helm["chart"], helm, helm["repo"].text, release, namespace, helm["values"])
            variants = each.root.select("targetCustomizations.*.helm")
            yield replace(
                use,
                other_values=[variant["values"] for variant in variants],
                variants=[variant["version"] for variant in variants if variant["version"].text],
            )
    for each in subjects.get(CHART_FILE, ()):
        for dependency in each["dependencies"].items():
            name, repository = dependency["name"].text, dependency["repository"].text
            yield ChartUse(name, dependency["version"], repository, each["name"].text or name)


def _named(
    chart: Field, spec: Field, repository: str, release: str, namespace: str, values: Field | None
) -> ChartUse:
    """The chart can be a name, `repository/name`, an OCI address or an archive's."""
    before, _, name = chart.text.rpartition("/")
    archive = _ARCHIVE.search(chart.text)
    name, version = (archive[1], chart) if archive else (name, spec["version"])
    return ChartUse(name, version, repository or before, release or name, namespace or None, values)


def _argo(application: Subject) -> Iterator[ChartUse]:
    for source in argo_sources(application):
        spec = source.parent.parent if isinstance(source.path[-1], int) else source.parent
        helm = source["helm"]
        yield ChartUse(
            source["chart"].text,
            source["targetRevision"],
            source["repoURL"].text,
            helm["releaseName"].text or application.name,
            spec["destination"]["namespace"].text or None,
            # Argo CD takes valuesObject instead of the text in values, not on top of it.
            None
            if helm["values"].value and not helm["valuesObject"].value
            else helm["valuesObject"],
            [helm["values"], helm["parameters"]],
        )
