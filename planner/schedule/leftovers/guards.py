"""The conditions of a Go template that choose an API by what the cluster serves."""

import re
from bisect import bisect_right
from collections.abc import Collection
from functools import cached_property

from msgspec import Struct

_ACTION = re.compile(r"\{\{-?\s*(if|else|end|range|with|define|block)\b([^}]*)")
_ASKS_CLUSTER = re.compile(r"Capabilities|[kK]ubeVersion|semverCompare")
_ASSIGNMENT = re.compile(r"(\$\w+)\s*:?=([^}]{0,400})")
_API = re.compile(r"\b[a-z][a-z0-9.]*/v\d\w*")


class _Block(Struct):
    start: int
    conditions: list[str]
    end: int = 0
    apis: set[str] | None = None


class _Branch(Struct, frozen=True):
    block: _Block
    condition: str
    outer: "_Branch | None"


class Guards:
    def __init__(self, text: str) -> None:
        self.text = text

    def protect(self, position: int, api: str, successors: Collection[str]) -> bool:
        """Whether a cluster without the API takes another branch than the one at `position`."""
        starts, branches = self._branches
        branch = branches[bisect_right(starts, position) - 1]
        while branch:
            if any(map(_ASKS_CLUSTER.search, branch.block.conditions)):
                is_for_old = f'"{api}' in branch.condition or '"<' in branch.condition
                if is_for_old or not self._apis_in(branch.block).isdisjoint(successors):
                    return True
            branch = branch.outer
        return False

    def _apis_in(self, block: _Block) -> set[str]:
        if block.apis is None:
            block.apis = set(_API.findall(self.text, block.start, block.end))
        return block.apis

    @cached_property
    def _branches(self) -> tuple[list[int], list[_Branch | None]]:
        """Where each stretch of the text starts, and the innermost branch that it is in."""
        variables = dict(_ASSIGNMENT.findall(self.text))
        starts, branches = [0], list[_Branch | None]([None])
        for action in _ACTION.finditer(self.text):
            condition = re.sub(r"\$\w+", lambda name: variables.get(name[0], ""), action[2])
            branch = branches[-1]
            if action[1] not in ("else", "end"):
                branch = _Branch(_Block(action.start(), [condition]), condition, branch)
            elif branch and action[1] == "else":
                branch.block.conditions.append(condition)
                branch = _Branch(branch.block, condition, branch.outer)
            elif branch:
                branch.block.end, branch = action.start(), branch.outer
            starts.append(action.start())
            branches.append(branch)
        return starts, branches
