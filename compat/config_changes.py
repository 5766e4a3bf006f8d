"""Keys and values of config.yaml that a release of RKE2 or K3s refuses, and flags that it keeps."""

from functools import cache
from pathlib import Path

from compat.decoding import Record, decode
from compat.hazards import Sources
from compat.versions import Packaged, Range, Version


class KeyChange(Record, frozen=True, kw_only=True):
    distribution: Packaged
    key: str
    releases: Range
    """Those that refuse it."""
    sources: Sources
    values: tuple[str, ...] = ()
    """Empty for any value."""
    alone: bool = False
    """The value is refused only on a server whose key has no other."""
    effect: str = "does not start with"
    becomes: tuple[str, ...] = ()
    """Values that can take its place. The patch writes the first that the release takes."""
    what: str = ""
    """A sentence that follows the rule's own."""
    remedy: str = ""
    """For where there is no patch."""


class OwnFlags(Record, frozen=True):
    """The distribution reads these itself, and does not pass them on to the component."""

    distribution: Packaged
    component: str
    releases: Range
    flags: tuple[str, ...]
    sources: Sources


class EtcdOptions(Record, frozen=True):
    since: Version
    """The first etcd that has no option with the prefix."""
    prefix: str
    renamed: tuple[str, ...]
    """Those that only lose the prefix."""
    sources: Sources


class ConfigChanges(Record, frozen=True):
    keys: tuple[KeyChange, ...]
    own_flags: tuple[OwnFlags, ...]
    etcd: EtcdOptions


@cache
def config_changes() -> ConfigChanges:
    return decode(Path(__file__).parent / "data/config-changes.yaml", ConfigChanges)
