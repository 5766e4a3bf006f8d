"""A plan under review: what is on screen, and how that differs from what is on disk."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Self

from msgspec import Struct

from compat.catalog import Catalog
from compat.records import replace
from compat.versions import version
from migrations.wording import counted
from planner.apply import progress
from planner.apply.choose_steps import to_apply, to_mark
from planner.apply.commit import save
from planner.apply.edited_files import is_inside
from planner.apply.next_step import apply_next
from planner.apply.plan_directory import PlanDirectory, opened, require_vacant
from planner.apply.replan import replanned
from planner.apply.undo import undo_last
from planner.apply.verify_progress import position_of
from planner.catalog.load import catalog_for
from planner.errors import UpgradePlanError
from planner.files.paths import absolute
from planner.files.transaction import exclusive
from planner.model.decisions import Decision, decided
from planner.model.plan import Finding, Plan, Request, Step
from planner.model.shell import UNDO_AND_PUSH, command_line, is_undo
from planner.on_progress import OnProgress
from planner.output import wording
from planner.pipeline.plan import make_plan, reachable_lines
from planner.request.options import Options
from planner.request.resolve import Asked
from planner.request.versions import retargeted
from planner.review import remarks
from planner.review.chart_steps import ChartSteps
from planner.review.pending_commit import PendingCommit, is_uncommitted
from planner.review.preview import Previews

USUAL_DIRECTORY = Path("plan")
_COMMIT_AND_PUSH = "# Commit the undo (C in the review), push that commit, and merge it."


class Choices(Struct, frozen=True):
    """All that a reviewer can change."""

    request: Request
    decisions: tuple[Decision, ...] = ()

    def deciding(self, *decisions: Decision) -> Self:
        result = self.decisions
        for decision in decisions:
            result = decided(result, decision)
        return replace(self, decisions=result)

    def explaining(self, rejection: Decision, reason: str) -> Self:
        """In its place, since the order of decisions counts."""
        new = replace(rejection, reason=reason)
        return replace(self, decisions=tuple(new if e == rejection else e for e in self.decisions))

    def asking(self, request: Request) -> Self:
        return replace(self, request=request)

    @property
    def without_reasons(self) -> Self:
        """What the plan depends on."""
        return replace(self, decisions=tuple(replace(e, reason="") for e in self.decisions))

    def aiming(self, id: str, requested: str | None) -> Self:
        return replace(self, request=retargeted(self.request, id, requested))


class Review(Struct, frozen=True):
    root: Path
    directory: PlanDirectory
    """As it would be written."""
    catalog: Catalog
    saved: PlanDirectory | None = None
    """As it was last read or written."""
    fetch: bool = False
    """Whether --fetch was given. It is never stored."""
    is_uncommitted: bool = False
    """Whether the stored plan has changes that git could commit."""
    remarks: Sequence[str] = ()
    """What the last action has left to a person."""

    @classmethod
    def start(cls, asked: Asked, out: Path | None, on_progress: OnProgress) -> Self:
        root = asked.root
        if out:
            require_vacant(out, root)
        plan = make_plan(replace(asked, on_progress=on_progress))
        directory = PlanDirectory.of(out or USUAL_DIRECTORY, root, plan)
        return cls(root, directory, catalog_for(plan.request, root), fetch=asked.fetch)

    @classmethod
    def resume(cls, path: Path, root: Path, *, fetch: bool = False) -> Self:
        with opened(path, root) as directory:
            position = position_of(directory, fetch=fetch)
        position.require_agreement()
        catalog = position.files().state.inputs.published
        return cls(root, position.directory, catalog, fetch=fetch)._stored(position.directory)

    def _stored(self, directory: PlanDirectory, said: Sequence[str] = ()) -> Self:
        review = replace(self, directory=directory, saved=directory, remarks=said)
        return replace(review, is_uncommitted=is_uncommitted(directory))

    @property
    def plan(self) -> Plan:
        return self.directory.plan

    @property
    def choices(self) -> Choices:
        return Choices(self.plan.request, self.directory.progress.decisions)

    @property
    def is_saved(self) -> bool:
        """But for the marks of what is viewed, which go along with whatever is written next."""
        viewed = self.directory.progress.viewed
        return self.saved is not None and self.directory == self.saved.with_progress(viewed=viewed)

    def mark_of(self, step: Step) -> str | None:
        """`applied` or `done`. Such a step is past deciding."""
        return self.directory.progress.steps.get(step.id)

    def verdict(self) -> str:
        """A blocker that a person has fixed no longer counts."""
        resolved = set(self.directory.progress.resolved)
        left = tuple(each for each in self.plan.findings if each.id not in resolved)
        fixed = len(self.plan.findings) - len(left)
        aside = f" You marked {counted(fixed, 'blocker')} as fixed." * bool(fixed)
        return wording.plan_verdict(replace(self.plan, findings=left)) + aside

    def previews(self) -> Previews:
        return Previews(self.directory)

    def chart_steps(self, cluster: str | None = None) -> ChartSteps:
        return ChartSteps(self.directory, cluster, fetch=self.fetch)

    def commands_of(self, step: Step, *, rollback: bool = False) -> str:
        """As they are typed in the current directory."""
        own = (
            e for e in self.directory.as_seen(step).commands if (e.phase == "rollback") == rollback
        )
        return "\n".join(each.run for each in own)

    def way_back(self, step: Step) -> Step:
        """With only the commands that are left once the step is out of the files."""
        commands = []
        for each in self.directory.as_seen(step).commands:
            if each.phase == "rollback" and each.run == UNDO_AND_PUSH[1]:
                commands.append(replace(each, run=_COMMIT_AND_PUSH))
            elif each.phase == "rollback" and not is_undo(each.run):
                commands.append(each)
        return replace(step, commands=tuple(commands), artifacts=())

    def gates_of(self, steps: Sequence[Step]) -> list[Finding]:
        """Each once, also if several clusters meet it."""
        return list(
            {e.id: e for step in steps for e in self.directory.open_blockers(step)}.values()
        )

    def editable(self, file: str) -> Path:
        """Absolute. A stored plan may come from someone else, so it opens nothing outside."""
        path = absolute(self.root / file)
        if "\0" in file or not is_inside(path, self.root):
            raise UpgradePlanError(f"{file} is outside {self.root.resolve()}, so it is not opened.")
        if not path.is_file():
            raise UpgradePlanError(f"There is no file {file} to edit. A step may create it later.")
        return path

    def with_choices(self, choices: Choices, on_progress: OnProgress) -> Self:
        directory = self.directory.with_progress(decisions=choices.decisions)
        directory = replanned(directory, choices.request, on_progress, fetch=self.fetch)
        # Acceptances only undo rejections, and without any the plan is the one that --out writes.
        has_undone = any(each.verdict == "accepted" for each in choices.decisions)
        if has_undone and not any(step.rejected_patches for step in directory.plan.steps):
            directory = directory.with_progress(decisions=())
        said = remarks.of_new_plan(self.plan, directory.plan)
        return replace(self, directory=directory, remarks=said)

    def with_reasons(self, choices: Choices) -> Self:
        """For choices that differ in nothing else, so that the plan stands."""
        return replace(self, directory=self.directory.with_progress(decisions=choices.decisions))

    def with_viewed(self, fingerprints: Collection[str]) -> Self:
        viewed = tuple(sorted(fingerprints))
        return replace(self, directory=self.directory.with_progress(viewed=viewed))

    def reachable(self, id: str) -> Iterator[str]:
        """It tries the route for each line, so it is not for a chart, which can have hundreds."""
        directory, history = self.directory, self.directory.history_to_plan_from
        asked = Asked(self.plan.request, self.root, {}, history, fetch=self.fetch)
        return reachable_lines(asked, id, version(directory.state[id]))

    def files_for(self, path: Path) -> tuple[list[Path], list[Path]]:
        """What writing to `path` writes, and what it deletes."""
        directory = PlanDirectory.of(path, self.root, self.plan, self.directory.progress)
        written = directory.contents()
        return list(written), sorted(directory.patch_files_on_disk() - written.keys())

    def written(self, path: Path) -> Self:
        directory = PlanDirectory.of(path, self.root, self.plan, self.directory.progress)
        with exclusive(path, self.root):
            if self.saved and path.resolve() == self.saved.path.resolve():
                self._require_untouched()
            else:
                require_vacant(path, self.root)
            directory.write()
        return self._stored(directory)

    # Following the plan. Each of these is for a review that is saved.

    def steps_to_apply(self, *, wave: bool) -> list[Step]:
        """Raises UpgradePlanError where another step has to be done first."""
        return to_apply(self.directory, self._cluster(wave=wave), wave=wave)

    def steps_to_mark(self, *, wave: bool) -> list[Step]:
        return to_mark(self.directory, self._cluster(wave=wave), wave=wave)

    def applied(self, resolved: Sequence[str], *, wave: bool = False) -> Self:
        steps, home = self.steps_to_apply(wave=wave), self.directory.progress.overlay
        with exclusive(self.directory.path, self.root):
            self._store_progress(steps)
            outcome = apply_next(
                self.directory.path,
                self.root,
                resolved=resolved,
                overlay=self.root / home if home else None,
                wave=wave,
                cluster=self._cluster(wave=wave),
            )
            position = position_of(self._on_disk(), only=_clusters_of(steps))
        return self._stored(position.directory, [*remarks.of_apply(outcome), *position.conflicts])

    def marked_done(self, resolved: Sequence[str] = (), *, wave: bool = False) -> Self:
        path, options = self.directory.path, Options(cluster=self._cluster(wave=wave))
        with exclusive(path, self.root):
            self._store_progress(self.steps_to_mark(wave=wave))
            outcome = progress.record(path, self.root, options, resolved=resolved, wave=wave)
        return self._stored(outcome.directory, outcome.remarks)

    def undone(self) -> Self:
        """Without the last step that is applied or done."""
        step = self.directory.last_step
        assert step
        with exclusive(self.directory.path, self.root):
            self._store_progress([step])
            outcome = undo_last(self.directory.path, self.root, cluster=step.cluster)
        return self._stored(outcome.directory, remarks.of_undo(outcome))

    def pending_commit(self) -> PendingCommit:
        with exclusive(self.directory.path, self.root):
            self._require_untouched(self.directory.applied_steps)
            return PendingCommit.of(self.directory)

    def committed(self, confirmed: PendingCommit) -> tuple[Self, str | None]:
        """Also gives the commit."""
        with exclusive(self.directory.path, self.root):
            self._store_progress(self.directory.applied_steps)
            commit = PendingCommit.of(self.directory).make(confirmed)
        return self._stored(self.directory), commit

    def _cluster(self, *, wave: bool) -> str | None:
        step = None if wave else self.directory.next_step
        return next(iter(step.clusters), None) if step else None

    def _on_disk(self) -> PlanDirectory:
        assert self.saved
        return PlanDirectory.open(self.saved.path, self.root)

    def _store_progress(self, steps: Sequence[Step]) -> None:
        """The commands start from the file, which may lack marks, or have one that is void."""
        self._require_untouched(steps)
        save(self.directory, self.directory.progress_file(), None)

    def _require_untouched(self, steps: Sequence[Step] = ()) -> None:
        """What was confirmed on screen has to be what is on disk."""
        assert self.saved
        # An action that was refused has still stored what is viewed.
        stored = self._on_disk().with_progress(viewed=self.saved.progress.viewed)
        # Most often the steps' own clusters settle it, and the others need not be read.
        if all(
            position_of(stored, only=e).directory != self.saved for e in (_clusters_of(steps), None)
        ):
            raise UpgradePlanError(
                f"{self.saved.path} has changed since it was opened here, so nothing was written. "
                f"Quit, and run `{command_line('review', self.saved.path, self.root)}` again."
            )


def _clusters_of(steps: Sequence[Step]) -> set[str] | None:
    return {name for each in steps for name in each.clusters} or None
