"""Read a minor's page of release notes, which has the same tables for RKE2 and K3s."""

import datetime
import re
from collections.abc import Iterator

from compat.bundles import Contents
from compat.versions import Packaged, Version, version

_NUMBERS = r"\d{1,3}\.\d{1,3}\.\d{1,3}"
NAMES: dict[Packaged, str] = {
    "rke2": rf"v{_NUMBERS}\+rke2r\d{{1,3}}",
    "k3s": rf"v{_NUMBERS}\+k3s\d{{1,3}}",
}
PROGRAMS = frozenset(
    [
        "calico",
        "canal-calico",
        "cilium",
        "containerd",
        "coredns",
        "etcd",
        "flannel",
        "helm-controller",
        "ingress-nginx",
        "local-path-provisioner",
        "metrics-server",
        "runc",
        "traefik",
    ]
)
CHARTS = frozenset(
    [
        "rke2-calico",
        "rke2-cilium",
        "rke2-coredns",
        "rke2-flannel",
        "rke2-ingress-nginx",
        "rke2-metrics-server",
        "rke2-traefik",
        "traefik",
    ]
)
"""Those that are an upstream chart, repackaged."""
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_FIRST_NGINX_CHART = version("3.0")


def contents(page: str, name: Packaged) -> dict[Version, Contents]:
    """By each release in the page's table."""
    found, columns, charts = {}, [], _charts(page, name)
    for line in page.splitlines():
        cells = [cell.strip() for cell in line.split("|")[1:]]
        if cells[:1] == ["Version"]:
            columns = [cell.lower() for cell in cells]
        elif cells and (match := re.match(rf"\[({NAMES[name]})", cells[0])):
            row, release = dict(zip(columns, cells, strict=False)), version(match[1])
            day = _date(row.get("release date", ""))
            found[release] = Contents(day, dict(_programs(row)), charts.get(release, {}))
    return found


def paid(page: str, name: Packaged) -> list[Version]:
    found = re.findall(rf"(?i)({NAMES[name]})`? is a Prime.only release", page)
    if re.search(r"(?im)^\\?\*\s*Prime.only", page):
        found += re.findall(rf"(?m)^\|\s*\[({NAMES[name]})\\?\*\]", page)
    return [version(each) for each in found]


def upstream_chart(text: str) -> Version | None:
    """Rancher adds two digits to the patch number: 4.14.508 is 4.14.5. `+up` spells it out."""
    match = re.match(r"v?(\d{1,3}\.\d{1,3})\.(\d{1,5})\b", text.rpartition("+up")[2])
    return version(f"{match[1]}.{int(match[2][:-2] or match[2])}") if match else None


def _programs(row: dict[str, str]) -> Iterator[tuple[str, Version]]:
    for column, cell in row.items():
        for label, numbers in re.findall(rf"\[(?:(\w+) )?v?({_NUMBERS})", cell):
            name = column
            if column.startswith("canal"):
                name = {"Flannel": "flannel", "Calico": "canal-calico"}.get(label, "")
            # Old pages give the version of ingress-nginx's chart in place of the controller's.
            is_chart = name == "ingress-nginx" and version(numbers) >= _FIRST_NGINX_CHART
            if name in PROGRAMS and not is_chart:
                yield name, version(numbers)


def _charts(page: str, name: Packaged) -> dict[Version, dict[str, Version]]:
    found = {}
    sections = re.split(rf"(?m)^## Release \[({NAMES[name]})", page)[1:]
    for release, text in zip(sections[::2], sections[1::2], strict=True):
        rows = re.findall(r"(?m)^\| (rke2-[\w-]+) \| \[([^\]]+)\]", text)
        charts = {chart: upstream_chart(at) for chart, at in rows if chart in CHARTS}
        found[version(release)] = {chart: at for chart, at in charts.items() if at}
    return found


def _date(text: str) -> datetime.date | None:
    """As in `Aug 04 2026`. strptime would read the month in the user's language."""
    try:
        month, day, year = text.split()
        return datetime.date(int(year), _MONTHS.index(month[:3].lower()) + 1, int(day))
    except (ValueError, OverflowError):
        return None
