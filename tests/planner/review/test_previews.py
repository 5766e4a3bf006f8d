from pathlib import Path

import pytest

from compat.records import replace
from planner.errors import UpgradePlanError
from planner.model.decisions import changes_of
from tests.planner.review.test_decisions import review_of
from tests.support import PLAN, V, ingress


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


def test_a_deleted_document_and_a_new_file_have_diffs(repo):
    repo.write("a.yaml", f"{ingress('a')}---\n{ingress('b')}")
    review = review_of({"kubernetes": "1.22"}, {"kubernetes": "1.21"})
    step = review.plan.steps[0]
    deletion = replace(step.patches[-1], action="delete", operations=())
    operations = ({"op": "add", "path": "", "value": {"kind": "New"}},)
    creation = replace(
        deletion, action="create", file="new/b.yaml", document=None, operations=operations
    )
    other = replace(step, patches=(deletion, creation))
    review = replace(
        review, directory=review.directory.with_plan(replace(review.plan, steps=(other,)))
    )
    gone, new = review.previews().of(other, other.patches)
    assert (ingress("b") in gone.before, "Ingress" in gone.after) == (True, False)
    assert (new.before, new.after) == ("", "kind: New\n")
    marks = ({each.fingerprint(own) for each in changes_of(own)} for own in (step, other))
    assert set.isdisjoint(*marks)  # so it is no longer viewed
