"""Read a published file, and fail with ValueError only."""

import warnings
from typing import Any, TypeVar

import msgspec
import ryaml
from ruamel.yaml import YAML
from ruamel.yaml.error import ReusedAnchorWarning, YAMLError

T = TypeVar("T")


def parsed(data: bytes, model: type[T], what: str) -> T:
    """JSON or YAML. `what` completes "it is not"."""
    data = data.removeprefix(b"\xef\xbb\xbf")
    try:
        if data.lstrip().startswith(b'{"') or data.startswith(b"{\n"):
            return msgspec.json.decode(data, type=model)
        return msgspec.convert(_yaml(data.decode()), model)
    except (ValueError, RecursionError, YAMLError, msgspec.DecodeError) as error:
        raise ValueError(f"it is not {what}: {' '.join(str(error).split())}") from None


def _yaml(text: str) -> Any:
    try:
        return ryaml.loads(text)
    except ValueError:  # KDM's channel files repeat an anchor, which only the slow parser takes
        with warnings.catch_warnings(action="ignore", category=ReusedAnchorWarning):
            parser = YAML(typ="safe", pure=True)
            parser.allow_duplicate_keys = True
            return parser.load(text)
