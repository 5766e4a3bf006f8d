"""What to say of a move that brings a new minor of the embedded etcd."""

from compat.packaged import EtcdStop, PackagedFacts
from compat.versions import Version
from migrations.packaged.config import PackagedConfig
from planner.model import finding_types
from planner.model.findings import Findings


def requirement(rule: EtcdStop) -> str:
    needs = f"etcd {rule.needs.core} or a later patch"
    return f"The cluster has to run {needs} first. Otherwise, {rule.risk}."


def if_not_embedded(facts: PackagedFacts, config: PackagedConfig) -> str:
    if config.words("datastore-endpoint"):
        return (
            "Only some of the servers' configs set `datastore-endpoint`, so embedded etcd is "
            "assumed. With an external database this does not apply: set that key in each of them."
        )
    return (
        "No file shows this cluster's datastore, so embedded etcd is assumed. With SQLite or an "
        f"external database this does not apply: add the servers' config as etc/rancher/"
        f"{facts.name}/config.yaml to show that, with placeholders for its secrets."
    )


def report_crossing(
    findings: Findings, step: int, facts: PackagedFacts, old: Version, new: Version, doubt: str
) -> None:
    if not (rule := facts.etcd_crossing(old, new)):
        return
    is_unsure = facts.skips_etcd_stop(old, new) is not False
    remedy = f"{old} has such an etcd. Check that every server runs {old} before this step."
    if is_unsure:
        remedy = (
            f"The etcd version depends on which patch release of {old.line} the cluster runs. "
            "Pass it with --from kubernetes=VERSION, and the plan adds a stop if one is needed."
        )
    findings.add(
        finding_types.ETCD_STOP,
        "blocker" if is_unsure else "warning",
        f"{facts.title} {new} has etcd {rule.before}. {requirement(rule)}",
        " ".join(filter(None, [remedy, rule.advice, doubt])),
        step=step,
        topic=rule.before.text,
        sources=rule.sources,
    )
