from tests.estates import rancher_estate
from tests.support import PLAN
from tests.tui.driving import drive, opening, resuming


def test_the_route_is_narrowed_to_a_cluster_or_a_wave_and_a_step_is_taken(repo):
    rancher_estate(repo, staging="v1.29.15+rke2r1", till="v1.29.15+rke2r1")

    async def narrow(ui):
        assert "3 clusters" in ui.prose
        await ui.press("slash")
        await ui.type("cluster:till")
        await ui.press("enter")
        assert "till: RKE2" in ui.screen
        assert "local: Rancher" in ui.screen
        assert "staging: RKE2" not in ui.screen
        await ui.press("escape", "slash")
        await ui.type("wave:1")
        await ui.press("enter")
        assert "staging: RKE2" in ui.screen
        assert "till: RKE2" not in ui.screen
        await ui.press("m")
        assert "Versions of staging" in ui.screen
        await ui.press("escape", "t")
        assert "Change the target of all clusters" in ui.screen
        assert "1.31" in ui.app.screen.versions.rows
        await ui.press("escape", "x", "y", "y")

    async def finish(ui):
        await ui.press("d", "y", "n", "r")
        assert "rejected" in ui.prose.lower()

    drive(opening("1.31", out=PLAN, all_clusters=True), narrow, size=(130, 40))
    assert "v1.30." in repo.read("downstream/staging.yaml")
    drive(resuming(PLAN), finish, size=(130, 40))
    assert "1 of" in repo.run("status", PLAN).stdout
