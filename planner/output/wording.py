"""What the text and Markdown formats say alike."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from compat.packaged import TITLES as DISTRIBUTIONS
from compat.records import replace
from compat.versions import version
from migrations.wording import closest, counted, listed
from planner.model.finding_types import FORCED_MOVE, OLDER_PATCH
from planner.model.findings import SEVERITIES
from planner.model.plan import (
    ADDED,
    CHART,
    EVERY_CHART,
    BaseComparison,
    Evidence,
    Finding,
    Move,
    Plan,
    Step,
    Unassessed,
)
from planner.model.replacement import is_replacement

PLATFORM = ("rke", "kubernetes")
TITLES = {"kubernetes": "Kubernetes", "rancher": "Rancher", "rke": "RKE"}
_REASONS = (FORCED_MOVE.id, OLDER_PATCH.id)
_PHASES = {
    "prepare": "Prepare, before you merge",
    "run": "Run",
    "verify": "Verify",
    "rollback": "To roll back",
}


def printable(text: str) -> str:
    """Text from users' files must not reach a terminal as control codes."""
    return "".join(char if char.isprintable() or char == "\n" else "?" for char in text)


def title_of(plan: Plan, component: str) -> str:
    """An RKE2 or K3s release is the version of `kubernetes`, and goes by its own name."""
    name = plan.cluster.distribution
    if component == "kubernetes" and name in ("rke2", "k3s"):
        return DISTRIBUTIONS[name]
    return TITLES.get(component, component)


def did_you_mean(name: str, names: Iterable[str]) -> str:
    likely = closest(name, names, cutoff=0.6)
    return f" Did you mean {likely}?" if likely else ""


def place_of(at: Finding | Unassessed | Evidence) -> str:
    file = f"{at.file}:{at.line}" if at.file and at.line else at.file or ""
    return " ".join(filter(None, (file, getattr(at, "object", None))))


def places(findings: Iterable[Finding], most: int | None = None) -> list[str]:
    names = list(dict.fromkeys(filter(None, map(place_of, findings))))
    return [*names[:most], f"and {len(names) - most} more"] if most and names[most + 1 :] else names


def at_place(at: Finding | Unassessed, words: str) -> str:
    return ": ".join(filter(None, (place_of(at), words)))


def grouped(
    findings: Iterable[Finding], summaries: Mapping[str | None, str] = {}
) -> list[list[Finding]]:
    """Findings that differ only in their place. The worst first, then in the order of the steps."""
    groups: dict[tuple[object, ...], list[Finding]] = {}
    for each in findings:
        words = (each.message, summaries.get(each.id, each.remedy))
        step = None if each.clusters else each.step  # several clusters meet it at their own steps
        groups.setdefault((each.rule, each.severity, step, words), []).append(each)
    return sorted(groups.values(), key=lambda group: SEVERITIES.index(group[0].severity))


def plan_verdict(plan: Plan) -> str:
    """Can I go, in how many steps, and what blocks me. It never sounds clearer than the plan is."""
    steps, blockers = counted(len(plan.steps), "step"), manual_blockers(plan.findings)
    steps += in_waves(plan)
    blocked = f"{counted(len(blockers), 'blocker')} to fix by hand"
    if blockers and all(each.step for each in blockers):
        first = min(each.step or 0 for each in blockers)
        blocked += f"{', the first' if blockers[1:] else ''} at step {first}"
    if not plan.reached:
        extent = f"stops after {steps}" if plan.steps else "has no steps"
        extent += f", with {blocked}" if blockers else ""
        lead = f"{unreachable_text(plan)} The plan {extent}."
    elif blockers:
        lead = f"Not ready: {steps}, with {blocked}."
    else:
        state = f"Ready to upgrade in {steps}" if plan.steps else "Nothing to upgrade"
        state = "No step can be taken" if plan.ends_early and not plan.steps else state
        state += ", as far as assessed" if plan.unassessed else ""
        lead = f"{state}: no blockers to fix by hand."
    if plan.ends_early and plan.reached and plan.clusters:
        lead = f"Not every cluster gets to the newest Kubernetes, and the findings say why. {lead}"
    elif plan.ends_early and plan.reached:
        end = plan.target["kubernetes"]
        lead = f"The route cannot go past Kubernetes {end}, and the findings say why. {lead}"
    warnings = manual_counts(each for each in plan.findings if each.severity == "warning")
    return lead + _caveats(plan, *warnings)


