"""A flag that a cluster's configuration passes to a Kubernetes component."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from migrations.subjects import Field

Successor = Literal["unset", "same", "other"]
"""What the flag that takes another's place is set to already."""


class Argument(Struct, frozen=True):
    """As RKE writes it: one key of a service's `extra_args`, or of its array and Windows forms."""

    component: str
    field: Field

    @property
    def flag(self) -> str:
        return self.field.key.replace("_", "-")  # the components take either

    @property
    def values(self) -> list[Field]:
        """One for each time that the flag is passed."""
        return self.field.items() if isinstance(self.field.value, list) else [self.field]

    @property
    def texts(self) -> list[str]:
        return [value.text for value in self.values]

    @property
    def value(self) -> str:
        return ",".join(self.texts)

    @property
    def holder(self) -> Field:
        """What holds all the flags of the component."""
        return self.field.parent

    @property
    def section(self) -> str:
        """What the distribution's docs call that."""
        return "extra_args"

    @property
    def label(self) -> str:
        return str(self.field)

    @property
    def is_for_windows(self) -> bool:
        return self.field.parent.key.startswith("win")

    @property
    def may_be_patched(self) -> bool:
        """A patch repeats the text that it replaces, and the plan must hold no secret."""
        from migrations.secrecy import is_secret_name

        is_key_file = self.flag.endswith("-key") and self.value.startswith("/")
        return is_key_file or not is_secret_name(self.flag)

    def removed(self) -> Field:
        """A draft, as are the next two."""
        return self.field.draft().remove()

    def renamed(self, flag: str) -> Field:
        field = self.field.draft()
        return field.move_to(field.parent[flag])

    def without(self, is_unwanted: Callable[[str], bool]) -> Field:
        """For a comma-separated list. The other words stay exactly as they are written."""
        field = self.field.draft()
        for value in reversed(Argument(self.component, field).values):
            if (rest := words_left(value.text, is_unwanted)) != value.text:
                value.set(rest) if rest else value.remove()
        return field.remove() if field.value == [] else field

    def successor(self, flag: str) -> Successor:
        other = self.holder[flag]
        return (
            "unset" if not other.exists else "same" if other.value == self.field.value else "other"
        )


def words_left(text: str, is_unwanted: Callable[[str], bool]) -> str:
    words = text.split(",")
    rest = [word for word in words if not is_unwanted(word)]
    if len(rest) == len(words):
        return text
    return ",".join(rest).strip() if "".join(rest).strip() else ""
