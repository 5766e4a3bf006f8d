"""Find every cluster, and settle which files each one receives."""

import posixpath
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from compat.grouping import grouped
from migrations.subjects import Subject
from migrations.wording import listed, unused
from planner.cluster.estate.listed import ListedCluster
from planner.cluster.estate.synced import Syncs
from planner.cluster.packaged import LOCAL, declarations, files_of
from planner.cluster.rke1_config import names_of
from planner.cluster.territory import named_home, territories
from planner.errors import UpgradePlanError
from planner.files.read import text_or_nothing
from planner.repository.built import BuiltObjects
from planner.repository.deliveries import Deliveries
from planner.repository.kustomize.builds import Builds
from planner.repository.reader import Repository
from planner.repository.rke1_versions import state_file_of
from planner.repository.source_file import Source
from planner.request.settings import Settings
from planner.upgraders.ansible import Playbook
from planner.upgraders.upgrader import Declaration

_RANCHERS_GROUPS = ("provisioning.cattle.io/", "management.cattle.io/")


class Listing(Struct, frozen=True):
    clusters: dict[str, ListedCluster]
    loose: list[str]
    """The files with objects, or that could not be read, which no cluster is known to receive."""
    deliveries: Deliveries


def list_clusters(repository: Repository, settings: Settings) -> Listing:
    return _Lister(repository, settings).listing()