def in_waves(plan: Plan) -> str:
    """Nothing where every step goes alone."""
    waves = {step.wave for step in plan.steps}
    is_shared = len(waves) < len(plan.steps) and 0 not in waves  # 0 is for a plan that has none
    return f" ({counted(len(waves), 'wave')})" if is_shared else ""


def affected(findings: Iterable[Finding], most: int | None = 4) -> str:
    """The clusters, in a plan or a check for all."""
    names = sorted({name for each in findings for name in each.clusters})
    return listed(names, most=most) if names else ""


def fails(check: Plan, fail_on: str) -> bool:
    failing = SEVERITIES[: SEVERITIES.index(fail_on) + 1] if fail_on in SEVERITIES else ()
    return any(each.severity in failing for each in reportable(check))


def check_verdict(check: Plan, fail_on: str) -> str:
    """Whether the check passes, and why not."""
    if check.base:
        return _branch_verdict(check, check.base, fail_on)
    now, there = check.current.get("kubernetes"), check.target.get("kubernetes", "of any version")
    scope = f"Kubernetes {there}"
    if not check.request.to and now != there:
        scope = f"Kubernetes {now} and its next upgrade, {there}"
    scope = counted(len(check.clusters), "cluster") if check.clusters else scope
    findings = worst_first(check)
    found = f"{listed(_by_severity(findings)) or 'no findings'} on {scope}."
    if not findings:
        lead = f"Check passed{', as far as assessed' * bool(check.unassessed)}: {found}"
    elif fails(check, fail_on):
        lead = f"Check failed: {found}"
    else:
        lead = f"Check passed with --fail-on {fail_on}, but found {found}"
    return lead + ("" if check.reached else f" {unreachable_text(check)}") + _caveats(check)


def _branch_verdict(check: Plan, base: BaseComparison, fail_on: str) -> str:
    """It never says "passed" of a version that was not judged."""
    findings = worst_first(check)
    found = f"{listed(_by_severity(findings, 'new ')) or 'no new findings'} against {base.ref}."
    if fails(check, fail_on):
        lead = f"Check failed: {found}"
    elif not (base.read and all(each.judged for each in base.changes)):
        lead = f"Check incomplete: {found}"
    elif findings:
        lead = f"Check passed with --fail-on {fail_on}, but found {found}"
    else:
        lead = f"Check passed{', as far as assessed' * bool(check.unassessed)}: {found}"
    return f"{lead} {base_summary(base, lambda name: title_of(check, name))}{_caveats(check)}"


def base_summary(base: BaseComparison, title: Callable[[str], str] = str) -> str:
    """Which versions were judged, and what the base had already."""
    sentences = []
    for label, is_judged in (("Judged", True), ("Not fully judged", False)):
        own = (each for each in base.changes if each.judged is is_judged)
        counts = Counter((title(e.component.partition("@")[0]), e.from_, e.to) for e in own)
        spans = [
            f"{name} {old} → {new}" + f" ({n} installs)" * (n > 1)
            for (name, old, new), n in counts.items()
        ]
        sentences += [f"{label}: {listed(spans, most=12)}."] if spans else []
    if not base.read:
        sentences.append(f"No version was judged, since the files of {base.ref} could not be read.")
    elif not base.changes:
        sentences.append(
            "No version of Kubernetes, Rancher, an add-on or a chart was seen to change."
        )
    if count := base.known_findings:
        verb = "does" if count == 1 else "do"
        sentences.append(f"{counted(count, 'finding')} that {base.ref} has too {verb} not count.")
    return " ".join(sentences)


def _caveats(plan: Plan, *others: str) -> str:
    caveats = list(others)
    if plan.unassessed:
        caveats.append(f"{counted(len(plan.unassessed), 'item')} not assessed")
    if count := ignored(plan.findings):
        caveats.append(counted(count, "ignored finding"))
    return f" Also see {listed(caveats)}." if caveats else ""


def upgrade_summary(plan: Plan, shown: Callable[[str], str] = str) -> str:
    """The cluster, and from which versions to which. `shown` can shorten a version."""
    name = plan.cluster.name or plan.cluster.config or "Cluster"
    if plan.clusters:
        return _summary_of_all(plan, shown)
    if plan.request.exit:
        old = f"RKE1 {shown(plan.current.get('kubernetes', ''))}".strip()
        return f"{name}: {old} → a new cluster on {shown(plan.target['kubernetes'])}"
    spans: list[str] = []
    for id in dict.fromkeys(["kubernetes", "rancher", *plan.request.to]):
        start, end = plan.current.get(id), plan.target.get(id)
        if start and id != "rke" and (start != end or not spans):
            onward = f" → {shown(end)}" if end and start != end else ""
            spans.append(f"{title_of(plan, id)} {shown(start)}{onward}")
    if moved := [e for e in plan.charts if e.needed and e.id not in plan.request.to]:
        is_asked = any(id.startswith((CHART, EVERY_CHART)) for id in plan.request.to)
        others = "other " * any(
            id.startswith(CHART) and id in plan.current for id in plan.request.to
        )
        spans += [counted(len(moved), f"{others}chart")] * is_asked
    spans += [f"{old} → {new}" for old, new in plan.request.replace.items()]
    return f"{name}: {_plain(listed(spans))}"


