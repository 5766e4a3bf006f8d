"""One check for all the clusters. A finding in a file that they share is reported once."""

from collections.abc import Callable

from planner.cluster.estate.estate import Estate
from planner.cluster.view import ClusterView
from planner.errors import UpgradePlanError
from planner.pipeline.checked import Checked
from planner.pipeline.estate.findings import joint_id, not_planned
from planner.pipeline.estate.plan import as_one, rows_of
from planner.pipeline.mask_addresses import publishable


def check_all(estate: Estate, check_of: Callable[[ClusterView], Checked]) -> Checked:
    results: dict[str, Checked] = {}
    failures = {name: e for name, e in estate.failures.items() if name not in estate.views}
    for number, (name, view) in enumerate(estate.views.items()):
        estate.inputs.on_progress(f"Checking cluster {number + 1} of {len(estate.views)}: {name}")
        try:
            results[name] = check_of(view)
        except UpgradePlanError as error:
            failures[name] = estate.failures.get(name, error)
    parts = {name: each.plan for name, each in results.items()}
    found = [(name, each) for name, part in parts.items() for each in part.findings]
    found += not_planned(estate, failures)
    patches = {
        joint_id(each, name): results[name].patches[each.id]
        for name, each in found
        if name in results and each.id in results[name].patches
    }
    plan = as_one(estate, parts, rows_of(estate, parts, failures), found)
    return Checked(publishable(plan), patches)
