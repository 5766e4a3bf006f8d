"""The network, ingress, DNS and metrics add-ons, which RKE2 installs as charts."""

from compat.versions import version
from migrations.documents.values import Json
from migrations.rke1_to_rke2.blueprint import Blueprint
from migrations.rke1_to_rke2.ingress import NGINX, translate_ingress
from migrations.subjects import Field

DNS, METRICS = "rke2-coredns", "rke2-metrics-server"
_FLANNEL_SINCE = version("1.26.14")
_FLANNEL_ARGS = ("--ip-masq", "--kube-subnet-mgr")
_DNS_TOLERATIONS = [
    {"key": "node-role.kubernetes.io/control-plane", "operator": "Exists", "effect": "NoSchedule"},
    {"key": "node-role.kubernetes.io/etcd", "operator": "Exists", "effect": "NoExecute"},
]
"""These and flannel's arguments are the charts' own, which a list of ours replaces."""


def choose_charts(new: Blueprint) -> None:
    """Each choice is written out, since RKE2's defaults change between its releases."""
    _plugin(new)
    provider = new.config["ingress.provider"]
    has_nginx = _is_deployed(new, "ingress.provider", ["nginx"], NGINX)
    if new.takes("ingress-controller"):
        new.set("ingress-controller", "ingress-nginx" if has_nginx else "none", provider)
    elif not has_nginx:
        _disable(new, NGINX, provider)
    new.account.enter(provider, "default", "RKE2 installs ingress-nginx too.")
    for key, names, chart in (
        ("dns.provider", ["coredns", "kube-dns"], DNS),
        ("monitoring.provider", ["metrics-server"], METRICS),
    ):
        if not _is_deployed(new, key, names, chart):
            _disable(new, chart, new.config[key])
        elif new.config[key].text == "kube-dns":
            new.account.translated(new.config[key], "RKE2 has no kube-dns, and installs CoreDNS")
        new.account.enter(new.config[key], "default", f"RKE2 installs {names[0]} too.")


def _plugin(new: Blueprint) -> None:
    field, name = new.config["network.plugin"], new.in_force("network.plugin")
    offered = ["canal", "calico", "none", *["flannel"] * (new.release >= _FLANNEL_SINCE)]
    if name not in offered:
        new.account.leave(
            field,
            f"RKE2 {new.release.line} does not have that plugin, so the files say canal.",
            "Set cni before the first start, since it cannot change later: canal, calico, cilium, "
            "or none to install your own.",
            "blocker",
        )
        name = "canal"
    new.set("cni", name, field)
    new.charts |= {} if name == "none" else {f"rke2-{name}": {}}
    if name == "calico":
        message = "RKE2's Calico is run by an operator, with VXLAN and without BGP."
        remedy = "Open UDP 4789 between the nodes, and set up any BGP peering again."
        new.account.remark(field, "warning", message, remedy)


def _is_deployed(new: Blueprint, key: str, providers: list[str], chart: str) -> bool:
    name = new.in_force(key)
    if name not in (*providers, "none"):
        why = f"RKE1 has no such provider, and deploys nothing for it. So {chart} is off."
        remedy = f"If you meant {providers[0]}, correct it and run this again."
        new.account.leave(new.config[key], why, remedy)
    new.charts |= {chart: {}} if name in providers else {}
    return name in providers


def _disable(new: Blueprint, chart: str, origin: Field) -> None:
    new.settings.setdefault("disable", []).append(chart)
    new.account.translated(origin, f"config.yaml: disable {chart}")


def translate_charts(new: Blueprint) -> None:
    """The chart values that the mapping table cannot express. Runs after the table."""
    _tolerate_taints(new)
    for chart, keys, translate in (
        ("rke2-flannel", ["network.options.flannel_iface"], _flannel),
        (NGINX, ["ingress"], translate_ingress),
        (DNS, ["dns"], _dns),
        (METRICS, ["monitoring"], _metrics),
    ):
        if chart in new.charts:
            translate(new)
            continue
        for section in map(new.config.__getitem__, keys):
            for field in section.entries() or [section]:
                new.account.enter(field, "obsolete", f"The cluster does not run {chart}.")


