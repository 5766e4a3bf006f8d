"""The diff of a dry run, as `git apply` takes it."""

from collections.abc import Iterator
from difflib import diff_bytes, unified_diff
from io import BytesIO

from migrations.documents.encoding import decoded
from migrations.subjects import NODE_CONFIG
from planner.output.mask_secrets import masked_by_name
from planner.output.mask_variables import holds_variables, masked_around
from planner.repository.source_file import Source

_IS_MASKED = " (secrets are masked, so this cannot be applied)"
"""After the file's name, so that git never writes a mask into the file."""


def diff_of(file: str, before: bytes | None, after: bytes) -> bytes:
    """Less context leaves a secret out. git needs one line of it, so one that near is masked."""
    if before is None:
        return b"".join(_lines(file, before, after))
    texts = (decoded(before), decoded(after))
    hidden = _masked(file, *texts)
    for context in (3, 2, 1):
        plain, shown = (
            list(_lines(file, a.encode(), b.encode(), context)) for a, b in (texts, hidden)
        )
        if plain == shown:
            return b"".join(_lines(file, before, after, context))
    return b"".join(_lines(file + _IS_MASKED, hidden[0].encode(), hidden[1].encode()))


def _masked(file: str, before: str, after: str) -> tuple[str, str]:
    if holds_variables(file, before) or _configures_nodes(Source(file, before)):
        return masked_around(file, before, after)
    return masked_by_name(before), masked_by_name(after)


def _configures_nodes(source: Source) -> bool:
    return any(
        each.kind == NODE_CONFIG or each.api_version.startswith("provisioning.cattle.io/")
        for each in source.subjects
    )


def _lines(file: str, before: bytes | None, after: bytes, context: int = 3) -> Iterator[bytes]:
    name = file.encode() + (b"\t" if " " in file else b"")
    # Only a line feed ends a line for git, and `splitlines` also takes a carriage return.
    old, new = (BytesIO(data or b"").readlines() for data in (before, after))
    old_name = b"/dev/null" if before is None else b"a/" + name
    new_name = b"b/" + name if after else b"/dev/null"
    for line in diff_bytes(unified_diff, old, new, old_name, new_name, n=context):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
