"""How a printed command reaches the cluster that it is for."""

import shlex
from pathlib import PurePosixPath

from msgspec import Struct

from planner.model.shell import one_line, path_argument

READY = '{.status.conditions[?(@.type=="Ready")].status}'
"""For kubectl's jsonpath."""


class Connection(Struct, frozen=True):
    cluster: str = "the cluster of this plan"
    context: str | None = None
    kubeconfig: PurePosixPath | None = None
    variable: str | None = None
    """The shell variable that names the context, where a step's commands are for two clusters."""

    def command(self, program: str, *words: str) -> str:
        """For kubectl, flux or helm."""
        options = []
        option = "--kube-context" if program == "helm" else "--context"
        if self.variable:
            options = [f'{option}="${{{self.variable}:?}}"']
        elif self.context:
            options = [f"{option}={shlex.quote(one_line(self.context))}"]
        elif self.kubeconfig:
            options = ["--kubeconfig", path_argument(self.kubeconfig)]
        return " ".join([program, *options, *words])

    @property
    def heading(self) -> str:
        name = one_line(self.cluster)
        if self.variable:
            return f"# Set {self.variable} to kubectl's context for {name}."
        if self.context or self.kubeconfig:
            return f"# For {name}."
        return f"# For {name}. Check that kubectl's current context points to it."


CURRENT_CONTEXT = Connection()
RANCHERS_OWN = Connection("the cluster that Rancher runs on")
RANCHERS_CONTEXT = Connection(RANCHERS_OWN.cluster, variable="RANCHER_CONTEXT")
