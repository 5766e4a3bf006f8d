"""A cluster as the files and the settings show it, before anything is known of what it runs."""

import re
from collections.abc import Iterable, Mapping

from msgspec import Struct

from migrations.subjects import Field
from planner.request.settings import Settings
from planner.upgraders.upgrader import Declaration

_EARLY = re.compile(r"(?<![a-z])(dev|develop|development|test|testing|staging)(?![a-z])")


class ListedCluster(Struct, eq=False):
    name: str
    files: set[str] = set()
    """Those that it receives."""
    own: set[str] = set()
    """Those that declare or describe it. A Cluster object's file is received by Rancher's."""
    config: str | None = None
    """Its RKE config: a file, or a name in Terraform."""
    declarations: list[Declaration] = []
    labels: Mapping[str, str] | None = None
    """None where the files do not have its Cluster object."""
    workspace: str | None = None
    """The namespace of that object."""
    is_named_here: bool = False
    """Whether its name is made up, since its own is missing or is another cluster's too."""
    is_managed: bool = False
    """By Rancher."""
    is_synced: bool = False
    """Whether a controller says what it receives."""
    has_paths: bool = False
    """Whether the settings say that."""

    def stage(self, settings: Settings) -> int:
        """One without a stage of its own goes before all or after all."""
        table = settings.clusters.get(self.name)
        if table and table.stage is not None:
            return table.stage
        labels = self.labels or {}
        words = [labels[key] for key in ("env", "environment") if key in labels]
        is_early = any(_EARLY.search(each.lower()) for each in (self.name, *words))
        return 0 if is_early else settings.last_stage + 1


def may_match(selector: Field, labels: Mapping[str, str] | None, known: Iterable[str]) -> bool:
    """A key that is not among the `known` ones may be set outside the files, as Rancher's are."""
    if labels is None:
        return True
    keys = set(known)
    wanted = [(str(each.key), "In", [each.text]) for each in selector["matchLabels"].entries()]
    wanted += [
        (each["key"].text, each["operator"].text, each["values"].words())
        for each in selector["matchExpressions"].items()
    ]
    return all(
        (labels.get(key) in values if operator.endswith("In") else key in labels)
        != (operator in ("NotIn", "DoesNotExist"))
        for key, operator, values in wanted
        if key in keys
    )
