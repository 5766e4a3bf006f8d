"""Custom resources on an API version that their add-on does not serve."""

import pytest

import upgrade_plan
from migrations.documents.yaml.parse import load
from migrations.subjects import field_of
from migrations.validation_rules import is_sure_to_hold
from tests.support import found, only

API, REFERENCE = "custom-resource-api", "custom-resource-reference"
HELM, SYNC = "helm.toolkit.fluxcd.io", "kustomize.toolkit.fluxcd.io"
SOURCE, SECRETS = "source.toolkit.fluxcd.io", "external-secrets.io"
GATEWAY = "gateway.networking.k8s.io"
CHART = "interval: 1h, chart: {spec: {chart: shop, sourceRef: {kind: HelmRepository, name: a}}}"


def resource(api_version, kind, spec="", name="shop"):
    return (
        f"apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: {name}}}\nspec: {{{spec}}}\n"
    )


def flux(tag, namespace="flux-system"):
    containers = f"containers: [{{name: a, image: 'ghcr.io/fluxcd/source-controller:{tag}'}}]"
    name = f"source-controller, namespace: {namespace}"
    return resource("apps/v1", "Deployment", f"template: {{spec: {{{containers}}}}}", name)


def check(addon=None, release=None, **options):
    return upgrade_plan.check(
        from_={"kubernetes": "1.33"} | ({addon: release} if addon else {}), **options
    )


def move(repo, addon, old, new):
    return repo.migrate({addon: new}, {addon: old, "kubernetes": "1.33"})


def listing(plan):
    return " ".join(each.reason for each in plan.unassessed if each.code == "custom-resources")


def step_of(plan, finding):
    return plan.steps[finding.step - 1]


@pytest.mark.parametrize(
    ("addon", "last", "gone", "api_version", "kind"),
    [
        ("flux", "2.6.4", "2.7.0", f"{HELM}/v2beta1", "HelmRelease"),
        ("flux", "2.8.8", "2.9.0", "image.toolkit.fluxcd.io/v1beta2", "ImagePolicy"),
        ("external-secrets", "0.16.2", "0.17.0", f"{SECRETS}/v1beta1", "SecretStore"),
        ("gateway-api", "0.7.1", "0.8.0", f"{GATEWAY}/v1alpha2", "HTTPRoute"),
        ("istio", "1.7.8", "1.8.0", "config.istio.io/v1alpha2", "handler"),
        ("kyverno", "1.11.5", "1.12.0", "kyverno.io/v2alpha1", "PolicyException"),
        ("longhorn", "1.8.2", "1.9.0", "longhorn.io/v1beta1", "RecurringJob"),
        ("metallb", "0.13.12", "0.14.9", "metallb.io/v1beta1", "AddressPool"),
        ("traefik", "2.11.2", "3.5.3", "traefik.containo.us/v1alpha1", "TLSOption"),
        ("velero", "1.9.7", "1.10.0", "velero.io/v1", "ResticRepository"),
    ],
)
def test_it_is_a_blocker_from_the_release_that_drops_it(repo, addon, last, gone, api_version, kind):
    repo.write("a.yaml", "# ours\n" + resource(api_version, kind))
    before, after = check(addon, last), check(addon, gone)
    assert not found(before, API)
    finding = only(after, API)
    assert (finding.severity, finding.file, finding.line) == ("blocker", "a.yaml", 2)
    assert f"{api_version} {kind}" in finding.message
    assert not listing(before) + listing(after)


@pytest.mark.parametrize(
    "text",
    [
        resource(f"{HELM}/v2", "HelmRelease", CHART),
        resource("helm.fluxcd.io/v1", "HelmRelease"),
        resource(f"not{HELM.replace('fluxcd', 'notfluxcd')}/v2beta1", "HelmRelease"),
        resource(f"{HELM}/${{VERSION}}", "HelmRelease"),
        "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: []\n",
        resource(
            f"{SYNC}/v1",
            "Kustomization",
            f"healthChecks: [{{apiVersion: {HELM}/v2, kind: HelmRelease}}]",
        ),
        resource("v1", "ConfigMap", f"note: {HELM}/v2beta1 is gone"),
    ],
)
def test_a_near_miss_is_left_alone(repo, text):
    repo.write("a.yaml", text)
    plan = check("flux", "2.9.4")
    assert not found(plan, API) + found(plan, REFERENCE)


