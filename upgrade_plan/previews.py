"""The texts for the diffs of a report, from the same source as those of the review."""

from pathlib import Path

from planner.apply.plan_directory import PlanDirectory
from planner.model.plan import Plan
from planner.model.progress import Progress
from planner.review.preview import Previews
from planner.review.state import USUAL_DIRECTORY


def previews_of(plan: Plan, root: Path) -> Previews:
    """For a plan of which no step is applied. No file is read until a diff is asked for."""
    return Previews(PlanDirectory(USUAL_DIRECTORY, root, plan, Progress()))
