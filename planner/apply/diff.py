"""The diff of a dry run, as `git apply` takes it."""

from collections.abc import Iterator
from difflib import diff_bytes, unified_diff
from io import BytesIO

from migrations.documents.encoding import decoded
from migrations.subjects import NODE_CONFIG
from planner.output.mask_variables import holds_variables, masked_around
from planner.repository.source_file import Source


def diff_of(file: str, before: bytes | None, after: bytes) -> bytes:
    """A node's token and its datastore's login stand right beside the flags that a step edits.

    Less context leaves them out. git needs one line of it, so a secret that near is masked.
    """
    old = decoded(before or b"")
    if before is None or not (holds_variables(file, old) or _configures_nodes(Source(file, old))):
        return b"".join(_lines(file, before, after))
    texts = (old, decoded(after))
    hidden = masked_around(file, *texts)
    for context in (3, 2, 1):
        plain, shown = (
            list(_lines(file, a.encode(), b.encode(), context)) for a, b in (texts, hidden)
        )
        if plain == shown:
            return b"".join(_lines(file, before, after, context))
    return b"".join(_lines(file, hidden[0].encode(), hidden[1].encode()))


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
