from collections.abc import Iterator

from migrations.kubernetes.conversion import GUIDE, Conversion, converted
from migrations.rule import Context, Problem
from migrations.rules.declare import rule_at
from migrations.subjects import Field, Subject

_DROPPED = ("rollbackTo", "templateGeneration")
_REPLACED_ON_DELETE = (("extensions/v1beta1", "DaemonSet"), ("apps/v1beta1", "StatefulSet"))


@rule_at(
    "1.16",
    "workload-api",
    kinds=["Deployment", "DaemonSet", "ReplicaSet", "StatefulSet"],
    sources=[GUIDE],
)
def workload_api(subject: Subject, context: Context) -> Iterator[Problem]:
    """The beta APIs of the workloads are removed.

    apps/v1 needs a selector, which used to default to the pod's labels and cannot be changed once
    set. It also rolls out differently by default, so the patch sets the old strategy explicitly.
    """

    def leftovers(root: Field) -> list[Field]:
        spec = root["spec"]
        found = [spec[key] for key in _DROPPED if spec[key].exists]
        is_missing = not _selects(spec["selector"]) and _is_whole(spec)
        if is_missing and not context.overlays.gets_selector(subject, at_once=False):
            found.append(spec["selector"])
        return found

    yield from converted(subject.root, context, "workload-api", _restructure, leftovers)


def _selects(selector: Field) -> bool:
    return bool(selector["matchLabels"].value or selector["matchExpressions"].value)


def _is_whole(spec: Field) -> bool:
    containers = spec.select("template.spec.containers.*")
    has_images = bool(containers) and all(container["image"].exists for container in containers)
    return has_images and bool(spec["template"]["metadata"]["labels"].value)


def _restructure(conversion: Conversion) -> None:
    spec, old, kind = conversion.spec, conversion.old, conversion.kind
    if not spec["template"]["spec"]["containers"].items():
        conversion.refuse_as_partial("containers")
        return
    _selector(conversion)
    for key in _DROPPED:
        spec[key].remove()
    if (old, kind) == ("extensions/v1beta1", "Deployment"):
        if spec["strategy"]["type"].text != "Recreate":
            conversion.keep(spec["strategy"]["rollingUpdate"]["maxSurge"], 1)
            conversion.keep(spec["strategy"]["rollingUpdate"]["maxUnavailable"], 1)
        _note_new_default(conversion, "revisionHistoryLimit", "no limit", "10")
        _note_new_default(conversion, "progressDeadlineSeconds", "no deadline", "600")
    elif (old, kind) == ("apps/v1beta1", "Deployment"):
        _note_new_default(conversion, "revisionHistoryLimit", "2", "10")
    elif (old, kind) in _REPLACED_ON_DELETE and not spec["updateStrategy"]["type"].text:
        conversion.keep(spec["updateStrategy"]["type"], "OnDelete")
    if old.endswith("v1beta1") and not conversion.root["metadata"]["labels"].value:
        conversion.remark(
            "note",
            conversion.root["metadata"],
            "In apps/v1 a workload without labels no longer gets those of its pods.",
            "Set metadata.labels if anything selects the workload itself by label.",
        )


def _selector(conversion: Conversion) -> None:
    selector, root = conversion.spec["selector"], conversion.root
    labels = conversion.spec["template"]["metadata"]["labels"].value
    if _selects(selector):
        return
    live = f"Copy the selector of the live {conversion.kind} into spec.selector."
    if selector.value is None and conversion.context.overlays.gets_selector(
        root.subject, at_once=True
    ):
        return  # the live one is made of the kustomization's labels alone, and has to stay so
    if selector.value is not None:
        conversion.refuse(selector, "Its selector has no matchLabels, which apps/v1 refuses.", live)
    elif not isinstance(labels, dict) or not labels:
        conversion.refuse(selector, "It has no selector, and no pod labels to make one of.", live)
    else:
        conversion.keep(selector, {"matchLabels": labels})
        conversion.remark(
            "note",
            selector,
            "The selector is written from today's pod labels. If those have changed since the "
            "workload was created, the live selector differs, and the server refuses the update.",
            "Check with `kubectl diff`. If the selectors differ, copy the live one.",
        )


def _note_new_default(conversion: Conversion, key: str, old: str, new: str) -> None:
    if conversion.spec[key].value is None:
        message = f"The default of a Deployment's {key} goes from {old} to {new}."
        conversion.remark("note", conversion.spec[key], message, "Set it if you relied on that.")
