"""What a run says of the catalog's age: newer releases, and ends of life."""

import json

import pytest

from compat.versions import version
from planner.errors import UpgradePlanError
from tests.support import V, found, ingress, only


def later(release, patches=0, minors=0):
    core = release.core
    return f"{core.major}.{core.minor + minors}.{core.patch + patches}"


def test_every_run_shows_the_date(repo, catalog):
    day = catalog.date.isoformat()
    repo.write("web.yaml", ingress())
    for command in ([], ["check", "--fail-on", "never"]):
        arguments = [*command, "--from", "1.20", "--to", "1.21"]
        assert json.loads(repo.run(*arguments, "--format", "json").stdout)["catalog_date"] == day
    assert day in repo.run("--from", "1.20", "--to", "1.21").stdout
    assert day in repo.run("versions").stdout


@pytest.mark.parametrize("step", [{"patches": 40}, {"minors": 2}])
@pytest.mark.parametrize("name", ["kubernetes", "rke2", "rancher", "rke", "cert-manager"])
def test_a_release_newer_than_the_catalog_is_planned_with_a_warning(repo, catalog, name, step):
    rke2 = max(catalog.rke2.releases)
    newest = {
        "rancher": max(catalog.rancher),
        "rke": max(catalog.releases),
        "cert-manager": catalog.addons["cert-manager"].releases[-1].version,
    }.get(name, rke2)
    stated = later(newest, **step) + "+rke2r1" * (name == "rke2")
    start = {"kubernetes": "v1.32.6-rancher1-1" if name == "rke" else "1.35"}
    start["kubernetes" if name == "rke2" else name] = stated
    plan = repo.plan(start=start)
    warning = only(plan, "unknown-version")
    assert plan.reached
    assert warning.severity == "warning"
    assert stated in warning.message
    assert catalog.date.isoformat() in warning.message


def test_a_newer_patch_keeps_the_limits_of_its_line(repo, catalog):
    last = max(each for each in catalog.rancher if each.line == version("2.8"))
    old, new = (
        repo.plan({"kubernetes": "1.29"}, {"kubernetes": V[27], "rancher": at})
        for at in (last.text, later(last, patches=1))
    )
    assert [step.title for step in new.steps] == [step.title for step in old.steps]
    assert version(new.target["rancher"]).line > last.line


def test_a_plan_can_be_followed_with_a_binary_newer_than_the_catalog(repo, catalog):
    newer = "v" + later(max(e for e in catalog.releases if e.line == version("1.7")), patches=2)
    repo.cluster(28)
    repo.plan("1.31", {"rke": "v1.6.4"}, out="plan")
    repo.run("apply", "plan")
    repo.run("done", "plan", "--at", f"rke={newer}")
    assert newer in repo.run("status", "plan").stdout
    repo.run("check")


def test_a_release_on_record_gets_no_warning(repo, catalog):
    start = {"kubernetes": "1.33.1", "rancher": max(catalog.rancher).text}
    assert not found(repo.plan(start=start), "unknown-version")


@pytest.mark.parametrize("start", [{"kubernetes": "13.1"}, {"rancher": "2.6.99"}, {"rke": "9.0.0"}])
def test_a_number_that_cannot_be_a_release_is_still_refused(repo, start):
    with pytest.raises(UpgradePlanError, match="no such version"):
        repo.plan(start={"kubernetes": "1.24"} | start)


def test_a_target_past_its_end_of_life_is_one_note(repo):
    note = only(repo.plan("1.25", "1.21"), "past-end-of-life")
    assert note.severity == "note"
    assert note.message == "Kubernetes 1.25 reached its end of life on 2023-10-27."


def test_a_target_older_than_the_table_has_ended_too(repo):
    assert "1.12 is older than" in only(repo.plan("1.12", "1.11"), "past-end-of-life").message


def test_a_target_that_is_kept_up_gets_no_note(repo, catalog):
    assert not found(repo.plan(catalog.minors[-1].text, "1.33"), "past-end-of-life")


def test_check_is_not_failed_by_an_end_of_life(repo):
    repo.write("a.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n")
    assert "end of life" not in repo.run("check", "--to", "1.25", "--fail-on", "note").stdout
