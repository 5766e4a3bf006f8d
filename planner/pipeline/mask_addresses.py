"""Make a plan fit for pull requests, job logs and git: no address in it keeps its secrets.

Any rule may quote an address from the user's files, so this is done once, to the finished plan.
"""

from itertools import chain
from typing import Any

from msgspec import Struct, structs

from compat.records import replace
from migrations.addresses import without_secret_addresses
from planner.model.plan import Finding, Patch, Plan

_EXACT = {"request", "id", "file", "config", "directory", "path", "pointer", "sources"}
"""What later commands find things by, and the catalog's own links."""


def publishable(plan: Plan) -> Plan:
    public: Plan = _public(replace(plan, findings=()))
    return replace(public, findings=_public_findings(plan.findings))


def _public(value: Any) -> Any:
    """It goes by no list of fields, so that a new one is covered."""
    if isinstance(value, str):
        return without_secret_addresses(value)
    if isinstance(value, tuple):
        return tuple(map(_public, value))
    if isinstance(value, Patch):  # all the rest has to match the files
        return replace(value, summary=without_secret_addresses(value.summary))
    if isinstance(value, Struct):
        names = (name for name in value.__struct_fields__ if name not in _EXACT)
        return structs.replace(value, **{name: _public(getattr(value, name)) for name in names})
    return value


def _public_findings(findings: tuple[Finding, ...]) -> tuple[Finding, ...]:
    """A large tree has tens of thousands, with few different texts and hardly an address."""
    texts = [(each.message, each.remedy, each.object, each.ignored_because) for each in findings]
    different = filter(None, set(chain.from_iterable(texts)))
    private = {text for text in different if without_secret_addresses(text) != text}
    if not private:
        return findings
    return tuple(
        each if private.isdisjoint(own) else _public(each)
        for each, own in zip(findings, texts, strict=True)
    )
