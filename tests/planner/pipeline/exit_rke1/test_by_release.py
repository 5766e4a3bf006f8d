"""What depends on the release that is built."""

import pytest

from tests.planner.pipeline.exit_rke1.built import build
from tests.support import found, ingress, only

NGINX = "rke2-ingress-nginx"
ALLOWED = "ingress: {options: {allow-snippet-annotations: 'true'%s}}"


def test_without_rancher_the_release_is_supported(repo, catalog):
    plan = build(repo).plan
    minor = next(m for m in catalog.rke2.read_at if plan.target["kubernetes"].startswith(f"v{m}."))

    assert (catalog.end_of_life("kubernetes", minor) - catalog.date).days >= 90
    assert not found(plan, "rke2-end-of-life")
    assert f"--to {minor}." in only(build(repo, to="1.30").plan, "rke2-end-of-life").remedy


def test_with_rancher_it_says_why_not_and_the_way_that_it_names_leads_there(repo):
    finding = only(build(repo, start={"rancher": "2.11.3"}).plan, "rke2-end-of-life")

    assert "cannot go past 2.11" in finding.message and "only up to 1.32" in finding.message
    repo.run(*finding.remedy.split("`")[1].split()[1:])


@pytest.mark.parametrize("url", ["", "url: docker.io,", "url: 'https://index.docker.io/v1/',"])
def test_the_docker_hub_login_is_under_each_of_its_names(repo, url):
    built = build(repo, f"private_registries: [{{{url} user: me, password: b}}]", with_secrets=True)
    login = {"auth": {"username": "me", "password": "b"}}
    names = ("docker.io", "registry-1.docker.io", "index.docker.io")

    assert built.read("registries.yaml") == {"configs": dict.fromkeys(names, login)}


@pytest.mark.parametrize("minor", ["1.26", "1.28", "1.32"])
def test_the_class_is_the_default_one_as_in_rke1(repo, minor):
    controller = build(repo, to=minor, running=24).values(NGINX)["controller"]

    assert controller["ingressClassResource"] == {"default": True}


@pytest.mark.parametrize(
    ("minor", "key"), [("1.26", "default"), ("1.28", "enabled"), ("1.32", "default")]
)
def test_a_class_that_is_not_the_default_one(repo, minor, key):
    built = build(repo, "ingress: {default_ingress_class: false}", minor, running=24)
    controller = built.values(NGINX)["controller"]

    assert controller["ingressClassResource"] == {key: False}
    assert controller["extraArgs"] == {"watch-ingress-without-class": "false"}
    assert ("manifests/ingress-class.yaml" in built.paths) is (key == "enabled")


@pytest.mark.parametrize(
    ("config", "release", "lacking"),
    [
        ("", "v1.30.8+rke2r1", ["allowSnippetAnnotations"]),
        ("", "v1.30.9+rke2r1", ["allowSnippetAnnotations", "annotations-risk-level"]),
        (ALLOWED % "", "v1.30.8+rke2r1", []),
        (ALLOWED % "", "v1.30.9+rke2r1", ["annotations-risk-level"]),
        (ALLOWED % ", annotations-risk-level: Critical", "v1.30.9+rke2r1", []),
    ],
)
def test_snippets_are_judged_by_the_chart_of_the_release(repo, config, release, lacking):
    repo.write("a.yaml", ingress("a\n  annotations: {nginx.ingress.kubernetes.io/auth-snippet: x}"))
    built = build(repo, config, release)
    remedies = "".join(f.remedy for f in built.plan.findings if "this Ingress" in f.message)
    controller = built.values(NGINX)["controller"]

    assert built.said("refuses this Ingress") == ["blocker"] * bool(lacking)
    assert [
        k for k in ("allowSnippetAnnotations", "annotations-risk-level") if k in remedies
    ] == lacking
    assert controller.get("allowSnippetAnnotations", False) is bool(config)
    assert "allow-snippet-annotations" not in controller.get("config", {})
