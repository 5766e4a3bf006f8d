"""Rancher and add-ons: how they are recognised, moved and explained."""

import json
import shutil

import pytest

import upgrade_plan
from tests.support import PLAN, PROJECT, V, docker_info, found, only
from upgrade_plan import UpgradePlanError, check

JETSTACK = "https://charts.jetstack.io"
CRDS = "https://github.com/jetstack/cert-manager/releases/download/v1.3.1/cert-manager.crds.yaml"


def flux(chart, version, url, name=None, namespace="a", values=""):
    return (
        "---\napiVersion: helm.toolkit.fluxcd.io/v2beta1\nkind: HelmRelease\n"
        f"metadata: {{name: {name or chart}, namespace: {namespace}}}\nspec:\n{values}"
        f"  chart: {{spec: {{chart: {chart}, version: '{version}', sourceRef: {{name: "
        f"r-{chart}}}}}}}\n"
        "---\napiVersion: source.toolkit.fluxcd.io/v1beta1\nkind: HelmRepository\n"
        f"metadata: {{name: r-{chart}}}\nspec: {{url: '{url}'}}\n"
    )


def running(image, name="a"):
    return (
        f"---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: {name}}}\nspec:\n"
        "  selector: {matchLabels: {app: a}}\n"
        f"  template: {{spec: {{containers: [{{name: a, image: '{image}'}}]}}}}\n"
    )


def managed(repo, minor, rest=""):
    config = f"rancher_kubernetes_engine_config:\n  kubernetes_version: {V.get(minor, minor)}\n"
    repo.write("cluster.yml", rest + config)


def way(plan, name):
    """Each release that it moves to, with the Kubernetes minor of the time."""
    return [
        (step.move_of(name).to[1:], ".".join(step.state["kubernetes"].lstrip("v").split(".")[:2]))
        for step in plan.steps
        if step.move_of(name)
    ]


def releases(plan, name):
    return [step.move_of(name).to[1:] for step in plan.steps if step.move_of(name)]


PINS = {
    "release.yaml": flux("cert-manager", "v1.3.1", JETSTACK),
    "fleet.yaml": f"helm: {{chart: cert-manager, repo: '{JETSTACK}', version: v1.3.1}}\n",
    "Chart.yaml": "apiVersion: v2\nname: a\ndependencies:\n"
    f"  - {{name: cert-manager, repository: '{JETSTACK}', version: v1.3.1}}\n",
    "argo.yaml": "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\n"
    f"spec: {{source: {{chart: cert-manager, repoURL: '{JETSTACK}', targetRevision: v1.3.1}}}}\n",
    "k3s.yaml": "apiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: {name: a}\n"
    f"spec: {{chart: cert-manager, repo: '{JETSTACK}', version: v1.3.1}}\n",
}


@pytest.mark.parametrize("file", PINS)
def test_a_chart_pin_moves_with_the_address_of_its_crds_which_goes_first(repo, file):
    repo.write(file, PINS[file])
    repo.write(
        "crds/kustomization.yaml", f"resources: [{CRDS}]\n".replace("[", '["').replace("]", '"]')
    )
    plan = repo.migrate("1.22", "1.21")
    assert way(plan, "cert-manager") == [("1.4.4", "1.21"), ("1.5.5", "1.21")]
    assert plan.steps[0].files == ["crds/kustomization.yaml", file]
    assert repo.read(file) == PINS[file].replace("1.3.1", "1.5.5")
    assert "/v1.5.5/" in repo.read("crds/kustomization.yaml")
    assert (
        "cert-manager 1.3.1 is supported on Kubernetes 1.16 to 1.21"
        in found(plan, "forced-move")[0].message
    )


def test_if_one_pin_cannot_move_none_does(repo):
    repo.write("release.yaml", PINS["release.yaml"])
    repo.write("kustomization.yaml", f'resources: ["{CRDS.replace("1.3.1", "1.2.0")}"]\n')
    before = repo.contents()
    plan = repo.migrate({"cert-manager": "1.4"}, "1.21")
    assert repo.contents() == before
    assert {f.file for f in plan.blockers_at(plan.steps[0])} == {
        "release.yaml",
        "kustomization.yaml",
    }


