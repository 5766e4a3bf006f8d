"""The report tells whoever approves a change what it does, and never sounds surer than the plan."""

from functools import cache

import msgspec
import pytest
from click.testing import CliRunner

import upgrade_plan
from compat.records import replace
from planner.model.plan import Install, Move, Unassessed
from planner.model.progress import Progress
from planner.output.html import diffs
from planner.output.html.stops import step_ranges
from tests.estates import rancher_estate
from tests.reports import Report, report
from tests.support import PROJECT, ingress
from upgrade_plan.cli import cli

EXAMPLE = PROJECT / "examples/k3s-flux"


@cache
def _example():
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(EXAMPLE)
        return upgrade_plan.plan()


@pytest.fixture
def plan(catalog, monkeypatch):
    monkeypatch.setattr("planner.output.html.report.catalog_for", lambda *_: catalog)
    return _example()


def with_step(plan, number, **fields):
    steps = (replace(each, **fields) if each.number == number else each for each in plan.steps)
    return replace(plan, steps=tuple(steps))


def printed(*arguments, code=0):
    result = CliRunner().invoke(cli, [*arguments, "--format", "html"], catch_exceptions=False)
    assert result.exit_code == code
    return Report(result.stdout)


def test_it_has_all_that_an_approver_asks(plan):
    page = report(plan, EXAMPLE)

    assert "Not ready: 5 steps, with 1 blocker to fix by hand at step 3." in page["header"]
    assert "Traefik 3 changes static options" in page["blockers"]
    assert "K3s v1.30.6+k3s1 today 2025-07-15, past" in page["route"]
    assert "v1.17.4 step 4 1.29 to 1.33 2025-10-07, past" in page["route"]
    assert ("aria-label", "supported on 1.32, supported on 1.33") in page.attributes
    assert "Safe to stop after steps 1 to 5: as far as assessed" in page["stops"]
    assert "Only a backup undoes steps 1, 3 and 5." in page["impact"]
    assert "Must be recreated in step 2: IngressRoute/shop." in page["impact"]
    assert "Restarts Kubernetes on every node, etcd" in page["step-1"]
    assert "Your values were not checked" in page["unassessed"]
    versions = [line.split()[:3:2] for line in page.diffs["clusters/home/settings.yaml"]]
    assert [at[:5] for sign, *rest in versions for at in rest if sign == "-"] == [
        "v1.30",
        "v1.31",
        "v1.32",
    ]


def test_it_loads_nothing_and_each_link_within_it_leads_somewhere(plan):
    page = report(plan, EXAMPLE)
    links = {value for name, value in page.attributes if name == "href"}
    ids = {f"#{value}" for name, value in page.attributes if name == "id"}

    assert not page.tags & {"script", "link", "img", "iframe", "object", "use", "image"}
    assert "url(" not in page.html and "@import" not in page.html
    assert {each for each in links if not each.startswith("https://")} <= ids
    assert page.html.isascii()


def test_users_text_stays_text(plan):
    odd = '"><blink onload=x>`</pre><blink>`{{ 7*7 }}\u202e\x1b'
    finding = replace(
        plan.findings[0],
        message=odd,
        remedy=odd,
        file=odd,
        object=odd,
        sources=("javascript:x", f"https://example.com/{odd}"),
    )
    step = plan.steps[0]
    changed = with_step(
        replace(
            plan,
            cluster=replace(plan.cluster, name=odd),
            findings=(finding,),
            unassessed=(Unassessed(file=odd, reason=odd, remedy=odd),),
        ),
        1,
        title=odd,
        artifacts=(odd,),
        moves=(*step.moves, Move(odd, odd, odd)),
        commands=(replace(step.commands[0], run=odd),),
        patches=(replace(step.patches[0], summary=odd, file=odd),),
    )

    page = report(changed, EXAMPLE)

    assert "blink" not in page.tags
    assert "onload" not in dict(page.attributes)
    assert "javascript:" not in page.html
    assert "&#8238;" not in page.html and "\x1b" not in page.html
    assert '"><blink onload=x>`</pre><blink>`{{ 7*7 }}??' in page["header"]


def test_a_stop_is_safe_only_if_all_is_known_to_be_supported_and_finished(plan):
    for number, support in ((1, "unsupported"), (2, "unknown")):
        plan = with_step(plan, number, support={"cert-manager": support})
    task = replace(plan.findings[0], rule="required-after", severity="blocker", step=5)
    plan = with_step(replace(plan, findings=(task,)), 4, id="follow-up-1.32")

    stops = report(plan, EXAMPLE)["stops"]

    assert "Safe to stop after step 4:" in stops
    assert "Unsupported after step 1: cert-manager." in stops
    assert "Support unknown after step 2: cert-manager." in stops
    assert "Do not stop right after step 3: the edits of step 4 have to follow." in stops
    assert "Do not stop right after step 5: a manual task has to follow" in stops


def test_a_revert_is_not_offered_where_it_is_not_enough(plan):
    task = replace(plan.findings[0], rule="required-before", severity="blocker", step=4)

    final = report(with_step(plan, 4, reversible=False), EXAMPLE)["impact"]
    manual = report(replace(plan, findings=(task,)), EXAMPLE)["impact"]

    assert "Cannot be undone: step 4, cert-manager 1.17.4." in final
    assert "A manual task is part of step 4." in manual
    assert "Reverting the commit undoes" not in final + manual


