"""Quoted strings and heredocs to the template text that the JSON form has, and back."""

import re

from migrations.documents.hcl.scan import interpolation_end
from migrations.documents.yaml.parse import ParseError

_OPENING = re.compile(r"\$\$\{|%%\{|([$%]\{)")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}
_ESCAPES = {sign: f"\\{name}" for name, sign in _ESCAPED.items()}
_TO_ESCAPE = re.compile('[\x00-\x1f"\\\\\x7f-\x9f\u2028\u2029\ufeff]')
_INDENT = re.compile(r"(?<=\n)[^\S\n]*+(?!\n)")


def pieces(template: str) -> list[str]:
    """Literal text and `${...}` or `%{...}` by turns, with literal text first and last.

    A `${` that is never closed counts as text.
    """
    found, done, at = [], 0, 0
    while match := _OPENING.search(template, at):
        at = match.end()
        if match[1]:
            try:
                at = interpolation_end(template, match.start())
            except ParseError:
                break
            found += [template[done : match.start()], template[match.start() : at]]
            done = at
    return [*found, template[done:]]


def interpolations(template: str) -> list[str]:
    return pieces(template)[1::2]


def escaped(text: str) -> str:
    """The template that gives this text."""
    return text.replace("${", "$${").replace("%{", "%%{")


def unescaped(template: str) -> str:
    return template.replace("$${", "${").replace("%%{", "%{")


def made_literal(template: str) -> str:
    """As `escaped`, but what is escaped already stays as it is."""
    return _OPENING.sub(lambda match: escaped(match[0]) if match[1] else match[0], template)


def of_quoted(written: str) -> list[str]:
    """The pieces of a quoted string. Raises ValueError for an escape that HCL does not have."""
    found = pieces(written[1:-1].replace("\r\n", "\n"))
    found[::2] = [escaped(_ESCAPE.sub(_character, unescaped(each))) for each in found[::2]]
    return found


def _character(match: re.Match[str]) -> str:
    if match[1] in _ESCAPED:
        return _ESCAPED[match[1]]
    code = int(match[1][1:], 16)
    if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        raise ValueError(code)
    return chr(code)


def of_heredoc(written: str) -> tuple[list[str], str]:
    """Its pieces, and the indentation that `<<-` takes off each line that is not blank."""
    text = written.replace("\r\n", "\n")
    found, indent = pieces(text[text.index("\n") : text.rindex("\n") + 1]), ""
    if text.startswith("<<-"):
        indents = [each for literal in found[::2] for each in _INDENT.findall(literal)]
        indent = min(indents[:-1], key=len, default="")  # the last is that of no line
        found[::2] = [_INDENT.sub(lambda m: m[0][len(indent) :], each) for each in found[::2]]
    return [found[0][1:], *found[1:]], indent


def quoted(template: str) -> str:
    found = pieces(template)
    found[::2] = [_TO_ESCAPE.sub(_escape, each) for each in found[::2]]
    return f'"{"".join(found)}"'


def _escape(match: re.Match[str]) -> str:
    return _ESCAPES.get(match[0]) or f"\\u{ord(match[0]):04x}"


def indented(template: str, indent: str) -> str:
    """The lines of a heredoc. `template` is empty, or ends with a line end."""
    found = pieces(f"\n{template}")
    found[::2] = [_INDENT.sub(lambda m: indent + m[0], each) for each in found[::2]]
    return "".join(found)[1:].removesuffix(indent)
