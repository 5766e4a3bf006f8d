"""The parsed files as a deployer meets them: by the paths and addresses that it is given."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, TypeVar

from migrations.subjects import Field, Subject
from planner.files.checkout import Checkout

if TYPE_CHECKING:  # a source asks the deployers what it holds, and they are given this
    from planner.repository.source_file import Source

T = TypeVar("T")

_ABOVE_ROOT = re.compile(r"^(?:\.\./)+[^/]*\*[^/]*/?")
_FILLED_IN = re.compile(r"\{\{.*?\}\}|\$\{.*?\}|\$\(.*?\)|\$\w+|<[\w -]+>")


class Files:
    def __init__(self, sources: "Mapping[str, Source]", checkout: Checkout | None = None) -> None:
        self.sources, self.checkout = sources, checkout or Checkout(Path.cwd())
        self._surveys: dict[object, Any] = {}

    def of_kind(self, *kinds: str) -> list[Subject]:
        return [each for kind in kinds for each in self._by_kind.get(kind, ())]

    @cached_property
    def _by_kind(self) -> dict[str, list[Subject]]:
        found = defaultdict(list)
        for source in self.sources.values():
            for subject in source.subjects:
                found[subject.kind].append(subject)
        return found

    def named(self, kind: str, name: str) -> list[Subject]:
        if kind not in self._surveys:
            self._surveys[kind] = index = defaultdict(list)
            for each in self.of_kind(kind):
                index[each.name].append(each)
        return list(self._surveys[kind].get(name, ()))

    def once(self, survey: "Callable[[Files], T]") -> T:
        """What a look at many files gives. Looking again for each object would not scale."""
        if survey not in self._surveys:
            self._surveys[survey] = survey(self)
        found: T = self._surveys[survey]
        return found

    def documents(self, file: str) -> list[Field]:
        return self.sources[file].roots if file in self.sources else []

    def is_template(self, subject: Subject) -> bool:
        source = self.sources.get(subject.address.file)
        return source is not None and source.is_partial

    def resolve(self, home: str | None, path: str) -> str:
        """The name of what a path leads to from a directory."""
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
        """Whether a clone has it."""
        checkout = self.checkout
        return self.exists(name) and (
            not checkout.top
            or checkout.tracks(str(checkout.root / name))
            or bool(checkout.unanswered)
        )

    def pattern_of(self, path: str) -> str:
        """A path with `*` for each part that some tool fills in."""
        return _FILLED_IN.sub("*", path)


def directories_of(files: Iterable[str]) -> set[str]:
    """Those that hold any of the files, at any depth."""
    found: set[str] = set()
    for above in files:
        while (above := above.rpartition("/")[0] or ".") not in found:
            found.add(above)
    return found


def is_below(path: str, directory: str) -> bool:
    inside = not path.startswith("..") if directory == "." else path.startswith(f"{directory}/")
    return inside or path == directory
