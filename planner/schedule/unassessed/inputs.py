"""What bears on the upgrade, and was not in the input or is not in the catalog."""

from collections.abc import Iterator

from migrations.packaged.arguments import KEYS, listed_arguments
from planner.cluster.current_version import Start
from planner.cluster.view import ClusterView
from planner.distributions.distribution import Given
from planner.model.findings import Location, unassessed
from planner.model.plan import Code, Unassessed
from planner.repository.files import directories_of
from planner.repository.kustomize.kustomizations import is_plain_path
from planner.repository.kustomize.unassessed import gaps_in
from planner.schedule.unassessed.custom_resources import custom_resources
from planner.schedule.unassessed.node_config import unknown_flags, unread_config


def unassessed_inputs(view: ClusterView, start: Start, given: Given) -> Iterator[Unassessed]:
    states = given.states
    yield from start.upgrader.unassessed(given)
    yield from start.distribution.unassessed(given)
    if states and "kubernetes" not in states[0]:
        yield unassessed(
            "missing-input",
            "The Kubernetes version is not known, so add-ons were not checked for support of it.",
            "Pass the version: --from kubernetes=VERSION.",
        )
    if states:
        yield from _flags(view)
        yield from dict.fromkeys(unread_config(view))
    yield from _builds(view)
    yield from _syncs(view)
    yield from custom_resources(view, given.today, states)


def _flags(view: ClusterView) -> Iterator[Unassessed]:
    config = view.config
    gaps = [(config["services.etcd.extra_args"], "etcd's flags", "etcd's upgrade notes")]
    gaps += [(config["ingress.extra_args"], "the ingress controller's flags", "its changelog")]
    gaps += unknown_flags(view)
    labelled = [(str(field), field, what, where) for field, what, where in gaps]
    labelled += [
        (each.label, each.field, "the APIs that can be switched on", "each minor's API reference")
        for each in (*config.arguments(), *listed_arguments(view.packaged.settings, KEYS))
        if each.flag == "runtime-config"
    ]
    for label, field, what, where in labelled:
        if field.value:
            yield unassessed(
                "not-in-catalog",
                f"The catalog does not have {what}, so {label} was not checked.",
                f"Compare it with {where}.",
                Location(field.subject.address.file, view.location_of(field).line),
            )


def _builds(view: ClusterView) -> Iterator[Unassessed]:
    for kustomization in view.builds.kustomizations:
        for entry, reason in gaps_in(kustomization) if kustomization.file in view.asked_for else ():
            place, sync = view.location_of(entry), kustomization.sync
            yield unassessed(
                "unfollowed-build",
                reason,
                f"Pass what {sync.deployer.title} renders to `upgrade-plan check -`."
                if sync
                else "Check the result: `kustomize build DIR | upgrade-plan check - --to "
                "VERSION`. Charts need --enable-helm.",
                Location(place.file, place.line),
            )


def _syncs(view: ClusterView) -> Iterator[Unassessed]:
    """A controller's object says that more is deployed, and that may not be in these files."""
    builds = view.builds
    own = (each for each in builds.syncs if each.subject.address.file in view.asked_for)
    syncs = [each for each in own if not (each.of_chart or builds.is_fragment(each.subject))]
    shared, names_of = view.cluster.shared, view.repository.checkout.names_of
    files = [*view.files, *(shared.users if shared.own_name else ())] if syncs else []
    read = directories_of(name for file in files for name in names_of(file))
    for sync in syncs:
        patterns = sync.candidates
        if sync.directory in read or (
            patterns and any(builds.files.is_among(e, patterns) for e in read)
        ):
            continue
        code: Code = "remote-resource"
        path = sync.at.text if is_plain_path(sync.at.text) else "a directory"
        reason = f"This syncs {path}, which is in another repository or does not exist."
        remedy = "Check that repository too, or render what it installs and pass the output."
        if sync.directory and not builds.files.entries_of(sync.directory):
            code, reason = "missing-resource", f"This syncs {sync.directory}, which is empty."
            remedy = "If that is a submodule, check it out."
        elif sync.directory:
            code = "outside-root"
            reason = f"This syncs {sync.directory}, where no manifest was read."
            remedy = "Add that directory to the paths, or render what is there and pass the output."
        yield unassessed(code, reason, remedy, view.location_of(sync.at))
