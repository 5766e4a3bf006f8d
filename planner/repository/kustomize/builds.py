"""Every build that an object is part of, stage by stage."""

import posixpath
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from compat.grouping import grouped
from migrations.chart_values import with_value
from migrations.kubernetes.pods import image_name
from migrations.subjects import FIXED_VALUE, Address, Field, Subject
from planner.files.checkout import Checkout
from planner.repository.deployers import DEPLOYERS
from planner.repository.deployers.deployer import Sync
from planner.repository.files import Files, upwards
from planner.repository.kustomize.kustomizations import Kustomization, kustomizations_in
from planner.repository.kustomize.object_build import Build, Chain, Passage, build_of
from planner.repository.kustomize.possible_overlays import (
    PossibleOverlay,
    PossibleOverlays,
    possible_overlays,
)
from planner.repository.kustomize.selector import Resource, images_below
from planner.repository.kustomize.transformers import (
    Image,
    JsonPatch,
    KustomizePatch,
    Labels,
    MergePatch,
    NameReference,
    Opaque,
    Stage,
    generated_items,
)
from planner.repository.source_file import Source


class Addition(NamedTuple):
    """An entry that writes into an object, but is no object itself, such as a JSON patch."""

    at: Field
    before: Subject
    after: Subject
    end: Subject | None
    """The object at the end of the build."""


