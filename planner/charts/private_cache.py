"""Results that depend on the user's values, kept under names that give nothing of them away."""

import hashlib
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
    """What cannot be written is kept for this run."""

    def __init__(self) -> None:
        self._home = platformdirs.user_cache_path("upgrade-plan") / "renders"
        self._unwritten: dict[bytes, bytes] = {}

    def get(self, inputs: object, model: type[T]) -> T | None:
        key = _key(inputs)
        with suppress(OSError, msgspec.DecodeError):
            data = self._unwritten.get(key) or self._file(key).read_bytes()
            return msgspec.json.decode(data, type=model)
        return None

    def put(self, inputs: object, result: object) -> None:
        try:
            _write(self._file(_key(inputs)), msgspec.json.encode(result))
        except OSError:
            self.put_for_this_run(inputs, result)

    def put_for_this_run(self, inputs: object, result: object) -> None:
        self._unwritten[_key(inputs)] = msgspec.json.encode(result)

    def _file(self, key: bytes) -> Path:
        return self._home / f"{hmac.digest(self._salt, key, 'sha256').hex()}.json"

    @cached_property
    def _salt(self) -> bytes:
        """Without it, a short password could be found by trying each against a file's name."""
        # Not in the cache directory, which CI jobs save and share.
        file = platformdirs.user_state_path("upgrade-plan") / "cache-salt"
        if not file.is_file() or file.stat().st_size != _SALT_BYTES:
            _write(file, secrets.token_bytes(_SALT_BYTES))
        return file.read_bytes()


def _key(inputs: object) -> bytes:
    return hashlib.sha256(msgspec.json.encode([TOOL_VERSION, inputs], order="sorted")).digest()


def _write(file: Path, data: bytes) -> None:
    """All at once, and for its owner alone."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=file.parent)
    with os.fdopen(descriptor, "wb") as opened:
        opened.write(data)
    Path(name).replace(file)
