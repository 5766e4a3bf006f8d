"""What the text of a Go or Jinja template shows for certain."""

import json
import re
from collections.abc import Iterable

from migrations.documents.yaml.parse import ParseError
from migrations.documents.yaml.skim import skim_as_json
from planner.repository.source_file import Source

_TAG = re.compile(
    r"\{\{(?:[^{}]|\{(?!\{)|\}(?!\})){0,4000}+\}\}|\{([%#])(?:(?!\{?\1).){0,4000}+\1\}", re.DOTALL
)
_HOLE = "$TEMPLATED"
_ONLY_HOLES = re.compile(rf"^[ \t]*(?:{re.escape(_HOLE)}[ \t]*)+(?=\r?$)", re.MULTILINE)
_SEPARATOR = re.compile(r"(?=^---)", re.MULTILINE)
_API_VERSION = re.compile(r"^apiVersion:.*", re.MULTILINE)
_KUSTOMIZATION = re.compile(
    r"(?:^|/)kustomization(?:[-._]\w+)?\.ya?ml(?:\.\w+)?$|(?:^|/)Kustomization$"
)
_COMMENT = re.compile(r"(?:^|\s)#.*")
_PATH = re.compile(r"(?:^[ \t]*-[ \t]+|[\[,][ \t]*)[\"']?([\w./${}-]++)(?!:)", re.MULTILINE)
_MOST_REPAIRS, _MOST_CHARACTERS = 20, 2**20


def is_template(text: str) -> bool:
    return "{{" in text or "{%" in text


def salvaged(file: str, text: str) -> Source:
    """With a placeholder for each value that is filled in, and every line where it was."""
    plain = _TAG.sub(lambda tag: _HOLE + "\n" * tag[0].count("\n"), text[:_MOST_CHARACTERS])
    documents = [*map(_undecided, _SEPARATOR.split(_ONLY_HOLES.sub("", plain)))]
    source = (
        _source(file, documents) or _source(file, map(_readable, documents)) or Source(file, "")
    )
    source.lock = "This file is a template, so change it by hand."
    source.is_partial = True
    return source


def is_named_as_kustomization(file: str) -> bool:
    """Also with a template's suffix."""
    return bool(_KUSTOMIZATION.search(file))


def salvaged_kustomization(file: str, text: str) -> Source:
    """One that builds on every path in the text, since nothing says under which key each is."""
    plain = _COMMENT.sub("", _TAG.sub(_HOLE, text[:_MOST_CHARACTERS]))
    paths = [word for word in _PATH.findall(plain) if word.strip("-") and word[0] != "$"]
    source = Source(file, json.dumps({"resources": list(dict.fromkeys(paths))}))
    source.is_partial = True
    return source


def _source(file: str, documents: Iterable[str]) -> Source | None:
    try:
        return Source(file, "".join(documents))
    except ParseError:
        return None


def _undecided(text: str) -> str:
    """With two apiVersions it chooses one, and the text does not show how."""
    has_choice = len(_API_VERSION.findall(text)) > 1
    return _API_VERSION.sub(f"apiVersion: {_HOLE}", text) if has_choice else text


def _readable(text: str) -> str:
    lines = text.split("\n")
    for _ in range(_MOST_REPAIRS):
        try:
            skim_as_json("\n".join(lines))
        except ParseError as error:
            lines[min(error.line, len(lines)) - 1] = ""
        else:
            return "\n".join(lines)
    is_header = re.compile(r"---\s*$|(apiVersion|kind): *[\w./$-]+\s*$").match
    return "\n".join(line if is_header(line) else "" for line in text.split("\n"))
