"""RKE1's role label is patched or named wherever it stands."""

from textwrap import indent

import pytest

import upgrade_plan
from migrations.kubernetes.pods import CONTROL_PLANE_ROLE as NEW
from migrations.kubernetes.pods import RKE1_ROLE as OLD
from tests.planner.pipeline.exit_rke1.built import build
from tests.support import PLAN, found

RULE = "controlplane-role"
VALUES = f"""\
root: planted
worker:
  nodeSelector:
    {OLD}: "true"  # on the servers
  tolerations:
    - {{key: {OLD}, operator: Exists}}
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
        - matchExpressions: [{{key: {OLD}, operator: DoesNotExist}}]
"""
ESCAPED = OLD.replace(".", "\\.")
POINTED = OLD.replace("/", "~1")


def obj(api, kind, rest):
    return f"apiVersion: {api}\nkind: {kind}\nmetadata: {{name: a, namespace: a}}\n{rest}"


def release(rest):
    return obj("helm.toolkit.fluxcd.io/v2", "HelmRelease", f"spec:\n  {rest}")


def application(rest):
    return obj("argoproj.io/v1alpha1", "Application", f"spec:\n  source:\n    helm:\n      {rest}")


def chart(rest):
    return obj("helm.cattle.io/v1", "HelmChart", f"spec:\n  chart: shop\n  {rest}")


def moved(repo, **options):
    built = build(repo)
    upgrade_plan.apply(PLAN, all_steps=True, **options)
    return built, [(each.status, each.severity) for each in found(built.plan, RULE)]


@pytest.mark.parametrize(
    ("file", "head"),
    [
        ("a.yaml", release("values:\n")),
        ("a.yaml", application("valuesObject:\n")),
        ("a.yaml", application("values: |\n")),
        ("a.yaml", chart("valuesContent: |-\n")),
        ("a.yaml", obj("v1", "ConfigMap", "data:\n  values.yaml: |\n")),
        ("a.yaml", obj("example.com/v1", "Database", "spec:\n")),
        ("app/fleet.yaml", "helm:\n  chart: shop\n  values:\n"),
        ("app/kustomization.yaml", "helmCharts:\n  - name: shop\n    valuesInline:\n"),
    ],
)
def test_kubernetes_own_shapes_are_patched_anywhere(repo, file, head):
    text = head + indent(VALUES, " " * 8)
    repo.write(file, text)
    built, findings = moved(repo)

    assert findings == [("patched", "blocker")]
    assert repo.read(file) == text.replace(OLD, NEW)
    assert "planted" not in built.everything
    assert not found(upgrade_plan.exit(), RULE)


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        (
            application(f"parameters: [{{name: 'nodeSelector.{ESCAPED}', value: 'true'}}]"),
            "blocker",
        ),
        (application(f"parameters: [{{name: 'tolerations[0].key', value: {OLD}}}]"), "warning"),
        (chart(f"set: {{'nodeSelector.{ESCAPED}': 'true'}}"), "blocker"),
        (chart(f"valuesContent: |\n    {{{{ if a }}}}\n    nodeSelector: {{{OLD}: a}}"), "blocker"),
        (release(f"values: {{args: [--node-selector={OLD}=true]}}"), "blocker"),
        (release(f"values: {{placement: {{{OLD}: 'true'}}}}"), "warning"),
        (release(f"values: {{nodeSelector: {{{OLD}: null}}}}"), "warning"),
        (release(f"values: {{nodeSelector: {{{OLD}: a, {NEW}: b}}}}"), "blocker"),
        (
            release(
                "postRenderers:\n    - kustomize:\n        patches:\n"
                "          - target: {kind: Deployment, name: b}\n            patch: |\n"
                f"              - {{op: add, path: /spec/nodeSelector/{POINTED}}}\n"
            ),
            "blocker",
        ),
    ],
)
def test_any_other_mention_is_named_and_left(repo, text, severity):
    repo.write("a.yaml", text)

    assert moved(repo)[1] == [("manual", severity)]
    assert repo.read("a.yaml") == text


@pytest.mark.parametrize(
    "text",
    [
        f"apiVersion: v1\nkind: Node\nmetadata: {{name: a, labels: {{{OLD}: 'true'}}}}\n",
        obj("example.com/v1", "Database", f"status: {{nodeSelector: {{{OLD}: 'true'}}}}"),
        release(f"values: {{nodeSelector: {{{OLD}-pool: a}}, role: controlplane}}"),
        release(f"values: {{tolerations: [{{key: {OLD}}}, {{key: {NEW}}}]}}"),
        chart(f"valuesContent: |\n    a: b  # was on {OLD}\n"),
    ],
)
def test_what_places_no_pod_by_it_is_passed_over(repo, text):
    repo.write("a.yaml", text)

    assert moved(repo)[1] == []


def test_on_a_running_rke2_cluster_values_tolerate_both_taints(repo):
    text = chart(f"valuesContent: |\n    tolerations:\n      - key: {OLD}\n")
    repo.write("a.yaml", text)
    repo.migrate("v1.32.13+rke2r2", "v1.31.14+rke2r2")

    assert repo.read("a.yaml") == f"{text}      - key: {NEW}\n"


def test_values_in_an_addons_text_are_named(repo):
    addons = indent(chart("valuesContent: |\n" + indent(VALUES, "    ")), "  ")
    (finding,) = found(build(repo, f"addons: |\n{addons}").plan, RULE)

    assert (finding.status, finding.file, finding.object) == (
        "manual",
        "cluster.yml",
        "HelmChart/a",
    )


@pytest.mark.parametrize(
    "patch",
    [
        "patch: |\n" + indent(release(f"values: {{nodeSelector: {{{OLD}: 'false'}}}}"), "      "),
        "target: {kind: HelmRelease, name: a}\n    patch: |\n"
        f"      - {{op: replace, path: '/spec/values/nodeSelector/{POINTED}', value: b}}",
    ],
)
def test_an_overlay_goes_along_with_its_base(repo, patch):
    files = {
        "base/a.yaml": release(f"values: {{nodeSelector: {{{OLD}: 'true'}}}}\n"),
        "base/kustomization.yaml": "resources: [a.yaml]\n",
        "prod/kustomization.yaml": f"resources: [../base]\npatches:\n  - {patch}\n",
    }
    for name, text in files.items():
        repo.write(name, text)

    assert {status for status, _ in moved(repo)[1]} == {"patched"}
    assert {name: repo.read(name) for name in files} == {
        name: text.replace("controlplane", "control-plane") for name, text in files.items()
    }


def test_a_component_takes_the_patch_to_values_in_a_text(repo):
    text = chart(f"valuesContent: |\n    nodeSelector: {{{OLD}: 'true'}}\n")
    repo.write("app/a.yaml", text)
    repo.write("app/kustomization.yaml", "resources: [a.yaml]\n")
    moved(repo, overlay="rke2")

    assert repo.read("app/a.yaml") == text
    assert any(NEW in path.read_text() for path in (repo.root / "rke2").rglob("*.json"))