def test_a_chart_is_moved_to_the_version_that_carries_the_release(repo):
    repo.write(
        "a.yaml", flux("ingress-nginx", "3.34.0", "https://kubernetes.github.io/ingress-nginx")
    )
    plan = repo.migrate("1.22", "1.21")
    assert (plan.current["ingress-nginx"], plan.target["ingress-nginx"]) == ("v0.47.0", "v1.0.5")
    assert "version: '4.0." in repo.read("a.yaml")


@pytest.mark.parametrize(
    "text",
    [
        flux("metallb", "2.3.6", "https://user:secret@charts.bitnami.com/bitnami"),
        flux("cert-manager", "1.x", JETSTACK),
        flux("shop", "1.0.0", JETSTACK),
        running("quay.io/jetstack/cert-manager-controller:latest"),
    ],
)
def test_what_cannot_be_told_is_unassessed_and_does_not_end_the_route(repo, text):
    repo.write("a.yaml", text)
    plan = repo.plan("1.30", "1.19")
    known = [id for id in plan.current if not id.startswith("chart/")]
    assert (plan.reached, known) == (True, ["kubernetes"])
    (doubt,) = [each for each in plan.unassessed if each.file]
    assert "secret" not in doubt.reason


def test_a_version_that_cannot_be_told_can_be_stated_even_beside_a_bundled_namesake(repo):
    repo.cluster(21)
    repo.write("a.yaml", flux("metrics-server", "5.8.7", "https://charts.bitnami.com/bitnami"))
    id = "metrics-server@a/metrics-server"
    assert any(id in each.remedy for each in repo.plan("1.22").unassessed)
    plan = repo.plan("1.22", {id: "0.3.7"})
    assert releases(plan, id) == ["0.4.5"]
    assert not [each for each in plan.unassessed if each.file]


def test_each_install_is_planned_on_its_own(repo):
    repo.write("a.yaml", flux("cert-manager", "v1.4.4", JETSTACK))
    repo.write("b.yaml", flux("cert-manager", "v1.5.5", JETSTACK, namespace="b"))
    plan = repo.migrate("1.22", "1.21")
    assert [step.files for step in plan.steps if step.patches] == [["a.yaml"]]
    assert plan.target["cert-manager@b/cert-manager"] == "v1.5.5"


def test_a_vendored_manifest_is_replaced_by_a_person_and_its_step_stays(repo):
    repo.write("a.yaml", running("mirror.example.com/x/cert-manager-controller:v1.4.4"))
    plan = repo.plan("1.22", "1.21", out=PLAN)
    (blocker,) = plan.blockers_at(plan.steps[0])
    assert "upstream publishes for cert-manager 1.5.5" in blocker.remedy
    assert not plan.steps[0].patches
    repo.write("a.yaml", running("mirror.example.com/x/cert-manager-controller:v1.5.5"))
    assert [step.id for step in upgrade_plan.refresh(PLAN).steps] == [s.id for s in plan.steps]
    upgrade_plan.apply(PLAN, resolved=[blocker.id])
    upgrade_plan.done(PLAN)
    assert upgrade_plan.apply(PLAN).steps[0].id == "kubernetes-1.22"


def test_refresh_goes_on_from_the_finished_step_of_an_install_that_no_file_pins(repo):
    plan = repo.plan({"longhorn": "1.6"}, {"longhorn": "1.4.4"}, out=PLAN)
    engines = next(f for f in plan.findings if (f.rule, f.step) == ("required-after", 1))
    repo.run("apply", PLAN)
    repo.run("done", PLAN, "--resolved", engines.id)
    repo.run("refresh", PLAN)
    steps = json.loads((repo.root / PLAN / "plan.json").read_text())["steps"]
    assert [(s["id"], s["reversible"]) for s in steps] == [
        ("longhorn-v1.5.5", False),
        ("longhorn-v1.6.4", False),
    ]
    assert "longhorn 1.6.4" in repo.run("status", PLAN).stdout


# The places where windows are not monotonic


