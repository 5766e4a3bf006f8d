"""Removed apiVersions that no finding accounts for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from compat.catalog import Catalog
from compat.grouping import grouped
from compat.versions import Version
from migrations.subjects import Field
from migrations.wording import listed
from planner.cluster.view import ClusterView
from planner.model.plan import Finding, Unassessed
from planner.repository.mentions import Mention, mentions
from planner.repository.source_file import UNSTABLE_API, Source
from planner.schedule.leftovers.entry import leftover
from planner.schedule.leftovers.guards import Guards

_GROUP = re.compile(r"(?:(?<![\w./-])|(?<=:-))[a-z][a-z0-9.]*$")
_KIND = re.compile(r"""\bkind\\?["']?\s*[:=]\s*\\?["']?(\w+)""")
_SCHEMA = re.compile(r"""^\s{0,4}["']?(?:\$schema|swagger|openapi)["']?\s*:\s*["'\dh]""", re.M)

_REMEDY = (
    "Convert it by hand if it can reach a cluster, for example through a chart's values, an "
    "automation task, or a template branch that is enabled elsewhere."
)


def leftover_apis(
    view: ClusterView, catalog: Catalog, minor: Version, findings: Sequence[Finding]
) -> Iterator[Unassessed]:
    search = _Search(view, catalog, minor, findings)
    for file, text, source in view.texts():
        if source is None or source.has_loose_api:
            yield from search.in_file(file, text, source)


class _Search:
    def __init__(
        self, view: ClusterView, catalog: Catalog, minor: Version, findings: Sequence[Finding]
    ) -> None:
        self.view, self.catalog, self.minor = view, catalog, minor
        gone = (key.partition(" ") for key, api in catalog.apis.items() if api.is_removed(minor))
        self.removed = grouped((api, kind) for api, _, kind in gone)
        """The kinds that are removed, by apiVersion."""
        self.findings = grouped((each.file, each) for each in findings)

    def in_file(self, file: str, text: str, source: Source | None) -> Iterator[Unassessed]:
        if not (spans := list(self._spans(text))):
            return
        is_schema, guards = _SCHEMA.search(text, 0, 2000), Guards(text)
        seen = {each.line for each in self.findings.get(file, ())}
        seen |= self._read_by_rules(source) if source else set()
        lines: dict[tuple[str, str | None], list[int]] = defaultdict(list)
        for each in mentions(text, spans):
            if each.line in seen or "runtime-config" in each.before:
                continue
            if is_schema and not each.heads_an_object:
                continue
            api = text[each.start : each.end]
            kind = self._kind_beside(each, api)
            if kind is None and self._is_reported_in_chart(file, api):
                continue
            is_removed = kind is None or kind in self.removed[api]
            if is_removed and not self._is_guarded(each, api, guards):
                lines[api, kind].append(each.line)
        for (api, kind), numbers in lines.items():
            yield self._entry(file, api, kind, numbers)

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        for match in UNSTABLE_API.finditer(text):
            group = _GROUP.search(text, max(0, match.start() - 60), match.start())
            if group and text[group.start() : match.end()] in self.removed:
                yield group.start(), match.end()

    def _read_by_rules(self, source: Source) -> set[int | None]:
        """The lines of the objects' apiVersions, of their references, and of patch targets."""
        builds, places = self.view.first_builds, list[Field]()
        for subject in source.subjects:
            paths = [e.path for e in self.catalog.manifests.references if e.kind == subject.kind]
            places += [subject.root] * subject.is_object
            for path in (*paths, "metadata.ownerReferences.*"):
                places += subject.root.select(path)
            for kustomization in builds.written_in(subject.address):
                stages = (each for each in kustomization.stages if each.selector.version)
                places += [each.selector.at for each in stages if builds.targets_of(each)]
        fields = (each["apiVersion"] for each in places if each.subject.address.file == source.file)
        old = (each for each in fields if each.text in self.removed)
        return {source.line(each.subject.address, each.path) for each in old}

    def _kind_beside(self, mention: Mention, api: str) -> str | None:
        above, below = mention.in_own_mapping
        kinds = [*_KIND.findall(below)[:1], *_KIND.findall(above)[-1:]]
        if own := re.match(r"/(\w+)", below):  # as Helm's Capabilities name it
            kinds.insert(0, own[1])
        return next((kind for kind in kinds if self.catalog.api(api, kind)), None)

    def _is_reported_in_chart(self, file: str, api: str) -> bool:
        """A helper or a value gives it to a template, and the finding stands there."""
        charts = self.view.charts.charts
        own = (c for c in charts if c.directory == "." or file.startswith(f"{c.directory}/"))
        return any((name, api) in self._reported for chart in own for name in chart.templates)

    @cached_property
    def _reported(self) -> set[tuple[str, str]]:
        """The file and the apiVersion of each object that has a finding."""
        objects = {(each.file, each.object) for own in self.findings.values() for each in own}
        subjects = (each for alike in self.view.subjects.values() for each in alike)
        found = (each for each in subjects if (each.address.file, each.label) in objects)
        return {(each.address.file, each.api_version) for each in found}

    def _is_guarded(self, mention: Mention, api: str, guards: Guards) -> bool:
        """Whether the template asks the cluster first, and has another answer for a newer one."""
        if "APIVersions.Has" in mention.before[-40:]:
            return True
        kinds = self.removed[api]
        successors = {e for kind in kinds for e in self.catalog.successors(api, kind, self.minor)}
        line = mention.before + mention.around(0)[1]
        if "Capabilities" in line and any(f'"{each}"' in line for each in successors):
            return True
        return guards.protect(mention.start, api, successors)

    def _entry(self, file: str, api: str, kind: str | None, lines: list[int]) -> Unassessed:
        kinds = [kind] if kind else self.removed[api]
        ends = {known.removed for each in kinds if (known := self.catalog.api(api, each))}
        when = f"Kubernetes {listed(sorted(filter(None, ends)))}"
        what = f"{api} {kind}, which {when} removes"
        if kind is None:
            what = f"{api}, which is removed in {when} for {listed(kinds, most=3)}"
        reason = f"This line has {what}. The line was not checked as a Kubernetes object."
        return leftover("leftover-api", file, lines, reason, _REMEDY)
