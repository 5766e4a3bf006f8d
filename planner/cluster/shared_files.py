"""Files that other clusters use too, and what those clusters can take."""

from collections.abc import Mapping

from msgspec import Struct

from compat.versions import Version, version
from migrations.rule import ANY_VERSION, Fix
from planner.repository.source_file import Source


class OtherCluster(Struct, frozen=True):
    name: str
    minor: Version | None
    sources: Mapping[str, Source]

    def objection_to(self, fix: Fix) -> str | None:
        shared = next((file for file in fix.files if file in self.sources), None)
        if shared is None or fix.works_from == ANY_VERSION:
            return None
        start = f"The cluster {self.name} uses {shared} too"
        if fix.works_from is None:
            return (
                f"{start}, and the change only works together with this step. Give each cluster "
                "its own copy or overlay, or take them through the step together."
            )
        if self.minor is None:
            return f"{start}, and its version is not known. Set clusters.{self.name}.from."
        if self.minor < version(fix.works_from):
            return (
                f"{start}. That cluster is on {self.minor}, and the patched file needs "
                f"{fix.works_from}. Upgrade it that far, and refresh this plan."
            )
        return None
