"""Values of the Rancher chart, and of the charts that Rancher publishes."""

from collections.abc import Iterator

from compat.versions import Range
from migrations.chart_values import ChartValues
from migrations.deployed import Deployed
from migrations.rule import ANY_VERSION, Context, Fix, Problem, at, installed, rule
from migrations.subjects import Subject
from migrations.wording import is_placeholder

_FIRST_WITH_SWITCH = {
    "rancher": "2.7.2",
    "rancher-backup": "102.0",
    "rancher-gatekeeper": "102.0",
    "rancher-istio": "102.0",
    "rancher-logging": "102.0",
    "rancher-monitoring": "102.0",
}
_ON_BY_DEFAULT = Range(">=2.7.2 <=2.7.4")
_SWITCH = "global.cattle.psp.enabled"


@rule(
    "rancher-psp-value",
    kinds=None,
    among=installed(*_FIRST_WITH_SWITCH),
    due=at("1.25"),
    components=list(_FIRST_WITH_SWITCH),
    versions="1.25, with Rancher from 2.7.2 or its charts from 102.0.0",
    sources=[
        "https://github.com/rancher/rancher/issues/41295",
        "https://github.com/rancher/charts/blob/489a32213dd1/charts/rancher-monitoring/"
        "102.0.0+up40.1.2/app-README.md",
    ],
)
def rancher_psp_value(subject: Subject, context: Context) -> Iterator[Problem]:
    """A Rancher chart still creates PodSecurityPolicies on a cluster without that API.

    The chart fails to render, and Helm can neither upgrade nor remove a release that holds one.
    Rancher 2.7.2 to 2.7.4 have global.cattle.psp.enabled on unless told otherwise. The patch turns
    it off, before the upgrade to 1.25 if the chart already has that value.
    """
    if not context.reaches("1.25"):
        return
    for component, first in _FIRST_WITH_SWITCH.items():
        for deployed in context.deployed(component):
            for values in context.values_of(deployed, subject) if deployed.reaches(first) else ():
                yield from _turn_off(values, deployed, context)


def _turn_off(values: ChartValues, deployed: Deployed, context: Context) -> Iterator[Problem]:
    switch = values.at(*_SWITCH.split("."))
    is_default = deployed.component == "rancher" and deployed.version in _ON_BY_DEFAULT
    chart, is_move = f"The chart {deployed.component}", context.crosses("1.25")
    remedy = f"Set {_SWITCH} to false"
    remedy += ", and upgrade the release before the cluster." if is_move else "."
    if is_placeholder(switch.text):
        message = f"{chart} fails on 1.25 if the templated value of {_SWITCH} turns it on."
        yield Problem(switch, "warning", message, remedy)
    # To a template the string "false" is true as well.
    elif switch.value or (switch.value is None and is_default):
        draft = switch.draft().set(False)
        fix = Fix(f"Set {_SWITCH} to false", "none", [draft], ANY_VERSION if is_move else None)
        how = "" if switch.value else " by default"
        message = f"{chart} has {_SWITCH} on{how}, and 1.25 has no PodSecurityPolicy."
        yield Problem(switch if switch.exists else values.home, "blocker", message, remedy, fix)
    elif switch.value is None and is_move and not values.is_whole:
        message = f"{chart} takes values from elsewhere too, which may turn {_SWITCH} on."
        yield Problem(values.home, "warning", message, f"If they do: {remedy}")
