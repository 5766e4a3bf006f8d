"""Follow an expression through variables, locals and local modules to the literals behind it."""

import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import partial

from compat.records import replace
from migrations.derived.traced import COMPUTED, Traced, as_written
from migrations.documents.hcl.expressions import (
    Call,
    Conditional,
    Constant,
    Expression,
    Lookup,
    Object,
    Operator,
    Template,
    Tuple,
    Variable,
)
from migrations.documents.values import same
from migrations.secrecy import is_secret_name
from migrations.spots import Spot
from planner.repository.source_file import Source
from planner.repository.terraform.functions import called
from planner.repository.terraform.modules import HclBlock, HclCode, Module
from planner.repository.terraform.templates import filled_in
from planner.repository.terraform.values import (
    BY_TERRAFORM,
    Evaluated,
    collection,
    computed,
    documents_of,
    is_known,
    is_null,
    worked_out,
)
from planner.repository.tool_files import SourceOf, documents_in

MOST_INSTANCES = 1_000
_MOST_DEPTH = 120
"""Of expressions and references, taken together. Python's own limit would be met first."""
_Inputs = Mapping[str, Callable[[], Traced]]


class Evaluation:
    """What the scopes of one root module share."""

    def __init__(self, root: str, source_of: SourceOf, module_at: Callable[[str], Module]) -> None:
        self.root, self._source_of, self._module_at = root, source_of, module_at
        self.files: set[str] = set()
        """All that an apply would read."""
        self.depth = self.scopes = 0
        self.reads_workspace = False

    def module(self, directory: str) -> Module:
        self.files.update((module := self._module_at(directory)).files)
        return module

    def source_of(self, file: str) -> Source | None:
        if source := self._source_of(file):
            self.files.add(source.file)
        return source


