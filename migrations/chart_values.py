"""A chart's values: the layers in which they are written, and how Helm merges them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct

from compat.records import replace
from migrations.documents.values import Json, KeyPath, same
from migrations.spots import Spot
from migrations.subjects import FIXED_VALUE, Field, Subject, field_of

_SET_KEY = re.compile(r"((?:\\.|[^.\[])+)|\[(\d{1,4})\]")
_TYPED: dict[str, Json] = {"true": True, "false": False, "null": None}


class ValuesLayer(Struct, frozen=True):
    at: Spot
    value: Json
    """As Helm gets it."""
    under: KeyPath = ()
    """Its path among the values. Empty for a whole file of them."""
    is_editable: bool = True
    """False where `value` is not what is written `at`, as in base64."""
    unread: str | None = None
    """For values that were not seen, what they are, as in "the Secret shop-values"."""
    candidates: tuple["ValuesLayer", ...] = ()
    """For a file with a variable in its name, those that the name fits."""
    is_secret: bool = False
    """It is in a Secret's data, where a key can be as secret as a value."""

    def below(self, key: str) -> "ValuesLayer | None":
        """The part of this layer that a subchart gets."""
        if self.under:
            return replace(self, under=self.under[1:]) if self.under[0] == key else None
        if self.unread:
            parts = (each.below(key) for each in self.candidates)
            return replace(self, candidates=tuple(filter(None, parts)))
        at = self.at.at((key,)) if self.is_editable else self.at
        return replace(self, at=at, value=field_of(self.value)[key].value)

    def leaves(self) -> Iterator[tuple[KeyPath, Spot]]:
        """The path of each scalar among the values, and where it is written."""
        for path in _leaf_paths(self.value, ()):
            yield self.under + path, self.at.at(path) if self.is_editable else self.at


def set_path(name: str) -> KeyPath:
    """A key as `helm --set` spells it."""
    found = _SET_KEY.findall(name)
    return tuple(int(index) if index else re.sub(r"\\(.)", r"\1", key) for key, index in found)


def set_value(text: str) -> Json:
    """With the type that `helm --set` gives it."""
    if text.startswith("{") and text.endswith("}") and not text.startswith("{{"):
        return [set_value(each) for each in text[1:-1].split(",")]
    if re.fullmatch(r"0|-?[1-9]\d{0,17}", text):
        return int(text)
    return _TYPED.get(text.lower(), text)


def merged_values(layers: Iterable[ValuesLayer]) -> Json:
    """Mappings merge, and lists replace each other. A null stays, to take a default away."""
    result: Json = {}
    for layer in layers:
        if not layer.unread and (layer.under or isinstance(layer.value, dict)):
            result = with_value(result, layer.under, layer.value)
    return result


def with_value(old: Json, path: KeyPath, value: Json) -> Json:
    if not path:
        if not (isinstance(old, dict) and isinstance(value, dict)):
            return value
        return old | {key: with_value(old.get(key), (), each) for key, each in value.items()}
    key = path[0]
    if isinstance(key, str):
        mapping = old if isinstance(old, dict) else {}
        return mapping | {key: with_value(mapping.get(key), path[1:], value)}
    items = list(old) if isinstance(old, list) else []
    items += [None] * (key + 1 - len(items))
    items[key] = with_value(items[key], path[1:], value)
    return items


def _leaf_paths(value: Json, path: KeyPath) -> Iterator[KeyPath]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaf_paths(item, (*path, key))
    elif value is not None:
        yield path


class ChartValues:
    """One release's values for a rule. Each is looked up in the last layer that sets it."""

    def __init__(
        self, declared: Spot, layers: Sequence[ValuesLayer], find: Callable[[Spot], Field]
    ) -> None:
        self.is_whole = not any(layer.unread for layer in layers)
        """Whether a value that is not found can be taken to be unset."""
        self._layers = [(layer, find(layer.at)) for layer in layers if not layer.unread]
        mappings = [at for layer, at in self._layers if layer.is_editable and not layer.under]
        own = [at for at in mappings if at.subject.address == declared.address]
        self.home = (own or mappings or [_fixed(declared, {})])[-1]
        """Where a new value goes. A file of values may serve other releases too."""

    def __getitem__(self, key: str) -> Field:
        return self.at(key)

    def merged(self) -> Json:
        """As Helm gets them, with the patches of earlier steps."""
        return merged_values(replace(each, value=at.value) for each, at in self.layers())

    def layers(self) -> list[tuple[ValuesLayer, Field]]:
        """Those that were read, each with what it now holds."""
        return [(each, _as_now(each, at)) for each, at in self._layers]

    def at(self, *path: str) -> Field:
        for layer, written in reversed(self._layers):
            shared = min(len(path), len(layer.under))
            if path[:shared] != layer.under[:shared]:
                continue
            if layer.under[shared:]:  # it sets a part of what is asked for
                whole = field_of(merged_values(each for each, _ in self._layers))
                return _fixed(layer.at, whole.at(path).value)
            if (found := _as_now(layer, written).at(path[shared:])).exists:
                return found
        return self.home.at(path)


def _as_now(layer: ValuesLayer, written: Field) -> Field:
    """With the patches of earlier steps, which the layer's own value lacks."""
    is_text = isinstance(written.value, str) and not same(written.value, layer.value)
    return _fixed(layer.at, layer.value) if is_text or not layer.is_editable else written


def _fixed(at: Spot, value: Json) -> Field:
    """A field that has the place of `at`, and that no patch can change."""
    for key in reversed(at.path):
        value = {key: value}
    return Subject(at.address, FIXED_VALUE, value).root.at(at.path)
