"""The review with many charts. What needs helm is in tests/real."""

from pathlib import Path

import pytest

from tests.chart_files import chart_files, unpacked
from tests.charts import dump, release, source
from tests.tui.driving import drive, opening
from tui.app import ReviewApp, run_review
from tui.views.lines import short


def installs(repo, *pairs, url="https://charts.example.com", version="1.0.0"):
    reference = {"kind": "HelmRepository", "name": "example"}
    spec = {"version": version, "sourceRef": reference}
    releases = (release(name, chart={"spec": spec | {"chart": chart}}) for name, chart in pairs)
    repo.write("apps.yaml", dump(source("HelmRepository", "example", url=url), *releases))


@pytest.fixture(autouse=True)
def _no_helm(monkeypatch):
    monkeypatch.setattr("planner.charts.render.Helm.is_installed", False)


def given(*versions):
    for each in versions:
        unpacked(Path(f"../charts/{each}"), chart_files("shop", each))
    return [Path("../charts")]


def test_a_hundred_charts_stay_out_of_the_way(repo):
    installs(repo, *((f"app{n:02}",) * 2 for n in range(100)))

    async def script(ui):
        assert "100 installs, 100 not looked into. The plan moves 1." in ui.prose
        await ui.press("m")
        assert "Step kubernetes chart/app07 now" in ui.prose
        assert "Not shown: 99 chart installs that no step moves." in ui.prose
        await ui.press("escape", "c")
        assert "> chart/app07 1.0.0 2.0.0 unknown not checked chart/app00" in ui.prose
        await ui.press("enter", "v")
        assert "The chart app07 1.0.0 has not been downloaded. → Add --fetch" in ui.prose
        await ui.press("escape", "t", "h", "G")
        assert ("chart/app07" in ui.screen, "chart/app08" in ui.screen) == (True, False)
        assert "99 charts that stay" in ui.prose
        await ui.press("enter", "G", "l")
        assert "The chart app99 has not been downloaded." in ui.prose
        await ui.press("G", "enter")
        await ui.type("3.1.0")
        await ui.press("enter")
        assert "chart/app99 1.0.0 → 3.1.0" in ui.prose

    drive(opening({"chart/app07": "2.0.0"}, "1.30"), script)


def test_one_install_of_a_chart_or_all_of_them_get_a_target(repo):
    installs(repo, ("a", "shop"), ("b", "shop"))
    charts = given("0.9.0", "1.0.0", "1.1.0", "1.1.1", "2.0.0", "3.0.0-rc.1")

    def ends(ui):
        plan = ui.app.session.review.plan
        return [each.needed for each in plan.charts]

    async def script(ui):
        await ui.press("c", "t")
        assert ui.app.screen.versions.rows[-3:] == ["another version…", "2.0.0", "1.1.1"]
        await ui.press("G", "enter")
        assert ends(ui) == ["1.1.1", None]
        await ui.press("u", "t", "h", "j", "j")
        assert "> chart/shop 2 installs" in ui.prose
        await ui.press("l", "G", "enter")
        assert ends(ui) == ["1.1.1", "1.1.1"]
        await ui.press("u", "t", "h", "j", "l", "enter")
        assert ends(ui) == ["2.0.0", "2.0.0"]
        await ui.press("j", "v")
        assert "helm is not installed, so the chart cannot be rendered. → Install helm" in ui.prose

    drive(opening("1.30", "1.30", charts=charts), script)


def test_a_new_chart_of_the_same_release_reads_well(repo):
    installs(repo, ("traefik", "traefik"), url="https://traefik.github.io/charts", version="34.0.0")
    files = chart_files("traefik", "34.0.1", appVersion="v3.3.1")
    charts = [unpacked(Path("../charts"), files)]

    async def script(ui):
        await ui.press("j")
        assert "1 traefik 3.3.1, chart → 34.0.1" in ui.prose
        for key in ("z", "m", "escape", "t"):
            await ui.press(key)
            assert "+chart" not in ui.screen

    drive(opening({"chart/traefik": "34.0.1"}, "1.30", charts=charts), script)
    assert short("v3.3.1+chart.34.2.0") == "3.3.1, chart 34.2.0"


def test_a_crash_prints_no_variable(monkeypatch, capsys):
    def failing(_):
        password = "planted"
        raise KeyError(len(password))

    run = ReviewApp.run
    monkeypatch.setattr(ReviewApp, "run", lambda app: run(app, headless=True))
    with pytest.raises(KeyError):
        run_review(failing, knows_where=False)
    assert "planted" not in "".join(capsys.readouterr())
