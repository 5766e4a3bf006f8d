"""The entries of a kustomization whose effect is not known."""

from collections.abc import Iterator

from migrations.subjects import Field
from planner.repository.kustomize.kustomizations import Kustomization
from planner.repository.kustomize.transformers import Opaque


def gaps_in(kustomization: Kustomization) -> Iterator[tuple[Field, str]]:
    """Each entry, with what is not known because of it."""
    settings = kustomization.settings
    # configMapGenerator and secretGenerator are no gap: no release has removed what they make.
    if settings["generators"].value and kustomization.is_file:
        yield settings["generators"], "The objects that these generators create were not checked."
    if writer := next((each for each in kustomization.stages if each.is_replacement), None):
        yield writer.selector.at, "The values that Kustomize replacements write were not checked."
    for stage in kustomization.stages:
        if isinstance(stage, Opaque) and stage.gap:
            yield stage.selector.at, stage.gap
