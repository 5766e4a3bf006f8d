"""The cluster that one role builds from one inventory."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from compat.ansible_roles import AnsibleRole
from compat.packaged import Role
from migrations.derived.traced import COMPUTED, INVENTORY, Derived, Traced, fixed, gathered
from migrations.documents.values import Json
from migrations.spots import Spot
from migrations.subjects import NODE_CONFIG
from planner.repository.ansible.inventory import Inventory, is_several
from planner.repository.ansible.node_config import appending, config_from
from planner.repository.ansible.playbooks import RoleUse
from planner.repository.ansible.variables import HostVariables, VariableFiles
from planner.repository.tool_files import SourceOf, Unfollowed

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


class Site(NamedTuple):
    """An inventory, or the place of one that is generated or kept elsewhere."""

    inventory: Inventory
    home: str
    file: str | None
    uses: Sequence[RoleUse]
    """Those in the nearest playbooks."""


class AnsibleCluster:
    def __init__(
        self, role: AnsibleRole, site: Site, files: VariableFiles, source_of: SourceOf
    ) -> None:
        self.role, self.site, self._source_of = role, site, source_of
        self.uses = [each for each in site.uses if re.search(role.called, each.name)]
        self.name = f"the inventory {site.file}" if site.file else f"the variables in {site.home}"
        self.gaps: list[Unfollowed] = []
        self.nodes = list(self._nodes(files))

    def _nodes(self, files: VariableFiles) -> Iterator[_Node]:
        inventory, distribution = self.site.inventory, self.role.distribution
        # Many a role of the user's own takes the same variable.
        uses = self.uses or [each for each in self.site.uses if distribution in each.name.lower()]
        self.playbooks = list(dict.fromkeys(each.file for each in uses))
        homes = list(dict.fromkeys(each.home for each in self.site.uses))[:1]
        for host in inventory.host_variables:
            own = [e for e in uses if not self.site.file or inventory.is_matched(host, e.pattern)]
            for use in own if uses else [None]:
                both = dict.fromkeys([self.site.home, *([use.home] if use else homes)])
                variables = files.for_host(inventory, host, list(both), use)
                version = next(filter(None, map(variables.get, self.role.versions)), None)
                if version and version.value not in ("", False):
                    yield _Node(host, inventory.groups_of(host), variables, version)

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
        return tuple(dict.fromkeys([*telling[:1], path]))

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
