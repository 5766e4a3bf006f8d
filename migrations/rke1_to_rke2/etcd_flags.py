"""etcd's flags and variables, as keys of the config file that RKE2 starts it with.

RKE2 guesses each value's type from its text. etcd exits on a wrong type, and ignores a key that it
does not know. With a config file, it ignores its ETCD_* variables as well.
"""

import re
from decimal import Decimal

from compat.rke2_mapping import EtcdType
from migrations.booleans import BOOLEANS
from migrations.rke1_to_rke2.blueprint import Blueprint
from migrations.subjects import Field

_NANOSECONDS = {"ns": 1, "us": 10**3, "µs": 10**3, "ms": 10**6, "s": 10**9}
_NANOSECONDS |= {"m": 60 * 10**9, "h": 3600 * 10**9}
_PART = re.compile(r"(\d{1,18}(?:\.\d{1,9})?)(ns|us|µs|ms|s|m|h)", re.ASCII)
_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")
_NO_TEXT = re.compile(r"[+-]?\d+|true|false|null|~|[\[#-].*", re.IGNORECASE | re.DOTALL)
"""What RKE2 would take for a number, a switch or a list."""
_MODE, _RETENTION = "auto-compaction-mode", "auto-compaction-retention"
_READ_DIRECTLY = "ETCD_UNSUPPORTED_ARCH"


def flag_of_variable(name: str) -> str | None:
    """None for a variable that has no matching flag, and so still takes effect."""
    if name == _READ_DIRECTLY or not re.fullmatch("ETCD_[A-Z0-9_]+", name):
        return None
    return name.removeprefix("ETCD_").lower().replace("_", "-")


def translate_etcd_flag(new: Blueprint, name: str, texts: list[str], field: Field) -> None:
    account, flags = new.account, new.flags["etcd"]
    kind = new.mapping.etcd.type_of(name, new.release)
    if name in flags:
        account.enter(field, "obsolete", f"Another key sets {name}.")
    elif not any(texts):
        account.enter(field, "default", "It is empty.")
    elif kind is None:
        account.leave(
            field,
            f"RKE2 starts etcd with a config file, and {name} is not a known key of that file in "
            f"{new.release}. etcd ignores a key that it does not know.",
            "If etcd's config file has such a key, add it to etcd-arg.",
        )
    elif (value := _as_rke2_takes_it(kind, texts)) is None:
        account.leave(
            field,
            f"RKE2 would not pass this value of {name} on as {_NAMES[kind]}, and etcd would exit.",
            "Correct the value, and run this again.",
        )
    elif name == "cipher-suites" and "_ECDSA_" not in value:
        # https://github.com/rancher/rke2/issues/7316
        account.leave(
            field,
            "RKE2's certificates have ECDSA keys, which none of these cipher suites can use.",
            "Add their TLS_ECDHE_ECDSA_ counterparts to the list, and run this again.",
        )
    else:
        flags[name] = [new.placeholders.hidden(value, "etcd", new.origin(field.parent), name)]
        account.translated(field, f"config.yaml: etcd-arg {name}")


def finish_compaction(new: Blueprint) -> None:
    """Runs after all flags, since the mode decides the unit of a bare number."""
    flags = new.flags["etcd"]
    if _RETENTION not in flags:
        return
    # The flag has this default, and the config file has none before etcd 3.6.
    (mode,) = flags.setdefault(_MODE, ["periodic"])
    if _NUMBER.fullmatch(count := flags[_RETENTION][0]):
        # etcd wants text here. It keeps a count of revisions as that many nanoseconds.
        flags[_RETENTION] = [count + ("ns" if mode == "revision" else "h")]


_NAMES: dict[EtcdType, str] = {
    "number": "a whole number",
    "switch": "true or false",
    "duration": "a duration",
    "retention": "a number or a duration",
    "list": "a list",
    "text": "text",
}


def _as_rke2_takes_it(kind: EtcdType, texts: list[str]) -> str | None:
    text = texts[-1]
    is_duration = text == "0" or bool(text and not _PART.sub("", text))
    match kind:
        case "number":
            return text if _NUMBER.fullmatch(text) else None
        case "switch":
            return BOOLEANS.get(text.lower())
        case "duration":  # the file takes only nanoseconds
            parts = (Decimal(count) * _NANOSECONDS[unit] for count, unit in _PART.findall(text))
            return _as_rke2_takes_it("number", [str(int(sum(parts)))]) if is_duration else None
        case "retention":
            return text if is_duration or _NUMBER.fullmatch(text) else None
        case "list":
            items = [item.strip() for item in text.split(",")]
            is_plain = all(re.fullmatch(r"[A-Za-z/][\w./-]*", item) for item in items)
            return f"[{','.join(items)}]" if is_plain else None
        case "text":
            return None if not text or _NO_TEXT.fullmatch(text) else text