class _Lister:
    def __init__(self, repository: Repository, settings: Settings) -> None:
        self.repository, self.settings = repository, settings
        sources = {each.file: each for each in (*repository.bystanders, *repository.manifests)}
        builds = Builds(sources | repository.stand_ins_for(sources), repository.checkout)
        self.deliveries, self.sources = Deliveries(repository, builds), sources
        self.declared = declarations(repository, builds)
        self.clusters: dict[str, ListedCluster] = {}
        self.aliases: dict[str, str] = {}
        self._in_workspace: dict[tuple[str | None, str], str] = {}

    def listing(self) -> Listing:
        self._from_settings()
        self._from_configs()
        self._from_names()
        self._from_other_objects()
        Syncs(self.deliveries, self.clusters, self.called).deliver()
        self._from_plans()
        self._join_local()
        self._from_bare_tables()
        self._with_the_rest()
        loose = sorted(filter(self._is_deployable, self._loose()))
        return Listing(dict(sorted(self.clusters.items())), loose, self.deliveries)

    def called(self, name: str, workspace: str | None = None) -> ListedCluster:
        name = self._in_workspace.get((workspace, name)) or self.aliases.get(name, name)
        return self.clusters.setdefault(name, ListedCluster(name))

    def _from_settings(self) -> None:
        for name in self.settings.clusters:
            if paths := self.settings.paths_of(name):
                cluster = self.called(name)
                files = (file for path in paths for file in self.deliveries.below(path))
                cluster.files = self.deliveries.with_bases(files)
                cluster.has_paths = bool(self.settings.clusters[name].paths)
        self._by_config = {self.settings.config_of(e): e for e in self.settings.clusters}
        self._with_paths = [each for each in self.clusters.values() if each.has_paths]

    def _declared_in(self, file: str, name: str, *, is_received: bool = True) -> ListedCluster:
        """The settings may have another name for it."""
        holding = [e.name for e in self._with_paths if is_received and file in e.files]
        known = self._by_config.get(file) or (holding[0] if len(holding) == 1 else None)
        for each in filter(None, [name, known]):
            cluster = self.clusters.get(each)
            if cluster and not (cluster.config or cluster.declarations):
                self.aliases.setdefault(name, each)
                return cluster
        if namesake := self.clusters.get(name):
            name = unused(f"{name}-{_directory_name(file)}", self.clusters)
            namesake.is_named_here = True
        return self.clusters.setdefault(name, ListedCluster(name, is_named_here=bool(namesake)))

    def _from_configs(self) -> None:
        repository = self.repository
        for file, config in repository.configs.items():
            if isinstance(config, Source) and config.is_encrypted:
                continue
            names = names_of(config) if isinstance(config, Source) else []
            is_default = not names or (names[0] == LOCAL and len(repository.configs) > 1)
            cluster = self._declared_in(file, _directory_name(file) if is_default else names[0])
            cluster.is_named_here |= is_default
            cluster.config, includes = file, repository.includes.get(file)
            cluster.own |= {file, state_file_of(file), *(includes.read_for_it if includes else ())}
            cluster.files |= includes.manifests if includes else set()
            if isinstance(config, Source) and config.config:
                cluster.is_managed |= bool(config.config.address.item and not config.derived)
        for name in repository.other_configs:
            self._declared_in(name, name).config = name

    def _from_names(self) -> None:
        """Cluster objects and inventories."""
        named = [each for each in self.declared if each.name]
        playbooks = [each for each in named if isinstance(each.upgrader, Playbook)]
        has_plans = len(named) < len(self.declared)
        for each in named:
            if has_plans and playbooks == [each]:  # which most often only installed the nodes
                continue
            holder, is_object = each.holders[0], each not in playbooks
            name = next((e for e in each.aliases if e in self.settings.clusters), str(each.name))
            cluster = self._declared_in(holder.address.file, name, is_received=not is_object)
            cluster.declarations.append(each)
            cluster.own |= self._written_in(each)
            self.aliases |= dict.fromkeys(set(each.aliases) - self.clusters.keys(), cluster.name)
            if is_object:
                self._describe(cluster, holder, str(each.name))

    def _describe(self, cluster: ListedCluster, holder: Subject, name: str) -> None:
        labels = {str(each.key): each.text for each in holder["metadata"]["labels"].entries()}
        cluster.labels = {**(cluster.labels or {}), **labels}
        cluster.workspace, cluster.is_managed = cluster.workspace or holder.namespace, True
        if holder.namespace:
            self._in_workspace[holder.namespace, name] = cluster.name

    def _from_other_objects(self) -> None:
        """Rancher also manages the clusters whose objects set no version, or cannot be read."""
        objects = BuiltObjects(self.deliveries.builds, self.deliveries.files)
        known = {holder.address for each in self.declared for holder in each.holders}
        derived = {address for each in self.sources.values() for address in each.derived}
        for each in objects.of_kind("Cluster"):
            is_ranchers = each.api_version.startswith(_RANCHERS_GROUPS)
            name, file = each["spec"]["displayName"].text or each.name, each.address.file
            is_new = each.address not in known and each.address not in derived
            if is_ranchers and is_new and name and objects.is_asked_for(each):
                cluster = self.called(name, each.namespace)
                cluster.own |= set() if cluster.declarations or cluster.config else {file}
                self._describe(cluster, each, name)
        for file in sorted(self.repository.unreadable):
            text = text_or_nothing(self.repository.checkout.root / file)
            if "kind: Cluster\n" in text and "{{" not in text and _RANCHERS_GROUPS[0] in text:
                cluster = self.called(posixpath.splitext(posixpath.basename(file))[0])
                cluster.own, cluster.is_managed = cluster.own | {file}, True

    def _written_in(self, declared: Declaration) -> set[str]:
        addresses = [each.address for each in declared.holders]
        addresses += [layer for node in declared.nodes for layer in node.layers]
        derived = (self.sources[e.file].derived.get(e) for e in addresses if e.file in self.sources)
        return files_of(declared).union(*(each.files for each in derived if each))

    def _from_plans(self) -> None:
        """Plans upgrade the cluster that receives them. Of two builds, the overlay's counts."""
        unnamed = sorted((e for e in self.declared if not e.name), key=lambda e: -len(files_of(e)))
        uses = Counter(file for each in unnamed for file in files_of(each))
        for each in unnamed:
            files = files_of(each)
            receivers = [e for e in self.clusters.values() if files <= e.files]
            if not receivers and not any(e.files & files for e in self.clusters.values()):
                file = min(sorted(files), key=uses.__getitem__)
                home = named_home(file)
                name = _directory_name(f"{home}/" if home else file) if unnamed[1:] else LOCAL
                name = unused(name, [e for e in self.clusters if self.clusters[e].declarations])
                receivers = [self.called(name)]
                receivers[0].own |= {e for e in self._written_in(each) if uses[e] < 2}
                receivers[0].files |= self._written_in(each)
            for cluster in receivers:
                known = [e for e in cluster.declarations if not isinstance(e.upgrader, Playbook)]
                if not any(e.name or len(files_of(e)) > len(files) for e in known):
                    cluster.declarations = [*known, each]

    def _join_local(self) -> None:
        """The controllers' own cluster is the one that upgrades itself, if there is only one."""
        local = self.clusters.get(LOCAL)
        own = [e for e in self.clusters.values() if not (e.is_managed or e.is_synced)]
        if local and not (local.config or local.declarations) and len(own) == 1 and own != [local]:
            one = own[0]
            one.files |= set() if one.has_paths else local.files
            one.is_synced = self.clusters.pop(LOCAL).is_synced

    def _from_bare_tables(self) -> None:
        """One such name is that of the only cluster. Several each have what no other receives."""
        tables = self.settings.clusters
        unknown = [each for each in tables if each not in self.clusters]
        if len(unknown) == len(tables) == len(self.clusters) == 1:
            self.clusters[unknown[0]] = self.clusters.popitem()[1]
            self.clusters[unknown[0]].name = unknown[0]
            return
        for name in unknown if self.clusters else ():
            if tables[name].stage is not None and not (tables[name].from_ or tables[name].context):
                raise UpgradePlanError(
                    f"{self.settings.file}: clusters.{name} has no paths, and the files have no "
                    f"such cluster. They have {listed(self.clusters, most=12)}."
                )
        rest = self._loose()
        for name in unknown:
            self.called(name).files = set(rest)

    def _loose(self) -> set[str]:
        taken = (each.files | each.own for each in self.clusters.values())
        return self.deliveries.files.difference(*taken)

    def _with_the_rest(self) -> None:
        clusters, deliveries = self.clusters.values(), self.deliveries
        loose = self._loose()
        for each in clusters:
            pins = (pin for file in each.files for pin in deliveries.pins.get(file, ()))
            each.files |= {file for pin in pins for file in deliveries.read_by(pin)} & loose
        self._with_derived()
        for cluster, files in list(self._nearby(self._loose())):
            # Beside a controller's directories, an object that it does not sync is retired.
            is_settled = cluster.is_synced or cluster.has_paths
            files = {each for each in files if not (is_settled and self._is_deployable(each))}
            cluster.files |= deliveries.with_bases(files)
        unmanaged = [each for each in clusters if not each.is_managed or each.name == LOCAL]
        loose = self._loose()
        has_rancher = bool(deliveries.pinning("rancher", loose))
        if not clusters or (has_rancher and not unmanaged):
            unmanaged = [self.called(LOCAL)]
        takers = unmanaged or list(clusters)
        if len(takers) == 1:
            is_settled = takers[0].has_paths or (takers[0].is_synced and len(clusters) > 1)
            takers[0].files |= {e for e in loose if not (is_settled and self._is_deployable(e))}

    def _with_derived(self) -> None:
        """A file of Terraform or Ansible is for the clusters declared beside it, or for all."""
        every = {file for each in self.repository.derivers for file in each.files}
        hidden = self.repository.other_configs
        derived = [e for e in self.clusters.values() if e.own & every or e.config in hidden]
        homes = grouped((posixpath.dirname(file), each) for each in derived for file in each.own)
        loose = self._loose()
        for file in every & self.deliveries.files:
            beside = homes.get(posixpath.dirname(file), derived if file in loose else [])
            owners = [each for each in beside if file in each.own]
            for each in owners or beside:
                each.files.add(file)

    def _nearby(self, loose: set[str]) -> Iterator[tuple[ListedCluster, set[str]]]:
        """What lies in a directory of a cluster's name, or near its config and no other's."""
        by_part = grouped((part, file) for file in loose for part in file.split("/")[:-1])
        named = set[str]()
        for each in self.clusters.values():
            named.update(files := by_part.get(each.name, ()))
            yield each, set(files)
        apart = [e for e in self.clusters.values() if e.own and e.labels is None]
        for each in apart if apart[1:] else ():
            others = [file for e in apart if e is not each for file in e.own - each.own]
            for directory in territories(each.own, others):
                yield each, (self.deliveries.below(directory) & loose) - named

    def _is_deployable(self, file: str) -> bool:
        if file in self.repository.unreadable:
            return True
        subjects = self.sources[file].subjects if file in self.sources else ()
        is_pinned = file in self.deliveries.pins
        return is_pinned or any(each.is_object and each.kind != "Node" for each in subjects)


def _directory_name(file: str) -> str:
    """The nearest above it that is not named for a tool or a purpose."""
    usual = ("", ".", "rke", "rke2", "k3s", "plans", "upgrade", "system-upgrade", "config")
    names = (each for each in reversed(posixpath.dirname(file).split("/")) if each not in usual)
    return next(names, posixpath.splitext(posixpath.basename(file))[0])
