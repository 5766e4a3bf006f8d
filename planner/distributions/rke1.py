"""RKE1. Its Kubernetes builds come with the `rke` binary, or with the RKE inside Rancher."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from compat.graph import Stop
from compat.images import image_version, tag_of
from compat.versions import Version
from migrations.rke1.config import ClusterConfig
from migrations.rke1.system_images import images_at, pins, stock_images_at
from migrations.wording import listed
from planner.catalog.newer import is_newer
from planner.distributions.distribution import Distribution, Given, Obstacle
from planner.distributions.stack import Stack
from planner.errors import UpgradePlanError
from planner.model import finding_types
from planner.model.findings import Findings, Location, unassessed
from planner.model.plan import Support, Unassessed
from planner.repository.version_evidence import VersionClaim
from planner.request.versions import ToVersions, unknown_version

_NEW_CLUSTER = "To go further, you need a new cluster. `upgrade-plan exit` plans the move to RKE2."
_ADD_IT = (
    "If you have that RKE release's data.json, import it: `upgrade-plan catalog import FILE --rke "
    "VERSION`."
)


def beyond_rke1(last: Version) -> tuple[str, str]:
    return f"RKE1 supports no Kubernetes version after {last}.", _NEW_CLUSTER


class Rke1(Distribution, frozen=True):
    name = "rke1"
    title = "RKE"
    runtime = "docker"

    @classmethod
    def owns(cls, release: Version) -> bool:
        return "-rancher" in release.text

    @property
    def releases(self) -> Collection[Version]:
        return self.catalog.builds

    def check_target(self, option: str, requested: Version) -> None:
        if requested.packaged == "k3s":
            raise UpgradePlanError(
                f"{option} {requested}: an RKE1 cluster cannot become K3s in place. "
                "`upgrade-plan exit` plans the move to a new RKE2 cluster."
            )
        if requested.packaged:
            raise UpgradePlanError(
                f"{option} {requested}: an RKE1 cluster cannot become RKE2 in place. "
                f"`upgrade-plan exit --to {requested}` plans the move to a new one."
            )
        if not self.catalog.builds_within(requested):
            raise unknown_version(option, "kubernetes", requested, self.releases)

    def check_stated(self, option: str, stated: Version, seen: Collection[Version]) -> None:
        in_line = self.catalog.builds_within(stated.line)  # RKE1 gets no new minor
        is_later = in_line and is_newer(self.catalog, "kubernetes", stated, in_line)
        if not (self._builds_meant(stated) or stated in seen or is_later):
            raise unknown_version(option, "kubernetes", stated, self.releases)

    def running(
        self, claims: Sequence[VersionClaim], config: ClusterConfig, rke: Version | None
    ) -> Version:
        catalog, best = self.catalog, claims[0].version
        candidates, is_vague = self._builds_meant(best), best.is_line
        for claim in claims[1:]:
            if shared := [b for b in self._builds_meant(claim.version) if b in candidates]:
                candidates, is_vague = shared, is_vague and claim.version.is_line
        if is_vague or not candidates:
            return best
        pinned = {pin.stock for pin in pins(config)}
        offers = catalog.releases[rke].offers if rke in catalog.releases and rke else ()

        def fit(build: Version) -> tuple[int, bool, Version]:
            return len(pinned & {*catalog.builds[build].images.values()}), build in offers, build

        return max(candidates, key=fit)

    def may_mean(self, claimed: Version, running: Version) -> bool:
        return super().may_mean(claimed, running) or running in self._builds_meant(claimed)

    def _builds_meant(self, claimed: Version) -> list[Version]:
        """An image tag or a kubelet's version can stand for several of RKE's version keys."""
        if claimed in self.releases:
            return [claimed]
        tagged = [
            build.version
            for build in self.catalog.builds.values()
            if tag_of(build.images.get("kubernetes", "")) == claimed.text
        ]
        return tagged or self.catalog.builds_within(claimed)

    def report_unknown(self, findings: Findings, running: Version, at: Location, step: int) -> None:
        if running not in self.releases:
            lack = "has no patch number" if running.is_line else "is not in the catalog"
            findings.add(
                finding_types.UNKNOWN_VERSION,
                "note" if running.is_line else "warning",
                f"{running} {lack}, so the add-ons that run today are not known.",
                "Give the patch release too, as `kubectl get nodes` shows it."
                if running.is_line
                else "Check its spelling, or add it with `upgrade-plan catalog import`.",
                at,
                step=step,
            )

    def bundled_names(self, config: ClusterConfig, release: Version) -> set[str]:
        return {each.component for each in config.addons(release) if each.component}

    def bundled(self, stop: Stop, config: ClusterConfig, support: Support) -> Stack:
        stack, catalog = Stack(), self.catalog
        pinned = {pin.key: pin for pin in pins(config)}
        stock = stock_images_at(catalog, stop)
        images = images_at(list(pinned.values()), catalog, stop, moved=False)
        for addon in config.addons(stop.kubernetes):
            public = (
                pinned[key].stock if key in pinned else stock.get(key) for key in addon.images
            )
            stack.images.update(filter(None, public))
            key = addon.images[0]
            if addon.component and (release := image_version(images.get(key, ""))):
                is_stock = key not in pinned or pinned[key].stock == stock.get(key)
                stack.versions[addon.component] = release.text
                stack.support[addon.component] = support if is_stock else "unknown"
                if key in pinned:
                    stack.pinned_at[addon.component] = pinned[key].field
        return stack

    def stops(self) -> Iterable[Stop]:
        binaries = self.catalog.releases.values()
        return (Stop(build, each.version) for each in binaries for build in each.offers)

    def unlisted_releases(self, requested: Version) -> Iterable[Version]:
        return self.catalog.builds_within(requested)

    def needs_subscription(self, release: Version) -> bool:
        return release in self.releases and self.catalog.builds[release].needs_subscription

    def report_last_minor(self, findings: Findings, minor: Version, target: ToVersions) -> None:
        paid = "" if target.subscription else " Later patch releases need --subscription."
        findings.add(
            finding_types.END_OF_LIFE,
            "note",
            f"{minor} is the last minor of RKE1, which has been end-of-life "
            f"since {self.catalog.rke.end_of_life}.{paid}",
            _NEW_CLUSTER,
        )

    def no_route(
        self, start: Stop, end: Stop, stops: Collection[Stop], target: ToVersions
    ) -> Obstacle:
        requested, rke = target.kubernetes, target.rke
        named = [
            r
            for v, r in self.catalog.releases.items()
            if isinstance(rke, Version) and v.within(rke)
        ]
        if named and not any(release.offers for release in named):
            return (
                f"The catalog does not say which Kubernetes versions RKE {rke} supports.",
                _ADD_IT,
            )
        offered = [offer.line for release in named for offer in release.offers]
        if offered and max(offered) < start.kubernetes.line:
            return (
                f"RKE {rke} supports Kubernetes only up to {max(offered)}, and the cluster runs "
                f"{start.kubernetes}.",
                "Ask for a later RKE release.",
            )
        if not isinstance(requested, Version) or requested.line > end.kubernetes.next_line:
            requested = end.kubernetes.next_line
        wanted = [stop for stop in stops if stop.kubernetes.within(requested)]
        builds = self.catalog.builds_within(requested)
        if builds and not target.subscription and all(map(self.needs_subscription, builds)):
            return (
                f"{requested} needs an RKE Extended Life subscription: without one, its image "
                "cannot be pulled.",
                f"Pass --subscription if you have one, or ask for {requested.line}.",
            )
        if requested.line > end.kubernetes.line and all(
            e.kubernetes.line <= end.kubernetes.line for e in stops
        ):
            return beyond_rke1(end.kubernetes.line)
        binaries = sorted({stop.rke for stop in wanted if stop.rke})
        if not binaries:
            return f"No RKE release in the catalog is known to list {requested}.", _ADD_IT
        span = listed(dict.fromkeys([binaries[0], binaries[-1]]), "to")
        if end.rke and binaries[-1] < end.rke:
            return (
                f"{requested} is listed by RKE {span}, and the cluster is on the later {end.rke}.",
                "You can go back to an older RKE release, since the state file does not record "
                f"which one you used. Plan with --from rke={binaries[-1]}.",
            )
        return (
            f"{requested} is listed by RKE {span}, and no route leads from there to RKE {rke}.",
            "Leave rke out of --to, so that the plan chooses the binary.",
        )

    def unassessed(self, given: Given) -> Iterator[Unassessed]:
        if not given.config_file:
            yield unassessed(
                "missing-input",
                "There is no cluster config, so RKE's default add-ons are assumed and no "
                "setting was checked.",
                "Pass cluster.yml, or its directory, on the command line.",
            )


class EmbeddedRke1(Rke1, frozen=True):
    """As Terraform's rke provider has it, which ends before RKE does."""

    def report_last_minor(self, findings: Findings, minor: Version, target: ToVersions) -> None:
        findings.add(finding_types.END_OF_LIFE, "note", *self._beyond_provider(minor))

    def no_route(
        self, start: Stop, end: Stop, stops: Collection[Stop], target: ToVersions
    ) -> Obstacle:
        if all(each.kubernetes.line <= end.kubernetes.line for each in stops) and not target.rke:
            return self._beyond_provider(end.kubernetes.line)
        wanted = target.kubernetes or f"RKE {target.rke}"
        return (
            f"No version of the rke provider is known to lead from {end.kubernetes} to {wanted}.",
            "Ask for a minor version, so that the plan chooses the release and the provider.",
        )

    def _beyond_provider(self, minor: Version) -> Obstacle:
        return (
            f"No version of the rke provider is known to support Kubernetes after {minor}, and "
            f"RKE1 has been end-of-life since {self.catalog.rke.end_of_life}.",
            _NEW_CLUSTER,
        )