def _summary_of_all(plan: Plan, shown: Callable[[str], str]) -> str:
    def minors(states: Iterable[Mapping[str, str]]) -> str:
        lines = sorted({version(e["kubernetes"]).line for e in states if "kubernetes" in e})
        return " to ".join(map(str, dict.fromkeys([*lines[:1], *lines[-1:]])))

    spans = {
        "Kubernetes": (
            minors(e.current for e in plan.clusters),
            minors(e.target for e in plan.clusters),
        ),
        "Rancher": tuple(shown(each.get("rancher", "")) for each in (plan.current, plan.target)),
    }
    known = [f"{name} {' → '.join(dict.fromkeys(span))}" for name, span in spans.items() if span[0]]
    return counted(len(plan.clusters), "cluster") + (f": {listed(known)}" if known else "")


def headline(plan: Plan, shown: Callable[[str], str] = str) -> str:
    """For where there is no verdict to count the steps."""
    steps = f" in {counted(len(plan.steps), 'step')}" if plan.steps else ", no steps"
    aside = f"; {count} ignored" if (count := ignored(plan.findings)) else ""
    return upgrade_summary(plan, shown) + steps + aside


def manual_blockers(findings: Iterable[Finding]) -> list[Finding]:
    return [each for each in findings if each.needs_person and each.severity == "blocker"]


def ignored(findings: Iterable[Finding]) -> int:
    return sum(finding.status == "ignored" for finding in findings)


def ignored_by_reason(findings: Iterable[Finding]) -> list[str]:
    counts = Counter((each.rule, each.ignored_because) for each in findings if each.ignored_because)
    return [f"{rule}, {counted(n, 'finding')}: {reason}" for (rule, reason), n in counts.items()]


def findings_at(plan: Plan, step: int | None) -> list[Finding]:
    found = (each for each in plan.findings if step == each.step or step in each.later_steps)
    return [each for each in found if each.status != "ignored"]


def by_step(findings: Iterable[Finding]) -> dict[int | None, list[Finding]]:
    """One that several clusters meet is under the step of each."""
    found: dict[int | None, list[Finding]] = {}
    for each in findings:
        for number in (each.step, *each.later_steps):
            found.setdefault(number, []).append(each)
    return found


def reportable(plan: Plan) -> list[Finding]:
    return [finding for finding in plan.findings if finding.status != "ignored"]


def worst_first(plan: Plan) -> list[Finding]:
    return sorted(reportable(plan), key=lambda finding: SEVERITIES.index(finding.severity))


def finding_text(finding: Finding) -> str:
    """For where a finding stands alone."""
    subject = f"{finding.object}: " if finding.object else ""
    step = f" Step {finding.step} needs this." if finding.step else ""
    patch = " `upgrade-plan` can patch this." if finding.status == "patched" else ""
    clusters = f" It affects {affected([finding])}." if finding.clusters else ""
    return f"{subject}{finding.message} {finding.remedy}{clusters}{step}{patch}"


def unassessed_text(unassessed: Unassessed) -> str:
    return at_place(unassessed, f"{unassessed.reason} {unassessed.remedy}")


def unreachable_text(plan: Plan) -> str:
    wanted = [f"{name} {version}" for name, version in plan.request.to.items()]
    asked = listed([*wanted, *(f"{new} for {old}" for old, new in plan.request.replace.items())])
    short = [each.name for each in plan.clusters if not each.reached]
    where = f" on {listed(short, most=4)}" if short else ""
    return f"The target ({asked or 'the latest Kubernetes'}) cannot be reached{where}."


def addon_moves(step: Step) -> list[str]:
    """Those that come along with Kubernetes. A step of its own has the move in its title."""
    moves = step.moves if step.moves_platform else ()
    return [_moved(move) for move in moves if move.component not in PLATFORM]


def _moved(move: Move) -> str:
    versions = " → ".join(each.removeprefix("v") for each in (move.from_, move.to) if each)
    return f"{move.component} {versions if move.to else 'removed'}"