def test_cert_manager_waits_for_1_29_and_then_takes_its_documented_jump(repo):
    plan = repo.plan("1.33", {"kubernetes": "1.28", "cert-manager": "1.12.17"})
    assert way(plan, "cert-manager") == [("1.17.4", "1.32")]
    assert {step.support["cert-manager"] for step in plan.steps} == {"supported"}


def test_longhorn_crosses_to_1_34_on_a_patch_that_is_not_the_latest(repo):
    plan = repo.plan("1.34", {"kubernetes": "1.33", "longhorn": "1.10.2"})
    assert way(plan, "longhorn") == [("1.11.2", "1.33")]


def test_ingress_nginx_reaches_1_x_before_1_22_and_is_reported_as_retired(repo):
    plan = repo.plan("1.22", {"kubernetes": "1.18", "ingress-nginx": "0.49.3"})
    assert way(plan, "ingress-nginx")[0] == ("1.0.5", "1.21")
    assert "Gateway API" in only(plan, "retired-addon").remedy


def test_metrics_server_is_bridged_from_0_3(repo):
    start = {"kubernetes": "1.21", "metrics-server": "0.3.7"}
    plan = repo.plan({"kubernetes": "1.25", "metrics-server": "0.6"}, start)
    assert way(plan, "metrics-server") == [("0.4.5", "1.21"), ("0.6.4", "1.25")]


def test_windows_that_do_not_overlap_give_one_short_unsupported_stretch(repo):
    plan = repo.plan("1.26", {"kubernetes": "1.25", "kube-prometheus": "0.12.0"})
    assert [step.support["kube-prometheus"] for step in plan.steps].count("unsupported") == 1
    assert only(plan, "outside-window").severity == "warning"


@pytest.mark.parametrize("name", ["cluster-autoscaler", "vsphere-cpi"])
def test_what_matches_kubernetes_follows_it_minor_by_minor(repo, name):
    plan = repo.plan("1.30", {"kubernetes": "1.26", name: "1.26.0"})
    assert [release[:4] for release, _ in way(plan, name)] == ["1.27", "1.28", "1.29", "1.30"]


def test_a_required_stop_is_not_skipped(repo):
    plan = repo.plan({"calico": "3.28"}, {"calico": "3.10.4"})
    first, last = releases(plan, "calico")
    assert "3.15" <= first[:4] <= "3.27" and last.startswith("3.28")


def test_one_with_no_upper_bound_gets_one_warning_for_all_the_removals(repo):
    plan = repo.plan("1.26", {"kubernetes": "1.20", "metrics-server": "0.5.2"})
    assert plan.steps[only(plan, "open-window").step - 1].id == "kubernetes-1.22"


# Rancher


def test_rancher_goes_from_last_patch_to_last_patch_and_chooses_the_builds(repo, catalog):
    managed(repo, "v1.20.11-rancher1-1")
    plan = repo.migrate("1.29", {"rancher": "2.5.9"})
    assert releases(plan, "rancher") == ["2.5.17", "2.6.14", "2.7.10", "2.8.5", "2.9.3"]
    offers = {v.text: {b.text for b in r.offers} for v, r in catalog.rancher.items()}
    for step in (step for step in plan.steps if step.move_of("kubernetes")):
        assert step.state["kubernetes"] in offers[step.state["rancher"]]
    assert not found(plan, "unconfirmed-edition")


def test_prime_patches_need_a_subscription(repo):
    managed(repo, 27)
    start = {"rancher": "2.8.5"}
    assert releases(repo.plan({"rancher": "2.9"}, start, subscription=True), "rancher") == [
        "2.8.15",
        "2.9.12",
    ]
    plan = repo.plan({"rancher": "2.8.12"}, start)
    assert not plan.reached and "--subscription" in only(plan, "unreachable-target").remedy


def test_kubernetes_moves_only_as_far_as_rancher_needs_and_says_why(repo):
    managed(repo, 21)
    plan = repo.plan({"rancher": "2.7"}, {"rancher": "2.6.14"})
    assert plan.target["kubernetes"] == V[23]
    assert all("1.23 to 1.26" in finding.message for finding in found(plan, "forced-move"))
    assert len(found(plan, "forced-move")) == 2


