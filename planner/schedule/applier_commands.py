"""Put the commands of Terraform or Ansible where a step would say to roll their files out."""

from collections.abc import Iterator, Sequence

from planner.model.plan import Command, Phase
from planner.model.shell import DIFF_FIRST, ROLL_OUT_AGAIN, RollOut, comment, roll_out
from planner.repository.derivers import Applier


def with_appliers(commands: Sequence[Command], appliers: Sequence[Applier]) -> list[Command]:
    """The result has no RollOut left."""
    seen = {each for each in commands if not isinstance(each, RollOut)}

    def rest_of(files: Sequence[str]) -> list[str]:
        return [file for file in files if not any(each.applies(file) for each in appliers)]

    def runs(files: Sequence[str], phase: Phase) -> Iterator[Command]:
        for applier in appliers:
            for run in applier.commands(list(filter(applier.applies, files)), phase):
                yield from () if run[-1] in seen else run
                seen.add(run[-1])

    files = [file for each in commands if isinstance(each, RollOut) for file in each.files]
    is_all = bool(files) and not rest_of(files)
    result: list[Command] = []
    for each in commands:
        if isinstance(each, RollOut) and (rest := rest_of(each.files)) != list(each.files):
            result += runs(each.files, "run")
            result += [Command("run", roll_out(rest).run)] if rest else []
            result += [Command("run", comment(each.outcome))] if each.outcome else []
        elif not (is_all and each in (DIFF_FIRST, ROLL_OUT_AGAIN)):
            result.append(Command(each.phase, each.run))
    return [*result, *runs(files, "rollback")]
