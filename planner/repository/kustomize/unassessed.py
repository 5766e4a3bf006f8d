"""What goes into a build by ways that are not followed."""

from collections.abc import Iterator

from migrations.subjects import Field
from planner.repository.kustomize.kustomizations import Kustomization
from planner.repository.kustomize.transformers import NameReference, Unfollowed


def gaps_in(kustomization: Kustomization) -> Iterator[tuple[Field, str]]:
    """Each entry, with what is not known because of it."""
    settings = kustomization.settings
    # configMapGenerator and secretGenerator are no gap: no release has removed what they make.
    if settings["generators"].value and kustomization.is_file:
        yield settings["generators"], "What its generators make was not read."
    stages = kustomization.stages
    if writer := next((s for s in stages if isinstance(s, NameReference) and s.writes), None):
        yield writer.selector.at, "What replacements write was not checked."
    for stage in stages:
        if isinstance(stage, Unfollowed) and stage.gap:
            yield stage.selector.at, stage.gap
