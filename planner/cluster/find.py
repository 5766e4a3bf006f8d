"""Choose one cluster, and settle which of the files are about it."""

from collections.abc import Collection, Iterator, Sequence
from copy import copy
from pathlib import Path, PurePosixPath

from msgspec import Struct

from compat.records import replace
from compat.versions import maybe_version
from migrations.documents.yaml.parse import ParseError
from migrations.wording import listed
from planner.cluster.live_evidence import live_claims, live_hosts
from planner.cluster.shared_files import OtherCluster
from planner.distributions.rke1 import Rke1
from planner.errors import UpgradePlanError
from planner.files.paths import STDIN, absolute
from planner.files.read import text_or_nothing
from planner.model.findings import NOWHERE, Location, unassessed
from planner.model.plan import Unassessed
from planner.repository.hosts import Fact, Host, host_from_node, kubelet_claims, merged
from planner.repository.reader import Includes, Repository, repair_advice
from planner.repository.rke1_versions import config_claims, state_claims, state_file_of
from planner.repository.source_file import Source, subjects_of
from planner.repository.version_evidence import VersionClaim
from planner.request.resolve import Inputs
from planner.request.settings import Settings
from planner.request.versions import FromVersions


class FoundCluster(Struct, frozen=True):
    repository: Repository
    """Without the files that only another cluster's config refers to."""
    config: Source | None
    included: Collection[str]
    """The manifests that `rke up` applies, through `addons_include`."""
    claims: Sequence[VersionClaim]
    """From cluster.rkestate, the nodes and the live cluster."""
    has_state: bool
    hosts: Sequence[Host]
    name: str | None
    others: Sequence[OtherCluster] = ()


def find_cluster(inputs: Inputs, repository: Repository) -> FoundCluster:
    cluster = chosen_cluster(inputs, repository)
    if not runs_rke2(inputs.stated, cluster.claims):
        return cluster
    # RKE1's files may well outlive its cluster, and must not be patched for the new one.
    if cluster.config:
        left_out = unassessed(
            "other-cluster",
            "This is an RKE1 config, and the cluster runs RKE2, so it was left out.",
            "To plan the RKE1 cluster, give its full version with --from.",
            Location(cluster.config.file),
        )
        gaps = [*cluster.repository.unassessed, left_out]
        cluster = replace(cluster, repository=replace(cluster.repository, unassessed=gaps))
    claims = [claim for claim in cluster.claims if not Rke1.owns(claim.version)]
    name = inputs.named_cluster
    return replace(cluster, config=None, included=(), claims=claims, has_state=False, name=name)


def runs_rke2(stated: FromVersions, claims: Sequence[VersionClaim]) -> bool:
    """A suffix on --from decides. Without one, the nodes do."""
    if stated.kubernetes and stated.kubernetes.build:
        return stated.kubernetes.is_rke2
    return any(claim.version.is_rke2 for claim in claims)


def chosen_cluster(inputs: Inputs, repository: Repository) -> FoundCluster:
    """The one that --cluster names, or the only one."""
    name, request = inputs.named_cluster, inputs.request
    wanted = inputs.settings.config_of(name) if name else request.cluster
    cluster = _cluster_in(repository, None if request.paths == (STDIN,) else wanted)
    hosts = merged([*live_hosts(inputs.live), *cluster.hosts])
    if docker := inputs.stated.docker:
        stated = {"docker": Fact(docker.text.removeprefix("v"), NOWHERE)}
        hosts = [Host(h.name, {**h.facts, **stated}) for h in hosts] or [Host("the hosts", stated)]
    return replace(
        cluster,
        name=name or cluster.name,
        claims=[*live_claims(inputs.live), *cluster.claims],
        hosts=hosts,
        others=[_other(*each, inputs.settings) for each in repository.other_clusters.items()],
    )


def _other(name: str, repository: Repository, settings: Settings) -> OtherCluster:
    found = _cluster_in(repository, settings.config_of(name))
    claims = [*found.claims, *config_claims(found.config)]
    best = max(claims, key=lambda claim: (claim.weight, claim.version.core), default=None)
    stated = maybe_version(settings.versions_of(name)[0].get("kubernetes", ""))
    running = stated or (best.version if best else None)
    sources = {each.file: each for each in found.repository.manifests}
    return OtherCluster(name, running.line if running else None, sources)


