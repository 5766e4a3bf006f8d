"""A value is followed to the one literal that decides it, and is patched only there."""

import pytest

import upgrade_plan
from tests.support import PLAN, found
from tests.terraform import FLAGS, RKE2, block, blockers, changed, cluster

OLD, OTHER = f'"{RKE2}"', '"v1.28.9+rke2r1"'
DECLARED = block('variable "v"', f"default = {OTHER}")


@pytest.mark.parametrize(
    ("expression", "files"),
    [
        ("var.v", {"variables.tf": DECLARED, "terraform.tfvars": f"v = {OLD}"}),
        ("var.v", {"variables.tf": block('variable "v"', f"default = {OLD}")}),
        (
            "var.v",
            {"v.tf": DECLARED, "terraform.tfvars": f"v = {OTHER}", "a.auto.tfvars": f"v = {OLD}"},
        ),
        ("var.v", {"v.tf": DECLARED, "terraform.tfvars.json": f'{{"v": {OLD}}}'}),
        ("var.v", {"v.tf": DECLARED, "override.tf": block('variable "v"', f"default = {OLD}")}),
        ('"${local.a.b[1]}"', {"l.tf": block("locals", f"a = {{ b = [{OTHER}, {OLD}] }}")}),
        ('lookup(local.m, "x", "")', {"l.tf": block("locals", f"m = {{ x = {OLD} }}")}),
        ("try(local.m.none, local.m.x)", {"l.tf": block("locals", f"m = {{ x = {OLD} }}")}),
        (
            "local.c ? local.a : local.b",
            {"l.tf": block("locals", f"c = 1 == 2\na = {OTHER}\nb = {OLD}")},
        ),
        (
            "merge(local.a, local.b).x",
            {"l.tf": block("locals", f"a = {{ x = {OTHER} }}\nb = {{ x = {OLD} }}")},
        ),
        ('yamldecode(file("${path.module}/v.yaml")).rke2', {"v.yaml": f"rke2: {OLD}"}),
        (
            "module.m.v",
            {
                "m.tf": block('module "m"', 'source = "./m"'),
                "m/o.tf": block('output "v"', f"value = {OLD}"),
            },
        ),
        (
            f"try(var.o.v, {OTHER})",
            {
                "v.tf": block(
                    'variable "o"',
                    f"type = object({{ v = optional(string, {OLD}) }})\ndefault = {{}}",
                )
            },
        ),
    ],
)
def test_only_the_deciding_literal_changes(repo, expression, files):
    repo.write("main.tf", cluster(expression))
    for name, text in files.items():
        repo.write(name, text)
    before = repo.contents()
    plan = repo.migrate("1.31")
    new = plan.target["kubernetes"].encode()
    assert plan.current["kubernetes"] == RKE2
    assert repo.contents() == {e: data.replace(RKE2.encode(), new) for e, data in before.items()}


@pytest.mark.parametrize(
    ("expression", "files"),
    [
        ("data.a.b.version", {}),
        ("var.v", {"v.tf": block('variable "v"')}),
        ("var.v", {"v.tf": block('variable "v"', f"default = {OLD}\nsensitive = true")}),
        ("var.v", {"v.tf": DECLARED, "terraform.tfvars": 'v = "unclosed'}),
        ("var.v", {"v.tf": DECLARED, "live/terragrunt.hcl": f"inputs = {{\n v = {OLD}\n}}"}),
        ("local.a", {"l.tf": block("locals", "a = local.b\nb = local.a")}),
        ("merge(local.a, data.a.b).x", {"l.tf": block("locals", "a = {}")}),
    ],
)
def test_what_only_terraform_knows_is_named_and_never_guessed(repo, expression, files):
    repo.write("main.tf", cluster(expression))
    for name, text in files.items():
        repo.write(name, text)
    before = repo.contents()
    refusal = repo.run("--to", "1.31", code=2).stderr
    assert "kubernetes_version of rancher2_cluster_v2.shop" in refusal
    assert "--from" in refusal
    plan = repo.plan("1.31", RKE2, out=PLAN)
    upgrade_plan.apply(PLAN, all_steps=True)
    assert [each.rule for each in blockers(plan)] == ["release-version"]
    assert changed(repo, before) == []


def test_a_version_that_is_put_together_is_read_and_left_to_a_person(repo):
    repo.write("main.tf", cluster('"v${local.v}+rke2r1"') + block("locals", 'v = "1.30.9"'))
    plan = repo.plan("1.31")
    assert (plan.current["kubernetes"], plan.steps[0].patches) == (RKE2, ())
    assert [(each.file, each.line) for each in blockers(plan)] == [("main.tf", 3)]


def test_a_default_and_a_value_with_other_uses_each_get_a_warning(repo):
    other = block('resource "null_resource" "a"', "triggers = { v = local.v }")
    repo.write("main.tf", cluster("local.v") + other + block("locals", f"v = {OLD}"))
    assert (
        "local.v is used in more than one" in found(repo.plan("1.31"), "release-version")[0].message
    )
    repo.write("main.tf", cluster("var.v") + block('variable "v"', f"default = {OLD}"))
    assert "TF_VAR_" in found(repo.plan("1.31"), "release-version")[0].remedy


