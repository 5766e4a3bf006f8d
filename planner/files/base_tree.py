"""The files as they were where a branch left its base, in a temporary directory.

Only git's plumbing reads them, so no hook, filter or textconv runs, and git writes nothing.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from planner.errors import UpgradePlanError
from planner.files.git import Git
from planner.files.paths import repository_top
from planner.files.read import MAX_FILE_BYTES, read_bytes

# A partial clone would download what it lacks, with a program that its config names.
_PLUMBING = ("-c", "core.fsmonitor=false", "-c", "protocol.allow=never")
_LINK, _SUBMODULE = "120000", "160000"
_FETCH_HISTORY = (
    "This is a shallow clone. Fetch the history with `git fetch --unshallow`, or give "
    "actions/checkout `fetch-depth: 0`."
)


class _Entry(Struct, frozen=True):
    mode: str
    id: str
    size: int
    name: str


class BaseTree(Struct, frozen=True):
    git: Git
    commit: str
    scratch: Path
    """It stands for the root of the file system, so that each relative path means the same."""
    edited: list[Path]
    """The files of the base that the working tree has with other contents."""

    def place_of(self, path: Path) -> Path:
        """Where the base has what the working tree has at `path`."""
        return self.scratch.joinpath(*path.parts[1:])

    def differs(self, path: Path) -> bool:
        return _contents(self.place_of(path)) != _contents(path)

    def earlier_names(self, path: Path) -> list[Path]:
        """Of the files that git has seen being moved to `path`, or into it."""
        options = ("--cached", "-z", "--find-renames", "--diff-filter=R", "--name-status")
        words = self.git.say(*_PLUMBING, "diff-index", *options, self.commit, "--").split("\0")
        moves = zip(words[1::3], words[2::3], strict=True)
        top = self.git.top
        return [top / old for old, new in moves if (top / new).is_relative_to(path)]


@contextmanager
def base_tree(ref: str, paths: Sequence[Path]) -> Iterator[BaseTree]:
    """At the merge base of `ref` and HEAD. `paths` are absolute."""
    if not ref.strip() or ref.startswith("-"):
        raise UpgradePlanError(
            f"--base {ref or repr(ref)}: that is not a git ref. Name the branch that this one is "
            "to be merged into, such as origin/main."
        )
    git = _repository_of(paths)
    commit = _merge_base(git, ref)
    with tempfile.TemporaryDirectory(prefix="upgrade-plan-base-") as scratch:
        tree = BaseTree(git, commit, Path(scratch).resolve(), [])
        links = [*_write(tree, git, commit), *((each, each) for each in _ignored(git))]
        for link, _ in links:
            tree.place_of(link).parent.mkdir(parents=True, exist_ok=True)
        for link, target in links:  # last, so that nothing is ever written through one
            with suppress(FileExistsError):  # the base has a file that git ignores today
                tree.place_of(link).symlink_to(target)
        yield tree


def _repository_of(paths: Sequence[Path]) -> Git:
    if not shutil.which("git"):
        raise UpgradePlanError("--base needs git, which is not on PATH.")
    tops = {repository_top(each): each for each in paths}
    if None in tops:
        raise UpgradePlanError(
            f"--base: {tops[None]} is not in a git repository. Run this in a clone, or leave "
            "--base out."
        )
    top, *others = filter(None, tops)
    if others:
        raise UpgradePlanError(
            f"--base: the paths are in more than one git repository ({top} and {others[0]}). "
            "Check each on its own."
        )
    Git(top).say("rev-parse", "--git-dir")  # git says why it refuses one, as for another's owner
    return Git(top)


def _merge_base(git: Git, ref: str) -> str:
    def ask(*arguments: str) -> str:
        return git.say(*_PLUMBING, *arguments, may_fail=True).strip()

    def commit_of(name: str) -> str:
        return ask("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")

    is_shallow = ask("rev-parse", "--is-shallow-repository") == "true"
    if not (commit := commit_of(ref)).isalnum():  # ^main would be a commit to leave out
        remedy = "Check its spelling, or fetch it."
        if commit_of(f"origin/{ref}"):
            remedy = f"Did you mean origin/{ref}?"
        elif is_shallow:
            remedy = f"Fetch that branch. {_FETCH_HISTORY}"
        raise UpgradePlanError(f"--base {ref}: this clone has no such branch or commit. {remedy}")
    if not (found := ask("merge-base", commit, "HEAD")):
        remedy = _FETCH_HISTORY if is_shallow else "Name the branch that this one was made from."
        raise UpgradePlanError(f"--base {ref}: it has no commit in common with HEAD. {remedy}")
    return found


def _write(tree: BaseTree, git: Git, commit: str) -> Iterator[tuple[Path, Path]]:
    """Writes the regular files. Yields each symlink with its target."""
    home, entries = tree.place_of(git.top), list(_entries(git, commit))
    home.mkdir(parents=True, exist_ok=True)
    # The reader asks git for the remotes, and for which of the ignored files are tracked.
    directory = git.run("rev-parse", "--absolute-git-dir")
    (home / ".git").write_bytes(b"gitdir: " + directory)
    files = [each for each in entries if each.mode != _SUBMODULE and each.size <= MAX_FILE_BYTES]
    for entry, data in _blobs(git, files):
        path = git.top / entry.name
        if entry.mode == _LINK:
            target = Path(os.path.normpath(path.parent / os.fsdecode(data.replace(b"\0", b""))))
            yield path, tree.place_of(target) if target.is_relative_to(tree.git.top) else target
            continue
        tree.place_of(path).parent.mkdir(parents=True, exist_ok=True)
        tree.place_of(path).write_bytes(data)
        if _contents(path) not in (None, data.replace(b"\r\n", b"\n")):
            tree.edited.append(path)
    for entry in (each for each in entries if each.mode == _SUBMODULE):
        inner = Git(git.top / entry.name)
        is_cloned = (inner.top / ".git").exists()
        if is_cloned and inner.say(*_PLUMBING, "cat-file", "-t", entry.id, may_fail=True):
            yield from _write(tree, inner, entry.id)
        elif is_cloned:
            raise UpgradePlanError(
                f"--base: the submodule {entry.name} lacks the commit {entry.id[:12]}, which the "
                "base has it at. Fetch its history."
            )


def _entries(git: Git, commit: str) -> Iterator[_Entry]:
    listing = git.say(*_PLUMBING, "ls-tree", "-r", "-z", "--long", commit, may_fail=True)
    if not listing and git.say(*_PLUMBING, "ls-tree", commit):
        raise _partial_clone(commit)
    for line in filter(None, listing.split("\0")):
        about, _, name = line.partition("\t")
        mode, _, id, size = about.split()
        if mode != _SUBMODULE and not size.isdigit():
            raise _partial_clone(commit)
        if {"", ".", "..", ".git"}.isdisjoint(name.lower().split("/")):  # as a checkout refuses
            yield _Entry(mode, id, 0 if mode == _SUBMODULE else int(size), name)


def _partial_clone(commit: str) -> UpgradePlanError:
    return UpgradePlanError(
        f"--base: this clone lacks some files of the commit {commit[:12]}, and nothing is "
        "downloaded for the check. Clone the repository without --filter."
    )


def _blobs(git: Git, entries: Sequence[_Entry]) -> Iterator[tuple[_Entry, bytes]]:
    batches, room = list[list[_Entry]](), 0
    for entry in entries:
        if not batches or (room := room - entry.size) < 0:
            batches.append([])
            room = MAX_FILE_BYTES - entry.size
        batches[-1].append(entry)
    for batch in batches:
        ids = "".join(f"{each.id}\n" for each in batch).encode()
        output, end = git.run(*_PLUMBING, "cat-file", "--batch", data=ids), 0
        for entry in batch:
            start = output.index(b"\n", end) + 1
            yield entry, output[start : start + entry.size]
            end = start + entry.size + 1


def _ignored(git: Git) -> list[Path]:
    """No branch changes these, and a cluster.rkestate among them is as true for the base."""
    options = ("--others", "--ignored", "--exclude-standard", "--directory", "-z")
    names = git.say(*_PLUMBING, "ls-files", *options).split("\0")
    return [git.top / name for name in names if name]


def _contents(path: Path) -> bytes | None:
    """A checkout may have changed the line ends."""
    try:
        return read_bytes(path).replace(b"\r\n", b"\n")
    except OSError:
        return None
