"""Workflow commands, which GitHub Actions turns into annotations."""

from pathlib import Path

from planner.model.plan import Plan
from planner.output import wording
from planner.output.sarif import FileUris

_COMMANDS = {"blocker": "error", "warning": "warning", "note": "notice"}


def render_github(plan: Plan, root: Path, summary: str) -> str:
    """GitHub shows ten of each level, and the log has them all."""
    places, lines = FileUris(plan, root), []
    for each in wording.worst_first(plan):
        level, file = _COMMANDS[each.severity], each.file and places.path(each.file)
        message = wording.finding_text(each)
        lines.append(_command(level, message, file=file, line=each.line, title=each.rule))
    for item in plan.unassessed:
        lines.append(_command("notice", wording.unassessed_text(item), title="Not assessed"))
    # The summary comes last and may begin with a user's text, which must not be read as a command.
    return "".join(f"{line}\n" for line in [*lines, f"upgrade-plan: {_data(summary)}"])


def _command(name: str, message: str, **properties: object) -> str:
    pairs = (f"{key}={_data(str(value))}" for key, value in properties.items() if value)
    pairs = (pair.replace(":", "%3A").replace(",", "%2C") for pair in pairs)
    return f"::{name} {','.join(pairs)}::{_data(message)}"


def _data(text: str) -> str:
    text = text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    return wording.printable(text).replace("##[", "## [")  # the older form of a command
