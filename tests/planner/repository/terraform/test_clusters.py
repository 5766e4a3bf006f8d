"""Which clusters the Terraform declares, and how each is upgraded."""

import subprocess
import sys

import pytest

import upgrade_plan
from tests.support import PLAN, found, ingress, only
from tests.terraform import (
    FLAGS,
    PROVIDER,
    RKE2,
    block,
    blockers,
    changed,
    cluster,
    commands,
    rke_cluster,
)

VARIABLES = block('variable "v"') + block('variable "name"') + block('variable "joins"')


def environments(repo, main, version=RKE2):
    repo.write("main.tf", main + VARIABLES)
    for name in ("prod", "staging"):
        repo.write(f"vars/{name}.tfvars", f'name = "{name}"\nv = "{version}"\n')
    repo.write("vars/private.tfvars", 'joins = "planted"\n')


def test_several_tfvars_files_are_several_clusters(repo):
    environments(repo, cluster("var.v", name="var.name"))
    before = repo.contents()
    assert "2 clusters:\n  prod and staging" in repo.run(code=2).stderr
    plan = repo.plan("1.31", cluster="staging", out=PLAN)
    upgrade_plan.apply(PLAN, all_steps=True)
    assert changed(repo, before) == ["vars/staging.tfvars"]
    assert plan.steps[0].patches[0].syntax == "hcl"
    assert "tofu apply -var-file=vars/staging.tfvars" in commands(plan.steps[0])


def test_a_line_that_two_clusters_share_is_not_patched_for_one(repo):
    config = f"machine_global_config = yamlencode({{ kubelet-arg = {FLAGS} }})"
    environments(repo, cluster("var.v", config, "var.name"))
    (flag,) = blockers(repo.plan("1.31", cluster="prod"))
    assert "also used by rancher2_cluster_v2.shop with vars/staging.tfvars" in flag.remedy
    repo.write("main.tf", cluster(name="each.key", more='for_each = toset(["a", "b"])'))
    assert "other clusters too" in only(repo.plan("1.31", cluster="a"), "release-version").remedy
    repo.write("main.tf", cluster(more="for_each = data.a.b"))
    assert "several clusters" in only(repo.plan("1.31"), "release-version").remedy


def test_each_root_module_is_planned_with_its_own_charts_and_commands(repo):
    chart = block('resource "helm_release" "a"', 'name = "a"\nchart = "shop"\nversion = "1.0.0"')
    repo.write("modules/c/main.tf", cluster("var.v", name="var.name") + VARIABLES)
    for name in ("prod", "staging"):
        call = f'source = "../../modules/c"\nname = "{name}"\nv = "{RKE2}"'
        repo.write(f"envs/{name}/main.tf", block('module "c"', call) + chart)
        repo.write(f"envs/{name}/.terraform.lock.hcl", 'provider "registry.terraform.io/a/b" {}\n')
    for plan in (
        repo.plan({"kubernetes": "1.31", "chart/shop": "2.0.0"}, cluster="prod"),
        upgrade_plan.plan(["envs/prod"], to={"kubernetes": "1.31"}, cluster="prod"),
    ):
        assert {file for step in plan.steps for file in step.files} == {"envs/prod/main.tf"}
        assert all("terraform -chdir=envs/prod apply" in commands(step) for step in plan.steps)


def test_files_that_are_linked_into_a_root_module_are_read_as_its_own(repo):
    repo.write("shared/main.tf", cluster("var.v"))
    repo.write("prod/variables.tf", block('variable "v"', f'default = "{RKE2}"'))
    (repo.root / "prod/main.tf").symlink_to("../shared/main.tf")
    assert repo.plan("1.31", cluster="prod").steps[0].files == ["prod/variables.tf"]


def test_the_rke_provider_moves_with_the_route(repo):
    gates = 'extra_args = {\n  v             = "2"\n  feature-gates = "TTLAfterFinished=true"\n}'
    repo.write("main.tf", PROVIDER + rke_cluster(block("services", block("kube_api", gates))))
    plan = repo.migrate("1.26")
    assert plan.current["rke"] == "v1.3.15"
    assert [step.state["rke"] for step in plan.steps] == ["v1.4.16", "v1.4.16", "v1.5.15"]
    assert commands(plan.steps[0]) == ["tofu init -upgrade", "tofu plan", "tofu apply"]
    assert commands(plan.steps[1]) == ["tofu plan", "tofu apply"]
    text = repo.read("main.tf")
    assert 'version = "1.5.2"' in text
    assert 'rancher1-1"\n  enable_cri_dockerd = true\n' in text
    assert '{\n        v = "2"\n      }' in text


