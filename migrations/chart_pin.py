"""One release of a Helm chart, whichever deployer installs it."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from migrations.chart_values import ValuesLayer
from migrations.spots import Spot
from migrations.subjects import Subject
from migrations.value_reads import ValueRead
from migrations.wording import is_placeholder

BUNDLED_NAMESPACE = "kube-system"
"""Where K3s and RKE2 keep the HelmCharts of what they bundle."""


class ChartSource(Struct, frozen=True):
    name: str
    repository: str = ""
    """Its URL without credentials or, if there is none, its name in the files."""
    directory: str | None = None
    """For a chart of this repository."""
    is_archive: bool = False
    """The files give the address of NAME-VERSION.tgz, and `repository` is its directory."""

    @property
    def publishers(self) -> set[str]:
        """Words that can identify the publisher: the host's parts and the first path segment."""
        host, _, path = self.repository.rpartition("://")[2].partition("/")
        if "." not in host:
            return {host, *re.split("[-_@]", host)}
        return {*host.split("."), path.partition("/")[0]}


class Caveat(Struct, frozen=True):
    """Something in the files that affects a change of version."""

    at: Spot
    cause: str
    remedy: str
    kind: Literal["obstacle", "automation", "suspension", "clusters", "values", "variable"] = (
        "obstacle"
    )


class Written(Struct, frozen=True):
    """A value as the cluster gets it, and the place that decides it."""

    text: str
    at: Spot
    obstacles: tuple[Caveat, ...] = ()
    """Why an edit of that place would not be enough."""
    is_certain: bool = True
    """False where something that was not followed may put another value in its place."""
    warnings: tuple[Caveat, ...] = ()


class ChartPin(Struct, frozen=True, eq=False):
    declared: Spot
    chart: ChartSource
    version: Written | None
    """It may be in another object, or in an overlay's patch. None for a local chart."""
    release: str
    namespace: str | None
    values: Sequence[ValuesLayer] = ()
    """In Helm's order: the last one wins."""
    has_defaults: bool = True
    """False where the first layers stand in for the chart's own values.yaml."""
    post_renderers: Sequence[Spot] = ()
    """Where Kustomize patches and images for the chart's output are listed."""
    warnings: Sequence[Caveat] = ()
    consumers: Sequence[str] = ()
    """The overlays or the groups of clusters that get this release, where it has any."""
    is_asked_for: bool = True
    """False for the release of an overlay that lies outside the paths."""
    is_bundled: bool = False
    """The distribution installs it, and the files only give it values."""
    is_subchart: bool = False
    deployer: str = ""
    holder: Subject | None = None
    """The object that declares it, as its build leaves it."""
    helm_name: str | None = None
    """The name that Helm gets, where that is not `release`. Empty if the files do not show it."""
    read_above: Sequence[ValueRead] = ()
    """What an umbrella chart reads of these values itself."""
    possible_values: Sequence[ValuesLayer] = ()
    """Files that have values under this dependency's name, and that nothing is seen to pass."""

    @property
    def real_release(self) -> str:
        return self.release if self.helm_name is None else self.helm_name

    @property
    def bundled_chart(self) -> str | None:
        """The name of the bundled chart that gets these values, if the release has that chart."""
        is_there = self.namespace in (None, BUNDLED_NAMESPACE) or is_placeholder(
            self.namespace or ""
        )
        return self.release if self.is_bundled and self.is_asked_for and is_there else None
