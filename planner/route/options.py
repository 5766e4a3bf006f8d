"""The options of every install of a cluster."""

from collections.abc import Sequence
from functools import cache, partial

from compat.rancher import nearest_release
from compat.records import replace
from compat.versions import Version
from planner.cluster.addons.reconcile import catalog_gap
from planner.cluster.hazards import HazardMatcher
from planner.cluster.identify import ClusterState
from planner.parallel import in_threads
from planner.route.addon_options import AddonOptions
from planner.route.chart_fit import ChartFit
from planner.route.chart_options import ChartOptions


def addon_options(state: ClusterState) -> list[AddonOptions]:
    catalog, target, rancher = state.inputs.catalog, state.inputs.target, state.addons.rancher
    hazards = HazardMatcher(state.view, state.start.distribution, patched=False)
    # Under Rancher's management, the cluster's cert-manager is not the one that Rancher uses.
    is_hosted = bool(rancher and rancher.pins) or not state.start.upgrader.follows_rancher
    today, found = state.start.stop.kubernetes, list[AddonOptions]()
    for each in state.addons.installs:
        requested = target.installs.get(each.id) or state.addons.chart_targets.get(each)
        via = target.via.get(each.id, ())
        avoid = (*target.avoid.get(each.name, ()), *target.avoid.get(each.id, ()))
        if each.is_chart:
            charts = ChartFit(state.view, each, today)
            own = ChartOptions(each, requested, lambda *_: (), charts=charts, kubernetes=[today])
            found.append(replace(own, avoid=avoid, via=via, is_for_charts=True))
            continue
        barred = {
            name
            for name in ((*catalog.rancher, requested, *via) if each.name == "rancher" else ())
            if isinstance(name, Version)
            and (release := nearest_release(catalog.rancher, name))
            and not release.can_get(subscription=target.subscription)
        }
        if catalog_gap(each, has_rancher=bool(rancher)) and not (requested or via):
            barred |= {release.version for release in each.addon.releases}
        found.append(
            AddonOptions(
                each,
                requested,
                cache(partial(hazards.of_release, each.name, each.version)),
                frozenset(barred),
                heeds_rancher=each.addon.is_rancher_chart or is_hosted,
                avoid=avoid,
                via=via,
                is_for_charts=each in state.addons.chart_targets,
            )
        )
    return found


def along(addons: Sequence[AddonOptions], kubernetes: Sequence[Version]) -> list[AddonOptions]:
    """For a route through these releases. The charts at hand are rendered for it, side by side."""
    found = [each.along(kubernetes) for each in addons]
    charts = [each for each in found if isinstance(each, ChartOptions) and each.charts.versions]
    in_threads(ChartOptions.look_ahead, charts)
    return found
