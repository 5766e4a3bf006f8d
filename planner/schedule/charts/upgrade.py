"""One release going from one version of its chart to another, with both charts at hand."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from compat.versions import Version
from migrations.chart_pin import ChartPin
from migrations.chart_values import ValuesLayer
from planner.charts.compare import ValuesVerdict
from planner.charts.objects.verdict import ObjectsVerdict
from planner.charts.render import ReleaseInput
from planner.charts.secret_text import SecretText
from planner.charts.store import StoredChart
from planner.cluster.addons.installed import InstalledAddon, number
from planner.repository.deployers import BY_NAME


class ChartUpgrade(Struct, frozen=True, dict=True):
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
    objects: ObjectsVerdict | None = None
    """None if either chart does not render."""
    earlier_values: Sequence[ValuesLayer] = ()
    """Where `before` comes from, if the pin no longer has that."""
    is_edit: bool = False
    """The chart's version stays, and a branch changes the release."""

    @cached_property
    def secret(self) -> SecretText:
        return SecretText([*self.earlier_values, *self.pin.values], (self.old, self.new))

    @property
    def title(self) -> str:
        title = title_of(self.new)
        return f"With this branch, t{title[1:]}" if self.is_edit else title

    @property
    def topic(self) -> str:
        return f"{self.installed.id} {self.new.about.version}"

    @property
    def by_helm(self) -> bool:
        """False where the deployer applies the rendered objects itself."""
        return not self.pin.deployer or BY_NAME[self.pin.deployer].makes_helm_releases


def title_of(chart: StoredChart) -> str:
    """To start a sentence with."""
    return f"The chart {chart.name} {number(chart.about.version)}"