def test_what_the_old_release_serves_goes_out_in_a_step_ahead_of_it(repo):
    repo.write("a.yaml", resource(f"{HELM}/v2beta1", "HelmRelease", CHART))
    plan = move(repo, "flux", "2.6.4", "2.7.5")
    assert [step.id for step in plan.steps] == ["prepare-flux-v2.7.5", "flux-v2.7.5"]
    assert (only(plan, API).step, plan.steps[0].state["flux"]) == (1, "v2.6.4")
    assert repo.read("a.yaml") == resource(f"{HELM}/v2", "HelmRelease", CHART)


def test_what_needs_the_new_release_lands_with_it(repo):
    repo.write("a.yaml", resource("kyverno.io/v2alpha1", "CleanupPolicy", "schedule: '* * * * *'"))
    plan = move(repo, "kyverno", "1.10.7", "1.12.7")
    assert step_of(plan, only(plan, API)).state["kyverno"] >= "v1.11"
    assert load(repo.read("a.yaml"))[0]["apiVersion"] in ("kyverno.io/v2", "kyverno.io/v2beta1")


def test_each_conversion_of_a_long_route_is_served_when_it_lands(repo):
    spec = "dataFrom: [{key: db, version: '2'}]"
    repo.write("a.yaml", resource(f"{SECRETS}/v1alpha1", "ExternalSecret", spec))
    plan = move(repo, "external-secrets", "0.15.1", "0.17.0")
    assert [(step_of(plan, f).state["external-secrets"], f.remedy) for f in found(plan, API)] == [
        ("v0.15.1", f"Use {SECRETS}/v1beta1."),
        ("v0.16.2", f"Use {SECRETS}/v1."),
    ]
    result = load(repo.read("a.yaml"))[0]
    assert result["spec"] == {"dataFrom": [{"extract": {"key": "db", "version": "2"}}]}


@pytest.mark.parametrize(
    ("old", "kind", "before", "after"),
    [
        (f"{SYNC}/v1beta2", "Kustomization", "prune: true, validation: client", {"prune": True}),
        (f"{SOURCE}/v1beta2", "GitRepository", "url: a, gitImplementation: libgit2", {"url": "a"}),
        (
            f"{SOURCE}/v1beta2",
            "HelmChart",
            "valuesFile: a, valuesFiles: [b]",
            {"valuesFiles": ["a", "b"]},
        ),
        (
            f"{SOURCE}/v1beta1",
            "HelmRepository",
            "interval: 1h",
            {"interval": "1h", "timeout": "60s"},
        ),
    ],
)
def test_fields_are_carried_over(repo, old, kind, before, after):
    repo.write("a.yaml", resource(old, kind, before))
    move(repo, "flux", "2.6.4", "2.8.8")
    (result,) = load(repo.read("a.yaml"))
    assert (result["apiVersion"].partition("/")[2], result["spec"]) == ("v1", after)


@pytest.mark.parametrize(
    ("addon", "release", "old", "kind", "spec", "named"),
    [
        (
            "flux",
            "2.8.8",
            f"{SYNC}/v1beta2",
            "Kustomization",
            "patchesJson6902: [{}]",
            "spec.patchesJson6902 is replaced by spec.patches",
        ),
        (
            "flux",
            "2.8.8",
            f"{SYNC}/v1beta1",
            "Kustomization",
            "interval: planted",
            "spec.interval has to match",
        ),
        (
            "flux",
            "2.8.8",
            f"{SYNC}/v1beta1",
            "Kustomization",
            "wait: true",
            "spec.wait is not a field of the old",
        ),
        (
            "flux",
            "2.8.8",
            f"{SOURCE}/v1beta1",
            "GitRepository",
            "verify: {mode: head}",
            "spec.verify.secretRef is required",
        ),
        (
            "flux",
            "2.8.8",
            f"{HELM}/v2beta1",
            "HelmRelease",
            "interval: 1h",
            "has to meet the rule",
        ),
        (
            "flux",
            "2.8.8",
            f"{HELM}/v2beta1",
            "HelmRelease",
            f"{CHART}, serviceAccountName: ''",
            "minLength 1",
        ),
        (
            "longhorn",
            "1.9.2",
            "longhorn.io/v1beta1",
            "RecurringJob",
            "retain: planted",
            "spec.retain has to be of type integer",
        ),
        (
            "longhorn",
            "1.9.2",
            "longhorn.io/v1beta1",
            "RecurringJob",
            "keep: 1",
            "spec cannot have keep",
        ),
        (
            "external-secrets",
            "0.17.0",
            f"{SECRETS}/v1alpha1",
            "ExternalSecret",
            "target: {template: {}}",
            "engineVersion has to be v2",
        ),
        ("metallb", "0.15.3", "metallb.io/v1beta1", "AddressPool", "", "IPAddressPool"),
    ],
)
def test_the_rest_is_handed_over_by_name(repo, addon, release, old, kind, spec, named):
    repo.write("a.yaml", resource(old, kind, spec))
    finding = only(check(addon, release), API)
    assert (finding.severity, finding.status) == ("blocker", "manual")
    assert named in finding.message + finding.remedy
    assert "planted" not in finding.message


