"""Find the secret values in a file's text, so that it can be shown on a screen.

It errs on the side of hiding: a name that sounds like a secret's is enough.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from compat.records import replace
from migrations.documents.values import Json, Operation, parts
from migrations.documents.yaml.nodes import Entry, Node, Shape
from migrations.documents.yaml.parse import ParseError, block_header, parse
from migrations.harmless import is_harmless, is_ordinary_word
from migrations.logins import logins_in_script, logins_in_words, program_of
from migrations.secrecy import (
    CHART_VALUES,
    HOLDS_SECRET,
    WHOLE_OBJECT,
    Span,
    is_secret_name,
    merged,
    secrets_in,
    sounds_secret,
)

MASK = "••••••"

_VALUES = (*CHART_VALUES, "parameters")
_HOLDS_VALUES = re.compile(rf"^[ \t-]*+(?:{'|'.join(_VALUES)}|secretGenerator):", re.MULTILINE)
_NODE_CONFIG = re.compile(r"^[ \t]*+(?:kube[\w-]*-arg|agent-token|datastore-endpoint)\+?:", re.M)
_SHORT_FOR_TOKEN = ("t",)
"""At the top of the config.yaml of RKE2 or K3s."""
_KUBERNETES_TYPES = re.compile(
    r"(?:nodeSelector|tolerations|affinity|topologySpreadConstraints|securityContext|labels"
    r"|resources\.(?:requests|limits))(?:[.\[]|$)",
    re.IGNORECASE,
)
"""Charts pass these on to a pod as they are, and none has a place for a secret."""
_VALUES_FILE = re.compile(r"[\w./-]+\.(?:ya?ml|gotmpl|json)")
_COMMENT = re.compile(r"(?:^|[ \t])#[^\r\n]*", re.MULTILINE)


class _KeyPath(Struct, frozen=True):
    names: tuple[str, ...] = ()
    """The keys that lead here. A `value` goes by the name beside it, an argument by its flag."""
    values_from: int | None = None
    """How many of the names it takes to get to a chart's values."""
    is_data: bool = False
    """Whether it is in a Secret's data."""
    is_generated: bool = False
    """Whether it is in what Kustomize makes a Secret from."""
    goes_by_name: bool = False
    """Whether a chart's values are judged like any other text."""

    @property
    def key(self) -> str:
        return self.names[-1] if self.names else ""

    def under(self, name: str, *, may_be_values: bool = True) -> "_KeyPath":
        names = (*self.names, name)
        opens = self.values_from is None and may_be_values and name in _VALUES
        opens = opens and not self.goes_by_name
        return replace(self, names=names, values_from=len(names) if opens else self.values_from)


def secret_spans(text: str) -> list[Span]:
    return merged(_spans(text))


def masked(text: str, *, as_values: bool = False) -> str:
    """With as many lines as before, so that line numbers hold.

    `as_values` is for a text that may be a chart's values from its first line on.
    """
    more = _spans(text, _KeyPath(values_from=0)) if as_values else []
    return _covered(text, [*_spans(text), *more])


def masked_by_name(text: str) -> str:
    """Leaves those of a chart's values that neither their name nor their form gives away."""
    return _covered(text, _spans(text, _KeyPath(goes_by_name=True)))


def _covered(text: str, spans: list[Span]) -> str:
    pieces, done = [], 0
    for start, end in merged(spans):
        pieces += [text[done:start], re.sub(r"\S[^\r\n]*", MASK, text[start:end])]
        done = end
    return "".join([*pieces, text[done:]])


def masked_operations(operations: Iterable[Operation], texts: Iterable[str]) -> list[Operation]:
    """`texts` are the document before and after, which show what a bare value belongs to."""
    found = (text[start:end] for text in texts for start, end in _spans(text))
    secrets = {line.strip().strip("\"'") for each in found for line in each.splitlines()} - {""}
    return [
        each | {"value": _without(secrets, each["path"].rpartition("/")[2], each["value"])}
        if "value" in each
        else each
        for each in operations
    ]


def is_plain_value(names: Sequence[str], text: str) -> bool:
    """Whether a chart's value, under these keys, is known to be no secret."""
    return _is_plain(_KeyPath(tuple(names), values_from=0), text)


def _without(secrets: set[str], key: str, value: Json) -> Json:
    if isinstance(value, dict):
        return {name: _without(secrets, name, item) for name, item in value.items()}
    if isinstance(value, list):
        return [_without(secrets, key, item) for item in value]
    if value is None or isinstance(value, bool):
        return value
    if str(value) in secrets or is_secret_name(key):
        return MASK
    if isinstance(value, str):
        if (pair := value.partition("="))[2] in secrets:  # as in a generator's literal
            value = f"{pair[0]}={MASK}"
        for start, end in reversed(secrets_in(value, 0, len(value))):
            value = value[:start] + MASK + value[end:]
        for secret in sorted((each for each in secrets if len(each) > 7), key=len, reverse=True):
            value = value.replace(secret, MASK)
    return value


def _spans(text: str, place: _KeyPath | None = None) -> list[Span]:
    place = place or _KeyPath()
    try:
        documents = parse(text)
    except ParseError:
        is_risky = place.values_from is not None or _may_hold_any(text) or _NODE_CONFIG.search(text)
        return [(0, len(text))] if is_risky else secrets_in(text, 0, len(text))
    finder = _Finder(text)
    spans = [span for each in documents for span in finder.spans(each.root, place)]
    comments = (secrets_in(text, *comment.span()) for comment in _COMMENT.finditer(text))
    return spans + [span for found in comments for span in found]


