"""Overlays move with their base. tests/real holds the same trees to the real kustomize."""

import json
import shutil

import pytest

import upgrade_plan
from migrations.documents.yaml.parse import load
from planner.repository.kustomize.patches import json_patched
from tests.support import PLAN, PROJECT, found, ingress, only
from upgrade_plan import UpgradePlanError

TARGET = "target: {group: extensions, version: v1beta1, kind: Ingress}"
RENAME = '[{"op": "replace", "path": "/spec/backend/serviceName", "value": "canary"}]'
NEW_PATH = "/spec/defaultBackend/service/name"


@pytest.fixture
def base(repo):
    repo.write("base/a.yaml", ingress())
    repo.write("base/kustomization.yaml", "resources: [a.yaml]\n")
    return repo


def overlay(repo, rest, name="prod"):
    repo.write(f"{name}/kustomization.yaml", f"resources: [../base]\n{rest}\n")


def tree(repo, name):
    shutil.copytree(PROJECT / "tests/trees" / name, repo.root, dirs_exist_ok=True)


def test_a_base_and_all_that_is_aimed_at_it_are_one_change(repo):
    tree(repo, "ingress")
    plan = repo.migrate("1.22", "1.21")
    patches = [patch for step in plan.steps for patch in step.patches]
    assert len({patch.change for patch in patches}) == 1
    assert len({patch.file for patch in patches}) == 7
    assert [(f.file, f.status) for f in found(plan, "ingress-api")] == [
        ("base/ingress.yaml", "patched")
    ] * 2
    assert not any(b"v1beta1" in data for data in repo.contents().values())
    assert "name: web  # the same service" in repo.read("fragments/rules.yaml")
    assert json.loads(repo.read("operations/admin.json"))[-1]["path"] == "/spec/defaultBackend"


def test_each_build_keeps_the_selector_that_it_had(repo):
    tree(repo, "workloads")
    repo.migrate("1.16", "1.15")
    assert "selector" not in repo.read("labelled-base/agent.yaml")
    assert load(repo.read("patched/web.yaml"))[0]["spec"]["selector"] == {
        "matchLabels": {"track": "stable"}
    }
    for name, labels in (
        ("common-labels", {"env": "common"}),
        ("pod-labels", {"app": "web", "team": "shop"}),
    ):
        (entry,) = load(repo.read(f"{name}/kustomization.yaml"))[0]["patches"]
        assert entry["target"]["name"] == "web"
        assert load(entry["patch"])[0][0]["value"] == {"matchLabels": labels}


def test_a_fragment_gets_only_the_new_api_version(repo):
    tree(repo, "workloads")
    fragment = "apiVersion: {}\nkind: Deployment\nmetadata: {{name: web}}\nspec: {{replicas: 3}}\n"
    repo.write("patched/web.yaml", fragment.format("extensions/v1beta1"))
    plan = repo.migrate("1.16", "1.15")
    assert repo.read("patched/web.yaml") == fragment.format("apps/v1")
    assert "patched/web.yaml" not in {finding.file for finding in plan.findings}


@pytest.mark.parametrize(
    "holder",
    [
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\n"
        "spec:\n  path: ./apps\n  patches:\n  - %s\n    patch: '%s'\n",
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\nspec:\n"
        "  sources:\n  - path: apps\n    kustomize:\n      patches:\n      - %s\n"
        "        patch: '%s'\n",
    ],
    ids=["Flux", "Argo CD"],
)
def test_a_controllers_inline_patch_follows(repo, holder):
    repo.write("apps/a.yaml", ingress())
    repo.write("sync.yaml", holder % (TARGET, RENAME))
    repo.migrate("1.22", "1.21")
    target = TARGET.replace("extensions", "networking.k8s.io").replace("v1beta1", "v1")
    patch = RENAME.replace("/spec/backend/serviceName", NEW_PATH)
    assert repo.read("sync.yaml") == holder % (target, patch)


def test_a_fleet_overlay_follows(repo):
    repo.write("fleet.yaml", "namespace: shop\n")
    repo.write("web.yaml", ingress())
    repo.write("overlays/prod/web_patch.yaml", RENAME)
    repo.migrate("1.22", "1.21")
    assert NEW_PATH in repo.read("overlays/prod/web_patch.yaml")


