"""Files that other clusters use too, and what those clusters can take."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from compat.records import replace
from compat.versions import Version, maybe_version, version
from migrations.rule import ANY_VERSION, Fix
from planner.repository.read import Scope, scan
from planner.repository.rke1_versions import config_claims
from planner.repository.source_file import Source
from planner.request.settings import Settings


class OtherCluster(Struct, frozen=True):
    name: str
    minor: Version | None
    files: Collection[str]
    sources: Sequence[Source]

    def objection_to(self, fix: Fix) -> str | None:
        shared = next((file for file in fix.files if file in self.files), None)
        if shared is None or fix.works_from == ANY_VERSION:
            return None
        start = f"The cluster {self.name} uses {shared} too"
        if fix.works_from is None:
            return (
                f"{start}, and the change only works together with this step. Give each cluster "
                "its own copy or overlay, or take them through the step together."
            )
        if self.minor is None:
            return f"{start}, and nothing says what it runs. Set clusters.{self.name}.from."
        if self.minor < version(fix.works_from):
            return (
                f"{start}. It is on {self.minor}, and the result needs {fix.works_from}. Take it "
                "that far, and refresh this plan."
            )
        return None


def sharers(settings: Settings, scope: Scope, own: str | None) -> Iterator[OtherCluster]:
    for name in settings.clusters:
        if name == own:
            continue
        paths = [scope.root / path for path in settings.paths_of(name)] or [scope.root]
        found = scan(
            replace(scope, paths=paths, cluster=settings.config_of(name), looks_elsewhere=False)
        )
        claims = [*found.claims, *config_claims(found.config)]
        best = max(claims, key=lambda claim: (claim.weight, claim.version.core), default=None)
        stated = maybe_version(settings.versions_of(name)[0].get("kubernetes", ""))
        running = stated or (best.version if best else None)
        files = {source.file for source in found.manifests}
        yield OtherCluster(name, running.line if running else None, files, found.manifests)
