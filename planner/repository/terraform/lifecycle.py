"""The arguments that `ignore_changes` keeps an apply from changing."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile

from compat.records import replace
from migrations.derived.traced import Spelling, Traced, UnwritableError
from migrations.documents.hcl.expressions import Constant, Expression, Tuple, Variable
from migrations.documents.values import Json, KeyPath
from planner.repository.terraform.modules import HclBlock
from planner.repository.terraform.values import Evaluated


def with_ignored_locked(body: Traced, block: HclBlock, address: str) -> Traced:
    obstacle = (
        f"ignore_changes of {address} covers this, so an apply would not change it, and the real "
        "value may differ. Take it out of ignore_changes, or make the change outside Terraform."
    )
    for path in _ignored(block):
        body = _locked_at(body, path, obstacle)
    return body


def _ignored(block: HclBlock) -> Iterator[list[str]]:
    """An empty path stands for everything. An override file merges its lifecycle by argument."""
    bodies = [(file, each) for file, body in block.bodies for each in body.blocks("lifecycle")]
    if code := HclBlock(bodies).attributes.get("ignore_changes"):
        yield from map(_path, code.node.items) if isinstance(code.node, Tuple) else [[]]


def _path(node: Expression) -> list[str]:
    """As much of it as is plain."""
    if isinstance(node, Constant):  # the quoted form of old configurations
        return [each for each in re.split(r"[.\[\]\"]+", str(node.literal)) if each not in "*"]
    if not isinstance(node, Variable):
        return []
    steps = takewhile(lambda each: not isinstance(each, Expression), node.steps)
    return [node.name, *map(str, steps)]


def _locked_at(value: Traced, path: Sequence[str], obstacle: str) -> Traced:
    if not path or value.parts is None:
        return _locked(value, obstacle)
    key, *rest = path
    if isinstance(value.parts, Sequence):
        items = [
            _locked_at(each, rest if key.isdecimal() else path, obstacle)
            if key == str(number) or not key.isdecimal()
            else each
            for number, each in enumerate(value.parts)
        ]
        return replace(value, parts=items)
    if key in value.parts:
        return replace(
            value, parts={**value.parts, key: _locked_at(value.parts[key], rest, obstacle)}
        )
    return replace(value, spelling=partial(_unless, key, obstacle, value.spelling))


def _unless(
    ignored: str, obstacle: str, spelling: Spelling | None, key: str, value: Json
) -> tuple[KeyPath, Json]:
    if key == ignored:
        raise UnwritableError(obstacle)
    return spelling(key, value) if spelling else ((key,), value)


def _locked(value: Traced, obstacle: str) -> Traced:
    """Also the YAML that a text holds."""
    inner = replace(value.with_each(lambda e: _locked(e, obstacle)), obstacle=obstacle, entry=None)
    if isinstance(inner, Evaluated) and (decode := inner.decode):
        return replace(
            inner, decode=lambda: (own := decode()) and [_locked(e, obstacle) for e in own]
        )
    return inner
