"""What a plan for leaving RKE1 has beside its steps."""

import re
from collections import Counter

from migrations.documents.values import dotted, parts
from migrations.wording import listed
from planner.model.plan import Plan

_OUTCOMES = {
    "manual": "to migrate by hand",
    "translated": "translated",
    "default": "already the default",
    "obsolete": "obsolete",
}


def key_counts(plan: Plan) -> str:
    counts: Counter[str] = Counter(key.outcome for key in plan.keys)
    return listed(f"{counts[name]} {words}" for name, words in _OUTCOMES.items() if counts[name])


def key_rows(plan: Plan) -> list[tuple[str, str, str]]:
    """Key, outcome and detail. Nodes that fare alike share a row. Manual keys come first."""
    rows: dict[tuple[str, str, str], list[str]] = {}
    for key in sorted(plan.keys, key=lambda key: list(_OUTCOMES).index(key.outcome)):
        name = dotted(tuple(int(p) if re.fullmatch("[0-9]+", p) else p for p in parts(key.pointer)))
        general = re.sub(r"^nodes\[\d+\]", "nodes[]", name)
        rows.setdefault((general, _OUTCOMES[key.outcome], key.detail), []).append(name)
    return [(row[0] if names[1:] else names[0], *row[1:]) for row, names in rows.items()]