def test_an_rke1_cluster_ends_at_rancher_2_11(repo):
    managed(repo, "v1.31.6-rancher1-1")
    out = repo.run("--from", "rancher=2.10.10", "--to", "rancher=2.12", "--format", "json", code=3)
    plan = json.loads(out.stdout)
    assert plan["target"]["rancher"] == "v2.11.3"
    assert any("does not manage RKE1" in finding["message"] for finding in plan["findings"])


def test_a_held_rancher_ends_the_route_with_what_would_have_to_give(repo):
    managed(repo, 23)
    plan = repo.plan({"kubernetes": "1.26", "rancher": "2.6.14"}, {"rancher": "2.6.14"})
    finding = only(plan, "unreachable-target")
    assert (plan.reached, plan.target["kubernetes"]) == (False, V[24])
    assert "1.20 to 1.24" in finding.message and "2.7.2" in finding.remedy


@pytest.mark.parametrize(("isolated", "severities"), [("true", ["blocker"]), ("false", [])])
def test_a_pinned_release_is_honoured_and_its_hazard_reported(repo, isolated, severities):
    managed(repo, 18, f"enable_network_policy: {isolated}\n")
    plan = repo.plan({"rancher": "2.4.10"}, {"rancher": "2.4.8"})
    findings = found(plan, "rancher-network-isolation")
    assert (releases(plan, "rancher"), [f.severity for f in findings]) == (["2.4.10"], severities)
    assert all("v2.4.11" in finding.remedy for finding in findings)


def test_a_hazard_that_cannot_be_evaluated_says_what_would_settle_it(repo):
    plan = repo.plan({"rancher": "2.7.5"}, {"rancher": "2.7.4", "kubernetes": "1.25"})
    finding = only(plan, "rancher-active-directory")
    assert (finding.severity, "authconfig" in finding.remedy) == ("warning", True)


def test_a_gap_in_the_tables_of_a_rancher_chart_is_no_dead_end(repo):
    managed(repo, 24)
    plan = repo.plan("1.32", {"rancher": "2.6.14", "rancher-logging": "3.9.400"})
    assert plan.reached and int(plan.target["rancher-logging"][1:4]) >= 104


def test_cert_manager_gets_to_v1_before_a_rancher_that_needs_it(repo):
    start = {"kubernetes": "1.25", "rancher": "2.7.17", "cert-manager": "0.16.1"}
    step = next(s for s in repo.plan({"rancher": "2.8"}, start).steps if s.move_of("rancher"))
    assert step.state["cert-manager"].startswith("v1.")


# Hosts, checks and catalogs


def test_docker_facts_are_read_from_json_and_from_docker_version(repo):
    info = {"Driver": "devicemapper", "ServerVersion": "20.10.3", "Name": "b", "Labels": []}
    repo.write("info.json", json.dumps(info))
    server = "Server: Docker Engine\n Engine:\n  Version: 19.03.1\n  API version: 1.40\n"
    repo.write("version.txt", f"Client:\n Version: 99.0.0\n\n{server}")
    repo.write("other.txt", docker_info("c"))
    plan = repo.plan({"kind": "0.10.0"}, {"kind": "0.9.0"})
    assert (plan.scanned.hosts, only(plan, "kind-devicemapper").file) == (3, "info.json")


def test_check_reports_an_install_outside_a_limit(repo):
    repo.write("a.yaml", running("rancher/rancher:v2.6.2"))
    assert only(check(to={"kubernetes": "1.22"}), "outside-window").severity == "blocker"
    assert not found(check(to={"kubernetes": "1.21"}), "outside-window")


def test_a_team_can_add_an_addon_with_its_windows(repo):
    repo.write("a.yaml", running("registry.example.com/team/gate:1.0.0"))
    window = "{kind: hard, max: '1.27', sources: ['https://example.com/gate']}"
    repo.write(
        "../own/addons/gate.yaml",
        "name: gate\nimages: [team/gate]\nsources: ['https://example.com/gate']\n"
        f"releases: [{{version: 1.0.0, windows: [{window}]}}]\n",
    )
    plan = repo.plan("1.29", "1.26", catalogs=["../own"])
    assert (plan.reached, plan.target["kubernetes"]) == (False, "1.27")
    assert (
        "gate 1.0.0 works with Kubernetes 1.27 and earlier"
        in only(plan, "unreachable-target").message
    )


