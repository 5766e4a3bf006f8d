"""Read files, and sort them by what they hold."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import TypeAlias

from msgspec import Struct

from migrations.documents.encoding import decoded
from migrations.documents.yaml.parse import ParseError
from migrations.documents.yaml.skim import skim_as_json
from migrations.rke1.recognise import resembles_config
from migrations.wording import is_placeholder, listed
from planner.files.checkout import Checkout
from planner.files.paths import STDIN, is_utf8, relative
from planner.files.read import read_text, text_or_nothing
from planner.files.walk import Found, Skips, found_at
from planner.model.findings import Location, unassessed
from planner.model.plan import Code, Unassessed
from planner.repository import hosts, rke1_versions
from planner.repository.ansible.commands import ClusterPlaybook
from planner.repository.ansible.marks import may_declare
from planner.repository.deployers import is_deployers_file, may_deploy
from planner.repository.derivers import Applier, Deriver, with_derived
from planner.repository.files import Files
from planner.repository.hosts import Host
from planner.repository.kustomize.references import named_files
from planner.repository.local_charts import LocalChart, chart_around
from planner.repository.objects import is_kustomization_file
from planner.repository.source_file import Source
from planner.repository.templates import (
    is_named_as_kustomization,
    is_template,
    salvaged,
    salvaged_kustomization,
)

_DATA_SUFFIXES = (".yaml", ".yml", ".json", ".rkestate")
_PROSE_SUFFIXES = (".md", ".adoc", ".rst", ".html", ".py", ".sh", ".tf", ".go", ".diff", ".patch")
_LEFTOVER_SUFFIXES = (".bak", ".orig", ".old", ".swp", ".tmp", "~")
_SNIFFED_BYTES = 2**20
_MANIFEST_KEYS = [re.compile(f"^{key}: ", re.MULTILINE) for key in ("apiVersion", "kind")]


class Includes(Struct, frozen=True):
    """What an RKE config refers to."""

    manifests: set[str] = set()
    """Those that `rke up` applies, through `addons_include`."""
    read_for_it: set[str] = set()
    """The files that were not read before, its state file among them."""
    unassessed: list[Unassessed] = []


class Repository(Struct, frozen=True):
    """The files as they were read, whichever clusters they belong to. Only a Reader fills it."""

    checkout: Checkout
    manifests: list[Source] = []
    configs: dict[str, Source | ParseError] = {}
    states: dict[str, Source] = {}
    docker_hosts: dict[str, list[Host]] = {}
    includes: dict[str, Includes] = {}
    """By config."""
    unassessed: list[Unassessed] = []
    unreadable: set[str] = set()
    """Those among the unassessed files that could not be read or parsed."""
    charts: dict[str, LocalChart] = {}
    bystanders: list[Source] = []
    """Files that were not asked for, but may build on those that were, or hold their values."""
    stand_ins: list[Source] = []
    """What can be made out of the templates and broken files that may build on others."""
    texts: set[str] = set()
    """The names of the text files that are not among the manifests."""
    texts_elsewhere: list[str] = []
    files: int = 0
    other_clusters: "dict[str, Repository]" = {}
    """What the paths of the other clusters in the settings hold, by name."""
    exit_directory: Path | None = None
    """The plan directory from `exit` whose new cluster is among the files."""
    derivers: list[Deriver] = []
    """The Terraform and Ansible projects. Their files are among the manifests or the configs."""
    appliers: list[Applier] = []
    playbooks: dict[str, ClusterPlaybook] = {}
    """By the name of what is derived from their inventories."""
    other_configs: list[str] = []
    """The names of those RKE1 clusters in Terraform that are planned only with --cluster."""

    def has_applier(self, file: str) -> bool:
        return any(each.applies(file) for each in self.appliers)

    def derive(self, deriver: Deriver) -> None:
        """Give its files, which have to be among the manifests, the subjects that they declare."""
        self.derivers.append(deriver)
        configs = {file: each for file, each in self.configs.items() if isinstance(each, Source)}
        sources = {each.file: each for each in (*self.bystanders, *self.manifests)} | configs
        made = with_derived(self.derivers, sources)
        every = [made.get(each.file, each) for each in (*configs.values(), *self.manifests)]
        self.manifests[:] = [each for each in every if not each.config]
        self.bystanders[:] = [made.get(each.file, each) for each in self.bystanders]
        self.configs.update((each.file, each) for each in every if each.config)

    def stand_ins_for(self, files: Collection[str]) -> dict[str, Source]:
        """What a template shows of a kustomization is less than all that it may build on."""
        return {
            each.file: each
            for each in self.stand_ins
            if each.file not in files or is_named_as_kustomization(each.file)
        }


_Ahead: TypeAlias = bytes | ParseError | None


def read_ahead(reader: "Reader", files: Sequence[Found]) -> list[tuple[str | None, _Ahead]]:
    """The part of reading that needs no other file."""
    results: list[tuple[str | None, _Ahead]] = []
    for found in files:
        text = None
        try:
            is_parsed = reader.parsed and reader.name_of(found.path) in reader.parsed
            if is_data(found) and not (found.is_ignored or is_parsed):
                text = read_text(found.path)
            results.append((text, skim_as_json(text) if text else None))
        except ParseError as error:
            results.append((text, copy(error)))  # its traceback would keep the whole batch alive
        except OSError:  # it is tried again, to be reported
            results.append((None, None))
    return results


def is_data(found: Found) -> bool:
    is_wanted = found.is_named or found.is_listed or found.path.lower().endswith(_DATA_SUFFIXES)
    return is_wanted or is_kustomization_file(found.path) or is_deployers_file(found.path)


class Reader:
    def __init__(
        self, checkout: Checkout, edited: Mapping[str, bytes], parsed: Mapping[str, Source] = {}
    ) -> None:
        """`parsed` are manifests that need not be read again."""
        self.parsed = parsed
        self.root, self.edited, self.found = checkout.root, edited, Repository(checkout)
        self.checkout, self.names = checkout, checkout.names
        self.seen: set[str] = set()
        """The real paths of the files that were opened."""
        self.prefix = os.path.join(self.root, "")  # noqa: PTH118
        self.configs, self.states = self.found.configs, self.found.states

    def cannot(
        self, code: Code, file: str | None, reason: str, remedy: str, line: int | None = None
    ) -> None:
        self.found.unassessed.append(unassessed(code, reason, remedy, Location(file, line)))

    def cannot_read(
        self,
        file: str,
        reason: str,
        remedy: str,
        line: int | None = None,
        code: Code = "unreadable-file",
    ) -> None:
        self.found.unreadable.add(file)
        self.cannot(code, file, reason, remedy, line)

    def _cannot_open(self, file: str, cause: str | None) -> None:
        self.cannot_read(file, f"This file cannot be read: {cause}.", "Check it by hand.")

    def name_of(self, path: str) -> str:
        is_inside = os.sep == "/" and path.isascii() and path.startswith(self.prefix)
        return path.removeprefix(self.prefix) if is_inside else relative(Path(path), self.root)

    def read(self, found: Found, text: str | None = None, skimmed: _Ahead = None) -> None:
        path, file = found.path, self.name_of(found.path)
        is_reported = is_data(found) and not found.is_ignored
        if found.error:
            if is_reported or os.path.isdir(path):  # noqa: PTH112
                self._cannot_open(file, found.error)
            return
        if not path.isascii() and not is_utf8(os.path.relpath(path, self.root)):
            if not found.is_ignored and (is_data(found) or _is_worth_a_look(path)):
                self.cannot_read(
                    file, "Its name is not valid UTF-8.", "Rename it, and run this again."
                )
                self.stand_in(file, text_or_nothing(path))
            return
        if found.real in self.names:
            return
        is_new = found.real not in self.seen and not found.is_ignored
        if is_new:
            self.seen.add(found.real)
        count = len(self.found.manifests)
        if is_data(found) or _is_worth_a_look(path):
            self._open(found, file, text, skimmed, is_reported)
        for source in self.found.manifests[count:] if file != STDIN else ():
            source.lock = source.lock or self.checkout.lock_on(file, found.real)
        if isinstance(config := self.configs.get(file), Source) and file != STDIN:
            config.lock = config.lock or self.checkout.lock_on(file, found.real)
        is_manifest = len(self.found.manifests) > count and not self.found.manifests[-1].is_partial
        if is_new and not (is_manifest or file in self.configs or file in self.states):
            self.found.texts.add(file)

    def _open(
        self, found: Found, file: str, text: str | None, skimmed: _Ahead, is_reported: bool
    ) -> None:
        path = found.path
        if file in self.parsed:
            self.found.manifests.append(self.parsed[file])
            self.names[found.real] = file
            return
        try:
            if file in self.edited:
                text, skimmed = decoded(self.edited[file]), None
            text = read_text(path) if text is None else text
            may_be_charts = "templates" in path and is_template(text) and not found.is_ignored
            if may_be_charts and (home := chart_around(Path(path))):
                directory = relative(home, self.root)
                chart = self.found.charts.setdefault(directory, LocalChart(directory))
                chart.templates[file], self.names[found.real] = text, file
                self.stand_in(file, text)
            elif self.sort(file, text, skimmed, is_reported, found.is_named):
                self.names[found.real] = file
            elif not found.is_ignored and all(key.search(text) for key in _MANIFEST_KEYS):
                self.cannot(
                    "unrecognised-file",
                    file,
                    "This file looks like a manifest, but is not named .yaml, .yml or .json.",
                    "Pass this file on the command line. If it is a template, render it and pass "
                    "the output.",
                )
                self.salvage(file, text)
            elif not found.is_ignored:
                self.stand_in(file, text)
        except OSError as error:
            if is_reported:
                self._cannot_open(file, error.strerror)
        except ParseError as error:
            text, name = (text or "")[:_SNIFFED_BYTES], Path(path).name.lower()
            is_config_by_name = name in ("cluster.yml", "cluster.yaml")
            if resembles_config(text) or (is_config_by_name and "apiVersion" not in text):
                self.configs[file] = error
            elif is_config_by_name or (is_reported and _may_be_manifest(name, text)):
                cause = f"This file does not parse: {error}."
                self.cannot_read(file, cause, repair_advice(text), error.line)
                self.salvage(file, text)

    def salvage(self, file: str, text: str) -> None:
        if is_template(text):
            self.found.manifests.append(salvaged(file, text))
        if not is_template(text) or is_named_as_kustomization(file):
            self.stand_in(file, text)

    def stand_in(self, file: str, text: str) -> None:
        if is_named_as_kustomization(file):
            self.found.stand_ins.append(salvaged_kustomization(file, text))
        elif may_deploy(file, text) or file.endswith(".gotmpl"):  # which may hold values
            self.found.stand_ins.append(salvaged(file, text))

    def follow_kustomizations(self, excludes: Skips, others: Sequence[Source] = ()) -> None:
        """An overlay is judged by what it builds, so its bases are read wherever they lie."""
        sources = {each.file: each for each in (*others, *self.found.manifests)}
        known, files = {*sources, *self.found.unreadable}, Files(sources, self.checkout)
        for source in self.found.manifests:  # which grows
            named, missing = named_files(source, files, known)
            if missing:
                self.cannot_read(
                    source.file,
                    f"No file or kustomization is at {listed((e.text for e in missing), 'or', 5)}.",
                    "Correct the entry, or first fetch or generate what it names.",
                    source.line(missing[0].subject.address, missing[0].path),
                    "missing-resource",
                )
            for file in named:
                if file.startswith("..") and not source.file.startswith(".."):
                    self.cannot(
                        "outside-root",
                        source.file,
                        f"This kustomization builds on {file}, which is outside this tree and was "
                        "not read.",
                        "Run this from a directory above both.",
                    )
                elif file not in known and not excludes(str(path := self.root / file), False):
                    known.add(file)
                    self.found.unassessed[:] = [e for e in self.found.unassessed if e.file != file]
                    self.found.texts.discard(file)
                    self.read(found_at(path, is_listed=True))

    def sort(self, file: str, text: str, skimmed: _Ahead, is_wanted: bool, is_named: bool) -> bool:
        """File the text under its kind. Config and state count even where git ignores them."""
        is_short = len(text) <= _SNIFFED_BYTES
        if (
            is_short
            and "apiVersion" not in text
            and (found := hosts.hosts_in_docker_info(file, text))
        ):
            self.found.docker_hosts[file] = found
            return True
        if not (is_wanted or resembles_config(text) or '"currentState"' in text):
            return False
        if isinstance(skimmed, ParseError):
            raise skimmed
        source = Source(file, text, skimmed=skimmed)
        if file == STDIN:
            source.lock = "This came from standard input, so change what produced it."
        if source.is_encrypted:
            source.lock = f"{file} is encrypted with SOPS, and a patch would break its checksum."
            reason = "This file is encrypted with SOPS, so its encrypted values were not read."
            remedy = "To check that too: `sops decrypt FILE | upgrade-plan check -`."
            self.cannot("encrypted-file", file, reason, remedy)
            if any(each.kind.startswith("ENC[") for each in source.subjects):
                return True
        if source.config:
            self.configs[file] = source
        elif rke1_versions.is_state(source):
            self.states[file] = source
        elif is_wanted:
            self.found.manifests.append(source)
            if "rancherKubernetesEngineConfig" in text and re.search('EngineConfig"?:', text):
                reason = "This RKE config is in the format of Rancher's API, which is not read."
                remedy = "Save the cluster from Rancher's Edit as YAML."
                self.cannot("unrecognised-file", file, reason, remedy)
            elif is_named and not (source.subjects or source.syntax != "yaml" or may_declare(text)):
                reason = "This is not a cluster config, state, manifest or `docker info` output."
                remedy = "For nodes, save `kubectl get nodes -o yaml`."
                self.cannot("unrecognised-file", file, reason, remedy)
        return is_wanted or file in self.configs or file in self.states


def _may_be_manifest(name: str, text: str) -> bool:
    """What was not decoded, or is UTF-16 without its mark, could hold anything."""
    return not name.endswith(".json") or "apiVersion" in text or not text or "\0" in text


def _is_worth_a_look(path: str) -> bool:
    """A cluster config or `docker info` output can have any name."""
    try:
        is_small = Path(path).stat().st_size <= _SNIFFED_BYTES
    except OSError:
        return False
    return is_small and not path.lower().endswith(_PROSE_SUFFIXES + _LEFTOVER_SUFFIXES)


def repair_advice(text: str) -> str:
    if is_placeholder(text) and ("{{" in text or "{%" in text):
        return "If it is a template, render it and plan the result."
    return "Repair it and plan again."
