import json
from pathlib import Path

import pytest

import upgrade_plan
from tests.support import PLAN, V
from tests.tui.driving import drive, opening, resuming
from tui.views import diff

CRON = """\
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: NAME}
spec:
  schedule: "0 3 * * *"
"""


def cron(name):
    return CRON.replace("NAME", name)


@pytest.fixture
def shop(repo):
    """Step 1 converts three CronJobs in two files, and step 2 goes to 1.25."""
    repo.cluster(24)
    repo.write("a.yaml", cron("backup") + "---\n" + cron("report"))
    repo.write("b.yaml", cron("sweep"))
    return repo


def tree(path):
    return {p.relative_to(path): p.read_bytes() for p in Path(path).rglob("*") if p.is_file()}


def saved():
    return json.loads(Path(PLAN, "plan.json").read_text())


def patched_objects():
    return [patch["object"] for patch in saved()["steps"][0]["patches"]]


@pytest.mark.parametrize("keys", ["", "nru", "nra", "nRA", "nrka", "nRajajja"])
def test_with_everything_accepted_it_writes_what_out_writes(shop, keys):
    shop.plan("1.25", out=PLAN)
    Path(PLAN).rename("../plain")
    drive(opening("1.25", out=PLAN), lambda ui: ui.press(*keys, "w", "y"))
    assert tree(PLAN) == tree("../plain")


def test_a_rejected_change_is_left_to_a_person_and_never_applied(shop):
    async def script(ui):
        await ui.press("n", "r")
        assert "Rejected: fix this by hand" in ui.prose
        await ui.press("x", "y")
        assert "Step 1 has a blocker" in ui.prose
        await ui.press("escape")
        assert shop.read("b.yaml") == cron("sweep")
        await ui.press("x", "y")
        assert "Edits a.yaml and b.yaml:" in ui.prose
        await ui.press("y")

    drive(opening("1.25", out=PLAN), script)
    assert shop.read("a.yaml") == cron("backup") + "---\n" + cron("report").replace("v1beta1", "v1")
    (left,) = [f for f in saved()["findings"] if f["status"] == "rejected"]
    assert (left["object"], left["severity"], left["step"]) == ("CronJob/backup", "blocker", 1)


@pytest.mark.parametrize(
    ("keys", "kept"),
    [
        ("nkr", ["CronJob/sweep"]),
        ("nR", []),
        ("nRna", ["CronJob/report"]),
        ("nrnru", ["CronJob/report", "CronJob/sweep"]),
    ],
)
def test_decisions_on_a_file_or_a_rule_and_undo(shop, keys, kept):
    drive(opening("1.25", out=PLAN), lambda ui: ui.press(*keys, "w", "y"))
    assert patched_objects() == kept


def test_a_review_resumes_with_its_decisions_and_can_take_them_back(shop):
    drive(opening("1.25", out=PLAN), lambda ui: ui.press(*"nrwy"))

    async def script(ui):
        await ui.press("n")
        assert "✗ CronJob/backup" in ui.screen
        assert "+ apiVersion: batch/v1\n" in ui.screen
        await ui.press(*"awy")

    drive(resuming(PLAN), script)
    assert len(patched_objects()) == 3


def test_a_new_target_keeps_the_decisions(shop):
    async def script(ui):
        await ui.press(*"nrt")
        assert "1.32" in ui.screen
        assert "1.33" not in ui.screen
        await ui.press(*"jjj", "enter", *"wy")

    drive(opening("1.25", out=PLAN), script)
    assert (saved()["request"]["to"], saved()["target"]["kubernetes"]) == (
        {"kubernetes": "1.26"},
        V[26],
    )
    assert patched_objects() == ["CronJob/report", "CronJob/sweep"]


def test_a_whole_upgrade_by_its_keys(shop):
    async def script(ui):
        await ui.press(*"xyy", "x")
        assert "Apply step 2" not in ui.prose  # not before step 1 is done
        await ui.press("n", "r", *"dy", *"xy", *"dy")

    drive(opening("1.25", out=PLAN), script)
    assert V[25] in shop.read()
    assert "v1beta1" not in shop.read("a.yaml") + shop.read("b.yaml")
    assert "Every step is done" in shop.run("status", PLAN).stdout


def test_nothing_is_written_without_a_yes(shop):
    before = shop.contents()
    drive(opening("1.25", out=PLAN), lambda ui: ui.press("w", "enter", "n", "x", "escape"))
    assert (shop.contents(), Path(PLAN).exists()) == (before, False)


