"""One ingress-nginx, as the values of its chart describe it."""

from collections.abc import Collection
from functools import cached_property

from msgspec import Struct

from compat.replacements import ReplacementFacts
from compat.versions import Version, version
from migrations.booleans import TRUE
from migrations.documents.values import Json, KeyPath
from migrations.subjects import Field, field_of

CONFIG, FLAGS = ("controller", "config"), ("controller", "extraArgs")
CLASS = ("controller", "ingressClassResource")


class Nginx(Struct, frozen=True, dict=True):
    facts: ReplacementFacts
    release: Version
    values: Json
    """Merged, without those that are `hidden`."""
    hidden: Collection[KeyPath] = ()
    """The values that are set, and that could not be read or may not be repeated."""
    shares_node_ports: bool = False
    """Whether a load balancer is the nodes' own ports, so that there cannot be two."""

    @cached_property
    def root(self) -> Field:
        return field_of(self.values)

    def at(self, dotted_path: str) -> Field:
        return self.root.at(tuple(dotted_path.split(".")))

    @cached_property
    def _defaults(self) -> dict[str, str]:
        return self.facts.defaults_at(self.release)

    def setting(self, key: str) -> str:
        """A key of the ConfigMap, or its default."""
        return self.root.at((*CONFIG, key)).text.strip() or self._defaults.get(key, "")

    def is_on(self, key: str) -> bool:
        return self.setting(key).lower() in (*TRUE, "on")

    def flag(self, name: str) -> str:
        """The chart writes a flag without a value as a switch."""
        given = self.root.at((*FLAGS, name))
        return given.text.strip() or ("true" if given.exists else "")

    def _switch(self, flag: str, value: str) -> bool:
        return (self.flag(flag) or self.at(value).text).lower() in TRUE

    # Which Ingresses it serves

    @property
    def class_name(self) -> str:
        return self.root.at(CLASS)["name"].text or "nginx"

    @property
    def class_names(self) -> list[str]:
        return [self.class_name, *self.root.at(CLASS)["aliases"].words()]

    @property
    def controller_class(self) -> str:
        written = self.root.at(CLASS)["controllerValue"].text
        return self.flag("controller-class") or written or "k8s.io/ingress-nginx"

    @property
    def annotated_class(self) -> str:
        """What it looks for in kubernetes.io/ingress.class."""
        return self.flag("ingress-class") or self.at("controller.ingressClass").text or "nginx"

    @property
    def takes_class_by_name(self) -> bool:
        return self._switch("ingress-class-by-name", "controller.ingressClassByName")

    @property
    def takes_classless(self) -> bool:
        if self.release < version("1.0"):
            return self.annotated_class == "nginx"
        return self._switch("watch-ingress-without-class", "controller.watchIngressWithoutClass")

    @property
    def owns_class(self) -> bool:
        return self.root.at(CLASS)["enabled"].value is not False

    @property
    def is_default_class(self) -> bool:
        return self.root.at(CLASS)["default"].value is True

    # What it allows

    @property
    def allows_snippets(self) -> bool:
        key, value = "allow-snippet-annotations", self.at("controller.allowSnippetAnnotations")
        is_in_config = self.root.at((*CONFIG, key)).exists or not value.exists
        is_on = self.is_on(key) if is_in_config else value.text.lower() in TRUE
        return is_on and self.setting("annotations-risk-level").lower() == "critical"

    @property
    def address_header(self) -> str | None:
        """The setting by which it takes a client's address from a header, if any."""
        keys = (
            () if self.is_on("use-proxy-protocol") else ("use-forwarded-headers", "enable-real-ip")
        )
        return next(filter(self.is_on, keys), None)
