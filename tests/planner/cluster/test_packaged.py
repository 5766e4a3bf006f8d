"""An RKE2 or K3s cluster is found in its own files, and a step moves all its version fields."""

import pytest

import upgrade_plan
from tests.packaged import K3S, RKE2, both_plans, channel, provisioned, upgrade_plan_object
from tests.support import NODES, PLAN, V, found, only
from upgrade_plan import UpgradePlanError

FLUX = """\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: upgrades, namespace: flux-system}
spec:
  path: ./upgrades
  sourceRef: {kind: GitRepository, name: flux-system}
  postBuild: %s
"""
SETTINGS = """\
apiVersion: v1
kind: %s
metadata: {name: settings, namespace: flux-system}
%s:
  RELEASE: v1.30.4+k3s1
"""


def applied(repo, to="1.31", start=None, **options):
    plan = repo.plan(to, start, out=PLAN, **options)
    upgrade_plan.apply(PLAN, all_steps=True)
    return plan, plan.target["kubernetes"]


def others(plan):
    return sorted(each.file for each in plan.unassessed if each.code == "other-cluster")


def test_the_plans_of_servers_and_agents_move_in_one_change(repo):
    repo.write("plans.yaml", both_plans())

    plan, end = applied(repo, "1.32")

    assert (plan.cluster.distribution, plan.cluster.managed_by) == ("k3s", "system-upgrade")
    assert plan.current["kubernetes"] == K3S
    assert [len({patch.change for patch in step.patches}) for step in plan.steps] == [1, 1]
    assert repo.read("plans.yaml") == both_plans(f"version: {end}")


def test_a_plan_for_the_operating_system_is_no_cluster_version(repo):
    system = upgrade_plan_object("os", "version: v1.29.1+k3s1", "ubuntu")
    repo.write("plans.yaml", system + both_plans())

    plan, end = applied(repo)

    assert not found(plan, "version-disagreement")
    assert repo.read("plans.yaml") == system + both_plans(f"version: {end}")


def test_an_images_own_tag_outranks_the_version_and_both_move(repo):
    image = "mirror.example.com:5000/rancher/k3s-upgrade:%s"
    repo.write("plans.yaml", both_plans("version: v1.29.1-k3s1", image % "v1.30.4-k3s1"))

    plan, end = applied(repo)

    tag = end.replace("+", "-")
    assert plan.current["kubernetes"] == K3S
    assert repo.read("plans.yaml") == both_plans(f"version: {tag}", image % tag)


@pytest.mark.parametrize("end", [":latest", ":v1.30.4-k3s1@sha256:abc", "@sha256:abc"])
def test_one_image_that_cannot_move_holds_every_plan_back(repo, end):
    repo.write("a.yaml", upgrade_plan_object())
    repo.write("b.yaml", upgrade_plan_object("agents", image=f"rancher/k3s-upgrade{end}"))

    plan = repo.plan("1.31")

    assert not plan.steps[0].patches
    assert {each.file for each in plan.blockers_at(plan.steps[0])} == {"a.yaml", "b.yaml"}


def test_a_minors_channel_moves_to_the_next_minor(repo):
    repo.write("plans.yaml", both_plans(channel("v1.29")))

    plan, _ = applied(repo, "1.30")

    assert plan.current["kubernetes"] == "1.29"
    assert repo.read("plans.yaml") == both_plans(channel("v1.30"))


def test_a_stop_that_the_channel_would_pass_gets_a_version(repo):
    repo.write("plans.yaml", upgrade_plan_object(spec=channel("v1.29")))

    plan = repo.plan("1.31", via={"kubernetes": "v1.30.12+k3s1"}, start="v1.29.15+k3s1", out=PLAN)
    upgrade_plan.apply(PLAN)

    assert "channels/v1.30\n" in repo.read("plans.yaml")
    assert "version: v1.30.12+k3s1\n" in repo.read("plans.yaml")
    assert "outranks" in only(plan, "release-version").message
    upgrade_plan.done(PLAN)
    upgrade_plan.apply(PLAN)
    assert f"version: {plan.target['kubernetes']}\n" in repo.read("plans.yaml")


def test_a_channel_that_floats_names_no_version_and_is_pinned(repo):
    repo.write("plans.yaml", upgrade_plan_object(spec=channel("stable")))
    with pytest.raises(UpgradePlanError, match=r"plans.yaml:6: .* follows the channel stable"):
        repo.plan()
    assert "stable" in only(upgrade_plan.check(from_={"kubernetes": K3S}), "upgrade-plans").message

    _, end = applied(repo, start=K3S)

    assert f"version: {end}\n" in repo.read("plans.yaml")


@pytest.mark.parametrize("spec", [channel("v1.29"), "version: v1.30.1+k3s1", channel("v1.32")])
def test_a_plan_that_differs_from_the_nodes_is_a_blocker(repo, spec):
    repo.write("plans.yaml", upgrade_plan_object(spec=spec))

    finding = only(repo.plan("1.31", K3S), "version-disagreement")

    assert (finding.severity, finding.file, finding.line) == ("blocker", "plans.yaml", 6)


