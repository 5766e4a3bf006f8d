"""Plans that look into the charts, with the real helm."""

import pytest

import upgrade_plan
from tests.support import PLAN, found, only
from tests.wiki_chart import moves, publish, wiki

CHARTS = {"charts": ["../charts"]}
OLD_CRON = "batch/v1beta1"
REFUSES = '{{- if .Values.legacy }}{{ fail (print "no " .Values.legacy) }}{{ end }}\n'


def test_a_value_that_is_no_longer_read_is_a_blocker_at_its_line(repo):
    publish(repo, "1.0.0")
    publish(repo, "2.0.0", theme="look.theme")
    repo.write("a.yaml", wiki("1.0.0", values={"unread": 1, "theme": "planted-dark"}))
    plan = repo.plan({"chart/wiki": "2.0.0"}, "1.30", **CHARTS)
    finding = only(plan, "chart-ignores-value")
    assert (finding.severity, finding.step) == ("blocker", 1)
    assert "theme:" in repo.read("a.yaml").splitlines()[finding.line - 1]
    assert "look.theme" in finding.remedy
    assert "planted" not in repr(plan)
    (row,) = plan.charts
    assert (row.breaks, list(row.digests)) == (("1 value",), ["1.0.0", "2.0.0"])
    checked = upgrade_plan.check(to={"chart/wiki": "2.0.0"}, from_={"kubernetes": "1.30"}, **CHARTS)
    assert only(checked, "chart-ignores-value").id == finding.id
    text = repo.run("--charts", "../charts", "--from", "1.30", "--to", "chart/wiki=2.0.0").stdout
    assert ["chart/wiki", "1.0.0", "2.0.0", "2.0.0", "1", "value"] in map(
        str.split, text.splitlines()
    )


def test_a_value_that_one_step_refuses_does_not_hide_what_the_next_one_breaks(repo):
    publish(repo, "1.0.0")
    publish(repo, "2.0.0", more=REFUSES)
    publish(repo, "3.0.0", more=REFUSES, theme="skin")
    repo.write("a.yaml", wiki("1.0.0", values={"legacy": "planted", "theme": "dark"}))
    plan = repo.plan({"chart/wiki": "3.0.0"}, "1.30", via={"chart/wiki": "2.0.0"}, **CHARTS)
    assert (only(plan, "chart-refuses-value").step, only(plan, "chart-ignores-value").step) == (
        1,
        2,
    )
    assert "planted" not in repr(plan)


@pytest.fixture
def cron(repo):
    for minor in range(8):
        publish(repo, f"1.{minor}.0", cron=OLD_CRON if minor < 3 else "batch/v1")
    return repo


def test_a_removed_api_moves_the_chart_first_and_only_if_the_values_turn_it_on(cron):
    cron.write("a.yaml", wiki("1.0.0", values={"backup": True}))
    cron.write("b.yaml", wiki("1.0.0", "docs"))
    plan = cron.plan("1.26", "1.23", out=PLAN, **CHARTS)
    assert [to for _, to in moves(plan)] == ["1.24", "1.3.0", "1.25", "1.26"]
    assert "batch/v1beta1 CronJob" in only(plan, "forced-move").message
    assert not found(plan, "chart-removed-api")
    assert not [each for each in plan.unassessed if each.file]
    for _ in plan.steps:
        upgrade_plan.apply(PLAN)
        upgrade_plan.done(PLAN)
    assert (cron.read("a.yaml"), cron.read("b.yaml")) == (
        wiki("1.3.0", values={"backup": True}),
        wiki("1.0.0", "docs"),
    )


def test_a_removed_api_that_no_version_drops_blocks_that_step_and_fails_a_check(repo):
    for at in ("1.0.0", "1.1.0"):
        publish(repo, at, cron=OLD_CRON)
    repo.write("a.yaml", wiki("1.0.0", values={"backup": True}))
    plan = repo.plan("1.26", "1.23", **CHARTS)
    finding = only(plan, "chart-removed-api")
    assert (len(plan.steps), finding.step, finding.severity) == (3, 2, "blocker")
    checked = upgrade_plan.check(from_={"kubernetes": "1.24"}, **CHARTS)
    assert only(checked, "chart-removed-api").severity == "blocker"


def test_an_api_that_is_gone_today_is_no_reason_to_move(cron):
    cron.write("a.yaml", wiki("1.0.0", values={"backup": True}))
    plan = cron.plan("1.31", "1.30", **CHARTS)
    assert (moves(plan), only(plan, "chart-removed-api").severity) == (
        [("kubernetes", "1.31")],
        "warning",
    )


def test_a_chart_that_does_not_render_and_values_that_were_not_read_are_named(repo):
    publish(repo, "1.0.0", more=REFUSES)
    repo.write("a.yaml", wiki("1.0.0", values={"legacy": "planted"}))
    repo.write("b.yaml", wiki("1.0.0", "docs", valuesFrom=[{"kind": "Secret", "name": "docs"}]))
    plan = repo.plan("1.31", "1.30", **CHARTS)
    gaps = {each.file: each.code for each in plan.unassessed if each.file}
    assert gaps == {"a.yaml": "unrendered-chart", "b.yaml": "unread-values"}
    assert "planted" not in repr(plan)


def test_a_step_is_not_applied_with_a_chart_that_has_changed_under_its_version(repo):
    for at in ("1.0.0", "2.0.0"):
        publish(repo, at)
    repo.write("a.yaml", wiki("1.0.0"))
    repo.plan({"chart/wiki": "2.0.0"}, "1.30", out=PLAN, **CHARTS)
    publish(repo, "2.0.0", theme="skin")
    with pytest.raises(upgrade_plan.UpgradePlanError, match=r"wiki 2\.0\.0 has other contents"):
        upgrade_plan.apply(PLAN)
    upgrade_plan.refresh(PLAN)
    assert upgrade_plan.apply(PLAN).files == ("a.yaml",)
