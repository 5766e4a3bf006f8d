"""Tell a config.yaml of RKE2 or K3s from other YAML, and which of the two it is for."""

import re

from compat.packaged import PackagedFacts, Role
from compat.versions import Packaged
from migrations.documents.values import Json
from migrations.packaged.config import NodeConfig, PackagedConfig
from migrations.subjects import Field, Subject

_FRAGMENT = re.compile(r"(?:^|/)(config\.ya?ml)\.d/[^/]+\.ya?ml$")
_USUAL_PLACE = re.compile(r"(?:^|/)rancher/(?:k3s|rke2)/config\.yaml(?:\.d/[^/]+\.ya?ml)?$")
_LIKELY_NAME = re.compile(r"(?:k3s|rke2).*\.ya?ml$|config[^/]*\.ya?ml$")
_KEY = re.compile(r"[a-z][a-z0-9-]*\+?")
_OWN_KEY = re.compile(
    r"(?:kube[a-z-]*-arg|etcd-(?:arg|snapshot-.*|s3.*)|tls-san|write-kubeconfig-mode|cluster-init"
    r"|node-(?:taint|label)|flannel-(?:backend|iface)|datastore-endpoint|agent-token"
    r"|system-default-registry|disable-(?:cloud-controller|kube-proxy|network-policy))\+?"
)
_SERVER = re.compile(r"https://.*:(9345|6443)/?")
_ROLE = re.compile(r"(?<![a-z])(?:(agent|worker)|server|master|control-?(?:plane)?)s?(?![a-z])")
_ONLY_IN: dict[Packaged, re.Pattern[str]] = {
    "rke2": re.compile(r"cni|profile|ingress-controller"),
    "k3s": re.compile(r"cluster-init|flannel-.*|disable-network-policy"),
}


def is_node_config(file: str, document: Json) -> bool:
    """A fragment may hold any key, so it only counts beside a config for which `is_sure` holds."""
    if _USUAL_PLACE.search(file):
        return True
    is_named = _FRAGMENT.search(file) or _LIKELY_NAME.search(file)
    if not (is_named and 2 * sum(bool(_KEY.fullmatch(str(k))) for k in document) > len(document)):
        return False
    return bool(_FRAGMENT.search(file)) or is_sure(file, document)


def is_sure(file: str, document: Json) -> bool:
    joins = "token" in document and _SERVER.fullmatch(str(document.get("server")))
    return bool(
        _USUAL_PLACE.search(file) or joins or any(_OWN_KEY.fullmatch(str(k)) for k in document)
    )


def main_file_of(file: str) -> str:
    """The config.yaml that a fragment adds to, whether or not that exists."""
    return file[: match.end(1)] if (match := _FRAGMENT.search(file)) else file


def distribution_of(subject: Subject) -> Packaged | None:
    """By its path or, failing that, by what only one of the two takes."""
    if named := re.findall("k3s|rke2", subject.address.file):
        return "k3s" if named[-1] == "k3s" else "rke2"
    if port := _SERVER.fullmatch(subject["server"].text):
        return "rke2" if port[1] == "9345" else "k3s"
    if any(each.startswith("rke2-") for each in subject["disable"].words()):
        return "rke2"
    keys = [each.key for each in subject.root.entries()]
    return next((name for name, own in _ONLY_IN.items() if any(map(own.fullmatch, keys))), None)


def role_of(node: NodeConfig, facts: PackagedFacts) -> Role:
    """The likely one. No key says it, and a server that joins others has `server` too."""
    if node.is_from_rancher or node.role:
        return node.role or "server"
    names = {each.key.removesuffix("+") for each in node.entries}
    has_servers_key = bool(names & facts.keys["server"].keys() - facts.keys["agent"].keys())
    if has_servers_key and "server" not in names:
        return "server"
    if named := list(_ROLE.finditer(node.layers[0].subject.address.file.lower())):
        return "agent" if named[-1][1] else "server"
    return "agent" if "server" in names and not has_servers_key else "server"


def servers_in(config: PackagedConfig, facts: PackagedFacts) -> list[NodeConfig]:
    return [each for each in config.possible_servers if role_of(each, facts) == "server"]


def has_etcd_role(metadata: Field) -> bool:
    """A server gives its own Node this label while it runs etcd."""
    return metadata["labels"]["node-role.kubernetes.io/etcd"].text == "true"
