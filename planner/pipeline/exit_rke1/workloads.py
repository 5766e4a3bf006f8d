"""Run the rules over the manifests, for a cluster that starts out on the target."""

from collections.abc import Sequence

from compat.records import replace
from migrations.rule import Context, Rule
from migrations.rules import all_rules
from migrations.subjects import CLUSTER_CONFIG
from planner.model.decisions import Decisions
from planner.model.plan import Patch
from planner.route.addon_options import AddonOptions, Platform
from planner.schedule.builder import ScheduleBuilder
from planner.schedule.findings.addons import AddonReport
from planner.schedule.findings.charts import report_charts
from planner.schedule.run_rules import Migration, Timing

_ABOUT_THE_OLD_CLUSTER = ("helm-release-api", "rancher-downstream")
IN_THE_COPY = "That is done in the new cluster's files, and not in yours."


def migrate_workloads(
    work: ScheduleBuilder, addons: Sequence[AddonOptions], context: Context, number: int, id: str
) -> tuple[list[Patch], list[Patch]]:
    """The patches for the repository, and those that were rejected.

    What `rke up` applies is migrated in the working copy alone: the old cluster still needs it.
    """
    view, own = work.view, work.findings.blank()
    history = work.inputs.history
    decisions = Decisions(history.decisions, history.steps, is_unreviewed=view.is_applied_by_rke)
    patches = Migration(view, own, context, _rules(), decisions).run(Timing.AFTER, number, id)
    # An included file that an overlay builds on has to change along with that overlay.
    shared = {patch.change for patch in patches if not view.is_applied_by_rke(patch.file)}
    edited = {patch.file for patch in patches if patch.change in shared}
    edited -= {context.cluster.subject.address.file}
    summaries = {patch.finding: patch.summary for patch in patches}
    for finding in own.entries:
        if finding.file and view.is_applied_by_rke(finding.file) and finding.file not in edited:
            done = f"{summaries.get(finding.id, finding.remedy).rstrip('.')}. {IN_THE_COPY}"
            remedy = done if finding.status == "patched" else finding.remedy
            work.findings.enter(replace(finding, step=1, remedy=remedy))
        else:
            work.findings.enter(finding)
    report_charts(work.view, work.findings, context.after.kubernetes, number)
    _check_installs(work.addon_report, addons, context, number)
    kept = [patch for patch in patches if patch.file in edited]
    made = [patch for patch in kept if patch.change in decisions.made]
    return made, [patch for patch in kept if patch.change not in decisions.made]


def _rules() -> list[Rule]:
    """The translation looks after cluster.yml's own keys."""
    return [
        replace(rule, kinds=[k for k in rule.kinds if k != CLUSTER_CONFIG]) if rule.kinds else rule
        for rule in all_rules().values()
        if rule.kinds != [CLUSTER_CONFIG] and rule.id not in _ABOUT_THE_OLD_CLUSTER
    ]


def _check_installs(
    report: AddonReport, addons: Sequence[AddonOptions], context: Context, number: int
) -> None:
    """Each is installed anew at today's version, which has to work there."""
    platform = Platform(context.after.kubernetes)
    others = [options for options in addons if options.installed.id != "rancher"]
    for options in others:
        report.stands(number, options, options.installed.version, platform)
        report.exposed(number, options, options.installed.version, platform, is_new=False)
    report.finish(others, end=None)
