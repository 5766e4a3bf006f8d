"""What git knows of the files, and how some of them are committed."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

from msgspec import Struct

from migrations.wording import listed
from planner.errors import UpgradePlanError
from planner.programs import run_program

_MOST_VERSIONS = 50
_SECONDS = 300
_SECONDS_TO_COMMIT = 1800
"""A commit runs the user's hooks, and signing it may wait for a passphrase."""


class _GitTimeoutError(UpgradePlanError):
    pass


class Git(Struct, frozen=True, dict=True):
    top: Path

    @classmethod
    def around(cls, root: Path) -> Self:
        if not shutil.which("git"):
            raise UpgradePlanError("--commit needs git, which is not on PATH.")
        found = cls(root).say("rev-parse", "--show-toplevel", may_fail=True)
        if not found:
            raise UpgradePlanError(f"--commit: {root.resolve()} is not in a git repository.")
        return cls(Path(found.rstrip("\n")))

    def name_of(self, path: Path) -> str:
        """Relative to the top of the repository. Empty for a path outside it."""
        real = path.resolve()
        return real.relative_to(self.top).as_posix() if real.is_relative_to(self.top) else ""

    def committable(self, paths: Iterable[Path]) -> list[str]:
        """Those in this repository that git does not ignore."""
        names = list(dict.fromkeys(filter(None, map(self.name_of, paths))))
        ignored = self.say("check-ignore", "-z", "--stdin", text="\0".join(names), may_fail=True)
        hidden = set(ignored.split("\0"))
        return [name for name in names if name not in hidden]

    def _status(self) -> dict[str, str]:
        status = self.say("status", "-z", "--porcelain", "--no-renames", "--untracked-files=all")
        return {entry[3:]: entry[:2] for entry in status.split("\0") if entry}

    @cached_property
    def changed(self) -> dict[str, str]:
        """The status of each file that had uncommitted changes when this was first asked."""
        return self._status()

    def with_changes(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if name in self.changed]

    def unmerged(self) -> list[str]:
        return [name for name, code in self.changed.items() if "U" in code or code in ("AA", "DD")]

    def committed(self, name: str, revision: str = "HEAD") -> bytes:
        """As a checkout would write it. Empty if that commit does not have it."""
        return self.run("cat-file", "--filters", f"{revision}:{name}", may_fail=True)

    def head(self) -> str:
        return self.say("rev-parse", "--verify", "--quiet", "HEAD", may_fail=True).strip()

    def commit(self, names: Sequence[str], message: str) -> str | None:
        """None if none of them has changed. What is staged for other files stays out of it."""
        status = self._status()
        files = [self.top / name for name in names if name in status]
        if not (paths := _literal([name for name in names if name in status])):
            return None
        head, before = self.head(), {file: file.read_bytes() for file in files if file.is_file()}
        try:
            self.say("add", "--", *paths)
            self.say("commit", "--quiet", "--only", "--file=-", "--", *paths, text=message)
        except BaseException as error:
            if isinstance(error, _GitTimeoutError) and self.head() != head:  # a post-commit hook
                return self.say("rev-parse", "--short", "HEAD").strip()
            self.say("reset", "--quiet", "--", *paths, may_fail=True)
            # A hook may edit a file and then fail. Undo that, or the caller cannot roll back.
            edited = [f for f, data in before.items() if not f.is_file() or f.read_bytes() != data]
            for file in edited:
                file.write_bytes(before[file])
            others = sorted(self._status().keys() - status.keys())
            if others and isinstance(error, UpgradePlanError):
                error = UpgradePlanError(
                    f"{error}\nA hook edited {listed(others, most=4)}. Those edits are still there."
                )
            if edited and isinstance(error, UpgradePlanError):
                raise UpgradePlanError(
                    f"{error}\nA hook edited {self.name_of(edited[0])}, and that edit was undone. "
                    "To keep the hook's edits, run this without --commit, and commit by hand."
                ) from None
            raise error from None
        return self.say("rev-parse", "--short", "HEAD").strip()

    def go_back_to(self, commit: str, names: Sequence[str]) -> None:
        """Drop a commit of these files that was just made, and leave the files as they are."""
        self.say("update-ref", *(["HEAD", commit] if commit else ["-d", "HEAD"]))
        self.say("reset", "--quiet", "--", *_literal(names), may_fail=True)

    def say(self, *arguments: str, text: str = "", may_fail: bool = False) -> str:
        return os.fsdecode(self.run(*arguments, data=os.fsencode(text), may_fail=may_fail))

    def run(self, *arguments: str, data: bytes = b"", may_fail: bool = False) -> bytes:
        """With `may_fail`, a failure gives no output. A timeout is an error even then."""
        seconds = _SECONDS_TO_COMMIT if arguments[0] == "commit" else _SECONDS
        try:
            done = run_program(
                ["git", "-C", str(self.top), *arguments], seconds=seconds, stdin=data
            )
        except TimeoutError:
            raise _GitTimeoutError(
                f"git {arguments[0]} was stopped after {seconds / 60:.0f} minutes. Check whether a "
                "hook or a passphrase prompt is waiting, and run this again."
            ) from None
        if done.failed and not may_fail:
            said = (done.stderr or os.fsdecode(done.stdout)).strip()
            raise UpgradePlanError(f"git {arguments[0]} failed, so nothing was changed.\n{said}")
        return b"" if done.failed else done.stdout


def earlier_versions(path: Path) -> Iterator[bytes]:
    """The file's contents at each commit that changed it, the newest first."""
    if not shutil.which("git"):
        return
    home = next(each for each in path.resolve().parents if each.is_dir())  # it may be deleted
    git, name = Git(home), path.resolve().relative_to(home).as_posix()
    options = (f"--max-count={_MOST_VERSIONS}", "HEAD", "--", *_literal([name]))
    for commit in git.say("rev-list", *options, may_fail=True).split():
        yield git.committed(f"./{name}", commit)


def merged(ours: str, base: str, theirs: str) -> str | None:
    """A three-way merge. None if the changes conflict."""
    with tempfile.TemporaryDirectory() as scratch:
        texts = {"ours": ours, "base": base, "theirs": theirs}
        for name, text in texts.items():
            Path(scratch, name).write_bytes(text.encode())
        result = Git(Path(scratch)).run("merge-file", "--stdout", *texts, may_fail=True)
    return result.decode() or None


def tracked_in(directory: Path, names: Iterable[str]) -> list[str]:
    if not (directory.is_dir() and shutil.which("git")):
        return []
    found = Git(directory).say("ls-files", "-z", "--", *_literal(list(names)), may_fail=True)
    return list(filter(None, found.split("\0")))


def tracked_files(top: Path) -> list[str] | None:
    """None if git is missing, or refuses the repository."""
    try:
        return Git(top).say("-c", "core.fsmonitor=false", "ls-files", "-z").split("\0")
    except (UpgradePlanError, OSError):
        return None


def remote_addresses(top: Path) -> list[str]:
    if not shutil.which("git"):
        return []
    found = Git(top).say("config", "--get-regexp", r"^remote\..*\.url$", may_fail=True)
    return [line.partition(" ")[2] for line in found.splitlines()]


def _literal(names: Sequence[str]) -> list[str]:
    return [f":(literal){name}" for name in names]
