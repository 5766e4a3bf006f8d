"""Recognise an RKE configuration by what it holds, whatever its file is called."""

import re

from migrations.documents.values import Json, KeyPath
from migrations.rke1.config import RANCHER_KEY

_SECTIONS = {
    *("addons", "addons_include", "authentication", "authorization", "cloud_provider", "dns"),
    *("cluster_name", "enable_cri_dockerd", "ignore_docker_version", "ingress", "monitoring"),
    *("kubernetes_version", "network", "nodes", "private_registries", "services", "ssh_key_path"),
    *("system_images", "upgrade_strategy"),
}
_ROLES = {"controlplane", "etcd", "worker"}
_NODES = re.compile(r"""^["']?nodes["']?\s*:""", re.MULTILINE)
_NODE_KEYS = re.compile(r"""^[ \t-]*\{?["']?address["']?\s*:|\bcontrolplane\b""", re.MULTILINE)
_OWN_KEYS = re.compile(
    rf"^({RANCHER_KEY}:|system_images:|kubernetes_version:.*-rancher\d)", re.MULTILINE
)


def config_path(document: Json) -> KeyPath | None:
    """Where in the document the configuration is, if it holds one."""
    if not isinstance(document, dict) or ("apiVersion" in document and "kind" in document):
        return None
    if isinstance(document.get(RANCHER_KEY), dict):
        return (RANCHER_KEY,)
    nodes = document.get("nodes")
    has_nodes = isinstance(nodes, list) and any(map(_is_node, nodes))
    # Without nodes it could be a file of variables that merely names RKE's version.
    is_rke = "system_images" in document or "-rancher" in str(document.get("kubernetes_version"))
    is_rke = is_rke or {"nodes", "kubernetes_version"} <= document.keys()
    mostly_sections = 2 * len(_SECTIONS.intersection(document)) > len(document)
    return () if has_nodes or (is_rke and mostly_sections) else None


def _is_node(node: Json) -> bool:
    if not isinstance(node, dict):
        return False
    roles = node.get("role")
    has_role = isinstance(roles, list) and any(str(role) in _ROLES for role in roles)
    return has_role or ("address" in node and ("role" in node or "user" in node))


def resembles_config(text: str) -> bool:
    """For text that is not known to be YAML, or that does not parse."""
    return bool(_OWN_KEYS.search(text) or (_NODES.search(text) and _NODE_KEYS.search(text)))
