"""What goes into a build by ways that are not followed."""

from collections.abc import Iterator

from migrations.fields import Field
from planner.kustomize.kustomizations import Kustomization
from planner.kustomize.stages import Plugin, Reference, UnreadPatch

_CHART_NAMES = ("helmCharts.*.name", "helmChartInflationGenerator.*.chartName")


def gaps_in(kustomization: Kustomization) -> Iterator[tuple[Field, str]]:
    """Each entry, with what is not known because of it."""
    settings = kustomization.settings
    for name in (each for key in _CHART_NAMES for each in settings.select(key)):
        yield name, f"It takes objects from the chart {name.text}, which was not rendered for it."
    # configMapGenerator and secretGenerator are no gap: no release has removed what they make.
    if settings["generators"].value:
        yield settings["generators"], "What its generators make was not read."
    stages = kustomization.stages
    if writer := next((s for s in stages if isinstance(s, Reference) and s.writes), None):
        yield writer.selector.at, "What replacements write was not checked."
    for stage in stages:
        if isinstance(stage, UnreadPatch):
            yield stage.selector.at, f"It applies {stage.name}, which was not read."
        elif isinstance(stage, Plugin):
            yield (
                stage.selector.at,
                f"The transformer {stage.selector.at['kind'].text} was not run.",
            )
