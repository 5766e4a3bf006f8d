"""--avoid and --via, and why a step takes an older patch release."""

import json

import pytest

import upgrade_plan
from tests.planner.apply.support import cert_manager, moves, refusal, take
from tests.support import PLAN, V, found, only

EARLY = "v1.25.9-rancher2-2"
RKE = {"rke": "v1.3.24"}


@pytest.fixture
def cluster(repo):
    repo.cluster(23)
    return repo


def test_an_avoided_release_gives_way_to_the_one_before_it(cluster):
    plan = cluster.plan("1.26", RKE, avoid={"kubernetes": "v1.25.16"})
    taken = moves(plan, "kubernetes")
    assert [each[:6] for each in taken] == ["v1.24.", "v1.25.", "v1.26."]
    assert not taken[1].startswith("v1.25.16")
    assert f"{V[25]} is ruled out by --avoid" in only(plan, "older-patch").message


@pytest.mark.parametrize(
    ("to", "via", "stops"),
    [
        ("1.26", [EARLY], [EARLY, V[26]]),
        (V[25], [EARLY], [EARLY, V[25]]),
        ("1.26", [EARLY, V[25]], [EARLY, V[25], V[26]]),
        ("1.24", ["v1.22.17"], []),
    ],
    ids=["on the way", "before the target in its minor", "twice in a minor", "already passed"],
)
def test_the_route_stops_at_each_release(cluster, to, via, stops):
    assert moves(cluster.plan(to, RKE, via={"kubernetes": via}), "kubernetes")[1:] == stops


@pytest.mark.parametrize(
    ("start", "via"), [("1.24", "v1.25.9"), ("v1.24.17+rke2r1", "v1.25.9+rke2r1")]
)
def test_other_distributions_stop_too(repo, start, via):
    assert moves(repo.plan("1.26", start, via={"kubernetes": via}), "kubernetes")[0] == via


def test_a_binary_and_a_bundled_add_on_can_be_overruled(cluster):
    usual = cluster.plan("1.25", RKE).target
    for name in ("rke", "etcd"):
        assert cluster.plan("1.25", RKE, avoid={name: usual[name]}).target[name] != usual[name]
    assert "v1.4.8" in moves(cluster.plan("1.26", RKE, via={"rke": "v1.4.8"}), "rke")


def test_a_minor_that_is_avoided_ends_the_route(cluster):
    plan = cluster.plan("1.26", avoid={"kubernetes": "1.25"})
    assert (plan.reached, moves(plan, "kubernetes")) == (False, [V[24]])
    assert "cannot skip a minor" in only(plan, "unreachable-target").message
    assert cluster.plan(avoid={"kubernetes": "1.25"}).reached


def test_an_add_on_goes_through_the_release_that_is_named(repo):
    repo.write("certs.yaml", cert_manager("v1.11.5"))
    to, avoid = {"cert-manager": "1.13"}, {"cert-manager": "1.12.17"}
    plan = repo.plan(to, "1.25", avoid=avoid)
    assert not plan.reached
    assert "--via cert-manager=VERSION" in only(plan, "unreachable-target").remedy
    plan = repo.plan(to, "1.25", avoid=avoid, via={"cert-manager": "1.12.16"})
    assert moves(plan, "cert-manager")[0] == "v1.12.16"
    assert plan.reached


def test_via_moves_an_add_on_that_the_target_does_not_name(repo):
    repo.write("certs.yaml", cert_manager("v1.11.5"))
    plan = repo.plan("1.26", "1.25", via={"cert-manager": "1.12.3"})
    assert moves(plan, "cert-manager") == ["v1.12.3"]
    assert "--via asks for" in only(plan, "forced-move").message


def test_rancher_takes_another_patch(repo):
    start = {"rancher": "2.8.5", "kubernetes": "1.27"}
    plan = repo.plan({"rancher": "2.9"}, start, avoid={"rancher": "2.9.3"})
    assert moves(plan, "rancher") == ["v2.9.2"]


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"via": {"kubernetes": "1.27"}}, "past the target"),
        ({"via": {"kubernetes": "1.25.99"}}, "no such version"),
        ({"via": {"longhorn": "1.5"}}, "nothing here says which longhorn"),
        ({"via": {"kubernetes": EARLY}, "avoid": {"kubernetes": "1.25"}}, "--avoid rules out"),
        ({"avoid": {"kubernetes": "1.26"}}, "--avoid rules out"),
        ({"avoid": {"kubernetes": "new"}}, "not a version"),
        ({"avoid": {"certmanager": "1.2"}}, "did you mean cert-manager"),
    ],
)
def test_a_request_that_cannot_be_meant_is_refused(cluster, options, says):
    assert says in refusal(cluster.plan, "1.26", **options)


def test_they_stand_in_the_settings_and_last_until_they_are_taken_back(cluster):
    cluster.write(".upgrade-plan.toml", 'avoid.kubernetes = "v1.26.15"\n')
    said = cluster.run("--to", "1.26", "--via", EARLY, "--out", PLAN, "--format", "json").stdout
    assert json.loads(said)["request"]["avoid"] == {"kubernetes": ["v1.26.15"]}
    take(PLAN)
    stops = moves(upgrade_plan.refresh(PLAN), "kubernetes")
    assert stops[1] == EARLY
    assert stops[2] != V[26]
    assert moves(upgrade_plan.refresh(PLAN, via={"kubernetes": "none"}), "kubernetes")[1] == V[25]


def test_the_newest_release_needs_no_reason_and_any_other_has_one(cluster, catalog):
    plan = cluster.plan(start=RKE)
    for step in plan.steps:
        taken = next(each for each in catalog.builds if each.text == step.state["kubernetes"])
        reasons = [each for each in found(plan, "older-patch") if each.step == step.number]
        assert bool(reasons) == (taken != max(catalog.builds_within(taken.line)))


def test_a_remedy_keeps_the_rest_of_the_target(repo):
    start = {"kubernetes": "1.24", "longhorn": "1.4.4", "cert-manager": "1.11.5"}
    plan = repo.plan({"kubernetes": "1.25", "cert-manager": "1.12"}, start)
    assert (
        "--to 1.25 --to cert-manager=1.12 --to longhorn=latest" in only(plan, "open-window").remedy
    )