def test_the_provider_is_known_from_its_lock_file_and_never_goes_below_its_constraint(repo):
    repo.write("main.tf", PROVIDER.replace("1.3.4", ">= 1.5") + rke_cluster())
    assert repo.plan("1.24").reached is False
    repo.write("main.tf", PROVIDER.replace("1.3.4", "~> 1.3") + rke_cluster())
    lock = 'provider "registry.opentofu.org/rancher/rke" {\n  version = "1.4.2"\n}\n'
    repo.write(".terraform.lock.hcl", lock)
    assert repo.plan("1.24").current["rke"] == "v1.4.6"
    plan = repo.plan("1.32")
    assert not plan.reached
    assert any("rke provider" in each.message for each in blockers(plan))


def test_a_provider_without_a_constraint_is_left_to_a_person(repo):
    repo.write("main.tf", rke_cluster())
    assert "1.4.4" in only(repo.plan("1.24"), "rke-provider-version").remedy


def test_a_provider_that_two_clusters_share_is_not_moved_for_one(repo):
    main = PROVIDER + rke_cluster("cluster_name = var.name", version="var.v")
    environments(repo, main, "v1.23.10-rancher1-1")
    assert "2 clusters:\n  prod and staging" in repo.run(code=2).stderr
    plan = repo.plan("1.24", cluster="prod")
    assert {each.rule for each in blockers(plan)} == {"rke-provider-version", "cri-dockerd"}
    assert plan.steps[0].files == ["vars/prod.tfvars"]


def test_cluster_yaml_is_patched_and_is_no_cluster_of_its_own(repo):
    addons = "".join(f"  {line}\n" for line in ingress(api="networking.k8s.io/v1beta1").split("\n"))
    gates = (
        "services: {kubelet: {extra_args: {feature-gates: 'DryRun=true,ServiceTopology=false'}}}"
    )
    repo.cluster(21, f"{gates}\naddons: |\n{addons}")
    main = rke_cluster('cluster_yaml = file("cluster.yml")', version='"v1.21.14-rancher1-1"')
    repo.write("main.tf", PROVIDER + main)
    plan = repo.migrate("1.22")
    assert plan.cluster.config == "main.tf"
    assert "rke up" not in str([step.commands for step in plan.steps])
    assert "ServiceTopology" not in repo.read()
    assert "networking.k8s.io/v1\n" in repo.read()
    assert plan.target["kubernetes"] in repo.read("main.tf")


def test_an_rke1_cluster_of_ranchers_gets_a_new_block(repo):
    config = block("rke_config", 'kubernetes_version = "v1.20.15-rancher2-2"')
    repo.write("main.tf", block('resource "rancher2_cluster" "a"', 'name = "a"', config))
    plan = repo.migrate("1.21")
    assert (plan.cluster.managed_by, plan.cluster.name) == ("rancher", "a")
    assert commands(plan.steps[0]) == ["tofu plan", "tofu apply"]
    assert '    ingress {\n      network_mode    = "hostNetwork"\n' in repo.read("main.tf")


def test_an_imported_cluster_is_upgraded_through_its_config_block(repo):
    config = block("k3s_config", 'version = "v1.30.4+k3s1"')
    repo.write("main.tf", block('resource "rancher2_cluster" "a"', 'name = "edge"', config))
    plan = repo.migrate("1.31")
    assert (plan.cluster.name, plan.cluster.distribution) == ("edge", "k3s")
    assert plan.target["kubernetes"] in repo.read("main.tf")


def test_exit_translates_an_rke_cluster(repo):
    services = block("services", block("kubelet", 'extra_args = { max-pods = "200" }'))
    repo.write("main.tf", PROVIDER + rke_cluster(services, version='"v1.28.15-rancher1-1"'))
    repo.run("exit", "--out", "new")
    assert "max-pods=200" in next(repo.root.glob("new/nodes/*/config.yaml")).read_text()


def test_a_step_is_applied_and_undone_to_the_byte(repo):
    repo.write("main.tf", PROVIDER + rke_cluster())
    before = repo.contents()
    repo.run("--to", "1.25", "--out", PLAN)
    repo.run("apply", PLAN)
    assert "enable_cri_dockerd" in repo.read("main.tf")
    repo.run("undo", PLAN)
    assert repo.contents() == before
    for verb in ("apply", "done", "refresh", "apply", "done"):
        repo.run(verb, PLAN)
    assert '"v1.25.' in repo.read("main.tf")


def test_no_value_of_a_tfvars_file_reaches_an_output(repo):
    config = "machine_global_config = yamlencode({ token = var.joins, cni = var.db_password })"
    repo.write("main.tf", cluster("var.v", config) + VARIABLES)
    repo.write("terraform.tfvars", f'joins = "planted"\nv = "{RKE2}"\ndb_password = "planted"\n')
    shown = [repo.run("--to", "1.31", "-v", "--out", PLAN), repo.run("apply", PLAN, "--dry-run")]
    assert f'-v = "{RKE2}"' in shown[1].stdout
    stored = [each.read_text() for each in (repo.root / PLAN).rglob("*") if each.is_file()]
    assert "planted" not in str([stored, *((each.stdout, each.stderr) for each in shown)])


