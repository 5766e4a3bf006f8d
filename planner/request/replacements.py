"""Check --replace against the replacements that the catalog knows."""

from compat.replacements import ReplacementFacts, replaceable, successor
from migrations.wording import listed
from planner.errors import UpgradePlanError
from planner.model.plan import Request


def successor_for(request: Request) -> ReplacementFacts:
    """For a request that replaces something."""
    (old, new), *others = request.replace.items()
    pair = old.partition("@")[0], new
    if pair not in replaceable() or others:
        known = listed((f"--replace {a}={b}" for a, b in replaceable()), "or")
        typed = " ".join(f"--replace {a}={b}" for a, b in request.replace.items())
        raise UpgradePlanError(f"{typed}: upgrade-plan can plan only {known}.")
    if request.all_clusters:
        raise UpgradePlanError(
            "--replace takes one cluster at a time. Use --cluster NAME in place of --all-clusters."
        )
    return successor(*pair)