def test_vars_and_field_specs_follow(base):
    overlay(
        base,
        "configurations: [specs.yaml]\nvars:\n- name: A\n"
        "  objref: {apiVersion: extensions/v1beta1, kind: Ingress, name: web}\n"
        "  fieldref: {fieldpath: spec.backend.servicePort}",
    )
    base.write("prod/specs.yaml", "varReference: [{kind: Ingress, path: spec/backend/serviceName}]")
    base.migrate("1.22", "1.21")
    var = load(base.read("prod/kustomization.yaml"))[0]["vars"][0]
    assert var["objref"]["apiVersion"] == "networking.k8s.io/v1"
    assert var["fieldref"]["fieldpath"] == "spec.defaultBackend.service.port.number"
    assert NEW_PATH[1:] in base.read("prod/specs.yaml")


@pytest.mark.parametrize(
    ("rest", "files", "cause"),
    [
        (f"patches: [{{{TARGET}, path: gone.json}}]", {}, "gone.json, which was not read"),
        (
            f"patches: [{{{TARGET}, path: p.json}}]",
            {"prod/p.json": '[{"op": "remove", "path": "/spec/tls"}]'},
            "fails on this object",
        ),
        (
            "patches: [{path: p.yaml}]",
            {"prod/p.yaml": ingress() + "sops: {mac: x}\n"},
            "prod/p.yaml is encrypted with SOPS",
        ),
        (
            "patches: [{path: p.yaml}]",
            {"prod/p.yaml": ingress().replace("80", "${PORT}")},
            "servicePort is filled in later",
        ),
        (
            f"patches: [{{{TARGET}, patch: '{RENAME}'}}]",
            {"base/a.yaml": ingress() + "---\n" + ingress("b").replace("80", "${PORT}")},
            "applies to Ingress/web and Ingress/b",
        ),
        (
            "patches: [{target: {version: v1beta1, kind: Ingress}, patch: '[]'}]",
            {
                "base/a.yaml": ingress() + "---\napiVersion: networking.k8s.io/v1\nkind: Ingress\n"
                "metadata: {name: b}\n"
            },
            "would also match Ingress/b",
        ),
    ],
    ids=["unread", "broken", "SOPS", "no equivalent", "shared entry", "wider match"],
)
def test_what_cannot_be_carried_over_is_left_whole_to_a_person(base, rest, files, cause):
    overlay(base, rest)
    for name, text in files.items():
        base.write(name, text)
    before = base.contents()
    plan = base.migrate("1.22", "1.21")
    assert base.contents() == before
    assert cause in next(f for f in found(plan, "ingress-api") if f.object == "Ingress/web").remedy


def test_a_patch_for_a_base_that_is_not_here_is_reported(repo):
    repo.write("kustomization.yaml", f"patches: [{{path: p.yaml}}, {{{TARGET}, patch: '[]'}}]\n")
    repo.write("p.yaml", ingress())
    plan = repo.migrate("1.22", "1.21")
    assert only(plan, "ingress-api").status == "manual"
    assert "extensions/v1beta1 Ingress" in only(plan, "patch-target").message


@pytest.mark.parametrize("path", ["base", "prod"])
def test_naming_one_directory_still_moves_the_whole_tree(base, path):
    for name in ("prod", "test"):
        overlay(base, f"patches: [{{{TARGET}, patch: '{RENAME}'}}]", name)
    base.commit()
    plan = base.plan("1.22", "1.21", paths=path)
    assert sorted(plan.steps[0].files) == [
        "base/a.yaml",
        "prod/kustomization.yaml",
        "test/kustomization.yaml",
    ]


