"""Choose among the RKE2 and K3s clusters that the files declare."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from compat.grouping import grouped
from compat.records import replace
from compat.versions import Packaged, Version
from migrations.packaged.recognise import distribution_of, is_sure, main_file_of
from migrations.subjects import NODE_CONFIG, Address
from planner.cluster.territory import named_home, nearest, territories
from planner.model.findings import Location, unassessed
from planner.model.plan import Unassessed
from planner.repository.built import BuiltObjects
from planner.repository.kustomize.builds import Builds
from planner.repository.reader import Repository
from planner.repository.source_file import subjects_of
from planner.request.resolve import Inputs
from planner.upgraders.ansible import Playbook, beside_plans, inventories
from planner.upgraders.provisioning import Provisioning
from planner.upgraders.system_upgrade import SystemUpgrade
from planner.upgraders.upgrader import Declaration, DeclaredNode

UPGRADERS = (SystemUpgrade(), Provisioning())
"""Those that find their clusters in objects."""
LOCAL = "local"
"""For --cluster: the one that the upgrade Plans run on, and not one that Rancher manages."""
_KINDS = [kind for each in UPGRADERS for kind in each.kinds]


class PackagedCluster(Struct, frozen=True):
    distribution: Packaged
    declaration: Declaration | None = None
    nodes: Sequence[DeclaredNode] = ()

    @property
    def files(self) -> set[str]:
        return files_of(self.declaration) | {e.file for node in self.nodes for e in node.layers}


def files_of(declared: Declaration | None) -> set[str]:
    if declared is None:
        return set()
    return {e.address.file for e in declared.holders} | {e.at.address.file for e in declared.pins}


def builds_if_declared(repository: Repository) -> Builds | None:
    """None where no object can declare a cluster, since working them out takes time."""
    holders = subjects_of(repository.manifests, *_KINDS)
    if not (repository.playbooks or any(".cattle.io/" in e.api_version for _, e in holders)):
        return None
    own = {each.file: each for each in repository.manifests}
    own |= {each.file: each for each in repository.bystanders if each.file not in own}
    return Builds(own | repository.stand_ins_for(own), repository.checkout)


def declarations(repository: Repository, builds: Builds | None) -> list[Declaration]:
    if builds is None:
        return []
    objects = BuiltObjects(builds, {each.file for each in repository.manifests})
    found = [each for upgrader in UPGRADERS for each in upgrader.find_clusters(objects)]
    found = beside_plans([*found, *inventories(objects, repository.playbooks)])
    is_alone = len(found) == 1 and isinstance(found[0].upgrader, Playbook)
    return [replace(found[0], name=None)] if is_alone else found


def is_called(declared: Declaration, wanted: str) -> bool:
    return wanted in (declared.name or LOCAL, *declared.aliases, *files_of(declared))


def likely(
    declared: Sequence[Declaration], inputs: Inputs, running: Version | None
) -> list[Declaration]:
    """Those that can be meant without --cluster. `running` is from --from or the nodes."""
    if earlier := inputs.history.cluster:
        own = (e for e in declared if e.upgrader.managed_by == earlier.managed_by)
        return [each for each in own if each.name in (None, earlier.name)]
    if named := [each for each in declared if each.name and each.name == inputs.named_cluster]:
        return named

    def fits(each: Declaration) -> bool:
        if running is None or (
            running.packaged and each.distribution not in (None, running.packaged)
        ):
            return running is None
        # Plans run on the cluster that they are applied to. A Cluster object is about another.
        lines = {pin.version.line for pin in each.pins if pin.version}
        return each.name is None or lines <= {running.line}

    found = list(filter(fits, declared))
    # Where there are Plans, a playbook most often only installed the nodes.
    has_plans = any(isinstance(each.upgrader, SystemUpgrade) for each in found)
    return [each for each in found if not (has_plans and isinstance(each.upgrader, Playbook))]


def packaged_cluster(
    repository: Repository,
    declared: Declaration | None,
    suffix: Packaged | None,
    config: str | None = None,
) -> PackagedCluster | None:
    """`suffix` is the distribution that --from or the nodes name, and `config` is --cluster's."""
    nodes = list(node_configs(repository))
    named = {name for name, files in nodes if name and config in (None, *(e.file for e in files))}
    distribution = (declared and declared.distribution) or suffix
    distribution = distribution or (named.pop() if len(named) == 1 else None)
    if distribution is None:
        return None
    if declared and declared.holders[0]["spec"]["rkeConfig"].exists:
        return PackagedCluster(distribution, declared)  # Rancher writes the nodes' files
    alike = {main_file_of(e[0].file): e for name, e in nodes if name in (None, distribution)}
    # The other nodes' configs lie beside the named one, so that only stands for its cluster's home.
    home = [f"{named_home(config)}/"] if config and named_home(config) else []
    own = nearest(alike, files_of(declared) or home)
    found = [DeclaredNode(alike[each]) for each in alike if each in own]
    return PackagedCluster(distribution, declared, [*(declared.nodes if declared else ()), *found])


def has_config(repository: Repository, declared: Declaration, config: str) -> bool:
    cluster = packaged_cluster(repository, declared, None, config)
    return bool(cluster and config in cluster.files)


def of_others(
    repository: Repository, declared: Sequence[Declaration], chosen: PackagedCluster
) -> set[str]:
    """The directories of other clusters. A Cluster object lies among Rancher's files instead."""
    files = [file for each in declared if each.name is None for file in files_of(each)]
    # A config that lies elsewhere may as well be one more node of this cluster.
    files += filter(named_home, (each[0].file for _, each in node_configs(repository)))
    return territories(files, chosen.files)


def node_configs(repository: Repository) -> Iterator[tuple[Packaged | None, list[Address]]]:
    every = subjects_of(repository.manifests, NODE_CONFIG)
    subjects = [each for source, each in every if each.address not in source.derived]
    for files in grouped((main_file_of(each.address.file), each) for each in subjects).values():
        if any(is_sure(each.address.file, each.value) for each in files):
            files.sort(key=lambda each: each.address.file)  # config.yaml before config.yaml.d/
            name = next(filter(None, map(distribution_of, files)), None)
            yield name, [each.address for each in files]


def left_out(
    repository: Repository, declared: Sequence[Declaration], chosen: PackagedCluster | None
) -> Iterator[Unassessed]:
    """What declares or configures another cluster than the one that is planned."""
    names = Counter(each.name for each in declared)
    for each in (e for e in declared if not (chosen and e is chosen.declaration)):
        holder, remedy = (
            each.holders[0],
            f"To plan that cluster, pass --cluster {each.name or LOCAL}.",
        )
        if names[each.name] > 1:
            remedy = "To plan that cluster, pass only its directories on the command line."
        reason = "This sets the version of a cluster that was not planned, so it was not checked."
        if chosen and chosen.declaration and isinstance(each.upgrader, Playbook):
            reason = (
                "Ansible sets a version here, which may be another cluster's. It is not patched."
            )
            remedy = (
                "If it is this cluster's, change it by hand with each step, or the next run puts "
                f"the old release back. If not, plan it with --cluster {each.name}."
            )
        yield unassessed(
            "other-cluster", reason, remedy, Location(holder.address.file, None, holder.label)
        )
    for _, files in node_configs(repository):
        if not (chosen and DeclaredNode(files) in chosen.nodes):
            reason = (
                "This looks like an RKE2 or K3s config of another cluster, so it was not checked."
            )
            remedy = (
                "To plan that cluster, pass this file with --cluster, and its full version, as in "
                "--from v1.31.4+k3s1."
            )
            yield unassessed("other-cluster", reason, remedy, Location(files[0].file))
