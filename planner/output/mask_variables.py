"""Mask the lines around an edit in Terraform's and Ansible's files.

A variable there can have any name, so every value is hidden unless it is known to be no secret.
"""

import re

from migrations.documents.syntaxes import syntax_of
from migrations.harmless import is_harmless
from planner.output.mask_secrets import MASK, masked
from planner.repository.ansible.marks import may_declare

_VARIABLES = re.compile(r"\.tfvars(?:\.json)?$|(?:^|/)(?:group|host)_vars/|inventor|(?:^|/)hosts")
_ASSIGNMENT = re.compile(r"""([ \t-]*+["']?([\w.-]++)["']?[ \t]*+(?:=|:(?=\s))[ \t]*+)(.*)""")
_NO_VALUE = re.compile(r"[ \t]*+(?:---|\[[\w:-]+\]|[\w.-]+:|[|>\[\]{}(),+-]*+|<<-?\w+)[ \t]*+")
_HOLDS_ANYTHING = ("default", "value")
"""In a .tf file, the other attributes are named by a provider, and say what they hold."""


def holds_variables(file: str, text: str) -> bool:
    return syntax_of(file, text) != "yaml" or bool(_VARIABLES.search(file)) or may_declare(text)


def masked_around(file: str, before: str, after: str) -> tuple[str, str]:
    """Both texts, each with as many lines as before. What the edit changes has to be read."""
    if not holds_variables(file, before):
        return masked(before), masked(after)
    is_module = file.endswith((".tf", ".tofu"))
    same = set(map(_without_alignment, before.split("\n")))
    same &= set(map(_without_alignment, after.split("\n")))

    def hidden(text: str) -> str:
        pairs = zip(text.split("\n"), masked(text).split("\n"), strict=True)
        return "\n".join(
            _hidden(shown, is_module) if _without_alignment(line) in same else shown
            for line, shown in pairs
        )

    return hidden(before), hidden(after)


def _without_alignment(line: str) -> str:
    return " ".join(line.split())


def _hidden(line: str, is_module: bool) -> str:
    text, end = line.removesuffix("\r"), "\r" * line.endswith("\r")
    match = _ASSIGNMENT.fullmatch(text)
    if _NO_VALUE.fullmatch(text) or (is_module and not (match and match[2] in _HOLDS_ANYTHING)):
        return line
    if not match:
        return re.sub(r"\S.*", MASK, text) + end
    is_plain = _NO_VALUE.fullmatch(match[3]) or is_harmless(match[2], match[3].strip(" \t\"',"))
    return line if is_plain else f"{match[1]}{MASK}{end}"
