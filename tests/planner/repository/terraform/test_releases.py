"""Charts and manifests that Terraform installs."""

import pytest

from tests.support import found, ingress
from tests.terraform import block, blockers, commands

CRON_JOB = (
    "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a}\nspec: {schedule: '@daily'}\n"
)


def release(*parts, version='"1.0.0"', chart="shop", label="a", url="https://charts.example.com"):
    named = f'name = "{label}"\nrepository = "{url}"\nchart = "{chart}"\nversion = {version}'
    return block(f'resource "helm_release" "{label}"', named, *parts)


def test_releases_that_take_their_version_from_one_line_move_together(repo):
    both = release(version="local.v") + release(version="local.v", label="b")
    repo.write("main.tf", both + block("locals", 'v = "1.0.0"'))
    (step,) = repo.migrate({"chart/shop": "2.0.0"}, "1.30").steps
    assert [each["path"] for each in step.patches[0].operations] == ["/locals/v"] * 2
    assert commands(step) == ["tofu plan", "tofu apply"]


def test_a_line_that_another_chart_uses_too_is_not_patched(repo):
    both = release(version="local.v") + release(version="local.v", chart="wiki", label="b")
    repo.write("main.tf", both + block("locals", 'v = "1.0.0"'))
    plan = repo.plan({"chart/shop": "2.0.0"}, "1.30")
    assert (plan.steps[0].patches, len(blockers(plan))) == ((), 1)


@pytest.mark.parametrize(
    "values",
    [
        "values = [yamlencode({ ports = { web = { expose = true } } })]",
        "values = [<<-EOT\n  ports:\n    web:\n      expose: true\nEOT\n]",
        'values = [file("${path.module}/traefik.yaml")]',
    ],
)
def test_a_renamed_value_is_patched_where_it_is_written(repo, values):
    url = "https://traefik.github.io/charts"
    repo.write("main.tf", release(values, version='"26.0.0"', chart="traefik", url=url))
    repo.write("traefik.yaml", "ports:\n  web:\n    expose: true\n")
    plan = repo.migrate({"chart/traefik": "27.0.0"}, "1.29")
    assert [each.status for each in found(plan, "chart-value")] == ["patched"]
    assert "default" in repo.read("traefik.yaml" if "file(" in values else "main.tf")


@pytest.mark.parametrize(
    "setting",
    [
        block("set", 'name = "ports.web.expose"\nvalue = "true"'),
        'set = [{ name = "ports.web.expose", value = true }]',
    ],
)
def test_a_value_in_set_is_judged_in_both_forms_of_the_provider(repo, setting):
    url = "https://traefik.github.io/charts"
    repo.write("main.tf", release(setting, version='"26.0.0"', chart="traefik", url=url))
    (finding,) = found(repo.plan({"chart/traefik": "27.0.0"}, "1.29"), "chart-value")
    assert (finding.status, finding.file) == ("manual", "main.tf")


def test_an_app_of_ranchers_is_an_install(repo):
    app = 'name = "a"\nrepo_name = "own"\nchart_name = "shop"\nchart_version = "1.0.0"'
    repo.write("main.tf", block('resource "rancher2_app_v2" "a"', app))
    repo.migrate({"chart/shop": "1.1.0"}, "1.30")
    assert 'chart_version = "1.1.0"' in repo.read("main.tf")


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("kubectl", f"yaml_body = <<EOT\n{CRON_JOB}EOT"),
        ("kubectl", 'yaml_body = file("job.yaml")'),
        ("kubernetes", 'manifest = yamldecode(file("job.yaml"))'),
        (
            "kubernetes",
            'manifest = {\n  "apiVersion" = "batch/v1beta1"\n  "kind" = "CronJob"\n'
            '  "metadata" = { name = "a" }\n}',
        ),
    ],
)
def test_a_manifest_is_converted_with_a_warning_that_terraform_replaces_it(repo, kind, body):
    repo.write("main.tf", block(f'resource "{kind}_manifest" "a"', body))
    if "job.yaml" in body:
        repo.write("job.yaml", CRON_JOB)
    plan = repo.migrate("1.25", "1.24")
    assert "v1beta1" not in str(repo.contents().values())
    assert any("deletes CronJob/a and creates it" in each.message for each in plan.findings)
    assert plan.steps[0].patches[0].effect == "recreate"
    assert commands(plan.steps[0]) == ["tofu plan", "tofu apply"]


def test_an_ingress_in_hcl_is_restructured(repo):
    spec = 'spec = {\n  backend = {\n    serviceName = "web"\n    servicePort = 80\n  }\n}'
    head = 'apiVersion = "extensions/v1beta1"\nkind = "Ingress"\nmetadata = { name = "web" }'
    repo.write(
        "main.tf", block('resource "kubernetes_manifest" "a"', block("manifest =", head, spec))
    )
    repo.migrate("1.22", "1.21")
    assert "defaultBackend" in repo.read("main.tf")
    assert "serviceName" not in repo.read("main.tf")


