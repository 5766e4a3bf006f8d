"""One cluster of many, with only its own files."""

from collections.abc import Mapping
from functools import cached_property

from compat.grouping import grouped
from compat.records import replace
from compat.versions import Version, maybe_version
from migrations.wording import listed
from planner.cluster.estate.listed import ListedCluster
from planner.cluster.estate.listing import Listing, list_clusters
from planner.cluster.find import FoundCluster, cluster_among
from planner.cluster.packaged import LOCAL, builds_if_declared, declarations, is_called
from planner.cluster.shared_files import OtherCluster, SharedFiles
from planner.errors import UpgradePlanError
from planner.model.findings import Location, unassessed
from planner.model.plan import Unassessed
from planner.repository.read import read
from planner.repository.reader import Repository
from planner.repository.rke1_versions import config_claims
from planner.repository.source_file import Source
from planner.repository.terraform.marks import is_module_file
from planner.request.resolve import Inputs
from planner.request.settings import Settings


class Members:
    def __init__(self, repository: Repository, settings: Settings) -> None:
        self.repository, self.settings = repository, settings
        self.listing: Listing = list_clusters(repository, settings)
        self.clusters = self.listing.clusters
        self.others = {n: OtherCluster(n, self._minor_of(e)) for n, e in self.clusters.items()}
        self._users = grouped(
            (file, self.others[name]) for name, each in self.clusters.items() for file in each.files
        )
        self._declared = grouped((f, name) for name, e in self.clusters.items() for f in e.own)

    def version_of(self, cluster: ListedCluster) -> Version | None:
        """At a glance: from the settings, or from what declares it."""
        config = self.repository.configs.get(cluster.config or "")
        stated = self.settings.versions_of(cluster.name)[0].get("kubernetes", "")
        found = [e.version for own in cluster.declarations for e in own.pins if e.decides]
        found += [e.version for e in config_claims(config)] if isinstance(config, Source) else []
        return maybe_version(stated) or min(filter(None, found), default=None)

    def _minor_of(self, cluster: ListedCluster) -> Version | None:
        return found.line if (found := self.version_of(cluster)) else None

    def choice(self) -> str:
        """For a command that needs one cluster, and finds several."""

        def shown(each: ListedCluster) -> str:
            is_unread = each.config in self.repository.other_configs
            return str(self.version_of(each) or ("RKE1" if is_unread else "version unknown"))

        alike = grouped((shown(each), name) for name, each in self.clusters.items())
        lines = (f"  {listed(names, most=8)}: {at}" for at, names in alike.items())
        return "\n".join(
            [
                f"The files hold {len(self.clusters)} clusters:",
                *lines,
                "Choose one with --cluster NAME, or take all of them with --all-clusters.",
            ]
        )

    def found(self, name: str, inputs: Inputs, *, is_alone: bool = False) -> FoundCluster:
        """One that `is_alone` in its plan also has its Rancher's pin, and the files left over."""
        cluster, repository = self.clusters[name], self.repository
        declared, wanted = cluster.declarations, cluster.config
        if declared[1:]:
            places = listed(sorted({each.holders[0].address.file for each in declared}), most=4)
            raise UpgradePlanError(
                f"{name} receives upgrade Plans that differ, from {places}.\nIf those are for "
                f"different clusters, give each its paths in {self.settings.file}."
            )
        if in_terraform := self._name_in_terraform(cluster):
            # Terraform is worked out for one cluster at a time.
            repository = read(inputs, wanted=in_terraform)
            every = declarations(repository, builds_if_declared(repository))
            declared = [each for each in every if is_called(each, in_terraform)][:1]
            for file, config in repository.configs.items() if wanted else ():
                if isinstance(config, Source) and (derived := config.derived_config):
                    wanted, cluster.own = file, cluster.own | derived.files
        files = cluster.files | cluster.own
        for host in self.clusters.values() if is_alone and cluster.is_managed else ():
            if host.name == LOCAL or host.files & cluster.own:
                files |= self.listing.deliveries.pinning("rancher", host.files)
        parts = self._parts if repository is self.repository else _Parts(repository, self.clusters)
        own = parts.narrowed(files, wanted)
        if is_alone:
            own = replace(own, unassessed=[*own.unassessed, *self.loose_files()])
        found = cluster_among(inputs, own, declared, [] if wanted else declared, wanted)
        return replace(found, name=name, shared=SharedFiles(self._users, name, self._declared))

    def loose_files(self) -> list[Unassessed]:
        reason = "No cluster is known to receive this file, so it was neither checked nor patched."
        remedy = f"If one does, add it to that cluster's paths in {self.settings.file}."
        return [
            unassessed("other-cluster", reason, remedy, Location(e)) for e in self.listing.loose
        ]

    def _name_in_terraform(self, cluster: ListedCluster) -> str | None:
        if cluster.config in self.repository.other_configs:
            return cluster.config
        own = (e.name for e in cluster.declarations if is_module_file(e.holders[0].address.file))
        return next(own, None)

    @cached_property
    def _parts(self) -> "_Parts":
        return _Parts(self.repository, self.clusters)


class _Parts:
    """A repository by file, so that taking one cluster's part does not go through all of it."""

    def __init__(self, repository: Repository, clusters: Mapping[str, ListedCluster]) -> None:
        self._repository = repository
        self._manifests = {each.file: (n, each) for n, each in enumerate(repository.manifests)}
        self._gaps = grouped((each.file, each) for each in repository.unassessed)
        owners = grouped((file, each) for each in clusters.values() for file in each.own)
        configs = (e for e in repository.configs.values() if isinstance(e, Source) and e.derived)
        self._shared = [
            each
            for each in (*repository.manifests, *configs)
            if not (len(owners.get(each.file, ())) == 1 and _is_only_a_cluster(each))
        ]
        """Those that another cluster's files may build on, or be built on by."""

    def narrowed(self, files: set[str], config: str | None) -> Repository:
        whole, known = self._repository, self._manifests
        own = [each for _, each in sorted(known[file] for file in files & known.keys())]
        others = (each for each in self._shared if each.file not in files)
        return replace(
            whole,
            manifests=own,
            bystanders=[*whole.bystanders, *others],
            configs={file: each for file, each in whole.configs.items() if file == config},
            includes={file: each for file, each in whole.includes.items() if file == config},
            states={file: each for file, each in whole.states.items() if file in files},
            docker_hosts={f: each for f, each in whole.docker_hosts.items() if f in files},
            unassessed=[e for file in (None, *sorted(files)) for e in self._gaps.get(file, ())],
            unreadable=whole.unreadable & files,
            charts={home: each for home, each in whole.charts.items() if each.file in files},
            texts=whole.texts & files,
            files=len(files),
            other_clusters={},
            other_configs=[],
        )


def _is_only_a_cluster(source: Source) -> bool:
    whole = [each for each in source.subjects if not each.address.within]
    return (
        not source.derived
        and bool(whole)
        and all(
            each["spec"]["rkeConfig"].exists or each.api_version.startswith("rke-machine-config.")
            for each in whole
        )
    )
