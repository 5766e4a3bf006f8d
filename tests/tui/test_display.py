"""What is on screen is whole, current and true."""

import shutil

import pytest

from tests.support import PLAN, PROJECT
from tests.tui.driving import drive, opening, resuming
from tests.tui.test_review import cron


@pytest.fixture
def jobs(repo):
    """Step 1 converts a CronJob, and steps 2 and 3 go to 1.25 and 1.26."""
    repo.cluster(24)
    repo.write("a.yaml", cron("backup"))
    return repo


@pytest.fixture
def stack(repo):
    shutil.copytree(PROJECT / "examples/rancher-stack", repo.root, dirs_exist_ok=True)


def test_the_matrix_shows_every_column_whole_and_keeps_its_row(stack):
    async def script(ui):
        await ui.press("m", "G")
        titles, last = [], ui.screen.splitlines()[2:-1]
        for _ in range(5):
            lines = ui.screen.splitlines()
            assert [line[:5] for line in lines[2:-1]] == [line[:5] for line in last]
            titles += lines[1].split()[1:]
            if "More columns" not in ui.screen:
                break
            await ui.press("right")
        plan = ui.app.session.review.plan
        assert sorted(titles) == sorted(plan.target)
        await ui.press("enter")
        assert f"Step {len(plan.steps)} of" in ui.screen

    drive(opening("1.25"), script)


def test_a_change_in_several_files_says_so(stack):
    async def script(ui):
        await ui.press("slash")
        await ui.type("cert-manager 1.1")
        await ui.press("enter")
        assert "also in apps/cert-manager.yaml" in ui.prose
        assert "+1 file" in ui.screen

    drive(opening("1.22"), script, size=(200, 50))


def test_a_long_name_leaves_room_for_what_changes(jobs):
    jobs.write("a.yaml", cron("nightly-" * 8 + "eu"))

    async def script(ui):
        await ui.press("n")
        assert "nightly-eu: Convert to batch/v1" in ui.screen

    drive(opening("1.25"), script)


def test_a_later_decision_does_not_strike_out_an_applied_change(jobs):
    async def script(ui):
        await ui.press(*"xyydy", *"xydy", *"nRp")
        assert "Changes of step 2" in ui.screen
        assert "[ ] Set kubernetes_version" in ui.screen

    drive(opening("1.26", out=PLAN), script)


def test_a_resumed_review_opens_on_the_step_in_hand(jobs):
    drive(opening("1.26", out=PLAN), lambda ui: ui.press(*"xyydy"))

    async def script(ui):
        assert "Step 2 of 3" in ui.screen

    drive(resuming(PLAN), script)


def test_without_its_diff_a_patch_shows_no_values(jobs):
    async def script(ui):
        jobs.write("a.yaml", cron("other"))
        await ui.press(*"no")
        assert '{"op": "replace", "path": "/apiVersion", "value": "••••••"}' in ui.screen

    drive(opening("1.25", out=PLAN), script)


def test_the_diff_and_the_footer_follow_the_size_of_the_terminal(jobs):
    async def script(ui):
        await ui.press("n")
        assert "Diff, side by side" in ui.screen
        await ui.resize(80, 24)
        assert "Diff, unified" in ui.screen
        assert "q Quit" in ui.screen
        await ui.press("question_mark")
        await ui.resize(5, 2)
        await ui.resize(200, 50)
        await ui.press("escape")
        assert "Diff, side by side" in ui.screen
        assert "o JSON" in ui.screen

    drive(opening("1.25"), script, size=(200, 50))


def test_a_question_counts_files_and_says_when_it_goes_on(jobs):
    jobs.write("a.yaml", "---\n".join(cron(f"job-{n}") for n in range(30)))

    async def script(ui):
        await ui.press(*"wynrw")
        assert "Deletes 1 patch file" in ui.screen
        assert "scroll through" not in ui.screen
        await ui.resize(80, 7)
        assert "scroll through" in ui.screen

    drive(opening("1.25", out=PLAN), script)


@pytest.mark.parametrize("key", ["ctrl+c", "ctrl+q"])
def test_the_control_keys_cancel_a_dialog_and_ask_before_they_quit(jobs, key):
    async def script(ui):
        await ui.press(*"nrw", key)
        assert ui.app.screen is ui.app.browser
        await ui.press("m", key)
        assert "Quit without saving" in ui.screen
        await ui.press(key)
        assert (ui.app.screen, ui.app.return_code) == (ui.app.browser, None)

    drive(opening("1.25", out=PLAN), script)


def test_a_filter_that_matches_nothing_names_no_step(jobs):
    async def script(ui):
        await ui.press("slash", *"sweep")
        assert "Nothing matches" in ui.screen
        assert "Step" not in ui.screen

    drive(opening("1.25"), script)


def test_the_end_of_the_changes_is_announced_once(jobs):
    async def script(ui):
        await ui.press(*"nnnnn")
        assert len(ui.app._notifications) == 1

    drive(opening("1.25"), script)


def test_a_plan_without_changes_offers_no_next_one(repo):
    repo.cluster(32)

    async def script(ui):
        assert "n Next" not in ui.screen

    drive(opening(), script)


def test_a_long_line_of_a_patch_is_marked_where_it_goes_on(jobs):
    async def script(ui):
        await ui.press(*"Gnoz")
        assert "↪ " in ui.screen

    drive(opening("1.25"), script, size=(30, 40))
