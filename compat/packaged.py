"""The releases of RKE2 or K3s, what they bundle, who offers them, and the keys of config.yaml."""

import datetime
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal, TypeAlias

from compat.bundles import Bundle, Contents
from compat.decoding import Record
from compat.rancher import RancherRelease
from compat.records import replace
from compat.versions import Packaged, Range, Version

Role: TypeAlias = Literal["server", "agent"]
Withdrawal: TypeAlias = Literal["skipped", "unpublished"]
"""The channel server passes over the release, or the release notes do not have it."""

TITLES: dict[Packaged, str] = {"rke2": "RKE2", "k3s": "K3s"}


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


class ReleaseChange(Record, frozen=True):
    """Said on the step for which all that is set here holds."""

    id: str
    what: str
    """The end of a sentence that begins with the release."""
    remedy: str
    sources: tuple[str, ...]
    severity: Literal["warning", "note"] = "warning"
    minor: Version | None = None
    """The step reaches this minor."""
    part: str = ""
    """The cluster may run this bundled part."""
    reaches: Version | None = None
    """The step takes that part to this version or past it."""
    is_new: bool = False
    """The step installs that part."""
    without: str = ""
    """The cluster is not known to run this other part. Where a server's config names only `part`,
    nothing is said: an entry of config-changes.yaml reports that line."""


class Images(Record, frozen=True):
    listed_at: str = ""
    """The address of a release's list of images, with `{release}` for its name."""
    upgrade: str = ""
    """What a Plan runs on each node."""
    installer: str = ""
    """What Rancher runs on each node that it provisions."""
    refuses_earlier_builds: Range | None = None
    """The releases whose upgrade image does not replace a binary from a later month."""
    sources: tuple[str, ...] = ()


class PackagedFacts(Record, frozen=True, dict=True):
    name: Packaged
    releases: dict[Version, Range | None]
    """Oldest first, each with the Rancher releases whose channel data lists it."""
    channels: str
    """The source of those."""
    inferred: dict[Version, Range]
    """By Rancher minor, for those whose channel data is not confirmed: the Kubernetes minors."""
    inferred_from: str
    read_at: dict[Version, Version]
    """By minor, the release whose keys were read, or the minor if no release of it was."""
    keys: dict[Role, dict[str, Range]]
    """The minors that take each."""
    paid: tuple[Version, ...] = ()
    """Only Rancher Prime's customers can download these."""
    withdrawn: dict[Version, Withdrawal] = {}
    contents: dict[Version, Contents] = {}
    """By release, oldest first."""
    sources: tuple[str, ...] = ()
    """Of the contents, and of the offers that `channels` lacks."""
    bundle: Bundle = Bundle()
    images: Images = Images()
    etcd_stops: tuple[EtcdStop, ...] = ()
    changes: tuple[ReleaseChange, ...] = ()

    @property
    def title(self) -> str:
        return TITLES[self.name]

    def takes(self, role: Role, key: str, kubernetes: Version) -> bool:
        """False also where that is not known. `lacks` tells the two apart."""
        return kubernetes.line in self.keys[role].get(key, ())

    def lacks(self, role: Role, key: str, kubernetes: Version) -> bool | None:
        """None for a minor that was not read, and for one that may have got the key later."""
        minor = kubernetes.line
        if self.takes(role, key, minor):
            return False
        taking = [each for each in self.read_at if self.takes(role, key, each)]
        if taking and taking[-1] < min(minor, max(self.read_at)):
            return True
        is_read = minor in self.read_at and not (taking and self.read_at[minor].is_line)
        return True if is_read else None

    def date(self, release: Version) -> datetime.date | None:
        return self.contents[release].date if release in self.contents else None

    def bundled(self, release: Version) -> Mapping[str, Version]:
        """Empty for a release that is not on record by that full name."""
        return self.contents[release].bundled if release in self.contents else {}

    def charts(self, release: Version) -> Mapping[str, Version]:
        return self.contents[release].charts if release in self.contents else {}

    def named(self, loose: Version) -> list[Version]:
        """The releases that a cluster of that version may run, oldest first."""
        if loose in self.releases:
            return [loose]
        if loose not in self._named:
            named = [each for each in self.releases if each.within(loose)]
            published = [each for each in named if self.withdrawn.get(each) != "unpublished"]
            self._named[loose] = published or named
        return self._named[loose]

    @cached_property
    def _named(self) -> dict[Version, list[Version]]:
        """The route's search asks the same many times."""
        return {}

    def before(self, release: Version) -> Iterator[Contents]:
        """Of the releases that are lower and not more recent, the nearest first."""
        day = self.date(release) or datetime.date.max
        for name, contents in reversed(self.contents.items()):
            if name < release and (contents.date or day) <= day:
                yield contents

    @cached_property
    def etcd(self) -> dict[Version, Version]:
        """By release, oldest first."""
        rows = self.contents.items()
        return {name: each.bundled["etcd"] for name, each in rows if "etcd" in each.bundled}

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
                f"{self.title} {release} is only for Rancher Prime customers. It has no public "
                "download, so the installer stops with a 404.",
                f"Pass --subscription if you have one, or {instead}.",
            )
        cause = {
            "skipped": f"was withdrawn: {self.title}'s release channels skip it",
            "unpublished": f"is not in {self.title}'s release notes, so it may never have been "
            "published",
        }[self.withdrawn[release]]
        return f"{self.title} {release} {cause}.", f"Do not install it: {instead}."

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
        """Each Rancher release, with the newest public release that it offers of each minor."""
        public = [each for each in self.releases if self.can_get(each, subscription=False)]
        for release in rancher.values():
            window = self.inferred.get(release.version.line)
            listed = [each for each in public if release.version in (self.releases[each] or ())]
            # Within a window, a release that some channel data lists outranks a newer one.
            offered = [e for e in (*public, *listed) if e in window] if window else listed
            offers = {
                each.line: each
                for each in offered
                # The channel data lets Rancher 2.9 have 1.31, which its own chart refuses.
                if each.line <= (release.chart_max or each.line)
            }
            source = self.inferred_from if window else self.channels
            yield replace(release, offers=(*offers.values(),), offers_from=source)
