"""Records are msgspec Structs: defining as many dataclasses would slow every start by a tenth."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # mypy checks the changes that are given to this one, and not to msgspec's
    from dataclasses import replace  # noqa: TID251
else:
    from msgspec.structs import replace

__all__ = ["replace"]
