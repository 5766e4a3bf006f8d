"""Read the paths of a request into an inventory of one cluster."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from msgspec import Struct

from migrations.addresses import public_address
from migrations.documents.yaml.parse import ParseError, line_at
from migrations.wording import listed
from planner.errors import UpgradePlanError
from planner.files.checkout import Checkout
from planner.files.paths import absolute, relative
from planner.files.read import text_or_nothing
from planner.files.walk import Found, Skips, found_at, walk
from planner.model.plan import Unassessed
from planner.on_progress import OnProgress, silent
from planner.parallel import in_batches, spread
from planner.repository import hosts, rke1_versions
from planner.repository.elsewhere import MOST_LOOSE_FILES, read_elsewhere
from planner.repository.reader import STDIN, Reader, Repository, read_ahead, repair_advice
from planner.repository.source_file import Source, subjects_of

_BATCH = 25


class Scope(Struct, frozen=True):
    paths: Sequence[Path]
    root: Path
    cluster: str | None
    edited: Mapping[str, bytes]
    """Stands in for what is on disk, and holds standard input."""
    excludes: Skips
    on_progress: OnProgress = silent
    looks_elsewhere: bool = True


def scan(scope: Scope) -> Repository:
    root, checkout = scope.root, Checkout(scope.root)
    reader = _ClusterReader(checkout, scope.edited)
    files: list[Found] = []
    excluded: list[str] = []

    def skips(path: str, is_directory: bool) -> bool:
        if is_excluded := scope.excludes(path, is_directory):
            excluded.append(path)
        return is_excluded

    for path in scope.paths:
        if path == root / STDIN:
            files.append(Found(str(path), STDIN, True))
        else:
            files += walk(absolute(path), skips, checkout)
    batches = in_batches(files, _BATCH)
    results = spread(read_ahead, batches, is_worth_it=len(files) > 300)
    for number, (batch, texts) in enumerate(zip(batches, results, strict=True)):
        scope.on_progress(f"Reading the files: {number * _BATCH} of {len(files)}")
        for found, ahead in zip(batch, texts, strict=True):
            reader.read(found, *ahead)
    reader.follow_kustomizations(scope.excludes)
    repository = reader.repository_of(scope.cluster)
    for top in sorted(checkout.unanswered):
        reader.cannot(
            "missing-input",
            relative(top / ".gitignore", root),
            "git did not say which files it tracks, so every file that matches a .gitignore "
            "pattern was skipped.",
            "Put git on PATH, and check that `git ls-files` works here.",
        )
    is_whole = root in scope.paths and checkout.top in (None, root)
    is_whole = is_whole and not excluded and not any(each.is_ignored for each in files)
    if scope.looks_elsewhere and not is_whole and list(scope.paths) != [root / STDIN]:
        _look_elsewhere(scope, reader)
    return repository


def _look_elsewhere(scope: Scope, reader: Reader) -> None:
    repository = reader.found
    rest = read_elsewhere(repository.checkout, reader, scope.excludes, scope.edited)
    repository.bystanders, repository.texts_elsewhere = rest.sources, rest.texts
    repository.stand_ins += rest.stand_ins
    if rest.is_cut_short:
        repository.unassessed.append(
            Unassessed(
                code="unfollowed-build",
                file=None,
                reason=f"This directory is no git repository and has over {MOST_LOOSE_FILES:,} "
                "files, so not all were searched for overlays of the files that you named.",
                remedy="Run this from the directory that holds your manifests and their overlays.",
            )
        )


class _ClusterReader(Reader):
    """Settles which of the files belong to the one cluster that is planned."""

    def repository_of(self, cluster: str | None) -> Repository:
        found, config = self.found, self.chosen_config(cluster)
        found.config = config
        if config:
            self.follow(config)
        self.take_state(config)
        for source in [*filter(None, [config]), *found.manifests]:
            for held, line, error in source.unparsed:
                reason = (
                    f"The text of {held} does not parse ({error.cause}), so none of it was read."
                )
                self.cannot_read(source.file, reason, "Repair it.", line)
        # With several clusters in the tree, only what lies beside this one describes its hosts.
        home = PurePosixPath(config.file).parent if config and len(self.configs) > 1 else "."
        nearby = [file for file in self.docker_hosts if PurePosixPath(file).is_relative_to(home)]
        known = [host for file in nearby for host in self.docker_hosts[file]]
        for source, node in subjects_of(found.manifests, "Node"):
            is_near = PurePosixPath(source.file).is_relative_to(home)
            if is_near and (host := hosts.host_from_node(node, source)):
                known.append(host)
                found.claims += hosts.kubelet_claims(node, source)
        found.hosts, found.files = hosts.merged(known), len(self.names)
        return found

    def chosen_config(self, cluster: str | None) -> Source | None:
        readable = {f: each for f, each in self.configs.items() if isinstance(each, Source)}
        plain = [file for file, each in readable.items() if not each.is_encrypted]
        choices = plain or list(readable or self.configs)
        if cluster is not None:
            choices = [file for file in self.configs if self.is_called(file, cluster)]
            if not choices:
                known = f"There is {listed(self.configs)}." if self.configs else "There is none."
                raise UpgradePlanError(f"--cluster {cluster}: no such cluster config. {known}")
        if len(choices) > 1:
            raise UpgradePlanError(
                f"There are {len(choices)} cluster configs: {listed(choices, most=12)}. "
                "Choose one with --cluster FILE."
            )
        for file, config in self.configs.items():
            if isinstance(config, ParseError):
                remedy = repair_advice(text_or_nothing(self.root / file))
                if file in choices:
                    raise UpgradePlanError(f"{file}, {config}. {remedy}")
                reason = f"It looks like a cluster config, but does not parse: {config}."
                self.cannot("unreadable-file", file, reason, remedy, config.line)
            elif file not in choices and not config.is_encrypted:
                self.cannot(
                    "other-cluster",
                    file,
                    "It is another cluster's config.",
                    "Plan it with --cluster.",
                )
        return readable[choices[0]] if choices else None

    def is_called(self, file: str, cluster: str) -> bool:
        config = self.configs[file]
        name = cluster_name(config) if isinstance(config, Source) else None
        return cluster in (file, name) or absolute(Path(cluster)) == self.root / file

    def follow(self, source: Source) -> None:
        """Read what the config refers to, and report what RKE would read and we cannot."""
        assert source.config
        file, config = source.file, source.config
        if len(source.documents) > 1:
            line = line_at(source.text, source.documents[1].start)
            reason = "RKE reads only the first document of this file, so the rest was left out."
            self.cannot(
                "unrecognised-file", file, reason, "Indent it under addons, or move it away.", line
            )
        for entry in config["addons_include"].items():
            line = source.line(config.address, entry.path)
            path = absolute((self.root / file).parent / entry.text.replace("\0", ""))
            if entry.text.startswith("http"):
                reason = (
                    f"addons_include has a URL, which is not fetched: {public_address(entry.text)}"
                )
                self.cannot(
                    "remote-resource",
                    file,
                    reason,
                    "Save it in the repository and include that file.",
                    line,
                )
            elif entry.text and not (path.is_relative_to(self.root) and path.is_file()):
                reason = f"addons_include names {entry.text}, which is not a file in this tree."
                self.cannot(
                    "missing-resource",
                    file,
                    reason,
                    "Add the file, or plan from a directory above it.",
                    line,
                )
            elif entry.text:
                if all(each.file != relative(path, self.root) for each in self.found.unassessed):
                    self.read(found_at(path, is_named=True))
                self.found.included.add(self.names.get(os.path.realpath(path), ""))

    def take_state(self, config: Source | None) -> None:
        own = rke1_versions.state_file_of(config.file) if config else None
        if own and own not in self.states and (self.root / own).is_file():
            if all(each.file != own for each in self.found.unassessed):
                self.read(found_at(self.root / own, is_named=True))
        elif own is None and len(self.states) == 1:
            own = next(iter(self.states))
        others = {rke1_versions.state_file_of(file) for file in self.configs}
        for file, state in self.states.items():
            if file == own:
                self.found.claims += rke1_versions.state_claims(state)
                self.found.has_state = True
            elif file not in others:
                reason = "It is an RKE state file that belongs to no cluster config here."
                self.cannot(
                    "other-cluster",
                    file,
                    reason,
                    "Name it after its config, as RKE does, beside it.",
                )


def cluster_name(source: Source) -> str | None:
    assert source.config
    outer = source.values[0].get("name") if source.config.address.item else None
    return outer if isinstance(outer, str) else source.config["cluster_name"].text or None
