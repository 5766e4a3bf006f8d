"""What an index or a Chart.yaml says of one version of a chart."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from compat.versions import Version, maybe_version, version
from migrations.documents.values import Json

PASS_A_COPY = "Pass a copy of the chart with --charts DIR."


class ChartUnavailableError(Exception):
    def __init__(self, reason: str, remedy: str) -> None:
        """Both are whole sentences."""
        super().__init__(reason, remedy)
        self.reason, self.remedy = reason, remedy


class ChartVersion(Struct, frozen=True):
    version: Version
    app: Version | None = None
    kube_version: str = ""
    """Its constraint, as Chart.yaml writes it."""
    is_deprecated: bool = False
    text: str = ""
    """The version as its publisher writes it, with or without a `v`."""


class ChartEntry(Struct, frozen=True, omit_defaults=True):
    """The same as plain text, which is how the cache keeps it."""

    text: str
    app: str = ""
    kube_version: str = ""
    is_deprecated: bool = False
    checksum: str = ""
    """What the index gives for the archive. It changes if the version is published again."""

    @property
    def about(self) -> ChartVersion | None:
        """None if its version cannot be read."""
        at, app = chart_version(self.text), maybe_version(self.app)
        if not at:
            return None
        return ChartVersion(at, app, self.kube_version, self.is_deprecated, self.text)


def entry_of(metadata: Mapping[str, Json]) -> ChartEntry:
    return ChartEntry(
        text_in(metadata, "version"),
        text_in(metadata, "appVersion"),
        text_in(metadata, "kubeVersion"),
        text_in(metadata, "deprecated").lower() == "true",
        text_in(metadata, "digest"),
    )


def text_in(mapping: Mapping[str, Json], key: str) -> str:
    value = mapping.get(key)
    return "" if value is None or isinstance(value, dict | list) else str(value).strip()


def chart_version(text: str) -> Version | None:
    """Helm takes a chart's `1.2` for 1.2.0."""
    found = maybe_version(text)
    return version(f"{found}.0") if found and found.is_line else found


def as_listed(at: Version, listed: Iterable[Version]) -> Version:
    """Helm takes 1.2.3+up4 for 1.2.3, unless there is a plain 1.2.3."""
    alike = [each for each in listed if each.line == at.line and each.core == at.core]
    builds = [each for each in alike if "+" in each.text and "+" not in at.text]
    return next((each for each in alike if each == at), max(builds, default=at))


def spelled(at: Version) -> str:
    return at.text.removeprefix("v")
