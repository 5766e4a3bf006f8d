"""Write several files, all of them or none, even if the process is killed on the way.

First a journal names each file and what it is to hold. Then the new text and the old file are put
beside each, and only then are the new ones renamed in. Whoever next finds a journal keeps the
result if every file has it, and otherwise puts the old ones back.
"""

import errno
import hashlib
import os
import stat
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from planner.errors import UpgradePlanError
from planner.files.lock import locked

JOURNAL = ".upgrade-plan-journal.tmp"


class _Entry(Struct, frozen=True):
    path: str
    """From the journal's directory."""
    old: str | None
    new: str | None
    """Digests. None where there is no file."""


@contextmanager
def exclusive(home: Path, root: Path | None = None) -> Iterator[None]:
    """Lock a plan directory and its files, and recover from an interrupted run."""
    with ExitStack() as stack:
        is_first = stack.enter_context(locked(home))
        if root:
            stack.enter_context(locked(root))
        if is_first and os.path.lexists(home / JOURNAL):
            try:
                _recover(home.resolve(), root)
            except OSError as error:
                raise UpgradePlanError(
                    f"An earlier run was interrupted, and its changes cannot be undone: "
                    f"{error.filename}: {error.strerror}. Fix that, and run this again."
                ) from None
        yield


def write_all(
    home: Path,
    contents: Mapping[Path, bytes | None],
    *,
    root: Path | None = None,
    expected: Mapping[Path, bytes | None] = {},
    then: Callable[[], None] = lambda: None,
) -> None:
    """Each file lies in `home` or in `root`. None deletes it. If `then` fails, all is undone.

    `expected` is what some of the files were when their new contents were worked out.
    """
    path = home
    try:
        home.mkdir(parents=True, exist_ok=True)
        with exclusive(home, root):
            home, entries = home.resolve(), []
            changes: dict[Path, bytes | None] = {}
            for path, data in contents.items():
                target = _inside(path, home, root)  # through a symlink, to the file behind it
                old = _read(target)
                if old != expected.get(path, old) or changes.get(target, data) != data:
                    raise OSError(0, "it changed during this run, or two links lead to it")
                if old is not None and old != data and not os.access(target, os.W_OK):
                    raise OSError(0, "it is read-only")
                if old != data and target not in changes:
                    changes[target] = data
                    entries.append(
                        _Entry(os.path.relpath(target, home), *map(_digest, (old, data)))
                    )
            try:
                _create(path := home / JOURNAL, msgspec.json.encode(entries))
                _sync(home)
                for path, data in changes.items():
                    _stage(path, data)
                for path, data in changes.items():
                    path.unlink() if data is None else _beside(path, "new").replace(path)
                for path in {target.parent for target in changes}:
                    _sync(path)
                then()
            except BaseException:
                _settle(home, entries, keep=False)
                raise
            with suppress(OSError):  # it is all written, and the next run will tidy up
                _settle(home, entries, keep=True)
    except OSError as error:
        is_undone = not os.path.lexists(home / JOURNAL)
        outcome = "Nothing was changed." if is_undone else "The next run will restore the files."
        cause = error.strerror or error
        raise UpgradePlanError(f"{path} cannot be written: {cause}. {outcome}") from None


def _inside(path: Path, home: Path, root: Path | None) -> Path:
    real = Path(os.path.realpath(path))
    for area in filter(None, (home, root and root.resolve())):
        if real.is_relative_to(area) and ".git" not in real.relative_to(area).parts:
            return real
    raise UpgradePlanError(
        f"{path} leads outside {root or home}, and a plan may only write inside --root and its own "
        "directory."
    )


def _recover(home: Path, root: Path | None) -> None:
    try:
        entries = msgspec.json.decode(_read(home / JOURNAL) or b"", type=list[_Entry])
    except msgspec.DecodeError:
        entries = []  # it was cut off, so nothing else had been started
    try:
        found = [_digest(_read(_inside(home / each.path, home, root))) for each in entries]
    except (UpgradePlanError, ValueError):
        raise UpgradePlanError(
            f"A run on {home} was interrupted. To recover, run `upgrade-plan status` on that "
            "plan from the directory that it was made in, or name that directory with --root."
        ) from None
    is_finished = all(now == each.new for now, each in zip(found, entries, strict=True))
    for now, each in zip(found, entries, strict=True):
        path = Path(os.path.realpath(home / each.path))
        if now not in (each.old, each.new) and _beside(path, "old").exists():
            raise UpgradePlanError(
                f"A run was interrupted, and {path} has been edited since. It may contain that "
                f"run's changes. The original is saved beside it as {_beside(path, 'old').name}. "
                "Remove the step's changes from the file, delete the copy, and run this again."
            )
    # A missing saved copy means that the run had put every new file in place.
    is_past_undoing = any(
        now == each.new and each.old and not _beside(home / each.path, "old").exists()
        for now, each in zip(found, entries, strict=True)
    )
    _settle(home, entries, keep=is_finished or is_past_undoing)


def _settle(home: Path, entries: list[_Entry], *, keep: bool) -> None:
    paths = [Path(os.path.realpath(home / each.path)) for each in entries]
    for path, each in zip(paths, entries, strict=True):
        if not keep and _digest(_read(path)) == each.new:
            _beside(path, "old").replace(path) if each.old else path.unlink()
    for path, each in zip(paths, entries, strict=True):
        for kind in ("new", "old"):
            if os.path.lexists(_beside(path, kind)):
                _beside(path, kind).unlink()
        if (each.new if keep else each.old) is None and path.parent != home:
            with suppress(OSError):  # it stays if anything else is in it
                path.parent.rmdir()
    if os.path.lexists(home / JOURNAL):
        (home / JOURNAL).unlink()


def _stage(path: Path, data: bytes | None) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    status = path.stat() if path.exists() else None
    if status:
        try:
            os.link(path, _beside(path, "old"))
        except OSError:  # not every file system has links
            _create(_beside(path, "old"), path.read_bytes(), status)
    if data is not None:
        _create(_beside(path, "new"), data, status)


def _create(path: Path, data: bytes, like: os.stat_result | None = None) -> None:
    """Nobody else can read it until it has the mode and owner of `like`."""
    path.unlink(missing_ok=True)
    mode = 0o600 if like or isinstance(data, Private) else 0o666
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if like:
        own = path.stat()
        try:
            if (own.st_uid, own.st_gid) != (like.st_uid, like.st_gid):
                os.chown(path, like.st_uid, like.st_gid)
        except PermissionError:
            raise OSError(
                errno.EPERM, "its owner would change. Run this as the file's owner"
            ) from None
        path.chmod(0o600 if isinstance(data, Private) else stat.S_IMODE(like.st_mode))


class Private(bytes):
    """Contents that only their owner may read."""


def _sync(directory: Path) -> None:
    with suppress(PermissionError):  # Windows opens no directory
        handle = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _beside(path: Path, kind: str) -> Path:
    name = hashlib.sha256(os.fsencode(path.name)).hexdigest()[:12]
    return path.with_name(f".upgrade-plan-{name}-{kind}.tmp")


def _read(path: Path) -> bytes | None:
    if not os.path.lexists(path):
        return None
    if not path.is_file():
        raise OSError(0, "it is not a regular file", str(path))
    return path.read_bytes()


def _digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()