@pytest.mark.parametrize(
    ("to", "start", "words"),
    [
        ({"cert-manager": "1.5"}, "1.21", "--from cert-manager=VERSION"),
        ({"cert-manager": "1.5.99"}, "1.21", "no such version"),
        ({"cert-manger": "1.5"}, "1.21", "did you mean cert-manager"),
        ("1.22", {"kubernetes": "1.21", "rancher": "2.6.99"}, "nearest"),
    ],
)
def test_a_request_that_cannot_be_met_says_what_to_do(repo, to, start, words):
    with pytest.raises(UpgradePlanError, match=words):
        repo.plan(to, start)


def test_the_example_reaches_the_end_of_rke1_with_every_install_supported(repo):
    shutil.copytree(PROJECT / "examples/rancher-stack", repo.root, dirs_exist_ok=True)
    plan = repo.migrate()
    assert (plan.target["kubernetes"][:5], plan.target["rancher"][:5]) == ("v1.32", "v2.11")
    manual = {f.rule for f in plan.findings if (f.severity, f.status) == ("blocker", "manual")}
    assert manual <= {"required-before", "required-after"}
    assert (plan.steps[-1].support["longhorn"], plan.steps[-1].support["metrics-server"]) == (
        "supported",
        "unknown",
    )
    for name in ("rancher", "cert-manager", "ingress-nginx"):
        assert {step.support[name] for step in plan.steps} == {"supported"}, name
    runbook = (repo.root / PLAN / "README.md").read_text()
    assert "| Rancher 2.11.3 |" in runbook and "| unsupported: rancher-monitoring;" in runbook


# Pins that are easy to get wrong


def saved_steps(repo):
    return json.loads((repo.root / PLAN / "plan.json").read_text())["steps"]


def after_one_step(repo):
    repo.write("a.yaml", flux("cert-manager", "v1.10.2", JETSTACK))
    repo.plan({"cert-manager": "1.12"}, "1.24", out=PLAN)
    upgrade_plan.apply(PLAN)
    upgrade_plan.done(PLAN)


def test_a_new_install_does_not_inherit_the_progress_of_another(repo):
    after_one_step(repo)
    repo.write("0.yaml", flux("cert-manager", "v1.8.2", JETSTACK, namespace="b"))
    upgrade_plan.refresh(PLAN)
    assert [p["file"] for step in saved_steps(repo) for p in step["patches"]] == ["a.yaml"] * 2


def test_a_pin_that_was_put_back_is_moved_again_and_not_past_a_minor(repo):
    after_one_step(repo)
    repo.write("a.yaml", flux("cert-manager", "v1.10.2", JETSTACK))
    assert "If the cluster was rolled back" in repo.run("refresh", PLAN, code=2).stderr
    upgrade_plan.refresh(PLAN, from_={"cert-manager": "1.10.2"})
    assert [s["state"]["cert-manager"] for s in saved_steps(repo)] == ["v1.11.5", "v1.12.17"]
    assert upgrade_plan.apply(PLAN).steps[0].number == 1


def test_a_prerelease_suffix_goes_with_its_version(repo):
    repo.write("a.yaml", flux("cert-manager", "1.11.0-rc.1", JETSTACK))
    repo.migrate({"cert-manager": "1.12"}, "1.25")
    assert "version: '1.12.17'" in repo.read("a.yaml")


def test_every_image_tag_at_the_same_version_moves_along(repo):
    values = (
        "  values: {image: {tag: v1.11.0}, webhook: {image: {tag: v1.11.0}}, x: {tag: '2.0'}}\n"
    )
    repo.write("a.yaml", text := flux("cert-manager", "v1.11.0", JETSTACK, values=values))
    repo.migrate({"cert-manager": "1.12"}, "1.25")
    assert repo.read("a.yaml") == text.replace("1.11.0", "1.12.17")


FORK = (
    "---\napiVersion: source.toolkit.fluxcd.io/v1beta1\nkind: GitRepository\nmetadata: {name: a}\n"
    "spec: {url: 'https://github.com/acme/cert-manager', ref: {tag: v1.3.1}}\n"
)


