"""What the rules cannot judge in the configuration of RKE2 and K3s."""

import re
from collections.abc import Iterator

from compat.config_changes import config_changes
from migrations.packaged.arguments import ETCD_KEYS, KEYS, listed_arguments
from migrations.subjects import NODE_CONFIG, Field
from migrations.wording import is_placeholder
from planner.cluster.view import ClusterView
from planner.model.findings import Location, unassessed
from planner.model.plan import Unassessed

_CLOUD = "the cloud controller's flags", "its release notes"
_NOT_IN_CATALOG = {
    "kube-cloud-controller-manager-arg": _CLOUD,
    "kube-cloud-controller-arg": _CLOUD,
}
_PASSES_FLAGS = re.compile(rf"^[^#\n]*?\b({'|'.join(KEYS)})\b", re.MULTILINE)


def unknown_flags(view: ClusterView) -> Iterator[tuple[Field, str, str]]:
    """Each with what the catalog lacks, and where to look instead."""
    for each in view.packaged.settings:
        if each.items and each.name in _NOT_IN_CATALOG:
            yield each.field, *_NOT_IN_CATALOG[each.name]


def _etcd_options(view: ClusterView) -> Iterator[Unassessed]:
    for each in view.packaged.settings:
        if each.items and each.field.value and each.name in ETCD_KEYS:
            known, place = config_changes().etcd, view.location_of(each.field)
            yield unassessed(
                "not-in-catalog",
                f"The catalog only knows that etcd {known.since} drops {known.prefix}*, "
                f"so the other options in {each.field} were not checked.",
                "Compare them with etcd's upgrade notes.",
                Location(place.file, place.line),
            )


def unread_config(view: ClusterView) -> Iterator[Unassessed]:
    yield from _etcd_options(view)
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
    if view.cluster.packaged:
        yield from _flags_elsewhere(view)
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


def _flags_elsewhere(view: ClusterView) -> Iterator[Unassessed]:
    """As in Ansible's variables, in Terraform, or on the install script's command line."""
    patches = {stage.file for stage in view.builds.stages} if view.built_cluster else set()
    found = view.cluster.packaged
    read = [each for node in found.nodes for each in node.layers] if found else []
    read += [each.address for each in filter(None, [view.packaged.cluster])]
    patches |= {file for each in read for file in view.files_of(each)}
    for file, text, source in view.texts():
        is_read = file in patches or (
            source and not source.kinds.isdisjoint((NODE_CONFIG, "Cluster"))
        )
        if not is_read and "-arg" in text and (match := _PASSES_FLAGS.search(text)):
            yield unassessed(
                "unrecognised-file",
                f"This file sets {match[1]}, but is no config.yaml, so its flags were not checked.",
                "Copy a node's config.yaml into the repository, and write any flags from the "
                "command line into it.",
                Location(file, text.count("\n", 0, match.start()) + 1),
            )
