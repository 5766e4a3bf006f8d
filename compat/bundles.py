"""What a release of RKE2 or K3s bundles, and the keys of config.yaml that turn each part on."""

import datetime

from compat.decoding import Record
from compat.versions import Version


class Contents(Record, frozen=True):
    """Of one release. What is missing is not known."""

    date: datetime.date | None = None
    bundled: dict[str, Version] = {}
    """Each program's upstream version. All are shipped, whether or not they run."""
    charts: dict[str, Version] = {}
    """By the name that a HelmChartConfig uses, the version of the upstream chart."""

    def with_later(self, later: "Contents") -> "Contents":
        bundled, charts = self.bundled | later.bundled, self.charts | later.charts
        return Contents(
            later.date or self.date, dict(sorted(bundled.items())), dict(sorted(charts.items()))
        )


class BundledPart(Record, frozen=True):
    """Something that runs unless the configuration says otherwise."""

    name: str
    """As a plan calls it."""
    listed_as: str = ""
    """Its name among a release's contents, if that is another."""
    chart: str = ""
    disabled_as: str = ""
    """Its name under `disable`, if that is not its chart's."""
    off_with: dict[str, str] = {}
    """Keys that turn it off for the cluster, each with the value that does."""
    off_on_node_with: tuple[str, ...] = ()
    """Keys that turn it off on the node that sets them."""
    chosen_by: tuple[str, str] | None = None
    """The key and the value without which it does not run."""
    replaced_by: tuple[str, ...] = ()
    """The add-ons that a cluster installs in its place."""

    @property
    def key(self) -> str:
        return self.listed_as or self.name


class DefaultChoice(Record, frozen=True):
    """What a key that chooses among parts means where it is not set."""

    value: str
    later: str = ""
    """From the minor `since`, the value for a cluster that does not run the first already."""
    since: Version | None = None


class Bundle(Record, frozen=True):
    parts: tuple[BundledPart, ...] = ()
    defaults: dict[str, DefaultChoice] = {}
    sources: tuple[str, ...] = ()
