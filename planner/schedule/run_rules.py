"""Run the rules for one move, and turn what they yield into findings and patches."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import TypeAlias

from msgspec import Struct, field

from compat.records import replace
from compat.versions import version
from migrations.documents.editor import EditError, StalePatchError
from migrations.documents.values import Operation, pointer
from migrations.rule import ByKind, Context, Fix, Problem, Rule
from migrations.subjects import PLAIN_DOCUMENT, Address, Subject
from planner.model.decisions import Decisions
from planner.model.findings import Findings, Origin, stable_id
from planner.model.plan import Finding, Patch, Status, Within
from planner.on_progress import OnProgress, silent
from planner.parallel import spread
from planner.schedule.leftovers.references import report_stale_references
from planner.schedule.rule_results import by_hand, results_of
from planner.schedule.working_copy import WorkingCopy, creation

_OUT_OF_REACH = "This could not be patched. Look for a key that is written twice."
_SUBJECTS_A_TASK = 400
_PATCH_ENTRY = re.compile(r"(/spec)?/patches\w*/\d+/")
REJECTED = "The patch for this was rejected. Make the edit by hand, and refresh the plan."
Patches: TypeAlias = dict[tuple[str, str], list[Patch]]
"""By a finding's id and severity, as `Findings` keeps the first of the most severe."""


class Timing(IntEnum):
    AHEAD = 0
    """In a step of its own, since old and new both work before the move."""
    WITH = 1
    AFTER = 2
    """In a step of its own, since the move brings what it needs."""


