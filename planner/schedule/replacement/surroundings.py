"""What else in the files depends on ingress-nginx, and would not follow it to Traefik."""

import re
from collections.abc import Collection, Iterable, Iterator

from migrations.ingress.fate import blocker, warning
from migrations.ingress.ingresses import SeenIngress
from migrations.kubernetes.scopes import may_share_namespace
from planner.cluster.view import ClusterView
from planner.model.findings import Location
from planner.schedule.replacement.dependant import Dependant
from planner.schedule.replacement.old_controller import OldController

_SELECTS_PODS = re.compile(
    r"app(?:\.kubernetes\.io/(?:name|instance))?'[^{}]{0,40}?'[\w-]*ingress-nginx"
)
_METRICS = {"", "10254", "metrics"}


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


def own_services(view: ClusterView, old: OldController, new_name: str) -> Iterator[Dependant]:
    """Those that the user has put in front of a chart's pods."""
    for each in view.subjects.get("Service", ()):
        spec = each["spec"]
        is_near = may_share_namespace(each.namespace, old.namespace)
        ports = {port[key].text for port in spec["ports"].items() for key in ("port", "targetPort")}
        if is_near and _SELECTS_PODS.search(repr(spec["selector"].value)) and ports - _METRICS:
            fate = blocker(
                f"{each.label} selects the pods of ingress-nginx, so its clients would lose their "
                "routes when those are gone.",
                f"In the cut-over, make it select the pods of {new_name}, and send its ports to "
                "web and websecure.",
            )
            yield Dependant(view.location_of(spec["selector"]), fate)


def revocation_lists(view: ClusterView, ingresses: Iterable[SeenIngress]) -> Iterator[Dependant]:
    """The Secret may be sealed or made by an operator, so this goes by the name of its key."""
    if not any("auth-tls-secret" in each.annotations and not each.is_off for each in ingresses):
        return
    fate = blocker(
        "Traefik ignores ca.crl in the Secret of auth-tls-secret, so a revoked client certificate "
        "would be accepted.",
        "Give the clients that remain certificates from a new CA, or check in the application.",
    )
    for file, text, _ in view.texts():
        if (start := text.find("ca.crl")) >= 0:
            yield Dependant(Location(file, text.count("\n", 0, start) + 1, key="ca.crl"), fate)


def mentions(
    view: ClusterView, old: OldController, new_name: str, own_files: Collection[str]
) -> Iterator[Dependant]:
    """Of its Service or its workload. `own_files` are those that install it."""
    if not old.name:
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
