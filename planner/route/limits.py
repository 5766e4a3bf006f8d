"""A limit that an install runs into, in words."""

from collections.abc import Sequence

from compat.versions import Version, version
from planner.cluster.addons.installed import InstalledAddon, spoken
from planner.route.addon_options import Fit, Platform

_LIMITS = {
    "hard": "works with",
    "chart": "has a chart that installs on",
    "catalog": "is listed by Rancher for",
    "manifest": "has a stock manifest for",
    "supported": "is supported on",
    "tested": "is tested on",
}


def limit_of(installed: InstalledAddon, release: Version, fit: Fit) -> tuple[str, Sequence[str]]:
    """The fact that a fit falls foul of, as half a sentence, and its sources."""
    name, window = spoken(installed.id, release), fit.limit or (None if fit.rancher else fit.doubt)
    if fit.cause:
        return f"With your values, {name} {fit.cause}", ()
    if window and installed.is_chart:
        return f"The kubeVersion of {name} is {window.span}", ()
    if window:
        return f"{name} {_LIMITS[window.kind]} Kubernetes {window.span}", window.sources
    if fit.rancher:
        is_listed = any(version(f"2.{minor}.0") in fit.rancher for minor in range(30))
        how = (
            f"is made for Rancher {fit.rancher}"
            if is_listed
            else "is withdrawn from Rancher's catalog"
        )
        return f"{name} {how}", installed.addon.sources
    if fit.is_vouched:
        return f"The newest Kubernetes that {name} supports is not known", installed.addon.sources
    return f"{name} has no known support range", installed.addon.sources


def met_by(fit: Fit, platform: Platform) -> tuple[str, Version]:
    """What a release does not fit: Rancher or Kubernetes, with its version."""
    if fit.rancher and platform.rancher and not fit.limit:
        return "rancher", platform.rancher
    return "Kubernetes", platform.kubernetes.line


def met_on(fit: Fit, platform: Platform) -> str:
    return spoken(*met_by(fit, platform))
