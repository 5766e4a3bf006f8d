"""Something in the files that a replacement leaves to a person."""

from typing import NamedTuple

from migrations.ingress.fate import Fate
from planner.model.findings import Location


class Dependant(NamedTuple):
    place: Location
    fate: Fate
