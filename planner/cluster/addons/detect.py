"""Find the installed add-ons in a repository, by chart pins, images and release URLs."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from msgspec import Struct

from compat.addons import Addon, Chart
from compat.graph import UNKNOWN
from compat.grouping import grouped
from compat.images import is_image_of, path_of, tag_of
from compat.records import replace
from compat.versions import Version, maybe_version
from migrations.chart_pin import Caveat, ChartPin, Written
from migrations.kubernetes.pods import LONG_RUNNING_KINDS, images_of, template_of
from migrations.rule import of_kinds
from migrations.spots import Spot
from migrations.subjects import CLUSTER_CONFIG, KUSTOMIZATION_FILE, Field
from migrations.wording import is_placeholder
from planner.cluster.addons import charts
from planner.cluster.addons.charts import Releases, version_line
from planner.cluster.addons.image_overrides import pins_in_patches, running_version
from planner.cluster.addons.installed import Counts, InstalledAddon, VersionPin
from planner.cluster.addons.other_charts import chart_install
from planner.cluster.view import ClusterView
from planner.model.findings import Location, unassessed
from planner.model.plan import Unassessed
from planner.repository.archives import archive_of
from planner.repository.kustomize.kustomizations import is_remote

VERSION_IN_TEXT = re.compile(r"(?<![\d.])\d+\.\d+(?:\.\d+)?(?:\+up[\w.-]*?(?=\.tgz|$))?")
_GITHUB = re.compile(r"(?:github|githubusercontent)\.com[/:]([\w.-]+)/([\w-]+)")
_LISTS_OF_ADDRESSES = {
    **dict.fromkeys(
        ("Kustomization", "Component", KUSTOMIZATION_FILE), ("resources", "bases", "components")
    ),
    CLUSTER_CONFIG: ("addons_include",),
}
_NAMELESS = "The files do not show which charts this entry installs."
_RENDER = "Check its release notes against the planned versions, or render it and pass the output."


def _version_in(text: str) -> Version | None:
    match = VERSION_IN_TEXT.search(text)
    return maybe_version(match[0]) if match else None


class AddonDetector(Struct, dict=True):
    view: ClusterView
    addons: Mapping[str, Addon]
    bundled: Collection[str]
    """The add-ons that RKE deploys here. An exported manifest of one is not a second install."""
    knows_bundled_charts: bool = False
    """Whether the release tells the version of the chart that a HelmChartConfig is for."""
    installs: list[InstalledAddon] = []
    unknown: list[Unassessed] = []
    """What installs something, and does not show what."""
    other_charts: list[InstalledAddon] = []
    """Those that are no known add-on."""
    unsure: list[tuple[InstalledAddon, Location, str]] = []
    """Known add-ons whose version the files do not show, each with the reason."""
    _first_unsure: dict[tuple[str, str | None], InstalledAddon] = {}
    """The first in `unsure`, by component and namespace."""

    @cached_property
    def _by_image_name(self) -> dict[str, list[Addon]]:
        return grouped((e.rpartition("/")[2], a) for a in self.addons.values() for e in a.images)

    @cached_property
    def _by_chart_name(self) -> dict[str, list[tuple[Addon, Chart]]]:
        return grouped((each.name, (a, each)) for a in self.addons.values() for each in a.charts)

    def run(self) -> None:
        subjects = self.view.subjects
        pins = [
            e for e in self.view.pins.charts if not (e.is_bundled and self.knows_bundled_charts)
        ]
        groups = charts.by_version_line([each for each in pins if not self._set_aside(each)])
        variants = Counter(each[0].declared for each in groups)
        for releases in sorted(groups, key=self._is_companion):
            self._chart(releases, has_variants=variants[releases[0].declared] > 1)
        for subject in of_kinds(subjects, LONG_RUNNING_KINDS):
            if not self.view.builds.is_fragment(subject):
                for image in images_of(template_of(subject)):
                    self._image(image)
        for crd in subjects.get("CustomResourceDefinition", ()):
            self._crd(crd["metadata"]["annotations"])
        for address, tag in self.view.pins.git:
            self._pins_addon(address, tag, is_manifest=False)
        for entry in self._addresses():
            self._address(entry)
        unsure = dict.fromkeys(installed for installed, _, _ in self.unsure)
        charts.mark_shared_pins(
            [*self.installs, *unsure, *self.other_charts], self.view.pins.charts
        )
        for setting in subjects.get("Setting", ()):
            running = maybe_version(setting["value"].text)
            if setting.name == "server-version" and running:
                self._server_version(running, setting["value"])
        for config in subjects.get("Cluster", ()):
            if config.api_version.startswith("kind."):
                self._unsure(config.root, "The kind version for this config is not known.", "kind")

    def _set_aside(self, pin: ChartPin) -> bool:
        """An archived chart would get steps that upgrade nothing, and could hold the route back."""
        if archive := archive_of(pin.declared.address.file, self.view.builds):
            reason = f"Nothing here syncs {archive}, so this chart is taken not to be installed."
            remedy = "If it is installed, move it out of that directory, or pass it as the PATH."
            places = charts.locations([pin], self.view)
            self.unknown += [unassessed("archived", reason, remedy, each) for each in places]
        return bool(archive)

    def _is_companion(self, releases: Releases) -> bool:
        """Those come last, since each joins the install of its main chart."""
        name = releases[0].chart.name
        return name.endswith("-crd") or any(
            c.companion for _, c in self._by_chart_name.get(name, ())
        )

    def _unsure(self, at: Field, reason: str, component: str) -> None:
        """If --from gives its version, it is upgraded, and this pin has to be changed by hand."""
        addon, namespace = self.addons[component], at.subject.namespace
        if (
            installed := self._first_unsure.get((component, namespace))
        ) is None:  # it has many images
            installed = InstalledAddon(addon, UNKNOWN, "", namespace, at.subject.name)
            self.unsure.append((installed, self.view.location_of(at), reason))
            self._first_unsure[component, namespace] = installed
        if at.path:
            installed.pins.append(VersionPin(Spot.of(at), "image", None))

    def _unsure_chart(self, releases: Releases, reason: str, addon: Addon) -> None:
        first = releases[0]
        installed = InstalledAddon(addon, UNKNOWN, "", first.namespace, first.release)
        if not first.is_bundled:
            pin = VersionPin(version_line(first), "chart", None)
            installed.pins.append(charts.version_pin(releases, pin))
        charts.add_releases(installed, releases, self.view, has_variants=False)
        self.unsure += [
            (installed, place, reason) for place in charts.locations(releases, self.view)
        ]

    def _server_version(self, running: Version, at: Field) -> None:
        """Rancher's own server-version Setting takes precedence over a pin."""
        rancher = self.addons["rancher"]
        installed = self._owner(rancher, running) or self._find_or_add(rancher, running, None)
        is_pinned = installed.pins and installed.version != UNKNOWN
        installed.pinned = installed.version if is_pinned else None
        installed.version = running
        installed.pins.append(VersionPin(Spot.of(at), "report", "release"))

    def _find_or_add(self, addon: Addon, version: Version, namespace: str | None) -> InstalledAddon:
        for installed in (each for each in self.installs if each.addon is addon):
            is_near = namespace == installed.namespace or None in (namespace, installed.namespace)
            if installed.version == version and is_near:
                return installed
        self.installs.append(InstalledAddon(addon, version, namespace=namespace))
        return self.installs[-1]

    # Charts

    def _chart(self, releases: Releases, *, has_variants: bool) -> None:
        first = releases[0]
        source, written, name = first.chart, first.version, first.chart.name
        if source.directory and self.view.has_chart(source.directory):
            return
        # A companion has a name such as `base`, which says nothing without its publisher.
        namesakes = [
            (addon, chart)
            for addon, chart in self._by_chart_name.get(name, ())
            if not chart.companion or charts.has_known_publisher(addon, chart, source, UNKNOWN)
        ]
        is_remote_chart = name and not (source.directory or first.is_bundled)
        if not namesakes and is_remote_chart and not is_placeholder(name):
            self.other_charts.append(chart_install(releases, self.view, has_variants=has_variants))
            return
        if not namesakes:
            reason = f"The catalog does not have the chart {name}."
            if is_placeholder(name):
                reason = "The chart's name is a variable or a template."
            elif source.directory:
                reason = f"The chart in {source.directory} is not under PATH, and was not read."
            self.unknown += [
                unassessed("unknown-chart", reason if name else _NAMELESS, _RENDER, place)
                for place in charts.locations(releases, self.view)
            ]
            return
        pinned = maybe_version(written.text) if written else None
        unpinned, (addon, chart) = _why_unpinned(releases, pinned), namesakes[0]
        if chart.companion:
            self._companion(releases, addon, chart, None if unpinned else pinned)
            return
        if unpinned:
            self._unsure_chart(releases, unpinned, addon)
            return
        assert written and pinned
        known = [pair for pair in namesakes if charts.has_known_publisher(*pair, source, pinned)]
        addon, chart = known[-1] if known else namesakes[0]
        pin = charts.version_pin(releases, VersionPin(written.at, "chart", "chart", written.text))
        if (app := chart.app_of(pinned) if known else None) is None:
            whose = "" if known else f" from {_host(source.repository) or 'an unnamed repository'}"
            what = f"the chart {name} {pinned.text[1:]}{whose}"
            self._unsure_chart(releases, f"The {addon.name} version in {what} is not known.", addon)
        elif name.endswith("-crd") and (owner := self._owner(addon, pinned)):
            counts: Counts = "chart" if owner.chart_version == pinned else None
            owner.pins.append(replace(pin, form="crds", counts=counts))
        else:
            # Where overlays differ, the route has to start from the oldest.
            tags = (running_version(each, app) for each in releases if each.is_asked_for)
            running = app if addon.is_rancher_chart else min(tags)
            installed = InstalledAddon(
                addon, running, "", first.namespace, first.release, chart, pinned, [pin]
            )
            if running > app:  # only its main image is that far, and the chart's others are not
                installed.pinned = app
            charts.add_releases(installed, releases, self.view, has_variants=has_variants)
            self.installs.append(installed)

    def _companion(
        self, releases: Releases, addon: Addon, chart: Chart, pinned: Version | None
    ) -> None:
        first = releases[0]
        if (owner := self._owner(addon, pinned)) is None:  # it must never get ahead of that
            reason = f"The chart {chart.name} belongs to {addon.name}, which is not in these files."
            self._unsure_chart(releases, reason, addon)
            return
        line = version_line(first)
        own, is_first = owner.chart_version, chart.companion == "before"
        is_level = pinned and own and (pinned == own or (is_first and pinned > own))
        like = VersionPin(line, "crds" if is_first else "chart", "chart" if is_level else None)
        owner.pins.append(charts.version_pin(releases, like))
        charts.add_releases(owner, releases, self.view, has_variants=False)
        for other in (each for each in self.installs if each.addon is addon and each is not owner):
            cause = f"The chart {chart.name} is upgraded with another install of {addon.name}."
            remedy = "If this install also uses that chart, upgrade it by hand in this step."
            other.warnings += [Caveat(line, cause, remedy, "clusters")] * is_first

    def _owner(self, addon: Addon, version: Version | None) -> InstalledAddon | None:
        """The install that a pin of CRDs goes with."""
        every = (*self.installs, *(installed for installed, _, _ in self.unsure))
        own = [installed for installed in every if installed.addon is addon]
        alike = (each for each in own if version in (each.version, each.chart_version))
        return next(alike, own[0] if own else None)

    # Images

    def _image(self, image: Field) -> None:
        if not (likely := self._by_image_name.get(path_of(image.text).rpartition("/")[2])):
            return
        addon = next((each for each in likely if is_image_of(image.text, each.images)), None)
        if addon is None or (addon.name in self.bundled and "rancher/" in image.text):
            return
        running = _version_in(tag_of(image.text))
        if running and addon.lines_by_tag:
            running = addon.lines_by_tag.get(running.line.text)
        if file := self.view.builds.image_override(image):
            self._unsure(image, f"{file} changes this image of {addon.name}.", addon.name)
        elif running is None:
            reason = f"The image tag does not show the version of {addon.name}."
            self._unsure(image, reason, addon.name)
        else:
            installed = self._find_or_add(addon, running, image.subject.namespace)
            installed.release_name = installed.release_name or image.subject.name
            installed.pins.append(VersionPin(Spot.of(image), "image", "release"))

    # CRDs

    def _crd(self, annotations: Field) -> None:
        for addon in self.addons.values():
            key = addon.version_annotation
            if not key or (release := maybe_version(annotations[key].text)) is None:
                continue
            installed, at = self._find_or_add(addon, release, None), Spot.of(annotations[key])
            if all(pin.spot.address.file != at.address.file for pin in installed.pins):
                cause = f"This file is a copy of the CRDs of {addon.name}."
                remedy = "Replace it with the new upstream CRDs, from the same release channel."
                obstacles = (Caveat(at, cause, remedy),)
                installed.pins.append(VersionPin(at, "crds", "release", obstacles=obstacles))

    # Addresses

    def _addresses(self) -> Iterator[Field]:
        """The entries that can be the address of a Git repository or of a release's file."""
        for kind, keys in _LISTS_OF_ADDRESSES.items():
            for subject in self.view.subjects.get(kind, ()):
                items = (item for key in keys for item in subject[key].items())
                yield from (item for item in items if is_remote(item.text))

    def _address(self, entry: Field) -> None:
        tag = Written(entry.text, Spot.of(entry))
        installed = self._pins_addon(entry.text, tag, is_manifest=True)
        if entry.subject.kind == CLUSTER_CONFIG:  # whose addresses are reported where it is read
            return
        if installed is None:
            reason = f"This entry loads manifests from {_host(entry.text)}, which were not read."
            location = self.view.location_of(entry)
            self.unknown.append(unassessed("remote-resource", reason, _RENDER, location))
            return
        for each in self.view.builds.stacked_on(entry.subject.address.file):
            for root in charts.patches_of(each) if installed.version != UNKNOWN else ():
                found = pins_in_patches(root, installed.addon, installed.version)
                charts.add_found(installed, list(found))

    def _pins_addon(
        self, address: str, tag: Written, *, is_manifest: bool
    ) -> InstalledAddon | None:
        named = _version_in(tag.text)
        if not ((match := _GITHUB.search(address)) and (named or tag.obstacles)):
            return None
        # One repository can hold many charts, and then its tags say which is meant.
        names = {match[2].removesuffix("-helm-chart"), re.sub(r"-v?\d.*", "", tag.text)}
        for addon in self.addons.values():
            if not names & {addon.name, *(chart.name for chart in addon.charts)}:
                continue
            is_upstream = match[1] in addon.owners  # a fork need not have the next tag
            is_whole = is_manifest and "crd" not in address and (addon.images or "?ref=" in address)
            is_release = is_upstream and named and addon.release(named)
            counts: Counts = "release"
            if installed := self._owner(addon, named):
                versions: dict[Version | None, Counts]
                versions = {installed.chart_version: "chart", installed.version: "release"}
                counts = versions.get(named) if is_upstream and named else None
            elif named and is_release and (is_whole or addon.version_annotation):
                installed = self._find_or_add(addon, named, None)
            if installed:
                pin = VersionPin(tag.at, "crds", counts, obstacles=tag.obstacles)
                charts.add_found(installed, [pin])
                return installed
        return None


def _why_unpinned(releases: Releases, pinned: Version | None) -> str | None:
    first = releases[0]
    name = first.chart.name
    if first.is_bundled:
        return f"These values are for the {name} bundled with K3s or RKE2. Its version is unknown."
    if first.version is None:
        return f"The source of the chart {name} is not in these files, or names no version."
    if not all(each.version and each.version.is_certain for each in releases):
        return f"A Kustomize replacement sets the version of the chart {name}, so it is not known."
    if pinned is None or pinned.is_line:
        return f"The chart {name} is not pinned to one version."
    return None


def _host(repository: str) -> str:
    """Without the login that an address may hold."""
    host = repository.rpartition("://")[2].partition("/")[0].rpartition("@")[2]
    return re.sub(r"(:\D|\?).*", "", host)  # git@host:owner has no slash before its path
