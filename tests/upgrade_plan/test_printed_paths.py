"""A printed command works as typed, whatever its paths are called."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import upgrade_plan
from planner.errors import UpgradePlanError
from planner.model.shell import path_argument
from planner.review.state import Review
from tests.support import NODES, V, ingress

BIN = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
ODD = "-my  plan's $HOME; *"
NAMES = ["-", "-P", "--help", "~", "a b", ODD, "a\tb\n7 'c' \\n", "größe\xa0"]


def shell(line):
    done = subprocess.run(
        ["bash", "-c", line], env=os.environ | BIN, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, (line, done.stderr)
    return done.stdout + done.stderr


def words(text):
    """As a shell splits it. Nothing but printf runs."""
    return shell(f"printf '%s\\0' {text}").split("\0")[:-1]


def advice(said, verb):
    (command,) = re.findall(f"upgrade-plan {verb} [^`\n]*", said)
    return command


def refusal(function, *args, **options):
    with pytest.raises(UpgradePlanError) as error:
        function(*args, **options)
    return str(error.value)


@pytest.mark.parametrize("name", NAMES)
def test_cd_reaches_the_directory(repo, name):
    (repo.root / name).mkdir()
    assert path_argument(name).isprintable()
    assert shell(f"cd {path_argument(name)} && pwd") == f"{repo.root / name}\n"


def test_a_plain_path_is_left_as_it_is():
    assert [path_argument(each) for each in ("../plan", "a/-b.yml")] == ["../plan", "a/-b.yml"]


@pytest.mark.parametrize("directory", ["-", "-prod", ODD, "a\nb"])
def test_the_commands_for_rke_and_kubectl_name_the_right_files(repo, directory):
    repo.write(f"{directory}/-my cluster.yml", f"{NODES}kubernetes_version: {V[20]}\n")
    lines = [command.run for command in repo.plan("1.21").steps[0].commands]
    (up,) = (line for line in lines if " up " in line and line.startswith("(cd "))
    cd, config = re.fullmatch(r"\((cd .*) && \S+ up --config (.*)\)", up).groups()
    assert shell(f"{cd} && pwd") == f"{repo.root / directory}\n"
    assert words(config) == ["./-my cluster.yml"]
    (nodes,) = (line for line in lines if " get nodes " in line)
    _, _, kubeconfig = words(nodes.partition(" get nodes ")[0])
    assert not kubeconfig.startswith("-")
    assert Path(kubeconfig) == Path(directory, "kube_config_-my cluster.yml")


def test_exit_names_the_audit_log_as_a_file(repo):
    repo.cluster(28, "services: {kube-api: {extra_args: {audit-log-path: -f a.log}}}")
    lines = [command.run for step in upgrade_plan.exit().steps for command in step.commands]
    (tail,) = (line for line in lines if line.startswith("tail"))
    assert words(tail) == ["tail", "-n", "1", "./-f a.log"]


def test_each_command_leads_to_the_next(repo):
    repo.cluster(20)
    said = repo.run("--to", "1.22", f"--out={ODD}").stderr
    said = shell(advice(said, "apply"))
    waiting = refusal(upgrade_plan.apply, ODD)
    assert advice(shell(advice(waiting, "status")), "done") == advice(said, "done")
    assert advice(waiting, "done") == advice(said, "done")
    said = shell(advice(said, "done"))
    assert "Step 1 of 2 is done" in said
    assert advice(refusal(upgrade_plan.done, ODD), "apply") == advice(said, "apply")
    assert "Nothing changed" in shell(advice(refusal(repo.plan, "1.22", out=ODD), "refresh"))
    repo.cluster(20)
    said = repo.run("status", "--", ODD).stdout
    assert "Reverted step 1" in shell(advice(said, "undo"))
    shell(advice(repo.run("status", "--", ODD).stdout, "apply"))
    assert "Reverted step 1" in shell(advice(repo.run("status", "--", ODD).stdout, "undo"))


def test_the_advice_for_a_missing_plan_writes_it(repo):
    repo.cluster(29)
    shell(advice(refusal(upgrade_plan.apply, ODD), "--out"))
    assert (repo.root / ODD / "plan.json").is_file()


def test_advice_keeps_the_root(repo, monkeypatch):
    repo.write("-my repo/a.yaml", ingress())
    with monkeypatch.context() as inside:
        inside.chdir("-my repo")
        repo.plan("1.22", "1.21", out=repo.root / ODD)
    review = Review.resume(Path(ODD), Path("-my repo"))
    repo.write("-my repo/a.yaml", ingress().replace("80", "81"))
    shell(advice(refusal(upgrade_plan.apply, ODD, root="-my repo"), "refresh"))
    shell(advice(refusal(upgrade_plan.done, ODD, root="-my repo"), "apply"))
    assert "number: 81" in repo.read("-my repo/a.yaml")
    again = advice(refusal(review.marked_done), "review")
    assert words(again) == ["upgrade-plan", "review", f"./{ODD}", "--root", "./-my repo"]
