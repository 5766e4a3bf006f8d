"""What a rule finds in some subjects, and which of its fixes the repository allows."""

from collections.abc import Iterator, Sequence
from functools import partial

from compat.records import replace
from migrations.rule import Context, Fix, Problem, Rule
from migrations.subjects import Subject
from migrations.wording import is_placeholder
from planner.model.findings import Findings, Location
from planner.schedule.working_copy import WorkingCopy


def results_of(
    rule: Rule, subjects: Sequence[Subject], context: Context, view: WorkingCopy, findings: Findings
) -> Iterator[tuple[Problem | None, Fix | None, str]]:
    """Each problem with its fix, or with the reason why that cannot be used."""
    additions = view.builds.additions
    is_ignored = partial(_is_ignored, findings, rule) if rule.id in findings.ignored_rules else None
    if rule.mentions:
        words = list(rule.mentions(context.catalog))
        subjects = [s for s in subjects if s.may_mention(words) or s in additions]
    seen: set[object] = set()
    is_addons_step = context.before == context.after and len(context.addons) == 1
    addons = [
        each
        for each in context.addons
        if each.component in rule.components or (is_addons_step and each.moves)
    ]
    for subject in subjects:
        for result in rule.check(subject, context):
            problem = result if isinstance(result, Problem) else None
            if problem and rule.components:  # several releases can share one layer of values
                at = problem.at
                if (key := (at.subject.address, at.path, problem.topic, problem.message)) in seen:
                    continue
                seen.add(key)
            fix = result.fix if isinstance(result, Problem) else result
            if fix and fix.creates and not fix.beside:
                fix = replace(fix, beside=problem.at.subject if problem else subject)
            converts = bool(problem and problem.at.path == ("apiVersion",))
            if converts and context.overlays.follows_base(subject):
                continue
            if problem and context.is_partial(problem.at.subject) and not _is_shown(problem):
                continue
            if fix is None or (problem and is_ignored and is_ignored(problem)):
                yield problem, None, ""
                continue
            redo = partial(_same_problem, rule, problem, context)
            fitted = view.fitted(fix, redo, converts=converts, addons=addons)
            if isinstance(fitted, Fix) and is_ignored and any(map(is_ignored, fitted.settles)):
                fitted = "It shares a Kustomize patch with an object that the settings ignore."
            if isinstance(fitted, str):
                yield problem or by_hand(fix), None, fitted
            else:
                yield problem, fitted, ""
        for at, before, after, end in additions.get(subject, ()):
            for problem in _brought_in(rule, before, after, context):
                lasting = _problems(rule, end, context) if end else []
                if all(each.topic != problem.topic for each in lasting):
                    message = f"{problem.message} A later overlay removes it again."
                    problem = replace(problem, severity="note", message=message)
                topic = f"{subject.label} {problem.topic}"
                obstacle = f"This overlay adds it to {subject.label}, so change it here."
                yield replace(problem, at=at, topic=topic, fix=None), None, obstacle


def _is_ignored(findings: Findings, rule: Rule, problem: Problem) -> bool:
    subject = problem.at.subject
    place = Location(subject.address.file, None, subject.label, subject.namespace)
    return bool(findings.ignores(rule.id, place))


def _is_shown(problem: Problem) -> bool:
    """Whether a template's text has the fault, whatever is filled in."""
    return problem.at.exists and not is_placeholder(problem.message)


def _brought_in(rule: Rule, before: Subject, after: Subject, context: Context) -> list[Problem]:
    known = {each.topic for each in _problems(rule, before, context)}
    return [each for each in _problems(rule, after, context) if each.topic not in known]


def _problems(rule: Rule, subject: Subject, context: Context) -> list[Problem]:
    if rule.kinds and subject.kind not in rule.kinds:
        return []
    return [each for each in rule.check(subject, context) if isinstance(each, Problem)]


def _same_problem(
    rule: Rule, like: Problem | None, context: Context, subject: Subject
) -> Problem | None:
    """A conversion that cannot be made reports its cause in place of itself."""
    if like is None:
        return None
    found = _problems(rule, subject, context)
    alike = [each for each in found if each.topic == like.topic]
    alike.sort(key=lambda each: each.at.path != like.at.path)
    refusals = found if like.at.path == ("apiVersion",) else []
    return next(iter(alike or refusals), None)


def by_hand(fix: Fix) -> Problem:
    message = "The step needs an edit that cannot be made for you."
    return Problem(fix.drafts[0], "blocker", message, f"{fix.summary}.", topic=fix.summary)
