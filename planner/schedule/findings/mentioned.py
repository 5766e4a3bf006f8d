"""The lines of a script that set the release, which a person has to change at each step."""

from compat.versions import Version
from planner.cluster.view import ClusterView
from planner.model import finding_types
from planner.model.findings import Findings, Location


def report_mentions(view: ClusterView, findings: Findings, step: int, release: Version) -> None:
    for number, each in enumerate(view.cluster.mentions):
        if each.version < release:
            findings.add(
                finding_types.MENTIONED_VERSION,
                "warning",
                f"This step upgrades to {release}, and this line is not patched. If it installs "
                "the nodes, its next run would put the old release back.",
                f"Change the version here to {release} by hand.",
                Location(each.file, each.line, key=str(number)),
                step=step,
                topic=release.text,
            )
