"""One plan, and one check, for all the clusters of a repository."""

import json

import pytest

import upgrade_plan
from planner.errors import UpgradePlanError
from tests.estates import (
    PRIORITY,
    cert_manager,
    cluster_object,
    flux_estate,
    flux_release,
    hop,
    minor_of,
    rancher_estate,
    rows,
)
from tests.support import NODES, PLAN, found, only

V27, V28, V29, V30 = "v1.27.16+rke2r2", "v1.28.15+rke2r1", "v1.29.15+rke2r1", "v1.30.4+rke2r1"


def plan_all(repo, to, start=None, **options):
    return repo.plan(to, start, all_clusters=True, **options)


def patching(plan, file):
    return [step for step in plan.steps if file in step.files]


def test_the_bare_command_lists_the_clusters(repo):
    flux_estate(repo, PRIORITY, east=V28, west=V30)

    said = repo.run(code=2).stderr

    assert f"east: {V28}" in said
    assert f"west: {V30}" in said
    assert "--all-clusters" in said


def test_a_shared_file_is_patched_once_when_all_can_take_it(repo):
    flux_estate(repo, PRIORITY, staging=V30, live=V28)

    plan = plan_all(repo, "1.32")

    (step,) = patching(plan, "apps/base/shared.yaml")
    assert (step.cluster, set(step.clusters)) == (None, {"staging", "live"})
    assert hop(plan, "live", 29).wave < step.wave < hop(plan, "staging", 32).wave
    assert only(plan, "flow-control-api").clusters == ("live", "staging")


def test_without_a_window_the_finding_names_the_cluster_and_its_limit(repo):
    flux_estate(repo, PRIORITY, staging=V30, live=V28)
    repo.write(
        ".upgrade-plan.toml",
        'to = {kubernetes = "1.32"}\n[clusters.live]\nto = {kubernetes = "1.28"}\n',
    )

    plan = plan_all(repo, None)

    finding = only(plan, "flow-control-api")
    assert not patching(plan, "apps/base/shared.yaml")
    assert (finding.severity, finding.status) == ("blocker", "manual")
    for words in ("live", "is on 1.28", "needs 1.29", "own copy or overlay"):
        assert words in finding.remedy


def test_one_cluster_alone_does_not_patch_what_another_cannot_take(repo):
    flux_estate(repo, PRIORITY, staging=V30, live=V28)

    plan = repo.plan("1.32", cluster="staging")

    assert {file for step in plan.steps for file in step.files} == {"apps/staging/plans.yaml"}
    assert "live" in only(plan, "flow-control-api").remedy


def test_a_shared_pin_moves_once_and_suits_all(repo):
    flux_estate(repo, cert_manager("v1.14.7"), staging=V30, live=V27)

    plan = plan_all(repo, "1.33", out=PLAN)

    steps = patching(plan, "apps/base/shared.yaml")
    assert steps
    assert all(step.is_shared and len(step.patches) == 1 for step in steps)
    assert len({row.target["cert-manager"] for row in plan.clusters}) == 1
    assert not found(plan, "outside-window")
    upgrade_plan.apply(PLAN, all_steps=True)
    assert plan_all(repo, "1.33").steps == ()


def test_pins_in_overlays_move_for_staging_first(repo):
    flux_estate(repo, cert_manager("v1.14.7"), staging=V30, live=V30)
    for name in ("staging", "live"):
        repo.write(
            f"apps/{name}/kustomization.yaml",
            """
            resources: [../base, plans.yaml]
            patches:
              - target: {kind: HelmRelease}
                patch: |
                  - op: replace
                    path: /spec/chart/spec/version
                    value: v1.14.7
            """,
        )

    plan = plan_all(repo, {"cert-manager": "1.15"})

    assert [(step.cluster, step.wave, step.files) for step in plan.steps] == [
        ("staging", 1, ["apps/staging/kustomization.yaml"]),
        ("live", 2, ["apps/live/kustomization.yaml"]),
    ]


def test_a_shared_pin_is_not_moved_under_a_cluster_whose_version_is_unknown(repo):
    flux_estate(repo, cert_manager("v1.14.7"), staging=V30, live=V30)
    repo.write("apps/live/kustomization.yaml", "resources: [../base]\n")
    (repo.root / "apps/live/plans.yaml").unlink()

    plan = plan_all(repo, "1.33")

    assert not patching(plan, "apps/base/shared.yaml")
    assert only(plan, "cluster-not-planned").clusters == ("live",)
    assert (plan.reached, rows(plan)["staging"].reached) == (False, True)


