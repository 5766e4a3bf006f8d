"""A commit of what the review has applied, recorded or undone since the last one.

`apply --commit` edits and commits at once. Here a person has had time to edit in between, so each
file is held against what the steps alone would have made of it.
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self, TypeVar

import msgspec
from msgspec import Struct

from compat.grouping import grouped
from migrations.documents.editor import EditError
from migrations.documents.encoding import decoded
from migrations.documents.yaml.parse import ParseError
from migrations.wording import counted, listed
from planner.apply.commit_message import record_message, step_message
from planner.apply.edited_files import patched
from planner.apply.plan_directory import PlanDirectory
from planner.apply.stated_versions import has_only_moved_on
from planner.errors import UpgradePlanError
from planner.files.git import Git
from planner.files.stored_plans import PLAN, PROGRESS
from planner.model.plan import Patch, Plan, Step, by_file
from planner.model.progress import Progress

T = TypeVar("T")


class PendingCommit(Struct, frozen=True):
    """The files are named from the top of the repository."""

    git: Git
    message: str
    edited: Sequence[str]
    """By the steps, and by nothing else."""
    by_hand: Sequence[str]
    """Files of the steps, or of their blockers, that hold a person's edits."""
    of_plan: Sequence[str]
    left_out: Sequence[str]
    """All other files with changes."""
    digest: str
    """Of the contents of the first two kinds."""
    branch: str
    is_signed: bool
    """Signing may ask for a passphrase, and so need the terminal."""

    @classmethod
    def of(cls, directory: PlanDirectory) -> Self:
        """Raises UpgradePlanError."""
        git = _repository_of(directory)
        if unmerged := git.unmerged():
            raise UpgradePlanError(
                f"There is a conflict in {listed(unmerged, most=6)}. Finish or abort the merge."
            )
        news = _News(directory, git)
        edited, by_hand = news.files()
        own = [name for name in git.changed if directory.is_own_file(git.top / name)]
        if (
            news.is_recorded and not own and directory.progress != news.before
        ):  # what is viewed is written last
            own = [git.name_of(directory.path / PROGRESS)]
        taken = {*edited, *by_hand, *own}
        contents = (_data(git.top / name) for name in (*edited, *by_hand))
        return cls(
            git,
            news.message(),
            edited,
            by_hand,
            own,
            [name for name in git.changed if name not in taken],
            hashlib.sha256(b"\0".join(contents)).hexdigest(),
            git.say("branch", "--show-current", may_fail=True).strip(),
            git.say("config", "--type=bool", "commit.gpgsign", may_fail=True).strip() == "true",
        )

    @property
    def names(self) -> list[str]:
        return [*self.edited, *self.by_hand, *self.of_plan]

    def make(self, confirmed: "PendingCommit") -> str | None:
        if any(getattr(self, e) != getattr(confirmed, e) for e in ("digest", "branch", "message")):
            raise UpgradePlanError(
                "The files or the branch changed while the question was open, so nothing was "
                "committed. Try again."
            )
        return self.git.commit(self.names, self.message)


def is_uncommitted(directory: PlanDirectory) -> bool:
    with suppress(UpgradePlanError):
        git = Git.around(directory.root)
        if names := git.committable(directory.path / each for each in (PLAN, PROGRESS)):
            return bool(git.with_changes(names))
        return bool(git.changed) and _News(directory, git).has_edits
    return False


def _repository_of(directory: PlanDirectory) -> Git:
    try:
        return Git.around(directory.root)
    except UpgradePlanError:
        raise UpgradePlanError(
            f"Nothing can be committed: {directory.root.resolve()} is not in a git repository, or "
            "git is not on PATH."
        ) from None


