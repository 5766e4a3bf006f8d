"""All the Terraform of a repository, as subjects for the rules."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from compat.records import replace
from compat.terraform import provider_facts
from compat.versions import version
from migrations.derived.traced import OF_ANOTHER_CLUSTER, RKE_PROVIDER, Derived, Traced, gathered
from migrations.subjects import CLUSTER_CONFIG
from planner.repository.files import is_below
from planner.repository.source_file import Source
from planner.repository.terraform.commands import TerraformRun
from planner.repository.terraform.modules import Module
from planner.repository.terraform.resources import TerraformResource
from planner.repository.terraform.roots import RootModule, modules_in, roots_in
from planner.repository.terraform.runs import Declared, runs_of
from planner.repository.tool_files import OpenedFiles, SourceOf, ToolFiles, Unfollowed

_Cluster = tuple[Declared, TerraformResource]
_FLOOR = re.compile(r"(?:>=?|~>)\s*v?(\d+\.\d+(?:\.\d+)?)")
_EXACT = re.compile(r"\s*=?\s*v?(\d+\.\d+\.\d+)\s*")


def read_terraform(files: ToolFiles, wanted: str | None) -> None:
    """`wanted` is the cluster that was asked for by name."""
    modules, repository = modules_in(files), files.repository
    recorded = OpenedFiles(files)
    project = Terraform(modules, list(roots_in(files, modules)), wanted, recorded)
    survey = _Survey(project.runs(recorded.source), wanted)
    for run in survey.runs:
        if not files.asked_for.isdisjoint(modules[run.root.directory]):
            files.report(list(survey.gaps(run)))
        if survey.is_planned(run):
            repository.appliers.append(survey.commands(run, files))
    for _, each in survey.clusters:
        # It is no cluster of its own, and `rke up` must not be run on it.
        if isinstance(config := repository.configs.get(each.cluster_yml or ""), Source):
            repository.bystanders.append(config)
            del repository.configs[config.file]
            repository.includes.pop(config.file, None)
    hidden = (e for e in survey.clusters if survey.is_hidden(e) and e[1].file in files.asked_for)
    repository.other_configs.extend(survey.aliases[each][0] for each in hidden)
    repository.derive(project)


class Terraform:
    def __init__(
        self,
        modules: Mapping[str, Sequence[str]],
        roots: Sequence[RootModule],
        wanted: str | None,
        recorded: OpenedFiles,
    ) -> None:
        self._modules, self._roots, self._wanted = modules, roots, wanted
        self._recorded, self.files = recorded, recorded.opened.keys()

    def runs(self, source_of: SourceOf) -> list[Declared]:
        @cache
        def module_at(directory: str) -> Module:
            return Module(directory, self._modules.get(directory, ()), source_of)

        return [each for root in self._roots for each in runs_of(root, source_of, module_at)]

    def derive(self, sources: Mapping[str, Source]) -> list[Derived]:
        return list(_Survey(self.runs(self._recorded.among(sources)), self._wanted).derived())


class _Survey:
    """Which of all that is declared belongs to the cluster that is planned."""

    def __init__(self, runs: Sequence[Declared], wanted: str | None) -> None:
        self.runs = runs
        self.clusters = [(run, each) for run in runs for each in run.clusters]
        names = {each: _names_of(*each) for each in self.clusters}
        counts = Counter(name for own in names.values() for name in set(own))
        self.aliases = {
            cluster: tuple(sorted(own, key=lambda name: counts[name] > 1))
            for cluster, own in names.items()
        }
        self._chosen = [each for each in self.clusters if wanted in self.aliases[each]]
        self._configs = Counter(each.file for _, each in self.clusters if _is_rke1(each))
        self._has_several = len({run for run, _ in self.clusters}) > 1

    def is_planned(self, run: Declared) -> bool:
        """What is applied together with a cluster is taken to be for that cluster."""
        is_chosen = any(each is run for each, _ in self._chosen)
        return is_chosen or not (run.clusters and self._has_several)

    def is_hidden(self, cluster: _Cluster) -> bool:
        """An RKE1 config is planned without being named, and a file has room for only one."""
        is_one_of_several = self._has_several or self._configs[cluster[1].file] > 1
        return _is_rke1(cluster[1]) and is_one_of_several and self._chosen != [cluster]

    def derived(self) -> Iterator[Derived]:
        seen = set()
        for run in self.runs:
            for resource in run.resources:
                if resource.is_cluster:
                    yield from self._of_cluster(run, resource)
                    continue
                for each in resource.derived:
                    if not self.is_planned(run):
                        yield replace(each, kind=OF_ANOTHER_CLUSTER, name=_title(run, resource))
                    elif (key := _sameness(each)) not in seen:
                        seen.add(key)
                        yield each

    def _of_cluster(self, run: Declared, resource: TerraformResource) -> Iterator[Derived]:
        own = list(resource.derived)
        if resource.kind == "rke_cluster":
            at = resource.body.at
            root = gathered(at, {"constraints": Traced(None, at, run.constraints)})
            own.append(replace(own[0], kind=RKE_PROVIDER, root=root))
        cluster = run, resource
        for each in own:
            kind = OF_ANOTHER_CLUSTER if self.is_hidden(cluster) else each.kind
            aliases = self.aliases[cluster] if each is own[0] else ()
            yield replace(each, kind=kind, name=_title(*cluster), aliases=aliases)

    def gaps(self, run: Declared) -> Iterator[Unfollowed]:
        is_planned = self.is_planned(run)
        yield from run.gaps if is_planned else ()
        for each in run.resources:
            is_other = each.is_cluster and self._chosen and (run, each) not in self._chosen
            if each.is_cluster and self.is_hidden((run, each)):
                reason = f"{_title(run, each)} is another cluster, so it was not checked."
                remedy = f"Plan it with --cluster {self.aliases[run, each][0]}."
                yield Unfollowed(each.body.at, reason, remedy, "other-cluster")
            elif not (is_planned or each.is_cluster):
                reason = f"{_title(run, each)} is applied with a cluster that was not named."
                remedy = f"To check it, pass --cluster {self.aliases[run, run.clusters[0]][0]}."
                yield Unfollowed(each.body.at, reason, remedy, "other-cluster")
            elif not is_other:
                yield from each.gaps

    def commands(self, run: Declared, files: ToolFiles) -> TerraformRun:
        root, own = run.root, [e for e in run.resources if e.kind.endswith("_manifest")]
        manifests = {file for each in own for file in each.manifests}
        files_of_run = run.run.files | manifests
        if any(each.gaps for each in own):  # as with fileset(), or a data source that reads files
            near = (e for e in files.repository.manifests if is_below(e.file, root.directory))
            manifests |= {e.file for e in near if any(s.is_object for s in e.subjects)}
        exact = (_EXACT.fullmatch(e.text) for c in run.constraints if (e := c.get("version")))
        provider = next((each[1] for each in exact if each), root.locked_rke)
        floors = (_FLOOR.findall(e.text) for c in run.constraints if (e := c.get("version")))
        least = max((version(each) for own in floors for each in own), default=None)
        embedded = provider_facts().embedded_rke
        allowed = (
            rke for each, rke in embedded.items() if not least or version(each).core >= least.core
        )
        return TerraformRun(
            root.directory,
            run.var_file,
            root.program,
            files_of_run if root.directory == "." else files_of_run | manifests,
            {_title(run, e): e.address for e in run.clusters if e.kind == "rke_cluster"},
            embedded.get(provider or ""),
            min(allowed, default=max(embedded.values())),
            manifests | {each.file for each in own},
        )


def _sameness(derived: Derived) -> tuple[object, ...]:
    """One expression can have another value with each tfvars file."""
    return derived.name, *((each.at, each.text) for _, each in derived.root.walk())


def _is_rke1(resource: TerraformResource) -> bool:
    return resource.derived[0].kind == CLUSTER_CONFIG


def _title(run: Declared, resource: TerraformResource) -> str:
    home = "" if run.root.directory == "." else f" in {run.root.directory}"
    return f"{resource.address}{home}" + (f" with {run.var_file}" if run.var_file else "")


def _names_of(run: Declared, resource: TerraformResource) -> list[str]:
    """The likeliest first."""
    name, file = resource.cluster_name, run.var_file or ""
    own = name.text if name and not name.is_computed else ""
    stem = posixpath.basename(file).partition(".")[0]
    stem = posixpath.basename(posixpath.dirname(file)) if stem == "terraform" else stem
    label = resource.address.rpartition(f"{resource.kind}.")[2]
    names = (own, stem, label, run.root.directory, resource.address, file, _title(run, resource))
    return [each for each in dict.fromkeys(names) if each not in ("", ".")]
