"""Ask a cluster what runs on it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from compat.catalog import Catalog
from compat.images import image_version, is_image_of
from compat.records import replace
from compat.versions import Version, maybe_version
from migrations.kubernetes.helm_release import HelmRelease, ReleaseError, release_in
from migrations.kubernetes.pods import LONG_RUNNING_KINDS, containers_of
from migrations.packaged.recognise import has_etcd_role
from migrations.subjects import Field
from planner.live.address import addressed
from planner.live.kubectl import Kubectl, ReadError
from planner.model.live import NODES, WHOLE_CLUSTER, Gap, Live, LiveInstall, LiveNode
from planner.on_progress import OnProgress

T = TypeVar("T")

# A release's record can be a megabyte.
_PAGE, _PAGE_OF_RELEASES = 250, 50
_POD_COUNTS = {
    "Deployment": ("replicas", "updatedReplicas", "readyReplicas"),
    "StatefulSet": ("replicas", "updatedReplicas", "readyReplicas"),
    "DaemonSet": ("updatedNumberScheduled", "numberReady"),
}
# On a cluster that Rancher only manages, its agent has its version.
_RANCHER_IMAGES = ("rancher/rancher", "rancher/rancher-agent")


def read_cluster(kubectl: Kubectl, catalog: Catalog, on_progress: OnProgress) -> Live:
    gaps: list[Gap] = []
    context = kubectl.context  # as it was typed: the current one's name can be a server's

    def read(what: str, items: Callable[[], Iterator[T]]) -> list[T]:
        """What arrives before a failure is kept."""
        found: list[T] = []
        on_progress(f"Reading {what}")
        try:
            found.extend(items())
        except ReadError as error:
            gaps.append(Gap(what, str(error)))
        return found

    def unreachable(error: ReadError) -> Live:
        return Live(context=context, gaps=(Gap(WHOLE_CLUSTER, str(error)),))

    try:
        kubectl = addressed(kubectl)
    except ReadError as error:
        return unreachable(error)
    try:
        server = kubectl.get("/version")["gitVersion"].text
    except ReadError as error:
        if not error.is_denied:  # every other read would fail too, each in its own time
            return unreachable(error)
        server = None
        gaps.append(Gap("the server's version", str(error)))
    nodes = read(NODES, lambda: _nodes(kubectl))
    installs = read("Rancher's version", lambda: _rancher(kubectl))
    for kind in LONG_RUNNING_KINDS:
        installs += read(f"the {kind}s", partial(_by_image, kubectl, kind, catalog))
    releases = read("the Helm releases", lambda: _releases(kubectl, catalog, gaps))
    by_chart = [each for release in releases for each in _by_chart(release, catalog)]
    distinct: dict[tuple[str, str | None], LiveInstall] = {}
    for each in (*installs, *by_chart):  # an image says what runs, and a chart only what was meant
        where = None if each.component == "rancher" else each.namespace
        first = distinct.setdefault((each.component, where), each)
        if not each.is_rolled_out or (each in installs and each.version != first.version):
            distinct[each.component, where] = replace(first, is_rolled_out=False)
    return Live(
        context=context,
        server=server,
        nodes=tuple(nodes),
        installs=tuple(distinct.values()),
        releases=tuple(releases),
        gaps=tuple(gaps),
    )


def _nodes(kubectl: Kubectl) -> Iterator[LiveNode]:
    for node in kubectl.items("/api/v1/nodes", _PAGE):
        info = node["status"]["nodeInfo"]
        keys = ("kubeletVersion", "containerRuntimeVersion", "operatingSystem", "osImage")
        kubelet, runtime, os, os_image = (info[key].text for key in keys)
        name = node["metadata"]["name"].text
        yield LiveNode(name, kubelet, runtime, os, os_image, has_etcd_role(node["metadata"]))


def _rancher(kubectl: Kubectl) -> Iterator[LiveInstall]:
    try:
        setting = kubectl.get("/apis/management.cattle.io/v3/settings/server-version")
    except ReadError as error:
        if error.is_absent:
            return
        raise
    if running := maybe_version(setting["value"].text):
        yield LiveInstall("rancher", running.text, None, "the setting server-version")


def _by_image(kubectl: Kubectl, kind: str, catalog: Catalog) -> Iterator[LiveInstall]:
    for workload in kubectl.items(f"/apis/apps/v1/{kind.lower()}s", _PAGE):
        metadata = workload["metadata"]
        for container in containers_of(workload["spec"]["template"]):
            image = container["image"].text
            for component, running in _versions_in(image, catalog):
                source = f"{kind}/{metadata['name'].text}, which runs {image}"
                namespace, is_done = metadata["namespace"].text, _is_rolled_out(kind, workload)
                yield LiveInstall(component, running.text, namespace, source, is_done)


def _is_rolled_out(kind: str, workload: Field) -> bool:
    def count(field: Field) -> int:
        return field.value if type(field.value) is int else 0

    status = workload["status"]
    wanted = (
        status["desiredNumberScheduled"] if kind == "DaemonSet" else workload["spec"]["replicas"]
    )
    is_seen = count(status["observedGeneration"]) >= count(workload["metadata"]["generation"])
    return is_seen and all(count(status[key]) == count(wanted) for key in _POD_COUNTS[kind])


def _versions_in(image: str, catalog: Catalog) -> Iterator[tuple[str, Version]]:
    running = image_version(image)
    if running and is_image_of(image, _RANCHER_IMAGES):
        yield "rancher", running
    for addon in catalog.addons.values() if running else ():
        if running and is_image_of(image, addon.images):
            found = addon.lines_by_tag.get(running.line.text) if addon.lines_by_tag else running
            yield from [(addon.name, found)] if found else []


def _releases(kubectl: Kubectl, catalog: Catalog, gaps: list[Gap]) -> Iterator[HelmRelease]:
    selector = "owner=helm,status=deployed"
    for secret in kubectl.items("/api/v1/secrets", _PAGE_OF_RELEASES, labelSelector=selector):
        try:
            release = release_in(secret)
        except ReleaseError as error:
            name = "/".join(secret["metadata"][key].text for key in ("namespace", "name"))
            gaps.append(Gap(f"the Helm release in {name}", str(error)))
            continue
        if release:
            apis = ((each, catalog.api(each.api_version, each.kind)) for each in release.objects)
            doomed = tuple(each for each, api in apis if api and api.removed)
            yield replace(release, objects=doomed)


def _by_chart(release: HelmRelease, catalog: Catalog) -> Iterator[LiveInstall]:
    """A record names no repository, so a namesake counts only if the catalog has its version."""
    for addon in catalog.addons.values():
        is_its = any(chart.name == release.chart for chart in addon.charts)
        text = release.chart_version if addon.is_rancher_chart else release.app_version
        running = maybe_version(text)
        if is_its and running and addon.release(running) and not release.chart.endswith("-crd"):
            source = f"the Helm release {release.name}"
            yield LiveInstall(addon.name, running.text, release.namespace, source)