@pytest.mark.parametrize(
    "text",
    [
        flux(
            "cert-manager", "v1.3.1", JETSTACK, values="  values: {image: {digest: 'sha256:0'}}\n"
        ),
        PINS["k3s.yaml"].replace("v1.3.1}", "v1.3.1, valuesContent: 'image: {tag: main}'}"),
        PINS["release.yaml"] + FORK,
        flux("cert-manager", "1.x", JETSTACK),
    ],
)
def test_a_pin_whose_next_value_is_not_known_is_a_blocker(repo, text):
    repo.write("a.yaml", text)
    plan = repo.plan({"cert-manager": "1.4"}, {"kubernetes": "1.21", "cert-manager": "1.3.1"})
    assert plan.blockers_at(plan.steps[0]) and not plan.steps[0].patches


def test_a_version_for_some_clusters_and_a_remote_resource_are_not_passed_over(repo):
    repo.write(
        "fleet.yaml", PINS["fleet.yaml"] + "targetCustomizations: [{helm: {version: v1.1.1}}]\n"
    )
    raw = (
        "https://raw.githubusercontent.com/kubernetes/ingress-nginx/controller-v0.47.0/deploy.yaml"
    )
    repo.write("kustomization.yaml", f"resources:\n- {raw}\n- https://example.com/a.yaml\n")
    result = check(to={"kubernetes": "1.22"})
    assert [each.file for each in result.unassessed] == ["kustomization.yaml"]
    assert any(
        "cert-manager 1.1.1" in f.message.replace("@default/cert-manager", "")
        for f in result.findings
    )
    assert any(
        "ingress-nginx 0.47.0" in f.message for f in result.findings if f.severity == "blocker"
    )


def test_the_rancher_that_runs_outranks_its_pin(repo):
    setting = (
        "apiVersion: management.cattle.io/v3\nkind: Setting\nmetadata: {name: server-version}\n"
    )
    repo.write("a.yaml", f"{setting}value: v2.6.14\n" + flux("rancher", "2.7.5", "rancher"))
    plan = repo.plan({"rancher": "2.7"}, "1.24")
    assert plan.current == {"kubernetes": "1.24", "rancher": "v2.6.14"}
    assert "2.7.5" in only(plan, "version-disagreement").message


def test_check_fails_on_a_release_that_cannot_be_reached(repo):
    managed(repo, "v1.32.6-rancher1-1")
    out = repo.run("check", "--from", "rancher=2.11.3", "--to", "rancher=2.12", code=1).stdout
    assert "RKE1" in out


def test_longhorn_passes_through_the_patch_that_fits_and_says_what_the_end_needs(repo):
    plan = repo.plan({"longhorn": "1.12"}, {"kubernetes": "1.32", "longhorn": "1.10.2"})
    assert releases(plan, "longhorn") == ["1.11.2", "1.12.1"]
    assert "--to 1.33" in only(plan, "outside-window").remedy


def rancher_cluster(name, version):
    return (
        f"---\napiVersion: management.cattle.io/v3\nkind: Cluster\nmetadata: {{name: {name}}}\n"
        f"spec: {{displayName: {name}, rancherKubernetesEngineConfig: "
        f"{{kubernetesVersion: {version}}}}}\n"
    )


def test_ranchers_own_object_for_a_cluster_gives_its_route(repo):
    repo.write("a.yaml", rancher_cluster("shop", V[22]))
    plan = repo.plan("1.25", {"rancher": "2.6.14"})
    assert (plan.cluster.managed_by, plan.current["kubernetes"]) == ("rancher", V[22])
    assert (releases(plan, "rancher"), found(plan, "rancher-downstream")) == (["2.7.10"], [])
    assert "a.yaml" in [each.file for each in plan.unassessed]


def test_only_the_other_clusters_hold_rancher_back(repo):
    managed(repo, 22, "name: shop\n")
    repo.write("a.yaml", rancher_cluster("shop", V[22]) + rancher_cluster("lab", V[21]))
    finding = only(repo.plan("1.25", {"rancher": "2.6.14"}), "rancher-downstream")
    assert (finding.object, finding.severity) == ("Cluster/lab", "blocker")
