"""Whatever quotes an address, the plan has it without its secrets."""

import shutil

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

import upgrade_plan
from migrations.subjects import field_of
from planner.apply.commit_message import step_message
from planner.model.plan import Command, Evidence, Unassessed
from planner.output.formats import FORMATS
from planner.pipeline.mask_addresses import publishable
from tests.support import PLAN, PROJECT, ingress
from upgrade_plan.cli import cli

PRIVATE = "https://planted@example.com/v3/import/planted_c-1.yaml?a=planted"
PUBLIC = "https://example.com/v3/import/REDACTED"


def test_every_text_of_a_plan_is_covered(repo):
    repo.write("a.yaml", ingress())
    plan = repo.plan("1.22", "1.21")

    def quoting(address):
        text, step = f"It names {address}.", plan.steps[0]
        step = replace(
            step,
            title=text,
            artifacts=(address,),
            commands=(Command("run", f"curl '{address}'"),),
            patches=(replace(step.patches[0], summary=text),),
        )
        return replace(
            plan,
            steps=(step,),
            installs=(replace(plan.installs[0], evidence=(Evidence(None, None, text, "1"),)),),
            findings=(
                replace(plan.findings[0], message=text),
                replace(plan.findings[0], remedy=text),
            ),
            unassessed=(Unassessed(file="a.yaml", object=address, reason=text, remedy=text),),
        )

    public = publishable(quoting(PRIVATE))

    assert public == quoting(PUBLIC)
    assert "planted" not in step_message(public, public.steps)


@pytest.mark.parametrize("command", ["plan", "check", "exit"])
def test_no_command_prints_or_stores_one(repo, command):
    repo.cluster(23, f"addons_include: ['{PRIVATE}', 'git@example.com:a/b?sshkey=AA/planted==']")
    for format_ in FORMATS:
        said = CliRunner().invoke(cli, [command, "--to", "1.24", "-v", "--format", format_])
        assert said.exit_code == 0
        assert "planted" not in said.output
    if command != "check":
        repo.run(command, "--to", "1.24", "--out", "plan")
        assert PUBLIC in repo.read("plan/README.md")
        assert [p.name for p, data in repo.contents().items() if b"planted" in data] == [
            "cluster.yml"
        ]


def test_no_error_has_one(repo):
    with pytest.raises(upgrade_plan.UpgradePlanError, match="REDACTED") as raised:
        upgrade_plan.plan(PRIVATE)

    assert "planted" not in str(raised.value)


@pytest.mark.parametrize("example", ["rke-cluster", "rancher-stack", "leaving-rke1"])
def test_our_own_addresses_stay_as_they_are(repo, monkeypatch, example):
    shutil.copytree(PROJECT / "examples" / example, repo.root, dirs_exist_ok=True)
    for module in ("planner.pipeline.plan", "planner.pipeline.exit_rke1.plan"):
        monkeypatch.setattr(f"{module}.publishable", lambda plan: plan)
    plan = upgrade_plan.exit(out=PLAN) if example == "leaving-rke1" else repo.plan()

    assert publishable(plan) == plan


def test_a_guard_does_not_repeat_an_address_that_the_patch_leaves_alone():
    address = "https://example.com/a?sig=planted"
    draft = field_of({"args": [address], "patches": [{"path": address, "a": 1}]}).draft()
    draft["args"].append("--new")
    draft["patches"][0]["a"].set(2)

    assert "planted" not in repr(draft.operations)
