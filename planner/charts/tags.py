"""The tags of an OCI chart, from the replies that `helm --debug` logs."""

import re

_PAGE = re.compile(r' body="[^\n]*?\\"tags\\" ?:(?:\s|\\n)*(?:null|\[([^\]\n]*)(\]?))')
_TAG = re.compile(r'\\"([\w.-]{1,128})\\"', re.ASCII)


def tags_in(log: str) -> tuple[list[str], bool]:
    """And whether all versions are among them. helm logs only the first 16 KiB of a reply."""
    pages = list(_PAGE.finditer(log))
    tags, is_complete = [], bool(pages)
    for page in (each for each in pages if each[1] is not None):
        tags += (own := _TAG.findall(page[1]))
        if not page[2]:
            # In a sorted list, all that starts with a digit comes before the many tags of
            # signatures. Those are the only tags that helm takes for versions.
            first, last = (own[0], own[-1]) if own and own == sorted(own) else ("", "")
            is_complete = is_complete and first[:1].isdigit() and "A" <= last < "v"
    return [tag.replace("_", "+") for tag in tags], is_complete
