"""Each node's config.yaml, and the order in which the nodes join."""

import re
from collections import Counter
from collections.abc import Collection
from ipaddress import ip_address
from itertools import chain

from msgspec import Struct

from compat.packaged import Role
from migrations.documents.values import Json
from migrations.kubernetes.pods import CONTROL_PLANE_ROLE, RKE1_ROLE
from migrations.rke1.config import ClusterConfig
from migrations.rke1_to_rke2.account import Account
from migrations.rke1_to_rke2.blueprint import Blueprint, NewNode
from migrations.rke1_to_rke2.placeholders import FIRST_SERVER
from migrations.subjects import Field, field_of
from migrations.wording import counted, listed

_ROLES = {"controlplane", "etcd", "worker"}
_TAINTS = {
    "controlplane": f"{CONTROL_PLANE_ROLE}=true:NoSchedule",
    "etcd": "node-role.kubernetes.io/etcd=true:NoExecute",
}
_FOR_AGENTS = ("kubelet-", "kube-proxy-", "cloud-provider-", "node-", "protect-", "resolv-")
"""Prefixes of the settings that every node needs. The others are for servers."""
_RESERVED = re.compile(r"([\w.-]+\.)?(kubernetes|k8s)\.io/")
_KUBELETS_OWN = re.compile(
    r"([\w.-]+\.)?(kubelet|node)\.kubernetes\.io/.*|kubernetes\.io/(hostname|arch|os)"
    r"|beta\.kubernetes\.io/(arch|os|instance-type)"
    r"|(topology|failure-domain\.beta)\.kubernetes\.io/(zone|region)"
)
"""Of the reserved labels, those that a kubelet may set. It exits on any other."""


class _Host(Struct):
    name: str
    roles: set[str]
    field: Field | None = None
    """The old node whose labels and taints it has."""
    machine: Field | None = None
    """Its addresses, in the form of a cluster.yml node. None in a template for a whole role."""

    @property
    def role(self) -> Role:
        return "agent" if self.roles == {"worker"} else "server"


def translate_nodes(new: Blueprint) -> None:
    """Last, since each node's file takes in the settings."""
    hosts = _given_hosts(new) if new.hosts else _hosts(new)
    servers = [host for host in hosts if host.role == "server"]
    is_external = "datastore-endpoint" in new.settings
    _check_servers(new, servers, is_external)
    # A first server that has only etcd waits for one with the control plane.
    servers.sort(key=lambda host: ("etcd" not in host.roles, "controlplane" not in host.roles))
    if servers and "controlplane" not in servers[0].roles:
        servers[1:] = sorted(servers[1:], key=lambda host: "controlplane" not in host.roles)
    token = new.placeholders.hold("join token", "a new secret: `openssl rand -hex 32`", None)
    url = _join_url(new, servers[0] if servers else None)
    for host in (*servers, *(host for host in hosts if host.role == "agent")):
        is_first = bool(servers) and host is servers[0]
        joining = ({} if is_first else {"server": url}) | {"token": token}
        node = NewNode(host.name, host.role, joining, sorted(host.roles))
        if host.machine:
            _addresses(new, Account() if new.hosts else new.account, host.machine, node)
            _labels(new, host, host.field or host.machine, node)
        if host.role == "server":
            node.config |= _disabled(host.roles, is_external)
        if taints := _taints(new, host):
            node.config["node-taint"] = taints
        sans = node.config.pop("tls-san", [])
        node.config |= {k: v for k, v in new.settings.items() if _needs(host.role, k)}
        if sans:
            node.config["tls-san"] = list(dict.fromkeys([*node.config.get("tls-san", ()), *sans]))
        new.nodes.append(node)


def _needs(role: Role, key: str) -> bool:
    return role == "server" or key.startswith(_FOR_AGENTS)


def name_of(config: ClusterConfig, node: Field) -> str:
    return (config.within(node, "hostname_override").text or node["address"].text).lower()


