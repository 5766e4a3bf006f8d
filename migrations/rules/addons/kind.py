"""The file from which kind creates a cluster."""

import tomllib
from collections.abc import Iterator

from migrations.deployed import Deployed
from migrations.rule import Context, Fix, Problem, at, rule
from migrations.subjects import Field, Subject
from migrations.wording import listed

_REPOSITORY = "https://github.com/kubernetes-sigs/kind"
_OLD, _CURRENT = "kind.sigs.k8s.io/v1alpha3", "kind.x-k8s.io/v1alpha4"
_OLD_PATCHES, _PATCHES = "kubeadmConfigPatchesJson6902", "kubeadmConfigPatchesJSON6902"
_OLD_KEYS = {"apiVersion", "kind", "nodes", "networking", "kubeadmConfigPatches", _OLD_PATCHES}
_OLD_NODE_KEYS = {"role", "image", "extraMounts", "extraPortMappings"}
_DEVICES = "/dev/mapper"
_CRI = "io.containerd.grpc.v1.cri"


@rule(
    "kind-config",
    kinds=["Cluster"],
    due=at(),
    components=["kind"],
    versions="kind 0.9 for the apiVersion; below 0.11 on a devicemapper host",
    sources=[
        f"{_REPOSITORY}/blob/v0.9.0/pkg/internal/apis/config/encoding/load.go",
        f"{_REPOSITORY}/blob/v0.9.0/pkg/apis/config/v1alpha4/types.go",
        f"{_REPOSITORY}/issues/2050",
    ],
)
def kind_config(subject: Subject, context: Context) -> Iterator[Problem]:
    """kind cannot create a cluster from this configuration.

    From 0.9 it reads only kind.x-k8s.io/v1alpha4, to which the patch converts. Below 0.11 its nodes
    do not come up if Docker uses devicemapper. If the route ends on such a release, the patch
    mounts /dev/mapper in each node and selects containerd's native snapshotter.
    """
    if not subject.api_version.startswith(("kind.x-k8s.io/", "kind.sigs.k8s.io/")):
        return
    for deployed in context.deployed("kind")[:1]:
        if deployed.reaches("0.9") and subject.api_version.startswith("kind.sigs.k8s.io/"):
            yield _convert(subject)
        elif "kind-devicemapper" in deployed.hazards and not deployed.reaches("0.11"):
            yield from _work_around_devicemapper(subject, deployed)


def _convert(subject: Subject) -> Problem:
    message, remedy = f"kind 0.9 and later do not read {subject.api_version}.", f"Use {_CURRENT}."
    unknown = [each.key for each in subject.root.entries() if each.key not in _OLD_KEYS]
    for node in subject["nodes"].items():
        unknown += [each.key for each in node.entries() if each.key not in _OLD_NODE_KEYS]
    fix = None
    if unknown:
        remedy += f" kind rejects unknown keys, so check {listed(sorted({*unknown}))}."
    elif subject.api_version == _OLD:
        draft = subject.root.draft()
        draft["apiVersion"].set(_CURRENT)
        for patch in draft[_OLD_PATCHES].items():  # these two never selected anything
            patch["name"].remove()
            patch["namespace"].remove()
        draft[_OLD_PATCHES].move_to(draft[_PATCHES])
        fix = Fix(f"Convert to {_CURRENT}", "none", [draft])
    return Problem(subject["apiVersion"], "blocker", message, remedy, fix, "api")


def _work_around_devicemapper(subject: Subject, deployed: Deployed) -> Iterator[Problem]:
    draft = subject.root.draft()
    snapshotter = _snapshotter(draft["containerdConfigPatches"])
    is_safe = subject.api_version == _CURRENT and deployed.reaches("0.9")
    is_safe &= snapshotter in (None, "native")
    if snapshotter != "native":
        patch = f'[plugins."{_CRI}".containerd]\n  snapshotter = "native"\n'
        draft["containerdConfigPatches"].append(patch)
    if not draft["nodes"].value:
        draft["nodes"].append({"role": "control-plane"})  # what kind assumes
    for node in draft["nodes"].items():
        mounts = node["extraMounts"]
        there = [each for each in mounts.items() if _path(each["containerPath"]) == _DEVICES]
        is_safe &= isinstance(node.value, dict)
        is_safe &= all(_path(each["hostPath"]) == _DEVICES for each in there)
        if not there and isinstance(node.value, dict):
            mounts.append({"hostPath": _DEVICES, "containerPath": _DEVICES})
    if draft.operations or not is_safe:
        summary = f"Mount {_DEVICES} in each node and use the native snapshotter"
        yield Problem(
            subject["kind"],
            "blocker",
            "Below 0.11, kind's nodes do not come up on a host where Docker uses devicemapper.",
            f"{summary}, or use kind 0.11.0 or later.",
            Fix(summary, "none", [draft]) if is_safe else None,
            "devicemapper",
        )


def _path(field: Field) -> str:
    return field.text.rstrip("/")


def _snapshotter(patches: Field) -> str | None:
    """The one that the patches leave selected, or "" if that is unknown."""
    chosen = None
    for patch in patches.words():
        try:
            chosen = tomllib.loads(patch)["plugins"][_CRI]["containerd"]["snapshotter"]
        except (tomllib.TOMLDecodeError, KeyError, TypeError):
            chosen = "" if "snapshotter" in patch else chosen
    return chosen