def reasons(findings: Iterable[Finding]) -> list[str]:
    """Why a step moves as it does. That is told with the step, and not as work to do."""
    return [finding.message for finding in findings if finding.rule in _REASONS]


def why(plan: Plan, step: Step, findings: Sequence[Finding]) -> list[str]:
    """The reason for any step, also one that was asked for."""
    is_forced = any(finding.rule == FORCED_MOVE.id for finding in findings)
    return [*([] if is_forced else _purpose(plan, step)), *reasons(findings)]


def _purpose(plan: Plan, step: Step) -> list[str]:
    if plan.request.exit:
        return ["RKE1 cannot become RKE2 in place, so the workloads move to a new cluster."]
    for row in (each for each in plan.clusters if each.name == step.clusters[0]):
        cluster = replace(plan.cluster, distribution=row.distribution or "kubernetes")
        plan = replace(
            plan, cluster=cluster, target=row.target, charts=row.charts, reached=row.reached
        )
        step = replace(step, id=step.id.rpartition("/")[2])
    if is_replacement(step):
        return [
            f"--replace asks for {new} in place of {old}."
            for old, new in plan.request.replace.items()
        ]
    asked = plan.request.to or {"kubernetes": "latest"}
    if move := next((move for move in step.moves if move.component in asked), None):
        name, end = title_of(plan, move.component), plan.target.get(move.component)
        last = "the target" if plan.reached else "the last version that can be reached"
        goal = last if move.to == end else f"a stop on the way to {end}"
        return [_plain(f"From {name} {move.from_ or '(version unknown)'} to {move.to}, {goal}.")]
    if (move := step.main_move) and any(each.id == move.component for each in plan.charts):
        span = _plain(f"{move.from_} to {move.to}")
        return [f"From {move.component} {span}, as --to asks for its chart."]
    if step.id.startswith("prepare-"):
        what = "Kubernetes step" if step.id.removeprefix("prepare-")[:1].isdigit() else "step"
        return [f"These edits work both before and after the next {what}, so they come first."]
    if step.id.startswith("follow-up-"):
        return ["These edits work only after the previous Kubernetes upgrade."]
    return ["The current versions already need these edits."] if not step.moves else []


def _plain(text: str) -> str:
    """For the releases in it that name their chart."""
    return text.replace("+chart.", " with chart ")


def without_reasons(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.rule not in _REASONS]


def images_of(step: Step) -> list[str]:
    return [artifact for artifact in step.artifacts if "://" not in artifact]


def command_sections(step: Step) -> Iterator[tuple[str, list[str]]]:
    """The title and the shell lines of each phase."""
    for phase, commands in groupby(step.commands, key=lambda command: command.phase):
        yield _PHASES[phase], "\n".join(command.run for command in commands).split("\n")


def manual_counts(findings: Iterable[Finding]) -> list[str]:
    """Counts those that no patch fixes."""
    return _by_severity(finding for finding in findings if finding.needs_person)


def _by_severity(findings: Iterable[Finding], kind: str = "") -> list[str]:
    severities = [finding.severity for finding in findings]
    return [counted(severities.count(s), kind + s) for s in SEVERITIES if s in severities]


def current_versions(plan: Plan) -> list[tuple[str, str, str]]:
    """Component, version and origin, for all but the bundled add-ons and the other charts."""
    rows = []
    for install in (each for each in plan.installs if ADDED not in each.evidence):
        decisive = install.evidence[0]
        if install.component in PLATFORM or not (install.comes_with_kubernetes or install.is_chart):
            origin = decisive.source + (f" ({place_of(decisive)})" if decisive.file else "")
            if decisive.version != install.version:
                origin += f", which says {decisive.version}"
            rows.append((install.id, _plain(install.version or "unknown"), origin))
    return rows


def bundled_addons(plan: Plan) -> list[str]:
    return [
        f"{install.id} {(install.version or '').removeprefix('v')}"
        + (" (pinned)" if install.evidence[0].source.startswith("system_images") else "")
        for install in plan.installs
        if install.component not in PLATFORM and install.comes_with_kubernetes
    ]


def scanned(plan: Plan) -> str:
    counts = plan.scanned
    hosts = [f"facts about {counted(counts.hosts, 'host')}"] if counts.hosts else []
    live = plan.request.live
    releases = [counted(len(live.releases), "live Helm release")] if live and live.releases else []
    read = [counted(counts.files, "file"), counted(counts.objects, "Kubernetes object")]
    return listed([*read, *hosts, *releases])
