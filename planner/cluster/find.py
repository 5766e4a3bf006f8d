"""Choose one cluster, and settle which of the files are about it."""

from collections.abc import Collection, Sequence
from copy import copy
from pathlib import PurePosixPath

from msgspec import Struct

from compat.grouping import grouped
from compat.records import replace
from compat.versions import Version, maybe_version
from planner.cluster.live_evidence import live_claims, live_hosts
from planner.cluster.packaged import (
    LOCAL,
    PackagedCluster,
    builds_if_declared,
    declarations,
    has_config,
    is_called,
    left_out,
    likely,
    node_configs,
    of_others,
    packaged_cluster,
)
from planner.cluster.rke1_config import chosen_config, names_of, other_configs, stray_states
from planner.cluster.shared_files import OtherCluster, SharedFiles
from planner.cluster.territory import without
from planner.distributions.rke1 import Rke1
from planner.errors import UpgradePlanError
from planner.files.paths import STDIN
from planner.model.findings import NOWHERE, Location, unassessed
from planner.repository.hosts import Fact, Host, host_from_node, kubelet_claims, merged
from planner.repository.kustomize.builds import Builds
from planner.repository.mentioned_releases import mentioned_releases
from planner.repository.reader import Includes, Repository
from planner.repository.rke1_versions import (
    config_claims,
    managed_claims,
    state_claims,
    state_file_of,
)
from planner.repository.source_file import Source, subjects_of
from planner.repository.version_evidence import VersionClaim, Weight
from planner.request.resolve import Inputs
from planner.request.settings import Settings
from planner.request.versions import is_past
from planner.upgraders.upgrader import Declaration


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
    shared: SharedFiles = SharedFiles()
    packaged: PackagedCluster | None = None
    undecided: Sequence[Declaration] = ()
    """The RKE2 and K3s clusters of which the files leave open which one is meant."""
    builds: Builds | None = None
    """Those in which the clusters were looked for, so that they need not be worked out again."""
    mentions: Sequence[VersionClaim] = ()
    """The lines that name its release, where no file that can be patched sets it."""

    @property
    def config_file(self) -> str | None:
        """Its cluster.yml, or the file of its Cluster object."""
        declared = self.packaged.declaration if self.packaged else None
        if declared and declared.name:
            return declared.holders[0].address.file
        return self.config.file if self.config else None


def find_cluster(inputs: Inputs, repository: Repository) -> FoundCluster:
    builds = builds_if_declared(repository)
    declared, wanted = declarations(repository, builds), _wanted(inputs)
    named = [each for each in declared if wanted and is_called(each, wanted)]
    if named[1:]:
        raise UpgradePlanError(
            f"--cluster {wanted}: the files declare {len(named)} such clusters. Pass only the "
            "directories of one on the command line."
        )
    return replace(cluster_among(inputs, repository, declared, named, wanted), builds=builds)


def cluster_among(
    inputs: Inputs,
    repository: Repository,
    declared: Sequence[Declaration],
    named: Sequence[Declaration],
    wanted: str | None,
) -> FoundCluster:
    """`named` has the one of the `declared` clusters that is `wanted`, if it is among them."""
    cluster = _chosen(inputs, repository, declared, wanted, has_rke1=not named)
    cluster = cluster if declared else _with_mentions(inputs, cluster)
    running = _running(inputs, cluster)
    suffix, earlier = running.packaged if running else None, inputs.history.cluster
    is_rke1 = not suffix and (
        cluster.config
        or cluster.has_state
        or inputs.stated.rke
        or (running and Rke1.owns(running))
        or (earlier and earlier.distribution == "rke1")
        or (not running and managed_claims(repository.manifests))
    )
    # A plan that was begun as plain Kubernetes goes on as that.
    is_plain = earlier and earlier.distribution == "kubernetes"
    packaged = None
    if named or not (is_rke1 or is_plain):
        choices = named or likely(declared, inputs, running)
        if config := wanted if _is_node_config(repository, wanted) else None:
            choices = [each for each in choices if has_config(repository, each, config)]
        only = choices[0] if len(choices) == 1 else None
        packaged = packaged_cluster(repository, only, suffix, config)
    if packaged and (foreign := of_others(repository, declared, packaged)):
        cluster = _chosen(inputs, without(foreign, repository), declared, wanted, not named)
    gaps = [*cluster.repository.unassessed, *left_out(repository, declared, packaged)]
    cluster = replace(cluster, repository=replace(cluster.repository, unassessed=gaps))
    if packaged is None:
        return replace(cluster, undecided=[] if is_rke1 else declared)
    # RKE1's files may well outlive its cluster, and must not be patched for the new one.
    if cluster.config:
        old = unassessed(
            "other-cluster",
            "This is an RKE1 config, and the cluster does not run RKE1, so it was left out.",
            "To plan the RKE1 cluster, give its full version with --from.",
            Location(cluster.config.file),
        )
        gaps = [*cluster.repository.unassessed, old]
        cluster = replace(cluster, repository=replace(cluster.repository, unassessed=gaps))
    claims = [claim for claim in cluster.claims if not Rke1.owns(claim.version)]
    own = packaged.declaration
    return replace(
        cluster,
        config=None,
        included=(),
        claims=claims,
        has_state=False,
        name=inputs.named_cluster or (own.name if own else None),
        packaged=packaged,
        undecided=[] if own else declared,
    )


