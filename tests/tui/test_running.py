"""An upgrade run from the review, in a real git repository."""

import json
from pathlib import Path

from planner.model.live import Live, LiveNode
from planner.request.options import Options
from tests.support import PLAN, V
from tests.tui.driving import drive, opening, resuming
from tests.tui.test_review import cron


def test_from_review_through_apply_commit_done_and_undo(repo):
    repo.cluster(24, "private_registries: [{user: ops, password: planted}]\n")
    repo.write("a.yaml", cron("backup"))
    repo.commit()
    before = repo.read()
    repo.write("notes.txt", "mine")

    def last_commit():
        subject, *files = filter(None, repo.git("show", "--name-only", "--format=%s").split("\n"))
        return subject, [each for each in files if not each.startswith("plan/")]

    async def script(ui):
        await ui.press("G", "x", "y")
        assert "Step 2 is selected, but steps go in order. This is step 1." in ui.prose
        await ui.press("y", "C")
        assert "not in this commit: notes.txt" in ui.prose
        await ui.press("y")
        assert last_commit()[1] == ["a.yaml"]
        await ui.press(*"dyxyCy")
        assert last_commit() == (f"Upgrade to {ui.app.browser.step.title}", ["cluster.yml"])
        await ui.press("y")
        assert "rke" in ui.app.clipboard
        assert "upgrade-plan undo" not in ui.app.clipboard
        await ui.press("n")
        assert f"- kubernetes_version: {V[24]}" in ui.screen
        assert ("••••••" in ui.screen, "planted" in ui.screen) == (True, False)
        await ui.press(*"dyU")
        assert "the cluster has been through it" in ui.prose
        await ui.press("y", "y")
        assert "snapshot-restore" in ui.app.clipboard
        await ui.press("C", "y")
        assert last_commit()[0].startswith("Undo step 2")

    drive(opening("1.25", out="plan"), script)
    assert repo.read() == before
    assert repo.git("status", "--porcelain") == "?? notes.txt\n"
    assert list(json.loads(repo.read("plan/progress.json"))["steps"].values()) == ["done"]


def test_what_is_viewed_and_why_a_change_is_rejected_are_kept(repo):
    repo.cluster(24, "private_registries: [{user: ops, password: planted}]\n")
    repo.write("a.yaml", cron("backup") + "# the end\n")

    async def first(ui):
        await ui.press("D", "plus", "plus", "plus")
        assert "# the end" in ui.screen
        assert ("••••••" in ui.screen, "planted" in ui.screen) == (True, False)
        await ui.press("space", "escape", "n", "n", "space", "number_sign")
        await ui.type("[b]no")
        await ui.press("enter", "q")
        assert "not saved yet" in ui.prose
        await ui.press("escape", "w", "y")

    async def again(ui):
        await ui.press("n")
        assert ("1/2 viewed" in ui.screen, "[x] CronJob/backup" in ui.screen) == (True, True)
        await ui.press("n")
        assert "Reason: [b]no" in ui.screen

    drive(opening("1.25", out=PLAN), first, (100, 36))
    drive(resuming(PLAN), again)


def test_the_editor_opens_at_todays_line_and_the_plan_follows(repo, monkeypatch):
    repo.cluster(24)
    repo.write("a.yaml", "# one\n# two\n" + cron("backup"))
    editor = Path("../my editor")
    editor.write_text('#!/bin/sh\necho "$1" > ../line\nsed -i.old s/v1beta1/v1/ "$2"\n')
    editor.chmod(0o755)
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.delenv("EDITOR", raising=False)

    async def script(ui):
        await ui.press("n", "e")
        assert "$EDITOR is not set" in ui.prose
        monkeypatch.setenv("EDITOR", f"'{editor}'")
        await ui.press("escape", "e")
        assert [step.files for step in ui.app.session.review.plan.steps] == [["cluster.yml"]]
        repo.cluster(25)
        await ui.press("ctrl+r")
        assert f"now starts from Kubernetes {V[25]}, and no longer from {V[24]}" in ui.prose

    drive(opening("1.25"), script)
    assert Path("../line").read_text() == "+3\n"


def test_with_live_the_cluster_is_read_again_before_a_step_is_done(repo, monkeypatch):
    repo.cluster(24)
    repo.plan("1.25", out=PLAN)
    kubelets = ["v1.24.17", "v1.24.17"]

    def answer(*_):
        nodes = tuple(LiveNode(f"n{n}", each, "") for n, each in enumerate(kubelets))
        return Live(server=kubelets[0], nodes=nodes)

    monkeypatch.setattr("planner.pipeline.ask.read_cluster", answer)

    async def script(ui):
        await ui.press("x", "y")
        assert f"2 nodes v1.24.17 {V[25]} not yet" in ui.prose
        kubelets[0] = "v1.25.16"
        await ui.press("d")
        assert "The cluster does not show this as done." in ui.prose
        assert "Mark done anyway" in ui.prose
        kubelets[1] = "v1.25.16"
        await ui.press("escape", "L")
        assert f"2 nodes v1.25.16 {V[25]} reached" in ui.prose

    drive(resuming(PLAN), script, live=Options(live=True))


def test_a_long_diff_keeps_its_place_and_counts_only_what_was_passed(repo):
    repo.write("a.yaml", "---\n".join(cron(f"job-{n}") for n in range(40)))

    async def script(ui):
        await ui.press("D", "space")
        assert "2/40 viewed" in ui.screen
        await ui.press("n", "plus")
        assert ui.screen.split("\n")[2].startswith(" a.yaml · CronJob/job-3")
        await ui.press("G", "space")
        assert ("name: job-39" in ui.screen, "40/40 viewed" in ui.screen) == (True, True)

    drive(opening("1.25", "1.24"), script)
