import json
import shutil
import subprocess
from pathlib import Path
from unittest.mock import Mock

import pytest

from tests.support import CRASH, PLAN, PROJECT, V, rkestate
from upgrade_plan import cli

FROM = ("--from", "rke=v1.2.11")


@pytest.fixture
def example(repo):
    shutil.copytree(PROJECT / "examples/rke-cluster", repo.root, dirs_exist_ok=True)
    return repo


def test_the_reported_target_warns_of_scrape_timeouts(example):
    text = example.run(*FROM, "--to", "rke=v1.3.1", "--to", "v1.21.5-rancher1-1").stdout
    assert "[cri-dockerd-scrape-timeout]" in text
    assert "v1.21.14-rancher1-1" in text


def test_left_to_choose_it_lands_on_a_fixed_release(example):
    plan = json.loads(example.run(*FROM, "--to", "1.21", "--format", "json").stdout)
    assert (plan["target"]["rke"], plan["target"]["kubernetes"]) == ("v1.3.24", V[21])
    assert plan["request"]["from"] == {"rke": "v1.2.11"}
    assert "cri-dockerd-scrape-timeout" not in {finding["rule"] for finding in plan["findings"]}


@pytest.mark.parametrize("options", [(), ("-v",)])
def test_text_fits_100_columns_and_keeps_its_order(example, options):
    lines = example.run(*FROM, *options).stdout.splitlines()
    assert max(map(len, lines)) <= 100
    headings = [line.split("  ")[0] for line in lines[lines.index("") :] if line[:1].isalpha()]
    patched = "Fixed by the plan's patches"
    assert headings == ["Route", "To check by hand", patched, "Scanned", "Not assessed"]


def test_a_finding_that_repeats_is_one_entry_with_a_count(repo):
    repo.cluster(24, "cloud_provider: {name: x}\n")
    repo.write(
        "ingresses.yaml",
        "---\n".join(
            f"apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata:\n  name: i{n}\n"
            "  annotations: {nginx.ingress.kubernetes.io/server-snippet: x}\n"
            for n in range(9)
        ),
    )
    text = repo.run("--to", "1.28").stdout
    assert text.count("[ingress-snippets]") == 1
    assert "9 times" in text


def test_the_same_input_gives_the_same_bytes_and_ids_ignore_lines(example):
    first, second = (example.run(*FROM, "--format", "json").stdout for _ in range(2))
    assert first == second
    assert str(example.root) not in first
    example.write("cluster.yml", "# moved down\n" + example.read())
    moved = json.loads(example.run(*FROM, "--format", "json").stdout)
    assert [f["id"] for f in moved["findings"]] == [f["id"] for f in json.loads(first)["findings"]]


def test_the_runbook_has_every_step_and_its_commands_are_valid_shell(example):
    runbook = example.run(*FROM, "--format", "markdown").stdout
    assert runbook.count("\n## Step ") == runbook.count("etcd snapshot-restore") == 12
    script = "".join(block.partition("```")[0] for block in runbook.split("```sh\n")[1:])
    subprocess.run(["bash", "-n"], input=script, text=True, check=True)


def test_the_runbook_shows_the_route_once(example):
    overview = example.run(*FROM, "--format", "markdown").stdout.partition("\n## Step ")[0]
    assert overview.count(V[23].removeprefix("v")) == 1


def test_an_operator_walks_a_plan_to_its_end(example):
    assert "upgrade-plan apply ../plan" in example.run(*FROM, "--to", "1.21", "--out", PLAN).stderr
    assert "next     1" in example.run("status", PLAN).stdout
    assert f"+kubernetes_version: {V[21]}" in example.run("apply", PLAN, "--dry-run").stdout
    assert "rke-v1.3.24 up --config cluster.yml" in example.run("apply", PLAN).stdout
    assert "upgrade-plan done" in example.run("apply", PLAN, code=2).stderr
    assert "snapshot-save" in example.run("status", PLAN).stdout
    assert "Every step is done" in example.run("done", PLAN).stdout
    example.run("refresh", PLAN)
    assert "Every step is done" in example.run("status", PLAN).stdout


def test_an_unreachable_target_exits_3_with_the_plan(repo):
    repo.cluster(29)
    assert "v1.32.6-rancher1-1" in repo.run("--to", "1.33", code=3).stdout


def test_a_crash_is_called_a_bug_in_the_words_that_every_run_is_checked_for(monkeypatch, capsys):
    monkeypatch.setattr(cli, "cli", lambda **_: {}["planted"])
    monkeypatch.setattr(cli, "gc", Mock())
    monkeypatch.delenv("UPGRADE_PLAN_DEBUG", raising=False)
    with pytest.raises(SystemExit, match="2"):
        cli.main()
    error = capsys.readouterr().err
    assert error.startswith(f"error: {CRASH}KeyError at test_cli.py:")
    assert "This is a bug in upgrade-plan." in error
    assert "planted" not in error


def test_no_secret_reaches_any_output(repo):
    repo.cluster(
        23,
        """
        private_registries: [{url: r.example.com, user: u, password: planted-1}]
        pasword: planted-2
        services: {kubelet: {extra_args: {network-plugin: cni, tokn: planted-3}}}
        """,
    )
    repo.write("cluster.rkestate", rkestate(V[23]))
    runs = [repo.run("-v", "--out", PLAN), repo.run("apply", PLAN), repo.run("status", PLAN)]
    written = [path.read_text() for path in Path(PLAN).rglob("*.*") if path.is_file()]
    assert "planted" not in "".join(written + [run.stdout + run.stderr for run in runs])


@pytest.mark.parametrize(
    ("args", "says"),
    [
        (["clustr.yml"], "Did you mean cluster.yml?"),
        (["aply"], "Did you mean apply?"),
        (["--to", "v1.24.7-rancher1-1"], "v1.24.6-rancher1-1 and v1.24.8-rancher1-1"),
        (["--to", "1.99"], "The nearest is 1.37"),
        (["--from", "rke=1.5.4"], "v1.5.3 and v1.5.5"),
        (["--from", "kuberntes=1.23"], "did you mean kubernetes?"),
        (["--to", "banana"], "not a version"),
        (["--to", "1.24", "--to", "1.25"], "given twice"),
        (["apply", "."], "not a plan directory"),
        (["explain", "removed-flags"], "Did you mean removed-flag?"),
        (["versions", "etcs"], "Did you mean etcd?"),
        (["catalog", "import", "cluster.yml"], "not a KDM data.json"),
    ],
)
def test_bad_usage_exits_2_and_says_what_would_do(repo, args, says):
    repo.cluster(23)
    result = repo.run(*args, code=2)
    assert says in result.stderr
    assert not result.stdout


@pytest.mark.parametrize(
    ("args", "says"),
    [
        (["versions"], "176 releases"),
        (["versions", "rke"], "inferred"),
        (["versions", "kubernetes"], "subscription"),
        (["versions", "docker"], "20.10"),
        (["versions", "metrics-server"], "v0.4.1"),
        (["versions", "v1.21.5-rancher1-1"], "metricsserver-v0.5.0"),
        (["explain"], "weave-removed"),
        (["explain", "cri-dockerd"], "enable_cri_dockerd: true"),
        (["explain", "ingress-snippets"], "https://github.com/rancher/rancher/issues/43976"),
        (["explain", "inferred-pairing-0123456789"], "probably supports"),
    ],
)
def test_the_catalog_can_be_looked_up(repo, args, says):
    assert says in repo.run(*args).stdout
