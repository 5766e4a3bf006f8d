"""A place in a subject that outlasts the edits of earlier steps."""

from msgspec import Struct

from migrations.documents.values import KeyPath
from migrations.subjects import Address, Field, Subject


class Spot(Struct, frozen=True):
    address: Address
    kind: str
    path: KeyPath

    @classmethod
    def of(cls, field: Field) -> "Spot":
        return cls(field.subject.address, field.subject.kind, field.path)

    def within(self, subject: Subject) -> Field:
        return subject.root.at(self.path)

    def at(self, path: KeyPath) -> "Spot":
        return Spot(self.address, self.kind, self.path + path)
