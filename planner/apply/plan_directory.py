"""The plan directory: the plan, its runbook, its patches, and the operator's place in it."""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import msgspec
from msgspec import Struct

from compat.records import replace
from migrations.wording import listed
from planner.apply.edited_files import edits_by_object
from planner.apply.undo_command import with_undo, with_undo_for_revert
from planner.errors import UpgradePlanError
from planner.files.paths import STDIN, absolute, file_safe, relative
from planner.files.stored_plans import DIGESTS, PLAN, PROGRESS, RUNBOOK, is_plan_directory, stored
from planner.files.transaction import Private, exclusive, write_all
from planner.model.finding_types import REQUIRED_AFTER
from planner.model.one_cluster import ClusterParts, as_laid
from planner.model.plan import Command, Finding, Plan, Step
from planner.model.progress import History, Progress, marked_steps, recorded_state
from planner.model.shell import cluster_option, command_line, path_argument
from planner.output.json import render_json
from planner.output.markdown import render_markdown

_PATCH_FILES = "[0-9][0-9]*-*/*.patch.json"


class PlanDirectory(Struct, frozen=True):
    path: Path
    root: Path
    """Where the plan's paths start."""
    plan: Plan
    progress: Progress
    only: str | None = None
    """Where this is one cluster's part of a plan for all: its name. A part is never written."""

    @classmethod
    def open(cls, path: Path, root: Path) -> Self:
        if not (path / PLAN).is_file():
            raise UpgradePlanError(
                f"{path} is not a plan directory: it has no {PLAN}. "
                f"Write one with `upgrade-plan --out {path_argument(path)}`."
            )
        progress = stored(path / PROGRESS, Progress)
        plan = stored(path / PLAN, Plan)
        if not plan.request.exit:
            plan = replace(plan, steps=tuple(map(with_undo_for_revert, plan.steps)))
        return cls.of(path, root, plan, progress)

    @classmethod
    def of(cls, path: Path, root: Path, plan: Plan, progress: Progress | None = None) -> Self:
        """The steps' commands name the directory, as it is typed in the root."""
        undo = f"upgrade-plan undo {path_argument(relative(path, absolute(root)))}"
        steps = tuple(replace(with_undo(e, undo), wave=e.wave or e.number) for e in plan.steps)
        return cls(path, root, replace(plan, steps=steps), progress or Progress())

    def with_plan(self, plan: Plan) -> Self:
        return self.of(self.path, self.root, plan, self.progress)

    def parts(self, names: Iterable[str]) -> "dict[str, PlanDirectory]":
        parts = ClusterParts(self.plan)
        return {
            name: replace(
                self,
                plan=parts.plan_of(name, self.progress),
                progress=parts.progress_of(name, self.progress),
                only=name,
            )
            for name in names
        }

    def with_parts(self, parts: "Mapping[str, PlanDirectory]") -> Self:
        """With what each has recorded of its cluster. The marks of the steps stay."""
        clusters = self.progress.clusters | {
            name: replace(
                each.progress, steps={}, resolved=(), trial=False, decisions=(), clusters={}
            )
            for name, each in parts.items()
        }
        return self.with_progress(clusters={n: e for n, e in clusters.items() if e != Progress()})

    def with_progress(self, **changes: Any) -> Self:
        return replace(self, progress=replace(self.progress, **changes))

    def require_known(self, resolved: Sequence[str], new: Sequence[Finding] = ()) -> None:
        if unknown := set(resolved) - {each.id for each in (*self.plan.findings, *new)}:
            raise UpgradePlanError(
                f"--resolved {min(unknown)}: this plan has no such finding. "
                f"`{self.command('status')}` shows the ids that the step waits for."
            )

    def require_cluster(self, name: str | None) -> None:
        rows = {each.name: each for each in self.plan.clusters}
        if name is None or (name in rows and rows[name].current):
            return
        if not rows:
            raise UpgradePlanError(f"{self.path} is a plan for one cluster. Leave --cluster out.")
        if name in rows:
            raise UpgradePlanError(
                f"--cluster {name}: that cluster could not be planned. {self.path / RUNBOOK} says "
                "what is missing."
            )
        raise UpgradePlanError(
            f"--cluster {name}: this plan has no such cluster. It has {listed(rows, most=12)}."
        )

    def with_resolved(self, ids: Iterable[str]) -> Self:
        return self.with_progress(resolved=tuple(dict.fromkeys([*self.progress.resolved, *ids])))

    def command(self, verb: str) -> str:
        return command_line(verb, self.path, self.root) + cluster_option(self.only)

    def as_seen(self, step: Step) -> Step:
        """With its commands as they are typed in the current directory."""
        rows = (each for each in self.plan.clusters if each.name == step.cluster)
        managed_by = next(rows, self.plan.cluster).managed_by
        if self.root.resolve() == Path.cwd() or managed_by != "rke":
            return with_undo(step, command_line("undo", self.path, self.root))
        there = f"cd {path_argument(os.path.relpath(self.root))}"  # RKE's files are named from it
        forward = [each for each in step.commands if each.phase != "rollback"]
        back = [each for each in step.commands if each.phase == "rollback"]
        forward = [Command("prepare", there), *forward, Command("verify", "cd -")]
        back = [Command("rollback", there), *back, Command("rollback", "cd -")]
        return replace(step, commands=(*forward, *back))

    # Where it stands

    @property
    def marked(self) -> list[Step]:
        return marked_steps(self.plan, self.progress)

    @property
    def last_step(self) -> Step | None:
        """The last that is applied or done."""
        return next(reversed(self.marked), None)

    def is_done(self, step: Step) -> bool:
        return self.progress.steps.get(step.id) == "done"

    @property
    def next_step(self) -> Step | None:
        """The first that is not done."""
        return next((step for step in self.plan.steps if not self.is_done(step)), None)

    @property
    def applied_step(self) -> Step | None:
        step = self.next_step
        return step if step and step.id in self.progress.steps else None

    @property
    def applied_steps(self) -> list[Step]:
        return marked_steps(self.plan, self.progress, "applied")

    @property
    def state(self) -> dict[str, str]:
        """The versions that the files should have."""
        return recorded_state(self.plan, self.progress)

    @property
    def history(self) -> History:
        steps, plan = as_laid(self.marked, self.only), self.plan
        return History(steps, plan.installs, self.state, self.progress.decisions, plan.cluster)

    @property
    def history_to_plan_from(self) -> History:
        """Until a step is applied, the request says where the plan starts."""
        is_recorded = self.marked or (self.only and self.progress.outside)
        return self.history if is_recorded else replace(self.history, state={}, cluster=None)

    @property
    def done_state(self) -> dict[str, str]:
        """The versions that the cluster is known to have reached."""
        return recorded_state(self.plan, self.progress, "done")

    def open_blockers(self, step: Step) -> list[Finding]:
        """Those that `done` waits for if the step is applied, and otherwise those of `apply`."""
        is_applied = step.id in self.progress.steps
        return [
            each
            for each in self.plan.blockers_at(step)
            if each.id not in self.progress.resolved and is_due_after(each) == is_applied
        ]

    def require_no_blocker(self, step: Step) -> None:
        if waiting := self.open_blockers(step):
            raise UpgradePlanError(
                f"Step {step.number} ({step.title}) has a blocker that you must resolve "
                f"first.{waiting_for(waiting)}"
            )

    @property
    def problem(self) -> str | None:
        """What is wrong with the progress itself, and what to do."""
        if self.progress.trial:
            return (
                "The files hold the end state from `apply --all`, which must not be run on a "
                f"cluster.\nPut them back with `{self.command('undo')}`, and go one step at a time."
            )
        if not self.has_marks_in_order:
            return (
                f"{self.path / PROGRESS} marks steps that do not fit {PLAN}, as happens when only "
                f"one of them is committed or merged.\nRun `{self.command('refresh')}`."
            )
        step = self.next_step
        if step and step.amended and not self.applied_step:
            return (
                f"Step {step.number} ({step.title}) only records an upgrade that has been taken "
                f"back.\nTo plan it again, run `{self.command('refresh')}`."
            )
        return None

    @property
    def has_marks_in_order(self) -> bool:
        return self.with_marks_in_order().progress.steps == self.progress.steps

    def with_marks_in_order(self) -> Self:
        """Only those of the steps whose clusters are through every earlier wave."""
        marks, kept, waiting = self.progress.steps, {}, dict[str, int]()
        for step in self.plan.steps:
            names = [self.only] if self.only else list(step.clusters) or [""]
            if step.id in marks and all(waiting.get(e, step.wave) == step.wave for e in names):
                kept[step.id] = marks[step.id]
            if kept.get(step.id) != "done":
                # Within a wave too the marks go in order, so that each step has a state.
                wave = step.wave if step.id in kept else 0
                waiting |= {name: min(wave, waiting.get(name, wave)) for name in names}
        return self.with_progress(steps=kept)

    def without(self, steps: Sequence[Step]) -> Self:
        """With the marks of the last steps taken back."""
        ids, progress = {step.id for step in steps}, self.progress
        last = next((step.id for step in reversed(self.marked) if step.id not in ids), None)
        moved = {move.component for step in steps for move in step.moves}
        mains = (step.main_move for step in steps if self.is_done(step) or not progress.trial)
        own = {each.id for step in steps for each in self.plan.blockers_at(step)}
        return self.with_progress(
            steps={id: mark for id, mark in progress.steps.items() if id not in ids},
            trial=False,
            undone=progress.undone | {m.component: m.to for m in mains if m and m.to},
            resolved=tuple(id for id in progress.resolved if id not in own),
            overlaid={id: each for id, each in progress.overlaid.items() if id not in ids},
            outside=tuple(
                replace(each, after=last) if each.after in ids else each
                for each in progress.outside
                if each.after not in ids or each.component not in moved
            ),
            overruled={id: each for id, each in progress.overruled.items() if id not in moved},
            beyond=() if "kubernetes" in moved else progress.beyond,
        )

    # Its files

    def progress_file(self) -> dict[Path, bytes]:
        text = json.dumps(msgspec.to_builtins(self.progress), indent=2) + "\n"
        return {self.path / PROGRESS: text.encode()}

    def contents(self) -> dict[Path, bytes]:
        name = path_argument(relative(self.path, absolute(self.root)))
        files = {
            self.path / PLAN: render_json(self.plan),
            self.path / RUNBOOK: render_markdown(self.plan, name),
        }
        for step in self.plan.steps:
            files |= {self.path / folder_of(step) / name: text for name, text in _patch_files(step)}
        encoded = {path: text.encode() for path, text in files.items()}
        return encoded | self.progress_file()

    def patch_files_on_disk(self) -> set[Path]:
        return set(self.path.glob(_PATCH_FILES))

    def is_own_file(self, path: Path) -> bool:
        """Whether planning writes it. A new cluster's files are a person's to read and commit."""
        if not path.is_relative_to(home := self.path.resolve()):
            return False
        name = path.relative_to(home)
        return str(name) in (PLAN, PROGRESS, RUNBOOK) or (
            len(name.parts) == 2 and name.match(_PATCH_FILES)
        )

    def files_to_write(self) -> dict[Path, bytes | None]:
        """None deletes a file."""
        return dict.fromkeys(self.patch_files_on_disk()) | self.contents()

    @property
    def _holds_what_is_planned(self) -> bool:
        """Whether this is an upgrade of the new cluster that `exit` wrote here."""
        if self.plan.new_cluster or not (self.path / DIGESTS).exists():
            return False
        paths = (self.root / each for each in self.plan.request.paths)
        return any(each.resolve().is_relative_to(self.path.resolve()) for each in paths)

    def write(self, new_files: Mapping[str, bytes] | None = None) -> None:
        """`new_files` replace a new cluster's. Without them, a plan from `exit` keeps its own."""
        contents: dict[Path, bytes | None] = {}
        if self._holds_what_is_planned:
            raise UpgradePlanError(
                f"--out {self.path}: this plan is for the cluster whose files are there, and would "
                "replace them. Choose another directory."
            )
        if new_files is not None or not self.plan.new_cluster:
            contents |= {self.path / name: None for name in (*_written_to(self.path), DIGESTS)}
        if new_files:
            for name in new_files:
                if self.path / name not in contents and os.path.lexists(self.path / name):
                    raise UpgradePlanError(
                        f"--out {self.path}: your own {name} there would be lost. Move it away, or "
                        "choose another directory."
                    )
            contents |= {self.path / name: data for name, data in new_files.items()}
            digests = json.dumps({n: _digest(data) for n, data in new_files.items()}, indent=2)
            form = Private if self.plan.request.with_secrets else bytes
            contents[self.path / DIGESTS] = form(f"{digests}\n".encode())
        write_all(self.path, contents | self.files_to_write())


