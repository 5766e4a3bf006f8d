"""Evaluate the simplest of a CRD's CEL validation rules."""

import ast
import re

from migrations.subjects import Field

_OPERATOR = re.compile(r"""('[^']*'|"[^"]*")|&&|\|\||!(?!=)""")
_IN_PYTHON = {"&&": " and ", "||": " or ", "!": " ~"}  # `not` would bind more loosely than `!`


def is_sure_to_hold(rule: str, field: Field) -> bool:
    """False also for a rule that asks more than which fields are set, and to which text."""
    text = _OPERATOR.sub(lambda match: match[1] or _IN_PYTHON[match[0]], rule)
    try:
        return _truth(ast.parse(f"({text})", mode="eval").body, field) is True
    except SyntaxError:
        return False


def _truth(node: ast.expr, field: Field) -> bool | None:
    """None if the result is unknown."""
    match node:
        case ast.BoolOp(op, values):
            parts, decisive = [_truth(each, field) for each in values], isinstance(op, ast.Or)
            return decisive if decisive in parts else None if None in parts else not decisive
        case ast.UnaryOp(ast.Invert(), operand):
            return None if (inner := _truth(operand, field)) is None else not inner
        case ast.Call(ast.Name("has"), [path]) if named := _named(path, field):
            return named.value is not None
        case ast.Compare(path, [ast.Eq() | ast.NotEq() as op], [ast.Constant(str(text))]):
            named = _named(path, field)
            return (named.text == text) == isinstance(op, ast.Eq) if named and named.text else None
    return None


def _named(node: ast.expr, field: Field) -> Field | None:
    match node:
        case ast.Name("self"):
            return field
        case ast.Attribute(holder, key) if (outer := _named(holder, field)) and "__" not in key:
            return outer[key]
    return None
