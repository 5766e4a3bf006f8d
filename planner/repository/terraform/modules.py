"""The blocks of one directory of Terraform files, with its override files merged in."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from migrations.documents.hcl.expressions import Body, Constant, Element, Expression, Variable
from migrations.documents.hcl.parse import body_of
from migrations.spots import Spot
from planner.repository.tool_files import SourceOf, top_of

_OVERRIDE = re.compile(r"(?:^|[/_])override\.\w+$")


class HclCode(NamedTuple):
    """An expression, and the place to which an edit or a message about it goes."""

    node: Expression
    at: Spot
    is_in_file: bool = True
    """False for one that was parsed out of a template's text."""

    def inner(self, node: Expression) -> "HclCode":
        return HclCode(node, self.place_of(node) or self.at, self.is_in_file)

    def place_of(self, node: Element) -> Spot | None:
        is_there = self.is_in_file and node.path
        return Spot(self.at.address, self.at.kind, node.path or ()) if is_there else None


class HclBlock(NamedTuple):
    bodies: Sequence[tuple[str, Body]]
    """Each with its file. All but the first are from override files."""

    @property
    def at(self) -> Spot:
        file, body = self.bodies[0]
        return top_of(file).at(body.path or ())

    @property
    def labels(self) -> tuple[str, ...]:
        return self.bodies[0][1].labels

    @property
    def attributes(self) -> dict[str, HclCode]:
        return {
            name: HclCode(node, top_of(file).at(node.path or ()))
            for file, body in self.bodies
            for name, node in body.attributes.items()
        }

    @property
    def block_types(self) -> list[str]:
        names = (name for _, body in self.bodies for name in body.entries if body.blocks(name))
        return list(dict.fromkeys(names))

    def blocks(self, kind: str) -> "list[HclBlock]":
        """An override replaces all the nested blocks of a type."""
        own = ([HclBlock([(f, e)]) for e in body.blocks(kind)] for f, body in self.bodies[::-1])
        return next(filter(None, own), [])

    def constant(self, name: str) -> object:
        code = self.attributes.get(name)
        return code.node.literal if code and isinstance(code.node, Constant) else None


class Module:
    def __init__(self, directory: str, names: Iterable[str], source_of: SourceOf) -> None:
        self.directory, names = directory, set(names)
        # OpenTofu reads x.tofu in place of x.tf.
        own = (e for e in names if not (e.endswith(".tf") and f"{e[:-3]}.tofu" in names))
        sources = {e: source_of(e) for e in sorted(own, key=lambda e: (_is_override(e), e))}
        self._files = [(each.file, body_of(each.text)) for each in sources.values() if each]
        self.files = [file for file, _ in self._files]
        self.variables, self.calls = self._merged("variable"), self._merged("module")
        self.resources, self.outputs = self._merged("resource"), self._merged("output")
        self.locals = HclBlock(self._blocks("locals")).attributes

    def _blocks(self, kind: str) -> list[tuple[str, Body]]:
        return [(file, each) for file, root in self._files for each in root.blocks(kind)]

    def _merged(self, kind: str) -> dict[str, HclBlock]:
        found: dict[str, list[tuple[str, Body]]] = {}
        for file, body in (each for each in self._blocks(kind) if each[1].labels):
            found.setdefault(".".join(body.labels), []).append((file, body))
        return {name: HclBlock(bodies) for name, bodies in found.items()}

    @property
    def required_providers(self) -> Iterator[tuple[str, HclCode]]:
        for file, settings in self._blocks("terraform"):
            for body in settings.blocks("required_providers"):
                yield from HclBlock([(file, body)]).attributes.items()

    def directory_of(self, call: HclBlock) -> str | None:
        """None unless the module is a local one."""
        source = call.constant("source")
        is_local = isinstance(source, str) and source.startswith(("./", "../"))
        return posixpath.normpath(f"{self.directory}/{source}") if is_local else None

    def is_used_twice(self, reference: Variable) -> bool:
        return self._references[_key(reference)] > 1

    @cached_property
    def _references(self) -> Counter[tuple[object, ...]]:
        """An output or a validation changes nothing in a cluster."""
        blocks = (
            e for kind in ("resource", "data", "module", "locals") for e in self._blocks(kind)
        )
        nodes = (node for _, body in blocks for node in body.walk())
        return Counter(_key(each) for each in nodes if isinstance(each, Variable))


def _key(reference: Variable) -> tuple[object, ...]:
    return reference.name, *reference.steps


def _is_override(file: str) -> bool:
    return bool(_OVERRIDE.search(file))
