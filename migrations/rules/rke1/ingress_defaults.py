from collections.abc import Iterator

from migrations.rule import Context, Fix, Problem
from migrations.rules.declare import config_rule
from migrations.subjects import Subject
from migrations.wording import listed


@config_rule(
    "ingress-defaults",
    versions="the move to 1.21",
    sources=[
        "https://github.com/rancher/rancher/issues/35943",
        "https://github.com/rancher/rke/blob/v1.3.1/cluster/defaults.go",
    ],
)
def ingress_defaults(_: Subject, context: Context) -> Iterator[Problem]:
    """Two defaults of the bundled ingress controller change at 1.21.

    The controller leaves the host's network and publishes only its HTTP and HTTPS ports, and the
    default backend is no longer deployed. The patch sets the old defaults explicitly.
    """
    config = context.cluster
    if not context.crosses("1.21") or config.setting("ingress.provider", context.minor) != "nginx":
        return
    mode, backend = config["ingress.network_mode"], config["ingress.default_backend"]
    if not mode.text:
        services = [
            f"{config_map.name} ({listed(port.key for port in config_map['data'].entries())})"
            for config_map in context.of_kind("ConfigMap")
            if config_map.name in ("tcp-services", "udp-services") and config_map["data"].value
        ]
        loss = f"the ports in {listed(services)}" if services else "any other TCP or UDP port"
        yield Problem(
            mode,
            "blocker" if services else "note",
            f"{mode} is not set, and at 1.21 its default goes from hostNetwork to hostPort. That "
            f"publishes only HTTP and HTTPS, so {loss} would stop answering.",
            "Set it to hostNetwork to keep the controller as it is.",
            Fix("Keep ingress on the host network", "none", [mode.draft().set("hostNetwork")]),
        )
    if backend.value is None:
        yield Problem(
            backend,
            "note",
            f"{backend} is not set, and at 1.21 its default goes from true to false, which takes "
            "away the backend that answers requests no Ingress matches.",
            "Set it to true to keep that backend.",
            Fix("Keep the default ingress backend", "none", [backend.draft().set(True)]),
        )
