"""Traefik's values, and the account of ingress-nginx's, as the translation fills them in."""

import re
from collections.abc import Sequence

from msgspec import Struct

from migrations.addresses import without_secret_addresses
from migrations.chart_values import with_value
from migrations.documents.values import Json, KeyPath, dotted
from migrations.ingress.controller import CONFIG, Nginx
from migrations.ingress.fate import Fate
from migrations.ingress.ingresses import CLASS_ANNOTATION, SeenIngress
from migrations.subjects import Field

PROVIDER = ("providers", "kubernetesIngressNGINX")
ENTRY_POINTS = {"http": "web", "https": "websecure"}
OWNER_LABEL = "app.kubernetes.io/part-of"


def path_of(dotted_path: str) -> KeyPath:
    return tuple(dotted_path.split("."))


class Translation(Struct):
    nginx: Nginx
    ingresses: Sequence[SeenIngress]
    name: str
    """That of Traefik's release."""
    namespace: str | None
    keeps_apart: bool = False
    """Whether Traefik has to ignore the custom resources that were not written for it."""
    values: Json = {}
    """With these, Traefik runs, serves nothing, and cannot be reached from outside."""
    exposing: Json = {}
    """What lets clients reach it."""
    releasing: Json = {}
    """For ingress-nginx: what makes it give up the addresses that Traefik takes over."""
    account: dict[KeyPath, Fate] = {}
    """By the path among ingress-nginx's values."""

    def config(self, key: str) -> Field:
        return self.nginx.root.at((*CONFIG, key))

    def set(self, path: KeyPath, value: Json, *origins: Field) -> None:
        self.values = with_value(self.values, path, value)
        self.translated(dotted(path), *origins)

    def expose(self, path: KeyPath, value: Json, *origins: Field) -> None:
        self.exposing = with_value(self.exposing, path, value)
        self.translated(dotted(path), *origins)

    def release(self, dotted_path: str, value: Json) -> None:
        self.releasing = with_value(self.releasing, path_of(dotted_path), value)

    def translated(self, target: str, *origins: Field) -> None:
        self.enter(Fate("translated", f"In Traefik's values: {target}."), *origins)

    def enter(self, fate: Fate, *origins: Field) -> None:
        """What needs a person outranks what an earlier part of the translation has said."""
        for each in (e for e in origins if e.exists):
            if each.path not in self.account or fate.severity:
                self.account[each.path] = fate

    def append(self, path: KeyPath, item: Json) -> None:
        held = self.values
        for key in path:
            held = held.get(key, {})
        self.values = with_value(self.values, path, [*held, item])

    def add_object(self, kind: str, name: str, spec: Json, namespace: str | None = None) -> None:
        namespace = namespace or self.nginx.at("namespaceOverride").text
        metadata: Json = {"name": name, **({"namespace": namespace} if namespace else {})}
        metadata |= {"labels": {OWNER_LABEL: self.name}} if self.keeps_apart else {}
        if kind.startswith("IngressRoute"):  # RKE2's chart asks for this class, and others take it
            metadata["annotations"] = {CLASS_ANNOTATION: "traefik"}
        head = {"apiVersion": "traefik.io/v1alpha1", "kind": kind, "metadata": metadata}
        self.append(("extraObjects",), head | {"spec": spec})

    def add_middleware(self, purpose: str, spec: Json, *entry_points: str) -> None:
        # The chart gives the pod that variable, and Kubernetes fills it into the arguments.
        name, namespace = f"{self.name}-{purpose}", self.namespace or "$(POD_NAMESPACE)"
        self.add_object("Middleware", name, spec)
        for each in entry_points:
            self.append(("ports", each, "http", "middlewares"), f"{namespace}-{name}@kubernetescrd")


def as_number(value: Json) -> Json:
    """The old chart takes a number in quotes, and the schema of Traefik's refuses that."""
    return int(value) if isinstance(value, str) and re.fullmatch("[0-9]{1,9}", value) else value


def may_be_copied(value: Json) -> bool:
    """The plan holds what it writes, so an address with a login stays where it is.

    So does a template, which the old chart fills in with its own names.
    """
    return without_secret_addresses(text := repr(value)) == text and "{{" not in text
