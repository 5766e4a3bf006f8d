"""The containerd templates among the files of an RKE2 or K3s cluster."""

from compat.graph import Stop
from compat.versions import version
from migrations.packaged.containerd_template import NAME, faults
from planner.cluster.view import ClusterView
from planner.distributions.distribution import Distribution
from planner.distributions.packaged import PackagedDistribution
from planner.files.read import text_or_nothing
from planner.model import finding_types
from planner.model.findings import Findings, Location


def report_templates(
    view: ClusterView,
    findings: Findings,
    distribution: Distribution,
    move: tuple[Stop, Stop],
    step: int | None,
) -> None:
    if not isinstance(distribution, PackagedDistribution):
        return
    files = sorted(e for e in view.repository.texts if ".toml.tmpl" in e and NAME.search(e))
    old, new = (distribution.meant(each.kubernetes) for each in move)
    if not files or "containerd" not in distribution.bundled_names(view.config, new):
        return
    # The bundles of the oldest releases are not on record, and all of those have containerd 1.
    versions = distribution.parts.moves(old, new).get("containerd", (version("1.0"),) * 2)
    for file in files:
        home = NAME.split(file)[0]
        has_v3 = any(NAME.split(each)[:2] == [home, "-v3"] for each in files)
        text = text_or_nothing(view.repository.checkout.root / file)
        for each in faults(file, text, has_v3, distribution.facts.title, *versions):
            findings.add(
                finding_types.CONTAINERD_TEMPLATE,
                each.severity,
                each.message,
                each.remedy,
                Location(file, each.line),
                step=step,
                topic=each.topic,
            )
