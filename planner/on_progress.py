"""How long work says what it is doing."""

from collections.abc import Callable
from typing import TypeAlias

OnProgress: TypeAlias = Callable[[str], None]
"""Takes a few words. It may raise, to call the work off."""


def silent(_: str) -> None:
    pass
