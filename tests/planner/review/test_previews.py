from pathlib import Path

import pytest

from planner.errors import UpgradePlanError
from planner.model.decisions import changes_of
from planner.review.preview import Preview
from planner.review.state import Review
from tests.ingresses import dumped, release, replacing
from tests.planner.review.test_decisions import review_of
from tests.support import PLAN, V, ingress
from tui.views.diff import CONTEXTS, hunks_of


def test_a_step_keeps_its_diff_under_later_steps_until_its_lines_are_edited(repo):
    repo.cluster(24)
    review = review_of({"kubernetes": "1.26"}).written(Path(PLAN))
    first = review.plan.steps[0]
    before = list(review.previews().of(first, first.patches))
    review = review.applied([]).marked_done().applied([])
    assert V[26] in repo.read()
    assert list(review.previews().of(first, first.patches)) == before
    repo.cluster(28)
    with pytest.raises(UpgradePlanError, match="has been edited since step 1"):
        list(review.previews().of(first, first.patches))


def test_created_and_deleted_files_keep_their_diffs_and_are_committed(repo):
    source, controller = release({"controller": {"replicaCount": 2}})
    repo.write("source.yaml", dumped(source))
    repo.write("edge.yaml", dumped(controller))
    repo.commit()
    replacing(out="plan")
    review = Review.resume(Path("plan"), Path())

    def diffs():
        previews = review.previews()
        return [(e.before, e.after) for s in review.plan.steps for e in previews.of(s, s.patches)]

    before = diffs()
    assert {"create", "delete"} <= {p.action for step in review.plan.steps for p in step.patches}
    for step in review.plan.steps:
        review = review.applied([each.id for each in review.gates_of([step])])
        pending = review.pending_commit()
        assert (pending.by_hand, pending.left_out) == ([], [])
        review = review.committed(pending)[0].marked_done([e.id for e in review.gates_of([step])])
    assert diffs() == before


def test_a_bare_file_of_values_is_masked_as_values(repo):
    repo.write("a.yaml", ingress())
    patches = review_of({"kubernetes": "1.22"}, {"kubernetes": "1.21"}).plan.steps[0].patches
    old, new = (f"image:\n  tag: {tag}\nlicence: planted\n" for tag in ("1.0.0", "2.0.0"))
    (hunk,) = hunks_of(Preview("values.yaml", 1, old, new, patches), CONTEXTS[-1])
    shown = " ".join(cell.text for run in hunk for pair in run for cell in pair if cell)
    assert ("tag: 2.0.0" in shown, "planted" in shown) == (True, False)


def test_a_change_that_is_made_otherwise_is_no_longer_viewed(repo):
    def marks(port):
        repo.write("a.yaml", ingress().replace("80", port))
        step = review_of({"kubernetes": "1.22"}, {"kubernetes": "1.21"}).plan.steps[0]
        return [each.fingerprint(step) for each in changes_of(step)]

    assert marks("80") == marks("80") != marks("81")
