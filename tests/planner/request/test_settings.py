import json

import pytest

import upgrade_plan
from tests.support import PLAN, found, ingress, only
from upgrade_plan import UpgradePlanError

FILE = ".upgrade-plan.toml"


def test_versions_come_from_the_settings_unless_they_are_typed(repo):
    repo.write("a.yaml", ingress())
    repo.write(FILE, "from.kubernetes = 1.19\nto.kubernetes = 1.20\n")
    plan = upgrade_plan.plan()
    assert (plan.current["kubernetes"], plan.target["kubernetes"]) == ("1.19", "1.20")
    assert plan.installs[0].evidence[0].file == FILE
    assert repo.plan("1.22", "1.21").current["kubernetes"] == "1.21"


def test_excluded_paths_are_not_read_also_from_a_subdirectory(repo, monkeypatch):
    for name in ("apps/a.yaml", "apps/vendor/b.yaml"):
        repo.write(name, ingress())
    repo.write(FILE, 'exclude = ["apps/vendor/"]\n')
    repo.commit()
    assert only(repo.plan("1.22", "1.21"), "ingress-api").file == "apps/a.yaml"
    monkeypatch.chdir("apps")
    assert only(repo.plan("1.22", "1.21"), "ingress-api").file == "a.yaml"


@pytest.mark.parametrize("scope", ['path = "old/**"', 'object = "Ingress/leg*"'])
def test_an_ignored_finding_is_counted_and_neither_patched_nor_failed_on(repo, scope):
    repo.write("old/a.yaml", ingress("legacy"))
    repo.write(FILE, f'[[ignore]]\nrule = "ingress-api"\nreason = "Goes in May"\n{scope}\n')
    out = repo.run("check", "--to", "1.22").stdout
    assert "no findings" in out and "1 ignored finding" in out
    assert "ingress-api, 1 finding: Goes in May" in out

    repo.write("b.yaml", ingress())
    repo.run("check", "--to", "1.22", code=1)
    plan = repo.plan("1.22", "1.21", out=PLAN)
    assert upgrade_plan.apply(PLAN).files == ("b.yaml",)
    assert {f.file: f.status for f in found(plan, "ingress-api")} == {
        "old/a.yaml": "ignored",
        "b.yaml": "patched",
    }


def test_ignore_on_the_command_line(repo):
    repo.write("a.yaml", ingress())
    done = repo.run("check", "--to", "1.22", "--ignore", "ingress-api", "--format", "json")
    assert [each["status"] for each in json.loads(done.stdout)["findings"]] == ["ignored"]
    assert "Did you mean ingress-api?" in repo.run("check", "--ignore", "ingres-api", code=2).stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("to = \n", "line 1"),
        ("exclud = []\n", "unknown field `exclud`"),
        ('[[ignore]]\nrule = "ingress-api"\n', "missing required field `reason`"),
        ('[[ignore]]\nrule = "nothing"\nreason = "x"\n', "no such rule"),
        ('[clusters.a]\npaths = ["gone"]\n', "names gone"),
        ('to.kubernetes = "1.99"\n', "no such version"),
    ],
)
def test_bad_settings_are_named(repo, text, cause):
    repo.write(FILE, text)
    with pytest.raises(UpgradePlanError) as error:
        upgrade_plan.plan()
    assert FILE in str(error.value)
    assert cause in str(error.value)


def two_clusters(repo, other):
    repo.write("base/a.yaml", ingress())
    repo.write("base/kustomization.yaml", "resources: [a.yaml]\n")
    for name in ("prod", "lab"):
        repo.write(f"{name}/kustomization.yaml", "resources: [../base, own.yaml]\n")
        repo.write(f"{name}/own.yaml", ingress(name))
    repo.write(
        FILE,
        '[clusters.lab]\npaths = ["lab"]\nfrom.kubernetes = "1.21"\nto.kubernetes = "1.22"\n'
        '[clusters.prod]\npaths = ["prod"]\n' + (f'from.kubernetes = "{other}"\n' * bool(other)),
    )


@pytest.mark.parametrize(
    ("other", "objection"),
    [
        ("1.19", None),
        ("1.18", "is on 1.18, while the patched file needs 1.19"),
        (None, "its version is not known"),
    ],
)
def test_a_shared_file_is_patched_only_if_every_cluster_takes_the_result(repo, other, objection):
    two_clusters(repo, other)
    plan = upgrade_plan.plan(cluster="lab")
    own, shared = sorted(found(plan, "ingress-api"), key=lambda f: f.file != "lab/own.yaml")
    assert (plan.cluster.name, own.status) == ("lab", "patched")
    assert shared.status == ("manual" if objection else "patched")
    assert (objection or "") in shared.remedy


def test_several_clusters_need_a_choice_unless_the_path_makes_it(repo):
    two_clusters(repo, "1.19")
    assert "lab and prod. Choose one with --cluster" in repo.run(code=2).stderr
    assert upgrade_plan.plan("lab").cluster.name == "lab"
