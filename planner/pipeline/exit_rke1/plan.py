"""From a request to the plan for leaving RKE1, and the files that go with it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from compat.graph import UNKNOWN, Stop
from compat.records import replace
from compat.versions import version
from migrations.documents.values import pointer
from migrations.rke1.config import ClusterConfig
from migrations.rke1_to_rke2.blueprint import Blueprint
from migrations.rke1_to_rke2.translate import account_for_rancher, translate
from migrations.subjects import RANCHER_SETTINGS
from planner.apply.plan_directory import require_same_files, write_plan
from planner.cluster.addons.reconcile import deployed
from planner.cluster.current_version import NoVersionError, Start, find_start
from planner.distributions.rke1 import Rke1
from planner.distributions.rke2 import Rke2
from planner.errors import UpgradePlanError
from planner.files.git import tracked_in
from planner.model.connection import CURRENT_CONTEXT
from planner.model.decisions import Decision
from planner.model.plan import Install, Key, Move, Plan, Step, files_of
from planner.on_progress import OnProgress, silent
from planner.pipeline.exit_rke1 import commands
from planner.pipeline.exit_rke1.addons import copied_addons
from planner.pipeline.exit_rke1.choose_release import Chooser
from planner.pipeline.exit_rke1.findings import (
    report_free_text,
    report_new_cluster,
    report_translation,
)
from planner.pipeline.exit_rke1.hosts import check_hosts
from planner.pipeline.exit_rke1.move_data import Moving
from planner.pipeline.exit_rke1.node_files import NewFiles
from planner.pipeline.exit_rke1.steps import Steps
from planner.pipeline.exit_rke1.workloads import migrate_workloads
from planner.pipeline.mask_addresses import publishable
from planner.pipeline.survey import Survey
from planner.request.options import Asked
from planner.request.versions import ToVersions
from planner.upgraders.install_script import InstallScript
from planner.upgraders.rancher import Rancher
from planner.upgraders.rke_binary import RkeBinary

_MOVE = "move-workloads"


class Exit(NamedTuple):
    plan: Plan
    files: NewFiles


def write_exit(asked: Asked, out: Path | None, on_progress: OnProgress = silent) -> Plan:
    with_secrets = asked.request.with_secrets
    if with_secrets and out is None:
        raise UpgradePlanError("--with-secrets puts secrets into files. Say where: --out DIR.")
    plan, files = make_exit(Survey(asked.request, asked.root, asked.stdin, on_progress))
    if out is None:
        return plan
    contents = files.contents(with_secrets=with_secrets)
    if with_secrets and (tracked := tracked_in(out, contents)):
        raise UpgradePlanError(
            f"--with-secrets: git tracks {out / tracked[0]}, so the next commit would take the "
            "secrets in. Choose a directory outside the repository."
        )
    return write_plan(plan, out, asked.root, contents)


def make_exit(
    survey: Survey,
    finished: Sequence[Step] = (),
    earlier: Sequence[Install] = (),
    decisions: Sequence[Decision] = (),
) -> Exit:
    request = survey.request
    view, config, target = survey.view, survey.view.config, survey.target
    start = _begin(survey, earlier)
    check_hosts(request.hosts, config)
    today = start.stop.kubernetes if start.claims else None
    rancher = next(
        (each.installed for each in survey.addon_options if each.installed.id == "rancher"), None
    )
    chooser = Chooser(
        survey.catalog,
        survey.findings,
        today,
        rancher.version if rancher else None,
        is_managed=config.is_rancher_form,
        subscription=request.subscription,
    )
    if finished:  # the cluster is built
        release = version(finished[0].state["kubernetes"])
    else:
        release = chooser.release_for(target if request.to else ToVersions(None))

    survey.on_progress("Translating the cluster config")
    addons = [
        deployed(c.installed, c.installed.version, c.installed.version)
        for c in survey.addon_options
    ]
    there = Stop(release)
    context = view.context_of(
        Start(Rke2(survey.catalog), InstallScript(), there, ()), there, there, addons, stays=True
    )
    new = Blueprint(config, release, today, request.hosts)
    problems = translate(new, context)

    survey.on_progress("Migrating the manifests")
    number = max(2, len(finished) + 1)
    move_id = _MOVE if number == 2 else f"{_MOVE}-{number}"
    made, rejected = migrate_workloads(survey, context, number, move_id, decisions, finished)
    files = NewFiles(new, copied_addons(new, view, survey.repository.included, survey.root))
    keys = tuple(_keys(survey, new, config))
    summary = files.summary(with_secrets=request.with_secrets)
    report_translation(survey, new, problems)

    steps = Steps(survey, release, chooser.rancher, finished)
    moves = (Move("kubernetes", today.text if today else None, release.text),)
    steps.add("build", f"Build RKE2 {release}", commands.build(new, summary), moves=moves)
    touched = files_of(made)
    moving = Moving(
        [each.installed for each in survey.addon_options], is_provisioned=config.is_rancher_form
    )
    if made or rejected or number == 2:
        switches = survey.syncing.switches_for(touched, CURRENT_CONTEXT)
        run = commands.move_workloads(touched, switches, moving.restores() if number == 2 else ())
        steps.add(move_id, "Move the workloads", run, patches=made, rejected=rejected)
    steps.add("cut-over", "Cut over", commands.cut_over(moving))
    steps.add(
        "retire", "Retire the old cluster", commands.retire(new, chooser.rancher), reversible=False
    )
    report_new_cluster(survey, new, summary, number if made else None)
    if not request.with_secrets:
        report_free_text(survey, files.free_text())

    plan = survey.result(start, reached=chooser.reached, target=steps.state, steps=steps.laid)
    return Exit(publishable(replace(plan, keys=keys, new_cluster=summary)), files)


def exit_again(
    plan: Plan, survey: Survey, finished: Sequence[Step], decisions: Sequence[Decision]
) -> Plan:
    """The rest of a plan, by today's files."""
    now = make_exit(survey, finished, plan.installs, decisions).plan
    if not finished:
        require_same_files(plan, now)
    return now


