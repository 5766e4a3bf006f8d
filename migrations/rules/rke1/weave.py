from collections.abc import Iterator

from migrations.rke1.config import RKE_SOURCE
from migrations.rule import Context, Problem
from migrations.rules.declare import config_rule
from migrations.subjects import Subject


@config_rule(
    "weave-deprecated", versions="1.27 to 1.29", sources=[f"{RKE_SOURCE}/cluster/validation.go"]
)
def weave_deprecated(_: Subject, context: Context) -> Iterator[Problem]:
    """Weave is deprecated.

    RKE still deploys it up to 1.29. The hazard weave-removed ends the route there.
    """
    plugin = context.cluster["network.plugin"]
    if plugin.text == "weave" and context.reaches("1.27"):
        yield Problem(
            plugin,
            "warning",
            f"{plugin} is weave, which RKE deprecates from 1.27.",
            "The network plugin cannot be changed in place, so you need a new cluster: see "
            "`upgrade-plan exit`.",
        )
