"""The rules, by subject. Each module here is found on import, so there is no list to keep."""

from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from migrations.rule import Rule


@cache
def all_rules() -> dict[str, Rule]:
    """By id, in the order in which they run: by module name, manifests last, then as written."""
    names = [info.name for info in walk_packages(__path__, f"{__name__}.")]
    modules = map(import_module, sorted(names, key=lambda name: ".manifests" in name))
    found = (value for module in modules for value in vars(module).values())
    return {value.id: value for value in found if isinstance(value, Rule)}
