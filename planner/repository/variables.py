"""Where the repository defines a variable that Flux substitutes after a build."""

import re
from collections.abc import Collection

from msgspec import Struct

from migrations.chart_pin import Written
from migrations.subjects import Address, Subject
from planner.repository.built import BuiltObjects

_VARIABLE = re.compile(r"(?<!\$)\$\{([A-Za-z_]\w*)(?::?[=-][^}]*)?\}")


class Substituted(Struct, frozen=True):
    name: str
    definition: Written
    before: str
    after: str

    @property
    def text(self) -> str:
        return f"{self.before}{self.definition.text}{self.after}"


def substituted(text: str, user: Subject, objects: BuiltObjects) -> Substituted | None:
    """For text with one variable, which has one definition for all that deliver the object."""
    matches = list(_VARIABLE.finditer(text))
    if len(matches) != 1:
        return None
    name, delivering = matches[0][1], objects.builds.syncs_of(user.address.file)
    addresses = {each.subject.address for each in delivering}
    controllers = [each for each in objects.of_kind("Kustomization") if each.address in addresses]
    found = {_definition(name, each, objects) for each in controllers}
    if len(found) != 1 or (definition := found.pop()) is None:
        return None
    return Substituted(name, definition, text[: matches[0].start()], text[matches[0].end() :])


def _definition(name: str, controller: Subject, objects: BuiltObjects) -> Written | None:
    """`substitute` outranks `substituteFrom`, in which a later entry wins."""
    settings = controller["spec"]["postBuild"]
    if (own := settings["substitute"][name]).exists:
        return objects.written(own)
    for entry in reversed(settings["substituteFrom"].items()):
        kind = entry["kind"].text
        holders = objects.named(kind, entry["name"].text, controller.namespace, controller)
        keys = (each[part][name] for each in holders for part in ("data", "stringData"))
        if defined := [each for each in keys if each.exists]:
            # A patch repeats the value that it replaces, so a Secret's is never read.
            return objects.written(defined[0]) if kind == "ConfigMap" and not defined[1:] else None
    return None


def other_users(name: str, own: Collection[Address], objects: BuiltObjects) -> list[str]:
    """The files in which other objects than `own` use the variable."""
    return [
        file
        for file, source in objects.files.sources.items()
        if name in source.text
        and any(e.may_mention(["${" + name]) for e in source.subjects if e.address not in own)
    ]
