"""The runbook."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from migrations.wording import counted
from planner.model.plan import Finding, NewCluster, Plan, Step
from planner.output import wording
from planner.output.markdown_escape import bullet, code, text
from planner.output.new_cluster import key_counts, key_rows

_HOW_TO = """\
Take one step at a time, and stop between any two for as long as you like. Run these in the
directory that the plan was made in:

1. {apply} edits the files for the next step. Read the diff and commit it.
2. Run the step's commands under *Prepare*. Do that before you merge: a controller starts the
   upgrade as soon as the commit is merged.
3. Merge, and run the commands under *Run* and *Verify*.
4. {done} records that the cluster has been through the step.

{status} shows your place.
{undo} takes the last step back.
{refresh} plans the rest again, after the files or the cluster have changed."""


def render_markdown(plan: Plan, directory: str = "PLAN_DIR") -> str:
    """`directory` is the plan's, as it is typed."""
    return "\n\n".join(_blocks(plan, directory)) + "\n"


def _blocks(plan: Plan, directory: str) -> Iterator[str]:
    yield f"# {text(wording.upgrade_summary(plan))}"
    yield f"**{text(wording.plan_verdict(plan))}**"
    if others := _at(plan, None):
        yield "## Findings for the whole plan"
        yield finding_list(others)
    yield "## Current versions"
    if today := wording.evidence_for(plan):
        yield _table(("Component", "Version", "Read from"), today)
    if addons := wording.addons_today(plan):
        yield f"Bundled add-ons: {text(', '.join(addons))}."
    if plan.steps:
        yield "## Route"
        header = ("Step", "What", "Patches", "By hand", "Version support after the step")
        yield _table(header, (_route_row(plan, step) for step in plan.steps))
        verbs = ("apply", "done", "status", "undo", "refresh")
        yield _HOW_TO.format_map({each: code(f"upgrade-plan {each} {directory}") for each in verbs})
    if plan.new_cluster:
        yield from _new_cluster(plan.new_cluster, with_secrets=plan.request.with_secrets)
    for step in plan.steps:
        yield from _step(step, _at(plan, step.number))
    if plan.keys:
        yield "## What became of each key"
        yield f"In {code(plan.cluster.config or '')}: {key_counts(plan)}."
        yield _table(("Key", "Outcome", "Detail"), key_rows(plan))
    yield from _assessed(plan)


def _new_cluster(new: NewCluster, *, with_secrets: bool) -> Iterator[str]:
    yield "## The new cluster's files"
    yield (
        "They come from a reading of RKE's and RKE2's sources, and **have not run on a cluster**: "
        "step 1 says what to verify. The nodes are in the order in which they join."
    )
    yield _table(("File", "For", "As"), ((f.path, f.nodes, f.destination) for f in new.files))
    if with_secrets:
        yield "**They hold secrets** and a new join token. Their mode is 0600. git ignores them."
    if new.placeholders:
        rows = ((each.name, each.origin) for each in new.placeholders)
        yield _table(("Placeholder", "Where it comes from"), rows)


def _route_row(plan: Plan, step: Step) -> tuple[object, ...]:
    manual = wording.tally(wording.without_reasons(_at(plan, step.number)))
    own = [id for id, _, _ in wording.evidence_for(plan) if id in step.state]
    doubts = [
        f"{support}: {', '.join(ids)}"
        for support in ("unsupported", "unknown")
        if (ids := [id for id in own if step.support[id] == support])
    ]
    support = "; ".join(doubts) or "supported"
    return step.number, step.title, len(step.patches), ", ".join(manual), support


def _assessed(plan: Plan) -> Iterator[str]:
    yield "## What was assessed"
    yield f"Read {wording.scanned(plan)}."
    if wording.ignored(plan.findings):
        yield "Ignored:"
        yield "\n".join(f"- {text(each)}" for each in wording.ignored_by_reason(plan.findings))
    if plan.unassessed:
        yield "Not assessed:"
        yield "\n".join(
            f"- {code(place) + ': ' if (place := wording.place_of(each)) else ''}"
            f"{text(each.reason)} {text(each.remedy)}"
            for each in plan.unassessed
        )


def _at(plan: Plan, step: int | None) -> list[Finding]:
    return [each for each in plan.findings if each.step == step and each.status != "ignored"]


def _step(step: Step, findings: list[Finding]) -> Iterator[str]:
    yield f"## Step {step.number}: {text(step.title)}"
    yield from (f"Why: {text(reason)}" for reason in wording.reasons(findings))
    findings = wording.without_reasons(findings)
    if not step.reversible:
        yield "**This step cannot be undone.**"
    if addons := wording.addon_moves(step):
        yield f"Bundled add-ons: {text(', '.join(addons))}."
    if manual := [finding for finding in findings if finding.needs_person]:
        yield "### To fix or check by hand"
        yield finding_list(manual)
    if step.patches:
        yield "### Patches"
        yield patch_table(step)
    if patched := [finding for finding in findings if finding.status == "patched"]:
        yield f"{'They' if step.patches else 'The files that were written'} answer these findings:"
        yield finding_list(patched)
    if images := wording.images_of(step):
        yield "### Images to mirror"
        yield fenced("text", images)
    for phase, commands in groupby(step.commands, key=lambda command: command.phase):
        yield f"### {wording.PHASES[phase]}"
        yield fenced("sh", [command.run for command in commands])


def patch_table(step: Step) -> str:
    counts = Counter((patch.file, patch.summary, patch.effect) for patch in step.patches)
    return _table(
        ("File", "Change", "Effect"),
        (
            (file, summary + (f" ({counted(count, 'object')})" if count > 1 else ""), effect)
            for (file, summary, effect), count in counts.items()
        ),
    )


def finding_list(findings: list[Finding], *, with_gates: bool = True) -> str:
    items = []
    for group in wording.repeats(findings):
        lines = bullet(group.first)
        for each in group.findings:
            place = code(wording.place_of(each)) if each.file else ""
            is_gate = each.step and each.severity == "blocker" and each.needs_person
            gate = f"when done: `--resolved {each.id}`" if is_gate and with_gates else ""
            if place or gate:
                lines.append(f"  - {', '.join(filter(None, (place, gate)))}")
        items.append("\n".join(lines))
    return "\n".join(items)


def _table(header: tuple[str, ...], rows: Iterable[Iterable[object]]) -> str:
    cells = [header, ["---"] * len(header), *([text(str(c)) for c in row] for row in rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def fenced(language: str, lines: list[str]) -> str:
    body = "\n".join(lines)
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", body)), default=0))
    return f"{fence}{language}\n{body}\n{fence}"