def test_work_for_a_person_blocks_the_step_that_drops_the_version(repo):
    repo.write("a.yaml", resource(f"{SYNC}/v1beta2", "Kustomization", "patchesJson6902: [{}]"))
    plan = repo.plan({"flux": "2.9.4"}, {"flux": "2.6.4", "kubernetes": "1.33"})
    step = step_of(plan, only(plan, API))
    assert [(m.from_ < "v2.8", m.to >= "v2.8") for m in step.moves] == [(True, True)]


def test_another_group_is_a_new_object(repo):
    repo.write("a.yaml", resource("traefik.containo.us/v1alpha1", "Middleware", "compress: {}"))
    plan = move(repo, "traefik", "2.11.2", "3.0.4")
    assert repo.read("a.yaml") == resource("traefik.io/v1alpha1", "Middleware", "compress: {}")
    assert [p.effect for s in plan.steps for p in s.patches if p.rule == API] == ["recreate"]
    assert "delete the old one" in only(plan, API).remedy


def test_overlays_and_references_follow(repo):
    old = f"{HELM}/v2beta2"
    checks = f"healthChecks: [{{apiVersion: {old}, kind: HelmRelease, name: shop}}]"
    repo.write("base/a.yaml", resource(old, "HelmRelease", CHART))
    repo.write("base/kustomization.yaml", "resources: [a.yaml]\n")
    repo.write("prod/slow.yaml", resource(old, "HelmRelease", "interval: 2h"))
    repo.write(
        "prod/kustomization.yaml",
        f"""
        resources: [../base]
        patches:
          - path: slow.yaml
          - target: {{group: {HELM}, version: v2beta2, kind: HelmRelease}}
            patch: '[{{"op": "add", "path": "/spec/suspend", "value": true}}]'
        """,
    )
    repo.write("sync.yaml", resource(f"{SYNC}/v1", "Kustomization", f"path: ./prod, {checks}"))
    plan = move(repo, "flux", "2.7.5", "2.8.8")
    assert not [path for path, text in repo.contents().items() if b"v2beta2" in text]
    assert "version: v2," in repo.read("prod/kustomization.yaml")
    assert (only(plan, API).step, only(plan, REFERENCE).step) == (1, 1)


def test_an_overlay_that_adds_a_removed_field_holds_the_patch_back(repo):
    old = f"{SYNC}/v1beta2"
    repo.write("base/a.yaml", text := resource(old, "Kustomization", "prune: true"))
    repo.write("base/kustomization.yaml", "resources: [a.yaml]\n")
    repo.write("prod/more.yaml", resource(old, "Kustomization", "patchesJson6902: [{}]"))
    repo.write("prod/kustomization.yaml", "resources: [../base]\npatches: [{path: more.yaml}]\n")
    plan = move(repo, "flux", "2.7.5", "2.8.8")
    assert repo.read("base/a.yaml") == text
    assert "patchesJson6902" in only(plan, API).remedy


