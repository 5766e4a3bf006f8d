from pathlib import Path

import pytest

from planner.errors import UpgradePlanError
from tests.planner.review.test_decisions import review_of
from tests.support import PLAN, ingress


@pytest.fixture
def planned(repo):
    repo.write("a.yaml", ingress("a"))
    repo.write("b.yaml", ingress("b"))
    return review_of({"kubernetes": "1.22"}, {"kubernetes": "1.21"})


@pytest.mark.parametrize("out", ["plan", PLAN], ids=["in git", "outside"])
def test_a_persons_edits_are_named_and_other_files_stay_out(repo, planned, out):
    repo.commit()
    review = planned.written(Path(out)).applied([])
    repo.write("b.yaml", repo.read("b.yaml") + "# mine\n")
    repo.write("staged.txt", "mine")
    repo.git("add", "staged.txt")
    pending = review.pending_commit()
    assert (pending.edited, pending.by_hand, pending.left_out) == (
        ["a.yaml"],
        ["b.yaml"],
        ["staged.txt"],
    )

    repo.write("a.yaml", repo.read("a.yaml") + "# while the question is open\n")
    with pytest.raises(UpgradePlanError, match="changed while the question was open"):
        review.committed(pending)
    review, _ = review.committed(review.pending_commit())
    assert repo.git("status", "--porcelain") == "A  staged.txt\n"
    assert (review.is_uncommitted, review.pending_commit().names) == (False, [])

    review = review.undone()
    assert review.is_uncommitted
    review.committed(review.pending_commit())
    assert repo.git("show", "--no-patch", "--format=%s").startswith("Undo step 1")
    assert repo.git("status", "--porcelain") == "A  staged.txt\n"


def test_without_git_it_says_so(planned):
    review = planned.written(Path(PLAN))
    with pytest.raises(UpgradePlanError, match="is not in a git repository"):
        review.pending_commit()
    with pytest.raises(UpgradePlanError, match="so it is not opened"):
        review.editable("../outside.yaml")
