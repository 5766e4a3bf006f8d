"""The schedule of the move to a new RKE2 cluster, and that cluster's files."""

from collections.abc import Iterator

from compat.graph import Stop
from compat.records import replace
from compat.versions import version
from migrations.documents.values import pointer
from migrations.rke1_to_rke2.blueprint import Blueprint
from migrations.rke1_to_rke2.for_rancher import name_the_objects_places
from migrations.rke1_to_rke2.translate import account_for_rancher, translate
from migrations.subjects import RANCHER_SETTINGS
from planner.cluster.addons.installed import deployed
from planner.cluster.current_version import Start
from planner.cluster.identify import ClusterState
from planner.cluster.view import ClusterView
from planner.distributions.distribution import Distribution
from planner.distributions.packaged import Rke2
from planner.files.stored_plans import RETIRE
from planner.model.connection import CURRENT_CONTEXT
from planner.model.plan import Key, Move, files_of
from planner.pipeline.exit_rke1 import commands
from planner.pipeline.exit_rke1.addons import copied_addons
from planner.pipeline.exit_rke1.choose_release import Chooser
from planner.pipeline.exit_rke1.findings import (
    check_ranchers_home,
    report_free_text,
    report_new_cluster,
    report_translation,
)
from planner.pipeline.exit_rke1.hosts import check_hosts
from planner.pipeline.exit_rke1.move_data import Moving
from planner.pipeline.exit_rke1.node_files import NewFiles
from planner.pipeline.exit_rke1.steps import Steps
from planner.pipeline.exit_rke1.traefik import TraefikFromTheStart
from planner.pipeline.exit_rke1.workloads import migrate_workloads
from planner.request.versions import ToVersions
from planner.route.options import addon_options
from planner.schedule.builder import Schedule, ScheduleBuilder
from planner.upgraders.install_script import InstallScript
from planner.upgraders.upgrader import Upgrader

_MOVE = "move-workloads"


def schedule_exit(state: ClusterState) -> tuple[Schedule, tuple[Key, ...], NewFiles]:
    work, inputs, start = ScheduleBuilder(state), state.inputs, state.start
    view, config, request, target = work.view, work.view.config, inputs.request, inputs.target
    finished, rancher, installs = inputs.history.steps, state.addons.rancher, state.addons.installs
    check_hosts(request.hosts, config)
    today, options = start.stop.kubernetes if start.claims else None, addon_options(state)
    chooser = Chooser(
        inputs.catalog,
        work.findings,
        today,
        rancher.version if rancher else None,
        is_managed=config.is_rancher_form,
        subscription=request.subscription,
        provisions=bool(request.rancher_cluster),
    )
    if finished:  # the cluster is built
        release = version(finished[0].state["kubernetes"])
    else:
        release = chooser.release_for(target if request.to else ToVersions(None))

    inputs.on_progress("Translating the cluster config")
    addons = [deployed(each, each.version, each.version) for each in installs]
    there = Start(Rke2(inputs.catalog), InstallScript(), Stop(release), ())
    context = view.context_of(there, there.stop, there.stop, addons, stays=True)
    new = Blueprint(config, release, today, request.hosts, request.rancher_cluster)
    traefik = TraefikFromTheStart(state, work, release) if request.replace else None
    problems = translate(new, context, traefik.swap if traefik else None)

    inputs.on_progress("Migrating the manifests")
    number = max(2, len(finished) + 1)
    move_id = _MOVE if number == 2 else f"{_MOVE}-{number}"
    made, rejected = migrate_workloads(work, options, context, number, move_id)
    files = NewFiles(new, copied_addons(new, view), request.with_secrets, chooser.rancher)
    if new.rancher_cluster:
        check_ranchers_home(new, rancher)
        name_the_objects_places(new)
    keys = tuple(_keys(view, new))
    report_translation(work, new, problems)

    steps = Steps(state, options, release)
    moves = (Move("kubernetes", today.text if today else None, release.text),)
    steps.add("build", f"Build RKE2 {release}", commands.build(new, files.summary), moves=moves)
    touched = files_of(made)
    moving = Moving(installs, is_provisioned=config.is_rancher_form or bool(new.rancher_cluster))
    if made or rejected or number == 2:
        switches = work.controllers.switches_for(touched, CURRENT_CONTEXT)
        restores = moving.restores() if number == 2 else ()
        run = commands.move_workloads(new, touched, switches, restores)
        steps.add(move_id, "Move the workloads", run, patches=made, rejected=rejected)
    steps.add("cut-over", "Cut over", commands.cut_over(moving))
    steps.add(
        RETIRE, "Retire the old cluster", commands.retire(new, chooser.rancher), reversible=False
    )
    report_new_cluster(work, new, files.summary, number if made else None)
    if not request.with_secrets:
        report_free_text(work, files.free_text())

    no_rke = replace(start, distribution=Distribution(inputs.catalog), upgrader=Upgrader())
    schedule = work.build(steps.state, steps.all, reached=chooser.reached, judged_as=no_rke)
    return traefik.account.added_to(schedule) if traefik else schedule, keys, files


def _keys(view: ClusterView, new: Blueprint) -> Iterator[Key]:
    home = view.config.subject.address.item
    for path, entry in new.account.close(view.config):
        yield Key(pointer(home + path), *entry)
    for settings in view.subjects.get(RANCHER_SETTINGS, ()):
        for path, entry in account_for_rancher(new, settings):
            yield Key(pointer(path), *entry)
