"""Objects as the cluster gets them, and the places in the files that they come from."""

from migrations.subjects import Field, Subject
from planner.cluster.view import ClusterView
from planner.model.findings import Location
from planner.repository.built import BuiltObjects


def objects_of(kind: str, view: ClusterView, built: BuiltObjects) -> list[Subject]:
    """As the overlays build them, and as the local charts render them."""
    rendered = (e for e in view.subjects.get(kind, ()) if e.address.file not in view.builds.sources)
    return [*filter(built.is_asked_for, built.of_kind(kind)), *rendered]


def place_of(at: Field, view: ClusterView, built: BuiltObjects) -> Location:
    if at.subject.address.file in view.builds.sources:
        return view.location_at(built.spot_of(at))
    return view.location_of(at)
