"""What the planner asks of whoever upgrades a cluster. The answers here assume no tool."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import ClassVar

from msgspec import Struct

from compat.graph import DistributionName, Stop, UpgraderName
from compat.packaged import Role
from compat.versions import Packaged
from migrations.packaged.config import PackagedConfig
from migrations.packaged.release_pin import ReleasePin
from migrations.rke1.config import ClusterConfig
from migrations.subjects import Address, Subject
from planner.distributions.distribution import Distribution, Given
from planner.model.connection import CURRENT_CONTEXT, Connection
from planner.model.plan import Command, Unassessed
from planner.repository.built import BuiltObjects
from planner.request.versions import ToVersions, is_release


class Hop(Struct, frozen=True):
    config: ClusterConfig
    before: Stop
    after: Stop
    edits_config: bool = False
    has_old_binary: bool = False
    """Whether an earlier step has downloaded the binary of `before`."""
    # The rest is for RKE2 and K3s.
    distribution: DistributionName = "kubernetes"
    packaged: PackagedConfig = PackagedConfig()
    connection: Connection = CURRENT_CONTEXT
    holders: Sequence[Subject] = ()
    """The upgrade Plans or the Cluster object, as their builds leave them."""
    holder_files: Sequence[str] = ()
    """The edited files that they are built from."""
    node_files: Sequence[str] = ()
    """The edited config.yaml files and fragments."""
    followed_channel: bool = False
    """Whether a channel chose the patch release before the step."""
    follows_channel: bool = False

    @property
    def is_upgrade(self) -> bool:
        return self.before.kubernetes != self.after.kubernetes

    @property
    def packaged_name(self) -> Packaged:
        return "k3s" if self.distribution == "k3s" else "rke2"

    @property
    def snapshot(self) -> str:
        before, after = self.before, self.after
        if before.kubernetes != after.kubernetes:
            return f"before-{after.kubernetes}".replace("+", "-")
        return f"before-{f'rke-{after.rke}' if before.rke != after.rke else 'repair'}"


class DeclaredNode(Struct, frozen=True):
    layers: Sequence[Address]
    """Its config.yaml and the fragments, or what stands for them, in the order of reading."""
    role: Role | None = None


class Declaration(Struct, frozen=True):
    """An RKE2 or K3s cluster, as the objects that upgrade it declare it."""

    upgrader: "Upgrader"
    distribution: Packaged | None
    """None if only a version that was not found would tell."""
    name: str | None
    holders: Sequence[Subject]
    """Its upgrade Plans or its Cluster object, as their builds leave them."""
    pins: Sequence[ReleasePin]
    aliases: Sequence[str] = ()
    """Other names that --cluster takes for it."""
    nodes: Sequence[DeclaredNode] = ()


class Upgrader:
    name: ClassVar[UpgraderName] = "by-hand"
    managed_by: ClassVar[str | None] = None
    """As a plan gives it."""
    has_binary: ClassVar[bool] = False
    """Whether each stop also names the release of `rke` to use."""
    follows_rancher: ClassVar[bool] = False
    """Whether Rancher, where there is one, chooses the releases and runs on another cluster."""
    kinds: ClassVar[Sequence[str]] = ()
    """Those of the objects that declare its clusters."""
    holders_live_on: ClassVar[Connection | None] = None
    """Where those objects are, if not on the cluster that they upgrade."""

    def find_clusters(self, objects: BuiltObjects) -> Iterable[Declaration]:
        return ()

    def stops(self, distribution: Distribution) -> set[Stop]:
        return {each if self.has_binary else Stop(each.kubernetes) for each in distribution.stops()}

    def named_stops(
        self, distribution: Distribution, start: Stop, target: ToVersions
    ) -> Iterator[Stop]:
        """Those that are not listed, but that --to or --via asks for by name."""
        if is_release(target.kubernetes):
            yield from map(Stop, distribution.unlisted_releases(target.kubernetes))

    def kubeconfig(self, config: ClusterConfig) -> PurePosixPath | None:
        """One that it writes."""
        return None

    def commands(self, hop: Hop) -> Iterator[Command]:
        yield Command("prepare", "# Back up etcd.")
        yield Command(
            "run",
            f"# With your installer, take the control plane to {hop.after.kubernetes}, "
            "then the nodes.",
        )
        yield Command("rollback", "# Restore the etcd backup onto the previous version.")

    def nodes_check(self, hop: Hop) -> Command | None:
        """Its own, if one look at the nodes is not enough."""
        return None

    def unassessed(self, given: Given) -> Iterable[Unassessed]:
        return ()
