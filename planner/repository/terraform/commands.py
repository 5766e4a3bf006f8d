"""The commands that bring one root module, with one set of variables, into effect."""

import posixpath
from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import Struct

from compat.versions import Version
from planner.model.plan import Command, Phase
from planner.model.shell import comment, one_line, path_argument


class TerraformRun(Struct, frozen=True):
    directory: str
    var_file: str | None
    program: str | None
    """None if the files do not show whether it is `terraform` or `tofu`."""
    files: Collection[str]
    rke_clusters: Mapping[str, str] = {}
    """The address of each rke_cluster, by the name of what is derived from it."""
    rke: Version | None = None
    """What its rke provider embeds."""
    least_rke: Version | None = None
    """What the oldest provider that its constraints allow embeds."""
    manifests: Collection[str] = ()
    """The files whose objects it applies, or may."""

    def applies(self, file: str) -> bool:
        return file in self.files

    def replaces(self, file: str) -> bool:
        return file in self.manifests

    def command(self, *words: str) -> str:
        home = [] if self.directory == "." else [f"-chdir={path_argument(self.directory)}"]
        return " ".join([self.program or "tofu", *home, *words])

    def advice(self) -> str:
        lines = [] if self.program else ["If you use Terraform, type terraform in place of tofu."]
        if self.var_file:
            lines += [f"First select the workspace or backend that goes with {self.var_file}."]
        return one_line(" ".join(lines))

    def commands(self, files: Sequence[str], phase: Phase) -> Iterator[list[Command]]:
        if not files:
            return
        file = posixpath.relpath(self.var_file, self.directory) if self.var_file else None
        variables = [f"-var-file={path_argument(file)}"] if file else []
        check = (
            "Read the plan. Stop if it would replace or destroy anything that you did not expect."
        )
        lines = [
            comment(f"{self.advice()} {check}".strip()),
            self.command("plan", *variables),
            self.command("apply", *variables),
        ]
        yield [Command(phase, each) for each in lines]
