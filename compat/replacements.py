"""What becomes of an add-on's annotations and settings when another add-on takes its place."""

from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any, Literal

from compat.decoding import Record, decode
from compat.hazards import Severity, Sources
from compat.versions import Version, version

_DATA = Path(__file__).parent / "data/replacements"


class Loss(Record, frozen=True):
    """Annotations or settings that the new add-on does not read."""

    names: tuple[str, ...]
    """Patterns, as in a shell."""
    detail: str
    severity: Severity | None = None
    """None where nothing is lost."""
    remedy: str = "Check that you can do without it."
    values: tuple[str, ...] = ()
    """If only these values are lost. In lower case."""
    harmless: tuple[str, ...] = ()
    """The values that ask for what the new add-on does anyway. In lower case."""

    def covers(self, name: str) -> bool:
        return any(fnmatchcase(name, each) for each in self.names)


class Deviation(Record, frozen=True):
    """Annotations that are read, and work a little differently."""

    names: tuple[str, ...]
    detail: str


class ProviderOption(Record, frozen=True):
    name: str
    unit: Literal["switch", "bytes", "number", "list", "text"]
    is_guard: bool = False


class NewChart(Record, frozen=True):
    repository: str
    version: Version
    app: Version
    kubernetes: Version
    """The first minor that it installs on."""
    sources: Sources


class BundledPair(Record, frozen=True):
    """Where a distribution has both add-ons."""

    key: str
    """The one in config.yaml that chooses between them."""
    old_chart: str
    new_chart: str
    before: Version
    """The first minor that does not start with the old one alone."""
    defaults: dict[str, Any]
    """Where the distribution's copy of the old chart differs from the original."""
    sources: Sources


class SnippetSupport(Record, frozen=True):
    headers: tuple[str, ...]
    """The directives that only change headers."""
    control: tuple[str, ...]
    """Those that decide where a request goes, or whether it is let in."""
    variables: tuple[str, ...]
    vhost_variables: tuple[str, ...]


class ReplacementFacts(Record, frozen=True):
    old: str
    new: str
    prefix: str
    """That of the old add-on's annotations."""
    sources: Sources
    needs: Version
    """The first release of the new add-on that a plan moves to."""
    chart: NewChart
    rke2: BundledPair
    annotates_class_from: Version
    """The first version of the old chart whose IngressClass can be given annotations."""
    old_defaults: dict[str, dict[str, str]]
    """By the release of the old add-on from which they hold."""
    rancher_annotations: dict[str, str]
    read_from: dict[str, tuple[str, ...]]
    """By the first release of the new add-on that reads them."""
    switches: tuple[str, ...]
    """The annotations that are on only if they say "true"."""
    guards: tuple[str, ...]
    """The annotations that can keep a client out."""
    with_variables: tuple[str, ...]
    differences: tuple[Deviation, ...]
    lost: tuple[Loss, ...]
    snippets: SnippetSupport
    options: dict[str, ProviderOption]
    copied: dict[str, str]
    settings: tuple[Loss, ...]

    def reads(self, annotation: str, release: Version) -> bool:
        return any(annotation in e for at, e in self.read_from.items() if version(at) <= release)

    def defaults_at(self, release: Version) -> dict[str, str]:
        found = (each for at, each in self.old_defaults.items() if version(at) <= release)
        return {key: text for each in found for key, text in each.items()}


def replaceable() -> list[tuple[str, str]]:
    """The names of each old add-on and its successor. Their file is OLD+NEW.yaml."""
    names = sorted(file.stem.partition("+") for file in _DATA.glob("*.yaml"))
    return [(old, new) for old, _, new in names]


@cache
def successor(old: str, new: str) -> ReplacementFacts:
    return decode(_DATA / f"{old}+{new}.yaml", ReplacementFacts)