def _cluster_in(repository: Repository, wanted: str | None) -> FoundCluster:
    config = _chosen_config(repository, wanted)
    own = repository.includes[config.file] if config else Includes()
    foreign = {file for each in repository.includes.values() for file in each.read_for_it}
    foreign -= own.read_for_it | own.manifests
    manifests = [each for each in repository.manifests if each.file not in foreign]
    lent = [_locked(each) for each in repository.manifests if each.file in foreign]
    states = repository.states
    state = state_file_of(config.file) if config else next(iter(states)) if len(states) == 1 else ""
    unparsed = [
        unassessed(
            "unreadable-file",
            f"The text of {held} does not parse ({error.cause}), so none of it was read.",
            "Repair it.",
            Location(source.file, line),
        )
        for source in [*filter(None, [config]), *manifests]
        for held, line, error in source.unparsed
    ]
    gaps = [each for each in repository.unassessed if each.file not in foreign]
    gaps += [*_other_configs(repository, config), *own.unassessed]
    gaps += [*_stray_states(repository, state), *unparsed]
    # With several clusters in the tree, only what lies beside this one describes its hosts.
    home = PurePosixPath(config.file).parent if config and len(repository.configs) > 1 else "."
    nearby = [file for file in repository.docker_hosts if PurePosixPath(file).is_relative_to(home)]
    hosts = [host for file in nearby for host in repository.docker_hosts[file]]
    claims = list(state_claims(states[state])) if state in states else []
    for source, node in subjects_of(manifests, "Node"):
        is_near = PurePosixPath(source.file).is_relative_to(home)
        if is_near and (host := host_from_node(node, source)):
            hosts.append(host)
            claims += kubelet_claims(node, source)
    narrowed = replace(
        repository,
        manifests=manifests,
        bystanders=[*repository.bystanders, *lent],
        unassessed=gaps,
        unreadable=repository.unreadable - foreign | {str(each.file) for each in unparsed},
        files=repository.files - len(foreign),
    )
    name = _name_of(config) if config else None
    return FoundCluster(narrowed, config, own.manifests, claims, state in states, hosts, name)


def _locked(source: Source) -> Source:
    """It may build on this cluster's files, and is another cluster's to change."""
    source = copy(source)
    source.lock = f"{source.file} has to change too, and another cluster's config includes it."
    return source


def _chosen_config(repository: Repository, wanted: str | None) -> Source | None:
    configs, root = repository.configs, repository.checkout.root
    readable = {file: each for file, each in configs.items() if isinstance(each, Source)}
    plain = [file for file, each in readable.items() if not each.is_encrypted]
    choices = plain or list(readable or configs)
    if wanted is not None:
        names = {file: _name_of(each) for file, each in readable.items()}
        path = absolute(Path(wanted))
        choices = [f for f in configs if wanted in (f, names.get(f)) or path == root / f]
        if not choices:
            known = f"There is {listed(configs)}." if configs else "There is none."
            raise UpgradePlanError(f"--cluster {wanted}: no such cluster config. {known}")
    if len(choices) > 1:
        raise UpgradePlanError(
            f"There are {len(choices)} cluster configs: {listed(choices, most=12)}. "
            "Choose one with --cluster FILE."
        )
    for file in set(choices) - readable.keys():
        remedy = repair_advice(text_or_nothing(root / file))
        raise UpgradePlanError(f"{file}, {configs[file]}. {remedy}")
    return readable[choices[0]] if choices else None


def _other_configs(repository: Repository, chosen: Source | None) -> Iterator[Unassessed]:
    for file, config in repository.configs.items():
        if isinstance(config, ParseError):
            reason = f"This file looks like a cluster config, but does not parse: {config}."
            remedy = repair_advice(text_or_nothing(repository.checkout.root / file))
            yield unassessed("unreadable-file", reason, remedy, Location(file, config.line))
        elif config is not chosen and not config.is_encrypted:
            reason = "This is another cluster's config."
            yield unassessed("other-cluster", reason, "Plan it with --cluster.", Location(file))


def _stray_states(repository: Repository, own: str) -> Iterator[Unassessed]:
    known = {own, *map(state_file_of, repository.configs)}
    for file in (each for each in repository.states if each not in known):
        reason = "This RKE state file belongs to no cluster config here."
        remedy = "Put it beside its config, with the same name: cluster.rkestate for cluster.yml."
        yield unassessed("other-cluster", reason, remedy, Location(file))


def _name_of(source: Source) -> str | None:
    assert source.config
    outer = source.values[0].get("name") if source.config.address.item else None
    return outer if isinstance(outer, str) else source.config["cluster_name"].text or None
