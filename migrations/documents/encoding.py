"""Bytes to text and back, keeping the byte order mark that the file came with."""

import codecs
from typing import Self

from msgspec import Struct

from migrations.documents.yaml.parse import ParseError

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class Encoding(Struct, frozen=True):
    mark: bytes = b""

    @classmethod
    def of(cls, data: bytes) -> Self:
        return cls(next((mark for mark in _MARKS if data.startswith(mark)), b""))

    @property
    def codec(self) -> str:
        return _MARKS.get(self.mark, "utf-8")

    def decode(self, data: bytes) -> str:
        body = data[len(self.mark) :]
        try:
            return body.decode(self.codec)
        except UnicodeDecodeError as error:
            before = body[: error.start].decode(self.codec, errors="replace")
            raise ParseError.at(before, len(before), f"this is not {self.codec} text") from None

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.codec)