def node_called(config: ClusterConfig, name: str) -> Field | None:
    nodes, name = config["nodes"].items(), name.lower()
    by_name = (node for node in nodes if name_of(config, node) == name)
    by_address = (node for node in nodes if name in _addresses_of(config, node))
    return next(chain(by_name, by_address), None)


def _addresses_of(config: ClusterConfig, node: Field) -> set[str]:
    return {config.within(node, key).text.lower() for key in ("address", "internal_address")} - {""}


def _given_hosts(new: Blueprint) -> list[_Host]:
    config, hosts = new.config, []
    for given in new.hosts:
        old = node_called(config, given.replaces) if given.replaces else None
        machine = field_of({"address": given.address, "internal_address": given.internal_address})
        roles = set(old["role"].words() if old else given.role) & _ROLES
        hosts.append(_Host(given.name, roles or {"worker"}, old, machine))
        for node in config["nodes"].items():
            if _addresses_of(config, node) & _addresses_of(config, machine):
                new.account.remark(
                    node["address"],
                    "blocker",
                    f"The new host {given.name} has an address of {name_of(config, node)}, which "
                    "is in the old cluster.",
                    "Take that node out of the old cluster and wipe it first, or use another host.",
                )
    for node in config["nodes"].items():
        replacements = [host.name for host in hosts if host.field and host.field.path == node.path]
        if replacements:
            new.account.translated(node["role"], f"The roles of {listed(replacements, most=4)}")
        elif node["labels"].value or node["taints"].value:
            why = f"No new host replaces {name_of(config, node)}, so none has its labels or taints."
            new.account.leave(node, why, "If pods need them, name the node in a host's `replaces`.")
        else:
            new.account.enter(node, "obsolete", "No new host replaces it.")
        for key in ("address", "internal_address", "hostname_override"):
            new.account.enter(config.within(node, key), "obsolete", "The new hosts have their own.")
    return hosts


def _hosts(new: Blueprint) -> list[_Host]:
    hosts = []
    for field in new.config["nodes"].items():
        name, roles = name_of(new.config, field), set(field["role"].words())
        if not (name and roles & _ROLES):
            why = (
                "It needs an address and a list of controlplane, etcd or worker, so it got no file."
            )
            new.account.leave(field, why, "Correct it, and run this again.", "blocker")
            continue
        if roles - _ROLES:
            why = "This applies only to roles other than controlplane, etcd and worker."
            new.account.leave(
                field["role"], why, "If they are meant as labels, add them as labels."
            )
        hosts.append(_Host(name, roles & _ROLES, field, field))
        taints = "" if "worker" in roles else ", tainted as in RKE1"
        kind = "A server" if hosts[-1].role == "server" else "An agent"
        new.account.translated(field["role"], f"{kind}{taints}")
    for name, count in Counter(host.name for host in hosts).items():
        if count > 1:
            message = f"{count} nodes are called {name}, and RKE2 takes only one of them."
            new.account.remark(
                new.config["nodes"], "blocker", message, "Give each its own node-name."
            )
    if hosts:
        return hosts
    new.account.remark(
        None,
        "warning",
        "The config lists no nodes, so there is one file for each kind of node.",
        "List the new hosts with --hosts, and add their labels and taints. A server without taints "
        "runs workloads too. A worker's taints need tolerations in the packaged charts' values.",
    )
    return [_Host("first-server", _ROLES), _Host("server", _ROLES), _Host("agent", {"worker"})]


def _check_servers(new: Blueprint, servers: list[_Host], is_external: bool) -> None:
    nodes, members = new.config["nodes"], sum("etcd" in host.roles for host in servers)
    for role in ["controlplane"] if is_external else ["controlplane", "etcd"]:
        if not any(role in host.roles for host in servers):
            message = f"No node has the role {role}, so the new cluster would not start."
            new.account.remark(nodes, "blocker", message, "Give one that role, and run this again.")
    if members and members % 2 == 0 and (nodes.items() or new.hosts) and not is_external:
        message = (
            f"{counted(members, 'server')} run etcd. One fewer would tolerate as many failures."
        )
        new.account.remark(nodes, "warning", message, "Use an odd number of etcd servers.")


