"""What a pipeline uses: formats, standard input, the hook, the action and completion."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from migrations.documents.yaml.parse import load
from tests.support import PROJECT, ingress

HOSTILE = json.dumps("a`<img src=x>[b](//c) @d *e* \x1b[31m 100%\n::error::f")
BIN = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def check(repo, format_, *more):
    return repo.run("check", "--to", "1.22", "--format", format_, *more, code=1).stdout


def test_sarif_has_help_and_places_from_the_top_of_the_repository(repo, monkeypatch):
    repo.write("infra/my apps/a.yaml", "# First.\n" + ingress())
    repo.commit()
    monkeypatch.chdir("infra")
    (run,) = json.loads(check(repo, "sarif"))["runs"]
    (result,), (rule,) = run["results"], run["tool"]["driver"]["rules"]
    assert (result["ruleId"], result["level"]) == (rule["id"], "error")
    assert "pathType" in rule["help"]["text"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "infra/my%20apps/a.yaml"},
        "region": {"startLine": 2, "startColumn": 1, "endLine": 2, "endColumn": 31},
    }


def test_every_sarif_result_of_a_plan_has_a_place(repo):
    repo.cluster(20)
    (run,) = json.loads(repo.run("--format", "sarif").stdout)["runs"]
    places = (result["locations"][0]["physicalLocation"] for result in run["results"])
    assert {place["artifactLocation"]["uri"] for place in places} == {"cluster.yml"}


def test_a_users_text_stays_text_in_annotations(repo):
    repo.write("a,b:c.yaml", ingress(HOSTILE))
    annotation, summary = check(repo, "github").splitlines()
    assert annotation.startswith("::error file=a%2Cb%3Ac.yaml,line=1,title=ingress-api::Ingress/a")
    assert "100%25%0A::error::f" in annotation
    assert "\x1b" not in annotation
    assert summary == "upgrade-plan: Check failed: 1 blocker on Kubernetes 1.22."


@pytest.mark.parametrize("command", [("check", "--fail-on", "never"), ("plan", "--from", "1.21")])
def test_a_users_text_stays_text_in_markdown(repo, command):
    repo.write("a.yaml", ingress(HOSTILE).replace("serviceName: web", f"serviceName: {HOSTILE}"))
    repo.write("b.yaml", ingress().replace("serviceName: web", "serviceName: ' @d [b](//c) *e*'"))
    out = repo.run(*command, "--to", "1.22", "--format", "markdown").stdout
    html = MarkdownIt().render(out)
    assert "[b](//c)" in html
    assert not any(sign in html for sign in ("<img", 'href="//c', "<em>e", "\x1b"))
    assert "@\u200bd" in html


def test_a_comment_fits_a_pull_request(repo):
    names = (f"Bad_{number}" for number in range(400))
    repo.write("a.yaml", "---\n".join(ingress().replace("e: web", f"e: {n}") for n in names))
    out = check(repo, "markdown")
    assert len(out) < 65_536
    assert "400 blockers" in out
    assert "more entries did not fit" in out


def test_standard_input_is_checked_and_never_patched(repo):
    repo.write("other.yaml", ingress("other"))
    done = repo.run("check", "-", "--to", "1.22", "--format", "json", code=1, stdin=ingress())
    (finding,) = json.loads(done.stdout)["findings"]
    assert (finding["file"], finding["object"], finding["status"]) == ("-", "Ingress/web", "manual")


def test_a_pipe_that_brings_nothing_does_not_pass(repo):
    assert "in standard input" in repo.run("check", "-", "--to", "1.22", code=2).stderr


def test_the_hook_fails_a_commit_with_a_blocker(repo):
    (hook,) = load((PROJECT / ".pre-commit-hooks.yaml").read_text())[0]
    repo.write(".upgrade-plan.toml", 'to.kubernetes = "1.22"\n')
    repo.write("a.yaml", ingress())
    assert hook["pass_filenames"] is False
    assert subprocess.run(shlex.split(hook["entry"]), env=os.environ | BIN).returncode == 1


def test_the_hook_takes_a_path_that_starts_with_a_dash(repo):
    (hook,) = load((PROJECT / ".pre-commit-hooks.yaml").read_text())[0]
    repo.write("-apps/a.yaml", ingress())
    repo.write("other/b.yaml", ingress())
    command = [*shlex.split(hook["entry"]), "--to", "1.22", "--", "-apps"]
    done = subprocess.run(command, env=os.environ | BIN, stdout=-1)
    assert (done.returncode, b"-apps/a.yaml" in done.stdout) == (1, True)
    assert b"b.yaml" not in done.stdout


@pytest.mark.parametrize(
    ("paths", "directory"), [("my apps\n", "my apps"), ("--help\n", "--help"), ("", "-apps")]
)
def test_the_action_passes_its_inputs_as_words(repo, tmp_path, paths, directory):
    step = load((PROJECT / "action.yml").read_text())[0]["runs"]["steps"][-1]
    repo.write(f"{directory}/a.yaml", ingress())
    (tmp_path / "upgrade-plan").symlink_to(sys.prefix)
    inputs = dict.fromkeys(step["env"], "") | {
        "PATHS": paths,
        "TO": "1.22",
        "SARIF": "a.sarif",
    }
    inputs |= {"FAIL_ON": "blocker", "RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": "summary"}
    done = subprocess.run(["bash", "-e", "-c", step["run"]], env=os.environ | inputs, stdout=-1)
    assert done.returncode == 1
    assert done.stdout.startswith(f"::error file={directory}/a.yaml".encode())
    assert "1 blocker" in repo.read("summary")
    assert json.loads(repo.read("a.sarif"))["runs"][0]["results"]


@pytest.mark.parametrize(("fetch", "option"), [("true", ["--fetch"]), ("false", [])])
def test_the_action_passes_base_and_fetch(repo, fetch, option):
    step = load((PROJECT / "action.yml").read_text())[0]["runs"]["steps"][-1]
    repo.write("upgrade-plan/bin/upgrade-plan", '#!/bin/sh\necho "$@"\n')
    (repo.root / "upgrade-plan/bin/upgrade-plan").chmod(0o755)
    inputs = dict.fromkeys(step["env"], "") | {"BASE": "origin/main", "FETCH": fetch}
    inputs |= {"FAIL_ON": "note", "RUNNER_TEMP": ".", "GITHUB_STEP_SUMMARY": "summary"}
    words = subprocess.check_output(
        ["bash", "-ec", step["run"]], env=os.environ | inputs, text=True
    )
    assert words.split()[5:] == ["--base=origin/main", *option, "--"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ch", "check"),
        ("--to ran", "rancher="),
        ("--to chart", "charts=latest"),
        ("--from chart", "chart/"),
        ("explain ingress-a", "ingress-api"),
    ],
)
def test_bash_completes(repo, typed, offered):
    script = (
        f'eval "$(upgrade-plan completion bash)"; COMP_WORDS=(upgrade-plan {typed}); '
        f"COMP_CWORD={len(typed.split())}; _upgrade_plan_completion upgrade-plan; "
        'echo "${COMPREPLY[@]}"'
    )
    assert (
        offered
        in subprocess.check_output(["bash", "-c", script], env=os.environ | BIN, text=True).split()
    )
