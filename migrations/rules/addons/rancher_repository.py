"""The chart repository that Rancher is installed from."""

import re
from collections.abc import Iterator
from typing import get_args

from compat.hazards import Severity
from compat.rancher import CHART_REPOSITORIES, ChartRepository, RancherRelease, nearest_release
from migrations.rule import Context, Problem, at, installed, rule
from migrations.subjects import Subject

_ADDRESS = re.compile(
    r"(?:https?://)?(?:releases|charts)\.rancher\.com(?::443)?/server-charts/(\w+)/*", re.IGNORECASE
)
_NAME = re.compile(r"(?:@|alias:)?rancher-(\w+)")


@rule(
    "rancher-chart-repository",
    kinds=None,
    among=installed("rancher"),
    due=at(),
    components=["rancher"],
    versions="every Rancher release",
    sources=[
        "https://github.com/rancher/rancher-product-docs/blob/8b3996c83bb7/community-docs/v2.14/"
        "modules/ROOT/pages/getting-started/installation-and-upgrade/resources/"
        "choose-a-rancher-version.adoc",
        "https://github.com/rancher/rancher/issues/48244",
    ],
)
def rancher_chart_repository(subject: Subject, context: Context) -> Iterator[Problem]:
    """The chart repository does not have the Rancher release that a step needs.

    rancher-latest holds the community releases, and rancher-stable those that were promoted. The
    late patch releases of a minor version are only in Rancher Prime's repository, and rancher-alpha
    has only previews. With a version that its repository lacks, Helm cannot upgrade the release.
    """
    for rancher in context.deployed("rancher"):
        release = nearest_release(context.catalog.rancher, rancher.version)
        if not release or rancher.previous == rancher.version:
            continue
        for pin in rancher.releases:
            is_here = pin.declared.address == subject.address and not pin.chart.directory
            if is_here and (found := _finding(pin.chart.repository, release)):
                topic = f"{release.version} {pin.chart.repository}"
                yield Problem(pin.declared.within(subject), *found, topic=topic)


def _finding(source: str, release: RancherRelease) -> tuple[Severity, str, str] | None:
    number = release.version.text.removeprefix("v")
    by_address = _ADDRESS.fullmatch(source)
    match = by_address or _NAME.fullmatch(source)
    repository: ChartRepository | None
    repository = next((r for r in get_args(ChartRepository) if match and match[1] == r), None)
    is_held = release.is_in(repository) if repository else None
    if is_held:
        return None
    others = [each for each in CHART_REPOSITORIES if each != repository]
    sure = [each for each in others if release.is_in(each)]
    possible = [each for each in others if release.is_in(each) is None]
    # A public release that no index has shown is in latest before it is in stable.
    best = next(iter(sure or sorted(possible)), None)
    switch = f"take the chart from {CHART_REPOSITORIES[best]}" if best else "take another release"
    edition = ", which is for Rancher Prime only" if release.needs_subscription else ""
    named = f"The chart repository {source}" if source else "The chart's repository"
    if is_held is None:
        return (
            "warning" if repository or edition else "note",
            f"{named} may not have Rancher {number}{edition}.",
            f"Look for that version there before this step. If it is missing, {switch}.",
        )
    if not by_address:
        return (
            "warning",
            f"If {source} is Rancher's {repository} repository, it does not have Rancher "
            f"{number}{edition}.",
            f"Check its URL. If it is that repository, {switch} before this step.",
        )
    remedy = f"Before this step, {switch}."
    if repository == "alpha":
        remedy += " Rancher does not support an upgrade from an alpha release."
    return (
        "blocker",
        f"{named} does not have Rancher {number}{edition}, so Helm cannot upgrade the release.",
        remedy,
    )
