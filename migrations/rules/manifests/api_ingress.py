import re
from collections.abc import Iterator

from migrations.kubernetes.conversion import GUIDE, Conversion, converted
from migrations.rule import Context, Problem
from migrations.rules.declare import rule_at
from migrations.subjects import Field, Subject
from migrations.wording import is_placeholder

_SERVICE_NAME = re.compile(r"[a-z]([-a-z0-9]{0,61}[a-z0-9])?")
_SECRET_NAME = re.compile(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*")


@rule_at(
    "1.22",
    "ingress-api",
    kinds=["Ingress"],
    sources=[GUIDE, "https://github.com/kubernetes/kubectl/issues/1287"],
)
def ingress_api(subject: Subject, context: Context) -> Iterator[Problem]:
    """The beta APIs of Ingress are removed.

    Backends have a new shape, and every path needs a pathType. ImplementationSpecific is the one
    that matches as before.
    """
    yield from converted(subject.root, context, "ingress-api", _restructure, _leftovers)


def _paths(spec: Field) -> list[Field]:
    return [path for path in spec.select("rules.*.http.paths.*") if isinstance(path.value, dict)]


def _backends(spec: Field) -> list[Field]:
    return [spec["backend"], spec["defaultBackend"], *(path["backend"] for path in _paths(spec))]


def _leftovers(root: Field) -> list[Field]:
    if root["apiVersion"].text != "networking.k8s.io/v1":
        return []
    spec = root["spec"]
    old = [backend[key] for backend in _backends(spec) for key in ("serviceName", "servicePort")]
    old += [port for b in _backends(spec) for port in b.select("service.port") if port.text]
    found = [field for field in (spec["backend"], *old) if field.exists]
    return found + [path["pathType"] for path in _paths(spec) if path["pathType"].value is None]


def _restructure(conversion: Conversion) -> None:
    spec = conversion.spec
    if spec["backend"].value is None:
        spec["backend"].remove()
    elif spec["defaultBackend"].value is not None:
        cause = "It has both backend and defaultBackend."
        conversion.refuse(spec["backend"], cause, "Keep only the one that is right.")
    else:
        spec["backend"].move_to(spec["defaultBackend"])
    for path in _paths(spec):
        conversion.keep(path["pathType"], "ImplementationSpecific")
    for backend in _backends(spec):
        _backend(conversion, backend)
    for name in spec.select("tls.*.secretName"):
        if name.text and not is_placeholder(name.text) and not _SECRET_NAME.fullmatch(name.text):
            cause = f"Its TLS secretName {name.text} is not a valid name, which v1 checks."
            conversion.refuse(name, cause, "Name a real Secret, or leave secretName out.")


def _backend(conversion: Conversion, backend: Field) -> None:
    name, port, service = backend["serviceName"], backend["servicePort"], backend["service"]
    if service["port"].text and not port.exists:  # moved, but still a bare number or name
        service["port"].move_to(port)
    for old, new in ((name, service["name"]), (port, service["port"])):
        if old.exists and new.exists:
            cause = f"A backend has both {old.key} and service.{new.key}."
            conversion.refuse(old, cause, "Keep only the one that is right.")
            return
    if name.text and not is_placeholder(name.text) and not _SERVICE_NAME.fullmatch(name.text):
        cause = f"Its serviceName {name.text} is not a valid name, which v1 checks."
        conversion.refuse(name, cause, "Name a real Service.")
    if is_placeholder(port.text):
        cause = "Its servicePort is filled in later, and v1 tells a number from a name."
        conversion.refuse(port, cause, "Write it as service.port.number or service.port.name.")
    if port.text.isascii() and port.text.isdigit():
        port.set(int(port.text))
    name.move_to(service["name"])
    port.move_to(service["port"]["number" if isinstance(port.value, int) else "name"])