def test_the_verdict_is_green_only_with_nothing_to_look_into(plan):
    clear = replace(plan, findings=(), unassessed=(), steps=())
    plans = (clear, replace(clear, unassessed=plan.unassessed), replace(clear, reached=False))

    pages = [report(each, EXAMPLE) for each in plans]

    for page, tone in zip(pages, ("good", "doubt", "bad"), strict=True):
        assert ("class", f"verdict {tone}") in page.attributes


def test_an_install_that_is_added_or_removed_and_a_document_that_is_created_or_deleted(plan):
    step, old = plan.steps[3], plan.steps[1].patches[0]
    value = {"apiVersion": "v1", "kind": "Secret", "stringData": {"a": "planted"}}
    add = ({"op": "add", "path": "", "value": value},)
    created = replace(old, file="new/a.yaml", action="create", document=None, operations=add)
    deleted = replace(old, action="delete", effect="delete", operations=())
    state = {id: at for id, at in step.state.items() if id != "cert-manager"} | {"new": "v1.0.0"}
    plan = with_step(
        replace(
            plan,
            steps=plan.steps[:4],
            installs=(*plan.installs, Install("x", "x", None, None, plan.installs[0].evidence)),
        ),
        4,
        moves=(Move("cert-manager", "v1.16.5", None), Move("new", None, "v1.0.0")),
        state=state,
        support={"new": "unknown"},
        patches=(replace(created, effect="none"), deleted),
    )

    page = report(plan, EXAMPLE)

    assert page.diffs["new/a.yaml"][-1] == "+  a: ••••••"
    assert "-kind: IngressRoute" in page.diffs["apps/routes.yaml"]
    assert "new document" in page["step-4"] and "document deleted" in page["step-4"]
    assert (
        "Deleted from the cluster in step 4: cert-manager and IngressRoute/shop" in page["impact"]
    )
    assert "new v1.0.0 step 4 unknown unknown" in page["route"]
    assert "removed step 4" in page["route"]
    assert "x (version unknown)" in page["route"]
    assert "Support unknown after step 4: new." in page["stops"]
    assert "None" not in page["step-4"] + page["route"]


def test_a_plan_under_way_shows_its_progress_and_its_rejections(plan):
    (blocker,) = plan.blockers_at(plan.steps[2])
    progress = Progress(steps={plan.steps[1].id: "done"}, resolved=(blocker.id,))
    plan = with_step(plan, 4, patches=(), rejected_patches=plan.steps[3].patches)

    page = report(plan, EXAMPLE, progress=progress)

    assert "no blockers to fix by hand" in page["header"] and "1 done" in page["header"]
    assert "Confirmed as fixed\ninfrastructure/traefik.yaml" in page["blockers"]
    assert "already applied has no diff" in page["step-2"]
    assert "Rejected in the review" in page["step-4"]
    assert not page.diffs.keys() & {"apps/routes.yaml", "infrastructure/cert-manager.yaml"}


def test_a_file_that_has_changed_gets_a_sentence_in_place_of_its_diff(plan, tmp_path):
    assert "There is no diff. The plan no longer matches" in report(plan, tmp_path)["step-2"]


@pytest.mark.parametrize(
    ("limit", "value", "files"),
    [("MOST_DOCUMENTS", 5, 5), ("MOST_LINES", 1, 1), ("MOST_CHARACTERS", 1, 0)],
)
def test_diffs_that_do_not_fit_are_counted(plan, monkeypatch, limit, value, files):
    monkeypatch.setattr(diffs, limit, value)

    page = report(plan, EXAMPLE)

    assert page.html.count("<figure") == files
    assert "Not shown, to keep this page small: the diffs of" in page["step-3"]
    assert "Remove the feature gate ValidatingAdmissionPolicy" in page["step-3"]


def test_alike_clusters_are_shown_once_and_each_is_judged_on_its_own_kubernetes(repo):
    alike = {f"shop-{n}": "v1.29.15+rke2r1" for n in range(4)}
    rancher_estate(repo, local="v1.30.14+rke2r2", edge="v1.28.15+k3s1", **alike)

    page = printed("--all-clusters", "--to", "rancher=2.10")

    assert page["route"].count("Install Version When") == 3
    assert "shop-0, shop-1, shop-2 and shop-3" in page["route"]
    for minor in ("1.28", "1.29", "1.30"):
        assert ("aria-label", f"supported on {minor}") in page.attributes
    assert "+  version: 2.10.3" in page.diffs["management/rancher/fleet.yaml"]


def test_a_check_shows_what_a_plan_would_patch(repo):
    repo.write("a.yaml", ingress())

    page = printed("check", "--to", "1.22", code=1)

    assert "Check failed: 1 blocker on Kubernetes 1.22." in page["header"]
    assert "None" not in page["blockers"]
    assert "+apiVersion: networking.k8s.io/v1" in page.diffs["a.yaml"]


def test_leaving_rke1_shows_the_new_files_and_the_last_way_back(repo):
    repo.cluster(28)

    page = printed("exit")

    assert "have not run on a cluster" in page["new-cluster"]
    assert "wave" not in page["header"]
    assert "go back to it before step 4" in page["stops"]
    assert "Cannot be undone: step 4, Retire the old cluster." in page["impact"]


def test_the_same_plan_gives_the_same_page(plan):
    again = msgspec.json.decode(msgspec.json.encode(plan), type=type(plan))

    assert report(again, EXAMPLE).html == report(plan, EXAMPLE).html


def test_step_numbers_are_given_as_ranges():
    assert step_ranges([7, 1, 2, 3, 9, 10]) == "steps 1 to 3, 7, 9 and 10"
    assert step_ranges([1, 3, 5], most=2) == "3 steps from 1 to 5"
