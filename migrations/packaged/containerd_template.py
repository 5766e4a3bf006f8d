"""What an upgrade means for a template from which RKE2 or K3s writes containerd's config."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from compat.hazards import Severity
from compat.versions import Version, version

NAME = re.compile(r"(?:^|/)config(-v3)?\.toml\.tmpl(?:\.j2)?$")
_IS_CONTAINERDS = re.compile(r'containerd|\[plugins\.cri\b|template\s+"base"')
_FILLED_IN = re.compile(r'\{\{(?:[^}]*[\s(])?-?(?:\.[A-Z]|template\s+"base")')
_RELEASE_DIRECTORY = re.compile(
    r"""^\s*([\w-]+)\s*=.*/data/(?:[0-9a-f]{16,}|v\d[\d.]+-rke2r\d+-[0-9a-f]+)[/"']"""
)
_OLD_SHIM = re.compile(r"runtime_type\s*=\s*.(io\.containerd\.(?:runc\.v1|runtime\.v1\.linux))\b")
_WITH_V3 = version("2.0")
_USE_BASE = (
    'Start the template with {{ template "base" . }} and keep only your own sections, or take the '
    "release's own template and keep its variables."
)


class Fault(NamedTuple):
    topic: str
    severity: Severity
    message: str
    remedy: str
    line: int | None = None


def faults(
    file: str, text: str, has_v3_beside: bool, title: str, old: Version, new: Version
) -> Iterator[Fault]:
    """`old` and `new` are containerd's versions, and `title` is the distribution's."""
    is_v3, brings_2 = "config-v3" in file.rpartition("/")[2], old < _WITH_V3 <= new
    if not _IS_CONTAINERDS.search(f"{file}\n{text}") or (is_v3 and new < _WITH_V3):
        return
    if not is_v3 and has_v3_beside and new >= _WITH_V3:
        if brings_2:
            yield Fault(
                "replaced",
                "note",
                f"With containerd {new}, {title} renders config-v3.toml.tmpl and not this file.",
                "Check that config-v3.toml.tmpl has the same settings.",
            )
        return
    lines = [(n, e) for n, e in enumerate(text.splitlines(), 1) if not e.lstrip().startswith("#")]
    pinned = [(n, match[1]) for n, line in lines if (match := _RELEASE_DIRECTORY.search(line))]
    for number, key in pinned:
        yield Fault(
            key,
            "blocker",
            f"{key} names the directory of one {title} release. Each release has its own, so after "
            "an upgrade containerd still looks in the old one, and pods can fail to start.",
            f"Write {{{{ .NodeConfig.AgentConfig.CNIBinDir }}}} in its place. {_USE_BASE}"
            if key == "bin_dir"
            else _USE_BASE,
            number,
        )
    if not pinned and not _FILLED_IN.search(text):
        yield Fault(
            "frozen",
            "warning",
            f"This template has no variables, so it replaces all of the containerd config that "
            f"{title} would write. The nodes miss what a new release changes there.",
            _USE_BASE,
        )
    for number, line in lines if new >= _WITH_V3 else ():
        if shim := _OLD_SHIM.search(line):
            message = f"containerd {new} no longer has the runtime {shim[1]}."
            yield Fault(shim[1], "blocker", message, "Use io.containerd.runc.v2.", number)
    if brings_2 and not is_v3:
        yield Fault(
            "legacy",
            "note",
            f"containerd {new} prefers version 3 of its config. {title} still renders this "
            "template, in the old format, as long as there is no config-v3.toml.tmpl.",
            "After the upgrade, port it to config-v3.toml.tmpl. One file cannot mix the formats.",
        )
