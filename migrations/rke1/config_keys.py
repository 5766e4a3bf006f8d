"""Match the keys of a cluster configuration with the keys that RKE defines."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from compat.catalog import Catalog
from compat.rke1.config import ConfigKey, unstyled
from migrations.rke1.config import ClusterConfig
from migrations.subjects import Field
from migrations.wording import closest, listed


class Match(NamedTuple):
    field: Field
    key: ConfigKey | None
    """None for a key that RKE does not define."""
    siblings: Mapping[str, ConfigKey]
    """What RKE defines in this place."""


def matched_keys(config: ClusterConfig) -> Iterator[Match]:
    """Every key that has a value, down to where RKE stops defining keys."""
    children: dict[str, dict[str, ConfigKey]] = {}
    for path, key in config.catalog.config_keys.items():
        *parents, name = path.split(".")
        children.setdefault(".".join(parents), {})[name] = key

    def walk(field: Field, path: str) -> Iterator[Match]:
        for item in field.items():
            yield from walk(item, f"{path}[]")
        any_key = f"{path}.*" in children
        siblings = children.get(path, {})
        for entry in field.entries() if siblings or any_key else ():
            name = "*" if any_key else _defined_name(entry.key, siblings, config.is_rancher_form)
            # A known key that is set to its zero value does the same whether it is read or not.
            if name != "*" and (entry.value or (name is None and entry.value in (False, 0))):
                yield Match(entry, siblings[name] if name else None, siblings)
            if name:
                yield from walk(entry, f"{path}.{name}".removeprefix("."))

    return walk(config.subject.root, "")


def _defined_name(written: str, siblings: Mapping[str, ConfigKey], any_style: bool) -> str | None:
    if written in siblings:
        return written
    for name, key in siblings.items():
        spellings = (unstyled(name), unstyled(key.json or name))
        if (any_style or key.any_style) and unstyled(written) in spellings:
            return name
    return None


def likely_key(match: Match, catalog: Catalog) -> str | None:
    written = unstyled(match.field.key)
    nearby = {
        unstyled(spelling): name
        for name, key in match.siblings.items()
        for spelling in (name, key.json or name)
    }
    if similar := closest(written, nearby, cutoff=0.8):
        return nearby[similar]
    elsewhere = [p for p in catalog.config_keys if unstyled(p).endswith(f".{written}")]
    elsewhere += [p for p in catalog.config_keys if unstyled(p) == written]
    if elsewhere:
        return listed(sorted(elsewhere, key=lambda path: (path.count("."), len(path)))[:2], "or")
    extended = (name for short, name in nearby.items() if written.startswith(short))
    shortened = (name for full, name in nearby.items() if full.startswith(written))
    return next(extended, None) or next(shortened, None)


def is_no_setting(field: Field, config: ClusterConfig) -> bool:
    """A key that only holds anchors, or the `type` that Rancher's API adds."""
    return field.key.startswith(("x-", ".")) or (config.is_rancher_form and field.key == "type")
