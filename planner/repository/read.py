"""Read the files, once for all clusters."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from compat.records import replace
from migrations.addresses import public_address
from migrations.documents.yaml.parse import line_at
from planner.files.checkout import Checkout
from planner.files.paths import STDIN, absolute, relative
from planner.files.walk import Found, Skips, found_at, walk
from planner.model.findings import Location, unassessed
from planner.model.plan import Code
from planner.parallel import in_batches, spread
from planner.repository import rke1_versions
from planner.repository.elsewhere import with_the_rest
from planner.repository.exit_files import exit_directory, new_cluster_files
from planner.repository.read_tools import read_tools
from planner.repository.reader import Includes, Reader, Repository, read_ahead
from planner.repository.source_file import Source
from planner.repository.tool_files import ToolFiles
from planner.request.resolve import Inputs

_BATCH = 25


def read(inputs: Inputs, wanted: str | None = None) -> Repository:
    """`wanted` names a cluster in Terraform, in place of the request's."""
    inputs.on_progress("Reading the files")
    root, settings, excluded = inputs.root, inputs.settings, []
    paths = [root / path for path in inputs.request.paths]

    def skips(path: str, is_directory: bool) -> bool:
        if is_excluded := settings.excludes(path, is_directory):
            excluded.append(path)
        return is_excluded

    reader = Reader(checkout := Checkout(root), inputs.overrides)
    files = _read_paths(reader, paths, skips, inputs)
    if directory := exit_directory(reader.found, list(map(absolute, paths)), inputs):
        for each in new_cluster_files(directory, skips, checkout):
            reader.read(each)
    found = replace(reader.found, files=len(checkout.names), exit_directory=directory)
    for top in sorted(checkout.unanswered):
        reader.cannot(
            "missing-input",
            relative(top / ".gitignore", root),
            "git did not say which files it tracks, so every file that matches a .gitignore "
            "pattern was skipped.",
            "Put git on PATH, and check that `git ls-files` works here.",
        )
    is_whole = root in paths and checkout.top in (None, root)
    is_whole = is_whole and not excluded and not any(each.is_ignored for each in files)
    if not is_whole and paths != [root / STDIN]:
        found = with_the_rest(found, reader, settings.excludes)
    own = None if wanted else inputs.named_cluster
    wanted = wanted or ((settings.config_of(own) or own) if own else inputs.request.cluster)
    read_tools(ToolFiles(found, reader, files, settings.excludes), wanted)
    for config in [e for e in found.configs.values() if isinstance(e, Source) and e.derived]:
        found.includes[config.file] = includes = _read_includes(reader, config)
        includes.manifests.update(config.derived_config.files if config.derived_config else ())
    found = replace(found, files=len(checkout.names) if found.derivers else found.files)
    others = {
        name: _paths_of(name, found, inputs) for name in settings.clusters if own and name != own
    }
    return replace(found, other_clusters=others)


def _paths_of(name: str, known: Repository, inputs: Inputs) -> Repository:
    parsed = {each.file: each for each in (*known.bystanders, *known.manifests)}
    reader = Reader(Checkout(inputs.root), inputs.overrides, parsed)
    paths = [inputs.root / path for path in inputs.settings.paths_of(name)] or [inputs.root]
    _read_paths(reader, paths, inputs.settings.excludes, inputs)
    return reader.found


def _read_paths(reader: Reader, paths: Sequence[Path], skips: Skips, inputs: Inputs) -> list[Found]:
    files: list[Found] = []
    for path in paths:
        if path == inputs.root / STDIN:
            files.append(Found(str(path), STDIN, True))
        else:
            files += walk(absolute(path), skips, reader.checkout)
    batches = in_batches(files, _BATCH)
    results = spread(partial(read_ahead, reader), batches, is_worth_it=len(files) > 300)
    for number, (batch, texts) in enumerate(zip(batches, results, strict=True)):
        inputs.on_progress(f"Reading the files: {number * _BATCH} of {len(files)}")
        for found, ahead in zip(batch, texts, strict=True):
            reader.read(found, *ahead)
    reader.follow_kustomizations(inputs.settings.excludes)
    for config in [each for each in reader.configs.values() if isinstance(each, Source)]:
        reader.found.includes[config.file] = _read_includes(reader, config)
    return files


def _read_includes(reader: Reader, source: Source) -> Includes:
    """Read what a config refers to, and name what RKE would read and we cannot."""
    assert source.config
    root, file, config, includes = reader.root, source.file, source.config, Includes()

    def cannot(code: Code, reason: str, remedy: str, line: int) -> None:
        includes.unassessed.append(unassessed(code, reason, remedy, Location(file, line)))

    def take(path: Path) -> None:
        name, is_new = relative(path, root), os.path.realpath(path) not in reader.names
        if is_new and all(each.file != name for each in reader.found.unassessed):
            includes.read_for_it.add(name)
            reader.read(found_at(path, is_named=True))

    if len(source.documents) > 1:
        reason = "RKE reads only the first document of this file, so the rest was left out."
        line = line_at(source.text, source.documents[1].start)
        cannot(
            "unrecognised-file",
            reason,
            "Indent the rest under addons, or move it to another file.",
            line,
        )
    for entry in config["addons_include"].items():
        line = source.line(config.address, entry.path)
        path = absolute((root / file).parent / entry.text.replace("\0", ""))
        if entry.text.startswith("http"):
            reason = f"addons_include has a URL, which is not fetched: {public_address(entry.text)}"
            remedy = "Save it in the repository and include that file."
            cannot("remote-resource", reason, remedy, line)
        elif entry.text and not (path.is_relative_to(root) and path.is_file()):
            reason = f"addons_include names {entry.text}, which is not a file in this tree."
            remedy = "Add the file, or plan from a directory above it."
            cannot("missing-resource", reason, remedy, line)
        elif entry.text:
            take(path)
            includes.manifests.add(reader.names.get(os.path.realpath(path), relative(path, root)))
    if (state := root / rke1_versions.state_file_of(file)).is_file():
        take(state)
    return includes
