"""What the hosts run, from saved `docker info` output and from Node objects."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from msgspec import Struct

from migrations.documents.yaml.parse import line_at
from migrations.subjects import Field, Subject
from planner.model.findings import Location
from planner.repository.source_file import Source
from planner.repository.version_evidence import VersionClaim, Weight, reported_version

HOW_TO_SUPPLY = "Save each host's `docker info` output to a file in the scanned paths."
HOW_TO_SUPPLY_NODES = "Save `kubectl get nodes -o yaml` to a file in the scanned paths."

# Each fact about the operating system, with its key in a Node's status.nodeInfo.
OS_FACTS = {"os": "operatingSystem", "os_image": "osImage"}

# Each fact, as `docker info` labels it in text and in JSON.
_DOCKER_INFO = {
    "docker": ("Server Version", "ServerVersion"),
    "cgroup_version": ("Cgroup Version", "CgroupVersion"),
    "storage_driver": ("Storage Driver", "Driver"),
    "backing_filesystem": ("Backing Filesystem", "Backing Filesystem"),
    "name": ("Name", "Name"),
}

_DOCKER_VERSION = re.compile(r'API version:|"MinAPIVersion"')
_DOCKER_SERVER = re.compile(
    r'^Server:.*\n(?:\s*Engine:\s*\n)?\s*Version:\s*(\S+)|"Name":\s*"Engine",\s*"Version":\s*"([^"]+)"',
    re.MULTILINE,
)


class Fact(Struct, frozen=True):
    value: str
    place: Location


class Host(Struct, frozen=True):
    name: str
    facts: Mapping[str, Fact] = {}

    @property
    def docker_series(self) -> str | None:
        """As RKE's lists write it: a node's `18.9.2` is in the series 18.09."""
        fact = self.facts.get("docker")
        match = re.match(r"v?(\d{1,9})\.(\d{1,9})", fact.value) if fact else None
        if not match:
            return None
        is_dated = 17 <= int(match[1]) <= 20
        return f"{match[1]}.{match[2].zfill(2 if is_dated else 1)}"


def hosts_in_docker_info(file: str, text: str) -> list[Host]:
    """One file can hold many, as a loop over the hosts writes it."""
    if not re.search(r'Storage Driver:|"Driver":', text):
        return _hosts_in_docker_version(file, text)
    # JSON has the version after the other facts, so there each object is a host.
    is_json = text.lstrip().startswith("{")
    starts = re.finditer(r"^\{" if is_json else r"^[ \t]*Server Version:", text, re.MULTILINE)
    bounds = [*(start.start() for start in starts), len(text)]
    found = []
    for number, (start, end) in enumerate(pairwise(bounds), start=1):
        facts = {}
        for name, (label, key) in _DOCKER_INFO.items():
            # Only the top level's Name is the host's: runtimes and registries have them too.
            pattern = rf'"{key}"[:,]\s*"([^"]+)"' if is_json else rf"^[ \t]*{label}:[ \t]*(\S+)"
            if name == "name" and is_json:
                pattern += r',\s*"Labels"'
            if match := re.compile(pattern, re.MULTILINE).search(text, start, end):
                facts[name] = Fact(
                    match[1], Location(file, line_at(text, match.start()), key=str(number))
                )
        if "docker" in facts:
            found.append(
                Host(facts["name"].value if "name" in facts else f"{file} ({number})", facts)
            )
    return found


def _hosts_in_docker_version(file: str, text: str) -> list[Host]:
    """`docker version` names no host, and has the client's version before the server's."""
    hosts: list[Host] = []
    for match in _DOCKER_SERVER.finditer(text) if _DOCKER_VERSION.search(text) else ():
        number = str(len(hosts) + 1)
        fact = Fact(match[1] or match[2], Location(file, line_at(text, match.end()), key=number))
        hosts.append(Host(f"{file} ({number})", {"docker": fact}))
    return hosts


def host_from_node(node: Subject, source: Source) -> Host | None:
    def fact(value: str, field: Field) -> Fact:
        line = source.line(node.address, field.path)
        return Fact(value, Location(source.file, line, node.label, key=node.name))

    info = node["status"]["nodeInfo"]
    runtime = info["containerRuntimeVersion"]
    if not runtime.text:
        return None
    name, _, release = runtime.text.partition("://")
    system = {each: fact(info[k].text, info[k]) for each, k in OS_FACTS.items() if info[k].text}
    return Host(node.name, {name: fact(release, runtime), **system})


def kubelet_claims(node: Subject, source: Source) -> Iterator[VersionClaim]:
    kubelet = node["status"]["nodeInfo"]["kubeletVersion"]
    if found := reported_version(kubelet.text):
        line = source.line(node.address, kubelet.path)
        yield VersionClaim(found, Weight.RUNNING, f"the kubelet of {node.name}", source.file, line)


def merged(hosts: list[Host]) -> list[Host]:
    """One entry for each name. Earlier facts win."""
    facts: dict[str, dict[str, Fact]] = {}
    for host in hosts:
        facts[host.name] = {**host.facts, **facts.get(host.name, {})}
    return [Host(name, known) for name, known in facts.items()]