def test_the_component_has_exact_targets_and_the_plan_goes_on_from_it(repo):
    repo.cluster(21)
    repo.write("a.yaml", ingress("shop.web"))
    repo.write("b.yaml", "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: b}\n")
    repo.plan("1.25", out=PLAN)

    out = repo.run("apply", PLAN, "--overlay", "upgrade").stdout
    assert "components: [PATH/TO/upgrade]" in out
    assert repo.read("a.yaml") == ingress("shop.web")
    (entry,) = load(repo.read("upgrade/kustomization.yaml"))[0]["patches"]
    assert entry["target"] == {
        "group": "extensions",
        "version": "v1beta1",
        "kind": "Ingress",
        "name": r"shop\.web",
    }
    upgrade_plan.done(PLAN)
    with pytest.raises(UpgradePlanError, match="Pass --overlay upgrade"):
        upgrade_plan.apply(PLAN)

    later = upgrade_plan.refresh(PLAN).steps[1:]
    assert "a.yaml" not in {file for step in later for file in step.files}
    assert upgrade_plan.apply(PLAN, overlay="upgrade").files == ("cluster.yml",)


def test_taking_the_component_away_undoes_the_step(base):
    base.plan("1.22", "1.21", out=PLAN)
    upgrade_plan.apply(PLAN, overlay="upgrade")
    shutil.rmtree("upgrade")
    assert upgrade_plan.apply(PLAN).files == ("base/a.yaml",)


def test_builds_that_no_target_tells_apart_get_no_component(base):
    overlay(base, "", "test")
    overlay(base, f'patches: [{{{TARGET}, patch: \'[{{"op": "remove", "path": "/spec"}}]\'}}]')
    base.plan("1.22", "1.21", out=PLAN)
    before = base.contents()
    assert (
        "no patch target can tell them apart"
        in base.run("apply", PLAN, "--overlay", "up", code=2).stderr
    )
    assert base.contents() == before


def test_the_component_never_goes_into_another_kustomization(base):
    base.plan("1.22", "1.21", out=PLAN)
    base.write("other/kustomization.yaml", "resources: []\n")
    assert "is not a Component" in base.run("apply", PLAN, "--overlay", "other", code=2).stderr


def manifest(api_version, kind, rest, name="web"):
    return f"apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: {name}}}\n{rest}\n"


def deployment(api_version="extensions/v1beta1", name="web", spec="", pod=""):
    containers = "containers: [{name: c, image: 'k8s.gcr.io/pause:3.1'}]"
    template = f"{{metadata: {{labels: {{app: web}}}}, spec: {{{pod}{containers}}}}}"
    return manifest(api_version, "Deployment", f"spec: {{{spec}template: {template}}}", name)


def json_patch(target, *operations):
    return f"patches: [{{target: {{{target}}}, patch: '{json.dumps(operations)}'}}]"


def replacement(kind, path):
    target = f"{{select: {{kind: {kind}}}, fieldPaths: ['{path}']}}"
    return f"replacements: [{{source: {{kind: ConfigMap}}, targets: [{target}]}}]"


def first_patch(repo):
    return load(load(repo.read("prod/kustomization.yaml"))[0]["patches"][0]["patch"])[0]


SELECTOR = "selector: {matchLabels: {app: web}}, "
PATCHER = manifest("builtin", "PatchTransformer", f"{TARGET}\npatch: '{RENAME}'")


@pytest.mark.parametrize(
    "rest",
    [
        "images: [{name: k8s.gcr.io/pause, newName: k8s.gcr.io/pause, newTag: '9'}]",
        "images: [{name: 'k8s.gcr.io/pause:3.1', newTag: '9'}]",
        "transformers: [{kind: ImageTagTransformer, imageTag: {name: k8s.gcr.io/pause}}]",
    ],
)
def test_each_way_to_name_an_image_follows(base, rest):
    base.write("base/a.yaml", deployment())
    overlay(base, rest)
    base.migrate("1.34", "1.15")
    assert rest.replace("k8s.gcr.io", "registry.k8s.io") in base.read("prod/kustomization.yaml")


@pytest.mark.parametrize(
    ("name", "other"),
    [("k8s.gcr.io/.*", ""), ("k8s.gcr.io/pause", deployment("x.io/v1").replace("Deploy", "Pay"))],
    ids=["pattern", "custom resource"],
)
def test_an_image_stays_where_its_entry_would_lose_a_match(base, name, other):
    base.write("base/a.yaml", f"{deployment()}---\n{other}")
    overlay(base, f"images: [{{name: '{name}', newTag: '9'}}]")
    base.migrate("1.34", "1.15")
    assert not any(b"registry.k8s.io" in data for data in base.contents().values())


