"""The little that is kept of a cluster's answers. It goes into the plan, so it holds no values."""

from msgspec import Struct

from migrations.kubernetes.helm_release import HelmRelease

WHOLE_CLUSTER, NODES = "the cluster", "the nodes"
"""Of a Gap. Without these, nothing shows which Kubernetes runs."""


class LiveNode(Struct, frozen=True):
    name: str
    kubelet: str
    runtime: str
    os: str = ""
    os_image: str = ""
    has_etcd_role: bool = False


class LiveInstall(Struct, frozen=True):
    component: str
    version: str
    namespace: str | None
    source: str
    """What in the cluster shows it."""
    is_rolled_out: bool = True
    """False while one of its workloads has pods that are old or not ready."""


class Gap(Struct, frozen=True):
    what: str
    cause: str


class Live(Struct, frozen=True, kw_only=True):
    context: str | None = None
    server: str | None = None
    nodes: tuple[LiveNode, ...] = ()
    installs: tuple[LiveInstall, ...] = ()
    releases: tuple[HelmRelease, ...] = ()
    """The deployed ones, each with only those of its objects whose API some Kubernetes removes."""
    gaps: tuple[Gap, ...] = ()