class Builds:
    def __init__(
        self,
        sources: Mapping[str, Source],
        checkout: Checkout | None = None,
        *,
        with_controllers: bool = True,
        earlier: "Builds | None" = None,
    ) -> None:
        """`earlier` is that of the same files before an edit, and only saves time."""
        self.sources = sources
        self.files: Files = earlier.files.edited(sources) if earlier else Files(sources, checkout)
        self.syncs = [sync for each in DEPLOYERS for sync in each.syncs(self.files)]
        found = kustomizations_in(self.files, self.syncs, earlier.kustomizations if earlier else ())
        self.kustomizations: list[Kustomization] = [
            each for each in found if with_controllers or each.is_file
        ]
        self._at = {each.home: each for each in self.kustomizations if each.is_file}
        self._listing: dict[str, list[Kustomization]] = defaultdict(list)
        """By path, those that list it as a resource or a component, or that sync it."""
        self._synced: dict[str, list[Kustomization]] = defaultdict(list)
        """By directory without a kustomization, the controllers that sync it."""
        self._charts: dict[Kustomization, list[str]] = defaultdict(list)
        """The local charts whose output each gets."""
        for each in self.kustomizations:
            is_of_chart = bool(each.sync and each.sync.of_chart)
            own = [each.home] if each.sync and each.home and not is_of_chart else []
            for member in dict.fromkeys([*own, *each.members, *each.components]):
                self._listing[member].append(each)
            if own and own[0] not in self._at:
                self._synced[own[0]].append(each)
            elif is_of_chart and each.home:
                self._charts[each].append(each.home)
        for sync in self.syncs:
            if sync.directory and sync.through in self._at:
                self._charts[self._at[sync.through]].append(sync.directory)
        self._post_renderers = grouped(
            (chart, each) for each, charts in self._charts.items() for chart in set(charts)
        )
        self._syncing_in: dict[str, list[Kustomization]] = {}
        self._chains: dict[str, list[Chain]] = {}
        self._passing: dict[Kustomization, dict[Stage, list[tuple[Subject, Build, Passage]]]] = {}
        self._builds: dict[Subject, list[Build]] = {}
        self._possible_builds: dict[Subject, list[tuple[PossibleOverlay, Build]]] = {}

    @property
    def tops(self) -> set[Kustomization]:
        return {chain[-1] for file in self.sources for chain in self.chains_of(file)}

    def at(self, directory: str) -> Kustomization | None:
        return self._at.get(directory)

    def works_on(self, subject: Subject) -> bool:
        """Whether any entry could be aimed at it, or it is a patch itself."""
        chains = self.chains_of(subject.address.file)
        is_staged = bool(chains) and any(each.stages for chain in chains for each in chain)
        return is_staged or self.is_fragment(subject) or bool(self.possible_builds(subject))

    def builds_of(self, subject: Subject) -> list[Build]:
        if subject not in self._builds:
            is_built = subject.is_object and not subject.address.within
            chains = self.chains_of(subject.address.file) if is_built else []
            self._builds[subject] = [build_of(subject, chain) for chain in chains]
        return self._builds[subject]

    def generated(self, kind: str) -> Iterator[tuple[Subject, dict[str, Field]]]:
        """The object that each generator makes, with the item behind each of its keys."""
        for each in self._at.values():
            for entry in each.generators(kind, are_new=True):
                items = generated_items(entry)
                names = {key: entry[key].text for key in ("name", "namespace") if entry[key].text}
                data = {key: item.text for key, item in items.items()}
                value = {"apiVersion": "v1", "kind": kind, "metadata": names, "data": data}
                subject = Subject(Address(each.file, 0, item=entry.path), kind, value)
                self._builds[subject] = [build_of(subject, chain) for chain in self._from(each, ())]
                yield subject, items

    def possible_builds(self, subject: Subject) -> list[tuple[PossibleOverlay, Build]]:
        """The builds that it may be part of, through paths that are not certain."""
        if not (self._possible_overlays.all and subject.is_object) or subject.address.within:
            return []
        if subject not in self._possible_builds:
            file = subject.address.file
            chains = [] if self.is_fragment(subject) else self.chains_of(file) or [()]
            self._possible_builds[subject] = [
                (
                    overlay,
                    build_of(subject, (*start, *self._with_components(overlay.kustomization))),
                )
                for overlay in self._possible_overlays.near(file, chains)
                for start in overlay.starts(file, chains)
            ]
        return self._possible_builds[subject]

    @cached_property
    def _possible_overlays(self) -> PossibleOverlays:
        found = possible_overlays(self.kustomizations, self.files, self.builds_of)
        return PossibleOverlays(
            e for e in found if any(k.stages for k in self._with_components(e.kustomization))
        )

    def _with_components(self, holder: Kustomization) -> Chain:
        return (*self._unfolded(self._components(holder), (holder,)), holder)

    def stacked_on(self, file: str) -> list[Kustomization]:
        """The kustomization in a file, and all that work on what it builds."""
        own = self._at.get(file.rpartition("/")[0] or ".")
        chains = self._from(own, ()) if own else ()
        return list(dict.fromkeys(each for chain in chains for each in chain))

    def syncs_of(self, file: str) -> list[Sync]:
        """The controllers that deliver a file, by a build or as it is."""
        stacked = [each for chain in self.chains_of(file) for each in chain]
        found = [each.sync for each in stacked if each.sync]
        for name in (file, *(each.file for each in stacked)) if self._plain_syncs else ():
            for directory in upwards(name.rpartition("/")[0]):
                syncs = self._plain_syncs.get(directory, ())
                found += [each for each in syncs if name == file or each.revision]
        return list(dict.fromkeys(found))

    @cached_property
    def _plain_syncs(self) -> dict[str | None, list[Sync]]:
        found = defaultdict(list)
        for sync in self.syncs:
            if sync.revision and not sync.directory:
                found[next(iter(sync.candidates), None)].append(sync)
            elif not (sync.settings or sync.of_chart):
                found[sync.directory].append(sync)
        return found

    def chains_of(self, file: str) -> list[Chain]:
        """For each build, the kustomizations that work on the file, the innermost first."""
        if file not in self._chains:
            holders = self._holders(file, is_loose=file not in self._kustomize_files)
            self._chains[file] = [chain for each in holders for chain in self._from(each, ())]
        return self._chains[file]

    def _holders(self, path: str, is_loose: bool = True) -> list[Kustomization]:
        is_inside = is_loose and path != "." and not path.startswith("../")
        is_any = self._synced or self._post_renderers
        names = self.files.checkout.names_of(path) if is_inside and is_any else ()
        syncing = (each for name in names for each in self._syncing(name.rpartition("/")[0]))
        return [*self._listing.get(path, ()), *dict.fromkeys(syncing)]

    def _syncing(self, directory: str) -> list[Kustomization]:
        """A controller deploys every file in its directory that is not below a kustomization."""
        if directory not in self._syncing_in:
            found: list[Kustomization] = []
            for depth, path in enumerate(upwards(directory)):
                found += self._post_renderers.get(path, ())
                if path in self._at:
                    break
                syncing = self._synced.get(path, ())
                found += [e for e in syncing if not depth or (e.sync and e.sync.recurses)]
            self._syncing_in[directory] = found
        return self._syncing_in[directory]

    def _from(
        self, holder: Kustomization, inner: Chain, via: Kustomization | None = None
    ) -> Iterator[Chain]:
        """A Component works on all that came before it in the kustomization that includes it."""
        components = self._components(holder)
        if via in components:
            components = components[components.index(via) + 1 :]
        # Flux and Argo CD add theirs to the kustomization in their directory, before its patches.
        last = len(inner) - bool(holder.sync and via and via.home == holder.home)
        chain = (*inner[:last], *self._unfolded(components, (holder,)), *inner[last:], holder)
        outer = self._holders(holder.home) if holder.is_file and holder.home else []
        if not (outer := [each for each in outer if each not in chain]):
            yield chain
        for each in outer:
            yield from self._from(each, chain, holder)

    def _components(self, holder: Kustomization) -> list[Kustomization]:
        return [self._at[path] for path in holder.components if path in self._at]

    def _unfolded(self, components: list[Kustomization], seen: Chain) -> Iterator[Kustomization]:
        for each in components:
            if each not in seen:
                yield from self._unfolded(self._components(each), (*seen, each))
                yield each

    @cached_property
    def _kustomize_files(self) -> set[str]:
        """Kustomizations and patch files, which a controller does not deploy as manifests."""
        inline = {each.file for each in self.kustomizations if each.sync}
        patches = {each.file for each in self.stages if isinstance(each, KustomizePatch)}
        return (patches - inline) | {each.file for each in self._at.values()}

    @property
    def stages(self) -> Iterator[Stage]:
        return (stage for each in self.kustomizations for stage in each.stages)

    def passages_through(self, stage: Stage) -> list[tuple[Subject, Build, Passage]]:
        """For every object of its kind that meets the stage, whether or not its target matches."""
        if (owner := self._owners[stage]) not in self._passing:
            self._passing[owner] = grouped(
                (passage.stage, (subject, build, passage))
                for file in self._files_through(owner)
                for subject in self.sources[file].subjects
                for build in self.builds_of(subject)
                for passage in (build.passages if owner in build.chain else ())
                if passage.stage.selector.is_for(subject.kind)
            )
        return self._passing[owner].get(stage, [])

    def targets_of(self, stage: Stage) -> list[Subject]:
        aimed = (subject for subject, _, each in self.passages_through(stage) if each.is_aimed)
        return list(dict.fromkeys(aimed))

    @cached_property
    def _owners(self) -> dict[Stage, Kustomization]:
        return {stage: each for each in self.kustomizations for stage in each.stages}

    def _files_through(self, owner: Kustomization) -> list[str]:
        """The files that it works on: below it, or below what includes it as a Component."""
        pending, reached = [owner], dict[str, None]()
        for each in pending if owner.is_file else ():  # which grows
            users = self._listing.get(each.home or "", ())
            pending += [u for u in users if each in self._components(u) and u not in pending]
        for each in pending:  # so does this
            paths = [*each.members, *each.components]
            paths += [path for chart in self._charts.get(each, ()) for path in self._below(chart)]
            if each.sync and each.home:
                paths += [each.home] if each.home in self._at else self._below(each.home)
            for path in (path for path in paths if path not in reached):
                reached[path] = None
                pending += [self._at[path]] if path in self._at else []
        files = (file for file in reached if file in self.sources)
        return [file for file in files if any(owner in chain for chain in self.chains_of(file))]

    def _below(self, directory: str) -> list[str]:
        paths = self._sorted_paths
        if directory != ".":
            start, end = (bisect_left(paths, (directory + each, "")) for each in "/0")
            paths = paths[start:end]
        return [path for _, path in paths]

    @cached_property
    def _sorted_paths(self) -> list[tuple[str, str]]:
        """Each path under every name that symbolic links give it."""
        paths = [*self.sources, *filter(None, self._at)]
        return sorted((name, path) for path in paths for name in self.files.checkout.names_of(path))

    @cached_property
    def _fragments(self) -> dict[Address, list[MergePatch]]:
        """The documents that are strategic merge patches, with the entries that use each."""
        whole = (e for e in self.stages if isinstance(e, MergePatch) and not e.body.path)
        editable = (each for each in whole if each.body.subject.kind != FIXED_VALUE)
        return grouped((each.body.subject.address, each) for each in editable)

    def stages_of(self, fragment: Subject) -> list[MergePatch]:
        return self._fragments.get(fragment.address, [])

    @cached_property
    def additions(self) -> dict[Subject, list[Addition]]:
        stages = (stage for stage in self.stages if _writes(stage))
        subjects = dict.fromkeys(each for stage in stages for each in self.targets_of(stage))
        return {subject: list(self._additions_to(subject)) for subject in subjects}

    def _additions_to(self, subject: Subject) -> Iterator[Addition]:
        def state(built: Resource) -> Subject:
            return Subject(subject.address, built.root["kind"].text or subject.kind, built.value)

        for build in self.builds_of(subject):
            for each in build.aimed:
                if _writes(stage := each.stage) and each.after:
                    at = stage.pairs if isinstance(stage, Labels) else stage.selector.at
                    end = None if build.is_deleted else state(build.result or each.after)
                    yield Addition(at, state(each.before), state(each.after), end)

    # What rules ask

    def is_fragment(self, subject: Subject) -> bool:
        return subject.address in self._fragments

    def as_built(self, subject: Subject) -> Iterator[tuple[str, Subject]]:
        if self.is_fragment(subject):
            return
        if not (builds := self.builds_of(subject)):
            yield posixpath.dirname(subject.address.file), subject
        for build in (each for each in builds if not each.is_deleted):
            built = build.result or build.passages[-1].before
            value, names = built.value, {name for _, name in built.ids}
            # `replicas` is no stage, since no fix has to follow it.
            for entry in (e for each in build.chain for e in each.settings["replicas"].items()):
                if entry["name"].text in names and built.root["spec"]["template"].exists:
                    value = with_value(value, ("spec", "replicas"), entry["count"].value)
            yield build.top.title, Subject(subject.address, subject.kind, value)

    def follows_base(self, subject: Subject) -> bool:
        bases = (base for stage in self.stages_of(subject) for base in self.targets_of(stage))
        return any(base.api_version == subject.api_version for base in bases)

    def patch_for(self, subject: Subject) -> str | None:
        for stage in (each.stage for build in self.builds_of(subject) for each in build.aimed):
            if stage.is_replacement or isinstance(stage, KustomizePatch | Opaque):
                return stage.file
        return None

    def gets_selector(self, subject: Subject, *, at_once: bool) -> bool:
        def selects(stage: Stage) -> bool:
            return isinstance(stage, Labels) and _has_selector(Resource(stage.apply(subject.value)))

        if at_once:
            holders = self._holders(subject.address.file)
            return bool(holders) and all(any(map(selects, each.stages)) for each in holders)
        results = (build.result for build in self.builds_of(subject))
        return any(each and _has_selector(each) for each in results)

    def image_override(self, image: Field) -> str | None:
        """The kustomization or the patch that replaces an image, if one does."""
        for passage in (each for build in self.builds_of(image.subject) for each in build.passages):
            if _sets_image(passage, image.text):
                return passage.stage.file
        return None

    def idle_targets(self, subject: Subject) -> Iterator[tuple[Field, str, str, str]]:
        for each in self._written_in.get(subject.address, ()):
            for stage in each.stages:
                selector = stage.selector
                has_target = isinstance(stage, NameReference) or "target" in selector.at.path[-1:]
                if has_target and selector.version and not self.targets_of(stage):
                    yield selector.at, selector.group, selector.version, selector.kind

    def written_in(self, address: Address) -> list[Kustomization]:
        return self._written_in.get(address, [])

    @cached_property
    def _written_in(self) -> dict[Address, list[Kustomization]]:
        return grouped((each.settings.subject.address, each) for each in self.kustomizations)


def _writes(stage: Stage) -> bool:
    is_annotations = isinstance(stage, Labels) and stage.section == "annotations"
    return is_annotations or isinstance(stage, JsonPatch | Image)


def _has_selector(built: Resource) -> bool:
    return bool(built.root["spec"]["selector"].value)


def _sets_image(passage: Passage, image: str) -> bool:
    """Also to what it is already, since the patch would then keep it there."""
    stage = passage.stage
    if not (isinstance(stage, KustomizePatch) and passage.is_aimed):
        return isinstance(stage, Image) and stage.selector.takes(image)
    had, has = (
        bool(built and image in (each.text for each in images_below(built.root)))
        for built in (passage.before, passage.after)
    )
    is_lost = had and not has and passage.after is not None
    return is_lost or image_name(image) in str(stage.body.value)