def test_agents_that_wait_for_no_known_plan_are_reported(repo):
    repo.write("plans.yaml", both_plans().replace("prepare, servers", "prepare, server"))

    assert "waits for the Plan server," in only(repo.plan("1.31"), "upgrade-plans").message


def test_a_flux_variable_is_patched_where_it_is_defined(repo):
    repo.write("upgrades/plans.yaml", plans := both_plans('version: "${RELEASE:=v1.20.4+k3s1}"'))
    repo.write("sync.yaml", FLUX % "{substituteFrom: [{kind: ConfigMap, name: settings}]}")
    repo.write("settings.yaml", SETTINGS % ("ConfigMap", "data"))

    plan, end = applied(repo)

    assert plan.installs[0].evidence[0].file == "settings.yaml"
    assert repo.read("settings.yaml").endswith(f"RELEASE: {end}\n")
    assert repo.read("upgrades/plans.yaml") == plans


def test_a_variable_for_a_part_of_the_text_gets_only_that_part(repo):
    repo.write("upgrades/plans.yaml", both_plans(channel("v${MINOR}")))
    repo.write("sync.yaml", FLUX % '{substitute: {MINOR: "1.29"}}')
    repo.write("upgrades/job.yaml", "apiVersion: v1\nkind: ConfigMap\ndata: {a: '${MINOR}'}\n")

    plan, _ = applied(repo, "1.30")

    assert repo.read("sync.yaml") == FLUX % '{substitute: {MINOR: "1.30"}}'
    assert "also used in upgrades/job.yaml" in only(plan, "release-version").message


def test_a_variable_in_a_secret_is_left_to_the_operator(repo):
    repo.write("upgrades/plans.yaml", both_plans('version: "${RELEASE}"'))
    repo.write("sync.yaml", FLUX % "{substituteFrom: [{kind: Secret, name: settings}]}")
    repo.write("settings.yaml", SETTINGS % ("Secret", "stringData"))

    plan = repo.plan("1.31", K3S)

    assert not plan.steps[0].patches
    assert "where it is defined" in plan.blockers_at(plan.steps[0])[0].remedy


def overlays(repo):
    repo.write("base/plans.yaml", upgrade_plan_object())
    repo.write("base/kustomization.yaml", "resources: [plans.yaml]\n")
    for name, release in (("prod", "v1.29.8+k3s1"), ("test", "v1.31.1+k3s1")):
        repo.write(
            f"{name}/kustomization.yaml",
            "resources: [../base]\npatches:\n  - target: {kind: Plan}\n    patch: |\n"
            f"      - {{op: replace, path: /spec/version, value: {release}}}\n",
        )


def test_an_overlays_version_is_the_one_that_counts_and_moves(repo):
    overlays(repo)
    before = repo.read("base/plans.yaml"), repo.read("test/kustomization.yaml")

    plan, end = applied(repo, "1.30", paths="prod")

    assert plan.current["kubernetes"] == "v1.29.8+k3s1"
    assert f"value: {end}}}" in repo.read("prod/kustomization.yaml")
    assert (repo.read("base/plans.yaml"), repo.read("test/kustomization.yaml")) == before


def test_the_plans_of_two_clusters_are_never_moved_together(repo):
    overlays(repo)
    with pytest.raises(UpgradePlanError, match=r"declare 2 clusters: see prod/\S+ and test/"):
        repo.plan()

    plan = repo.plan("1.31", K3S)

    assert not plan.steps[0].patches
    assert len(others(plan)) == 2


def test_a_base_that_another_cluster_takes_its_version_from_is_not_patched(repo):
    repo.write("base/plans.yaml", upgrade_plan_object())
    repo.write("base/kustomization.yaml", "resources: [plans.yaml]\n")
    for name in ("prod", "test"):
        repo.write(f"{name}/kustomization.yaml", "resources: [../base]\n")

    for paths in ("prod", "."):
        plan = repo.plan("1.31", paths=paths)

        assert not plan.steps[0].patches
        assert "prod/kustomization.yaml and test/" in plan.blockers_at(plan.steps[0])[0].remedy


def test_a_provisioned_cluster_moves_by_its_object(repo):
    repo.write("shop.yaml", provisioned())

    plan, end = applied(repo)

    assert plan.cluster == upgrade_plan.Cluster("shop", "rke2", "shop.yaml", "rancher")
    assert repo.read("shop.yaml") == provisioned(release=end)


def test_an_imported_cluster_moves_by_its_management_object(repo):
    text = (
        "apiVersion: management.cattle.io/v3\nkind: Cluster\nmetadata: {name: c-abc}\n"
        "spec: {displayName: edge, k3sConfig: {kubernetesVersion: %s}}\n"
    )
    repo.write("edge.yaml", text % K3S)

    plan, end = applied(repo)

    assert (plan.cluster.name, plan.cluster.distribution) == ("edge", "k3s")
    assert repo.read("edge.yaml") == text % end


