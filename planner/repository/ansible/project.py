"""All the Ansible of a repository, as subjects for the rules."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

from compat.ansible_roles import AnsibleRole, ansible_roles
from migrations.derived.traced import Derived
from migrations.documents.syntaxes import syntax_of
from planner.repository.ansible.clusters import AGENTS, SERVERS, AnsibleCluster, Site
from planner.repository.ansible.commands import HelmTasks
from planner.repository.ansible.directories import inventories_among
from planner.repository.ansible.helm_tasks import releases_in
from planner.repository.ansible.inventory import Inventory, is_inventory
from planner.repository.ansible.marks import HELM_TASK, VERSION, may_be_inventory
from planner.repository.ansible.playbooks import RoleUse, roles_in
from planner.repository.ansible.variables import VARIABLES_FILE, VariableFiles
from planner.repository.source_file import Source
from planner.repository.tool_files import OpenedFiles, SourceOf, ToolFiles, Unfollowed

_NAMED_AS_INVENTORY = re.compile(r"(?i)hosts|inventor")
_IN_ROLE = re.compile(r"(?:^|/)(?:roles|ansible_collections)/")
_PLAY = re.compile(r"(?m)^[ -]+(?:hosts|(?:ansible\.builtin\.)?import_playbook):")
_GROUP = re.compile(r"(?m)^[\w-]+:\s*\n +(?:children|vars):")


def read_ansible(files: ToolFiles) -> None:
    repository, recorded = files.repository, OpenedFiles(files)
    project, source_of = Ansible(files, recorded), recorded.source
    variables = VariableFiles(project.names, source_of)
    for cluster in list(project.clusters(variables, source_of)):
        own = {file for each in cluster.derived() for file in each.files}
        repository.playbooks[cluster.name] = cluster.playbook
        if not own.isdisjoint(files.asked_for):
            files.report(
                [*variables.gaps, *cluster.gaps, *cluster.set_elsewhere(), *_unknown_role(cluster)]
            )
    releases = releases_in(list(filter(None, map(source_of, project.task_files))))
    repository.appliers.append(HelmTasks({each.file for each in releases}))
    repository.derive(project)


def _unknown_role(cluster: AnsibleCluster) -> Iterator[Unfollowed]:
    if not cluster.is_known_role:
        reason = (
            f"Only the variables of {cluster.role.name} were read, and another role may be used."
        )
        remedy = "Check by hand any flag or setting that your role takes from elsewhere."
        yield Unfollowed(cluster.nodes[0].version.at, reason, remedy)


class Ansible:
    def __init__(self, files: ToolFiles, recorded: OpenedFiles) -> None:
        """Sorts the files by their names and texts, which no step changes in a way that matters."""
        self._recorded, self.files = recorded, recorded.opened.keys()
        self.names = [each for each in sorted(files.every) if not files.is_left_out(each)]
        manifests = files.repository.manifests
        objects = {each.file for each in manifests if any(e.is_object for e in each.subjects)}
        texts = {
            each: files.text(each)
            for each in self.names
            if each not in objects and each not in files.real_names
            if (each.endswith((".yml", ".yaml")) or may_be_inventory(each))
        }
        homes = {e[1].rstrip("/") or "." for e in map(VARIABLES_FILE.fullmatch, self.names) if e}
        self.task_files = [
            file
            for file, text in texts.items()
            if file in files.asked_for and (HELM_TASK.search(text) or "helm_repository" in text)
        ]
        outside = {file: text for file, text in texts.items() if not _IN_ROLE.search(file)}
        self._with_version = [file for file, text in outside.items() if VERSION.search(text)]
        outside = {f: text for f, text in outside.items() if not VARIABLES_FILE.fullmatch(f)}
        self._playbooks = [file for file, text in outside.items() if _PLAY.search(text)]
        self._inventories = [
            file
            for file, text in outside.items()
            if _NAMED_AS_INVENTORY.search(file) or _home(file) in homes or VERSION.search(text)
            if "hosts" in text or _GROUP.search(text) or syntax_of(file, text) == "ini"
        ]

    def derive(self, sources: Mapping[str, Source]) -> list[Derived]:
        source_of = self._recorded.among(sources)
        clusters = self.clusters(VariableFiles(self.names, source_of), source_of)
        tasks = [sources[each] for each in self.task_files if each in sources]
        return [*(each for cluster in clusters for each in cluster.derived()), *releases_in(tasks)]

    def clusters(self, variables: VariableFiles, source_of: SourceOf) -> Iterator[AnsibleCluster]:
        if not self._with_version:
            return
        uses = [
            e
            for source in map(source_of, self._playbooks)
            if source
            for e in roles_in(source, source_of)
        ]
        reached: set[str] = set()
        sources = filter(None, map(source_of, self._inventories))
        every = [each for each in sources if each.values and is_inventory(each.values[0])]
        homes = {_home(each.file) for each in uses}
        for own in inventories_among(every, homes):
            inventory, file = Inventory(*(each.roots[0] for each in own.files)), own.files[0].file
            site = Site(inventory, _home(file), own.name, _nearest(uses, file), own.arguments)
            reached.update(each.file for each in own.files)
            for cluster in _clusters_of(site, variables, source_of):
                cluster.gaps += own.gaps
                reached.update(cluster.playbooks, cluster.passed_over)
                yield cluster
        # The inventory may be generated, or be kept out of the repository.
        reached.update(variables.read)
        left = (each for each in self._with_version if each not in reached)
        places = {
            (match[1].rstrip("/") or "." if match else _home(each))
            for each in left
            if (match := VARIABLES_FILE.fullmatch(each)) or each in self._playbooks
        }
        for home in sorted(places):
            for role in ansible_roles():
                site = Site(_assumed(role, home, variables), home, None, _nearest(uses, f"{home}/"))
                yield from (
                    e for e in [AnsibleCluster(role, site, variables, source_of)] if e.nodes
                )


def _clusters_of(
    site: Site, variables: VariableFiles, source_of: SourceOf
) -> Iterator[AnsibleCluster]:
    found = [AnsibleCluster(role, site, variables, source_of) for role in ansible_roles()]
    found = [each for each in found if each.nodes]
    for cluster in [each for each in found if each.uses][:1] or found[:1]:
        yield from cluster.split()


def _assumed(role: AnsibleRole, home: str, variables: VariableFiles) -> Inventory:
    """One server and one agent, in the groups that the role or the files of variables suggest."""
    inventory, groups = Inventory(), variables.groups_in(home)
    roots = {name: variables.of(home, "group_vars", name) for name in groups}
    own = [e for e in groups if any(r[v].exists for r in roots[e] for v in role.versions)]
    shared = [e for e in (*own, role.groups.get("cluster")) if e in groups]
    shared = [each for each in shared if not (SERVERS.search(each) or AGENTS.search(each))]
    for name, pattern in (("server", SERVERS), ("agent", AGENTS)):
        inventory.add_host(name, [*shared, name, *filter(pattern.search, groups)])
    return inventory


def _nearest(uses: Sequence[RoleUse], file: str) -> list[RoleUse]:
    """Those in the playbooks that share the most directories with a file."""

    def shared(use: RoleUse) -> int:
        return len(posixpath.commonprefix([use.file.split("/")[:-1], file.split("/")[:-1]]))

    best = max(map(shared, uses), default=0)
    return [each for each in uses if shared(each) == best]


def _home(file: str) -> str:
    return posixpath.dirname(file) or "."