def test_what_is_not_followed_is_listed(repo):
    repo.write("web.yaml", ingress())
    repo.write(
        "main.tf",
        block('resource "kubectl_manifest" "a"', "for_each = data.a.b\nyaml_body = each.value")
        + block('resource "kubernetes_ingress" "b"'),
    )
    plan = repo.plan("1.22", "1.21")
    reasons = " ".join(each.reason for each in plan.unassessed)
    assert "works out yaml_body of kubectl_manifest.a" in reasons
    assert "kubernetes_ingress.b always uses extensions/v1beta1" in reasons
    assert any("deletes Ingress/web" in each.message for each in plan.findings)


def manifest(api, kind, spec, more="", name='"web"'):
    head = f'apiVersion = "{api}"\nkind = "{kind}"\nmetadata = {{ name = {name} }}'
    return block('resource "kubernetes_manifest" "a"', more, block("manifest =", head, spec))


def routed(backend, **more):
    return manifest("extensions/v1beta1", "Ingress", f"spec = {{ backend = {backend} }}", **more)


def test_an_expression_moves_and_is_not_replaced_by_its_value(repo):
    backend = '{ serviceName = "${local.app}-ui", servicePort = local.port }'
    repo.write("main.tf", routed(backend) + block("locals", 'app = "wiki"\nport = 3000'))
    repo.migrate("1.22", "1.21")
    assert 'name = "${local.app}-ui", port = { number = local.port }' in repo.read("main.tf")


def test_a_part_that_is_written_elsewhere_is_not_copied(repo):
    known = block("locals", 'to = { serviceName = "wiki", servicePort = 3000 }')
    repo.write("main.tf", routed("local.to") + known)
    plan = repo.plan("1.22", "1.21")
    assert "a variable or an expression" in blockers(plan)[0].remedy
    assert not any(step.patches for step in plan.steps)


@pytest.mark.parametrize(
    ("labels", "status"),
    [("local.labels", "manual"), ("{ app = local.app }", "manual"), ('{ app = "a" }', "patched")],
)
def test_a_selector_is_made_only_of_labels_that_are_literals(repo, labels, status):
    pod = 'spec = { containers = [{ name = "c", image = "c:1" }] }'
    spec = f"spec = {{ template = {{ metadata = {{ labels = {labels} }}, {pod} }} }}"
    known = block("locals", 'app = "a"\nlabels = { app = "a" }')
    repo.write("main.tf", manifest("apps/v1beta1", "Deployment", spec) + known)
    refusals = [each.remedy for each in blockers(repo.plan("1.16", "1.15"))]
    assert ["an expression" in each for each in refusals] == [True] * (status == "manual")
    repo.run("--from", "1.15", "--to", "1.16", "--out", "../out")
    repo.run("apply", "../out", "--all")
    assert ("matchLabels" in repo.read("main.tf")) is (status == "patched")


def test_instances_that_differ_are_not_converted_for_the_first(repo):
    each = 'for_each = { a = 3000, b = "ui" }'
    backend = '{ serviceName = "wiki", servicePort = each.value }'
    repo.write("main.tf", routed(backend, more=each, name="each.key"))
    plan = repo.plan("1.22", "1.21")
    assert "also used by kubernetes_manifest.a[" in blockers(plan)[0].remedy
    assert not any(step.patches for step in plan.steps)


def test_instances_that_differ_only_in_their_names_are_converted_together(repo):
    backend = '{ serviceName = "wiki", servicePort = 3000 }'
    repo.write("main.tf", routed(backend, more='for_each = toset(["a", "b"])', name="each.key"))
    assert blockers(repo.migrate("1.22", "1.21")) == []
    assert repo.read("main.tf").count("number = 3000") == 1


@pytest.mark.parametrize(("chart", "count"), [("shop", 0), ("${each.key}", 1)])
def test_instances_share_a_version_only_if_they_are_of_one_chart(repo, chart, count):
    each = 'for_each = toset(["shop", "wiki"])\nnamespace = each.key'
    repo.write("main.tf", release(each, chart=chart))
    plan = repo.plan({"chart/shop": "2.0.0"}, "1.30")
    assert (len(blockers(plan)), len(plan.steps[0].patches)) == (count, 1 - count)


def test_a_variable_does_not_get_a_value_of_another_type(repo):
    values = "values = [yamlencode({ ports = { web = { expose = var.open } } })]"
    url = "https://traefik.github.io/charts"
    main = release(values, version='"26.0.0"', chart="traefik", url=url)
    repo.write("main.tf", main + block('variable "open"', "type = bool\ndefault = true"))
    (finding,) = found(repo.plan({"chart/traefik": "27.0.0"}, "1.29"), "chart-value")
    assert finding.status == "manual"
