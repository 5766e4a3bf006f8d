"""ingress-nginx, as the chart of the chosen RKE2 release takes its settings."""

import re
from collections.abc import Iterable

from migrations.booleans import TRUE
from migrations.documents.values import Json
from migrations.rke1_to_rke2.blueprint import Blueprint
from migrations.subjects import Subject
from migrations.wording import listed

NGINX = "rke2-ingress-nginx"
_SNIPPET = re.compile(r"nginx\.ingress\.kubernetes\.io/.*-snippet")
_ALLOW, _RISK = "allow-snippet-annotations", "annotations-risk-level"
_CLASSLESS = "watch-ingress-without-class"
_OWN_CLASS: Json = {
    "apiVersion": "networking.k8s.io/v1",
    "kind": "IngressClass",
    "metadata": {"name": "nginx"},
    "spec": {"controller": "k8s.io/ingress-nginx"},
}


def translate_ingress(new: Blueprint) -> None:
    _default_class(new)
    _snippet_switch(new)
    field, mode = new.config["ingress.network_mode"], new.in_force("ingress.network_mode")
    if mode == "hostPort":
        new.account.enter(field, "default", "RKE2 uses host ports too.")
    elif mode in ("hostNetwork", "none"):
        new.value(NGINX, "controller.hostNetwork", mode == "hostNetwork", field)
        new.value(NGINX, "controller.hostPort.enabled", False)
    for scheme in ("http", "https"):  # RKE1 has the container's ports follow these flags
        if re.fullmatch(
            "[0-9]{1,5}", port := new.config["ingress.extra_args"][f"{scheme}-port"].text
        ):
            new.value(NGINX, f"controller.containerPort.{scheme}", int(port))
    if new.in_force("ingress.default_backend") == "true":
        new.value(NGINX, "defaultBackend.enabled", True)
    new.account.remark(
        new.config["ingress.provider"],
        "warning",
        "RKE2 runs ingress-nginx in kube-system, and has no namespace ingress-nginx. The "
        "controller is retired upstream, and deprecated in RKE2.",
        "Update references to that namespace, such as in network policies, tcp-services or a "
        "default certificate. To start with Traefik instead, add --replace ingress-nginx=traefik.",
    )


def _default_class(new: Blueprint) -> None:
    """RKE1's class is the default one unless it is told otherwise. RKE2's charts vary."""
    field = new.config["ingress.default_ingress_class"]
    is_default = field.value is not False
    if not is_default and new.release in new.mapping.ingress_nginx.forces_default_class:
        new.value(NGINX, "controller.ingressClassResource.enabled", False)
        new.manifests["ingress-class.yaml"] = [_OWN_CLASS]
        new.account.translated(field, "manifests/ingress-class.yaml, in place of the chart's class")
    else:
        new.value(NGINX, "controller.ingressClassResource.default", is_default, field)
    if not is_default:
        # The chart turns this on whatever its own value says. The last flag wins.
        new.value(NGINX, f"controller.extraArgs.{_CLASSLESS}", "false")


def _allows_snippets(new: Blueprint) -> bool:
    return new.config["ingress.options"][_ALLOW].text.lower() in TRUE


def _snippet_switch(new: Blueprint) -> None:
    """Older charts always write this key themselves, so one in `config` would be a duplicate."""
    controller = new.charts[NGINX]["controller"]
    if controller.get("config", {}).pop(_ALLOW, None) is not None:
        controller["allowSnippetAnnotations"] = _allows_snippets(new)


def check_snippets(new: Blueprint, ingresses: Iterable[Subject]) -> None:
    lacking = [] if _allows_snippets(new) else ["controller.allowSnippetAnnotations: true"]
    cause = "has snippet annotations off" if lacking else "counts snippets as a Critical risk"
    is_rated = new.release in new.mapping.ingress_nginx.refuses_critical_annotations
    if is_rated and new.config["ingress.options"][_RISK].text.lower() != "critical":
        lacking.append(f"controller.config.{_RISK}: Critical")
    for ingress in ingresses if NGINX in new.charts and lacking else ():
        annotations = ingress["metadata"]["annotations"].entries()
        if snippet := next((each for each in annotations if _SNIPPET.fullmatch(each.key)), None):
            new.account.remark(
                snippet,
                "blocker",
                f"The ingress-nginx of RKE2 {new.release} {cause}, and refuses this Ingress.",
                "Remove the snippet. Or, if you trust everyone who can write an Ingress, set "
                f"{listed(lacking)} in manifests/{NGINX}-config.yaml.",
            )