@contextmanager
def opened(path: Path, root: Path) -> Iterator[PlanDirectory]:
    """The stored plan, with no other run in its directory or its files."""
    with exclusive(path, root):
        yield PlanDirectory.open(path, root)


def is_due_after(finding: Finding) -> bool:
    return finding.rule == REQUIRED_AFTER.id


def waiting_for(blockers: Sequence[Finding]) -> str:
    return "".join(
        f"\n\n{f'{each.file}:{each.line}: ' if each.file else ''}{each.message}\n{each.remedy}\n"
        f"When that is done: --resolved {each.id}"
        for each in blockers
    )


def write_plan(
    plan: Plan, path: Path, root: Path, new_files: Mapping[str, bytes] | None = None
) -> Plan:
    """Returns the plan as it is written."""
    if STDIN in plan.request.paths:
        raise UpgradePlanError(
            "--out: a plan cannot patch standard input, so it cannot be stored. Save the "
            "manifests to a file, and plan that."
        )
    with exclusive(path):
        require_vacant(path, root)
        directory = PlanDirectory.of(path, root, plan)
        directory.write(new_files)
    return directory.plan


def require_vacant(path: Path, root: Path) -> None:
    """A new plan goes into a new or empty directory, or over one that holds nobody's work."""
    with exclusive(path):
        if not path.exists() or (path.is_dir() and not any(path.iterdir())):
            return
    if not is_plan_directory(path) or b'"catalog_digest"' not in (path / PLAN).read_bytes():
        raise UpgradePlanError(
            f"--out {path}: it exists and is not a plan directory. Choose a new or empty one."
        )
    progress = PlanDirectory.open(path, root).progress
    if "done" in progress.steps.values() or (progress.steps and not progress.trial):
        raise UpgradePlanError(
            f"--out {path}: that plan is under way, and writing over it would lose your place. "
            f"Run `{command_line('refresh', path, root)}`, or choose another directory."
        )
    if progress.decisions:
        raise UpgradePlanError(
            f"--out {path}: that plan has rejections from a review, which would be lost. Run "
            f"`{command_line('review', path, root)}` or `refresh`, or choose another directory."
        )
    for name, digest in _written_to(path).items():
        if (path / name).is_file() and _digest((path / name).read_bytes()) != digest:
            raise UpgradePlanError(
                f"--out {path}: {name} has been edited there, and that would be lost. Move it "
                "away, or choose another directory."
            )


