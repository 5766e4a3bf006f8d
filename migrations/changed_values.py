"""Whether an entry of field-changes.yaml applies to a value."""

import re
from ipaddress import IPv6Address, ip_interface

from compat.field_changes import VersionedChange
from migrations.rule import Context
from migrations.wording import is_placeholder

_FILLED_IN = re.compile(r"\{\{.*?\}\}|\$\{.*?\}|\$\(.*?\)")


def matches(pattern: str, text: str) -> bool:
    return bool(re.fullmatch(pattern, text, re.ASCII | re.DOTALL))


def is_affected(change: VersionedChange, text: str) -> bool:
    """A value that another tool fills in is assumed to be valid."""
    if change.matching is not None and not matches(change.matching, _FILLED_IN.sub("x", text)):
        return False
    return change.valid is None or not (matches(change.valid, text) or is_placeholder(text))


def is_ambiguous_address(text: str) -> bool:
    """False for text that is not an address at all, since no version ever accepted that."""
    text = text.strip()
    plain = re.sub(r"(?<![\da-fA-F])0+(?=\d+(\.|/|$))", "", text) if "." in text else text
    try:
        address = ip_interface(plain)
    except ValueError:
        return False
    is_mapped = isinstance(address.ip, IPv6Address) and address.ip.ipv4_mapped is not None
    return plain != text or is_mapped or address.ip != address.network.network_address


def is_gated_off(change: VersionedChange, context: Context) -> bool:
    if not change.unless_gate:
        return False
    gates = (each for each in context.arguments() if each.flag == "feature-gates")
    words = (word for each in gates for text in each.texts for word in text.split(","))
    return any(word.replace(" ", "").lower() == change.unless_gate.lower() for word in words)
