"""Bytes to text and back. A file is UTF-8, unless it starts with UTF-16's byte order mark."""

import codecs

from migrations.documents.yaml.parse import ParseError

_MARK = "\ufeff"
_CODECS = {codecs.BOM_UTF16_LE: "UTF-16LE", codecs.BOM_UTF16_BE: "UTF-16BE"}


def decoded(data: bytes) -> str:
    """Without its byte order mark. Raises ParseError."""
    codec = _CODECS.get(data[:2], "UTF-8")
    try:
        return data.decode(codec).removeprefix(_MARK)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(codec).removeprefix(_MARK)
        cause = f"the text is not valid {codec}. Save the file as UTF-8"
        raise ParseError.at(before, len(before), cause) from None


def encoded_like(original: bytes, text: str) -> bytes:
    """In the original's encoding, and with its byte order mark if it has one."""
    codec = _CODECS.get(original[:2], "UTF-8")
    has_mark = original.startswith(_MARK.encode(codec))
    return (_MARK + text if has_mark else text).encode(codec)
