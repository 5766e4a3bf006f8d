"""The flag, gate and plugin rules on kubelet-arg and its kin."""

from textwrap import indent

import pytest
import yaml

import upgrade_plan
from tests.packaged import K3S, RKE2, provisioned
from tests.support import found, only

MAIN = "etc/rancher/rke2/config.yaml"
SITE = f"{MAIN}.d/50-site.yaml"
GONE = "keep-terminated-pod-volumes"
"""The kubelet of 1.31 no longer has it."""


def check(start=RKE2, to="1.31"):
    return upgrade_plan.check(to={"kubernetes": to}, from_={"kubernetes": start})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"\n  - --{GONE}=true  # old\n  - max-pods=200\n", "\n  - max-pods=200\n"),
        (f"\n  - {GONE}\n", " []\n"),
        (f" {GONE}=true\n", " []\n"),
        (f" [{GONE}+=true, v=2, {GONE.replace('-', '_')}-=false]\n", " [v=2]\n"),
        (
            "\n  - '--feature-gates+=GRPCContainerProbe=true,NodeSwap=true'\n"
            f"  - feature-gates=GRPCContainerProbe=true\n  - {GONE}\n  - v=2\n",
            "\n  - '--feature-gates+=NodeSwap=true'\n  - v=2\n",
        ),
    ],
)
def test_each_spelling_is_patched_and_the_rest_stays(repo, before, after):
    repo.write(MAIN, f"kubelet-arg:{before}cni: canal\n")
    plan = repo.migrate("1.31", RKE2)
    assert repo.read(MAIN) == f"kubelet-arg:{after}cni: canal\n"
    assert only(plan, "removed-flag").status == "patched"
    assert not found(plan, "unknown-option")


def test_an_emptied_key_still_hides_the_value_that_it_replaced(repo):
    hidden = f"kubelet-arg: [{GONE}=true, max-pods=5]\nkube-proxy-arg: [v=2]\n"
    repo.write(MAIN, hidden)
    repo.write(
        SITE, f"kubelet-arg: [{GONE}]\nkube-proxy-arg+: feature-gates=GRPCContainerProbe=true\n"
    )
    plan = repo.migrate("1.31", RKE2)
    assert repo.read(MAIN) == hidden
    assert repo.read(SITE) == "kubelet-arg: []\nkube-proxy-arg+: []\n"
    assert only(plan, "removed-flag").file == SITE


def test_what_a_fragment_appends_to_is_patched_in_its_own_file(repo):
    repo.write(MAIN, f"kubelet-arg: [{GONE}, v=2]\n")
    repo.write(SITE, f"kubelet-arg+: [max-pods=5, {GONE}=false]\n")
    repo.migrate("1.31", RKE2)
    assert repo.read(MAIN) + repo.read(SITE) == "kubelet-arg: [v=2]\nkubelet-arg+: [max-pods=5]\n"


@pytest.mark.parametrize(
    ("other", "after"),
    [("v=2", '"--api-audiences=a"'), ("api-audiences=b", "--service-account-api-audiences=a")],
)
def test_a_flag_is_renamed_unless_another_file_sets_its_successor(repo, other, after):
    repo.write(MAIN, "kube-apiserver-arg: [--service-account-api-audiences=a]\n")
    repo.write(SITE, f"kube-apiserver-arg+: [{other}]\n")
    repo.migrate("1.25", "v1.24.17+rke2r1")
    assert repo.read(MAIN) == f"kube-apiserver-arg: [{after}]\n"


def test_rke2_keeps_the_kubelets_log_flags_for_itself(repo):
    config = "kubelet-arg: [log-file=/var/log/k.log]\nkube-scheduler-arg: [log-file=/s.log]\n"
    repo.write(MAIN, config)
    assert only(check(), "removed-flag").line == 2
    (repo.root / MAIN).rename("k3s.yaml")
    assert len(found(check(K3S), "removed-flag")) == 2


def test_only_k3s_has_the_short_key_of_the_controller_manager(repo):
    repo.write("config.yaml", "kube-controller-arg: [pod-eviction-timeout=1m]\n")
    assert "kube-controller-manager" in only(check(K3S), "removed-flag").message
    assert not found(check(), "removed-flag")


