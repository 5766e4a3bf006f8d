"""The installs of ingress-nginx, their settings, and which of them serves an Ingress."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from migrations.booleans import TRUE
from migrations.chart_values import ChartValues
from migrations.deployed import Deployed
from migrations.kubernetes.scopes import may_share_namespace
from migrations.rule import Among, ByKind, Context
from migrations.subjects import Field, Subject
from migrations.wording import is_placeholder

REPOSITORY = "https://github.com/kubernetes/ingress-nginx"
OTHER_CONTROLLERS = re.compile(
    r"\b(alb|ambassador|apisix|azure|cilium|contour|gce|haproxy|istio|kong|tailscale|traefik)\b"
)
_VALUE_OF_FLAG = {
    "controller-class": "controller.ingressClassResource.controllerValue",
    "enable-annotation-validation": "controller.enableAnnotationValidations",
    "ingress-class": "controller.ingressClass",
    "watch-ingress-without-class": "controller.watchIngressWithoutClass",
}
_SWITCHES = ("enable-annotation-validation", "watch-ingress-without-class")


class NginxController(Struct, frozen=True):
    """One install, with what the repository shows of its settings."""

    deployed: Deployed
    containers: Sequence[Field]
    values: Sequence[ChartValues]
    context: Context

    @property
    def is_from_rke(self) -> bool:
        """RKE has its settings in cluster.yml. RKE2 installs a chart."""
        return self.deployed.is_bundled and self.context.distribution == "rke1"

    @property
    def is_complete(self) -> bool:
        """Whether a setting that is not found here can be taken to be unset."""
        if self.is_from_rke:
            return True
        return bool(self.containers or self.values) and all(each.is_whole for each in self.values)

    def chart_values(self, path: str) -> list[str]:
        return [text for values in self.values if (text := values.at(*path.split(".")).text)]

    @property
    def prefixes(self) -> list[str]:
        return self.flag("annotations-prefix") or ["nginx.ingress.kubernetes.io"]

    def place_of(self, chart_value: str = "config") -> str:
        """Where a setting is made, as the end of a sentence."""
        if self.is_from_rke:
            return "under ingress.options in cluster.yml"
        if self.deployed.is_bundled:
            key = "" if chart_value == "config" else f", or controller.{chart_value},"
            return f"under controller.config{key} in the values for rke2-ingress-nginx"
        return f"in the controller's ConfigMap (controller.{chart_value} in the chart)"

    def flag(self, name: str) -> list[str]:
        if self.is_from_rke:
            given = self.context.cluster["ingress.extra_args"][name]
            if given.exists:
                return [given.text or "true"]
            return ["true"] if name == "watch-ingress-without-class" else []  # RKE adds that one
        found = [text for container in self.containers for text in _flag(container, name)]
        found += self.chart_values(f"controller.extraArgs.{name}")
        return found or (self.chart_values(_VALUE_OF_FLAG[name]) if name in _VALUE_OF_FLAG else [])

    def setting(self, key: str, chart_value: str | None = None) -> list[str]:
        """In lower case, from each source in the files: "" where it keeps the default."""
        if self.is_from_rke:
            return [self.context.cluster["ingress.options"][key].text.lower()]
        found = [config["data"][key].text for config in self._config_maps()]
        for values in self.values:
            own = values.at("controller", chart_value).text if chart_value else ""
            found.append(values.at("controller", "config", key).text or own)
        return [text.lower() for text in found]

    def _config_maps(self) -> Iterator[Subject]:
        for container in self.containers:
            for reference in _flag(container, "configmap"):
                namespace, _, name = reference.rpartition("/")
                meant = container.subject.namespace if is_placeholder(namespace) else namespace
                for config in self.context.named("ConfigMap", name):
                    if may_share_namespace(config.namespace, meant):
                        yield config

    @property
    def takes_classless(self) -> bool:
        texts = self.flag("watch-ingress-without-class")
        if self.deployed.is_bundled and not self.is_from_rke:
            texts = texts or ["true"]  # RKE2's chart turns it on
        return bool(texts) and all(text.lower() in TRUE for text in texts)

    @property
    def _is_default(self) -> bool:
        """RKE2's gets the Ingresses without a class only if it is the one controller that runs."""
        if self.is_from_rke or not self.deployed.is_bundled:
            return True
        config, others = self.context.packaged, self.context.deployed("traefik")
        return bool(config.nodes or self.values) and not any(each.is_bundled for each in others)

    def serves(self, ingress: Subject) -> bool | None:
        """None if the repository does not tell."""
        watched = self.flag("watch-namespace")
        is_scoped = ingress.namespace and watched and not any(map(is_placeholder, watched))
        if is_scoped and not {"", ingress.namespace} & set(watched):
            return False
        if not (name := class_of(ingress)):
            return (self.takes_classless and self._is_default) or None
        ours = self.flag("controller-class") or ["k8s.io/ingress-nginx"]
        owners = {
            each["spec"]["controller"].text for each in self.context.named("IngressClass", name)
        }
        if owners := owners - {""}:
            if owners <= set(ours):
                return True
            return None if any(o in ours or "ingress-nginx" in o for o in owners) else False
        names = self.flag("ingress-class") + self.chart_values(
            "controller.ingressClassResource.name"
        )
        if name in (names or ["nginx"]):
            return True
        return False if OTHER_CONTROLLERS.search(name) else None


def _flag(container: Field, name: str) -> list[str]:
    words = container["command"].words() + container["args"].words()
    found = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        flag, equals, text = word.partition("=")
        if flag == f"--{name}":
            found.append(text if equals else "true" if name in _SWITCHES else following)
    return found[-1:]


def class_of(ingress: Subject) -> str:
    annotation = ingress["metadata"]["annotations"]["kubernetes.io/ingress.class"]
    return ingress["spec"]["ingressClassName"].text or annotation.text


def _all_controllers(context: Context) -> list[NginxController]:
    # RKE's copy is described by cluster.yml, which says nothing of the one that RKE2 bundles.
    is_described = context.cluster.exists != (context.distribution == "rke2")
    return [
        NginxController(each, context.at(each.containers), context.values_of(each), context)
        for each in context.deployed("ingress-nginx")
        if is_described or not each.is_bundled
    ]


def controllers_of(
    ingress: Subject, context: Context, release: str, *, with_bundled: bool = True
) -> list[NginxController]:
    """The controllers at `release` or later that serve the Ingress or, if none does, may."""
    controllers = context.once(_all_controllers)
    controllers = [each for each in controllers if with_bundled or not each.deployed.is_bundled]
    if not any(each.deployed.reaches(release) for each in controllers):
        return []
    if ingress.api_version.partition("/")[0] not in ("networking.k8s.io", "extensions"):
        return []
    serving = [each for each in controllers if each.serves(ingress)]
    serving = serving or [each for each in controllers if each.serves(ingress) is None]
    return [each for each in serving if each.deployed.reaches(release)]


def under_nginx(release: str) -> Among:
    """The Ingresses, if some install is at `release` or later.

    The copy that RKE bundles can move with any patch release, so these rules run at every move.
    """

    def among(subjects: ByKind, context: Context) -> list[Subject]:
        is_reached = any(each.reaches(release) for each in context.deployed("ingress-nginx"))
        return list(subjects.get("Ingress", ())) if is_reached else []

    return among
