"""What a kustomization brings in and we cannot see is never passed over in silence."""

import pytest

import upgrade_plan
from tests.support import found, only

BUDGET = "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: a}\nspec: {}\n"
REPLACEMENT = (
    "{source: {kind: ConfigMap}, targets: [{select: {name: a}, fieldPaths: [apiVersion]}]}"
)
VERSIONS = {"from_": {"kubernetes": "1.24"}, "to": {"kubernetes": "1.25"}}


def build(repo, rest):
    repo.write("base/a.yaml", BUDGET)
    repo.write("base/kustomization.yaml", "resources: [a.yaml]\n")
    repo.write("prod/kustomization.yaml", f"resources:\n- ../base\n{rest}\n")


@pytest.mark.parametrize("run", [upgrade_plan.check, upgrade_plan.plan])
@pytest.mark.parametrize(
    ("rest", "words"),
    [
        ("helmCharts: [{name: shop, version: 1.0.0}]", "chart shop has no chart repository"),
        ("helmChartInflationGenerator: [{chartName: shop}]", "chart shop is not pinned"),
        ("generators: [../base/a.yaml]", "these generators"),
        (f"replacements: [{REPLACEMENT}]", "replacements write"),
        ("patches: [{path: gone.yaml}]", "gone.yaml, which was not read"),
        ("patches: [{path: 'https://example.com/p.yaml'}]", "a patch, which was not read"),
        ("- gone.yaml", "No file or kustomization is at gone.yaml."),
        ("components: [../gone]", "No file or kustomization is at ../gone."),
        ("transformers: [gone.yaml]", "No file or kustomization is at gone.yaml."),
        ("- git@example.com:shop/deploy.git//prod", "from example.com, which"),
        ("- github.com/shop/deploy/prod?ref=main", "from github.com, which"),
        ("bases: [https://example.com/shop/deploy]", "from example.com, which"),
        ("components: [https://example.com/shop/deploy]", "from example.com, which"),
    ],
)
def test_it_is_listed_once_with_its_line(repo, run, rest, words):
    build(repo, rest)
    (gap,) = run(**VERSIONS).unassessed
    assert (gap.file, gap.line) == ("prod/kustomization.yaml", 3)
    assert words in gap.reason


def test_a_transformer_plugin_is_listed(repo):
    build(repo, "transformers: [plugin.yaml]")
    repo.write("prod/plugin.yaml", "apiVersion: example.com/v1\nkind: Sidecar\nmetadata: {name: a}")
    gap = upgrade_plan.check(**VERSIONS).unassessed[0]
    assert (gap.file, gap.reason) == (
        "prod/plugin.yaml",
        "The transformer Sidecar was not run, so its effect was not checked.",
    )


def test_a_build_that_is_followed_whole_has_no_gap(repo):
    build(repo, "configMapGenerator: [{name: a}]\npatches: [{path: p.yaml}]\nnamePrefix: x-")
    repo.write("prod/p.yaml", BUDGET)
    assert upgrade_plan.check(**VERSIONS).unassessed == ()


def test_check_warns_of_a_submodule_that_is_not_checked_out(repo):
    build(repo, "- ../vendor")
    (repo.root / "vendor").mkdir()
    warning = only(upgrade_plan.check(**VERSIONS), "unreadable-file")
    assert (warning.file, warning.line) == ("prod/kustomization.yaml", 3)
    repo.write("vendor/kustomization.yaml", "resources: []\n")
    assert found(upgrade_plan.check(**VERSIONS), "unreadable-file") == []


def test_the_gaps_of_an_overlay_that_was_not_asked_for_are_left_out(repo):
    build(repo, "- gone.yaml\nhelmCharts: [{name: shop}]")
    repo.commit()
    assert upgrade_plan.check("base", **VERSIONS).unassessed == ()


@pytest.mark.parametrize(
    "rest",
    [
        "- https://ops:planted@example.com/shop/deploy?token=planted",
        "- example.com/shop/deploy?ref=main&token=planted",
        """patchesStrategicMerge: ['{"data":{"key":"planted"']""",
        "patches: [{patch: '{data: {key: planted'}]",
        "transformers: ['{kind: PatchTransformer, patch: planted}']",
    ],
)
def test_an_entry_that_is_no_path_is_not_shown(repo, rest):
    build(repo, rest)
    report = repo.run("check", "--from=1.24", "--to=1.25", "--format=json").stdout
    assert "prod/kustomization.yaml" in report
    assert "planted" not in report
