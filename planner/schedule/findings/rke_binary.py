"""What an operator has to know about the `rke` binary that a step uses."""

from compat.graph import Pairing, Stop, pairing
from migrations.wording import listed
from planner.cluster.hazards import HazardMatcher
from planner.model import finding_types
from planner.model.findings import Findings
from planner.route.kubernetes import KubernetesSearch

LIST_VERSIONS = "rke config --list-version --all"


def report_pairing(
    findings: Findings, search: KubernetesSearch, step: int, before: Stop, after: Stop
) -> None:
    paired, topic = pairing(search.catalog, after), f"{after.rke} {after.kubernetes}"
    if paired is Pairing.INFERRED:
        findings.add(
            finding_types.INFERRED_PAIRING,
            "warning",
            f"RKE {after.rke} probably supports {after.kubernetes}, but this is not confirmed.",
            f"Before the step, check with that binary: `{LIST_VERSIONS}`.",
            step=step,
            topic=topic,
        )
    elif paired is Pairing.ACCEPTED:
        assert after.rke
        offers = search.catalog.releases[after.rke].offers
        same_line = [offer for offer in offers if offer.line == after.kubernetes.line]
        findings.add(
            finding_types.UNLISTED_PAIRING,
            "note" if same_line else "warning",
            f"RKE {after.rke} accepts {after.kubernetes}, but does not list it.",
            f"That RKE release lists {listed(same_line or offers)}.",
            step=step,
            topic=topic,
        )
    if before.rke != after.rke and not search.knows(after.rke, before.kubernetes):
        findings.add(
            finding_types.UNKNOWN_TO_BINARY,
            "warning",
            f"RKE {after.rke} does not know {before.kubernetes}, from which this step starts, and "
            "no other RKE release on the way does. RKE validates the previous configuration too.",
            "Try this step on a copy of the cluster first.",
            step=step,
            topic=topic,
        )


def report_docker(findings: Findings, step: int, stop: Stop, hazards: HazardMatcher) -> None:
    assert stop.rke
    for host in hazards.refused_hosts(stop):
        accepted = (
            hazards.config.catalog.releases[stop.rke].docker[stop.kubernetes.line.text].split()
        )
        findings.add(
            finding_types.DOCKER_VERSION,
            "blocker",
            f"Docker is {host.facts['docker'].value} on {host.name}, and RKE {stop.rke} refuses "
            f"that version for Kubernetes {stop.kubernetes.line}.",
            f"Install a Docker version that RKE supports (the newest is {accepted[-1]}), or run "
            "every rke command from here on with --ignore-docker-version.",
            host.facts["docker"].place,
            step=step,
            topic=host.name,
        )
