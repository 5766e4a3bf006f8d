"""What a pod depends on outside itself: a registry, a token, a socket, a volume plugin."""

import re
from collections.abc import Iterator

from compat.apis import VolumePlugin
from migrations.kubernetes.pods import (
    POD_KINDS,
    containers_of,
    images_of,
    pod_of,
    template_fix,
    with_recreation,
)
from migrations.rule import ANY_VERSION, Context, Problem, at, rule, words
from migrations.rules.declare import rule_at
from migrations.subjects import Field, Subject
from migrations.wording import listed

_FROZEN, _REGISTRY = "k8s.gcr.io/", "registry.k8s.io/"


@rule_at(
    "1.25",
    "frozen-registry",
    kinds=POD_KINDS,
    mentions=words(_FROZEN),
    sources=[
        "https://github.com/kubernetes-sigs/metrics-server/issues/1197",
        "https://github.com/kubernetes/website/pull/34163",
    ],
)
def frozen_registry(subject: Subject, context: Context) -> Iterator[Problem]:
    """An image comes from k8s.gcr.io, which is frozen.

    Kubernetes moved to registry.k8s.io with 1.25. The old name gets no new images, and only
    redirects to the new one until it is shut down.
    """
    pod = pod_of(subject, context) if context.reaches("1.25") else None
    images = images_of(pod) if pod else []
    if not (frozen := [image for image in images if image.text.startswith(_FROZEN)]):
        return
    draft = frozen[0].draft()
    for image in frozen:
        draft.beside(image).set(_REGISTRY + image.text.removeprefix(_FROZEN))
    fix = template_fix("Pull from registry.k8s.io", draft, ANY_VERSION)
    remedy = with_recreation("Pull the same image from registry.k8s.io.", subject)
    message = "An image comes from k8s.gcr.io, which is frozen and only redirects."
    yield Problem(frozen[0], "warning", message, remedy, fix)


_READS_TOKEN = re.compile(r"\.secrets\[[0*]?\]|index \.secrets 0")
_GENERATED = re.compile(r"(.+)-token-[bcdfghjklmnpqrstvwxz2456789]{5}")


@rule_at(
    "1.24",
    "service-account-token",
    kinds=[*POD_KINDS, "ConfigMap"],
    mentions=words(".secrets", "-token-"),
    sources=[
        "https://github.com/PacktPublishing/Rancher-Deep-Dive/issues/11",
        "https://github.com/rancher/fleet/pull/850",
    ],
)
def service_account_token(subject: Subject, context: Context) -> Iterator[Problem]:
    """Something relies on a service account's generated token Secret.

    From 1.24 a new service account gets none. Existing Secrets stay, so this breaks only when the
    account is created again, as on a restore or in a new namespace.
    """
    if not context.reaches("1.24"):
        return
    pod = pod_of(subject, context)
    remedy = (
        "Declare a Secret of type kubernetes.io/service-account-token and use it by name, or ask "
        "for a token with `kubectl create token`."
    )
    scripts = [[field] for field in subject["data"].entries()]
    scripts += [
        c["command"].items() + c["args"].items() for c in (containers_of(pod) if pod else ())
    ]
    for script in scripts:
        if reading := next((field for field in script if _READS_TOKEN.search(field.text)), None):
            words = set(re.findall(r"[\w.-]+", " ".join(field.text for field in script)))
            accounts = sorted(word for word in words if context.named("ServiceAccount", word))
            whose = f"the ServiceAccount {listed(accounts)}" if accounts else "a ServiceAccount"
            message = f"A script reads .secrets[0] of {whose}, and from 1.24 a new one has none."
            yield Problem(reading, "warning", message, remedy)
    # An exported pod shows the token that the server mounted, which is nobody's choice.
    for name in _secret_names(pod) if pod and subject.kind != "Pod" else ():
        if (match := _GENERATED.fullmatch(name.text)) and not context.named("Secret", name.text):
            message = (
                f"{name.text} looks like the generated token of the ServiceAccount {match[1]}."
            )
            yield Problem(name, "warning", f"{message} From 1.24 none is generated.", remedy)


def _secret_names(pod: Field) -> list[Field]:
    names = pod.select("spec.volumes.*.secret.secretName")
    names += pod.select("spec.volumes.*.projected.sources.*.secret.name")
    for container in containers_of(pod):
        names += container.select("env.*.valueFrom.secretKeyRef.name")
    return names


_DOCKER_SOCKETS = ("/docker.sock", "/dockershim.sock", "/cri-dockerd.sock")