class Migration(Struct):
    """The rules' work on one move. Call `run` for each timing in turn."""

    view: WorkingCopy
    findings: Findings
    context: Context
    rules: list[Rule]
    """Those that may still have something to do."""
    decisions: Decisions = field(default_factory=Decisions)

    def run(self, timing: Timing, step: int, step_id: str) -> list[Patch]:
        """Make the fixes that are due by `timing`. What a person must do goes with the move.

        The result also has the patches that were rejected, and so were not made.
        """
        rules, self.rules = self.rules, []
        patches = [patch for rule in rules for patch in self._run(rule, timing, step, step_id)]
        made = [patch for patch in patches if patch.change in self.decisions.made]
        report_stale_references(self.view, self.findings, made, step)
        return patches

    def check(self, on_progress: OnProgress = silent) -> Patches:
        """Record every finding, and change nothing. Returns the patches, if they are asked for."""
        tasks = self._tasks()
        if is_large := len(tasks) > 2:
            # A taste of each kind has the rules build their indexes here, and not in every process.
            kinds = self.view.subjects.values()
            self._findings_in([subject for alike in kinds for subject in alike[:2]])
        results, patches = spread(self._findings_in, tasks, is_worth_it=is_large), Patches()
        for number, (findings, own) in enumerate(results):
            on_progress(f"Checking: {100 * number // len(tasks)}%")
            for finding in findings:
                self.findings.enter(finding)
            patches.update((key, each) for key, each in own.items() if key not in patches)
        return patches

    def _tasks(self) -> list[list[Subject]]:
        """A few whole files each, so that a process touches only its own part of the tree."""
        tasks: list[list[Subject]] = [[]]
        for subjects in self.view.subjects_by_file:
            if len(tasks[-1]) >= _SUBJECTS_A_TASK:
                tasks.append([])
            tasks[-1] += subjects
        return tasks

    def _findings_in(self, subjects: Sequence[Subject]) -> tuple[list[Finding], Patches]:
        own, patches = replace(self, findings=self.findings.blank()), Patches()
        keeps_patches = self.view.inputs.with_patches
        task: dict[str, list[Subject]] = {kind: [] for kind in self.view.subjects}
        for subject in subjects:
            task[subject.kind].append(subject)
        for rule in self.rules:
            for problem, fix, obstacle in own._results(rule, task):
                if problem:
                    id = own._record(rule, problem, "patched" if fix else "manual", None, obstacle)
                    if keeps_patches and fix and id:
                        made = patches_of(self.view, rule, self._dated(fix), id, id, "check")
                        patches.setdefault((id, problem.severity), made)
                    for remark in fix.remarks if fix else ():
                        own._record(rule, remark, "manual", None)
        return own.findings.entries, patches

    def _dated(self, fix: Fix) -> Fix:
        """Outside a plan, no step says when a patch is due."""
        before, after = (each.kubernetes.line for each in (self.context.before, self.context.after))
        if self._timing(fix) is Timing.AHEAD or before == after:
            return fix
        when = "after" if self._timing(fix) is Timing.AFTER else "only with"
        return replace(fix, summary=f"{fix.summary} ({when} the upgrade to Kubernetes {after})")

    def _results(
        self, rule: Rule, among: ByKind | None = None
    ) -> Iterator[tuple[Problem | None, Fix | None, str]]:
        context = self.view.context(self.context)
        subjects = rule.subjects_in(context.subjects if among is None else among, context)
        return results_of(rule, subjects, context, self.view, self.findings)

    def _timing(self, fix: Fix | None) -> Timing:
        # What `rke up` applies rides with the move: a step of its own would take one more run.
        if not (fix and fix.works_from):
            return Timing.WITH
        if any(self.view.is_applied_by_rke(address.file) for address in _addresses(fix)):
            return Timing.WITH
        works_before = version(fix.works_from) <= self.context.before.kubernetes.line
        return Timing.AHEAD if works_before else Timing.AFTER

    def _run(self, rule: Rule, timing: Timing, step: int, step_id: str) -> list[Patch]:
        """Go round until the rule has nothing new, so that each fix sees the ones before it."""
        patches: list[Patch] = []
        tried: set[tuple[Address, str, str, str]] = set()
        while True:
            batch: list[tuple[Problem | None, Fix]] = []
            rejected: list[tuple[Problem | None, Fix]] = []
            held: list[tuple[Problem | None, str]] = []
            busy = _Busy()
            for problem, fix, obstacle in self._results(rule):
                if self._timing(fix) > timing:
                    self.rules += [] if rule in self.rules else [rule]
                elif obstacle:  # another fix may yet take it along
                    held.append((problem, obstacle))
                elif fix is None:
                    self._record(rule, problem, "manual", step)
                elif (attempt := _attempt(problem, fix)) in tried:
                    self._record(rule, problem, "manual", step, _OUT_OF_REACH)
                elif self.decisions.rejects(self._change(rule, problem, fix), rule.id, fix.files):
                    rejected.append((problem, fix))
                elif busy.take(fix):
                    tried.add(attempt)
                    batch.append((problem, fix))
            if not batch:
                for problem, obstacle in held:
                    self._record(rule, problem, "manual", step, obstacle)
                left = (self._leave(rule, problem, fix, step, step_id) for problem, fix in rejected)
                return patches + [patch for each in left for patch in each]
            errors = self.view.apply([fix for _, fix in batch])
            for (problem, fix), error in zip(batch, errors, strict=True):
                if error:
                    self._record(rule, problem or by_hand(fix), "manual", step, _obstacle(error))
                    continue
                finding = self._record(rule, problem, "patched", step)
                self.decisions.made.add(change := self._change(rule, problem, fix))
                patches += patches_of(self.view, rule, fix, change, finding, step_id)
                for other in fix.settles:
                    self._record(rule, other, "patched", step)
                for remark in fix.remarks:
                    self._record(rule, remark, "manual", step)

    def _change(self, rule: Rule, problem: Problem | None, fix: Fix) -> str:
        place = self.view.location_of(problem.at if problem else fix.drafts[0])
        topic = problem.topic if problem else ""
        return self.decisions.id_for(stable_id(rule.id, place.file, place.key, topic, fix.summary))

    def _leave(
        self, rule: Rule, problem: Problem | None, fix: Fix, step: int, step_id: str
    ) -> list[Patch]:
        """Hand a rejected fix to a person: once, unless a later step needs another edit."""
        change = self._change(rule, problem, fix)
        problem = problem or replace(by_hand(fix), message="The step does not work without this.")
        key = (change, repr([draft.operations for draft in fix.drafts]))
        is_new, topic = key not in self.decisions.turned_down, problem.topic
        if self.findings.has(rule, self.view.location_of(problem.at), topic):
            topic += f" {step_id}"
        topic = self.decisions.turned_down.setdefault(key, topic)
        finding = self._record(rule, replace(problem, topic=topic), "rejected", step, REJECTED)
        return patches_of(self.view, rule, fix, change, finding, step_id) if is_new else []

    def _record(
        self,
        rule: Rule,
        problem: Problem | None,
        status: Status,
        step: int | None,
        obstacle: str = "",
    ) -> str | None:
        if problem is None:
            return None
        return self.findings.add(
            rule,
            problem.severity,
            problem.message,
            f"{problem.remedy} {obstacle}".strip(),
            self.view.location_of(problem.at),
            step=step,
            topic=problem.topic,
            status=status,
            sources=problem.sources,
        )


