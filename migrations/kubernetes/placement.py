"""Where a node label appears in a document, whatever kind of document that is.

Charts and operators take Kubernetes' own types for placing a pod, at paths of their choosing.
"""

import re
from collections.abc import Iterator

from msgspec import Struct

from migrations.documents.values import Json, KeyPath
from migrations.subjects import Field

_SELECTOR = r"node_?selectors?"
_IN_SELECTOR = re.compile(rf"{_SELECTOR}(?:\.matchLabels)?$", re.IGNORECASE)
_IN_TERM = re.compile(
    rf"(?:{_SELECTOR}|nodeSelectorTerms|preference)\.matchExpressions$", re.IGNORECASE
)
_IN_TOLERATIONS = re.compile("tolerations$", re.IGNORECASE)
_ONLY_RECORDS = {"managedFields", "kubectl.kubernetes.io/last-applied-configuration", "description"}
_COMMENT = re.compile(r"^[ \t]*+#.*", re.MULTILINE)


class Uses(Struct, frozen=True):
    selectors: list[Field] = []
    """Entries of a node selector."""
    terms: list[Field] = []
    """The keys of expressions that select nodes."""
    tolerations: list[Field] = []
    """Their keys."""
    others: list[Field] = []
    """Keys and strings that mention the label in any other way."""


def uses_of(label: str, root: Field) -> Uses:
    uses = Uses()
    # Helm's --set escapes the dots, and a JSON pointer the slash.
    spelt = re.escape(label).replace(r"\.", r"\\{0,4}\.").replace("/", "(?:/|~1)")
    for path in _mentions(root.value, (), re.compile(rf"{spelt}(?![\w-])")):
        field = root.at(path)
        above = ".".join(part for part in path[:-1] if isinstance(part, str))
        is_item_key = field.key == "key" and field.text == label and _is_item(path[:-1])
        # A null takes a label out of a layer below, which may be the chart's own defaults.
        if field.key == label and field.value is not None and _IN_SELECTOR.search(above):
            uses.selectors.append(field)
        elif is_item_key and _IN_TERM.search(above):
            uses.terms.append(field)
        elif is_item_key and _IN_TOLERATIONS.search(above):
            uses.tolerations.append(field)
        else:
            uses.others.append(field)
    return uses


def _is_item(path: KeyPath) -> bool:
    return bool(path) and isinstance(path[-1], int)


def _mentions(value: Json, path: KeyPath, label: re.Pattern[str]) -> Iterator[KeyPath]:
    if isinstance(value, dict):
        for key, each in value.items():
            if key in _ONLY_RECORDS or (*path, key) in (("status",), ("metadata", "labels")):
                continue
            if label.search(key):
                yield (*path, key)
            else:
                yield from _mentions(each, (*path, key), label)
    elif isinstance(value, list):
        for index, each in enumerate(value):
            yield from _mentions(each, (*path, index), label)
    elif isinstance(value, str) and label.search(value) and label.search(_COMMENT.sub("", value)):
        yield path
