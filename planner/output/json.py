import json
import re
from collections.abc import Iterator

import msgspec

from compat.records import replace
from planner.model.plan import Plan
from planner.parallel import in_batches

_FINDINGS = '\n  "findings": ['
_NOT_ASCII = re.compile("[^\x00-\x7f]+")


def render_json(plan: Plan) -> str:
    return indented(plan) + "\n"


def check_pieces(result: Plan) -> Iterator[str]:
    """One finding a line, as grep and diff like it. They can fill many megabytes."""
    start, _, end = render_json(replace(result, findings=())).partition(_FINDINGS)
    yield start + _FINDINGS
    for number, findings in enumerate(in_batches(result.findings, 500)):
        text = _escaped(b",\n    ".join(map(msgspec.json.encode, findings)))
        yield f"{',' if number else ''}\n    {text}"
    yield f"\n  {end}" if result.findings else end


def indented(value: object) -> str:
    return _escaped(msgspec.json.format(msgspec.json.encode(value), indent=2))


def _escaped(data: bytes) -> str:
    """So that the bytes do not depend on the terminal's encoding."""
    text = data.decode()
    return text if text.isascii() else _NOT_ASCII.sub(lambda odd: json.dumps(odd[0])[1:-1], text)
