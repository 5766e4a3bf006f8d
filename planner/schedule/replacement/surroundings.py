"""What else in the files depends on ingress-nginx, and would not follow it to Traefik."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from migrations.ingress.fate import Fate, blocker, warning
from planner.cluster.view import ClusterView
from planner.model.findings import Location
from planner.schedule.replacement.old_controller import OldController

_SELECTS_PODS = re.compile(
    r"app(?:\.kubernetes\.io/(?:name|instance))?'[^{}]{0,40}?'[\w-]*ingress-nginx"
)


class Dependant(NamedTuple):
    place: Location
    fate: Fate


def network_policies(view: ClusterView, new_name: str) -> Iterator[Dependant]:
    policies = (
        e for kind, alike in view.subjects.items() if "NetworkPolicy" in kind for e in alike
    )
    for each in (e for e in policies if _SELECTS_PODS.search(repr(e["spec"].value))):
        fate = blocker(
            f"{each.label} selects the pods of ingress-nginx. Traefik's pods would be kept from "
            "these backends, or be free of these limits.",
            f"Make it select the pods of {new_name} too. They listen on 8000 and 8443.",
        )
        yield Dependant(view.location_of(each["spec"]), fate)


def mentions(
    view: ClusterView, old: OldController, new_name: str, own_files: Collection[str]
) -> Iterator[Dependant]:
    """Of its Service or its workload. `own_files` are those that install it."""
    if not (old.name and old.pin):
        return
    word = re.compile(rf"(//)?(?<![\w-]){re.escape(old.name)}(?![\w-])([.:]\w)?")
    for file, text, _ in view.texts():
        lines = enumerate(text.splitlines(), start=1) if old.name in text else ()
        found = [(n, m) for n, e in lines if (m := word.search(e)) and e.lstrip()[:1] != "#"]
        for line, match in found[:1] if file not in own_files else ():
            is_address = any(each[1] or each[2] for _, each in found)
            fate = (blocker if is_address else warning)(
                f"This file names {match[0].removeprefix('//')[: len(old.name)]}, which goes away "
                "with ingress-nginx.",
                f"Point it at {new_name}, in the same commit as this step.",
            )
            yield Dependant(Location(file, line, key=old.name), fate)
