"""What `chart/NAME` and `charts` in --from and --to mean for each install."""

from collections.abc import Mapping, Sequence

from compat.graph import UNKNOWN
from compat.versions import Version
from migrations.wording import closest, listed
from planner.charts.store import ChartStore, ChartUnavailableError
from planner.cluster.addons.installed import InstalledAddon, number, with_chart
from planner.errors import UpgradePlanError
from planner.model.plan import CHART, EVERY_CHART
from planner.request.versions import TargetVersion, ToVersions


class ChartTargets:
    def __init__(self, installs: Sequence[InstalledAddon], store: ChartStore) -> None:
        self.installs, self.store = [each for each in installs if each.chart], store

    def state(self, id: str, running: Version) -> None:
        """An install that has this very id is the only one meant, since versions differ."""
        named = self._named("--from", id)
        for each in [e for e in named if e.id == id] or named:
            release = running if each.is_chart else self._app("--from", id, each, running)
            each.version, each.stated_chart, each.is_stated = release, running, True

    def requested(self, target: ToVersions) -> dict[InstalledAddon, TargetVersion]:
        """The narrowest name that covers an install decides."""
        for option, names in (("--avoid", target.avoid), ("--via", target.via)):
            for id in (each for each in names if each.startswith(CHART)):
                self._require_own_numbers(option, id)
        found: dict[InstalledAddon, TargetVersion] = {}
        if EVERY_CHART in target.charts:
            found = {each: "latest" for each in self.installs if each.version != UNKNOWN}
        for id in sorted(target.charts.keys() - {EVERY_CHART}, key=lambda each: "@" in each):
            found |= self._moves(id, target.charts[id])
        return {each: at for each, at in found.items() if each.id not in target.installs}

    def _require_own_numbers(self, option: str, id: str) -> None:
        if known := next((each for each in self._named(option, id) if not each.is_chart), None):
            raise UpgradePlanError(
                f"{option} {id}: that chart installs {known.name}, whose route goes by its own "
                f"versions. Use {option} {known.id}=VERSION."
            )

    def _moves(self, id: str, wanted: TargetVersion) -> Mapping[InstalledAddon, TargetVersion]:
        named = self._named("--to", id)
        if not (installs := [each for each in named if each.version != UNKNOWN]):
            raise UpgradePlanError(
                f"--to {id}: the files do not show which version of that chart runs. Pass it with "
                f"--from {named[0].id}=VERSION. If a range is pinned, --fetch finds it."
            )
        if not isinstance(wanted, Version):
            return dict.fromkeys(installs, wanted)
        # Those that are further already stay, unless all are: then the plan says that it cannot.
        behind = [each for each in installs if not _is_past(each, wanted)] or installs
        versions = {each: self._version(each, wanted) for each in behind}
        if len({each.source.repository for each in behind}) > 1:
            versions = self._from_the_right_repository(id, wanted, versions)
        if not (found := {each: at for each, at in versions.items() if at}):
            raise self._no_such_version(id, behind[0], wanted)
        return {each: self._release(id, each, at) for each, at in found.items()}

    def _version(self, installed: InstalledAddon, wanted: Version) -> Version | None:
        """None if the chart's repository does not have it."""
        running, source = installed.running_chart, installed.source
        if running and running.within(wanted) and not wanted.is_line:
            return running
        stable = (each for each in self.store.versions(source) if not each.core.prerelease)
        known = stable if wanted.is_line else self.store.versions(source)
        if found := max((each for each in known if each.within(wanted)), default=None):
            return found
        return None if wanted.is_line or self.store.lists_all(source) else wanted

    def _from_the_right_repository(
        self, id: str, wanted: Version, versions: dict[InstalledAddon, Version | None]
    ) -> dict[InstalledAddon, Version | None]:
        """Two charts can have one name, and then only the repositories know which is meant."""
        if all(self.store.lists_all(each.source) for each in versions):
            return versions
        names = {each.source.repository: each.chart_id for each in reversed(versions)}
        raise UpgradePlanError(
            f"--to {id}={number(wanted)}: charts with that name come from {len(names)} "
            "repositories, and may be different charts. Add --fetch to see which have that "
            f"version, or name one install, such as {listed(names.values(), 'or', most=3)}."
        )

    def _no_such_version(
        self, id: str, installed: InstalledAddon, wanted: Version
    ) -> UpgradePlanError:
        known, option = self.store.versions(installed.source), f"--to {id}={number(wanted)}"
        if not self.store.lists_all(installed.source):
            remedy = self.store.why_unavailable(installed.source).remedy
            return UpgradePlanError(f"{option}: write the whole version, as {wanted}.0. {remedy}")
        near = [*[e for e in known if e < wanted][-1:], *[e for e in known if e > wanted][:1]]
        return UpgradePlanError(
            f"{option}: the chart has no such version. The nearest {'are' if near[1:] else 'is'} "
            f"{listed(map(number, near))}."
            + " If it is new, add --fetch."
            * (not self.store.fetches)
        )

    def _release(self, id: str, installed: InstalledAddon, chart: Version) -> Version:
        """The route of a known add-on goes by the versions of its program."""
        running = installed.running_chart
        if installed.is_chart:
            return chart
        if chart == running:
            return installed.version
        app = self._app("--to", id, installed, chart)
        if running and chart < running:
            raise UpgradePlanError(
                f"--to {id}={number(chart)}: the chart is at {number(running)}, so that is a "
                "downgrade. Ask for a later version."
            )
        is_usual = app > installed.version and installed.usual_chart(app) == chart
        return app if is_usual else with_chart(max(app, installed.version), chart)

    def _app(self, option: str, id: str, installed: InstalledAddon, chart: Version) -> Version:
        assert installed.chart
        try:
            app = installed.chart.app_of(chart) or self.store.about(installed.source, chart).app
            remedy = f"Name the version of the program: {option} {installed.id}=VERSION."
        except ChartUnavailableError as error:
            app, remedy = None, error.remedy
        if app is None:
            raise UpgradePlanError(
                f"{option} {id}={number(chart)}: it is not known which {installed.name} that "
                f"version of the chart installs. {remedy}"
            )
        return app

    def _named(self, option: str, id: str) -> list[InstalledAddon]:
        found = [each for each in self.installs if each.id == id and "@" in id]
        found = found or [
            each for each in self.installs if id in (each.chart_id, each.chart_id.partition("@")[0])
        ]
        if found:
            return found
        names = {
            each.chart_id if "@" in id else each.chart_id.partition("@")[0]
            for each in self.installs
        }
        likely = closest(id, sorted(names))
        hint = f"Did you mean {likely}?" if likely else "`upgrade-plan -v` lists those they do."
        raise UpgradePlanError(f"{option} {id}: the files install no such chart. {hint}")


def _is_past(installed: InstalledAddon, wanted: Version) -> bool:
    running = installed.running_chart
    return bool(running and running > wanted and not running.within(wanted))