def test_rancher_waits_for_its_oldest_cluster_and_moves_once(repo):
    rancher_estate(repo, staging=V29, till=V27, depot=V27)

    plan = plan_all(repo, "1.31")

    (step,) = [each for each in plan.steps if each.move_of("rancher")]
    assert (step.cluster, step.files) == ("local", ["management/rancher/fleet.yaml"])
    assert hop(plan, "till", 28).wave < step.wave < hop(plan, "staging", 31).wave
    assert hop(plan, "staging", 31).wave < hop(plan, "till", 31).wave == hop(plan, "depot", 31).wave
    own = {each.wave for each in plan.steps if each.cluster == "local"}
    assert own.isdisjoint(each.wave for each in plan.steps if each.cluster != "local")


def test_a_cluster_that_stays_holds_rancher_back_and_the_rest_go_as_far_as_they_can(repo):
    rancher_estate(repo, till=V29, depot=V27)
    repo.write(
        ".upgrade-plan.toml",
        'to = {kubernetes = "1.32"}\n[clusters.depot]\nto = {kubernetes = "1.27"}\n',
    )

    plan = plan_all(repo, None)

    assert {name: minor_of(row.target) for name, row in rows(plan).items()} == {
        "depot": 27,
        "local": 30,
        "till": 30,
    }
    finding = only(plan, "held-back")
    assert "Rancher 2.10" in finding.message
    assert "depot" in finding.message
    assert (finding.severity, finding.clusters) == ("blocker", ("local", "till"))


def test_an_rke1_cluster_that_holds_rancher_at_2_11_is_pointed_to_exit(repo):
    rancher_estate(repo, "2.11.3", "v1.32.5+rke2r1")
    config = "rancher_kubernetes_engine_config:\n  kubernetes_version: v1.32.6-rancher1-1\n"
    repo.write("legacy/cluster.yml", f"name: legacy\n{config}")

    plan = plan_all(repo, {"rancher": "2.12"})

    assert not plan.reached
    assert not any(step.state["rancher"].startswith("v2.12") for step in plan.steps)
    assert "upgrade-plan exit --cluster legacy" in only(plan, "held-back").remedy


@pytest.mark.parametrize("to", [{"rancher": "2.10"}, {"kubernetes": "1.31"}])
def test_rancher_does_not_move_unasked_over_a_cluster_of_unknown_version(repo, to):
    rancher_estate(repo, local=None, till=V29)

    plan = plan_all(repo, to)

    step = next(each for each in plan.steps if each.move_of("rancher"))
    assert step.files == ["management/rancher/fleet.yaml"]
    assert ["local" in each.message for each in plan.blockers_at(step)] == [True]


def test_a_target_is_for_the_clusters_that_have_the_install(repo):
    flux_estate(repo, PRIORITY, east=V30, west=V30)
    repo.write("apps/east/kustomization.yaml", "resources: [plans.yaml, cert.yaml]\n")
    repo.write("apps/east/cert.yaml", cert_manager("v1.14.7"))

    assert [step.cluster for step in plan_all(repo, {"cert-manager": "1.15"}).steps] == ["east"]
    with pytest.raises(UpgradePlanError, match="any of the clusters"):
        plan_all(repo, {"velero": "latest"})


def test_clusters_in_one_file_each_get_their_own_patch(repo):
    repo.write("all.yaml", cluster_object("east", V29) + cluster_object("west", V29))

    plan = plan_all(repo, "1.30", out=PLAN)
    upgrade_plan.apply(PLAN, wave=True)

    assert [(step.wave, len(step.patches)) for step in plan.steps] == [(1, 1), (1, 1)]
    assert repo.read("all.yaml").count("v1.30.") == 2


def test_rke1_configs_are_planned_side_by_side(repo):
    for name in ("test", "live"):
        repo.write(f"{name}/cluster.yml", f"{NODES}kubernetes_version: v1.28.15-rancher1-1\n")

    plan = plan_all(repo, "1.29")

    assert [(step.wave, step.files) for step in plan.steps] == [
        (1, ["test/cluster.yml"]),
        (2, ["live/cluster.yml"]),
    ]


@pytest.mark.parametrize(
    ("resource", "old"),
    [
        ('"rke_cluster" "main" {\n  cluster_name = var.name', "v1.28.15-rancher1-1"),
        ('"rancher2_cluster_v2" "main" {\n  rke_config {}\n  name = var.name', V28),
    ],
)
def test_each_tfvars_file_is_a_cluster(repo, resource, old):
    resource = f"resource {resource}\n  kubernetes_version = var.release\n}}\n"
    repo.write("main.tf", f'variable "name" {{}}\nvariable "release" {{}}\n{resource}')
    for name in ("staging", "live"):
        repo.write(f"{name}.tfvars", f'name = "{name}"\nrelease = "{old}"\n')

    plan = plan_all(repo, "1.29", out=PLAN)

    assert [(step.clusters, step.wave, step.files) for step in plan.steps] == [
        (("staging",), 1, ["staging.tfvars"]),
        (("live",), 2, ["live.tfvars"]),
    ]
    assert any("staging.tfvars" in each.run for each in plan.steps[0].commands)
    assert upgrade_plan.apply(PLAN, dry_run=True).files == ("staging.tfvars",)


