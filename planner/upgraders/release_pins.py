"""Read the fields that set a cluster's release, as the cluster gets them."""

from collections.abc import Collection
from typing import Literal

from compat.records import replace
from migrations.chart_pin import Caveat
from migrations.packaged.release_pin import ReleasePin
from migrations.subjects import Address, Field
from migrations.wording import is_placeholder, listed
from planner.repository.built import BuiltObjects
from planner.repository.variables import other_users, substituted


def release_pin(
    field: Field,
    form: Literal["version", "channel", "image"],
    objects: BuiltObjects,
    holders: Collection[Address],
    *,
    decides: bool = True,
) -> ReleasePin:
    """`holders` are all the objects that set this cluster's release."""
    written, subject = objects.written(field), field.subject
    source = f"{field} of {subject.label}"
    pin = ReleasePin(written.at, form, written.text, source, decides, None, written.obstacles)
    if not is_placeholder(written.text):
        return pin
    if (variable := substituted(written.text, subject, objects)) is None:
        cause = f"{source} is filled in by another tool, and its value was not found in the files."
        obstacle = Caveat(written.at, cause, "Change the value where it is defined.")
        return replace(pin, obstacles=(*pin.obstacles, obstacle))
    at, warnings = variable.definition.at, []
    if others := other_users(variable.name, holders, objects):
        cause = f"The variable {variable.name} is also used in {listed(others, most=3)}."
        warnings.append(Caveat(at, cause, "Check that the new value is right there too.", "values"))
    return replace(
        pin,
        at=at,
        text=variable.text,
        around=(variable.before, variable.after),
        obstacles=(*pin.obstacles, *variable.definition.obstacles),
        warnings=tuple(warnings),
    )
