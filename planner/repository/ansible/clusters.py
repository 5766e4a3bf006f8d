"""The cluster that one role builds from one inventory."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from compat.ansible_roles import AnsibleRole
from compat.packaged import Role
from migrations.derived.traced import COMPUTED, INVENTORY, Derived, Traced, fixed, gathered
from migrations.documents.values import Json
from migrations.spots import Spot
from migrations.subjects import NODE_CONFIG
from planner.repository.ansible.commands import ClusterPlaybook
from planner.repository.ansible.inventory import Inventory, is_several
from planner.repository.ansible.node_config import appending, config_from
from planner.repository.ansible.playbooks import RoleUse
from planner.repository.ansible.purpose import (
    installs,
    is_other_playbook,
    may_do_harm,
    only_upgrades,
)
from planner.repository.ansible.variables import VARIABLES_FILE, HostVariables, VariableFiles
from planner.repository.files import is_below
from planner.repository.source_file import Source
from planner.repository.tool_files import SourceOf, Unfollowed, top_of

SERVERS = re.compile(r"(?i)server|master|control")
AGENTS = re.compile(r"(?i)agent|worker|(?<![a-z])node")
_TRUE = ("true", "yes", "on", "1", "server")
_BY_THE_ROLE = "The role sets this itself."
_SAYS_NOTHING = re.compile(r"(?i)(inventor(y|ies)|hosts?|ansible|playbooks?|\.+)?")


class _Node(NamedTuple):
    host: str
    groups: Sequence[str]
    variables: HostVariables
    version: Traced
    use: RoleUse | None


_Links = Callable[[_Node], Sequence[object]]


def _play_of(node: _Node) -> Sequence[object]:
    return [node.use and Spot.of(node.use.play)]


def _playbook_of(node: _Node) -> Sequence[object]:
    return [node.use and node.use.file]


def _line_of(node: _Node) -> Sequence[object]:
    return [node.version.at]


def _line_and_play_of(node: _Node) -> Sequence[object]:
    return [*_line_of(node), *_play_of(node)]


def _connected(
    nodes: Sequence[_Node], links: _Links, group: Callable[[_Node], str | None]
) -> list[list[_Node]]:
    """Nodes go together if they have a host, a link or a group of servers in common."""
    parts: list[set[object]] = []
    for node in nodes:
        own = {("host", node.host), ("group", group(node) or (node.host,)), *links(node)}
        joined = own.union(*(each for each in parts if each & own))
        parts = [*(each for each in parts if not each & own), joined]
    return [[each for each in nodes if ("host", each.host) in part] for part in parts]


class InventoryPart(NamedTuple):
    """One of several clusters in an inventory."""

    name: str
    hosts: Collection[str]
    limit: str | None


class Site(NamedTuple):
    """An inventory, or the place of one that is generated or kept elsewhere."""

    inventory: Inventory
    home: str
    file: str | None
    uses: Sequence[RoleUse]
    """Those in the nearest playbooks."""
    sources: Sequence[str] = ()
    """What to pass with -i."""
    part: "InventoryPart | None" = None


class AnsibleCluster:
    def __init__(
        self, role: AnsibleRole, site: Site, files: VariableFiles, source_of: SourceOf
    ) -> None:
        self.role, self.site, self._source_of = role, site, source_of
        self._files = files
        called = [each for each in site.uses if re.search(role.called, each.name)]
        self.uses = [each for each in called if self._may_install(each)]
        self.passed_over = {each.file for each in called} - {each.file for each in self.uses}
        """The playbooks that use the role for something else."""
        self.name = f"the inventory {site.file}" if site.file else f"the variables in {site.home}"
        self.name = f"{site.part.name} in {self.name}" if site.part else self.name
        reason = "This range of hosts was not expanded, so their host_vars were not read."
        self.gaps = [
            Unfollowed(Spot.of(each), reason, "Check their versions and flags by hand.")
            for each in site.inventory.unexpanded
        ]
        self.nodes = list(self._nodes())

    def _of_own_role(self, name: str) -> list[Source]:
        return [] if re.search(self.role.called, name) else self._files.of_role(name)

    def set_elsewhere(self) -> Iterator[Unfollowed]:
        """Another role of a playbook, or an import of it, can outrank what was read."""
        names = (*self.role.versions, *(each.variable for each in self.role.settings))
        assigned = re.compile(rf"(?m)^[^#\n]*?\b({'|'.join(names)})[\"']?(?::|=(?!=))")
        used = {each.use.name for each in self.nodes if each.use}
        remedy = "Check by hand which value the nodes get. If it is this one, change it by hand."
        for use in self.site.uses:
            places = []
            if use.file in self.playbooks and use.name not in used:
                matches = ((e, assigned.search(e.text)) for e in self._of_own_role(use.name))
                places = [(top_of(each.file), match[1]) for each, match in matches if match]
            elif posixpath.normpath(f"{use.home}/{use.name}") in self.playbooks:
                own = use.play["vars"].entries()
                places = [(Spot.of(each), each.key) for each in own if each.key in names]
            for at, name in places:
                yield Unfollowed(at, f"This sets {name} too, and was not followed.", remedy)

    def _hosts(self, use: RoleUse | None) -> list[str]:
        inventory, part = self.site.inventory, self.site.part
        hosts = [each for each in inventory.host_variables if not part or each in part.hosts]
        return [
            e for e in hosts if not (use and self.site.file) or inventory.is_matched(e, use.pattern)
        ]

    def _variables(self, host: str, use: RoleUse | None) -> HostVariables:
        homes = [each.home for each in ([use] if use else self.site.uses[:1])]
        both = list(dict.fromkeys([self.site.home, *homes]))
        return self._files.for_host(self.site.inventory, host, both, use)

    def _may_install(self, use: RoleUse) -> bool:
        states = {installs(self._variables(host, use)) for host in self._hosts(use)}
        return states != {False} and not is_other_playbook(use, self.role)

    def _nodes(self) -> Iterator[_Node]:
        inventory, distribution = self.site.inventory, self.role.distribution
        # Many a role of the user's own takes the same variable.
        alike = (each for each in self.site.uses if distribution in each.name.lower())
        uses = self.uses or list(filter(self._may_install, alike))
        self.playbooks = list(dict.fromkeys(each.file for each in uses))
        reach = [(use, set(self._hosts(use))) for use in list[RoleUse | None](uses) or [None]]
        for host in self._hosts(None):
            for use in (each for each, hosts in reach if host in hosts):
                variables = self._variables(host, use)
                version = next(filter(None, map(variables.get, self.role.versions)), None)
                if version and version.value not in ("", False):
                    yield _Node(host, inventory.groups_of(host), variables, version, use)

    @property
    def is_known_role(self) -> bool:
        """Whether it is that very role, and not one of the user's with the same variable."""
        groups = {name for each in self.nodes for name in each.groups} if self.site.file else set()
        has_groups = self.role.groups.get("server") in groups
        return bool(self.uses) or (has_groups and not self.playbooks)

    @property
    def aliases(self) -> tuple[str, ...]:
        path = self.site.file or self.site.home
        words = posixpath.splitext(path)[0].split("/")[::-1]
        telling = [each for each in words if not _SAYS_NOTHING.fullmatch(each)]
        if self.site.part:
            return self.site.part.name, f"{path}:{self.site.part.name}"
        return tuple(dict.fromkeys([*telling[:1], path]))

    @property
    def playbook(self) -> ClusterPlaybook:
        site, files = self.site, {file for each in self.derived() for file in each.files}
        unsure = {e.use.file for e in self.nodes if e.use and not installs(e.variables)}
        own = dict.fromkeys(each.use.file for each in self.nodes if each.use)
        safe = [
            e
            for e in own
            if e not in unsure and not may_do_harm(e, site.uses, self._source_of, self._of_own_role)
        ]
        is_near = all(
            is_below(each, site.home)
            and (VARIABLES_FILE.fullmatch(each) or each in self.inventory_files)
            for each in files
        )
        return ClusterPlaybook(
            self.role,
            site.sources,
            safe,
            [each for each in safe if only_upgrades(each, site.uses, self.role)],
            self.is_known_role and is_near,
            site.part.limit if site.part else None,
        )

    @property
    def inventory_files(self) -> set[str]:
        groups = self.site.inventory.group_variables.values()
        return {each.subject.address.file for own in groups for each in own}

    def split(self) -> "list[AnsibleCluster]":
        """Itself, or each cluster that its plays build apart from the others."""
        roles = {each.host: self._role_of(each) for each in self.nodes}
        servers = [each for each in self.nodes if roles[each.host] == "server"]
        for links in (_line_and_play_of, _playbook_of, _play_of) if self.site.file else ():
            parts = _connected(self.nodes, links, self._server_group)
            kinds = [{roles[each.host] for each in part} for part in parts]
            # With one version, a play of servers alone may well join those of another play.
            wanted = {"server"} if links is _line_and_play_of else {"server", "agent"}
            if len(parts) > 1 and all(each >= wanted for each in kinds):
                sites = (self.site._replace(part=self._part(each)) for each in parts)
                return [AnsibleCluster(self.role, e, self._files, self._source_of) for e in sites]
        if any(len(_connected(servers, e, self._server_group)) > 1 for e in (_line_of, _play_of)):
            reason = (
                f"The servers in {self.name} have different plays or version lines, so they may be "
                "several clusters. They are planned and patched as one."
            )
            remedy = "If they are several clusters, give each an inventory of its own."
            self.gaps.append(Unfollowed(servers[0].version.at, reason, remedy))
        return [self]

    def _server_group(self, node: _Node) -> str | None:
        """For a role that joins each node to the servers of one group."""
        own = node.variables.text(self.role.group_variables.get("server", ""))
        name = own or self.role.groups.get("server")
        return name if name in self.site.inventory.group_variables else None

    def _part(self, nodes: Sequence[_Node]) -> InventoryPart:
        hosts = list(dict.fromkeys(each.host for each in nodes))
        others = [each for each in self.nodes if each.host not in hosts]
        foreign = {name for each in others for name in each.groups}
        groups = [e for e in nodes[0].groups if all(e in node.groups for node in nodes)]
        name = next((each for each in groups if each not in foreign), None)
        files = [{each.use.file for each in own if each.use} for own in (nodes, others)]
        is_apart = files[0].isdisjoint(files[1]) and not self.role.playbooks
        return InventoryPart(name or hosts[0], hosts, None if is_apart else name or ",".join(hosts))

    def _role_of(self, node: _Node) -> Role:
        role, variables = self.role, node.variables
        if (said := variables.get(role.role_variable)) and not said.is_computed:
            return "server" if said.text.lower() in _TRUE else "agent"
        named = variables.text(role.group_variables.get("server", "")) or role.groups.get("server")
        if any(named in each.groups for each in self.nodes):
            return "server" if named in node.groups else "agent"
        is_server = not role.etcd_if and any(map(SERVERS.search, node.groups))
        return "server" if is_server or said else "agent"

    def _roles(self) -> list[Role]:
        roles = list(map(self._role_of, self.nodes))
        return roles if "server" in roles else ["server", *roles[1:]]

    def _implied(self, node: _Node, role: Role, servers: set[str]) -> dict[str, Json]:
        """What tells the datastore, and the servers from the agents."""
        own = self.role
        if role == "agent" or own.distribution == "rke2":
            return {"server": COMPUTED} if role == "agent" else {}
        switch = node.variables.text(own.etcd_if or own.etcd_with_several_servers_unless).lower()
        if not self.is_known_role or "{" in switch or not (own.etcd_if or self.site.file):
            return {"cluster-init": COMPUTED}
        are_several = len(servers) > 1 or any(map(is_several, servers))
        has_etcd = switch in _TRUE if own.etcd_if else are_several and switch not in _TRUE
        return {"cluster-init": True} if has_etcd else {}

    def derived(self) -> list[Derived]:
        """The inventory, and then the configs, to which its nodes refer by their places here."""
        versions = {each.version.at: each.version for each in self.nodes}
        at, roles = next(iter(versions)), self._roles()
        servers = {e.host for e, role in zip(self.nodes, roles, strict=True) if role == "server"}
        configs: dict[object, Traced] = {}
        layers: list[list[object]] = []
        for node, role in zip(self.nodes, roles, strict=True):
            implied = self._implied(node, role, servers)
            configs.setdefault(str(implied), fixed(implied, at, _BY_THE_ROLE))
            layers.append([str(implied)])
        for setting in self.role.settings:
            earlier = {key for each in configs.values() for key in each.entries}
            for node, role, own in zip(self.nodes, roles, layers, strict=True):
                if setting.role in (None, role) and (value := node.variables.get(setting.variable)):
                    own.append(key := (setting.variable, value.at))
                    if key not in configs:
                        config = config_from(setting, value, self._source_of)
                        configs[key] = appending(config, earlier) if setting.appends else config
                        self._note_open(config, setting.variable, value.at)
        numbers = {key: number for number, key in enumerate(configs, start=1)}
        nodes = dict.fromkeys((r, *map(numbers.get, e)) for r, e in zip(roles, layers, strict=True))
        whole = {
            "distribution": fixed(self.role.distribution, at, _BY_THE_ROLE),
            "versions": Traced(None, at, list(versions.values())),
            "nodes": fixed(list(map(list, nodes)), at, _BY_THE_ROLE),
        }
        file = at.address.file
        return [
            Derived(file, INVENTORY, gathered(at, whole), "ansible", self.name, (), self.aliases),
            *(Derived(file, NODE_CONFIG, e, "ansible", self.name) for e in configs.values()),
        ]

    def _note_open(self, config: Traced, variable: str, at: Spot) -> None:
        if config.is_open:
            reason = f"{variable} is a template or is encrypted, so not all of it was checked."
            self.gaps.append(
                Unfollowed(at, reason, "Check the config and the flags that the nodes get.")
            )
