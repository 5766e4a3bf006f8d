"""A plan under review: what is on screen, and how that differs from what is on disk."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from msgspec import Struct

from compat.records import replace
from compat.versions import version
from planner.apply import progress
from planner.apply.as_component import as_if_edited
from planner.apply.next_step import apply_next
from planner.apply.plan_directory import PlanDirectory, opened, require_vacant
from planner.apply.replan import replanned
from planner.apply.verify_progress import position_in, position_of
from planner.errors import UpgradePlanError
from planner.files.transaction import exclusive
from planner.model.decisions import Decision, decided
from planner.model.plan import Finding, Plan, Request, Step
from planner.model.shell import command_line
from planner.on_progress import OnProgress
from planner.pipeline.plan import make_plan, reachable_lines
from planner.request.options import Options
from planner.request.resolve import Asked
from planner.request.versions import retargeted
from planner.review.chart_steps import ChartSteps
from planner.review.preview import Previews

USUAL_DIRECTORY = Path("plan")


class Choices(Struct, frozen=True):
    """All that a reviewer can change."""

    request: Request
    decisions: tuple[Decision, ...] = ()

    def deciding(self, *decisions: Decision) -> Self:
        result = self.decisions
        for decision in decisions:
            result = decided(result, decision)
        return replace(self, decisions=result)

    def aiming(self, id: str, requested: str | None) -> Self:
        return replace(self, request=retargeted(self.request, id, requested))


class Review(Struct, frozen=True):
    root: Path
    directory: PlanDirectory
    """As it would be written."""
    saved: PlanDirectory | None = None
    """As it was last read or written."""
    fetch: bool = False
    """Whether --fetch was given. It is never stored."""

    @classmethod
    def start(cls, asked: Asked, out: Path | None, on_progress: OnProgress) -> Self:
        root = asked.root
        if out:
            require_vacant(out, root)
        plan = make_plan(replace(asked, on_progress=on_progress))
        return cls(root, PlanDirectory.of(out or USUAL_DIRECTORY, root, plan), fetch=asked.fetch)

    @classmethod
    def resume(cls, path: Path, root: Path, *, fetch: bool = False) -> Self:
        with opened(path, root) as directory:
            position = position_of(directory, fetch=fetch)
        position.require_agreement()
        position.files()
        return cls(root, position.directory, position.directory, fetch)

    @property
    def plan(self) -> Plan:
        return self.directory.plan

    @property
    def choices(self) -> Choices:
        return Choices(self.plan.request, self.directory.progress.decisions)

    @property
    def is_saved(self) -> bool:
        return self.directory == self.saved

    def mark_of(self, step: Step) -> str | None:
        """`applied` or `done`. Such a step is past deciding."""
        return self.directory.progress.steps.get(step.id)

    def previews(self) -> Previews:
        ahead = [step for step in self.plan.steps if not self.mark_of(step)]
        try:
            return Previews(self.root, ahead, as_if_edited(self.directory).after)
        except UpgradePlanError:  # each diff that this bears on will say that it does not fit
            return Previews(self.root, ahead)

    def chart_steps(self) -> ChartSteps:
        return ChartSteps(self.directory, fetch=self.fetch)

    def gates_of(self, step: Step) -> list[Finding]:
        return self.directory.open_blockers(step)

    def with_choices(self, choices: Choices, on_progress: OnProgress) -> Self:
        directory = self.directory.with_progress(decisions=choices.decisions)
        directory = replanned(directory, choices.request, on_progress, fetch=self.fetch)
        # Acceptances only undo rejections, and without any the plan is the one that --out writes.
        has_undone = any(each.verdict == "accepted" for each in choices.decisions)
        if has_undone and not any(step.rejected_patches for step in directory.plan.steps):
            directory = directory.with_progress(decisions=())
        return replace(self, directory=directory)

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
        return replace(self, directory=directory, saved=directory)

    def applied(self, resolved: Sequence[str]) -> Self:
        self._require_untouched()
        path = self.directory.path
        home = self.directory.progress.overlay
        step = self.directory.next_step
        cluster = next(iter(step.clusters), None) if step else None
        overlay = self.root / home if home else None
        apply_next(path, self.root, resolved=resolved, overlay=overlay, cluster=cluster)
        return replace(self.resume(path, self.root), fetch=self.fetch)

    def marked_done(self, resolved: Sequence[str] = ()) -> Self:
        self._require_untouched()
        step = self.directory.next_step
        options = Options(cluster=next(iter(step.clusters), None) if step else None)
        directory = progress.record(
            self.directory.path, self.root, options, resolved=resolved
        ).directory
        return replace(self, directory=directory, saved=directory)

    def _require_untouched(self) -> None:
        """What was confirmed on screen has to be what is on disk."""
        assert self.saved
        if position_in(self.saved.path, self.root).directory != self.saved:
            raise UpgradePlanError(
                f"{self.saved.path} has changed since it was opened here, so nothing was written. "
                f"Quit, and run `{command_line('review', self.saved.path, self.root)}` again."
            )
