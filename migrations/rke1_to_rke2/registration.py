"""What Rancher is told of a node when it registers, in place of that node's config.yaml."""

import re
from collections.abc import Iterator

from migrations.rke1_to_rke2.blueprint import NewNode
from migrations.rke1_to_rke2.nodes import role_taints

OPTIONS = {
    "node-name": "--node-name",
    "node-ip": "--internal-address",
    "node-external-ip": "--address",
    "node-label": "--label",
    "node-taint": "--taints",
}
"""Those of the registration command, by the key that Rancher sets from each."""


def registration_options(node: NewNode) -> Iterator[str]:
    yield from (f"--{role}" for role in node.roles)
    added = set(map(_without_value, role_taints(node.roles)))  # by Rancher itself
    for key, option in OPTIONS.items():
        value = node.config.get(key, [])
        for text in value if isinstance(value, list) else [value]:
            if key != "node-taint":
                yield from (option, text)
            elif _without_value(text) not in added:
                # Rancher drops a taint that has no =.
                yield from (option, text if "=" in text else text.replace(":", "=:", 1))


def _without_value(taint: str) -> str:
    return re.sub("=[^:]*", "", taint)