def _with_mentions(inputs: Inputs, cluster: FoundCluster) -> FoundCluster:
    """A release in a script counts only if nothing speaks against it."""
    running, target = _running(inputs, cluster), inputs.target.kubernetes
    if cluster.config or cluster.has_state or inputs.stated.rke or inputs.request.exit:
        return cluster
    found = list(mentioned_releases(cluster.repository))
    if len({each.version for each in found}) != 1:
        return cluster
    release, is_under_way = found[0].version, bool(inputs.history.state)
    if running and running.packaged:
        return replace(cluster, mentions=found if running.packaged == release.packaged else ())
    is_against = running and not release.within(running)
    is_against = is_against or (isinstance(target, Version) and is_past(release, target))
    if is_against or is_under_way or cluster.claims or managed_claims(cluster.repository.manifests):
        return cluster
    return replace(cluster, mentions=found, claims=found[:1])


def _is_node_config(repository: Repository, wanted: str | None) -> bool:
    return any(wanted == each.file for _, files in node_configs(repository) for each in files)


def _running(inputs: Inputs, cluster: FoundCluster) -> Version | None:
    """A suffix on --from decides what runs. Without one, the nodes do."""
    stated = inputs.stated.kubernetes
    recorded = maybe_version(inputs.history.state.get("kubernetes", ""))
    claimed = (claim.version for claim in cluster.claims if claim.version.packaged)
    if stated and stated.build:
        return stated
    return next(claimed, None) or (recorded if recorded and recorded.packaged else stated)


def _wanted(inputs: Inputs) -> str | None:
    name, request = inputs.named_cluster, inputs.request
    wanted = inputs.settings.config_of(name) if name else request.cluster
    return None if request.paths == (STDIN,) else wanted


def chosen_cluster(inputs: Inputs, repository: Repository) -> FoundCluster:
    """With the RKE1 config that --cluster names, or the only one."""
    return _chosen(inputs, repository, (), _wanted(inputs), has_rke1=True)


def _chosen(
    inputs: Inputs,
    repository: Repository,
    declared: Sequence[Declaration],
    wanted: str | None,
    has_rke1: bool,
) -> FoundCluster:
    is_node_config = _is_node_config(repository, wanted)
    names = [each.name or LOCAL for each in declared]
    config = chosen_config(repository, wanted, names) if has_rke1 and not is_node_config else None
    cluster = _cluster_in(repository, config)
    hosts = merged([*live_hosts(inputs.live), *cluster.hosts])
    if docker := inputs.stated.docker:
        stated = {"docker": Fact(docker.text.removeprefix("v"), NOWHERE)}
        hosts = [Host(h.name, {**h.facts, **stated}) for h in hosts] or [Host("the hosts", stated)]
    others = [_other(*each, inputs.settings) for each in repository.other_clusters.items()]
    lent = [*cluster.repository.bystanders, *(e for _, sources in others for e in sources)]
    users = grouped((each.file, other) for other, sources in others for each in sources)
    return replace(
        cluster,
        repository=replace(cluster.repository, bystanders=lent),
        name=inputs.named_cluster or cluster.name,
        claims=[*live_claims(inputs.live), *cluster.claims],
        hosts=hosts,
        shared=SharedFiles(users),
    )


def _other(
    name: str, repository: Repository, settings: Settings
) -> tuple[OtherCluster, list[Source]]:
    wanted = settings.config_of(name)
    declared = declarations(repository, builds_if_declared(repository))
    own = [each for each in declared if is_called(each, wanted or name)] or declared
    is_rke1 = wanted is None or wanted in repository.configs
    found = _cluster_in(repository, chosen_config(repository, wanted, []) if is_rke1 else None)
    claims = [*found.claims, *config_claims(found.config)]
    pins = (pin for each in own for pin in each.pins if pin.decides and len(own) == 1)
    claims += [VersionClaim(e.version, Weight.CONFIGURED, e.source) for e in pins if e.version]
    best = max(claims, key=lambda claim: (claim.weight, claim.version.core), default=None)
    stated = maybe_version(settings.versions_of(name)[0].get("kubernetes", ""))
    running = stated or (best.version if best else None)
    return OtherCluster(name, running.line if running else None), found.repository.manifests


def _cluster_in(repository: Repository, config: Source | None) -> FoundCluster:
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
    gaps += [*other_configs(repository, config), *own.unassessed]
    gaps += [*stray_states(repository, state), *unparsed]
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
    name = next(iter(names_of(config)), None) if config else None
    return FoundCluster(narrowed, config, own.manifests, claims, state in states, hosts, name)


def _locked(source: Source) -> Source:
    """It may build on this cluster's files, and is another cluster's to change."""
    source = copy(source)
    source.lock = f"{source.file} has to change too, and another cluster's config includes it."
    return source
