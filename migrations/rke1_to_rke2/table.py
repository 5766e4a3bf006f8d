"""The keys that the mapping's table covers."""

import re
from ipaddress import ip_address, ip_network

from migrations.documents.values import Json
from migrations.kubernetes.pods import CONTROL_PLANE_ROLE, RKE1_ROLE
from migrations.rke1_to_rke2.account import is_blank, is_set
from migrations.rke1_to_rke2.blueprint import Blueprint
from migrations.subjects import Field

_MAPS_OF_TEXT = ("config", "extraArgs", "nodeSelector")
_RESPELT = {
    RKE1_ROLE: CONTROL_PLANE_ROLE,
    # RKE reads Kubernetes' own types with their keys in lower case, or in its own style.
    "tolerationseconds": "tolerationSeconds",
    "toleration_seconds": "tolerationSeconds",
    "maxunavailable": "maxUnavailable",
    "max_unavailable": "maxUnavailable",
    "maxsurge": "maxSurge",
    "max_surge": "maxSurge",
}


def translate_settings(new: Blueprint) -> None:
    for key, setting in new.mapping.settings.items():
        field = new.config[key]
        if not (value := field.words() if setting.is_list else field.text):
            continue
        if value == setting.default == new.settings.get(setting.key, value):
            detail = f"It is RKE2's default too, and is written out as {setting.key}."
            new.account.enter(field, "default", detail)
        new.set(setting.key, value, field)
    for key, where in new.mapping.flags.items():
        if is_set(field := new.config[key]):
            component, name = where.split()
            new.flag(component, name, field.text, field)
    _check_addresses(new)


def _check_addresses(new: Blueprint) -> None:
    ranges = str(new.settings.get("service-cidr", "10.43.0.0/16")).split(",")
    if ranges[1:]:
        message = "The cluster is dual-stack, and the files give each node one address."
        new.account.remark(None, "warning", message, "Add the second address to each node-ip.")
    try:
        dns = ip_address(new.settings["cluster-dns"])
        is_outside = all(dns not in ip_network(each.strip(), strict=False) for each in ranges)
    except (KeyError, ValueError):
        return
    if is_outside:
        del new.settings["cluster-dns"]
        field = new.config["services.kubelet.cluster_dns_server"]
        new.account.entries.pop(field.path, None)
        why = "RKE2 needs this address to be inside service-cidr, and it is not."
        new.account.leave(field, why, "Let RKE2 choose, or set cluster-dns inside that range.")


def translate_values(new: Blueprint) -> None:
    for chart, values in sorted(
        new.mapping.charts.items(), key=lambda row: row[0] not in new.charts
    ):
        for key, path in values.items():
            if not is_set(field := new.config[key]):
                continue
            if chart in new.charts:
                value = new.placeholders.hidden(_value(field, path), chart, new.origin(field))
                new.value(chart, path, value, field)
            else:
                new.account.enter(field, "obsolete", f"The cluster does not run {chart}.")


def _value(field: Field, path: str) -> Json:
    if path.rpartition(".")[2] in _MAPS_OF_TEXT:
        return _respelt({entry.key: entry.text for entry in field.entries()})
    is_number = re.fullmatch(r"\d{1,9}", field.text, re.ASCII)  # network.options holds only text
    return int(field.text) if is_number else _respelt(field.value)


def _respelt(value: Json) -> Json:
    if isinstance(value, dict):
        return {_RESPELT.get(key, key): _respelt(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_respelt(each) for each in value]
    return CONTROL_PLANE_ROLE if value == RKE1_ROLE else value


def explain_the_rest(new: Blueprint) -> None:
    for key, value in new.mapping.defaults.items():
        if new.config[key].text == value:
            new.account.enter(new.config[key], "default", "RKE2 does the same.")
    for reason in new.mapping.without_counterpart:
        if reason.unless_provisioned and new.rancher_cluster:
            continue
        for field in (field for name in reason.names for field in _fields(new, name)):
            if reason.remedy is None:
                new.account.enter(field, "obsolete", reason.why)
            elif not is_blank(field.value):
                new.account.leave(field, reason.why, reason.remedy, reason.severity)


def _fields(new: Blueprint, name: str) -> list[Field]:
    head, star, key = name.partition(".*.")
    if not star:
        return [new.config[name]]
    return [new.config.within(item, key) for item in new.config[head].items()]
