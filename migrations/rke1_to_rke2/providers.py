"""Registries and the cloud provider."""

import re

from compat.rke1.config import unstyled
from migrations.documents.values import Json
from migrations.rke1_to_rke2.account import is_blank
from migrations.rke1_to_rke2.blueprint import Blueprint
from migrations.subjects import Field

_BUNDLED = {"vsphere": "rancher-vsphere", "harvester": "harvester"}
"""The clouds whose controller and CSI driver RKE2 deploys."""


def translate_registries(new: Blueprint) -> None:
    configs: dict[str, Json] = {}
    for entry in new.config["private_registries"].items():
        url, user, password, is_default = (
            new.config.within(entry, key) for key in ("url", "user", "password", "is_default")
        )
        host, _, path = re.sub(r"^\w+://", "", url.text or "docker.io").partition("/")
        host, hub = host.rpartition("@")[2], new.mapping.docker_hub
        host = hub[0] if host in hub else host
        if (user.text or password.text) and host in configs:
            why = "RKE2 has one login for each registry host, and an earlier entry is for this one."
            new.account.leave(entry, why, "Use an imagePullSecret for this login.")
        elif user.text or password.text:
            logins = {"username": user, "password": password}
            auth = {k: new.secret(f"{host} {k}", each) for k, each in logins.items() if each.text}
            configs |= {name: {"auth": dict(auth)} for name in (hub if host in hub else [host])}
            for field in (url, user, password):
                new.account.translated(field, "registries.yaml: configs")
        if is_default.value is True:
            _default_registry(new, host, path, is_default, url)
        new.account.enter(url, "default", "Without a login, containerd needs no entry for it.")
    new.registries = {"configs": configs} if configs else {}
    if new.config["private_registries"].value:
        new.account.remark(
            new.config["private_registries"],
            "note",
            "Docker's own settings on the old nodes, such as CAs, mirrors and insecure registries, "
            "do not reach containerd.",
            "Add any that you have to registries.yaml, under configs.HOST.tls or mirrors.",
        )


def _default_registry(new: Blueprint, host: str, path: str, field: Field, url: Field) -> None:
    if path.strip("/"):
        why = "system-default-registry takes a host and a port, and this registry has a path."
        remedy = "Give docker.io a mirror with a rewrite in registries.yaml."
        new.account.leave(field, why, remedy, "blocker")
    elif host != "docker.io":
        new.set("system-default-registry", host, field)
        new.account.translated(url, "config.yaml: system-default-registry")
        message = "RKE2 pulls its own images from the default registry, and they are not RKE1's."
        remedy = f"Mirror the images of {new.release} there first."
        new.account.remark(field, "blocker", message, remedy)
    else:
        new.account.enter(field, "default", "RKE2 pulls from there too.")


def translate_cloud(new: Blueprint) -> None:
    section = new.config["cloud_provider"]
    own = [each for each in section.entries() if unstyled(each.key).endswith("cloudprovider")]
    # RKE takes an AWS section for a choice, even an empty one.
    own = [f for f in own if not is_blank(f.value) or (f.value == {} and f.key.startswith("aws"))]
    field = section["name"]
    name = field.text or next((unstyled(f.key).removesuffix("cloudprovider") for f in own), "")
    if not name:
        return
    for each in own:
        why = "The cloud's settings hold credentials, and its new controller has its own format."
        new.account.leave(each, why, "Write them into that controller's config or chart values.")
    if name in _BUNDLED:
        new.set("cloud-provider-name", _BUNDLED[name], field)
        remedy = "Add chart values for the cloud controller and the CSI driver to manifests/."
    else:
        new.set("cloud-provider-name", "external", field)
        new.settings["disable-cloud-controller"] = True
        remedy = "Add your cloud's controller and CSI driver to manifests/."
    message = "The new nodes take no workloads until a cloud controller has initialised them."
    new.account.remark(field if field.text else own[0], "blocker", message, remedy)
    if (by_metadata := new.config["cloud_provider.useInstanceMetadataHostname"]).value is True:
        new.set("node-name-from-cloud-provider-metadata", True, by_metadata)