def test_each_inventory_is_a_cluster(repo):
    repo.write("site.yml", "- hosts: all\n  roles: [xanmanning.k3s]\n")
    for name in ("staging", "live"):
        repo.write(f"inventories/{name}/hosts.ini", f"[all]\n{name}-1\n")
        repo.write(f"inventories/{name}/group_vars/all.yml", "k3s_release_version: v1.29.15+k3s1\n")

    plan = plan_all(repo, "1.30")

    assert [(step.clusters, step.wave, step.files) for step in plan.steps] == [
        (("staging",), 1, ["inventories/staging/group_vars/all.yml"]),
        (("live",), 2, ["inventories/live/group_vars/all.yml"]),
    ]


def test_clusters_that_are_alike_are_one_row(repo):
    for number in range(30):
        pools = f"rkeConfig: {{machinePools: [{{name: till-{number}, etcdRole: true}}]}}"
        text = cluster_object(f"till-{number}", V29).replace("rkeConfig: {}", pools)
        repo.write(f"till-{number}.yaml", text)

    text = repo.run("--all-clusters", "--to", "1.31").stdout

    assert "till-0 and 29 more" in text
    assert text.count("on 30 clusters") == 2


@pytest.mark.parametrize("format_", ["text", "markdown", "sarif", "github"])
def test_a_check_reports_a_shared_file_once_with_its_clusters(repo, format_):
    flux_estate(repo, PRIORITY, east=V30, west=V29)
    args = ("check", "--all-clusters", "--to", "1.32", "--format")

    findings = json.loads(repo.run(*args, "json", code=1).stdout)["findings"]

    own = [each["clusters"] for each in findings if each["rule"] == "flow-control-api"]
    assert own == [["east", "west"]]
    assert "east and west" in repo.run(*args, format_, code=1).stdout


def test_add_ons_of_one_cluster_share_a_wave_unless_one_needs_the_other(repo):
    def waves(needs):
        keda = flux_release("keda", "2.14.2", "https://kedacore.github.io/charts", needs)
        nginx = flux_release(
            "ingress-nginx", "4.10.1", "https://kubernetes.github.io/ingress-nginx"
        )
        repo.write("apps.yaml", cert_manager("v1.14.7") + nginx + keda)
        plan = repo.plan({"cert-manager": "1.15", "keda": "2.15", "ingress-nginx": "1.11"}, "1.29")
        return {step.main_move.component: step.wave for step in plan.steps}

    assert waves("") == {"cert-manager": 1, "keda": 1, "ingress-nginx": 2}
    assert len(set(waves("  dependsOn: [{name: cert-manager}]\n").values())) == 3


def test_a_context_at_the_top_of_the_settings_is_no_clusters(repo):
    flux_estate(repo, PRIORITY, east=V29, west=V29)
    repo.write(".upgrade-plan.toml", 'context = "anywhere"\n[clusters.west]\ncontext = "w"\n')

    east, west = (" ".join(e.run for e in step.commands) for step in plan_all(repo, "1.30").steps)

    assert "--context" not in east
    assert "--context=w " in west


@pytest.mark.parametrize("spec", ["spec: {}", "spec: [not closed"])
def test_a_cluster_whose_object_gives_no_version_blocks_ranchers_upgrade(repo, spec):
    rancher_estate(repo, till=V29)
    text = cluster_object("bought", V29).partition("spec:")[0]
    repo.write("downstream/bought.yaml", f"{text}{spec}\n")

    plan = plan_all(repo, "1.31")

    step = next(each for each in plan.steps if each.move_of("rancher"))
    assert ["bought" in each.message for each in plan.blockers_at(step)] == [True]


def test_an_imported_cluster_holds_rancher_back_once_its_version_is_given(repo):
    rancher_estate(repo, till=V29)
    repo.write("downstream/bought.yaml", cluster_object("bought", V29).partition("spec:")[0])
    own = f'from.kubernetes = "{V27}"\nto.kubernetes = "1.27"\n'
    repo.write(".upgrade-plan.toml", f'to.kubernetes = "1.31"\n[clusters.bought]\n{own}')

    assert "bought" in only(plan_all(repo, None), "held-back").message


def test_a_pin_that_stays_outside_its_support_for_another_cluster_says_so(repo):
    flux_estate(repo, cert_manager("v1.14.7"), dev=V30, live="v1.24.17+rke2r1")
    own = 'to.kubernetes = "1.33"\n[clusters.live]\nto.kubernetes = "1.24"\n'
    repo.write(".upgrade-plan.toml", own)

    finding = only(plan_all(repo, None), "held-back")

    assert "live" in finding.message
    assert "own pin" in finding.remedy
