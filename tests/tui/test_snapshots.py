"""The main screens as text, from review to undo. To renew them: SNAPSHOTS=update make test"""

import os
import re
import shutil
from pathlib import Path

import pytest

from tests.support import PROJECT
from tests.tui.driving import drive, opening

TOUR = {
    "overview": [],
    "step": ["j"],
    "release": ["T"],
    "diff": ["escape", "n"],
    "json-patch": ["o"],
    "rejected": ["o", "r"],
    "verdict": ["escape", "g"],
    "blocker": ["b"],
    "findings": ["f"],
    "whole-diff": ["escape", "D"],
    "matrix": ["escape", "m"],
    "target": ["escape", "t"],
    "help": ["escape", "question_mark"],
    "write": ["escape", "x"],
    "gate": ["y"],
    "apply": ["y"],
    "applied": ["y"],
    "commit": ["C"],
    "done": ["y", "d"],
    "undo": ["y", "U"],
    "undone": ["y"],
}


@pytest.mark.parametrize("size", [(80, 24), (120, 40)], ids=["narrow", "wide"])
def test_the_main_screens(repo, size):
    shutil.copy(PROJECT / "examples/rke-cluster/cluster.yml", repo.root)
    repo.commit()
    repo.git("branch", "--move", "main")
    screens = []

    async def script(ui):
        for name, keys in TOUR.items():
            await ui.press(*keys)
            screen = re.sub(r"Committed \w{7}", "Committed 0000000", ui.screen)
            screens.append(f"=== {name}\n{screen}")

    drive(opening("1.22", {"rke": "v1.2.11"}, "plan"), script, size)
    file = Path(__file__).parent / f"snapshots/{size[0]}x{size[1]}.txt"
    if os.environ.get("SNAPSHOTS") == "update":
        file.write_text("".join(screens), "utf-8")
    assert "".join(screens) == file.read_text("utf-8")