def _join_url(new: Blueprint, first: _Host | None) -> str:
    address = FIRST_SERVER
    if first and first.machine:
        internal = new.config.within(first.machine, "internal_address")
        address = internal.text or first.machine["address"].text or first.name
    return f"https://{f'[{address}]' if ':' in address else address}:9345"


def _addresses(new: Blueprint, account: Account, field: Field, node: NewNode) -> None:
    address, is_server = field["address"], node.role == "server"
    override, internal = (
        new.config.within(field, k) for k in ("hostname_override", "internal_address")
    )
    if "node-name-from-cloud-provider-metadata" in new.settings:
        account.enter(override, "obsolete", "The name comes from the cloud's metadata.")
    else:
        node.config["node-name"] = node.name
        account.translated(override if override.text else address, "config.yaml: node-name")
    inner = internal if internal.text else address
    if is_ip(inner.text):
        node.config["node-ip"] = inner.text
        account.entries.pop(inner.path, None)
        account.translated(inner, "config.yaml: node-ip")
    elif inner is internal:
        why = "node-ip takes only an IP address."
        account.leave(internal, why, "Set node-ip if the host has more than one network.")
    # RKE2 would advertise the API on node-external-ip, where RKE1 does on the internal address.
    if is_ip(address.text) and address.text != inner.text:
        if "cloud-provider-name" in new.settings:
            why = "RKE2 refuses node-external-ip beside a cloud provider, which sets it itself."
            account.enter(address, "obsolete", why)
        elif is_ip(inner.text) or not is_server:
            node.config["node-external-ip"] = address.text
            node.config |= {"advertise-address": inner.text} if is_server else {}
            account.entries.pop(address.path, None)
            account.translated(address, "config.yaml: node-external-ip")
    for each in (address, internal):  # as in RKE1, a server's certificate has both
        if is_server and each.text not in ("", node.config.get("node-ip")):
            node.config.setdefault("tls-san", []).append(each.text)
            account.translated(each, "config.yaml: tls-san")
    account.enter(address, "obsolete", "It is a host name, which only SSH needed.")


def is_ip(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return False
    return True


def _labels(new: Blueprint, host: _Host, field: Field, node: NewNode) -> None:
    if "worker" in host.roles:
        node.late_labels.append("node-role.kubernetes.io/worker=true")
    for label in field["labels"].entries():
        text = f"{CONTROL_PLANE_ROLE if label.key == RKE1_ROLE else label.key}={label.text}"
        if _RESERVED.match(label.key) and not _KUBELETS_OWN.fullmatch(label.key):
            node.late_labels += [] if text in node.late_labels else [text]
            new.account.translated(label, "A command in step 1, since a kubelet may not set it")
        else:
            node.config.setdefault("node-label", []).append(text)
            new.account.translated(label, "config.yaml: node-label")


def _disabled(roles: set[str], is_external: bool) -> dict[str, Json]:
    if "controlplane" not in roles:
        parts = ("apiserver", "controller-manager", "scheduler")
        return {f"disable-{part}": True for part in parts}
    return {} if "etcd" in roles or is_external else {"disable-etcd": True}


def role_taints(roles: Collection[str]) -> list[str]:
    """RKE1 taints nodes without the worker role. RKE2 would run workloads on them."""
    return [] if "worker" in roles else [_TAINTS[role] for role in sorted(roles)]


def _taints(new: Blueprint, host: _Host) -> list[str]:
    taints = role_taints(host.roles)
    for taint in host.field["taints"].items() if host.field else ():
        key, value, effect = (taint[name].text for name in ("key", "value", "effect"))
        if key:
            key = CONTROL_PLANE_ROLE if key == RKE1_ROLE else key
            taints.append(f"{key}{'=' * bool(value)}{value}:{effect or 'NoSchedule'}")
            new.account.translated(taint, "config.yaml: node-taint")
    return list({re.sub("=[^:]*", "", taint): taint for taint in taints}.values())
