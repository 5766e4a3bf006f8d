"""The parsed files, looked up by the kinds, names and paths that a deployer's objects give."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, Protocol, TypeVar

from compat.grouping import grouped
from migrations.subjects import Field, Subject
from planner.files.checkout import Checkout

T = TypeVar("T")

_ABOVE_ROOT = re.compile(r"^(?:\.\./)+[^/]*\*[^/]*/?")
_PLACEHOLDER = re.compile(r"\{\{.*?\}\}|\$\{.*?\}|\$\(.*?\)|\$\w+|<[\w -]+>")


class ParsedFile(Protocol):
    """A `Source`. That class cannot be imported here, since it asks the deployers for kinds."""

    text: str
    subjects: list[Subject]
    is_partial: bool
    is_encrypted: bool

    @property
    def roots(self) -> list[Field]: ...
    def held(self, field: Field) -> list[Field] | None: ...
    def parsed(self, field: Field) -> list[Field] | None: ...


class Files:
    def __init__(self, sources: Mapping[str, ParsedFile], checkout: Checkout | None = None) -> None:
        self.sources, self.checkout = sources, checkout or Checkout(Path.cwd())
        self._cache: dict[object, Any] = {}
        self._lasting: dict[object, tuple[list[Subject], list[Any]]] = {}

    def edited(self, sources: Mapping[str, ParsedFile]) -> "Files":
        """The same files, some of them with other contents."""
        files = Files(sources, self.checkout)
        files._lasting = dict(self._lasting)
        return files

    def of_kind(self, *kinds: str) -> list[Subject]:
        return [each for kind in kinds for each in self._by_kind.get(kind, ())]

    @cached_property
    def _by_kind(self) -> dict[str, list[Subject]]:
        return grouped((e.kind, e) for source in self.sources.values() for e in source.subjects)

    def named(self, kind: str, name: str) -> list[Subject]:
        if kind not in self._cache:
            self._cache[kind] = grouped((each.name, each) for each in self.of_kind(kind))
        return list(self._cache[kind].get(name, ()))

    def once(self, search: "Callable[[Files], T]") -> T:
        """The cached result of a search of all files, too slow to repeat for each object."""
        if search not in self._cache:
            self._cache[search] = search(self)
        found: T = self._cache[search]
        return found

    def lasting(self, search: "Callable[[Files], Iterable[T]]", *kinds: str) -> list[T]:
        """What a search finds that reads only those kinds. It outlasts edits to other files."""
        subjects = self.of_kind(*kinds)
        if search not in self._lasting or self._lasting[search][0] != subjects:
            self._lasting[search] = subjects, list(search(self))
        return self._lasting[search][1]

    def documents(self, file: str) -> list[Field]:
        return self.sources[file].roots if file in self.sources else []

    def is_template(self, subject: Subject) -> bool:
        source = self.sources.get(subject.address.file)
        return source is not None and source.is_partial

    def resolve(self, home: str | None, path: str) -> str:
        """The file or directory that `path` means, relative to the directory `home`."""
        joined = posixpath.join(home or "", path)
        name = posixpath.normpath(joined)
        is_direct = ".." not in path or not self.checkout.links
        is_plain = is_direct and (name in self.sources or name in self.directories)
        return name if is_plain or name.startswith("/") else self.checkout.name_of(joined)

    @cached_property
    def directories(self) -> set[str]:
        return directories_of(self.sources)

    def from_top(self, path: str, seen_from: Subject) -> list[str]:
        """The names that a path from the top of the repository may have, the likeliest first.

        That top may lie above the root, or below it where one tree holds several repositories.
        """
        path = posixpath.normpath(path.lstrip("/"))
        top, root = self.checkout.top, self.checkout.root
        homes = [str(each) for each in reversed(PurePosixPath(seen_from.address.file).parents)]
        if top and top != root:
            homes.insert(0, "/".join([".."] * (len(root.parts) - len(top.parts))))
        choices = [posixpath.join(home, path) for home in homes]
        parts = path.split("/")
        return choices + ([] if top else ["/".join(parts[n:]) for n in range(1, len(parts))])

    def directory_at(self, path: str, seen_from: Subject) -> str | None:
        """What a path from the top of the repository leads to, if that is a directory here."""
        for choice in self.from_top(path, seen_from):
            name = posixpath.normpath(choice)
            if name in self.directories or self.checkout.is_directory(choice):
                return self.resolve(None, choice)
        return None

    def file_at(self, path: str, seen_from: Subject) -> str | None:
        names = (self.resolve(None, each) for each in self.from_top(path, seen_from))
        return next((name for name in names if name in self.sources), None)

    def chart_at(self, directory: str | None) -> str | None:
        is_chart = directory and self.exists(f"{directory}/Chart.yaml")
        return directory if is_chart else None

    def charts_among(self, patterns: Sequence[str]) -> list[str]:
        return [each for each in self._charts if self.is_among(each, patterns)]

    @cached_property
    def _charts(self) -> list[str]:
        names = (name.rpartition("/") for name in self.sources)
        return [home or "." for home, _, last in names if last == "Chart.yaml"]

    def is_among(self, directory: str, patterns: Sequence[str]) -> bool:
        names = (self.resolve(None, each) for each in patterns)
        # From above the root, a wildcard may stand for the root itself.
        return any(fnmatchcase(directory, _ABOVE_ROOT.sub("*", each)) for each in names)

    def names_in(self, directory: str) -> list[str]:
        names = (posixpath.normpath(f"{directory}/{each}") for each in self.entries_of(directory))
        return [name for name in names if name in self.sources]

    def entries_of(self, directory: str) -> list[str]:
        try:
            return sorted(each.name for each in (self.checkout.root / directory).iterdir())
        except (OSError, ValueError):
            return []

    def exists(self, name: str) -> bool:
        path = f"{self.checkout.root}/{name}"
        return name in self.sources or ("\0" not in name and os.access(path, os.F_OK))

    def is_deployed(self, name: str) -> bool:
        """Whether a fresh clone would have the file."""
        checkout = self.checkout
        return self.exists(name) and (
            not checkout.top
            or checkout.tracks(str(checkout.root / name))
            or bool(checkout.unanswered)
        )


def home_of(subject: Subject) -> str:
    """The directory of its file, from which its relative paths start."""
    return posixpath.dirname(subject.address.file) or "."


def pattern_of(path: str) -> str:
    """The path with `*` for each variable or template expression."""
    return _PLACEHOLDER.sub("*", path)


def directories_of(files: Iterable[str]) -> set[str]:
    """The directories that hold any of the files, at any depth."""
    found: set[str] = set()
    for above in files:
        while (above := above.rpartition("/")[0] or ".") not in found:
            found.add(above)
    return found


def upwards(path: str) -> Iterator[str]:
    """The path, and then each directory above it."""
    while path:
        yield path
        path = path.rpartition("/")[0]
    yield "."


def is_below(path: str, directory: str) -> bool:
    inside = not path.startswith("..") if directory == "." else path.startswith(f"{directory}/")
    return inside or path == directory