def test_a_tfvars_file_outside_the_paths_or_ignored_by_git_still_decides(repo):
    repo.write("main.tf", cluster("var.v") + DECLARED)
    repo.write("terraform.tfvars", f"v = {OLD}\n")
    assert upgrade_plan.plan(["main.tf"]).current["kubernetes"] == RKE2
    repo.write(".gitignore", "*.tfvars\n")
    repo.commit()
    plan = repo.plan("1.31")
    assert (plan.current["kubernetes"], plan.steps[0].patches) == (RKE2, ())
    assert "git ignores terraform.tfvars" in blockers(plan)[0].remedy


@pytest.mark.parametrize(
    "config",
    [
        f"machine_global_config = yamlencode({{ kubelet-arg = {FLAGS} }})",
        f"machine_global_config = <<EOT\ncni: ${{data.a.b}}\nkubelet-arg: {FLAGS}\nEOT",
        f'machine_global_config = yamlencode({{ kubelet-arg = concat(["v=2"], {FLAGS}) }})',
        'machine_global_config = templatefile("config.tftpl", { cni = "calico" })',
        block("machine_selector_config", f"config = jsonencode({{ kubelet-arg = {FLAGS} }})"),
        block(
            'dynamic "machine_selector_config"',
            f"for_each = {{ all = {{ flags = {FLAGS} }} }}\niterator = it",
            block("content", "config = yamlencode({ kubelet-arg = it.value.flags })"),
        ),
    ],
)
def test_a_removed_flag_is_taken_out_where_it_is_written(repo, config):
    repo.write("main.tf", cluster(config=config))
    if "tftpl" in config:
        repo.write("config.tftpl", f"cni: ${{cni}}\nkubelet-arg: {FLAGS}\n")
    before = repo.contents()
    new = repo.migrate("1.31").target["kubernetes"].encode()
    flag = b', "keep-terminated-pod-volumes=true"'
    wanted = {e: data.replace(RKE2.encode(), new).replace(flag, b"") for e, data in before.items()}
    assert repo.contents() == wanted


@pytest.mark.parametrize(
    "value", ["data.a.b.config", "yamlencode({ kubelet-arg = [for e in var.a : e] })"]
)
def test_a_config_that_was_not_followed_is_listed_at_its_line(repo, value):
    repo.write("main.tf", cluster(config=f"machine_global_config = {value}"))
    gaps = [each for each in repo.plan("1.31").unassessed if "Terraform works out" in each.reason]
    assert [(each.file, each.line) for each in gaps] == [("main.tf", 5)]


def test_a_file_that_does_not_parse_is_named_and_the_rest_is_planned(repo):
    repo.write("main.tf", cluster())
    repo.write("broken.tf", 'locals {\n  a = "unclosed\n}\n')
    repo.write("deep.tf", f"locals {{\n  b = {'[' * 5000}{']' * 5000}\n}}\n")
    plan = repo.plan("1.31")
    reasons = {each.file: (each.line, each.reason) for each in plan.unassessed}
    assert reasons["broken.tf"][0] == 2
    assert "not closed" in reasons["broken.tf"][1]
    assert "levels deep" in reasons["deep.tf"][1]
    assert plan.steps[0].files == ["main.tf"]
    repo.write("main.tf", cluster("var.v") + "}")
    assert "main.tf: This file does not parse: line 7" in repo.run(code=2).stderr


def test_locals_that_grow_without_bound_or_chain_for_ever_count_as_not_known(repo):
    doubling = (f"a{n + 1} = [local.a{n}, local.a{n}]" for n in range(40))
    chain = (f"b{n + 1} = local.b{n}" for n in range(2000))
    config = "machine_global_config = yamlencode({ disable = local.a40, cni = local.b2000 })"
    repo.write("main.tf", cluster(config=config) + block("locals", "a0 = 1", *doubling, *chain))
    assert any("works out cni" in each.reason for each in repo.plan("1.31").unassessed)


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_windows_line_ends_and_a_byte_order_mark_change_nothing(repo, mark):
    config = "machine_global_config = <<-EOT\n  kubelet-arg:\n    - v=2\n"
    config += "    - keep-terminated-pod-volumes=true\nEOT"
    texts = {"main.tf": cluster("var.v", config) + DECLARED, "terraform.tfvars": f"v = {OLD}\n"}

    def saved(text):
        return (mark + text.replace("\n", "\r\n")).encode()

    for name, text in texts.items():
        repo.write(name, text)
    plain = repo.migrate("1.31")
    wanted = {name: saved(repo.read(name)) for name in texts}
    for name, text in texts.items():
        repo.write(name, saved(text))
    plan = repo.plan("1.31", out="../other")
    upgrade_plan.apply("../other", all_steps=True)
    assert (plan.steps[0].patches, plan.findings) == (plain.steps[0].patches, plain.findings)
    assert {name: (repo.root / name).read_bytes() for name in texts} == wanted
