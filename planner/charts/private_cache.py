"""Results that depend on the user's values, kept under names that give nothing of them away."""

import hmac
import os
import secrets
import tempfile
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs

from planner.version import TOOL_VERSION

T = TypeVar("T")
_SALT_BYTES = 32


class PrivateCache:
    """A cache that cannot be read or written only costs time."""

    def __init__(self) -> None:
        self._home = platformdirs.user_cache_path("upgrade-plan") / "renders"

    def get(self, inputs: object, model: type[T]) -> T | None:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._file(inputs).read_bytes(), type=model)
        return None

    def put(self, inputs: object, result: object) -> None:
        with suppress(OSError):
            _write(self._file(inputs), msgspec.json.encode(result))

    def _file(self, inputs: object) -> Path:
        message = msgspec.json.encode([TOOL_VERSION, inputs], order="sorted")
        return self._home / f"{hmac.digest(self._salt, message, 'sha256').hex()}.json"

    @cached_property
    def _salt(self) -> bytes:
        """Without it, a short password could be found by trying each against a file's name."""
        # Not in the cache directory, which CI jobs save and share.
        file = platformdirs.user_state_path("upgrade-plan") / "cache-salt"
        if not file.is_file() or file.stat().st_size != _SALT_BYTES:
            _write(file, secrets.token_bytes(_SALT_BYTES))
        return file.read_bytes()


def _write(file: Path, data: bytes) -> None:
    """All at once, and for its owner alone."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=file.parent)
    with os.fdopen(descriptor, "wb") as opened:
        opened.write(data)
    Path(name).replace(file)