def test_a_verb_that_an_overlay_adds_is_granted_in_the_new_group_too(base):
    rules = "rules: [{apiGroups: [extensions], resources: [deployments, ingresses], verbs: [get]}]"
    base.write("base/a.yaml", manifest("rbac.authorization.k8s.io/v1", "Role", rules))
    verb = {"op": "add", "path": "/rules/0/verbs/-", "value": "list"}
    overlay(base, json_patch("kind: Role", verb))
    base.migrate("1.22", "1.15")
    role = json_patched(load(base.read("base/a.yaml"))[0], first_patch(base))
    assert [rule["verbs"] for rule in role["rules"]] == [["get", "list"]] * 3


def test_a_patch_that_removes_a_renamed_key_follows(base):
    pod = "nodeSelector: {beta.kubernetes.io/os: linux}, "
    base.write("base/a.yaml", deployment("apps/v1", spec=SELECTOR, pod=pod))
    path = "/spec/template/spec/nodeSelector/beta.kubernetes.io~1os"
    overlay(base, json_patch("kind: Deployment", {"op": "remove", "path": path}))
    base.migrate("1.22", "1.15")
    assert first_patch(base) == [{"op": "remove", "path": path.replace("beta.", "")}]


def test_a_fragment_with_a_target_serves_objects_of_several_versions(base):
    base.write("base/a.yaml", f"{deployment()}---\n{deployment('apps/v1', 'b', SELECTOR)}")
    overlay(base, "patches: [{path: p.yaml, target: {kind: Deployment}}]")
    base.write("prod/p.yaml", manifest("extensions/v1beta1", "Deployment", "spec: {replicas: 2}"))
    base.migrate("1.16", "1.15")
    assert not any(b"v1beta1" in data for data in base.contents().values())


def test_labels_with_their_own_field_specs_are_in_the_selector(base):
    base.write("base/a.yaml", deployment())
    spec = "{kind: %s, path: spec/template/metadata/labels}"
    entries = (f"{{pairs: {{{k}: x}}, fields: [{spec % k}]}}" for k in ("Deployment", "Job"))
    overlay(base, f"labels: [{', '.join(entries)}]")
    base.migrate("1.16", "1.15")
    assert first_patch(base)[0]["value"] == {"matchLabels": {"app": "web", "Deployment": "x"}}


def test_a_budget_that_gets_its_selector_from_an_overlay_goes_on_protecting(base):
    spec = "spec: {minAvailable: 1, selector: {matchLabels: {}}}"
    base.write("base/a.yaml", manifest("policy/v1beta1", "PodDisruptionBudget", spec))
    overlay(base, "commonLabels: {app: web}")
    base.migrate("1.25", "1.24")
    assert "group: policy" in base.read("prod/kustomization.yaml")
    assert first_patch(base)[0]["value"] == {"matchLabels": {"app": "web"}}


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        (deployment(), replacement("Deployment", "spec.template.metadata.labels.app")),
        (deployment(), "- ../copy\nlabels: [{pairs: {a: b}, includeTemplates: true}]"),
        (ingress().replace("80", "http"), replacement("Ingress", "spec.backend.servicePort")),
        (ingress(), "transformers: [operations.yaml]"),
        (ingress(), f"transformers: [{json.dumps(PATCHER)}]"),
        (ingress(), json_patch("kind: Ingress", {"op": "remove", "path": "/apiVersion"})),
    ],
    ids=["replaced pod label", "renamed copy", "replaced port", "jsonOp", "inline", "no version"],
)
def test_what_a_build_may_not_survive_is_a_blocker(base, text, rest):
    base.write("base/a.yaml", text)
    base.write("copy/kustomization.yaml", "resources: [../base]\nnameSuffix: -b\n")
    base.write("prod/kustomization.yaml", f"resources:\n- ../base\n{rest}\n")
    operations = PATCHER.replace("Patch", "PatchJson6902").replace("patch:", "jsonOp:")
    base.write("prod/operations.yaml", operations)
    plan = base.migrate("1.22", "1.15")
    assert "v1beta1" in base.read("base/a.yaml")
    assert any(f.severity == "blocker" and f.needs_person for f in plan.findings)


