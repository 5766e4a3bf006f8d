"""What bears on the upgrade, and was not in the input or is not in the catalog."""

from collections.abc import Iterator, Mapping, Sequence

from compat.graph import Distribution
from compat.versions import version
from migrations.rke1.config import RANCHER_KEY
from migrations.wording import listed
from planner.cluster.view import Workspace
from planner.model.findings import unassessed
from planner.model.plan import Code, Unassessed
from planner.repository.files import directories_of
from planner.repository.hosts import HOW_TO_SUPPLY
from planner.repository.kustomize.kustomizations import is_plain_path
from planner.repository.kustomize.unassessed import gaps_in
from planner.repository.reader import Repository
from planner.repository.source_file import Source
from planner.request.versions import FromVersions
from planner.schedule.unassessed.custom_resources import custom_resources


def unassessed_inputs(
    repository: Repository,
    view: Workspace,
    distribution: Distribution,
    stated: FromVersions,
    states: Sequence[Mapping[str, str]],
    today: Mapping[str, str],
) -> Iterator[Unassessed]:
    """`states` are those that the cluster is to go through."""
    if distribution is Distribution.RANCHER and "rancher" not in today:
        yield Unassessed(
            code="missing-input",
            file=repository.config.file if repository.config else None,
            reason="Rancher manages this cluster. Without its version, it is not known what it "
            "offers, or when it has to move itself.",
            remedy="State it: --from rancher=VERSION.",
        )
    if distribution is Distribution.RANCHER and repository.config:
        yield from _rancher_settings(repository.config)
    if states and "kubernetes" not in states[0]:
        yield Unassessed(
            code="missing-input",
            file=None,
            reason="Nothing says which Kubernetes runs, so no window was checked against it.",
            remedy="State it: --from kubernetes=VERSION.",
        )
    if distribution is Distribution.RKE2:
        yield from _rke2(view, today, states)
    if distribution.is_rke1 and not repository.config:
        yield Unassessed(
            code="missing-input",
            file=None,
            reason="There is no cluster config, so RKE's default add-ons are assumed and no "
            "setting was checked.",
            remedy="Give a PATH that holds cluster.yml.",
        )
    if distribution is Distribution.RKE and states:
        yield from _docker(repository, view, stated, states)
    if states:
        yield from _flags(view)
    yield from _builds(view)
    yield from _syncs(view)
    yield from custom_resources(view, today, states)


def _rke2(
    view: Workspace, today: Mapping[str, str], states: Sequence[Mapping[str, str]]
) -> Iterator[Unassessed]:
    yield Unassessed(
        code="not-in-catalog",
        file=None,
        reason="RKE2's config.yaml is not read, and the add-ons that it bundles are not on record.",
        remedy="Read each release's notes, and hold your component flags against them.",
    )
    if "rancher" not in today:
        yield Unassessed(
            code="missing-input",
            file=None,
            reason="If Rancher manages this cluster, it has to move along with it.",
            remedy="State it: --from rancher=VERSION.",
        )
    lines = {version(state["rancher"]).line for state in (today, *states) if "rancher" in state}
    if inferred := sorted(lines & view.config.catalog.rke2.inferred.keys()):
        yield Unassessed(
            code="not-in-catalog",
            file=None,
            reason=f"The list of RKE2 releases that Rancher {listed(inferred)} offers is inferred "
            "from the minors in its release notes.",
            remedy="Check Rancher's support matrix before those steps.",
        )


def _rancher_settings(config: Source) -> Iterator[Unassessed]:
    known = (RANCHER_KEY, "name", "enable_cluster_monitoring", "enable_network_policy")
    if others := [k for k, value in config.values[0].items() if value and k not in known]:
        yield Unassessed(
            code="not-in-catalog",
            file=config.file,
            reason=f"The catalog has nothing on Rancher's own {listed(others)}.",
            remedy="Read the notes of each Rancher release on the way.",
        )


def _docker(
    repository: Repository,
    view: Workspace,
    stated: FromVersions,
    states: Sequence[Mapping[str, str]],
) -> Iterator[Unassessed]:
    releases = view.config.catalog.releases
    binaries = dict.fromkeys(state["rke"] for state in states if "rke" in state)
    known = sum(host.docker_series is not None for host in repository.hosts)
    if not stated.docker and known < max(1, len(view.config["nodes"].items())):
        yield Unassessed(
            code="missing-input",
            file=None,
            reason="Not every host's Docker version is known, and RKE stops on one that it does "
            "not list.",
            remedy=f"{HOW_TO_SUPPLY} Or pass --from docker=VERSION.",
        )
    elif unlisted := [name for name in binaries if not releases[version(name)].docker]:
        yield Unassessed(
            code="not-in-catalog",
            file=None,
            reason=f"Which Docker versions RKE {listed(unlisted)} takes is not known.",
            remedy="`rke up` checks that before it changes anything.",
        )


def _flags(view: Workspace) -> Iterator[Unassessed]:
    config = view.config
    gaps = [(config["services.etcd.extra_args"], "etcd's flags", "etcd's upgrade notes")]
    gaps += [(config["ingress.extra_args"], "the ingress controller's flags", "its changelog")]
    gaps += [
        (argument.field, "the APIs that can be switched on", "each minor's API reference")
        for argument in config.arguments()
        if argument.flag == "runtime-config"
    ]
    for field, what, where in gaps:
        if field.value:
            yield Unassessed(
                code="not-in-catalog",
                file=field.subject.address.file,
                line=view.location_of(field).line,
                reason=f"The catalog does not have {what}, so {field} was not checked.",
                remedy=f"Compare it with {where}.",
            )


def _builds(view: Workspace) -> Iterator[Unassessed]:
    asked_for = set(view.files)
    for kustomization in view.builds.kustomizations:
        for entry, reason in gaps_in(kustomization) if kustomization.file in asked_for else ():
            place, sync = view.location_of(entry), kustomization.sync
            yield Unassessed(
                code="unfollowed-build",
                file=place.file,
                line=place.line,
                reason=reason,
                remedy=f"Pass what {sync.deployer.title} renders to `upgrade-plan check -`."
                if sync
                else "Check the result: `kustomize build DIR | upgrade-plan check - --to "
                "VERSION`. Charts need --enable-helm.",
            )


def _syncs(view: Workspace) -> Iterator[Unassessed]:
    """A controller's object says that more is deployed, and that may not be in these files."""
    builds = view.builds
    own = (each for each in builds.syncs if each.subject.address.file in view.asked_for)
    syncs = [each for each in own if not (each.of_chart or builds.is_fragment(each.subject))]
    read = directories_of(view.files) if syncs else set()
    for sync in syncs:
        patterns = sync.candidates
        if sync.directory in read or (
            patterns and any(builds.files.is_among(e, patterns) for e in read)
        ):
            continue
        code: Code = "remote-resource"
        path = sync.at.text if is_plain_path(sync.at.text) else "a directory"
        reason = f"It syncs {path}, which is in another repository or is gone, and was not read."
        remedy = "Check that repository too, or render what it installs and pass the output."
        if sync.directory and not builds.files.entries_of(sync.directory):
            code, reason = "missing-resource", f"It syncs {sync.directory}, which is empty."
            remedy = "If that is a submodule, check it out."
        elif sync.directory:
            code, reason = "outside-root", f"It syncs {sync.directory}, where no manifest was read."
            remedy = "Add that directory to the paths, or render what is there and pass the output."
        yield unassessed(code, view.location_of(sync.at), reason, remedy)