@pytest.mark.parametrize("has_terraform", [False, True])
def test_the_parser_is_imported_only_for_terraform_that_declares_something(repo, has_terraform):
    repo.write("main.tf", cluster() if has_terraform else 'resource "aws_vpc" "a" {}\n')
    repo.write("web.yaml", ingress())
    code = "import sys, upgrade_plan as u; u.check(to={'kubernetes': '1.31'}); print(sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert ("tree_sitter" in modules) is has_terraform


def test_a_cluster_gets_only_its_own_additional_manifest(repo):
    old = f"additional_manifest = <<EOT\n{ingress()}EOT"
    repo.write("main.tf", cluster() + cluster(config=old, name='"b"', label="b"))
    assert not found(repo.plan("1.31", cluster="shop"), "ingress-api")
    assert found(repo.plan("1.31", cluster="b"), "ingress-api")


@pytest.mark.parametrize("is_default", [False, True])
def test_the_environment_that_needs_no_var_file_is_a_cluster_too(repo, is_default):
    name = block('variable "name"', 'default = "live"' * is_default)
    repo.write("main.tf", cluster(name="var.name") + name)
    repo.write("terraform.tfvars", "" if is_default else 'name = "live"\n')
    repo.write("qa.tfvars", 'name = "qa"\n')
    assert "2 clusters:\n  live and qa" in repo.run(code=2).stderr
    assert "other clusters too" in only(repo.plan("1.31", cluster="qa"), "release-version").remedy


@pytest.mark.parametrize("qa", ["size = 1", f'v = "{RKE2}"'])
def test_each_workspace_is_a_cluster_though_its_file_leaves_the_version_alone(repo, qa):
    variables = block('variable "v"', f'default = "{RKE2}"') + block('variable "size"')
    repo.write("main.tf", cluster("var.v", name='"k-${terraform.workspace}"') + variables)
    repo.write("live.tfvars", "size = 5\n")
    repo.write("qa.tfvars", f"{qa}\n")
    assert "2 clusters:\n  live and qa" in repo.run(code=2).stderr
    plan = repo.plan("1.31", cluster="live")
    assert len(blockers(plan)) == ("size" in qa)


def test_a_tfvars_file_below_another_module_counts_unless_that_can_use_it(repo):
    repo.write("dns.tf", block('resource "aws_route53_zone" "a"'))
    repo.write(
        "k8s/main.tf", cluster("var.v") + block('variable "v"', 'default = "v1.28.9+rke2r1"')
    )
    repo.write("vars/live.tfvars", f'v = "{RKE2}"\n')
    assert repo.plan("1.31").steps[0].files == ["vars/live.tfvars"]
    repo.write("dns.tf", block('variable "v"'))
    assert "--from" in repo.run("--to", "1.31", code=2).stderr


@pytest.mark.parametrize(
    ("ignored", "rules"),
    [
        ("all", {"release-version", "removed-flag"}),
        ("[kubernetes_version]", {"release-version"}),
        ('["kubernetes_version"]', {"release-version"}),
        ("[rke_config]", {"removed-flag"}),
        ("[rke_config[0].machine_global_config]", {"removed-flag"}),
        ("[rke_config[0].machine_pools, labels]", set()),
    ],
)
def test_what_an_apply_would_ignore_is_not_patched(repo, ignored, rules):
    config = f"machine_global_config = yamlencode({{ kubelet-arg = {FLAGS} }})"
    lifecycle = block("lifecycle", f"ignore_changes = {ignored}")
    repo.write("main.tf", cluster(config=config, more=lifecycle))
    stops = blockers(repo.plan("1.31"))
    assert {each.rule for each in stops} == rules
    assert all("ignore_changes" in each.remedy for each in stops)


def test_an_argument_that_an_apply_would_ignore_is_not_added(repo):
    lifecycle = block("lifecycle", "ignore_changes = [enable_cri_dockerd]")
    repo.write("main.tf", PROVIDER + rke_cluster(lifecycle))
    assert "ignore_changes" in only(repo.plan("1.24"), "cri-dockerd").remedy


def test_a_patch_to_a_variable_with_a_validation_has_a_warning(repo):
    rule = block("validation", 'condition = startswith(var.v, "v1.30")\nerror_message = "No."')
    repo.write("main.tf", cluster("var.v") + block('variable "v"', rule))
    repo.write("terraform.tfvars", f'v = "{RKE2}"\n')
    assert any("has a validation" in each.message for each in repo.plan("1.31").findings)


def test_a_map_of_strings_gets_no_list(repo):
    config = 'config = { kubelet-arg = "keep-terminated-pod-volumes=true" }'
    repo.write("main.tf", cluster(config=block("machine_selector_config", config)))
    assert "only strings" in only(repo.plan("1.31"), "removed-flag").remedy