def test_it_asks_where_to_write_and_spares_other_directories(shop):
    shop.write("docs/notes.txt", "mine")

    async def script(ui):
        await ui.press("w")
        await ui.type("docs")
        await ui.press("enter", "y")
        assert "is not a plan directory" in ui.prose
        await ui.press("escape", "w", *"up", "enter", "y")

    drive(opening("1.25"), script, knows_where=False)
    assert (list(tree("docs")), Path("up/plan.json").exists()) == ([Path("notes.txt")], True)


def test_quitting_with_unsaved_decisions_asks_first(shop):
    async def script(ui):
        await ui.press(*"nrq", "escape")
        assert ui.app.return_code is None
        await ui.press("q", "w")
        await ui.pilot.press("y")
        while ui.app.return_code is None:
            await ui.pilot.pause()

    drive(opening("1.25", out=PLAN), script)
    assert len(patched_objects()) == 2


def test_a_file_that_changed_under_the_review_is_not_patched(shop):
    async def script(ui):
        await ui.press(*"wy")
        shop.write("b.yaml", cron("sweep").replace("v1beta1", "v2alpha1"))
        await ui.press(*"xy")
        assert "Step 1 does not fit b.yaml" in ui.prose
        await ui.press("escape", *"nnn")
        assert "no longer matches b.yaml" in ui.prose

    drive(opening("1.25", out=PLAN), script)
    assert "batch/v1\n" not in shop.read("a.yaml")


def test_progress_made_elsewhere_is_not_written_over(shop):
    async def script(ui):
        await ui.press(*"wy", *"nr")
        upgrade_plan.apply(PLAN)
        await ui.press(*"wy")
        assert "has changed since it was opened here" in ui.prose

    drive(opening("1.25", out=PLAN), script)
    assert json.loads(Path(PLAN, "progress.json").read_text())["steps"]


def test_the_diff_is_of_the_file_as_earlier_steps_leave_it(shop):
    async def script(ui):
        await ui.press("G", "n")
        assert f"3   - kubernetes_version: {V[25]}" in ui.screen
        assert f"  3 + kubernetes_version: {V[26]}" in ui.screen

    drive(opening("1.26"), script)


def test_the_filter_narrows_steps_and_changes(shop):
    async def script(ui):
        await ui.press("slash")
        await ui.type("sweep")
        await ui.press("enter", "n")
        assert "CronJob/sweep" in ui.screen
        assert "a.yaml" not in ui.screen
        await ui.press("escape", "escape")
        assert "Kubernetes 1.24.17 → 1.25.16, RKE" in ui.screen

    drive(opening("1.25"), script)


def test_the_mouse_and_the_palette(shop):
    async def script(ui):
        await ui.pilot.click("#route", offset=(10, 2))
        await ui.settle()
        await ui.pilot.click("#changes", offset=(10, 3))
        await ui.settle()
        await ui.press("ctrl+p")
        await ui.type("reject the change")
        await ui.press("enter")
        await ui.press(*"wy")

    drive(opening("1.25", out=PLAN), script, size=(140, 40))
    assert patched_objects() == ["CronJob/backup", "CronJob/sweep"]


def test_secrets_are_masked_and_users_text_is_not_markup(repo):
    repo.cluster(24, "private_registries: [{user: ops, password: planted-1}]\n")
    repo.write("[bold]x.yaml", "# [red]a[/] \\x1b [@click=app.quit]b[/]\n" + cron('"[/]"'))

    async def script(ui):
        await ui.press("n")
        assert "[bold]x.yaml" in ui.screen
        assert "CronJob/[/]" in ui.screen
        assert "# [red]a[/] \\x1b [@click=app.quit]b[/]" in ui.screen
        for key in "nso":
            await ui.press(key)
            assert "planted" not in ui.screen
            assert key == "o" or "••••••" in ui.screen

    drive(opening("1.25"), script)


def test_of_two_thousand_patches_only_those_on_screen_are_drawn(repo, monkeypatch):
    repo.cluster(24)
    repo.write("jobs.yaml", "---\n".join(cron(f"job-{n}") for n in range(2000)))
    drawn, colour = [], diff.coloured
    monkeypatch.setattr(diff, "coloured", lambda text: drawn.append(text) or colour(text))

    async def script(ui):
        await ui.press("n", "g", "G")
        assert "11995 + apiVersion: batch/v1" in ui.screen
        assert "name: job-1999" in ui.screen

    drive(opening("1.25"), script)
    assert 0 < len(drawn) < 3 * 24


def test_input_that_cannot_be_planned_ends_the_review_with_its_error(repo):
    repo.cluster(None)
    app = drive(opening(), lambda ui: ui.press())
    assert "does not say which Kubernetes version" in str(app.failure)


def test_without_a_terminal_it_points_to_the_plain_command(shop):
    assert "`upgrade-plan` to print the same plan" in shop.run("review", code=2).stderr
