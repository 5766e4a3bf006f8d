"""What the shell offers on Tab."""

from collections.abc import Callable, Iterable

import click

from compat.catalog import Catalog
from migrations.rules import all_rules
from planner.catalog.load import open_catalog
from planner.errors import UpgradePlanError
from planner.model.finding_types import NOTICES
from planner.model.plan import CHART, EVERY_CHART
from planner.request.versions import known_minors

Completer = Callable[[click.Context, click.Parameter, str], list[str]]


def _completer(choices: Callable[[Catalog], Iterable[str]]) -> Completer:
    def complete(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
        try:
            return [choice for choice in choices(open_catalog()) if choice.startswith(typed)]
        except UpgradePlanError:  # the command itself will say what is wrong
            return []

    return complete


def _components(catalog: Catalog) -> list[str]:
    return ["kubernetes", "rke", "rancher", *catalog.addons]


def _versions(catalog: Catalog) -> list[str]:
    return [*map(str, known_minors(catalog)), *(f"{c}=" for c in _components(catalog)), CHART]


rules = _completer(lambda catalog: sorted([*all_rules(), *catalog.hazards, *NOTICES]))
components = _completer(lambda catalog: [*_components(catalog), "rke2", "k3s", "docker", "hazards"])
versions = _completer(_versions)
targets = _completer(lambda catalog: [*_versions(catalog), f"{EVERY_CHART}=latest"])
