"""MetalLB's configuration, from one ConfigMap to resources of its own."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from ipaddress import ip_address, ip_network
from typing import TypeAlias

from compat.versions import version
from migrations.deployed import Deployed
from migrations.documents.values import Json
from migrations.documents.yaml.parse import ParseError, load
from migrations.kubernetes.scopes import may_share_namespace
from migrations.rule import Context, Fix, Problem, at, installed, rule
from migrations.subjects import Field, Subject, field_of
from migrations.wording import listed

_TREE = "https://github.com/metallb/metallb/blob/7938d3f89b8b"
_CONVERTER = "MetalLB's converter, quay.io/metallb/configmaptocrs"
_ADVERTISEMENTS = {"layer2": "L2Advertisement", "bgp": "BGPAdvertisement"}
_KINDS = ("IPAddressPool", "BGPPeer", "Community", *_ADVERTISEMENTS.values())
_MARK = re.compile(r"\b(address-pools|peer-asn)[\"']?\s*:")
_COMMUNITY = re.compile(r"\d+:\d+")

_Test: TypeAlias = Callable[[Json], object]


class _UnconvertibleError(Exception):
    """Says why, in a sentence that holds no value from the file."""


def _matches(pattern: str) -> _Test:
    return lambda value: isinstance(value, str) and re.fullmatch(pattern, value)


def _between(least: int, most: int) -> _Test:
    return lambda value: type(value) is int and least <= value <= most


def _list_of(test: _Test) -> _Test:
    return lambda value: isinstance(value, list) and all(map(test, value))


def _is_a(kind: type) -> _Test:
    return lambda value: isinstance(value, kind)


def _is_address(value: Json) -> bool:
    try:
        return isinstance(value, str) and bool(ip_address(value))
    except ValueError:
        return False


def _is_range(value: Json) -> bool:
    if not isinstance(value, str):
        return False
    first, dash, last = value.partition("-")
    if dash:
        return _is_address(first.strip()) and _is_address(last.strip())
    try:
        return "/" in value and bool(ip_network(value, strict=False))
    except ValueError:
        return False


_UINT32, _DURATION = _between(0, 2**32 - 1), _matches(r"\d+[smh]")
# Each key that is converted, with its new name and the values that are certain to carry over.
_TOP = {
    "address-pools": ("pools", _is_a(list)),
    "peers": ("peers", _is_a(list)),
    "bgp-communities": ("aliases", _is_a(dict)),
}
_POOL = {
    "name": ("name", _matches(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")),
    "protocol": ("protocol", _matches("layer2|bgp")),
    "addresses": ("addresses", _list_of(_is_range)),
    "auto-assign": ("autoAssign", _is_a(bool)),
    "avoid-buggy-ips": ("avoidBuggyIPs", _is_a(bool)),
    "bgp-advertisements": ("advertisements", _is_a(list)),
}
_ADVERTISEMENT = {
    "aggregation-length": ("aggregationLength", _between(1, 32)),
    "aggregation-length-v6": ("aggregationLengthV6", _between(1, 128)),
    "localpref": ("localPref", _UINT32),
    "communities": ("communities", _list_of(_is_a(str))),
}
_PEER = {
    "my-asn": ("myASN", _UINT32),
    "peer-asn": ("peerASN", _UINT32),
    "peer-address": ("peerAddress", _is_address),
    "source-address": ("sourceAddress", _is_address),
    "peer-port": ("peerPort", _between(1, 16384)),
    "hold-time": ("holdTime", _DURATION),
    "keepalive-time": ("keepaliveTime", _DURATION),
    "router-id": ("routerID", _is_address),
    "ebgp-multihop": ("ebgpMultiHop", _is_a(bool)),
}


@rule(
    "metallb-config",
    kinds=None,
    among=installed("metallb", also=["ConfigMap"]),
    due=at(),
    components=["metallb"],
    versions="MetalLB 0.13.2",
    sources=[
        f"{_TREE}/website/content/configuration/migration_to_crds.md",
        f"{_TREE}/configmaptocrs/main.go",
    ],
)
def metallb_config(subject: Subject, context: Context) -> Iterator[Problem]:
    """MetalLB stops reading its ConfigMap.

    Pools, peers and advertisements become resources of their own, and without them no address is
    given out or announced. The patch adds them and keeps the ConfigMap, which a rollback needs.
    Passwords, node selectors, BFD and the chart's configInline have to be converted by hand.
    """
    installs = [each for each in context.deployed("metallb") if each.reaches("0.13")]
    charts = [values for each in installs for values in context.values_of(each, subject)]
    for field in (values["configInline"] for values in charts if values["configInline"].value):
        yield Problem(
            field,
            "blocker",
            "MetalLB 0.13 does not read configInline, and from 0.13.3 it makes the chart fail.",
            f"Turn it into resources with {_CONVERTER}. Delete configInline, and apply them once "
            "the new chart is installed.",
        )
    if installs and _is_config(subject):
        yield from _replace(subject["data"]["config"], installs, context)


def _is_config(subject: Subject) -> bool:
    if subject.kind != "ConfigMap" or not (text := subject["data"]["config"].text):
        return False
    is_stock = subject.name == "config" and subject.namespace == "metallb-system"
    return is_stock or bool(_MARK.search(text))


def _replace(config: Field, installs: list[Deployed], context: Context) -> Iterator[Problem]:
    subject = config.subject
    existing = _resources_beside(subject, context)
    if existing and _is_covered(_parsed(config), existing):
        return
    message = "MetalLB 0.13 and later do not read this ConfigMap."
    if not any(each.crosses("0.13") for each in installs):
        # It may be years out of date, and its pools would then replace the live ones.
        yield Problem(
            config,
            "warning",
            f"{message} The MetalLB resources in these files do not cover all of it.",
            f"Compare it with `kubectl get ipaddresspools -A`. For the rest use {_CONVERTER}.",
        )
        return
    try:
        _require_plain(subject, existing, context)
        objects = list(_objects(_resources(_parsed(config), installs), subject.namespace))
    except _UnconvertibleError as error:
        remedy = f"Write the resources with {_CONVERTER}, and apply them with the new release."
        yield Problem(config, "blocker", f"{message} {error}", remedy)
        return
    if objects:
        kinds = listed(dict.fromkeys(each["kind"] for each in objects))
        fix = Fix(f"Add MetalLB's configuration as {kinds}", "none", [], creates=objects)
        yield Problem(config, "blocker", message, f"Configure it with {kinds} resources.", fix)


def _parsed(config: Field) -> Field:
    try:
        documents = load(config.text)
    except ParseError:
        documents = []
    return field_of(documents[0] if len(documents) == 1 else None)


def _resources_beside(subject: Subject, context: Context) -> list[Subject]:
    """Not those that share a file with another such ConfigMap, as for another cluster."""
    files = {each.address.file for each in context.of_kind("ConfigMap") if _is_config(each)}
    return [
        each
        for each in context.of_kind(*_KINDS)
        if each.api_version.startswith("metallb.io/")
        and (each.address.file == subject.address.file or each.address.file not in files)
        and may_share_namespace(each.namespace, subject.namespace)
    ]


def _is_covered(config: Field, existing: list[Subject]) -> bool:
    """Whether each peer is there, and each range is in a pool that is announced as before."""
    peers = {each["spec"]["peerAddress"].text for each in existing if each.kind == "BGPPeer"}
    announced = {
        (protocol, addresses.replace(" ", ""))
        for protocol, kind in _ADVERTISEMENTS.items()
        for pool in existing
        if pool.kind == "IPAddressPool"
        and any(_announces(each["spec"], pool) for each in existing if each.kind == kind)
        for addresses in pool["spec"]["addresses"].words()
    }
    ranges = {
        (pool["protocol"].text, addresses.replace(" ", ""))
        for pool in config["address-pools"].items()
        for addresses in pool["addresses"].words() or [""]
    }
    wanted = {peer["peer-address"].text for peer in config["peers"].items()}
    return bool(ranges or wanted) and ranges <= announced and wanted <= peers


def _announces(advertisement: Field, pool: Subject) -> bool:
    names = advertisement["ipAddressPools"].words()
    return not names or pool.name in names


def _require_plain(subject: Subject, existing: list[Subject], context: Context) -> None:
    if existing:
        labels = listed((each.label for each in existing), most=3)
        raise _UnconvertibleError(f"The existing resources ({labels}) do not cover all of it.")
    if context.overlays.is_fragment(subject) or context.overlays.patch_for(subject):
        raise _UnconvertibleError("Kustomize puts it together from more than one file.")
    if subject["sops"].exists:
        raise _UnconvertibleError("Its file is encrypted with SOPS, which an edit would break.")
    if subject.name != "config":
        raise _UnconvertibleError("It is not named config, so it may not be the one in use.")


def _renamed(value: Json, keys: Mapping[str, tuple[str, _Test]], *required: str) -> Json:
    if not isinstance(value, dict):
        raise _UnconvertibleError("Its config cannot be read as MetalLB's.")
    given = {key: each for key, each in value.items() if each not in (None, [], {})}
    for key in (*required, *given):
        if key not in keys:
            raise _UnconvertibleError(f"It sets {key}, which upgrade-plan does not convert.")
        if not keys[key][1](given.get(key)):
            raise _UnconvertibleError(f"A value for {key} is missing, or cannot be converted.")
    return {keys[key][0]: each for key, each in given.items()}


def _resources(config: Field, installs: list[Deployed]) -> Iterator[tuple[str, str | None, Json]]:
    """The kind, name and spec of each. Those with no name are numbered."""
    top = _renamed(config.value, _TOP)
    aliases = top.get("aliases", {})
    pools = [
        _renamed(each, _POOL, "name", "protocol", "addresses") for each in top.get("pools", ())
    ]
    if len({pool["name"] for pool in pools}) < len(pools):
        raise _UnconvertibleError("Two pools have the same name.")
    for pool in pools:
        name, protocol = pool.pop("name"), pool.pop("protocol")
        advertisements = [_renamed(each, _ADVERTISEMENT) for each in pool.pop("advertisements", ())]
        if advertisements and protocol != "bgp":
            raise _UnconvertibleError("A layer2 pool has bgp-advertisements.")
        if any(version("0.13.0") <= each.version < version("0.13.4") for each in installs) and (
            pool.pop("avoidBuggyIPs", False)
        ):
            raise _UnconvertibleError("It sets avoid-buggy-ips, which pools lack until 0.13.4.")
        yield "IPAddressPool", name, pool
        for each in advertisements or [{}]:
            _require_communities([aliases.get(text, text) for text in each.get("communities", ())])
            yield _ADVERTISEMENTS[protocol], None, {"ipAddressPools": [name], **each}
    for each in top.get("peers", ()):
        peer = _renamed(each, _PEER, "my-asn", "peer-asn", "peer-address")
        yield "BGPPeer", None, peer | {"holdTime": peer.get("holdTime", "90s")}
    if aliases:
        _require_communities(list(aliases.values()))
        named = [{"name": name, "value": value} for name, value in aliases.items()]
        yield "Community", "communities", {"communities": named}


def _require_communities(values: list[Json]) -> None:
    if not all(isinstance(each, str) and _COMMUNITY.fullmatch(each) for each in values):
        raise _UnconvertibleError("A community is neither NUMBER:NUMBER nor an alias for one.")


def _objects(
    resources: Iterator[tuple[str, str | None, Json]], namespace: str | None
) -> Iterator[Json]:
    """Named as MetalLB's converter names them, so that running it too makes no duplicates."""
    counts: Counter[str] = Counter()
    for kind, name, spec in resources:
        counts[kind] += 1
        stem = "peer" if kind == "BGPPeer" else kind.lower()
        metadata = {"name": name or f"{stem}{counts[kind]}"}
        yield {
            "apiVersion": "metallb.io/v1beta2" if kind == "BGPPeer" else "metallb.io/v1beta1",
            "kind": kind,
            "metadata": metadata | ({"namespace": namespace} if namespace else {}),
            "spec": spec,
        }