def _tolerate_taints(new: Blueprint) -> None:
    """RKE1's add-ons tolerate every taint unless they are given tolerations. RKE2's do not."""
    nodes = new.config["nodes"].items()
    if "rke2-flannel" in new.charts and any(node["taints"].value for node in nodes):
        new.value("rke2-flannel", "flannel.tolerations", [{"operator": "Exists"}])
    workers = (node for node in nodes if "worker" in node["role"].words())
    keys = dict.fromkeys(key.text for node in workers for key in node.select("taints.*.key"))
    own = [{"key": key, "operator": "Exists"} for key in keys if key]
    for chart, path, usual in (
        (NGINX, "controller.tolerations", []),
        (METRICS, "tolerations", []),
        (DNS, "tolerations", _DNS_TOLERATIONS),
    ):
        if own and chart in new.charts:
            new.value(chart, path, [*usual, *own])


def _flannel(new: Blueprint) -> None:
    for key in ("network.flannel_network_provider.iface", "network.options.flannel_iface"):
        if (field := new.config[key]).text:
            args = [*_FLANNEL_ARGS, f"--iface={field.text}"]
            new.value("rke2-flannel", "flannel.args", args, field)
    if new.config["network.options.flannel_backend_type"].text in ("", "vxlan"):
        # RKE2's are 4789 and 4096, which a firewall that was set up for RKE1 drops.
        new.value("rke2-flannel", "flannel.backendPort", 8472)
        new.value("rke2-flannel", "flannel.vni", 1)


def _dns(new: Blueprint) -> None:
    upstream, stubs, reverse = (
        new.config[f"dns.{key}"] for key in ("upstreamnameservers", "stubdomains", "reversecidrs")
    )
    if origins := [field for field in (upstream, stubs, reverse) if field.value]:
        domain = new.settings.get("cluster-domain", "cluster.local")
        servers = [_main_server(domain, reverse.words(), upstream.words())]
        for stub in stubs.entries():
            forward = {"name": "forward", "parameters": " ".join([".", *stub.words()])}
            plugins = [{"name": "errors"}, {"name": "cache", "parameters": 30}, forward]
            zones = [{"zone": stub.key, "use_tcp": True}]
            servers.append({"zones": zones, "port": 53, "plugins": plugins})
        for origin in origins:
            new.value(DNS, "servers", servers, origin)
    if (address := new.config["dns.nodelocal.ip_address"]).text:
        new.value(DNS, "nodelocal.enabled", True)
        if new.flags["kube-proxy"].get("proxy-mode") == ["ipvs"]:
            new.value(DNS, "nodelocal.ipvs", True)
            new.flags["kubelet"].setdefault("cluster-dns", [address.text])


def _main_server(domain: str, reverse: list[str], upstream: list[str]) -> Json:
    """The chart's whole default, since a list of ours replaces it."""
    zones = [domain, *(reverse or ["in-addr.arpa", "ip6.arpa"])]
    return {
        "zones": [{"zone": ".", "use_tcp": True}],
        "port": 53,
        "plugins": [
            {"name": "errors"},
            {"name": "health", "configBlock": "lameduck 5s"},
            {"name": "ready"},
            {
                "name": "kubernetes",
                "parameters": " ".join(zones),
                "configBlock": "pods insecure\nfallthrough in-addr.arpa ip6.arpa\nttl 30",
            },
            {"name": "prometheus", "parameters": "0.0.0.0:9153"},
            {"name": "forward", "parameters": " ".join([".", *(upstream or ["/etc/resolv.conf"])])},
            {"name": "cache", "parameters": 30},
            {"name": "loop"},
            {"name": "reload"},
            {"name": "loadbalance"},
        ],
    }


def _metrics(new: Blueprint) -> None:
    options = new.config["monitoring.options"]
    if args := [f"--{each.key}={each.text}" for each in options.entries()]:
        hidden = new.placeholders.hidden(args, METRICS, new.origin(options))
        new.value(METRICS, "args", hidden, options)
