"""Read and check the new cluster's hosts, as --hosts gives them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import msgspec

from compat.decoding import CatalogError, read
from migrations.rke1.config import ClusterConfig
from migrations.rke1_to_rke2.hosts import NewHost
from migrations.rke1_to_rke2.nodes import is_ip, name_of, node_called
from migrations.wording import listed
from planner.errors import UpgradePlanError

GivenHosts: TypeAlias = Path | Iterable[Mapping[str, object]]
_NAME = re.compile(r"(?=.{1,253}$)[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*")
_FORM = (
    "Give a list of hosts, such as `- {name: new-1, address: 192.0.2.31, replaces: old-1}` or "
    "`- {name: new-2, address: 192.0.2.32, role: [worker]}`."
)


def read_hosts(given: GivenHosts) -> tuple[NewHost, ...]:
    where = f"--hosts {given}" if isinstance(given, Path) else "hosts"
    try:
        raw = read(given) if isinstance(given, Path) else list(given)
        hosts = msgspec.convert(raw, tuple[NewHost, ...])
    except CatalogError as error:
        raise UpgradePlanError(f"--hosts {error}") from None
    except msgspec.ValidationError as error:
        raise UpgradePlanError(f"{where}: {error}. {_FORM}") from None
    if not hosts:
        raise UpgradePlanError(f"{where}: the list is empty. {_FORM}")
    for number, host in enumerate(hosts, start=1):
        if fault := _fault(host, hosts[: number - 1]):
            raise UpgradePlanError(f"{where}, host {number}: {fault}")
    return hosts


def _fault(host: NewHost, earlier: Sequence[NewHost]) -> str | None:
    if not _NAME.fullmatch(host.name):
        return "name is not a valid node name. Use lower-case letters, digits, - and dots."
    if not (is_ip(host.address) or _NAME.fullmatch(host.address.lower())):
        return "address has to be an IP address or a host name."
    if host.internal_address is not None and not is_ip(host.internal_address):
        return "internal_address has to be an IP address."
    if bool(host.replaces) == bool(host.role):
        return "Set exactly one of `replaces` (the name of an old node) and `role`."
    for other in earlier:
        inner = host.internal_address or host.address
        if host.name == other.name or inner == (other.internal_address or other.address):
            return f"{other.name} has the same name or address. Give each host its own."
    return None


def check_hosts(hosts: Sequence[NewHost], config: ClusterConfig) -> None:
    for host in hosts:
        if host.replaces and node_called(config, host.replaces) is None:
            names = [name for node in config["nodes"].items() if (name := name_of(config, node))]
            remedy = f"Its nodes are {listed(names, most=8)}." if names else "Set `role` instead."
            raise UpgradePlanError(
                f"--hosts: {host.name} replaces {host.replaces}, and "
                f"{config.subject.address.file} has no such node. {remedy}"
            )
