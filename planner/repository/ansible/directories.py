"""Which files of a directory are one inventory together, and which are each one of their own."""

import posixpath
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from compat.grouping import grouped
from planner.repository.ansible.clusters import AGENTS, SERVERS
from planner.repository.ansible.inventory import Inventory
from planner.repository.source_file import Source
from planner.repository.tool_files import Unfollowed, top_of


class InventoryFiles(NamedTuple):
    name: str
    files: Sequence[Source]
    arguments: Sequence[str]
    """What to pass with -i."""
    gaps: Sequence[Unfollowed] = ()


def inventories_among(
    sources: Sequence[Source], playbook_homes: Collection[str]
) -> Iterator[InventoryFiles]:
    """A file without hosts, or with agents alone, is no cluster but a fragment of one."""
    for home, own in grouped((posixpath.dirname(e.file) or ".", e) for e in sources).items():
        groups = {each.file: Inventory(each.roots[0]).groups for each in own}
        servers = [file for file, names in groups.items() if any(map(SERVERS.search, names))]
        fragments = [
            file
            for file, names in groups.items()
            if not names or (servers and file not in servers and any(map(AGENTS.search, names)))
        ]
        wholes = servers or [file for file in groups if file not in fragments]
        gaps = []
        if fragments and len(wholes) == 1:
            files = [each for each in own if each.file in (*fragments, *wholes)]
            # Ansible would take a playbook in the directory for an inventory too.
            is_all = len(files) == len(own) and home not in (".", *playbook_homes)
            names = [home] if is_all else [each.file for each in files]
            yield InventoryFiles(home if is_all else wholes[0], files, names)
            own = [each for each in own if each not in files]
        elif wholes:
            reason = "This looks like a part of an inventory, and the files do not show of which."
            remedy = "Check by hand what it adds, or give each cluster a directory of its own."
            gaps = [Unfollowed(top_of(each), reason, remedy) for each in fragments]
        yield from (InventoryFiles(each.file, [each], [each.file], gaps) for each in own)