def _may_hold_any(text: str) -> bool:
    """For YAML that cannot be taken apart: whether a secret could stand under any name in it."""
    return bool(HOLDS_SECRET.search(text) or _HOLDS_VALUES.search(text))


class _Finder:
    def __init__(self, text: str) -> None:
        self.text = text
        self.anchors: dict[str | None, Node] = {}

    def spans(self, node: Node, place: _KeyPath) -> Iterator[Span]:
        if node.shape is Shape.ALIAS:  # its value is written elsewhere, maybe under a plain name
            if (target := self.anchors.get(node.anchor)) and target.end <= node.start:
                yield from _Finder(self.text).spans(target, place)
            return
        self.anchors[node.anchor] = node
        if node.shape is Shape.SCALAR:
            yield from _in_scalar(self.text, node, place)
        for before, entry in zip([None, *node.entries], node.entries, strict=False):
            if entry.key:
                yield from secrets_in(self.text, entry.key.start, entry.key.end)
                yield from self._logins(entry, node.value)
            yield from self.spans(entry.node, _place_of(entry, before, node.value, place))

    def _logins(self, entry: Entry, siblings: Json) -> Iterator[Span]:
        """A list may be a command line, of which `args` is the second half."""
        if entry.node.shape is Shape.SEQUENCE:
            program = program_of(siblings) if entry.name == "args" else []
            items = [each.node for each in entry.node.entries]
            words = [*program, *("" if each.entries else str(each.value) for each in items)]
            for index, _ in logins_in_words(words):
                if index >= len(program):
                    yield _content(self.text, items[index - len(program)])


def _place_of(entry: Entry, before: Entry | None, holder: Json, place: _KeyPath) -> _KeyPath:
    if not entry.key:
        flag = before.node.value if before else None
        is_argument = isinstance(flag, str) and re.fullmatch(r"--?[\w-]+", flag)
        return place.under(str(flag)) if is_argument else place
    if entry.is_merge:
        return place
    name, kind = entry.name, holder.get("kind")
    if name == "value" and "op" in holder:  # a JSON patch, which may be aimed at a Secret
        path = parts(str(holder.get("path")))
        for part in (each for each in path if not re.fullmatch(r"\d+|-", each)):
            place = place.under(part)
        return replace(place, is_data=place.is_data or path[:1] in (("data",), ("stringData",)))
    if name == "value":  # as in a container's env
        name = str(holder.get("name", ""))
    return replace(
        place.under(name, may_be_values="operator" not in holder),  # not a selector's
        is_data=place.is_data or (kind == "Secret" and name in ("data", "stringData")),
        is_generated=place.is_generated or name == "secretGenerator" or kind == "SecretGenerator",
    )


def _in_scalar(text: str, node: Node, place: _KeyPath) -> Iterator[Span]:
    if node.value is None or isinstance(node.value, bool):
        return
    start, end = _content(text, node)
    value, is_values = str(node.value), place.values_from is not None
    if place.is_generated and place.key == "literals":
        yield max(start, text.find("=", start, end) + 1), end - (node.style in ("'", '"'))
    elif place.is_data or place.key == WHOLE_OBJECT:
        yield start, end
    elif is_values and _is_plain(place, value):
        yield from _in_text(text, node)
    elif is_secret_name(place.key) or place.names == _SHORT_FOR_TOKEN:
        yield start, end
    elif node.style == "|" and re.search(r"^[ \t-]*+[\w-]+:\s", value, re.MULTILINE):
        # Documents in a string are indented, and a parser only sees a `---` in the first column.
        body = re.sub(r"(?m)^[ \t]++(?=---)", lambda gap: "\n" * len(gap[0]), text[start:end])
        yield from ((start + a, start + b) for a, b in _spans(body, place.under("")))
        yield from logins_in_script(text, start, end)  # a script can happen to parse
    elif (is_values and isinstance(node.value, str)) or _may_hold_any(value):
        yield start, end
    else:
        yield from _in_text(text, node)


def _content(text: str, node: Node) -> Span:
    return block_header(text, node).end() if node.style in ("|", ">") else node.start, node.end


def _in_text(text: str, node: Node) -> Iterator[Span]:
    """Escapes and folded lines make the text differ from the value, which is what counts."""
    (start, end), value = _content(text, node), str(node.value)
    if node.style == "|":
        yield from secrets_in(text, start, end)
    elif (at := text.find(value, start, end)) >= 0:
        yield from secrets_in(text, at, at + len(value))
    else:
        for secret in {value[a:b] for a, b in secrets_in(value, 0, len(value))}:
            found = [m.span() for m in re.compile(re.escape(secret)).finditer(text, start, end)]
            yield from found if len(found) >= value.count(secret) else [(start, end)]


def _is_plain(place: _KeyPath, value: str) -> bool:
    """Any text among a chart's values could be a secret, unless it is known for something else."""
    names = [name for name in place.names[place.values_from :] if name]
    if not names:  # Helmfile lists files there too
        return bool(_VALUES_FILE.fullmatch(value))
    if _KUBERNETES_TYPES.search(".".join(names)):
        return is_ordinary_word(value) and (
            names[-1].endswith("key") or not is_secret_name(names[-1])
        )
    # What a chart keeps under `secrets` goes into a Secret, whatever each entry is called.
    is_kept_secret = names[1:] and sounds_secret(names[-2]) and not _refers(names[-1])
    return not is_kept_secret and is_harmless(place.key, value)


def _refers(name: str) -> bool:
    return name == "name" or (sounds_secret(name) and not is_secret_name(name))
