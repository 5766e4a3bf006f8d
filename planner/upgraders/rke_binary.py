"""A standalone RKE1 cluster, which `rke up` upgrades."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import ClassVar

from compat.graph import Pairing, Stop, UpgraderName, pairing
from compat.versions import Version, version
from migrations.rke1.config import ClusterConfig
from migrations.wording import listed
from planner.distributions.distribution import Distribution, Given
from planner.model.findings import unassessed
from planner.model.plan import Command, Unassessed
from planner.model.shell import one_line, path_argument, stamped, stamped_name
from planner.repository.hosts import HOW_TO_SUPPLY
from planner.request.versions import ToVersions
from planner.upgraders.external_etcd import external_etcd_commands, has_external_etcd
from planner.upgraders.upgrader import Hop, Upgrader


def binary_url(rke: Version) -> str:
    return f"https://github.com/rancher/rke/releases/download/{rke}/rke_linux-amd64"


def binary_path(rke: Version) -> str:
    return f"~/.rke/rke-{rke}"


def download(rke: Version) -> Iterator[Command]:
    yield Command(
        "prepare", f"curl -fL --create-dirs -o {binary_path(rke)} \\\n  {binary_url(rke)}"
    )
    yield Command("prepare", f"chmod +x {binary_path(rke)}")


class RkeBinary(Upgrader):
    name: ClassVar[UpgraderName] = "rke"
    managed_by = "rke"
    has_binary = True

    def named_stops(
        self, distribution: Distribution, start: Stop, target: ToVersions
    ) -> Iterator[Stop]:
        """Pairs that a binary accepts, but does not list."""
        catalog, requested, rke = distribution.catalog, target.kubernetes, target.rke
        pinned = [each.kubernetes for each in super().named_stops(distribution, start, target)]
        for release in catalog.releases.values():
            builds = list(pinned)
            if rke == "latest" or (isinstance(rke, Version) and release.version.within(rke)):
                builds.append(start.kubernetes)
                if isinstance(requested, Version) and requested.is_line:
                    builds += catalog.builds_within(requested)
            for build in builds:
                is_vague = build.is_line and any(o.line == build for o in release.offers)
                if build.text in (release.accepts or ()) or is_vague:
                    yield Stop(build, release.version)

    def kubeconfig(self, config: ClusterConfig) -> PurePosixPath | None:
        path = _path_of(config)
        return path.with_name(f"kube_config_{path.name}")

    def commands(self, hop: Hop) -> Iterator[Command]:
        config, before, after, snapshot = hop.config, hop.before, hop.after, hop.snapshot
        fetched = hop.has_old_binary
        if config.exists and not hop.edits_config and before.kubernetes != after.kubernetes:
            yield Command("rollback", f"# Put kubernetes_version back to {before.kubernetes}.")
        path = _path_of(config)
        old = binary_path(before.rke) if fetched and before.rke else "rke"
        new = binary_path(after.rke) if after.rke else "rke"
        which = f" ({before.rke})" if before.rke else ""
        said = Command("rollback", f"# Here `rke` is the binary that you used until now{which}.")
        which_binary = [] if fetched else [said]

        def rke(binary: str, verb: str, name: str = "") -> str:
            text = f"{binary} {verb} --config {path_argument(path.name)}"
            text += f" \\\n  --name {name}" if name else ""
            if config["ignore_docker_version"].value is True:
                text += " --ignore-docker-version"
            # RKE finds addons_include and SSH keys from the directory that it runs in.
            return text if len(path.parts) == 1 else f"(cd {path_argument(path.parent)} && {text})"

        if after.rke and (before.rke != after.rke or not fetched):
            yield from download(after.rke)
        if pairing(config.catalog, after) is Pairing.INFERRED:
            yield Command(
                "prepare",
                (
                    "# This RKE release probably supports the new version. Stop if the next line "
                    "prints nothing."
                ),
            )
            yield Command(
                "prepare", f"{new} config --list-version --all | grep -F {after.kubernetes}"
            )
        if not config.exists:
            yield Command(
                "prepare", f"# Set kubernetes_version to {after.kubernetes} in cluster.yml."
            )
        if has_external_etcd(config):
            state = path_argument(path.with_suffix(".rkestate"))
            yield from external_etcd_commands(snapshot)
            yield Command("prepare", f"cp {state} ~/{stamped_name(snapshot)}.rkestate")
            yield Command("run", rke(new, "up"))
            yield Command("rollback", "# Then put the state file back, and deploy the old version.")
            yield Command("rollback", f"cp ~/{stamped_name(snapshot)}.rkestate {state}")
            yield from which_binary
            yield Command("rollback", rke(old, "up"))
            return
        if after.rke and after.rke < version("1.1.4"):
            state = path.with_suffix(".rkestate").name
            yield Command(
                "prepare", f"# Keep a copy of {one_line(state)}: this snapshot does not hold it."
            )
        # RKE overwrites a snapshot of the same name without a word.
        yield Command(
            "prepare", stamped(snapshot, lambda name: rke(new, "etcd snapshot-save", name))
        )
        yield Command("run", rke(new, "up"))
        yield from which_binary
        yield Command(
            "rollback", "# The snapshots are in /opt/rke/etcd-snapshots on the etcd hosts."
        )
        yield Command("rollback", rke(old, "etcd snapshot-restore", stamped_name(snapshot)))

    def unassessed(self, given: Given) -> Iterator[Unassessed]:
        config, hosts, stated, states = given.config, given.hosts, given.stated, given.states
        releases = config.catalog.releases
        binaries = dict.fromkeys(state["rke"] for state in states if "rke" in state)
        known = sum(host.docker_series is not None for host in hosts)
        if states and not stated.docker and known < max(1, len(config["nodes"].items())):
            yield unassessed(
                "missing-input",
                "Not every host's Docker version is known, and RKE refuses a Docker "
                "version that it does not support.",
                f"{HOW_TO_SUPPLY} Or pass --from docker=VERSION.",
            )
        elif unlisted := [name for name in binaries if not releases[version(name)].docker]:
            yield unassessed(
                "not-in-catalog",
                f"The catalog does not say which Docker versions RKE {listed(unlisted)} supports.",
                "`rke up` checks that before it changes anything.",
            )


def _path_of(config: ClusterConfig) -> PurePosixPath:
    return PurePosixPath(config.subject.address.file or "cluster.yml")
