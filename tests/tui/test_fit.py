"""What gives way where there is little room."""

import re
from pathlib import Path

import pytest

from planner.model.plan import Move, Step
from tests.ingresses import dumped, release, replacing
from tui.terminal import editor_command
from tui.views.diff import hunks_from
from tui.views.lines import cut, words
from tui.views.route import StepRow, draw_step
from tui.views.titles import title_of


def test_a_version_is_whole_or_absent():
    text = "Move from v1.30.14+rke2r2 to 1.31.14 now"
    shown = {
        each
        for room in range(50)
        for each in re.findall(r"v?\d[^ …]*", cut(words(text), room).plain)
    }
    assert shown == {"v1.30.14+rke2r2", "1.31.14"}


@pytest.mark.parametrize("width", [49, 77])
def test_a_step_keeps_the_version_that_it_goes_to(width):
    cluster = "production-eu-west-1-payments-blue"
    move = Move("chart/kube-prometheus-stack@monitoring/main", "100.10.11", "102.20.33")
    fields = dict.fromkeys(["commands", "artifacts", "patches"], ())
    fields |= {"state": {}, "support": {}, "reversible": True}
    step = Step(
        number=1234,
        id="a",
        title="a",
        cluster=cluster,
        clusters=(cluster,),
        moves=(move,),
        **fields,
    )
    row = draw_step(StepRow(step, [], ()), width).plain
    assert ("→ 102.20.33" in row, len(row)) == (True, width)


def test_changed_words_stand_out_although_a_line_came_between():
    (((pair, _),),) = hunks_from(
        [[("replace", 0, 1, 0, 2)]], ["image: shop:old"], ["pull: Always", "image: shop:new"], 1
    )
    content = pair[0].content
    assert [
        content.plain[e.start : e.end] for e in content.spans if "underline" in str(e.style)
    ] == ["old"]


@pytest.mark.parametrize(
    ("editor", "arguments"),
    [("nano -w", ["-w", "+7", "/a.yaml"]), ("code", ["--wait", "--goto", "/a.yaml:7"])],
)
def test_each_editor_gets_the_line_in_its_own_way(monkeypatch, editor, arguments):
    monkeypatch.setenv("VISUAL", editor)
    monkeypatch.setattr("shutil.which", str)
    assert editor_command(Path("/a.yaml"), 7)[1:] == arguments


def test_a_new_install_is_not_shown_as_an_upgrade(repo):
    repo.write("edge.yaml", dumped(*release({})))
    titles = [title_of(step, None) for step in replacing().steps]
    assert titles[0].startswith("Install Traefik") and not any("?" in each for each in titles)
