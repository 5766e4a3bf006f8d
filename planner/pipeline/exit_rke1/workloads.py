"""Run the rules over the manifests, for a cluster that starts out on the target."""

from collections.abc import Sequence

from compat.records import replace
from migrations.rule import Context, Rule
from migrations.rules import all_rules
from migrations.subjects import CLUSTER_CONFIG
from planner.model.decisions import Decision, Decisions
from planner.model.plan import Patch, Step
from planner.pipeline.survey import Survey
from planner.route.addon_options import Platform
from planner.schedule.findings.addons import AddonReport
from planner.schedule.findings.files import report_charts
from planner.schedule.run_rules import Migration, Timing

_ABOUT_THE_OLD_CLUSTER = ("helm-release-api", "rancher-downstream")
IN_THE_COPY = "That is done in the new cluster's files, and not in yours."


def migrate_workloads(
    survey: Survey,
    context: Context,
    number: int,
    id: str,
    decisions: Sequence[Decision],
    finished: Sequence[Step],
) -> tuple[list[Patch], list[Patch]]:
    """The patches for the repository, and those that were rejected.

    What `rke up` applies is migrated in the workspace alone: the old cluster still needs it.
    """
    view, own = survey.view, survey.findings.blank()
    verdicts = Decisions(decisions, finished, is_unreviewed=view.is_applied_by_rke)
    patches = Migration(view, own, context, _rules(), verdicts).run(Timing.AFTER, number, id)
    # An included file that an overlay builds on has to change along with that overlay.
    shared = {patch.change for patch in patches if not view.is_applied_by_rke(patch.file)}
    edited = {patch.file for patch in patches if patch.change in shared}
    edited -= {context.cluster.subject.address.file}
    summaries = {patch.finding: patch.summary for patch in patches}
    for finding in own.entries:
        if finding.file and view.is_applied_by_rke(finding.file) and finding.file not in edited:
            done = f"{summaries.get(finding.id, finding.remedy).rstrip('.')}. {IN_THE_COPY}"
            remedy = done if finding.status == "patched" else finding.remedy
            survey.findings.enter(replace(finding, step=1, remedy=remedy))
        else:
            survey.findings.enter(finding)
    report_charts(survey.view, survey.findings, context.after.kubernetes, number)
    _check_installs(survey, context, number)
    kept = [patch for patch in patches if patch.file in edited]
    made = [patch for patch in kept if patch.change in verdicts.made]
    return made, [patch for patch in kept if patch.change not in verdicts.made]


def _rules() -> list[Rule]:
    """The translation looks after cluster.yml's own keys."""
    return [
        replace(rule, kinds=[k for k in rule.kinds if k != CLUSTER_CONFIG]) if rule.kinds else rule
        for rule in all_rules().values()
        if rule.kinds != [CLUSTER_CONFIG] and rule.id not in _ABOUT_THE_OLD_CLUSTER
    ]


def _check_installs(survey: Survey, context: Context, number: int) -> None:
    """Each is installed anew at today's version, which has to work there."""
    report = AddonReport(survey.view, survey.findings, survey.request)
    platform = Platform(context.after.kubernetes)
    addon_options = [
        options for options in survey.addon_options if options.installed.id != "rancher"
    ]
    for options in addon_options:
        report.stands(number, options, options.installed.version, platform)
        report.exposed(number, options, options.installed.version, platform, is_new=False)
    report.finish(addon_options, end=None)
