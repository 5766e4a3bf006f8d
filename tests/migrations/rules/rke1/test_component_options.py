import pytest

from compat.graph import Stop
from compat.records import replace
from compat.versions import version
from migrations.documents.editor import patch
from migrations.rke1.config import COMPONENTS, ClusterConfig
from migrations.rule import Context
from migrations.rules import all_rules
from migrations.subjects import CLUSTER_CONFIG, Address, Subject
from planner.repository.kustomize.builds import Builds
from tests.support import found, only


def args(service, *lines, key="extra_args"):
    return f"services:\n  {service}:\n    {key}:\n" + "".join(f"      {line}\n" for line in lines)


@pytest.mark.parametrize("key", ["extra_args", "extra_args_array"])
@pytest.mark.parametrize(("service", "component"), COMPONENTS.items())
def test_every_removed_option_goes_at_its_minor_and_not_before(catalog, service, component, key):
    """Straight through the rules, since a plan for each of these would take minutes."""
    shapes = {
        "flag": ("removed-flag", lambda name: {name: "/x"}),
        "gate": ("feature-gate", lambda name: {"feature-gates": f"{name}=maybe"}),
        "plugin": ("admission-plugin", lambda name: {"enable-admission-plugins": name}),
    }
    checked = 0
    for kind, (rule, shape) in shapes.items():
        for name in catalog.option_names(component, kind):
            if not (removed := catalog.option(component, kind, name).removed):
                continue
            written = {k: [v] if key.endswith("array") else v for k, v in shape(name).items()}
            value = {"services": {service: {key: written}}}
            subject = Subject(Address("cluster.yml", 0), CLUSTER_CONFIG, value)
            earlier = Stop(version(f"1.{removed.core.minor - 1}"))
            config = ClusterConfig(catalog, subject)
            context = Context(
                catalog, "rke1", "rke", earlier, Stop(removed), config, {}, Builds({})
            )
            check = all_rules()[rule].check
            assert not list(check(subject, replace(context, after=earlier))), name
            problem = next(check(subject, context))
            if name == "storage-driver-password":  # its patch would repeat the password
                assert problem.fix is None
                continue
            left = patch(value, problem.fix.drafts[0].operations)["services"][service][key]
            assert name in problem.message
            assert not written.keys() & left.keys()
            checked += 1
    assert checked > 250


def test_a_removed_flags_password_is_not_in_the_plan(repo):
    repo.cluster(24, args("kube-api", "storage-driver-password: hunter2"))

    plan = repo.plan("1.25")

    assert only(plan, "removed-flag").status == "manual"
    assert "hunter2" not in repr(plan)


def test_neighbours_in_a_list_stay_as_written(repo):
    gates = "feature-gates: 'MemoryQoS=True, TTLAfterFinished=true,CSIInlineVolume=true'  # ours"
    repo.cluster(24, args("kubelet", gates))
    repo.migrate("1.25")
    assert repo.rest() == args("kubelet", gates.replace(" TTLAfterFinished=true,", ""))


def test_several_names_leave_one_list_in_one_step(repo):
    items = ["feature-gates:", "  - TTLAfterFinished=true", "  - EndpointSlice=true,MemoryQoS=true"]
    repo.cluster(24, args("kubeproxy", *items, key="extra_args_array"))
    assert len(found(repo.migrate("1.25"), "feature-gate")) == 2
    expected = args("kubeproxy", "feature-gates:", "  - MemoryQoS=true", key="extra_args_array")
    assert repo.rest() == expected


def test_a_gate_locked_to_the_value_it_has_stays_until_it_is_removed(repo):
    repo.cluster(22, args("kube-api", "feature-gates: TTLAfterFinished=true"))
    finding = only(repo.plan("1.25"), "feature-gate")
    assert finding.step == 3
    assert "changes nothing" in finding.message


def test_a_gate_locked_the_other_way_says_what_is_lost_and_waits_for_a_person(repo):
    repo.cluster(23, args("kube-api", "feature-gates: RemoveSelfLink=False"))
    gate, patched = found(repo.migrate("1.24"), "feature-gate")
    assert "no metadata.selfLink" in patched.message
    assert (gate.severity, gate.status, gate.step) == ("blocker", "manual", 1)


def test_a_renamed_flag_keeps_its_value(repo):
    repo.cluster(23, args("kube-api", "experimental-encryption-provider-config: /e.yaml  # keys"))
    repo.migrate("1.24")
    assert repo.rest() == args("kube-api", "encryption-provider-config: /e.yaml  # keys")


def test_a_rename_never_overwrites_another_value(repo):
    repo.cluster(24, args("kube-api", "service-account-api-audiences: a", "api-audiences: b"))
    assert only(repo.migrate("1.25"), "removed-flag").status == "manual"


def test_the_same_name_on_another_component_is_left_alone(repo):
    repo.cluster(23, args("kubelet", "address: 0.0.0.0", "port: 10250"))
    plan = repo.plan("1.24")
    assert not found(plan, "removed-flag") + found(plan, "unknown-option")


def test_a_disabled_plugin_goes_without_a_gate(repo):
    repo.cluster(24, args("kube-api", "disable-admission-plugins: PodSecurityPolicy"))
    assert only(repo.migrate("1.25"), "admission-plugin").status == "patched"


def test_a_misspelt_option_gets_its_likely_name(repo):
    repo.cluster(23, args("kubelet", "--max-pods: 1", "feature-gates: MemoryQos=true,AllBeta=true"))
    remedies = [each.remedy.split("?")[0] for each in found(repo.plan("1.24"), "unknown-option")]
    assert remedies == ["Did you mean max-pods", "Did you mean MemoryQoS"]


def test_a_flag_under_a_repeated_section_is_reported_though_no_patch_reaches_it(repo):
    repo.cluster(23, args("kubelet", "network-plugin: cni") + args("scheduler", "v: 2"))
    plan = repo.migrate("1.24")
    assert only(plan, "removed-flag").status == "manual"
    assert only(plan, "repeated-key").line == 8


def test_ranchers_spelling_of_a_service_is_patched(repo):
    repo.write(
        "downstream.yaml",
        """
        rancher_kubernetes_engine_config:
          kubernetes_version: v1.23.16-rancher2-3
          services:
            kube_api: {extra_args: {insecure-port: 0, v: 2}}
        """,
    )
    plan = repo.migrate("1.24")
    assert "kube_api: {extra_args: {v: 2}}" in repo.read("downstream.yaml")
    assert not found(plan, "ignored-key")
    assert "rke" not in plan.target


@pytest.mark.parametrize(("value", "step"), [("docker", 1), ("remote", 4)])
def test_a_value_can_go_before_its_flag(repo, value, step):
    repo.cluster(23, args("kubelet", f"container-runtime: {value}"))
    assert only(repo.migrate("1.27"), "removed-flag").step == step
