"""The image with which a Plan upgrades a node. K3s's refuses a binary from an earlier month."""

import datetime

from compat.packaged import PackagedFacts
from compat.versions import Version
from planner.model import finding_types
from planner.model.findings import Findings

_BUILD_TO_RELEASE = datetime.timedelta(days=7)
"""The image compares the dates of builds, and only those of releases are on record."""


def refuses(facts: PackagedFacts, old: Version, new: Version) -> bool | None:
    """None if it may: the dates are too close to tell, or that of `old` is not known."""
    released = facts.date(new)
    if not released or old == new or new not in (facts.images.refuses_earlier_builds or ()):
        return False
    if _is_after_catalog(facts, old):
        return None
    days = filter(None, map(facts.date, facts.named(old)))
    answers = {_is_earlier(released, day) for day in days} or {False}
    return answers.pop() if len(answers) == 1 else None


def why_refused(facts: PackagedFacts, old: Version, new: Version) -> str:
    """Goes on from the name of `new`."""
    if refuses(facts, old, new):
        return f"was built in an earlier month than {old}, so {facts.images.upgrade} refuses it"
    return (
        f"may have been built in an earlier month than {old}, and then {facts.images.upgrade} "
        "refuses it"
    )


def report_doubt(
    findings: Findings, step: int, facts: PackagedFacts, old: Version, new: Version
) -> None:
    if refuses(facts, old, new) is False:
        return
    is_likely = _is_after_catalog(facts, old)
    remedy = (
        f"Compare the buildDate that `{facts.name} kubectl version --client -o yaml` prints for "
        f"the two binaries. If {new} is from an earlier month, take a later release of {new.line}."
    )
    if is_likely:
        remedy = (
            f"{old} is newer than the catalog. Run `upgrade-plan catalog update` and plan again, "
            f"or take the newest release of {new.line}."
        )
    findings.add(
        finding_types.EARLIER_BUILD,
        "blocker" if is_likely else "warning",
        f"{facts.title} {new} {why_refused(facts, old, new)}. The upgrade Job fails, and a "
        "cordoned node stays cordoned.",
        remedy,
        step=step,
        topic=new.text,
        sources=facts.images.sources,
    )


def _is_after_catalog(facts: PackagedFacts, release: Version) -> bool:
    newest = None if facts.named(release) else facts.newest(release.line)
    return newest is not None and release > newest


def _is_earlier(released: datetime.date, running: datetime.date) -> bool | None:
    month = running.replace(day=1)
    if released < month:
        return True
    # Releases of one day are built together.
    return None if released != running and released - _BUILD_TO_RELEASE < month else False