def test_a_receiver_needs_the_version_that_it_names(repo):
    resources = f"resources: [{{apiVersion: {SOURCE}/v1beta2, kind: GitRepository, name: a}}]"
    repo.write("a.yaml", resource("notification.toolkit.fluxcd.io/v1", "Receiver", resources))
    finding = only(check("flux", "2.8.8"), REFERENCE)
    assert (finding.severity, finding.status) == ("blocker", "patched")


def test_an_object_in_a_charts_values_and_an_idle_target_are_named(repo):
    inner = f"{{apiVersion: {SECRETS}/v1beta1, kind: ExternalSecret, metadata: {{name: a}}}}"
    repo.write(
        "a.yaml", resource(f"{HELM}/v2", "HelmRelease", f"{CHART}, values: {{x: [{inner}]}}")
    )
    repo.write(
        "b/kustomization.yaml",
        f"""
        resources: [https://example.com/all.yaml]
        patches:
          - target: {{group: {SECRETS}, version: v1beta1, kind: SecretStore}}
            patch: '[{{"op": "remove", "path": "/spec/controller"}}]'
        """,
    )
    findings = found(check("external-secrets", "0.17.0"), REFERENCE)
    assert sorted((f.file, f.severity, f.status) for f in findings) == [
        ("a.yaml", "blocker", "manual"),
        ("b/kustomization.yaml", "warning", "manual"),
    ]


def test_a_removed_version_in_other_text_is_listed(repo):
    old = f"{HELM}/v2beta1"
    repo.write("main.tf", f'# {old}\nmanifest = {{\n  apiVersion = "{old}"\n}}\n')
    repo.write("policy.yaml", resource("kyverno.io/v1", "Policy", f"kinds: [{old}/HelmRelease]"))
    repo.write("a.yaml", resource(old, "HelmRelease", CHART))
    repo.write("README.md", old)

    def left(plan):
        return sorted((e.file, e.line) for e in plan.unassessed if e.code == "leftover-api")

    assert left(check("flux", "2.7.5")) == [("main.tf", 3), ("policy.yaml", 4)]
    assert left(check("flux", "2.6.4")) == []


def test_a_version_that_is_yet_to_come(repo):
    repo.write("a.yaml", resource(f"{SECRETS}/v1", "ExternalSecret"))
    finding = only(check("external-secrets", "0.15.1"), API)
    assert (finding.severity, finding.status) == ("blocker", "manual")
    assert "comes with 0.16" in finding.message
    start = {"external-secrets": "0.14.4", "kubernetes": "1.32"}
    assert only(repo.plan({"external-secrets": "0.16.2"}, start), API).severity == "warning"

    spec = (
        f"group: {SECRETS}, names: {{kind: ExternalSecret}}, versions: [{{name: v1, served: true}}]"
    )
    repo.write("crd.yaml", resource("apiextensions.k8s.io/v1", "CustomResourceDefinition", spec))
    assert not found(check("external-secrets", "0.15.1"), API)


def test_cert_managers_own_rules_are_not_repeated(repo):
    repo.write("a.yaml", resource("cert-manager.io/v1alpha2", "Certificate"))
    plan = check("cert-manager", "1.19.6")
    assert [f.rule for f in plan.findings if f.file == "a.yaml"] == ["cert-manager-api"]


def test_without_an_install_nothing_is_guessed(repo):
    repo.write("a.yaml", resource(f"{HELM}/v2beta1", "HelmRelease", CHART))
    repo.write("b.yaml", resource("kyverno.io/v1", "ClusterPolicy"))
    plan = check()
    assert not found(plan, API)
    assert "flux 2.7 and later do not serve that API, and the version of" in listing(plan)
    assert "were not checked: ClusterPolicy" in listing(plan)


@pytest.mark.parametrize(
    ("addon", "release", "api_version", "kind", "reason"),
    [
        ("flux", "2.99.0", f"{HELM}/v3", "HelmRelease", "not those of 2.99.0"),
        ("flux", "0.20.0", f"{HELM}/v2alpha1", "HelmRelease", "not those of 0.20.0"),
        ("gateway-api", "1.3.0", f"{GATEWAY}/v1alpha2", "TCPRoute", "the experimental channel"),
        ("istio", "1.24.6", "install.istio.io/v1alpha1", "IstioOperator", "IstioOperator"),
    ],
)
def test_what_cannot_be_judged_stays_listed(repo, addon, release, api_version, kind, reason):
    repo.write("a.yaml", resource(api_version, kind))
    plan = check(addon, release)
    assert not found(plan, API)
    assert reason in listing(plan)


