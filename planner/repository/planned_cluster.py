"""What belongs to the planned cluster, where the files hold several of Rancher's Clusters."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from migrations.documents.values import parts
from migrations.subjects import Address, Subject
from planner.repository.source_file import Source


class PlannedCluster(Struct, frozen=True):
    cluster: Subject | None = None
    """As its build leaves it. None if the planned cluster has no such object."""
    written_in: Collection[Address] = ()
    """That object, and the Kustomize patch that sets its version."""

    def is_own(self, built: Subject) -> bool:
        own = self.cluster
        return bool(own and (own.address, own.value) == (built.address, built.value))

    def subjects_in(self, source: Source) -> Sequence[Subject]:
        if "Cluster" not in source.kinds:
            return source.subjects
        return [each for each in source.subjects if not self.is_for_another(each, source)]

    def is_for_another(self, subject: Subject, source: Source) -> bool:
        """Whether it stands in the additionalManifest of a cluster with a version of its own."""
        at = subject.address
        if own := source.derived.get(at):
            clusters = (e for e, other in source.derived.items() if other.kind == "Cluster")
            owner = next((e for e in clusters if source.derived[e].name == own.name), at)
            return owner != at and owner not in self.written_in
        if not (at.within and at.within[0].endswith("/spec/rkeConfig/additionalManifest")):
            return False
        item = tuple(int(e) if str(e).isdecimal() else e for e in parts(at.within[0])[:-3])
        holder = source.subject_at(Address(at.file, at.document, item=item))
        is_declared = holder and holder["spec"]["kubernetesVersion"].text
        return bool(holder and is_declared and holder.address not in self.written_in)
