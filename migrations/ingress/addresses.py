"""How clients reach the controller: its Service, its host ports, and its TCP and UDP ports."""

import re
from collections.abc import Mapping

from migrations.documents.values import Json
from migrations.ingress.fate import Fate, blocker, warning
from migrations.ingress.translation import ENTRY_POINTS, PROVIDER, Translation, may_be_copied
from migrations.subjects import Field

_SPEC_KEYS = (
    *("externalIPs", "externalTrafficPolicy", "ipFamilies", "ipFamilyPolicy", "loadBalancerClass"),
    *("loadBalancerIP", "loadBalancerSourceRanges", "sessionAffinity", "trafficDistribution"),
)
_NAMES_AN_ADDRESS = re.compile(r"(?i)(ips?|ipv[46]|eip-allocations|pip-name|hostname)$")
_ADDRESSES = re.compile(r"(?:(?:\d+\.){3}\d+|[\da-f]*:[\da-f]*:[\da-f:]*|[, ])+")
_STREAM = re.compile(r"([a-z0-9-]+)/([a-z0-9-]+):([a-z0-9-]+)(:(?:PROXY)?)?(:(?:PROXY)?)?")
_USUAL_PORTS = {"http": 80, "https": 443}
_FIRST_STREAM_PORT = 9200
"""Traefik does not run as root, so its container listens on a high port."""


def translate_addresses(new: Translation) -> None:
    new.set(("service", "spec", "type"), "ClusterIP")
    ports: dict[str, tuple[Json, Field]] = {}
    service, on_host = new.nginx.at("controller.service"), new.nginx.at("controller.hostPort")
    for scheme, name in ENTRY_POINTS.items():
        own = (
            on_host["ports"][scheme].value or new.nginx.at("controller.containerPort")[scheme].value
        )
        ports[name] = own or _USUAL_PORTS[scheme], service["nodePorts"][scheme]
        # RKE2's chart has host ports by default, and the templates take 0 for none.
        new.set(("ports", name, "hostPort"), 0)
        if (exposed := service["ports"][scheme]).value:
            new.set(("ports", name, "exposedPort"), exposed.value, service["ports"])
        if (switch := service[f"enable{scheme.title()}"]).exists:
            new.set(("ports", name, "expose", "default"), switch.value, switch)
    _streams(new, ports)
    _host_ports(new, ports)
    if service["enabled"].value is False or service["external"]["enabled"].value is False:
        new.enter(
            Fate("obsolete", "ingress-nginx has no Service for outside clients."),
            *(each for each in service.entries() if each.key != "internal"),
        )
    else:
        _service(new, service, ports)


def _streams(new: Translation, ports: dict[str, tuple[Json, Field]]) -> None:
    for protocol in ("tcp", "udp"):
        for entry in new.nginx.root[protocol].entries():
            found = _STREAM.fullmatch(entry.text.strip())
            if not (found and entry.key.isdecimal()) or "PROXY" in entry.text:
                fate = blocker(
                    f"This {protocol.upper()} port could not be carried over, and would no longer "
                    "be served.",
                    f"Give it an entry point in Traefik, and an IngressRoute{protocol.upper()}.",
                )
                new.enter(fate, entry)
                continue
            name, port = f"{protocol}-{entry.key}", int(entry.key)
            listener: Json = {"port": _FIRST_STREAM_PORT + len(ports), "exposedPort": port}
            listener |= {"protocol": protocol.upper(), "expose": {"default": True}}
            new.set(("ports", name), listener, entry)
            backend = {
                "name": found[2],
                "port": int(found[3]) if found[3].isdecimal() else found[3],
            }
            route = {"match": "HostSNI(`*`)"} if protocol == "tcp" else {}
            spec = {"entryPoints": [name], "routes": [route | {"services": [backend]}]}
            new.add_object(f"IngressRoute{protocol.upper()}", f"{new.name}-{name}", spec, found[1])
            ports[name] = port, new.nginx.at("controller.service.nodePorts")[protocol][entry.key]


