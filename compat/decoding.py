"""Catalog files to typed models."""

from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import ryaml
from msgspec import Struct
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from compat.versions import Range, Version, version

T = TypeVar("T")
_BUILT_IN = Path(__file__).parent
_range = cache(Range)
"""Hundreds of releases have the same few, and a Range remembers its answers."""


class CatalogError(Exception):
    """A catalog file cannot be used. The message names the file and the cause."""


class Record(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Base of every model, so that a misspelt field is an error and not a missing fact."""


def read(file: Path) -> Any:
    try:
        data = file.read_bytes()
        if file.suffix == ".json":
            return msgspec.json.decode(data)
        if file.is_relative_to(_BUILT_IN):  # ours needs none of the care that follows
            return ryaml.loads(data)
        try:
            return YAML(typ="safe").load(data)
        except YAMLError:  # the fast parser is an old one, which refuses `[https://host]`
            return YAML(typ="safe", pure=True).load(data)
    except OSError as error:
        raise CatalogError(f"{file}: {error.strerror}") from None
    except (YAMLError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise CatalogError(f"{file}: {' '.join(str(error).split())}") from None


def convert(raw: Any, model: type[T], file: Path) -> T:
    try:
        return msgspec.convert(raw, model, dec_hook=_from_text)
    except msgspec.ValidationError as error:
        raise CatalogError(f"{file}: {error}") from None


def decode(file: Path, model: type[T]) -> T:
    return convert(read(file), model, file)


def _from_text(kind: type, raw: Any) -> Any:
    if kind not in (Version, Range):
        raise NotImplementedError
    if not isinstance(raw, str):
        raise TypeError(f'Expected text, got {raw!r}: put versions in quotes, as in "1.20"')
    return version(raw) if kind is Version else _range(raw)