def patches_of(
    view: WorkingCopy, origin: Origin, fix: Fix, change: str, finding: str | None, step_id: str
) -> list[Patch]:
    def patch(subject: Subject, operations: Sequence[Operation], new: Subject | None) -> Patch:
        address, key = subject.address, view.location_of(subject.root).key
        within = Within(*address.within) if address.within else None
        if new:
            key, within = f"{key} {new.label}", Within(within.pointer, None) if within else None
        return Patch(
            id=stable_id(origin.id, step_id, address.file, key, finding, fix.summary),
            change=change,
            rule=origin.id,
            summary=fix.summary,
            finding=finding,
            effect="none" if new else fix.effect,
            file=address.file,
            syntax=view.source(address.file).syntax,
            action="create" if new else "edit",
            document=None if new and not within else view.document_of(address),
            within=within,
            object=(new or subject).label,
            namespace=(new or subject).namespace,
            operations=tuple(operations),
        )

    patches = [patch(draft.subject, draft.operations, None) for draft in fix.drafts]
    for value in fix.creates:
        assert fix.beside
        new = Subject(fix.beside.address, value["kind"], value)
        patches.append(patch(fix.beside, creation(value), new))
    for subject in fix.deletes:
        patches.append(replace(patch(subject, _identity_of(subject), None), action="delete"))
    for file, values in fix.new_files.items():
        for new in (Subject(Address(file, 0), e.get("kind", PLAIN_DOCUMENT), e) for e in values):
            id = stable_id(origin.id, step_id, file, new.label, finding, fix.summary)
            own = Patch(
                id=id, change=change, rule=origin.id, summary=fix.summary, finding=finding,
                effect="none", file=file, action="create", document=None, within=None,
                object=new.label, namespace=new.namespace, operations=tuple(creation(new.value)),
            )  # fmt: skip
            patches.append(own)
    return patches


def _identity_of(subject: Subject) -> list[Operation]:
    """The guards of a deletion. The rest of the document may hold secrets."""
    marks = (subject["kind"], subject["metadata"]["name"], subject["helm"]["version"])
    return [{"op": "test", "path": pointer(e.path), "value": e.value} for e in marks if e.text]


class _Busy:
    """What the fixes of one round change. Two may share a list of patches, but no entry in it."""

    def __init__(self) -> None:
        self._entries: dict[Address, set[str | None]] = {}

    def take(self, fix: Fix) -> bool:
        wanted: dict[Address, set[str | None]] = {address: {None} for address in _addresses(fix)}
        for draft in fix.drafts[1:]:
            ends = (
                each[end] for each in draft.operations for end in ("path", "from") if end in each
            )
            wanted[draft.subject.address] = {m and m[0] for m in map(_PATCH_ENTRY.match, ends)}
        for address, entries in wanted.items():
            taken = self._entries.get(address)
            if taken and (None in taken or None in entries or taken & entries):
                return False
        for address, entries in wanted.items():
            self._entries.setdefault(address, set()).update(entries)
        return True


def _addresses(fix: Fix) -> Iterable[Address]:
    return [subject.address for subject in fix.subjects]


def _attempt(problem: Problem | None, fix: Fix) -> tuple[Address, str, str, str]:
    at = problem.at if problem else fix.drafts[0]
    return at.subject.address, str(at), problem.topic if problem else "", fix.summary


def _obstacle(error: EditError) -> str:
    return (
        _OUT_OF_REACH
        if isinstance(error, StalePatchError)
        else f"This could not be patched: {error}."
    )