@rule(
    "docker-socket",
    kinds=POD_KINDS,
    mentions=words(".sock"),
    due=at("1.24"),
    versions="1.24, or wherever the nodes run no Docker",
    sources=["https://github.com/rancher/rke/blob/v1.6.3/cluster/plan.go"],
)
def docker_socket(subject: Subject, context: Context) -> Iterator[Problem]:
    """A pod mounts a Docker socket that the node may not have.

    Kubernetes 1.24 has no dockershim, and most clusters move to another runtime for it. RKE keeps
    Docker, and only the shim's own socket changes its name. RKE2 has none of them.
    """
    pod = pod_of(subject, context)
    for path in pod.select("spec.volumes.*.hostPath.path") if pod else ():
        if context.distribution == "rke2" and path.text.endswith(_DOCKER_SOCKETS):
            message = f"This pod mounts {path.text}, and RKE2 runs its pods in containerd."
            remedy = "Use /run/k3s/containerd/containerd.sock, or do without the socket."
            yield Problem(path, "blocker", message, remedy)
        elif path.text.endswith("/dockershim.sock") and context.reaches("1.24"):
            message = f"This pod mounts {path.text}, which is removed with dockershim in 1.24."
            remedy = "Mount your runtime's socket. Under RKE that is /var/run/cri-dockerd.sock."
            yield Problem(path, "blocker", message, remedy)
        elif path.text.endswith("/docker.sock") and context.distribution == "kubernetes":
            yield from _without_docker(path, context)


def _without_docker(path: Field, context: Context) -> Iterator[Problem]:
    nodes = context.of_kind("Node")
    runtimes = {
        n["status"]["nodeInfo"]["containerRuntimeVersion"].text.partition(":")[0] for n in nodes
    }
    remedy = "Use the runtime's CRI socket, or do without a socket."
    if others := sorted(runtimes - {"docker", ""}):
        message = f"This pod mounts {path.text}, and there are nodes that run {listed(others)}."
        yield Problem(path, "blocker", message, remedy)
    elif context.reaches("1.24") and not ("docker" in runtimes and not context.crosses("1.24")):
        message = (
            f"This pod mounts {path.text}. From 1.24 pods run in Docker only with cri-dockerd."
        )
        yield Problem(path, "warning", message, f"{remedy} That can wait if the nodes keep Docker.")


@rule(
    "in-tree-volume",
    kinds=[*POD_KINDS, "PersistentVolume", "StorageClass"],
    mentions=words("volumes", "PersistentVolume", "StorageClass"),
    due=lambda catalog: (plugin.ends for plugin in catalog.manifests.volume_plugins.values()),
    versions="1.16 to 1.33, by plugin",
    sources=[
        "https://github.com/kubernetes/api/blob/v0.36.0/core/v1/types.go",
        "https://github.com/rancher/rancher/issues/40404",
    ],
)
def in_tree_volume(subject: Subject, context: Context) -> Iterator[Problem]:
    """An in-tree volume plugin needs a CSI driver, or is gone.

    The cloud plugins delegate to a CSI driver that you have to install. A CSIDriver object in the
    repository counts as installed. The others stop working, and their data has to move.
    """
    pod, plugins = pod_of(subject, context), context.catalog.manifests.volume_plugins
    volumes = pod.select("spec.volumes.*") if pod else [subject["spec"]]
    mappings = (each for each in volumes if isinstance(each.value, dict))
    uses = [(v[key], key, plugins[key]) for v in mappings for key in v.value if key in plugins]
    provisioner = subject["provisioner"]
    if name := provisioner.text:
        uses += [(provisioner, name, p) for p in plugins.values() if p.provisioner == name]
    for field, name, plugin in uses:
        if context.minor >= plugin.ends:
            yield from _plugin_ends(field, name, plugin, context)


def _plugin_ends(
    field: Field, name: str, plugin: VolumePlugin, context: Context
) -> Iterator[Problem]:
    if plugin.driver is None:
        message = f"The volume plugin {name} does not work from {plugin.ends}."
        yield Problem(field, "blocker", message, "Move to a CSI driver or another kind of volume.")
    elif not context.named("CSIDriver", plugin.driver):
        # A cluster that is past the change already has the driver, or would have noticed.
        is_past = context.before.kubernetes.line >= plugin.ends and context.before != context.after
        yield Problem(
            field,
            "warning" if is_past else "blocker",
            f"From {plugin.ends}, {name} volumes are handed to the CSI driver {plugin.driver}, and "
            "nothing in these files installs it.",
            "Install the driver first. `kubectl get csidrivers` shows whether it is there.",
        )
