import json
import re
from collections.abc import Iterator

import msgspec

from compat.records import replace
from planner.parallel import in_batches
from planner.plan import Plan

_OPEN, _CLOSE = '\n  "findings": [', "\n  ]"
_NOT_ASCII = re.compile("[^\x00-\x7f]+")


def render_json(plan: Plan) -> str:
    return "".join(json_pieces(plan))


def json_pieces(plan: Plan) -> Iterator[str]:
    """The findings of a large tree come a few at a time, which spares copies of many megabytes."""
    if not plan.findings:
        yield indented(plan) + "\n"
        return
    start, _, end = indented(replace(plan, findings=())).partition(f"{_OPEN}]")
    yield start + _OPEN
    for number, findings in enumerate(in_batches(plan.findings, 100)):
        text = indented({"findings": findings})
        yield "," * bool(number) + text[len("{" + _OPEN) : -len(_CLOSE + "\n}")]
    yield f"{_CLOSE}{end}\n"


def indented(value: object) -> str:
    try:
        text = msgspec.json.format(msgspec.json.encode(value), indent=2).decode()
    except UnicodeEncodeError:  # a file's name need not be text
        return json.dumps(msgspec.to_builtins(value), indent=2)
    return text if text.isascii() else _NOT_ASCII.sub(_escaped, text)


def _escaped(characters: re.Match[str]) -> str:
    """So that the bytes do not depend on the terminal's encoding."""
    return json.dumps(characters[0])[1:-1]
