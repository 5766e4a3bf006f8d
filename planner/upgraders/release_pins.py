"""Read the fields that set a cluster's release, as the cluster gets them."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Literal

from compat.records import replace
from migrations.chart_pin import Caveat
from migrations.packaged.release_pin import ReleasePin
from migrations.subjects import Address, Field
from migrations.wording import is_placeholder, listed
from planner.repository.built import BuiltObjects
from planner.repository.variables import other_users, substituted
from planner.upgraders.upgrader import Declaration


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
    if derived := objects.derived(subject):
        *_, value = derived.root.along(field.path)
        source = f"{(value.entry or value.at).path[-1]} of {derived.name}"
    pin = ReleasePin(written.at, form, written.text, source, decides, None, written.obstacles)
    if not is_placeholder(written.text):
        return replace(pin, warnings=written.warnings)
    if derived:
        cause = f"{source} is only worked out when {derived.tool.title()} runs."
        return replace(pin, obstacles=(Caveat(pin.at, cause, "Change it where it is defined."),))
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


def unless_shared(clusters: Sequence[Declaration]) -> list[Declaration]:
    """With an obstacle on each line that sets the version of several of them."""
    users = Counter(at for each in clusters for at in {pin.at for pin in each.pins})

    def held(pin: ReleasePin, name: str | None) -> ReleasePin:
        obstacle = Caveat(
            pin.at,
            "This line sets the version of other clusters too, and they would all be upgraded at "
            "once.",
            f"Give {name} a version of its own, and refresh the plan.",
        )
        return replace(pin, obstacles=(*pin.obstacles, obstacle)) if users[pin.at] > 1 else pin

    return [replace(each, pins=[held(pin, each.name) for pin in each.pins]) for each in clusters]
