import random
import shutil
from pathlib import Path

import pytest

import upgrade_plan
from planner.model.decisions import Decision, changes_of
from planner.on_progress import silent
from planner.pipeline.ask import ask
from planner.request.options import Options
from planner.review.state import Review
from tests.support import PLAN, PROJECT, V


def review_of(to, start=None):
    asked = ask(Options(from_=start or {}, to=to))
    return Review.start(asked, None, silent)


def rejecting(review, scope, *names):
    decisions = (Decision("rejected", scope, name) for name in names)
    return review.with_choices(review.choices.deciding(*decisions), silent)


@pytest.mark.parametrize("seed", range(4))
def test_whatever_is_rejected_the_rest_still_applies(repo, seed):
    for example in ("rke-cluster/cluster.yml", "manifests/shop.yaml"):
        shutil.copy(PROJECT / "examples" / example, repo.root)
    review = review_of({"kubernetes": "1.27"})
    ids = [change.id for step in review.plan.steps for change in changes_of(step)]
    chosen = random.Random(seed).sample(ids, len(ids) // 3)
    plan = rejecting(review, "change", *chosen).written(Path(PLAN)).plan
    assert not {patch.change for step in plan.steps for patch in step.patches} & set(chosen)
    status = {finding.id: finding.status for finding in plan.findings}
    assert {status[p.finding] for step in plan.steps for p in step.rejected_patches} == {"rejected"}
    assert upgrade_plan.apply(PLAN, all_steps=True).files


def test_rejected_pins_leave_the_later_moves_to_a_person_too(repo):
    for name in ("apps/cert-manager.yaml", "repositories.yaml"):
        shutil.copy(PROJECT / "examples/rancher-stack" / name, repo.root)
    review = review_of({"cert-manager": "1.2"}, {"kubernetes": "1.19"})
    plan = rejecting(review, "change", review.plan.steps[0].patches[0].change).plan
    assert [step.patches for step in plan.steps] == [(), ()]
    assert [[f.status for f in plan.blockers_at(s)] for s in plan.steps] == [
        ["rejected"],
        ["manual"],
    ]


def test_decisions_outlive_a_refresh_and_are_not_written_over(repo):
    repo.cluster(24)
    rejecting(review_of({"kubernetes": "1.25"}), "file", "cluster.yml").written(Path(PLAN))
    assert upgrade_plan.refresh(PLAN).steps[0].patches == ()
    assert "has rejections from a review" in repo.run("--out", PLAN, code=2).stderr


def test_a_version_that_nobody_set_by_hand_keeps_its_step_from_being_done(repo):
    repo.cluster(24)
    review = review_of({"kubernetes": "1.26"})
    review = rejecting(review, "change", review.plan.steps[0].patches[0].change).written(Path(PLAN))
    upgrade_plan.apply(PLAN, resolved=[f.id for f in review.plan.blockers_at(review.plan.steps[0])])
    assert (
        f"{V[24]}, but step 1 takes it to {V[25]}.\nSet it" in repo.run("done", PLAN, code=2).stderr
    )
    repo.cluster(25)
    assert upgrade_plan.done(PLAN).number == 1


def test_only_targets_that_a_plan_reaches_are_offered(repo):
    repo.cluster(28, "network: {plugin: weave}\n")
    assert list(review_of({}).reachable("kubernetes")) == ["1.28", "1.29"]
