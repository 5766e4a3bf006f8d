"""Say which of a plan's targets get no more fixes, as of the catalog's date."""

from collections.abc import Mapping

from compat.catalog import Catalog
from compat.versions import Version
from planner.model import finding_types
from planner.model.findings import Findings

_PLATFORM = {"kubernetes": "Kubernetes", "rancher": "Rancher"}


def report_ends_of_life(
    catalog: Catalog, targets: Mapping[str, Version], findings: Findings
) -> None:
    """One note each for Kubernetes and Rancher, and one for all add-ons."""
    facts: dict[str, dict[str, str]] = {}
    for id, release in targets.items():
        name = id.partition("@")[0]
        if fact := _ended(catalog, name, release.line):
            product = catalog.addons[name].endoflife if name in catalog.addons else name
            topic = name if name in _PLATFORM else "add-ons"
            facts.setdefault(topic, {})[fact] = f"https://endoflife.date/{product}"
    for topic, sources in facts.items():
        findings.add(
            finding_types.PAST_END_OF_LIFE,
            "note",
            " ".join(sources),
            "Such a version gets no more fixes, not even for security. Plan a further upgrade.",
            topic=topic,
            sources=list(dict.fromkeys(sources.values())),
        )


def _ended(catalog: Catalog, name: str, line: Version) -> str | None:
    ends, target = catalog.ends_of_life(name), f"{_PLATFORM.get(name, name)} {line}"
    if line in ends and ends[line] < catalog.date:
        return f"{target} reached its end of life on {ends[line]}."
    if ends and line < (oldest := min(ends)) and ends[oldest] < catalog.date:
        return f"{target} is older than {oldest}, which reached its end of life on {ends[oldest]}."
    return None
