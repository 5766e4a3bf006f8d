"""An add-on, Rancher or kind, as a rule sees it at one step."""

from collections.abc import Sequence

from msgspec import Struct

from compat.versions import Version, version
from migrations.chart_pin import ChartPin
from migrations.spots import Spot
from migrations.subjects import Field, Subject


class ChartMove(Struct, frozen=True):
    previous: Version
    version: Version


class Deployed(Struct, frozen=True):
    component: str
    version: Version
    """The program's own version once the step is done. For Rancher's charts, the chart's."""
    previous: Version
    """The same before the step."""
    containers: Sequence[Spot] = ()
    """Where a vendored manifest runs it. Its image is the new one only if a patch moves it."""
    releases: Sequence[ChartPin] = ()
    """Where a chart installs it."""
    is_bundled: bool = False
    """RKE, RKE2 or K3s deploys it."""
    hazards: Sequence[str] = ()
    """The ids of the hazards that certainly apply if the route leaves it on this release."""
    others: Sequence[Version] = ()
    """In its own step, the versions of the other installs of the same component.

    For a bundled one, those that an image tag in its values holds it at.
    """
    last: Version | None = None
    """The version at which a plan leaves it."""
    chart: ChartMove | None = None
    """The versions of the chart with which RKE2 or K3s installs it."""

    @property
    def moves(self) -> bool:
        chart = self.chart
        return self.previous != self.version or bool(chart and chart.previous != chart.version)

    def reaches(self, release: str) -> bool:
        return self.version >= version(release)

    def crosses(self, release: str) -> bool:
        return self.previous < version(release) <= self.version

    def containers_in(self, subject: Subject) -> list[Field]:
        return [spot.within(subject) for spot in self.containers if spot.address == subject.address]
