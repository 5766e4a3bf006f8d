"""Mask one document before and after its patches. It may be a bare file of chart values."""

import re
from collections.abc import Sequence

from migrations.documents.yaml.parse import ParseError
from planner.model.plan import Patch
from planner.output.mask_secrets import masked
from planner.output.mask_variables import holds_variables, masked_around
from planner.repository.source_file import Source

_VALUES_KEY = re.compile(r"^[ \t]+[\w.-]*values[\w.-]*:[ \t]*[|>]", re.MULTILINE | re.IGNORECASE)


def masked_document(patches: Sequence[Patch], before: str, after: str) -> tuple[str, str]:
    if may_be_values(patches, before, after):
        return masked(before, as_values=True), masked(after, as_values=True)
    return masked_around(patches[0].file, before, after)


def may_be_values(patches: Sequence[Patch], before: str, after: str) -> bool:
    """Nothing in a file of chart values says that it is one."""
    file, text = patches[0].file, before or after
    if holds_variables(file, before):
        return False
    try:
        source = Source(file, text)
    except ParseError:
        return True
    if "ConfigMap" in source.kinds and not source.config:
        return bool(_VALUES_KEY.search(text)) or any(p.rule.startswith("chart-") for p in patches)
    return not source.subjects and any(isinstance(each, dict) for each in source.values)