def _written_to(path: Path) -> dict[str, str]:
    return stored(path / DIGESTS, dict[str, str]) if os.path.lexists(path / DIGESTS) else {}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def require_same_files(old: Plan, new: Plan) -> None:
    """Only `exit` writes a new cluster's files, and the plan must not drift from them."""
    if (old.new_cluster, old.target) != (new.new_cluster, new.target):
        raise UpgradePlanError(
            f"{old.cluster.config} or its add-ons have changed since the new cluster's files were "
            "written, or this upgrade-plan writes them differently. Nothing was changed.\n"
            "Write them again: run `upgrade-plan exit` as before."
        )


def folder_of(step: Step) -> str:
    if step.folder:
        return step.folder
    name = re.sub(r"(^|/)kubernetes-v?(\d+\.\d+).*", r"\1kubernetes-\2", step.id)
    return f"{step.number:02}-{file_safe(name)}"


def _patch_files(step: Step) -> Iterator[tuple[str, str]]:
    """One bare RFC 6902 array for each object that the step edits."""
    groups = edits_by_object(step.patches)
    names = file_names(f"{p.file}--{p.object}" if p.object else p.file for p, *_ in groups)
    for name, patches in zip(names, groups, strict=True):
        yield name, json.dumps([op for each in patches for op in each.operations], indent=2) + "\n"


def file_names(labels: Iterable[str]) -> Iterator[str]:
    """A patch file's name for each, which differ also where case does not count."""
    taken: Counter[str] = Counter()
    for label in labels:
        stem = file_safe(label)[-200:]
        taken[stem.lower()] += 1
        count = taken[stem.lower()]
        yield f"{stem}{f'+{count}' if count > 1 else ''}.patch.json"