def test_plugins_values_providers_and_unknown_names_are_judged_too(repo):
    repo.write(
        MAIN,
        """
        cloud-provider-name: vsphere
        etcd-arg: [heartbeat-interval=200]
        kube-apiserver-arg:
          - enable-admission-plugins=NodeRestriction,SecurityContextDeny
          - cors-allowed-origins=example.com
          - runtime-config=api/all=true
        kubelet-arg: [--config, /etc/kubelet.yaml, max-podz=5, {v: 2}]
        kube-proxy-arg: ["${EXTRA}"]
        """,
    )
    result = check()
    assert "SecurityContextDeny" in found(result, "admission-plugin")[0].message
    assert "example.com in cors-allowed-origins" in only(result, "flag-value").message
    assert "exit" not in only(result, "in-tree-cloud-provider").remedy
    typo, mapping = found(result, "unknown-option")
    assert "Did you mean max-pods?" in typo.remedy
    assert "flag v:..." in mapping.message
    assert {e.line for e in result.unassessed if e.file == MAIN} == {2, 3, 8}
    assert any("the other options in etcd-arg" in e.reason for e in result.unassessed)


@pytest.mark.parametrize(("gates", "count"), [("KMSv1=true", 0), ("NodeSwap=true", 1)])
def test_a_gate_that_keeps_the_old_behaviour_counts(repo, gates, count):
    repo.write(MAIN, f"kube-apiserver-arg: [feature-gates={gates}]\n")
    repo.write(
        "encryption.yaml",
        "apiVersion: apiserver.config.k8s.io/v1\nkind: EncryptionConfiguration\n"
        "resources: [{providers: [{kms: {name: a, apiVersion: v1}}]}]\n",
    )
    assert len(found(check(), "changed-field")) == count


def test_flags_outside_a_config_are_named_as_not_checked(repo):
    repo.write(MAIN, "kubelet-arg: [v=2]\n")
    repo.write("vars.yaml", f"# kubelet-arg\nserver:\n  kubelet-arg: [{GONE}]\n")
    repo.write("install.sh", f"sh -s - server --kubelet-arg={GONE}\n")
    repo.write("README.md", "Set kubelet-arg.\n")
    places = {(each.file, each.line) for each in check().unassessed if each.file}
    assert places == {("vars.yaml", 3), ("install.sh", 1)}


def test_a_list_that_two_components_share_changes_only_for_one(repo):
    repo.write(MAIN, f"kubelet-arg: &flags [v=2, {GONE}]\nkube-proxy-arg: *flags\n")
    repo.migrate("1.31", RKE2)
    expected = {"kubelet-arg": ["v=2"], "kube-proxy-arg": ["v=2", GONE]}
    assert yaml.safe_load(repo.read(MAIN)) == expected


def test_a_key_that_appends_twice_is_said_to_be_checked_in_part(repo):
    repo.write(MAIN, f"kubelet-arg+: [{GONE}]\nkubelet-arg+: [v=2]\n")
    assert "Only the last was checked" in only(check(), "repeated-key").message


def test_only_what_reaches_a_machine_of_the_planned_cluster_is_patched(repo):
    args = {"kubelet-arg": [GONE]}
    config = {
        "machineGlobalConfig": {"kubelet-arg": [GONE], "kubelet-arg+": [GONE]},
        "machineSelectorConfig": [
            {"config": {"kubelet-arg": ["v=2"]}},
            {"config": args, "machineLabelSelector": {"matchLabels": {"a": "b"}}},
        ],
    }
    repo.write("shop.yaml", provisioned(config=config))
    repo.write("other.yaml", other := provisioned("other", config={"machineGlobalConfig": args}))
    repo.plan("1.31", {"rancher": "2.10.3"}, cluster="shop", out="../plan")
    upgrade_plan.apply("../plan", all_steps=True)
    args["kubelet-arg"] = []
    assert yaml.safe_load(repo.read("shop.yaml"))["spec"]["rkeConfig"] == config
    assert repo.read("other.yaml") == other