def _begin(survey: Survey, earlier: Sequence[Install]) -> Start:
    """The old cluster's version is good to know, but a new cluster does not start from it."""
    source, config, target = survey.repository.config, survey.view.config, survey.target
    if source is None:
        raise UpgradePlanError(
            "exit translates an RKE1 cluster's config, and there is none here. Give a PATH that "
            "holds cluster.yml, or the cluster's YAML from Rancher."
        )
    if source.is_encrypted:
        raise UpgradePlanError(f"{source.file} is encrypted. Run this on a decrypted copy.")
    if survey.stated.kubernetes and survey.stated.kubernetes.is_rke2:
        raise UpgradePlanError(
            f"--from {survey.stated.kubernetes}: that is RKE2 already. For exit, --from is the old "
            "cluster's version, and --to the new one's."
        )
    if others := sorted(survey.request.to.keys() - {"kubernetes", "rancher"}):
        raise UpgradePlanError(
            f"--to {others[0]}: exit chooses only RKE2's version, and the Rancher to go with it. "
            "Move anything else with a plan of its own, before or after."
        )
    survey.target = replace(target, kubernetes=None)
    try:
        start = find_start(survey.evidence(), config, survey.stated, survey.target)
    except NoVersionError:
        upgrader = Rancher() if config.is_rancher_form else RkeBinary()
        start = Start(Rke1(survey.catalog), upgrader, Stop(UNKNOWN), ())
    survey.stand_at(start, {}, earlier, step=1)
    return start


def _keys(survey: Survey, new: Blueprint, config: ClusterConfig) -> Iterator[Key]:
    home = config.subject.address.item
    for path, entry in new.account.close(config):
        yield Key(pointer(home + path), *entry)
    for settings in survey.view.subjects.get(RANCHER_SETTINGS, ()):
        for path, entry in account_for_rancher(new, settings):
            yield Key(pointer(path), *entry)