class _News:
    """Which steps have been applied, done or undone since the last commit."""

    def __init__(self, directory: PlanDirectory, git: Git) -> None:
        self._directory, self._git = directory, git
        self.is_recorded = bool(git.committable([directory.path / PROGRESS]))
        """Whether the plan directory is in the repository."""
        self.before = Progress()
        self._added: list[Step] = []
        self._done: list[Step] = []
        self._undone: list[Step] = []
        if self.is_recorded:
            self._read_progress()
        else:
            self._read_files()

    @property
    def has_edits(self) -> bool:
        return bool(self._added or self._undone)

    def _read_progress(self) -> None:
        directory = self._directory
        self.before = self._committed(PROGRESS, Progress) or Progress()
        was, now = self.before.steps, {each.id: each for each in directory.marked}
        self._done = [e for e in now.values() if directory.is_done(e) and was.get(e.id) != "done"]
        # A step that was undone may since have left the plan, or come back with other patches.
        old = (self._committed(PLAN, Plan) if was else None) or directory.plan
        kept = {
            e.id
            for e in old.steps
            if e.id in was and e.id in now and now[e.id].patches == e.patches
        }
        self._undone = [each for each in old.steps if each.id in was and each.id not in kept]
        self._added = [each for each in now.values() if each.id not in kept]

    def _read_files(self) -> None:
        """A patch tests what it replaces, so it fits the last commit only if that lacks it."""
        directory, git = self._directory, self._git
        texts: dict[str, str] = {}
        for step in directory.plan.steps:
            own = by_file(step.patches)
            names = {file: git.name_of(directory.root / file) for file in own}
            files = [file for file in own if names[file] in git.changed]
            with suppress(EditError, ParseError):
                for file in (each for each in files if each not in texts):
                    texts[file] = decoded(git.committed(names[file]))
                if files and step.id in directory.progress.steps:
                    texts |= {file: patched(file, texts[file], own[file]) for file in files}
                    self._added.append(step)
                elif any(
                    patched(e, decoded(_data(git.top / names[e])), own[e]) == texts[e]
                    for e in files
                ):
                    self._undone.append(step)

    def _committed(self, name: str, model: type[T]) -> T | None:
        data = self._git.committed(self._git.name_of(self._directory.path / name))
        try:
            return msgspec.json.decode(data, type=model)
        except msgspec.DecodeError:
            return None

    def message(self) -> str:
        plan = self._directory.plan
        if self._added and len({each.wave for each in self._added}) == 1:
            return step_message(plan, self._added)
        kinds = {"Apply": self._added, "Undo": self._undone, "Record as done": self._done}
        said = [f"{verb} step {e.number}: {e.title}" for verb, own in kinds.items() for e in own]
        if len(said) == 1 and self._done:
            step = self._done[0]
            return record_message(f"Record that step {step.number} is done: {step.title}")
        if not said[1:]:
            return record_message(said[0] if said else "Record the upgrade plan")
        verb, steps = next(each for each in kinds.items() if each[1])
        return record_message(f"{verb} {counted(len(steps), 'step')} of the upgrade", said)

    def files(self) -> tuple[list[str], list[str]]:
        """Those that only the steps have changed, and those that a person has."""
        directory, git = self._directory, self._git
        added, undone = (
            grouped((file, own) for each in steps for file, own in by_file(each.patches).items())
            for steps in (self._added, self._undone)
        )
        found: dict[str, bool] = {}
        for file in {**added, **undone}:
            if (name := git.name_of(directory.root / file)) in git.changed:
                texts = [git.committed(name), _data(git.top / name)]
                found[name] = _is_only(file, texts, [added.get(file, []), undone.get(file, [])])
        for step in (*self._added, *self._undone):
            overlaid = (directory.progress.overlaid | self.before.overlaid).get(step.id)
            home = directory.progress.overlay
            for file in (*overlaid.files, f"{home}/kustomization.yaml") if overlaid else ():
                found[git.name_of(directory.root / file)] = True
        if settings := directory.plan.request.settings:
            file_ = directory.root / settings
            name = git.name_of(file_)
            is_edited = name in git.changed and file_.is_file()
            if is_edited and has_only_moved_on(git.committed(name), file_, directory):
                found[name] = True
        for file in self._files_in_hand():
            found.setdefault(git.name_of(directory.root / file), False)
        names = git.with_changes(list(found))
        return [e for e in names if found[e]], [e for e in names if not found[e]]

    def _files_in_hand(self) -> Iterator[str]:
        """Where a person may have fixed a blocker of these steps, or set their version."""
        directory = self._directory
        steps: list[Step] = [*self._added, *self._undone, *self._done, *directory.applied_steps]
        numbers = {each.number for each in steps}
        for step in steps:
            yield from (each.file for each in (*step.patches, *step.rejected_patches))
        for each in directory.plan.findings:
            is_due = not numbers.isdisjoint((each.step, *each.later_steps))
            if each.file and each.severity == "blocker" and each.needs_person and is_due:
                yield each.file


def _is_only(file: str, texts: Sequence[bytes], steps: Sequence[Sequence[Sequence[Patch]]]) -> bool:
    """Whether both texts come out alike, each with the patches that only the other has."""
    results = []
    try:
        for data, own in zip(texts, steps, strict=True):
            text = decoded(data)
            for patches in own:
                text = patched(file, text, patches)
            results.append(text)
    except (EditError, ParseError):
        return False
    return results[0] == results[1]


def _data(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""