def test_installs_that_disagree_give_a_warning_and_no_version_that_one_lacks(repo):
    repo.write("new.yaml", flux("v1.7.2", "new"))
    repo.write("old.yaml", flux("v1.1.2", "old"))
    repo.write("a.yaml", resource(f"{HELM}/v2beta1", "HelmRelease", CHART))
    finding = only(check(), API)
    assert (finding.severity, finding.status) == ("warning", "manual")


def test_one_installs_step_writes_what_the_other_serves_too(repo):
    repo.write("new.yaml", flux("v1.6.2", "new"))
    repo.write("old.yaml", flux("v1.2.4", "old"))
    repo.write("a.yaml", resource(f"{HELM}/v2beta1", "HelmRelease", CHART))
    plan = repo.plan({"flux": "2.7"}, "1.33")
    assert only(plan, API).remedy == f"Use {HELM}/v2beta2."


def test_a_chart_value_that_keeps_it_served_makes_it_a_warning(repo):
    chart = CHART.replace("shop", "external-secrets, version: 2.0.1")
    values = "values: {crds: {unsafeServeV1Beta1: true}}"
    repo.write("eso.yaml", resource(f"{HELM}/v2", "HelmRelease", f"{chart}, {values}"))
    repo.write("a.yaml", resource(f"{SECRETS}/v1beta1", "ExternalSecret"))
    assert only(check(), API).severity == "warning"


def test_the_gateway_api_is_known_by_its_address_which_moves(repo):
    address = (
        "https://github.com/kubernetes-sigs/gateway-api/releases/download/{}/standard-install.yaml"
    )
    repo.write("kustomization.yaml", f"resources: [{address.format('v1.2.1')}]\n")
    plan = repo.plan({"gateway-api": "1.4"}, "1.33", out="../plan")
    upgrade_plan.apply("../plan", all_steps=True)
    assert address.format("v1.4.1") in repo.read("kustomization.yaml")
    checks = [c.run for c in plan.steps[-1].commands if c.phase == "verify"]
    assert any("bundle-version" in text and "v1[.]4[.]1" in text for text in checks)


def test_the_gateway_api_is_known_by_its_crds_which_a_person_replaces(repo):
    name = f"a, annotations: {{{GATEWAY}/bundle-version: v1.2.1}}"
    crd = resource("apiextensions.k8s.io/v1", "CustomResourceDefinition", name=name)
    repo.write("crds.yaml", f"{crd}---\n{crd}")
    plan = repo.plan({"gateway-api": "1.4"}, "1.33")
    assert plan.current["gateway-api"] == "v1.2.1"
    assert "Replace it" in only(plan, "pinned-version").remedy
    assert not [patch for step in plan.steps for patch in step.patches]


@pytest.mark.parametrize(
    ("rule", "holds"),
    [
        ("has(self.a) && !has(self.b)", True),
        ("!has(self.a) || self.a == 'x && y'", False),
        ("self.a != 'y' || size(self.c) > 0", True),
        ("self.a == 'y' || size(self.c) > 0", False),
        ("!(self.b == 'y')", False),
        ("has(self.a) ? true : false", False),
    ],
)
def test_a_validation_rule_holds_only_where_that_is_sure(rule, holds):
    assert is_sure_to_hold(rule, field_of({"a": "x"})) is holds


def test_a_refresh_after_the_step_ahead_converts_what_was_added_since(repo):
    repo.write("a.yaml", resource(f"{HELM}/v2beta1", "HelmRelease", CHART))
    repo.plan({"flux": "2.7.5"}, {"flux": "2.6.4", "kubernetes": "1.33"}, out="../plan")
    repo.run("apply", "../plan")
    repo.run("done", "../plan")
    repo.write("b.yaml", resource(f"{HELM}/v2beta1", "HelmRelease", CHART, name="late"))
    repo.run("refresh", "../plan")
    repo.run("apply", "../plan")
    assert "v2beta1" not in repo.read("a.yaml") + repo.read("b.yaml")
