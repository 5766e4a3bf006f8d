"""What a step's chart renders before and after it, with the secrets masked."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from compat.records import replace
from migrations.documents.values import Json, KeyPath, dotted
from migrations.wording import listed
from planner.apply.edited_files import StaleStepError
from planner.charts.compare import compare_values
from planner.charts.render import RenderedObject, RenderError, RenderLimitError, objects_in
from planner.charts.store import ChartUnavailableError
from planner.charts.values.bench import Bench
from planner.charts.values.paths import STAND_IN, leaves
from planner.charts.values.subset import renderable
from planner.cluster.addons.installed import number
from planner.errors import UpgradePlanError
from planner.model.plan import Plan, Step
from planner.on_progress import OnProgress
from planner.review.chart_steps import ChartRelease, ChartSteps, ReleaseStep
from planner.review.rendered_objects import ChartOutput, ObjectPair, paired
from planner.review.secret_values import SecretValues, words_of_chart
from planner.review.state import Review

_BY_HAND = "Run `helm template` with your values to see why."
_MOST_NAMES = 10


class RenderedRelease(Struct, frozen=True):
    title: str
    pairs: Sequence[ObjectPair]
    caveats: Sequence[str]
    """Where the render differs from what the cluster would get."""


class RenderedStep(Struct, frozen=True):
    releases: Sequence[RenderedRelease]
    problem: str = ""
    """Why there are no more of them."""
    remedy: str = ""


def render_step(
    review: Review, charts: ChartSteps, step: Step, on_progress: OnProgress
) -> RenderedStep:
    """`charts` are the review's."""
    found: list[RenderedRelease] = []
    on_progress("Reading the values")
    try:
        for each in charts.releases(step):
            found.append(_Render(each, charts.plan, on_progress).both())
    except ChartUnavailableError as error:
        remedy = error.remedy
        if review.saved and "--charts" in remedy:
            remedy += f" A stored plan takes --charts through `{review.saved.command('refresh')}`."
        return RenderedStep(found, error.reason, remedy)
    except StaleStepError as error:
        return RenderedStep(found, str(error), "Go back, and press Ctrl+R to plan again.")
    except UpgradePlanError as error:
        return RenderedStep(found, str(error))
    return RenderedStep(found)


class _Render:
    def __init__(self, step: ReleaseStep, plan: Plan, on_progress: OnProgress) -> None:
        self._step, self._plan, self._on_progress = step, plan, on_progress
        self._helm, self._kubernetes = step.helm, step.kubernetes
        self._caveats: list[str] = []

    def both(self) -> RenderedRelease:
        step, pin = self._step, self._step.pin
        if not self._helm.is_installed:
            raise ChartUnavailableError(
                "helm is not installed, so the chart cannot be rendered.",
                "Install helm (https://helm.sh/docs/intro/install/), and open this again.",
            )
        before, after = self._output(step.before), self._output(step.after)
        old, new = (number(each.chart.about.version) for each in (step.before, step.after))
        name = "/".join(filter(None, [pin.namespace, pin.release]))
        return RenderedRelease(
            f"The chart {pin.chart.name} {old} → {new}, as the release {name}",
            paired(before, after, step.after.release.namespace),
            [*self._caveats, *self._other_caveats()],
        )

    def _output(self, side: ChartRelease) -> ChartOutput:
        chart, release = side.chart, side.release
        self._on_progress(f"Rendering the chart {_name(side)}")
        try:
            values, objects = self._rendered(side)
        except RenderLimitError:
            reason = f"The chart {_name(side)} is damaged, or took too much time or memory."
            raise ChartUnavailableError(reason, _BY_HAND) from None
        except RenderError as error:
            where = f" It stops at {error.place}." if error.place else ""
            reason = f"The chart {_name(side)} does not render with your values.{where}"
            raise ChartUnavailableError(reason, _BY_HAND) from None
        self._on_progress(f"Finding your secrets in the chart {_name(side)}")
        words = words_of_chart(chart.files()) | {STAND_IN}
        secrets = SecretValues(release.values or {}, side.in_secrets, words)
        secrets.allow([release.name, release.namespace])
        self._allow_what_stays(secrets, side, values, objects)
        versions = [number(each) for each in (chart.about.version, chart.about.app) if each]
        return ChartOutput(objects, secrets.masked, versions)

    def _rendered(self, side: ChartRelease) -> tuple[Json, Sequence[RenderedObject]]:
        """With as many of the values as the chart takes. Raises RenderError."""
        helm, release, kubernetes = self._helm, side.release, self._kubernetes
        try:
            return release.values, helm.stable(side.chart, release, kubernetes)
        except RenderLimitError:
            raise
        except RenderError:
            values, stand_ins = self._accepted(side)
            if values is None:
                raise
        objects = helm.stable(side.chart, replace(release, values=values), kubernetes)
        kept = set(leaves(values)) - set(stand_ins)
        if refused := [each for each in leaves(release.values) if each not in kept]:
            self._caveats.append(
                f"The chart {_name(side)} refuses {_names(refused)}, so Helm would fail. It is "
                "shown with the rest of your values."
            )
        if stand_ins:
            self._caveats.append(
                f"The chart {_name(side)} needs a value for {_names(stand_ins)}. It is shown with "
                "a made-up one."
            )
        return values, objects

    def _accepted(self, side: ChartRelease) -> tuple[Json, Sequence[KeyPath]]:
        """For the new chart, planning has left the answer in the cache."""
        helm, given = self._helm, (side.release, self._kubernetes, self._on_progress)
        if side is self._step.before and not helm.schema_faults(side.chart, side.release):
            subset = renderable(Bench(helm, side.chart, *given), side.release.values or {})
            return (subset.values, list(subset.stand_ins)) if subset else (None, ())
        verdict = compare_values(helm, self._step.before.chart, side.chart, *given)
        return verdict.accepted, verdict.stand_ins

    def _allow_what_stays(
        self,
        secrets: SecretValues,
        side: ChartRelease,
        values: Json,
        objects: Sequence[RenderedObject],
    ) -> None:
        if (other := secrets.scrambled(values or {})) == (values or {}):
            secrets.allow([each.value for each in objects if not each.is_from_crds_directory])
            return
        release = replace(side.release, values=other)
        try:
            output = self._helm.output(side.chart, release, self._kubernetes, has_crds=False)
            if output.error is None:
                secrets.allow([each.value for each in objects_in(output.documents)])
                return
        except RenderError:
            pass
        self._caveats.append(
            f"It could not be told where the chart {_name(side)} puts your secrets, so more is "
            "masked than usual."
        )

    def _other_caveats(self) -> Iterator[str]:
        step, pin = self._step, self._step.pin
        if unread := [each.unread for each in pin.values if each.unread]:
            yield f"The values from {listed(unread)} were not read, so both renders lack them."
        if pin.post_renderers:
            yield "The release has post-renderers, which were not run."
        rows = [each for each in self._plan.charts if each.name == pin.chart.name]
        for side in (step.before, step.after):
            planned = {each.digests.get(number(side.chart.about.version)) for each in rows} - {None}
            if planned and side.chart.digest not in planned:
                yield (
                    f"The chart {_name(side)} has changed since the plan was made. Press Ctrl+R "
                    "to plan again."
                )


def _name(side: ChartRelease) -> str:
    return f"{side.chart.name} {number(side.chart.about.version)}"


def _names(paths: Sequence[KeyPath]) -> str:
    return listed(map(dotted, paths), most=_MOST_NAMES)