def test_an_empty_field_path_is_no_crash(base):
    overlay(base, replacement("Ingress", ""))
    base.migrate("1.22", "1.21")


def test_transformers_in_a_directory_follow(base):
    overlay(base, "transformers: [../shared]")
    base.write("shared/kustomization.yaml", "resources: [p.yaml, .]\n")
    base.write("shared/p.yaml", PATCHER)
    base.migrate("1.22", "1.21")
    assert NEW_PATH in base.read("shared/p.yaml")


def test_a_target_may_name_what_a_transformer_renamed(base):
    base.write("base/kustomization.yaml", "resources: [a.yaml]\ntransformers: [t.yaml]\n")
    prefix = manifest(
        "builtin", "PrefixTransformer", "prefix: a-\nfieldSpecs: [path: metadata/name]"
    )
    base.write(
        "base/t.yaml", f"{prefix}---\nkind: NamespaceTransformer\nmetadata: {{namespace: b}}"
    )
    overlay(base, json_patch("name: a-web, namespace: b", *json.loads(RENAME)))
    base.migrate("1.22", "1.21")
    assert first_patch(base)[0]["path"] == NEW_PATH


def test_the_component_leaves_a_patch_transformer_alone(base):
    overlay(base, "transformers: [p.yaml]")
    base.write("prod/p.yaml", PATCHER)
    base.plan("1.22", "1.21", out=PLAN)
    upgrade_plan.apply(PLAN, all_steps=True, overlay="upgrade")
    assert base.read("prod/p.yaml") == PATCHER


def test_no_component_moves_what_a_var_is_written_into(base):
    overlay(base, "configurations: [specs.yaml]")
    base.write("prod/specs.yaml", "varReference: [{kind: Ingress, path: spec/backend/serviceName}]")
    base.plan("1.22", "1.21", out=PLAN)
    with pytest.raises(UpgradePlanError, match="var or name reference"):
        upgrade_plan.apply(PLAN, all_steps=True, overlay="upgrade")


@pytest.mark.parametrize(
    "rest",
    [
        "images: [{name: nginx, newName: k8s.gcr.io/nginx}]",
        'patches: [{target: {kind: Pod}, patch: \'[{"op": "replace", "path": '
        '"/spec/containers/0/image", "value": "k8s.gcr.io/nginx"}]\'}]',
    ],
    ids=["images", "JSON patch"],
)
def test_a_fault_that_only_an_overlay_brings_in_is_reported_there(base, rest):
    base.write("base/a.yaml", "apiVersion: v1\nkind: Pod\nspec: {containers: [{image: nginx}]}\n")
    overlay(base, rest)
    finding = only(base.migrate("1.25", "1.24"), "frozen-registry")
    assert (finding.file, finding.line, finding.status) == ("prod/kustomization.yaml", 2, "manual")


@pytest.mark.parametrize(
    ("operation", "rule"),
    [
        ({"op": "replace", "path": "/apiVersion", "value": "batch/v1beta1"}, "renamed-api"),
        (
            {
                "op": "add",
                "path": "/metadata/ownerReferences",
                "value": [{"apiVersion": "batch/v1beta1", "kind": "CronJob", "name": "x"}],
            },
            "object-reference",
        ),
    ],
)
def test_an_overlay_can_bring_a_removed_api_into_a_sound_object(base, operation, rule):
    base.write("base/a.yaml", manifest("batch/v1", "CronJob", "spec: {}"))
    overlay(base, json_patch("kind: CronJob", operation))
    finding = only(base.migrate("1.25", "1.24"), rule)
    assert (finding.file, finding.status) == ("prod/kustomization.yaml", "manual")


def test_an_object_that_an_overlay_gives_another_kind_is_judged_as_that(base):
    base.write("base/a.yaml", deployment("apps/v1"))
    changes = {"/apiVersion": "batch/v1", "/kind": "Job"}
    operations = ({"op": "replace", "path": at, "value": new} for at, new in changes.items())
    overlay(base, json_patch("kind: Deployment", *operations))
    assert not found(base.migrate("1.25", "1.24"), "unserved-api")
