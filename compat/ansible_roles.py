"""Which variables the Ansible roles for K3s and RKE2 take."""

from functools import cache
from pathlib import Path
from typing import Literal

from compat.decoding import Record, decode
from compat.hazards import Sources
from compat.packaged import Role
from compat.versions import Packaged


class RoleSetting(Record, frozen=True):
    """A variable that goes into the configuration of a node."""

    variable: str
    form: Literal["mapping", "yaml", "flags", "lines", "key"]
    """Keys of config.yaml, those as a text, a command line, a list of lines of config.yaml, or
    the value of one `key`."""
    key: str = ""
    role: Role | None = None
    """None for every node."""
    appends: bool = False
    """Whether its lists add to those of earlier settings, and do not replace them."""


class AnsibleRole(Record, frozen=True):
    name: str
    distribution: Packaged
    called: str
    """A pattern for the names by which plays use it."""
    versions: tuple[str, ...]
    settings: tuple[RoleSetting, ...]
    """A later one wins."""
    sources: Sources
    groups: dict[Literal["cluster", "server", "agent"], str] = {}
    group_variables: dict[Role, str] = {}
    """Those that give a group another name."""
    role_variable: str = ""
    """It is `true` or `server` on a server."""
    etcd_if: str = ""
    etcd_with_several_servers_unless: str = ""
    playbooks: dict[Literal["upgrade", "configure"], str] = {}
    """Those that come with it."""


@cache
def ansible_roles() -> tuple[AnsibleRole, ...]:
    return decode(Path(__file__).parent / "data/ansible-roles.yaml", tuple[AnsibleRole, ...])
