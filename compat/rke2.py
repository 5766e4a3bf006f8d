"""RKE2's releases, the Rancher releases that offer them, and the keys of its config.yaml."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal, TypeAlias

from compat.decoding import Record
from compat.rancher import RancherRelease
from compat.records import replace
from compat.versions import Range, Version

Role: TypeAlias = Literal["server", "agent"]
Withdrawal: TypeAlias = Literal["skipped", "unpublished"]
"""RKE2's channel server passes over the release, or the release notes do not have it."""


class EtcdStop(Record, frozen=True):
    before: Version
    """A minor of etcd."""
    needs: Version
    """The oldest etcd from which a cluster may go to that."""
    risk: str
    """What happens otherwise, as the end of a sentence."""
    sources: tuple[str, ...]
    advice: str = ""
    """What else to do before the step that brings it."""


class Rke2Change(Record, frozen=True):
    minor: Version
    what: str
    remedy: str
    sources: tuple[str, ...]


class Rke2Facts(Record, frozen=True, dict=True):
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
    paid: tuple[Version, ...] = ()
    """Only Rancher Prime's customers can download these."""
    withdrawn: dict[Version, Withdrawal] = {}
    etcd: dict[Version, Version] = {}
    """By release, oldest first."""
    etcd_stops: tuple[EtcdStop, ...] = ()
    changes: tuple[Rke2Change, ...] = ()

    def takes(self, role: Role, key: str, kubernetes: Version) -> bool:
        return kubernetes.line in self.keys[role].get(key, ())

    def can_get(self, release: Version, *, subscription: bool) -> bool:
        return release not in self.withdrawn and (subscription or release not in self.paid)

    def newest(self, loose: Version, *, subscription: bool | None = None) -> Version | None:
        """Of those that can be had with or without a subscription. Of all, if that is not said."""
        named = (each for each in self.releases if each.within(loose))
        if subscription is not None:
            named = (each for each in named if self.can_get(each, subscription=subscription))
        return max(named, default=None)

    def refusal(self, loose: Version, *, subscription: bool) -> tuple[str, str] | None:
        """Why no release of that name can be had, and what to do. None if one can, or none is."""
        release = self.newest(loose, subscription=True) or self.newest(loose)
        if release is None or self.newest(loose, subscription=subscription):
            return None
        other = self.newest(release.line, subscription=subscription)
        instead = f"ask for {release.line}, which takes {other}" if other else "ask for another"
        if release not in self.withdrawn:
            return (
                f"RKE2 {release} is only for Rancher Prime customers. It has no public download, "
                "so the installer stops with a 404.",
                f"Pass --subscription if you have one, or {instead}.",
            )
        cause = {
            "skipped": "was withdrawn: RKE2's release channels skip it",
            "unpublished": "is not in RKE2's release notes, so it may never have been published",
        }[self.withdrawn[release]]
        return f"RKE2 {release} {cause}.", f"Do not install it: {instead}."

    def etcd_in(self, loose: Version) -> list[Version]:
        """Each etcd that a cluster of that version may run, oldest first.

        A release that is not on record counts as the nearest one before it.
        """
        if loose not in self._etcd_in:
            named = {etcd for release, etcd in self.etcd.items() if release.within(loose)}
            earlier = [etcd for release, etcd in self.etcd.items() if release < loose]
            self._etcd_in[loose] = sorted(named) or earlier[-1:]
        return self._etcd_in[loose]

    @cached_property
    def _etcd_in(self) -> dict[Version, list[Version]]:
        """The route's search asks the same many times."""
        return {}

    def etcd_crossing(self, old: Version, new: Version) -> EtcdStop | None:
        """The rule for the new minor of etcd that a move brings, or may bring."""
        before, after = self.etcd_in(old), self.etcd_in(new)
        crossed = (
            stop
            for stop in self.etcd_stops
            if old != new and before and after and before[0] < stop.before <= after[-1]
        )
        return next(crossed, None)

    def skips_etcd_stop(self, old: Version, new: Version) -> bool | None:
        """None if that depends on which release `old` stands for."""
        stop = self.etcd_crossing(old, new)
        skips = {etcd < stop.needs for etcd in self.etcd_in(old)} if stop else {False}
        return skips.pop() if len(skips) == 1 else None

    def releases_at(self, stop: EtcdStop) -> list[Version]:
        """Those from which a cluster may go to the new etcd."""
        return [name for name, etcd in self.etcd.items() if stop.needs <= etcd < stop.before]

    def managers(self, rancher: Mapping[Version, RancherRelease]) -> Iterator[RancherRelease]:
        """Each Rancher release, with what it offers anyone for an RKE2 cluster."""
        for release in rancher.values():
            window = self.inferred.get(release.version.line)
            offers = {
                each.line: each
                for each, offered_by in self.releases.items()
                if (each in window if window else release.version in (offered_by or ()))
                and self.can_get(each, subscription=False)
                # The channel data lets Rancher 2.9 have 1.31, which its own chart refuses.
                and each.line <= (release.chart_max or each.line)
            }
            source = self.inferred_from if window else self.channels
            yield replace(release, offers=(*offers.values(),), offers_from=source)