HEAD = "apiVersion: provisioning.cattle.io/v1\nkind: Cluster\nmetadata: {name: shop}\n"
ARGS = f"spec: {{rkeConfig: {{machineGlobalConfig: {{kubelet-arg: [v=2, {GONE}]}}}}}}\n"
APPEND = f"- {{op: add, path: /spec/rkeConfig/machineGlobalConfig/kubelet-arg/-, value: {GONE}}}\n"
TARGETED = "patches: [{path: patch.yaml, target: {kind: Cluster}}]"


def overlay(repo, base, patch, entries="patches: [{path: patch.yaml}]"):
    repo.write("base/kustomization.yaml", "resources: [cluster.yaml]\n")
    repo.write(
        "base/cluster.yaml", provisioned(config={"machineGlobalConfig": {"kubelet-arg": base}})
    )
    repo.write("prod/kustomization.yaml", f"resources: [../base]\n{entries}\n")
    repo.write("prod/patch.yaml", patch)


def planned(repo, **options):
    return repo.plan("1.31", {"rancher": "2.10.3"}, out="../plan", **options)


def test_an_overlays_list_is_patched_and_the_one_that_it_replaces_is_left(repo):
    overlay(repo, ["v=2", f"{GONE}=true"], HEAD + ARGS)
    assert only(planned(repo), "removed-flag").file == "prod/patch.yaml"
    upgrade_plan.apply("../plan", all_steps=True)
    assert repo.read("prod/patch.yaml") == HEAD + ARGS.replace(f", {GONE}", "")
    assert GONE in repo.read("base/cluster.yaml")


def test_an_inline_patch_is_patched_too(repo):
    inline = f"patches:\n- patch: |\n{indent(HEAD + ARGS, '    ')}"
    overlay(repo, ["v=2"], "", inline)
    assert only(planned(repo), "removed-flag").status == "patched"
    upgrade_plan.apply("../plan", all_steps=True)
    assert "kubelet-arg: [v=2]" in repo.read("prod/kustomization.yaml")


def test_what_a_json_patch_adds_is_reported_at_that_patch(repo):
    overlay(repo, ["v=2"], APPEND, TARGETED)
    finding = only(planned(repo), "removed-flag")
    assert (finding.file, finding.status) == ("prod/kustomization.yaml", "manual")


def test_a_patch_that_goes_by_index_keeps_its_effect(repo):
    patch = "- {op: replace, path: /spec/rkeConfig/machineGlobalConfig/kubelet-arg/1, value: v=4}\n"
    overlay(repo, [GONE, "v=2", "max-pods=5"], patch, TARGETED)
    finding = only(planned(repo), "removed-flag")
    upgrade_plan.apply("../plan", all_steps=True)
    assert finding.status == "patched"
    assert repo.read("prod/patch.yaml") == patch.replace("/1,", "/0,")


@pytest.mark.parametrize(
    ("patch", "entries"),
    [
        ("kind: Any\nmetadata: {name: any}\n" + ARGS, TARGETED),
        (
            "",
            "replacements:\n- source: {kind: ConfigMap, name: a, fieldPath: data.a}\n"
            "  targets: [{select: {kind: Cluster}, "
            "fieldPaths: [spec.rkeConfig.machineGlobalConfig.kubelet-arg.0]}]",
        ),
    ],
)
def test_an_overlay_that_cannot_be_followed_is_named(repo, patch, entries):
    overlay(repo, ["v=2"], patch, entries)
    gaps = [e for e in planned(repo).unassessed if "nodes' configuration" in e.reason]
    assert [each.file for each in gaps] == ["prod/kustomization.yaml"]


def test_a_base_that_another_cluster_shares_is_not_patched(repo):
    overlay(repo, [GONE], HEAD + "spec: {kubernetesVersion: v1.30.5+rke2r1}\n")
    repo.write("test/kustomization.yaml", "resources: [../base]\nnameSuffix: -test\n")
    finding = only(planned(repo, cluster="shop"), "removed-flag")
    assert finding.status == "manual"
    assert "test/kustomization.yaml" in finding.remedy
