"""A SARIF fix gives the file that the patch gives."""

import json
from urllib.parse import unquote

import pytest

import upgrade_plan
from compat.records import replace
from planner.output import sarif_fixes
from planner.output.formats import print_result
from planner.pipeline.ask import ask
from planner.pipeline.check import make_check
from planner.request.options import Options
from tests.branches import OLD_JOB, branch_off, k3s
from tests.support import PLAN, ingress

FLOW = (
    "# café 🚀\napiVersion: extensions/v1beta1\nkind: Ingress\nmetadata: {name: web}\n"
    "spec: {rules: [{host: 🚀.example.com, http: {paths: [{path: /, backend: "
    "{serviceName: web, servicePort: 80}}]}}]}"
)


@pytest.fixture
def run(repo, capsys):
    def sarif(to):
        asked = replace(ask(Options(to={"kubernetes": to})), with_patches=True)
        result = make_check(asked)
        print_result(result.plan, "sarif", asked.root, fail_on="never", patches=result.patches)
        return json.loads(capsys.readouterr().out)["runs"][0]

    return sarif


def fixed(repo, result):
    """By file, the text with the fix."""
    (fix,), files = result["fixes"], {}
    for change in fix["artifactChanges"]:
        file = unquote(change["artifactLocation"]["uri"])
        text = repo.read(file).removeprefix("\ufeff")
        for each in change["replacements"]:
            lines, region = text.split("\n"), each["deletedRegion"]
            start, end = (
                sum(len(line) + 1 for line in lines[: region[f"{side}Line"] - 1])
                + (region[f"{side}Column"] - 1)
                for side in ("start", "end")
            )
            text = text[:start] + each["insertedContent"]["text"] + text[end:]
        files[file] = text
    return files


@pytest.mark.parametrize(
    "text",
    [
        ingress(),
        FLOW,
        "\ufeff" + ingress().replace("\n", "\r\n"),
        f"a: 1\n---\n{ingress()}---\nb: 2",
    ],
    ids=["block", "flow", "windows", "documents"],
)
def test_the_fix_gives_what_the_patch_gives(repo, run, text):
    repo.write("my apps/a.yaml", text.encode())
    (result,) = (each for each in run("1.22")["results"] if each["ruleId"] == "ingress-api")
    files = fixed(repo, result)
    repo.plan("1.22", "1.21", out=PLAN)
    upgrade_plan.apply(PLAN, all_steps=True)
    assert files == {"my apps/a.yaml": repo.read("my apps/a.yaml").removeprefix("\ufeff")}
    assert "networking.k8s.io/v1\n" in files["my apps/a.yaml"].replace("\r", "")


def test_a_secret_beside_the_edit_is_not_repeated(repo, run):
    secret = "metadata: {name: a, annotations: {password: planted-secret}}"
    repo.write("a.yaml", f"{{apiVersion: batch/v1beta1, kind: CronJob, {secret}}}\n")
    log = run("1.25")
    assert "batch/v1, " in fixed(repo, log["results"][0])["a.yaml"]
    assert "planted" not in json.dumps(log)


def test_a_fix_that_would_copy_a_secret_is_left_out(repo, run):
    template = (
        "{metadata: {labels: {token: planted-secret}}, spec: {containers: [{name: a, image: a}]}}"
    )
    repo.write(
        "a.yaml",
        "apiVersion: extensions/v1beta1\nkind: Deployment\nmetadata: {name: a}\n"
        f"spec:\n  template: {template}\n",
    )
    log = run("1.16")
    patched = [each for each in log["results"] if each["properties"]["status"] == "patched"]
    assert ["fixes" in each for each in patched] == [False]
    assert "planted" not in json.dumps(log)


def test_past_the_limit_results_have_no_fix(repo, run, monkeypatch):
    monkeypatch.setattr(sarif_fixes, "MOST_CHARACTERS", 10)
    repo.write("a.yaml", "---\n".join(OLD_JOB % name for name in "ab"))
    log = run("1.25")
    assert ["fixes" in each for each in log["results"]] == [True, False]
    assert "too many" in json.dumps(log["invocations"])


def test_a_branch_gets_the_fixes_of_its_new_findings(repo):
    branch_off(repo, {"plan.yaml": k3s("v1.30.4+k3s1"), "a.yaml": OLD_JOB % "old"})
    repo.write("a.yaml", f"{OLD_JOB % 'old'}---\n{OLD_JOB % 'new'}")
    log = json.loads(repo.run("check", "--base", "main", "--format", "sarif", code=1).stdout)
    (result,) = log["runs"][0]["results"]
    converted = (OLD_JOB % "new").replace("v1beta1", "v1")
    assert fixed(repo, result) == {"a.yaml": f"{OLD_JOB % 'old'}---\n{converted}"}