def _host_ports(new: Translation, ports: Mapping[str, tuple[Json, Field]]) -> None:
    on_host, network = (new.nginx.at(f"controller.{each}") for each in ("hostPort", "hostNetwork"))
    if not (on_host["enabled"].value or network.value):
        new.enter(Fate("obsolete", "It is turned off."), on_host, network)
        return
    for name, (port, _) in ports.items():
        new.expose(("ports", name, "hostPort"), port, on_host, network)
    # With a host port, a second pod on the same node could never start.
    new.set(("updateStrategy", "rollingUpdate"), {"maxUnavailable": 1, "maxSurge": 0})
    if new.nginx.at("controller.kind").text != "DaemonSet":
        detail = "Traefik's pods may land on other nodes than those whose ports your clients use."
        fate = blocker(detail, "Keep them on the right nodes, with nodeSelector or as a DaemonSet.")
        new.enter(fate, network if network.value else on_host)
    if network.value:
        new.release("controller.hostNetwork", False)
        detail = (
            "Traefik gets host ports in place of hostNetwork. A firewall on the nodes may treat "
            "those otherwise, and let in clients that it refuses today."
        )
        new.enter(blocker(detail, "Check your firewall's rules for forwarded traffic."), network)
    new.release("controller.hostPort.enabled", False)


def _service(new: Translation, service: Field, ports: Mapping[str, tuple[Json, Field]]) -> None:
    kind = service["type"].text or "LoadBalancer"
    new.expose(("service", "spec", "type"), kind, service["type"], service["enabled"])
    for each in (service[key] for key in _SPEC_KEYS if service[key].value):
        new.expose(("service", "spec", each.key), each.value, each)
    for each in (service[key] for key in ("annotations", "labels") if service[key].value):
        if may_be_copied(each.value):
            new.expose(("service", each.key), each.value, each)
        else:
            detail = f"The Service's {each.key} hold a login, so they were not copied."
            new.enter(blocker(detail, "Copy them to service in Traefik's values."), each)
    if "/healthz" in repr(service["annotations"].value):
        detail = "The load balancer checks /healthz, which Traefik does not answer."
        remedy = "Make it check the TCP port, in the annotations of ingress-nginx's Service."
        new.enter(blocker(detail, remedy), service["annotations"])
    node_ports = {name: field.value for name, (_, field) in ports.items() if field.value}
    for name, port in node_ports.items():
        new.expose(("ports", name, "nodePort"), port, service["nodePorts"])
    if kind == "NodePort" and len(node_ports) < len(ports):
        detail = "Traefik's Service gets other node ports than ingress-nginx has."
        new.enter(
            warning(detail, "Point your load balancer at them in the cut-over."), service["type"]
        )
    is_pinned = service["loadBalancerIP"].value or service["externalIPs"].value or node_ports
    is_pinned = is_pinned or any(map(_is_address, service["annotations"].entries()))
    if is_pinned or (kind == "LoadBalancer" and new.nginx.shares_node_ports):
        new.release("controller.service.enabled", False)


def _is_address(annotation: Field) -> bool:
    """Each load balancer has its own annotation for a fixed address, so this goes by the form."""
    return bool(_NAMES_AN_ADDRESS.search(annotation.key) or _ADDRESSES.fullmatch(annotation.text))


def publishing(traefik: Field) -> Json:
    """From its values, those that make it write its address into the Ingresses, if it has one."""
    spec = traefik["service"]["spec"]
    is_external = spec["type"].text == "LoadBalancer"
    is_external |= spec["type"].text == "NodePort" and bool(spec["externalIPs"].value)
    if is_external:
        return {PROVIDER[0]: {PROVIDER[1]: {"publishService": {"enabled": True}}}}
    addresses = ",".join(spec["externalIPs"].words())
    return {PROVIDER[0]: {PROVIDER[1]: {"publishStatusAddress": addresses}}} if addresses else {}
