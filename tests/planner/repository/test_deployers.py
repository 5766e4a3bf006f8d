"""What every deployer has to do, whatever the files hold."""

import pytest

import upgrade_plan
from compat.versions import version
from migrations.subjects import Address, Subject
from planner.model.connection import CURRENT_CONTEXT
from planner.repository.deployers import DEPLOYERS, may_deploy
from tests.charts import (
    application,
    argo_source,
    fleet,
    flux,
    helm_chart,
    helm_charts,
    helmfile,
    manifest,
    umbrella,
    write,
)

SAMPLES = {
    "flux": {"a.yaml": flux()},
    "argocd": {"a.yaml": application(source=argo_source())},
    "fleet": {"fleet.yaml": fleet()},
    "helm-controller": {"a.yaml": helm_chart()},
    "helmfile": {"apps.yaml": helmfile()},
    "kustomize": {"kustomization.yaml": helm_charts()},
    "helm": {"Chart.yaml": umbrella()},
    "terraform-or-ansible": {
        "main.tf": 'resource "helm_release" "a" {\n  repository = "https://charts.jetstack.io"\n'
        '  chart      = "cert-manager"\n  version    = "v1.11.0"\n}\n'
    },
}
EACH = pytest.mark.parametrize("deployer", DEPLOYERS, ids=lambda each: each.name)


@EACH
def test_it_gives_the_known_add_on_with_its_windows(repo, deployer):
    write(repo, SAMPLES[deployer.name])
    (name,) = SAMPLES[deployer.name]
    result = upgrade_plan.check(to={"kubernetes": "1.30"})
    assert [(each.rule, each.file) for each in result.findings] == [("outside-window", name)]
    assert name.endswith(".tf") or may_deploy(name, repo.read(name))


@EACH
def test_a_chart_that_the_catalog_lacks_is_listed(repo, deployer):
    write(repo, SAMPLES[deployer.name])
    (name,) = SAMPLES[deployer.name]
    repo.write(name, repo.read(name).replace("cert-manager", "shop"))
    result = upgrade_plan.check(to={"kubernetes": "1.30"})
    assert [(e.code, e.file) for e in result.unassessed if e.file] == [("unknown-chart", name)]


@EACH
def test_no_name_of_a_users_gets_into_a_command(deployer):
    for kind in deployer.kinds:
        for name, namespace in (("a; touch b", "c"), ("a", "$(c)")):
            value = manifest("helm.toolkit.fluxcd.io/v2", kind, name, namespace)
            subject = Subject(Address("a.yaml", 0), kind, value)
            assert deployer.switch(subject, CURRENT_CONTEXT) is None
            assert deployer.release_check(subject, version("1.2.3"), CURRENT_CONTEXT) is None
