"""What the disk and git say of the files: which are tracked, which are links, whose they are."""

import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from migrations.addresses import public_address
from planner.files.git import remote_addresses, tracked_files
from planner.files.paths import is_utf8, printable, relative, repository_top


class Checkout:
    def __init__(self, root: Path) -> None:
        self.root, self.top = root, repository_top(root)
        self.names: dict[str, str] = {}
        """By real path, the name under which each file was read."""
        self.links: dict[str, set[str]] = {}
        """By real path, the symlinks that lead to a file or a directory."""
        self.plan_directories: set[str] = set()
        self.unanswered: set[Path] = set()
        """The repositories in which `git ls-files` failed."""
        self._real_root = os.path.realpath(root).rstrip(os.sep) + os.sep
        self._tracked: dict[Path, set[str]] = {}
        self._tops: dict[str, Path | None] = {}
        self._resolved: dict[str, str] = {}
        self._aliases: dict[str, list[str]] = {}

    def tracks(self, path: str) -> bool:
        """Whether git tracks the file, or any file in the directory."""
        if (top := self._top_of(path.rpartition(os.sep)[0])) is None:
            return False
        if top not in self._tracked:
            if (files := tracked_files(top)) is None:
                self.unanswered.add(top)
            self._tracked[top] = known = set()
            for name in files or ():
                while name and name not in known:
                    known.add(name)
                    name = name.rpartition("/")[0]
        return Path(path).relative_to(top).as_posix() in self._tracked[top]

    def _top_of(self, directory: str) -> Path | None:
        if directory not in self._tops:
            above = directory.rpartition(os.sep)[0]
            if os.access(f"{directory}{os.sep}.git", os.F_OK):
                self._tops[directory] = Path(directory or os.sep)
            else:
                self._tops[directory] = self._top_of(above) if directory else None
        return self._tops[directory]

    def lock_on(self, file: str, real: str) -> str | None:
        """Why a step must not write a file, if that is so."""
        if file.startswith("../"):
            return f"{file} is outside this directory. Plan from a directory that contains it."
        if not real.startswith(self._real_root):
            return f"{file} is a link to a file outside this directory, so change it by hand."
        if not is_utf8(own := real.removeprefix(self._real_root)):
            return f"{file} is a link to {printable(own)}, whose name is not UTF-8. Rename that."
        inner = self.top and self._top_of(real.rpartition(os.sep)[0])
        if inner and str(inner).startswith(self._real_root):
            return (
                f"{file} is in the submodule {str(inner).removeprefix(self._real_root)}. Change it "
                "in that repository, and then update the submodule here."
            )
        return None

    def name_of(self, path: str) -> str:
        """The name that the plan uses for the file at a path, which may lead through symlinks."""
        if path not in self._resolved:
            real = os.path.realpath(f"{self.root}/{path}") if "\0" not in path else path
            name = self.names.get(real) or self._directory_names.get(real)
            self._resolved[path] = name or relative(Path(real), Path(self._real_root))
        return self._resolved[path]

    @cached_property
    def _directory_names(self) -> dict[str, str]:
        """By real path, the name of each directory that was entered through a symlink."""
        return {
            real.rpartition(os.sep)[0]: name.rpartition("/")[0]
            for real, name in self.names.items()
            if real != self._real_root + name
            and not name.startswith("../")
            and not (self.root / name).is_symlink()
            and "/" in name
        }

    def links_to(self, file: str) -> list[str]:
        """The symlinks to it or to a directory above it. Clusters can share a file that way."""
        real = Path(os.path.realpath(self.root / file)) if self.links else Path()
        found = (link for each in (real, *real.parents) for link in self.links.get(str(each), ()))
        return sorted(relative(Path(link), self.root) for link in found)

    def names_of(self, path: str) -> list[str]:
        """The path itself, and each other path that reaches the same file through a symlink."""
        if not self.links:
            return [path]
        if path not in self._aliases:
            real = head = os.path.realpath(f"{self.root}/{path}")
            self._aliases[path] = found = [path]
            while head:
                links = sorted(self.links.get(head, ()))
                found += [relative(Path(each + real[len(head) :]), self.root) for each in links]
                head = head.rpartition(os.sep)[0]
        return self._aliases[path]

    def is_directory(self, name: str) -> bool:
        return os.path.isdir(f"{self.root}/{name}")  # noqa: PTH112

    @cached_property
    def remotes(self) -> set[str]:
        return set(map(repository_id, remote_addresses(self.top))) if self.top else set()


def repository_id(address: str) -> str:
    """The same for each way to write the address of one Git repository."""
    place = public_address(address).lower().rpartition("://")[2].removeprefix("git::")
    place = re.sub(r"^([^/:]+):(?:\d+/|/)?", r"\1/", place)
    return place.rstrip("/").removesuffix(".git")


def may_be_among(address: str, ours: Iterable[str]) -> bool:
    """A fork, a mirror and an SSH alias all keep a repository's name."""
    return repository_id(address).rpartition("/")[2] in {e.rpartition("/")[2] for e in ours}
