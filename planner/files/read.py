"""Read one file, without hanging on it or filling the memory."""

import stat
from pathlib import Path

from migrations.documents.encoding import decoded
from migrations.documents.yaml.parse import ParseError

MAX_FILE_BYTES = 64 * 2**20


def read_bytes(path: Path) -> bytes:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):  # opening a FIFO would wait for ever
        raise OSError(0, "it is not a regular file", str(path))
    if status.st_size > MAX_FILE_BYTES:
        raise OSError(0, f"it is larger than {MAX_FILE_BYTES // 2**20} MiB", str(path))
    return path.read_bytes()


def read_text(path: Path | str) -> str:
    """Raises OSError or ParseError."""
    return decoded(read_bytes(Path(path)))


def text_or_nothing(path: Path | str) -> str:
    try:
        return read_text(path)
    except (OSError, ParseError):
        return ""
