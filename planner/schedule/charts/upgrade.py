"""One release going from one version of its chart to another, with both charts at hand."""

from msgspec import Struct

from compat.versions import Version
from migrations.chart_pin import ChartPin
from planner.charts.compare import ValuesVerdict
from planner.charts.render import ReleaseInput
from planner.charts.store import StoredChart
from planner.cluster.addons.installed import InstalledAddon, number


class ChartUpgrade(Struct, frozen=True):
    step: int | None
    installed: InstalledAddon
    pin: ChartPin
    old: StoredChart
    new: StoredChart
    kubernetes: Version
    before: ReleaseInput
    """With the values as the step finds them."""
    after: ReleaseInput
    """With the step's patches."""
    verdict: ValuesVerdict

    @property
    def title(self) -> str:
        """To start a sentence with."""
        return f"The chart {self.new.name} {number(self.new.about.version)}"
