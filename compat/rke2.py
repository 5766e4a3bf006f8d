"""RKE2's releases, the Rancher releases that offer them, and the keys of its config.yaml."""

from collections.abc import Iterator, Mapping
from typing import Literal, TypeAlias

from compat.decoding import Record
from compat.rancher import RancherRelease
from compat.records import replace
from compat.versions import Range, Version

Role: TypeAlias = Literal["server", "agent"]


class Rke2Facts(Record, frozen=True):
    releases: dict[Version, Range | None]
    """Oldest first, each with the Rancher releases whose channel data lists it."""
    channels: str
    """The source of those."""
    inferred: dict[Version, Range]
    """By Rancher minor, for those whose channel data is not on record: the Kubernetes minors."""
    inferred_from: str
    read_at: dict[Version, Version]
    """By minor, the release whose keys were read."""
    keys: dict[Role, dict[str, Range]]
    """The minors that take each."""

    def takes(self, role: Role, key: str, kubernetes: Version) -> bool:
        return kubernetes.line in self.keys[role].get(key, ())

    def newest(self, loose: Version) -> Version | None:
        return max((each for each in self.releases if each.within(loose)), default=None)

    def managers(self, rancher: Mapping[Version, RancherRelease]) -> Iterator[RancherRelease]:
        """Each Rancher release, with what it offers for an RKE2 cluster."""
        for release in rancher.values():
            window = self.inferred.get(release.version.line)
            offers = {
                each.line: each
                for each, offered_by in self.releases.items()
                if (each in window if window else release.version in (offered_by or ()))
                # The channel data lets Rancher 2.9 have 1.31, which its own chart refuses.
                and each.line <= (release.chart_max or each.line)
            }
            source = self.inferred_from if window else self.channels
            yield replace(release, offers=(*offers.values(),), offers_from=source)
