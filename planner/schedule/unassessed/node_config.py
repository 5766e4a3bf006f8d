"""What the rules cannot judge in the configuration of RKE2 and K3s."""

from collections.abc import Iterator

from migrations.packaged.arguments import KEYS, listed_arguments
from migrations.subjects import Field
from migrations.wording import is_placeholder
from planner.cluster.view import ClusterView
from planner.model.findings import Location, unassessed
from planner.model.plan import Unassessed

_CLOUD = "the cloud controller's flags", "its release notes"
_NOT_IN_CATALOG = {
    "etcd-arg": ("etcd's flags", "etcd's upgrade notes"),
    "kube-cloud-controller-manager-arg": _CLOUD,
    "kube-cloud-controller-arg": _CLOUD,
}


def unknown_flags(view: ClusterView) -> Iterator[tuple[Field, str, str]]:
    """Each with what the catalog lacks, and where to look instead."""
    for each in view.packaged.settings:
        if each.items and each.name in _NOT_IN_CATALOG:
            yield each.field, *_NOT_IN_CATALOG[each.name]


def unread_config(view: ClusterView) -> Iterator[Unassessed]:
    for each in listed_arguments(view.packaged.settings, KEYS):
        is_list = each.flag == "feature-gates" or each.flag.endswith("admission-plugins")
        words = [word for text in each.texts for word in text.split(",")] if is_list else []
        if any(is_placeholder(word.partition("=")[0]) for word in (each.flag, *words)):
            place = view.location_of(each.field)
            yield unassessed(
                "missing-input",
                f"Another tool fills in part of {each.field}, so that part was not checked.",
                "Check the file as the nodes get it.",
                Location(place.file, place.line),
            )
    if built := view.built_cluster:
        checked = {each.address for each in view.subjects.get("Cluster", ())}
        for entry in built.unfollowed(view.builds, checked):
            place = view.location_of(entry)
            yield unassessed(
                "unfollowed-build",
                f"This entry may change the nodes' configuration in {built.base.label}, and what "
                "it writes was not checked.",
                "Check the result: `kustomize build DIR | upgrade-plan check - --to VERSION`.",
                Location(place.file, place.line),
            )
