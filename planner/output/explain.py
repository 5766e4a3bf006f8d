"""What `explain` prints."""

from collections.abc import Sequence

from compat.catalog import Catalog
from compat.hazards import Condition, Hazard
from migrations.rule import Rule
from migrations.rules import all_rules
from migrations.wording import listed
from planner.errors import UpgradePlanError
from planner.model.finding_types import NOTICES, Notice
from planner.output.terminal import Page
from planner.output.wording import did_you_mean


def _origins(catalog: Catalog) -> dict[str, Rule | Hazard | Notice]:
    return {**all_rules(), **catalog.hazards, **NOTICES}


def described(catalog: Catalog, id: str) -> tuple[str, str, Sequence[str]]:
    """The title, reason and sources of what a finding comes from."""
    each = _origins(catalog)[id]
    why = f"{each.symptom}. {each.remedy}" if isinstance(each, Hazard) else each.why
    return each.title, why, each.sources


def print_explanation(page: Page, catalog: Catalog, name: str | None) -> None:
    known = _origins(catalog)
    if name is None:
        page.table(("Rule", "Title"), [(id, each.title) for id, each in sorted(known.items())], 0)
        return
    # A finding's id is its rule's with a hash behind it.
    subject = known.get(name) or known.get(name.rpartition("-")[0])
    if subject is None:
        raise UpgradePlanError(
            f"There is no rule or hazard {name}.{did_you_mean(name, known)} "
            "Run `upgrade-plan explain` to list them."
        )
    page.paragraph(f"{subject.id}: {subject.title}", style="bold")
    page.line()
    if isinstance(subject, Hazard):
        _hazard(page, subject)
    else:
        page.paragraph(subject.why)
    if isinstance(subject, Rule):
        _rule(page, subject)
    page.heading("Sources")
    for source in subject.sources:
        page.line("  ", source)


def _rule(page: Page, rule: Rule) -> None:
    page.heading("Versions")
    page.paragraph(rule.versions, indent=2)
    example = rule.example
    page.heading("Before", f"upgrading from {example.from_} to {example.to}")
    for line in example.before.splitlines():
        page.line("  ", line)
    page.heading("After")
    for line in (example.after or "There is no patch. Fix this by hand.").splitlines():
        page.line("  ", line)


def _hazard(page: Page, hazard: Hazard) -> None:
    affects = hazard.affects
    ranges = {
        "Kubernetes": affects.kubernetes,
        "RKE": affects.rke,
        "Upgrading from": affects.upgrading_from,
        **affects.releases,
        **{f"Image {key}": bad for key, bad in affects.images.items()},
    }
    rows = [(name, str(bad)) for name, bad in ranges.items() if bad]
    rows += [("Distributions", ", ".join(hazard.distributions))] * bool(hazard.distributions)
    rows += [("When", _condition(condition)) for condition in hazard.when]
    rows += [("What happens", f"{hazard.symptom}."), ("Remedy", hazard.remedy)]
    rows += [("Severity", hazard.severity + (", and stops the route" if hazard.ends_route else ""))]
    rows += [("Confidence", f"{hazard.confidence}. {hazard.caveat or ''}".strip())]
    page.table(("", ""), rows)


def _condition(condition: Condition) -> str:
    if condition.any_of:
        return "; or ".join(map(_condition, condition.any_of))
    if condition.image:
        named = f", with a name matching {condition.matching}" if condition.matching else ""
        return f"some workload runs {condition.image}{named}"
    if condition.chart and not condition.value:
        source = f" from a repository matching {condition.repository}"
        return f"the chart {condition.chart} is installed{source * bool(condition.repository)}"
    if condition.object:
        names = f" called {listed(condition.named, 'or')}" if condition.named else ""
        key = f"a key matching {condition.key_matching}" if condition.key_matching else "any key"
        return f"some {condition.object}{names} has {key} under {condition.under or '/'}" + (
            f", set to {listed(condition.one_of, 'or')}" if condition.one_of else ""
        )
    values = listed((value or "unset" for value in condition.one_of or condition.none_of), "or")
    name = condition.setting or condition.rancher_setting or condition.config or condition.cluster
    of_chart = condition.chart and f"{condition.value} of the chart {condition.chart}"
    subject = name or of_chart or f"a host's {condition.host}"
    if condition.within:
        return f"{subject} is {condition.within}"
    if condition.none_of == ("",):
        return f"{subject} is set"
    if condition.matching:
        return f"{subject} matches {condition.matching}"
    return f"{subject} is {'' if condition.one_of else 'not '}{values}"
