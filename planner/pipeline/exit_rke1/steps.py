"""The steps of the move."""

from collections.abc import Iterable, Sequence

from compat.versions import Version
from planner.cluster.identify import ClusterState
from planner.model.plan import Command, Move, Patch, Step, Support
from planner.route.addon_options import AddonOptions, Platform


class Steps:
    """Each leaves the same state: the new cluster's Kubernetes, and all else as it is today."""

    def __init__(self, old: ClusterState, addons: Sequence[AddonOptions], release: Version) -> None:
        self.all = list(old.inputs.history.steps)
        self.state = {"kubernetes": release.text}
        self.support: dict[str, Support] = {"kubernetes": "unknown"}
        for options in addons:
            installed = options.installed
            self.state[installed.id] = installed.version.text
            self.support[installed.id] = options.fit(installed.version, Platform(release)).support
        rancher = old.addons.rancher
        if rancher and (manager := old.inputs.catalog.rancher_for("rke2").get(rancher.version)):
            support: Support = "supported" if manager.offer(release.line) else "unsupported"
            self.support |= dict.fromkeys(["kubernetes", "rancher"], support)

    def add(
        self,
        id: str,
        title: str,
        commands: Iterable[Command],
        *,
        moves: Sequence[Move] = (),
        patches: Sequence[Patch] = (),
        rejected: Sequence[Patch] = (),
        reversible: bool = True,
    ) -> None:
        """One that is finished already stays as it was."""
        if any(step.id == id for step in self.all):
            return
        self.all.append(
            Step(
                number=len(self.all) + 1,
                id=id,
                title=title,
                moves=tuple(moves),
                state=self.state,
                support=self.support,
                reversible=reversible,
                commands=tuple(commands),
                artifacts=(),
                patches=tuple(patches),
                rejected_patches=tuple(rejected),
            )
        )