def test_of_several_clusters_one_is_chosen_by_name(repo):
    repo.write("clusters.yaml", provisioned("shop") + provisioned("mail"))
    repo.write("plans.yaml", both_plans())
    with pytest.raises(UpgradePlanError, match=r"(?s)local: .*mail and shop: .*--cluster"):
        repo.plan()
    assert repo.plan("1.31", cluster="local").steps[0].files == ["plans.yaml"]

    plan, end = applied(repo, cluster="mail")

    assert repo.read("clusters.yaml") == provisioned("shop") + provisioned("mail", end)
    assert others(plan) == ["clusters.yaml", "plans.yaml"]


def test_a_cluster_object_on_another_minor_than_from_is_another_cluster(repo):
    repo.write("shop.yaml", provisioned())

    plan = repo.plan("1.28", "1.27")

    assert (plan.cluster.distribution, plan.steps[0].patches) == ("kubernetes", ())
    assert others(plan) == ["shop.yaml"]


def test_an_rke1_config_is_planned_unless_the_other_cluster_is_named(repo):
    repo.write("cluster.yml", f"{NODES}kubernetes_version: {V[24]}\n")
    repo.write("plans.yaml", both_plans())

    old, new = repo.plan("1.25"), repo.plan("1.31", cluster="local")

    assert (old.steps[0].files, others(old)) == (["cluster.yml"], ["plans.yaml"])
    assert (new.steps[0].files, others(new)) == (["plans.yaml"], ["cluster.yml"])


@pytest.mark.parametrize(
    ("file", "text", "distribution"),
    [
        ("etc/rancher/k3s/config.yaml", "debug: true\n", "k3s"),
        ("hosts/a/config.yaml", "server: https://192.0.2.1:9345\ntoken: x\n", "rke2"),
        ("hosts/a/config.yaml", "cluster-init: true\ntls-san: [a]\n", "k3s"),
        ("roles/rke2/files/server.yaml", "kubelet-arg: [max-pods=200]\n", "rke2"),
        ("app/config.yaml", "server: https://example.com\ntoken: x\n", "kubernetes"),
        ("charts/k3s/values.yaml", "image: x\nreplicas: 1\n", "kubernetes"),
    ],
)
def test_a_nodes_config_says_which_distribution_runs(repo, file, text, distribution):
    repo.write(file, text)

    assert repo.plan("1.31", "1.30").cluster.distribution == distribution


def test_a_plan_is_followed_by_its_pins_and_sees_an_upgrade_by_hand(repo):
    repo.write("plans.yaml", both_plans(f"version: {RKE2}", "rancher/rke2-upgrade"))
    before = repo.read("plans.yaml")
    plan = repo.plan("1.32", out=PLAN)
    upgrade_plan.apply(PLAN)
    upgrade_plan.undo(PLAN)
    assert repo.read("plans.yaml") == before

    upgrade_plan.apply(PLAN)
    upgrade_plan.done(PLAN)
    first, last = (step.state["kubernetes"] for step in plan.steps)
    repo.write("plans.yaml", repo.read("plans.yaml").replace(first, last))

    with pytest.raises(UpgradePlanError, match=r"plans.yaml:6 says"):
        upgrade_plan.apply(PLAN)
    assert len(upgrade_plan.refresh(PLAN).steps) == 1


def test_the_old_release_in_a_playbook_is_named(repo):
    repo.write("plans.yaml", both_plans())
    repo.write("ansible/all.yml", f"# was {K3S}\nk3s_version: {K3S}\nother: {K3S}0\n")

    plan = repo.plan("1.31", None)

    left = [(e.file, e.line) for e in plan.unassessed if e.code == "leftover-version"]
    assert left == [("ansible/all.yml", 2)]


@pytest.mark.parametrize(
    ("file", "name", "is_held"),
    [
        ("upgrades/kustomization.yaml", "rancher/k3s-upgrade", True),
        ("prod/kustomization.yaml", "rancher/k3s-upgrade", True),
        ("prod/kustomization.yaml", "rancher/system-upgrade-controller", False),
        ("unrelated/kustomization.yaml", "rancher/k3s-upgrade", False),
    ],
)
def test_an_images_entry_for_the_upgrade_image_holds_the_version_back(repo, file, name, is_held):
    files = {
        "upgrades/plans.yaml": both_plans(),
        "upgrades/specs.yaml": "images: [{kind: Plan, path: spec/upgrade/image}]\n",
        "upgrades/kustomization.yaml": "{resources: [plans.yaml], configurations: [specs.yaml]",
        "prod/kustomization.yaml": "{resources: [../upgrades]",
        "unrelated/kustomization.yaml": "{resources: []",
    }
    files[file] += f", images: [{{name: {name}, newTag: v1.30.4-k3s1}}]"
    for path, text in files.items():
        repo.write(path, f"{text}}}\n" if text.startswith("{") else text)

    plan = repo.plan("1.31", K3S)

    assert bool(plan.steps[0].patches) != is_held
    blockers = [each for each in found(plan, "release-version") if "outranks" in each.remedy]
    assert [(each.file, each.severity) for each in blockers] == [(file, "blocker")] * is_held
