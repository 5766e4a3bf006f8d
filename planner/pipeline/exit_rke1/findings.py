"""What an operator has to know about the new cluster's files."""

from collections.abc import Mapping, Sequence

from compat.grouping import grouped
from migrations.rke1_to_rke2.blueprint import Blueprint
from migrations.rule import Problem, Rule
from migrations.wording import counted, listed
from planner.cluster.addons.installed import InstalledAddon
from planner.model import finding_types
from planner.model.findings import NOWHERE
from planner.model.plan import NewCluster
from planner.pipeline.exit_rke1.workloads import IN_THE_COPY
from planner.request.versions import to_options
from planner.schedule.builder import ScheduleBuilder


def report_translation(
    work: ScheduleBuilder, new: Blueprint, problems: Sequence[tuple[Rule, Problem]]
) -> None:
    location_of = work.view.location_of
    for rule, problem in problems:
        work.findings.add(
            rule,
            problem.severity,
            problem.message,
            f"{problem.fix.summary}. {IN_THE_COPY}" if problem.fix else problem.remedy,
            location_of(problem.at),
            step=1,
            topic=problem.topic,
            status="patched" if problem.fix else "manual",
            sources=problem.sources,
        )
    for remark in new.account.remarks:
        work.findings.add(
            finding_types.RKE2_LEFT if remark.is_left else finding_types.RKE2_DIFFERS,
            remark.severity,
            remark.message,
            remark.remedy,
            location_of(remark.at) if remark.at else NOWHERE,
            step=2 if remark.at and remark.at.subject.is_object else 1,
            topic=remark.message,
        )


def check_ranchers_home(new: Blueprint, rancher: InstalledAddon | None) -> None:
    if rancher and (rancher.pins or rancher.seen_in) and not new.config.is_rancher_form:
        new.account.remark(
            None,
            "blocker",
            "Rancher seems to run on the old cluster, and cannot move to one that it provisions.",
            "If it does, run `exit` without --rancher-cluster. That plan moves Rancher too.",
        )


def report_free_text(work: ScheduleBuilder, by_file: Mapping[str, Sequence[str]]) -> None:
    """One finding for all the files, and one mention for those that hold the same."""
    if alike := grouped((listed(sorts), path) for path, sorts in by_file.items()):
        places = "; ".join(f"{sorts} in {listed(paths)}" for sorts, paths in alike.items())
        work.findings.add(
            finding_types.RKE2_PLACEHOLDERS,
            "warning",
            f"Some text was copied as it is, and a secret in it may have no placeholder: {places}.",
            f"Read {'these files' if len(by_file) > 1 else 'that file'} before you commit the new "
            "cluster's files, and take out any password or token.",
            step=1,
            topic="free text",
        )


def report_new_cluster(
    work: ScheduleBuilder, new: Blueprint, files: NewCluster, patched_step: int | None
) -> None:
    findings, catalog, minor = work.findings, work.inputs.catalog, new.release.line
    findings.add(
        finding_types.RKE2_UNPROVEN,
        "note",
        "These files follow the source code of RKE and RKE2, but have not been tested on a "
        "cluster.",
        "Build the new cluster well before you need it, and go through this step's checks.",
        step=1,
    )
    if names := [each.name for each in files.placeholders]:
        findings.add(
            finding_types.RKE2_PLACEHOLDERS,
            "warning",
            f"The files have {counted(len(names), 'placeholder')}: {listed(names, most=4)}.",
            "Fill them in before RKE2 first starts. The runbook says where to get each value.",
            step=1,
        )
    read_at = catalog.rke2.read_at[minor]
    first = next(iter(catalog.rke2.read_at))
    keys = {key for node in new.nodes for key in node.config}
    recent = sorted(key for key in keys if not catalog.rke2.takes("server", key, first))
    if recent and new.release.core < read_at.core:
        findings.add(
            finding_types.RKE2_UNPROVEN,
            "warning",
            f"The catalog has the config keys of RKE2 {read_at}, and {new.release} may lack "
            f"{listed(recent)}.",
            f"Look for them in `rke2 server --help`, or take the newest release: "
            f"{to_options(work.inputs.request, 'kubernetes', minor)}.",
            step=1,
            topic="keys",
        )
    where = "the Cluster object" if new.rancher_cluster else "config.yaml"
    if minor > catalog.options.last_for_flags and any(key.endswith("-arg") for key in keys):
        findings.add(
            finding_types.RKE2_UNPROVEN,
            "warning",
            f"The components' flags are known only up to {catalog.options.last_for_flags}.",
            f"Compare the flags in {where} with the release notes up to {minor}.",
            step=1,
            topic="flags",
        )
    if patched_step:
        findings.add(
            finding_types.RKE2_SHARED_FILES,
            "blocker" if work.controllers.all else "warning",
            "This step's patches are for the new cluster, and can break workloads in the old one.",
            "Keep the old cluster from getting them: use a branch that it does not sync, or "
            "suspend its sync.",
            step=patched_step,
        )