class Scope:
    """One instance of a module."""

    def __init__(self, run: Evaluation, module: Module, inputs: _Inputs, address: str = "") -> None:
        self.run, self.module, self._inputs, self.address = run, module, inputs, address
        self._bound: Mapping[str, Traced] = {}
        self._known: dict[tuple[str, str], Traced | None] = {}
        self._children: dict[str, list[tuple[Scope, bool]]] = {}
        run.scopes += 1

    def binding(self, names: Mapping[str, Traced]) -> "Scope":
        scope = copy(self)
        scope._bound = {**self._bound, **names}
        return scope

    def value(self, code: HclCode) -> Traced:
        return self._attempt(code) or computed(code.at)

    def _attempt(self, code: HclCode) -> Traced | None:
        """None where Terraform would fail, for want of a key."""
        if self.run.depth >= _MOST_DEPTH:
            return computed(code.at)
        self.run.depth += 1
        try:
            return self._evaluated(code)
        finally:
            self.run.depth -= 1

    def _evaluated(self, code: HclCode) -> Traced | None:
        node, at = code.node, code.at
        obstacle = "" if code.place_of(node) else BY_TERRAFORM
        match node:
            case Constant():
                return Traced(node.literal, at, obstacle=obstacle)
            case Template():
                return self._template(node, code)
            case Variable():
                return self._reference(node, code)
            case Lookup():
                return self._stepped(self.value(code.inner(node.of)), node.steps, code)
            case Tuple():
                return collection(at, [self._entry(code, e) for e in node.items], obstacle=obstacle)
            case Object():
                return self._object(node, code, obstacle)
            case Call():
                return self._call(node, code)
            case Conditional():
                holds = self.value(code.inner(node.condition)).value
                if isinstance(holds, bool):
                    return self._attempt(code.inner(node.then if holds else node.otherwise))
            case Operator():
                return _operated(node.sign, [self.value(code.inner(e)) for e in node.operands], at)
        return computed(at)

    def _entry(self, code: HclCode, node: Expression) -> Traced:
        return replace(self.value(code.inner(node)), entry=code.place_of(node))

    def _object(self, node: Object, code: HclCode, obstacle: str) -> Traced:
        keys = {name: self.value(code.inner(key)) for name, key in node.keys.items()}
        known = {name: key.text for name, key in keys.items() if is_known(key)}
        parts = {key: self._entry(code, node.entries[name]) for name, key in known.items()}
        return collection(code.at, parts, obstacle=obstacle, is_open=len(known) < len(keys))

    def _template(self, node: Template, code: HclCode) -> Traced:
        parts = [e if isinstance(e, str) else self.value(code.inner(e)) for e in node.parts]
        if len(parts) == 1 and isinstance(parts[0], Traced):
            return parts[0]
        text = "".join(each if isinstance(each, str) else each.text for each in parts)

        def decode() -> Sequence[Traced] | None:
            written = Traced(node.value, code.at, obstacle="" if node.path else BY_TERRAFORM)
            return filled_in(documents_in(written, self.run.source_of), self.value)

        value = worked_out(text, code.at).value
        return Evaluated(value, code.at, obstacle=BY_TERRAFORM, decode=decode)

    # References

    def _reference(self, node: Variable, code: HclCode) -> Traced | None:
        if node.name in self._bound:
            return self._stepped(self._bound[node.name], node.steps, code)
        name, *steps = node.steps or [""]
        self.run.reads_workspace |= name == "workspace" and node.name in ("terraform", "tofu")
        if node.name == "path":
            own = posixpath.relpath(self.module.directory, self.run.root)
            return worked_out(own if name == "module" else ".", code.at)
        if not isinstance(name, str) or node.name not in ("var", "local", "module"):
            return computed(code.at)
        if node.name != "module" and is_secret_name(name):
            return computed(code.at)
        if node.name == "module":
            return self._output(name, steps, code)
        found = self._stepped(self._named(node.name, name) or computed(code.at), steps, code)
        if found and found.parts is None and self.module.is_used_twice(node):
            shown = ".".join([node.name, *(e for e in node.steps if isinstance(e, str))])
            shared = f"{shown} is used in more than one place."
            check = "Check that the new value is right wherever it is used."
            return replace(found, warning=found.warning or (shared, check))
        return found

    def _named(self, kind: str, name: str) -> Traced | None:
        if (kind, name) not in self._known:
            self._known[kind, name] = None  # for a value that refers to itself
            plain = copy(self)
            plain._bound = {}
            if kind == "var":
                self._known[kind, name] = plain._variable(name)
            elif name in self.module.locals:
                self._known[kind, name] = plain.value(self.module.locals[name])
        return self._known[kind, name]

    def _variable(self, name: str) -> Traced | None:
        block = self.module.variables.get(name)
        if block and block.constant("sensitive") is True:
            return None
        found = self._inputs[name]() if name in self._inputs else None
        if block is None:
            return found
        is_unset = found is None or (is_null(found) and block.constant("nullable") is False)
        if is_unset and (default := block.attributes.get("default")):
            found = self.value(default)
            if not self.address:
                cause = f"This is the default of the variable {name}."
                check = "If -var, TF_VAR_ or a file that is not here sets it, change it there too."
                found = replace(found, warning=(cause, check))
        if found and block.blocks("validation"):
            cause, check = found.warning or ("", "")
            cause += f" The variable {name} has a validation, which may refuse the new value."
            check += " Make sure that its condition allows the new value, or the plan fails."
            found = replace(found, warning=(cause.strip(), check.strip()))
        kind = block.attributes.get("type")
        return self._with_defaults(found, kind) if found and kind else found

    def _with_defaults(self, value: Traced, kind: HclCode) -> Traced:
        """Those that `optional(TYPE, DEFAULT)` gives."""
        node = kind.node
        if not (isinstance(node, Call) and node.arguments and value.parts is not None):
            return value
        inner = node.arguments[0]
        if node.name == "optional":
            return self._with_defaults(value, kind.inner(inner))
        if node.name != "object" or not isinstance(inner, Object):
            return value.with_each(lambda each: self._with_defaults(each, kind.inner(inner)))
        parts = dict(value.entries)
        for key, each in inner.entries.items():
            is_optional = isinstance(each, Call) and each.name == "optional"
            if isinstance(each, Call) and is_optional and not (value.get(key) or value.is_open):
                default = [self.value(kind.inner(e)) for e in each.arguments[1:]]
                parts[key] = default[0] if default else worked_out(None, value.at)
            elif key in parts and is_optional:
                parts[key] = replace(parts[key], entry=None)
            if key in parts:
                parts[key] = self._with_defaults(parts[key], kind.inner(each))
        return replace(value, parts=parts)

    def _stepped(
        self, value: Traced, steps: Sequence[str | int | Expression], code: HclCode
    ) -> Traced | None:
        for step in steps:
            key = self.value(code.inner(step)).text if isinstance(step, Expression) else str(step)
            if COMPUTED in key or is_secret_name(key):
                return computed(code.at)
            parts = value.entries or {str(n): each for n, each in enumerate(value.items)}
            if key not in parts:
                is_unsure = value.is_open or COMPUTED in value.text
                return computed(value.at if value.parts is None else code.at) if is_unsure else None
            value = replace(parts[key], warning=parts[key].warning or value.warning)
        return value

    def _output(self, name: str, steps: Sequence[str | int | Expression], code: HclCode) -> Traced:
        children = self.children(name) if name in self.module.calls else []
        if len(children) == 1 and steps and (scope := children[0][0]).address.endswith(f".{name}."):
            block = scope.module.outputs.get(str(steps[0]))
            if block and "value" in block.attributes and block.constant("sensitive") is not True:
                whole = scope.value(block.attributes["value"])
                return self._stepped(whole, steps[1:], code) or computed(code.at)
        return computed(code.at)

    # Functions that need more than the values of their arguments

    def _call(self, node: Call, code: HclCode) -> Traced | None:
        if node.name == "try":
            return next(filter(None, (self._attempt(code.inner(e)) for e in node.arguments)), None)
        arguments = [self._entry(code, each) for each in node.arguments]
        if node.name in ("yamldecode", "jsondecode") and arguments:
            documents = documents_of(arguments[0], self.run.source_of) or ()
            return documents[0] if len(documents) == 1 else computed(code.at)
        if node.name in ("file", "templatefile") and arguments and is_known(arguments[0]):
            file = posixpath.normpath(posixpath.join(self.run.root, arguments[0].text))
            decode = partial(self._file, file, arguments[1] if arguments[1:] else None)
            return Evaluated(COMPUTED, code.at, obstacle=BY_TERRAFORM, decode=decode)
        return called(node.name, code.at, arguments)

    def _file(self, file: str, variables: Traced | None) -> Sequence[Traced] | None:
        """It is read only once something takes it for YAML, since it may as well be a key."""
        source = self.run.source_of(file)
        if source is None or source.syntax != "yaml" or (variables and "%{" in source.text):
            return None
        documents = list(map(as_written, source.roots))
        if variables is None:
            return documents
        own = {key: each for key, each in variables.entries.items() if not is_secret_name(key)}
        return filled_in(documents, self.binding(own).value)

    # Blocks

    def instances(self, block: HclBlock) -> Iterator[tuple[str, "Scope", bool]]:
        """The index of each, its scope, and whether it stands for an unknown number of them."""
        each, count = block.attributes.get("for_each"), block.attributes.get("count")
        if each and (pairs := _pairs(self.value(each))) is not None:
            for key, value in pairs:
                names = {"each": collection(each.at, {"key": key, "value": value})}
                yield f'["{key.text}"]', self.binding(names), False
        elif count and type(number := self.value(count).value) is int and number <= MOST_INSTANCES:
            for index in range(number):
                yield (
                    f"[{index}]",
                    self.binding({"count": worked_out({"index": index}, count.at)}),
                    False,
                )
        else:
            is_switch = count and _is_switch(count.node)
            yield "[0]" if is_switch else "", self, bool(each or count) and not is_switch

    def children(self, name: str) -> "list[tuple[Scope, bool]]":
        """The instances of a local module, each with whether it stands for an unknown number."""
        if name not in self._children:
            call, self._children[name] = self.module.calls[name], []
            directory = self.module.directory_of(call)
            has_room = self.run.scopes < MOST_INSTANCES and self.address.count(".") < 20
            for index, scope, is_many in self.instances(call) if directory and has_room else ():
                inputs = {key: partial(scope.value, e) for key, e in call.attributes.items()}
                module, address = self.run.module(str(directory)), f"module.{name}{index}."
                child = Scope(self.run, module, inputs, self.address + address)
                self._children[name].append((child, is_many))
        return self._children[name]

    def body(self, block: HclBlock) -> Traced:
        """The blocks of each type are a list."""
        parts = {name: replace(self.value(e), entry=e.at) for name, e in block.attributes.items()}
        nested: dict[str, list[Traced]] = {}
        for kind in (each for each in block.block_types if each != "dynamic"):
            own = block.blocks(kind)
            # Without one of several, the others would be at other paths.
            nested[kind] = [replace(self.body(e), entry=None if own[1:] else e.at) for e in own]
        for dynamic in (each for each in block.blocks("dynamic") if each.labels):
            nested.setdefault(dynamic.labels[0], []).extend(self._dynamic(dynamic))
        lists = {k: collection(e[0].at, e, is_blocks=True) for k, e in nested.items() if e}
        return collection(block.at, parts | lists)

    def _dynamic(self, block: HclBlock) -> list[Traced]:
        each, iterator = block.attributes.get("for_each"), block.attributes.get("iterator")
        name = iterator.node.name if iterator and isinstance(iterator.node, Variable) else None
        pairs = _pairs(self.value(each)) if each else None
        if pairs is None:
            return [computed(each.at if each else block.at)]
        scopes = (
            self.binding({name or block.labels[0]: collection(block.at, {"key": k, "value": v})})
            for k, v in pairs
        )
        return [scope.body(content) for scope in scopes for content in block.blocks("content")]


def _pairs(value: Traced) -> list[tuple[Traced, Traced]] | None:
    """The keys and values that `for_each` goes through. None if they are not known."""
    is_unsure = value.is_open or any(COMPUTED in each.text for each in value.items)
    if value.parts is None or is_unsure or len(value.parts) > MOST_INSTANCES:
        return None
    keyed = [(worked_out(key, each.at), each) for key, each in value.entries.items()]
    listed = enumerate(value.items)
    return keyed + [(e if e.parts is None else worked_out(n, e.at), e) for n, e in listed]


def _is_switch(count: Expression) -> bool:
    return isinstance(count, Conditional) and {count.then.value, count.otherwise.value} <= {0, 1}


def _operated(sign: str, operands: Sequence[Traced], at: Spot) -> Traced:
    values = [each.plain for each in operands]
    if not all(map(is_known, operands)):
        return computed(at)
    if sign in ("==", "!=") and len(values) == 2:
        return worked_out(same(*values) == (sign == "=="), at)
    if sign in ("!", "&&", "||") and all(isinstance(each, bool) for each in values):
        return worked_out({"!": not values[0], "&&": all(values), "||": any(values)}[sign], at)
    return computed(at)
