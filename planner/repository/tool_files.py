"""The files that Terraform or Ansible would read, wherever they lie and whatever their names."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeAlias

from compat.records import replace
from migrations.derived.traced import Traced, as_written, fixed
from migrations.documents.encoding import decoded
from migrations.documents.yaml.parse import ParseError, load
from migrations.spots import Spot
from migrations.subjects import PLAIN_DOCUMENT, Address
from planner.files.read import read_text
from planner.files.walk import Found, Skips, walk
from planner.model.findings import Location, unassessed
from planner.model.plan import Code
from planner.repository.elsewhere import MOST_LOOSE_FILES
from planner.repository.mentioned_releases import is_sample
from planner.repository.reader import Reader, Repository
from planner.repository.source_file import Source

SourceOf: TypeAlias = Callable[[str], Source | None]
_NOT_AS_IT_IS = "This text is put together from several parts, so change it by hand."


class Unfollowed(NamedTuple):
    """Something that was not followed."""

    at: Spot
    reason: str
    remedy: str
    code: Code = "missing-input"


class ToolFiles:
    """A file joins the repository when it is first asked for."""

    def __init__(
        self, repository: Repository, reader: Reader, asked: Sequence[Found], excludes: Skips
    ) -> None:
        self.repository, self._reader, self._excludes = repository, reader, excludes
        self._asked = asked

    @cached_property
    def every(self) -> dict[str, Found]:
        """Also outside the paths, since a tfvars file that was not named decides a value too."""
        checkout = self.repository.checkout
        found = walk(checkout.top or checkout.root, lambda *_: False, checkout)
        rest = islice(found, None if checkout.top else MOST_LOOSE_FILES)
        files = [each for each in (*rest, *self._asked) if not each.error]
        # The walk enters a directory once, and a tool also finds its files through a link to it.
        linked = [
            replace(each, path=link + each.real.removeprefix(real))
            for real, links in checkout.links.items()
            for each in files
            if each.real.startswith(real + os.sep)
            for link in sorted(links)
        ]
        return {self._reader.name_of(each.path): each for each in (*files, *linked)}

    @cached_property
    def real_names(self) -> dict[str, str]:
        """For each file that is reached through a link, the name by which a plan knows it."""
        names = dict(self.repository.checkout.names)
        own = {file: names.setdefault(each.real, file) for file, each in self.every.items()}
        return {file: name for file, name in own.items() if name != file}

    @cached_property
    def asked_for(self) -> set[str]:
        return {self._reader.name_of(each.path) for each in self._asked}

    def is_left_out(self, file: str) -> bool:
        """Samples and tests are, unless nothing else was asked for."""
        return is_sample(file) and not self._wants_samples

    @cached_property
    def _wants_samples(self) -> bool:
        return all(map(is_sample, self.asked_for))

    @cached_property
    def _sources(self) -> dict[str, Source | None]:
        repository = self.repository
        configs = (each for each in repository.configs.values() if isinstance(each, Source))
        every = (*repository.bystanders, *repository.manifests, *configs)
        return {each.file: None if each.is_partial else each for each in every}

    def text(self, file: str) -> str:
        with suppress(OSError, ParseError):
            return self._read(file)
        return ""

    def _read(self, file: str) -> str:
        edited = self._reader.edited
        return decoded(edited[file]) if file in edited else read_text(self._reader.root / file)

    def source(self, file: str) -> Source | None:
        """None if it is missing or cannot be parsed. The latter is reported."""
        if (file := self.real_names.get(file, file)) not in self._sources:
            self._sources[file] = self._opened(file) if file in self.every else None
        return self._sources[file]

    def _opened(self, file: str) -> Source | None:
        repository, found = self.repository, self.every[file]
        if file in repository.unreadable:
            return None
        try:
            source = Source(file, self._read(file))
        except OSError as error:
            reason = f"This file cannot be read: {error.strerror}."
            self._reader.cannot_read(file, reason, "Check it by hand.")
            return None
        except ParseError as error:
            reason = f"This file does not parse: {error}."
            self._reader.cannot_read(file, reason, "Repair it and plan again.", error.line)
            return None
        source.lock = repository.checkout.lock_on(file, found.real)
        if found.is_ignored:
            source.lock = f"git ignores {file}, so change it by hand."
        elif source.is_encrypted:
            source.lock = f"{file} is encrypted with SOPS, and a patch would break its checksum."
        elif self._excludes(found.path, False):
            source.lock = f"{file} has to change too, and the settings exclude it."
        is_own = file in self.asked_for and not found.is_ignored
        (repository.manifests if is_own else repository.bystanders).append(source)
        repository.texts.discard(file)
        repository.checkout.names.setdefault(found.real, file)
        gaps = repository.unassessed
        gaps[:] = [e for e in gaps if (e.file, e.code) != (file, "unrecognised-file")]
        return source

    def report(self, gaps: Sequence[Unfollowed]) -> None:
        for each in dict.fromkeys(gaps):
            address = each.at.address
            source = self.source(address.file)
            place = Location(address.file, source.line(address, each.at.path) if source else None)
            entry = unassessed(each.code, each.reason, each.remedy, place)
            self.repository.unassessed.extend([entry] * (entry not in self.repository.unassessed))


class OpenedFiles:
    """Opens files for a first reading, and then finds the same files among edited ones."""

    def __init__(self, files: ToolFiles) -> None:
        self._files, self._real_names = files, files.real_names
        self.opened: dict[str, None] = {}

    def source(self, file: str) -> Source | None:
        if source := self._files.source(file):
            self.opened[source.file] = None
        return source

    def among(self, sources: Mapping[str, Source]) -> SourceOf:
        return lambda file: sources.get(self._real_names.get(file, file))


def top_of(file: str) -> Spot:
    return Spot(Address(file, 0), PLAIN_DOCUMENT, ())


def documents_in(text: Traced, source_of: SourceOf) -> list[Traced] | None:
    """The YAML in a string. None if that does not parse."""
    source = source_of(text.at.address.file)
    subject = source.subject_at(text.at.address) if source and not text.obstacle else None
    if source and subject and (held := source.parsed(text.at.within(subject))) is not None:
        return list(map(as_written, held))
    try:
        return [fixed(each, text.at, text.obstacle or _NOT_AS_IT_IS) for each in load(text.text)]
    except ParseError:
        return None
