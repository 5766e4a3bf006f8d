"""`exit --rancher-cluster`: the new cluster as Rancher's Cluster object."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

import upgrade_plan
from tests.planner.pipeline.exit_rke1.built import build
from tests.planner.pipeline.exit_rke1.test_move import EXAMPLE, SECRETS
from tests.support import PLAN
from upgrade_plan import UpgradePlanError

RANCHER = {"rancher": "2.11.3"}
ROLES = """
nodes:
  - {address: 203.0.113.1, internal_address: 192.0.2.1, hostname_override: a, role: [etcd]}
  - {address: b.example.com, role: [controlplane]}
  - address: 192.0.2.3
    role: [worker]
    labels: {note: "$(echo run) 'x'", node-role.kubernetes.io/db: "true"}
    taints: [{key: gpu, effect: NoExecute}, {key: team, value: a}]
"""


def provision(repo, rest="", to=None, start=RANCHER, name="shop", **options):
    return build(repo, rest, to, start=start, rancher_cluster=name, **options)


def rke_config(built):
    return built.read("rancher/cluster.yaml")["spec"]["rkeConfig"]


def secrets(built):
    found = yaml.safe_load_all(built.text("rancher/secrets.yaml"))
    return {each["metadata"]["name"]: each for each in found}


def by_role(config):
    return {
        next(iter(each["machineLabelSelector"]["matchLabels"])): each["config"]
        for each in config["machineSelectorConfig"]
    }


def test_the_example_becomes_an_object_that_the_bare_command_plans(repo):
    shutil.copytree(EXAMPLE, repo.root, dirs_exist_ok=True)
    plan = upgrade_plan.exit(from_=RANCHER, rancher_cluster="shop-2", out=PLAN)
    cluster = yaml.safe_load(repo.read(f"{PLAN}/rancher/cluster.yaml"))
    config, onward = (
        cluster["spec"]["rkeConfig"],
        upgrade_plan.plan(PLAN, to={"kubernetes": "1.33"}),
    )

    assert [e.path for e in plan.new_cluster.files] == [
        "rancher/secrets.yaml",
        "rancher/cluster.yaml",
    ]
    assert config["etcd"] == {
        "snapshotScheduleCron": "0 */6 * * *",
        "snapshotRetention": 28,
        "s3": {
            "bucket": "shop-etcd",
            "endpoint": "s3.example.com",
            "cloudCredentialName": "shop-2-s3",
        },
    }
    assert config["machineGlobalConfig"]["cni"] == "flannel"
    assert "api.shop.example.com" in config["machineGlobalConfig"]["tls-san"]
    assert config["chartValues"]["rke2-flannel"]["flannel"]["backendPort"] == 8472
    assert "flowcontrol.apiserver.k8s.io/v1\n" in config["additionalManifest"]
    assert not re.search(
        r"config\.yaml(?!\.d)|manifests/|files/|nodes/N", repo.read(f"{PLAN}/README.md")
    )
    assert (onward.cluster.name, onward.cluster.managed_by) == ("shop-2", "rancher")
    assert onward.current["kubernetes"] == plan.target["kubernetes"]
    assert onward.current["rancher"] == "v2.11.3"
    assert "rancher/cluster.yaml" in onward.steps[-1].files


def test_no_key_is_written_that_rancher_sets_or_drops(repo):
    built = provision(
        repo,
        """
        ingress: {provider: none}
        cloud_provider: {name: external, useInstanceMetadataHostname: true}
        services:
          etcd:
            extra_args: {snapshot-count: 5000}
            backup_config: {timeout: 60, s3backupconfig: {bucket_name: b}}
          kube-api: {extra_env: [GOGC=50]}
        """,
    )
    config = rke_config(built)
    roles = by_role(config)

    assert config["machineGlobalConfig"] == {
        "cni": "canal",
        "disable": ["rke2-ingress-nginx"],
        "cloud-provider-name": "external",
        "disable-cloud-controller": True,
    }
    assert roles["rke.cattle.io/etcd-role"] == {"etcd-arg": ["snapshot-count=5000"]}
    assert set(roles["rke.cattle.io/control-plane-role"]) == {
        "audit-policy-file",
        "kube-apiserver-extra-env",
    }
    assert built.outcome("/services/etcd/backup_config/timeout") == "manual"
    assert built.outcome("/cloud_provider/useInstanceMetadataHostname") == "manual"


def test_the_audit_policy_is_text_and_never_a_path(repo):
    (own,) = by_role(rke_config(provision(repo))).values()
    built = provision(repo, "services: {kube-api: {extra_args: {audit-policy-file: /srv/a.yaml}}}")

    assert yaml.safe_load(own["audit-policy-file"])["kind"] == "Policy"
    assert "audit-policy-file" not in built.text("rancher/cluster.yaml")
    assert built.said("Rancher takes the audit policy's text") == ["blocker"]


def test_the_admission_file_reaches_the_control_plane_and_lets_ranchers_agents_run(repo):
    built = provision(repo, "services: {kube-api: {pod_security_configuration: restricted}}")
    config, secret = rke_config(built), secrets(built)["shop-files"]
    ((item,),) = (
        each["fileSources"][0]["secret"]["items"] for each in config["machineSelectorFiles"]
    )
    (plugin,) = yaml.safe_load(secret["stringData"][item["key"]])["plugins"]

    assert config["machineGlobalConfig"]["kube-apiserver-arg"] == [
        f"admission-control-config-file={item['path']}"
    ]
    assert secret["metadata"]["annotations"] == {
        "rke.cattle.io/object-authorized-for-clusters": "shop"
    }
    assert "cattle-system" in plugin["configuration"]["exemptions"]["namespaces"]


def test_an_external_etcd_is_left_to_a_person(repo):
    built = provision(
        repo, "services: {etcd: {external_urls: ['https://192.0.2.9:2379'], key: planted}}"
    )

    assert built.outcome("/services/etcd/external_urls") == "manual"
    assert "datastore" not in built.text("rancher/cluster.yaml")
    assert "planted" not in built.everything


@pytest.mark.parametrize(
    ("strategy", "workers", "drain"),
    [
        ("{}", "10%", None),
        ("{max_unavailable_worker: 0, node_drain_input: {force: true}}", "10%", None),
        ("{max_unavailable_worker: 2, drain: true}", "2", (False, -1, 120)),
        (
            "{drain: true, node_drain_input: {delete_local_data: true, grace_period: 0}}",
            "10%",
            (True, 0, 120),
        ),
    ],
)
def test_the_upgrade_strategy_keeps_rke1s_defaults(repo, strategy, workers, drain):
    built = provision(repo, f"upgrade_strategy: {strategy}")
    written = rke_config(built)["upgradeStrategy"]
    options = written.get("workerDrainOptions")

    assert (written["controlPlaneConcurrency"], written["workerConcurrency"]) == ("1", workers)
    assert drain == (
        options and (options["deleteEmptyDirData"], options["gracePeriod"], options["timeout"])
    )
    assert options == written.get("controlPlaneDrainOptions")
    assert not built.said("has no upgrade strategy")


def test_each_node_registers_with_its_own_options(repo):
    built = provision(repo, nodes=ROLES)
    commands = [each.run for each in built.plan.steps[0].commands]
    script = "\n".join(
        ["REGISTER=\"printf '%s|'\"", *(f"{e}; echo" for e in commands if e.startswith("eval"))]
    )

    assert subprocess.check_output(["sh", "-c", script], text=True).splitlines() == [
        "--etcd|--node-name|a|--internal-address|192.0.2.1|--address|203.0.113.1|",
        "--controlplane|--node-name|b.example.com|",
        "--worker|--node-name|192.0.2.3|--internal-address|192.0.2.3|--label|note=$(echo run) 'x'|"
        "--taints|gpu=:NoExecute|--taints|team=a:NoSchedule|",
    ]
    assert any(each.startswith("kubectl label") and "io/db=true" in each for each in commands)
    assert "b.example.com" in rke_config(built)["machineGlobalConfig"]["tls-san"]


def test_secrets_are_placeholders_unless_they_are_asked_for(repo):
    assert "planted" not in provision(repo, SECRETS).everything
    built = provision(repo, SECRETS, with_secrets=True)
    login = secrets(built)[
        rke_config(built)["registries"]["configs"]["r.example.com"]["authConfigSecretName"]
    ]

    assert login["stringData"] == {"username": "planted-1", "password": "planted: '2"}
    assert "REPLACE_WITH" not in built.text("rancher/cluster.yaml") + built.text(
        "rancher/secrets.yaml"
    )
    assert "planted" not in built.text("plan.json") + built.text("README.md")
    assert "/rancher\n" in built.text(".gitignore")


def test_what_keeps_rancher_from_building_the_cluster_is_a_blocker(repo):
    nodes = "nodes: [{address: 192.0.2.1, role: [etcd, controlplane]}]\n"
    assert not provision(repo).said("Rancher seems to run")
    shutil.copy(EXAMPLE.parent / "rancher-stack/apps/rancher.yaml", ".")
    built = provision(repo, nodes=nodes)

    assert built.said("Rancher seems to run") == built.said("the role worker") == ["blocker"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"start": None}, "--from rancher="),
        ({"start": {"rancher": "2.7.1"}, "running": 24}, "2.7.2"),
        ({"start": {"rancher": "2.9.3"}, "to": "v1.30.0+rke2r1"}, "not known to offer"),
        *(
            ({"name": name}, "takes a name")
            for name in ("", "Shop", "local", "c-abc12", "a;b", "a-")
        ),
    ],
)
def test_what_rancher_would_refuse_is_refused(repo, options, words):
    with pytest.raises(UpgradePlanError, match=words):
        provision(repo, **options)
    assert not Path(PLAN).exists()


def test_the_stored_plan_can_be_followed(repo):
    plan = provision(repo).plan
    for step in plan.steps:
        upgrade_plan.apply(PLAN, resolved=[each.id for each in plan.blockers_at(step)])
        upgrade_plan.done(PLAN)

    assert upgrade_plan.refresh(PLAN).new_cluster == plan.new_cluster
