"""Other releases, release notes, reasons for no support, and what a cluster shows of a step."""

import pytest

from planner.model.live import Gap, Live, LiveInstall, LiveNode
from planner.model.plan import Request
from planner.on_progress import silent
from planner.review.live_versions import LiveAnswers
from planner.review.other_releases import step_release
from planner.review.release_notes import release_notes
from planner.review.unsupported import SupportReasons
from tests.planner.review.test_decisions import review_of

START = {"kubernetes": "v1.30.14+k3s2"}


def test_one_step_gets_another_release_and_the_others_keep_theirs(repo):
    def asking(review, ask, *arguments):
        request = getattr(step_release(review.plan, review.plan.steps[0]), ask)(
            review.plan.request, *arguments
        )
        review = review.with_choices(review.choices.asking(request), silent)
        return review, [step.state["kubernetes"] for step in review.plan.steps]

    review = review_of({"kubernetes": "1.32"}, START)
    first, last = (step.state["kubernetes"] for step in review.plan.steps)
    other = step_release(review.plan, review.plan.steps[0]).others(review.catalog, None)[1]
    review, stops = asking(review, "going_to", other)
    assert stops == [other, last]
    (link, *_) = release_notes(review.catalog, review.plan.steps[0])
    assert link.address == f"https://github.com/k3s-io/k3s/releases/tag/{other.replace('+', '%2B')}"
    review, stops = asking(review, "avoiding")
    assert (stops, review.plan.request.via) == ([first, last], {})


@pytest.fixture
def behind(repo):
    """cert-manager starts outside its window, and is the first to move."""
    return review_of({"cert-manager": "1.10"}, START | {"cert-manager": "1.8.2"})


def test_what_is_unsupported_has_a_reason_with_a_source(behind):
    (reason,) = SupportReasons(behind.catalog, behind.chart_steps()).at(behind.plan.steps[0])
    assert reason.text.startswith("cert-manager 1.9.")
    assert reason.text.endswith("and the cluster is on Kubernetes 1.30.")
    assert reason.sources


def test_a_step_counts_as_reached_only_where_the_cluster_shows_it(behind):
    def verdicts(review, live):
        answers = LiveAnswers().including(Request(live=live))
        return [each.verdict for each in answers.beside(review.plan, review.plan.steps[0])]

    def running(version, **more):
        return Live(installs=(LiveInstall("cert-manager", version, "cert-manager", "", **more),))

    new = behind.plan.steps[0].state["cert-manager"]
    answers = [
        running(new),
        running(new, is_rolled_out=False),
        running("v1.8.2"),
        running("v1.12.0"),
        Live(),
    ]
    assert [verdicts(behind, each)[0] for each in answers] == [
        *("reached", "rolling out", "not yet", "unexpected", "cannot tell")
    ]
    hop = review_of({"kubernetes": "1.31"}, START)
    new = hop.plan.target["kubernetes"]
    half_read = Live(
        server=new, nodes=(LiveNode("a", new, ""),), gaps=(Gap("the nodes", "denied"),)
    )
    assert verdicts(hop, half_read) == ["reached", "reached", "cannot tell"]
