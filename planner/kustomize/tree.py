"""Every build that an object is part of, stage by stage."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from migrations.fields import Field
from migrations.subjects import Address, Subject
from planner.inventory.source import Source
from planner.kustomize.controllers import syncs_in
from planner.kustomize.kustomizations import Kustomization, kustomizations_in
from planner.kustomize.merging import MisfitError, is_deletion
from planner.kustomize.selector import Built
from planner.kustomize.stages import (
    Image,
    JsonPatch,
    Labels,
    MergePatch,
    Patch,
    Reference,
    Stage,
    UnreadPatch,
)

Chain = tuple[Kustomization, ...]


class Passage(Struct, frozen=True):
    """An object's way through one stage."""

    stage: Stage
    before: Built
    after: Built | None
    """None where the stage deletes it, or does not fit it."""
    is_aimed: bool


class Build(Struct, frozen=True):
    top: Kustomization
    passages: Sequence[Passage]
    result: Built | None


class Tree:
    def __init__(self, sources: Mapping[str, Source], *, with_controllers: bool = True) -> None:
        self.sources = sources
        self.syncs = syncs_in(sources)
        found = kustomizations_in(sources, self.syncs)
        self.kustomizations = [each for each in found if with_controllers or each.is_file]
        self._at = {each.home: each for each in self.kustomizations if each.is_file}
        self._listing: dict[str, list[Kustomization]] = defaultdict(list)
        for each in self.kustomizations:
            own = [each.home] if each.sync and each.home else []
            for member in dict.fromkeys([*own, *each.members, *each.components]):
                self._listing[member].append(each)
        self._synced: dict[str, list[Kustomization]] = defaultdict(list)
        for each in self.kustomizations:
            if each.sync and each.home and each.home not in self._at:
                self._synced[each.home].append(each)
        self._syncing_in: dict[str, list[Kustomization]] = {}
        self._chains: dict[str, list[Chain]] = {}
        self._files: dict[Kustomization, list[str]] = {}
        self._builds: dict[Subject, list[Build]] = {}

    @property
    def tops(self) -> set[Kustomization]:
        return {chain[-1] for file in self.sources for chain in self.chains_of(file)}

    def works_on(self, subject: Subject) -> bool:
        """Whether any entry could be aimed at it, or it is a patch itself."""
        chains = self.chains_of(subject.address.file)
        is_staged = bool(chains) and any(each.stages for chain in chains for each in chain)
        return is_staged or self.is_fragment(subject)

    def builds_of(self, subject: Subject) -> list[Build]:
        if subject not in self._builds:
            is_built = subject.is_object and not subject.address.within
            chains = self.chains_of(subject.address.file) if is_built else []
            self._builds[subject] = [_build(subject, chain) for chain in chains]
        return self._builds[subject]

    def chains_of(self, file: str) -> list[Chain]:
        """For each build, the kustomizations that work on the file, the innermost first."""
        if file not in self._chains:
            is_loose = file not in self._patch_files and file not in self._own_files
            holders = self._holders(file, is_loose)
            self._chains[file] = [chain for each in holders for chain in self._from(each, ())]
        return self._chains[file]

    def _holders(self, path: str, is_loose: bool = True) -> list[Kustomization]:
        is_inside = is_loose and path != "." and not path.startswith("../")
        syncing = self._syncing(path.rpartition("/")[0]) if is_inside and self._synced else ()
        return [*self._listing.get(path, ()), *syncing]

    def _syncing(self, directory: str) -> list[Kustomization]:
        """A controller takes all in its directory that no kustomization there stands over."""
        if directory not in self._syncing_in:
            found: list[Kustomization] = []
            for depth, path in enumerate(_upwards(directory)):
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
        chain = (*inner, *self._unfolded(components, (holder,)), holder)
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
    def _own_files(self) -> set[str]:
        return {each.file for each in self._at.values()}

    @cached_property
    def _patch_files(self) -> set[str]:
        inline = {each.file for each in self.kustomizations if each.sync or each.home is None}
        patches = (stage for stage in self.stages if isinstance(stage, Patch))
        return {patch.file for patch in patches} - inline

    @property
    def stages(self) -> Iterator[Stage]:
        return (stage for each in self.kustomizations for stage in each.stages)

    def passages_through(self, stage: Stage) -> Iterator[tuple[Subject, Build, Passage]]:
        """Of every object that comes by, whether or not the stage is aimed at it."""
        for file in self._files_through(self._owners[stage]):
            for subject in self.sources[file].subjects:
                if stage.selector.is_for(subject.kind):
                    for build in self.builds_of(subject):
                        yield from ((subject, build, p) for p in build.passages if p.stage is stage)

    def targets_of(self, stage: Stage) -> list[Subject]:
        aimed = (subject for subject, _, each in self.passages_through(stage) if each.is_aimed)
        return list(dict.fromkeys(aimed))

    @cached_property
    def _owners(self) -> dict[Stage, Kustomization]:
        return {stage: each for each in self.kustomizations for stage in each.stages}

    def _files_through(self, owner: Kustomization) -> list[str]:
        """Going down from it, and from what includes it as a Component, finds all that may be."""
        if owner not in self._files:
            pending, reached = [owner], dict[str, None]()
            for each in pending if owner.is_file else ():  # which grows
                users = self._listing.get(each.home or "", ())
                pending += [u for u in users if each in self._components(u) and u not in pending]
            for each in pending:  # so does this
                paths = [*each.members, *each.components]
                if each.sync and each.home:
                    paths += [each.home] if each.home in self._at else self._below(each.home)
                for path in (path for path in paths if path not in reached):
                    reached[path] = None
                    pending += [self._at[path]] if path in self._at else []
            files = (file for file in reached if file in self.sources)
            self._files[owner] = [f for f in files if any(owner in c for c in self.chains_of(f))]
        return self._files[owner]

    def _below(self, directory: str) -> list[str]:
        paths = self._sorted_paths
        if directory == ".":
            return paths
        return paths[bisect_left(paths, f"{directory}/") : bisect_left(paths, f"{directory}0")]

    @cached_property
    def _sorted_paths(self) -> list[str]:
        return sorted([*self.sources, *filter(None, self._at)])

    @cached_property
    def _fragments(self) -> dict[Address, list[MergePatch]]:
        found = defaultdict(list)
        for stage in self.stages:
            if isinstance(stage, MergePatch) and not stage.body.path:
                found[stage.body.subject.address].append(stage)
        return found

    def stages_of(self, fragment: Subject) -> list[MergePatch]:
        return self._fragments.get(fragment.address, [])

    @cached_property
    def additions(self) -> dict[Subject, list[tuple[Field, Subject, Subject]]]:
        """Each entry that writes into an object and is none itself, with it before and after."""
        stages = (stage for stage in self.stages if _writes(stage))
        subjects = dict.fromkeys(each for stage in stages for each in self.targets_of(stage))
        return {subject: list(self._additions_to(subject)) for subject in subjects}

    def _additions_to(self, subject: Subject) -> Iterator[tuple[Field, Subject, Subject]]:
        for each in (passage for build in self.builds_of(subject) for passage in build.passages):
            stage = each.stage
            if _writes(stage) and each.is_aimed and each.after:
                states = (
                    Subject(subject.address, b.root["kind"].text or subject.kind, b.value)
                    for b in (each.before, each.after)
                )
                at = stage.pairs if isinstance(stage, Labels) else stage.selector.at
                yield at, next(states), next(states)

    # What rules ask

    def is_fragment(self, subject: Subject) -> bool:
        return subject.address in self._fragments

    def follows_base(self, subject: Subject) -> bool:
        if not (stages := self._fragments.get(subject.address)):
            return False
        bases = (base for stage in stages for base in self.targets_of(stage))
        return any(base.api_version == subject.api_version for base in bases)

    def patch_for(self, subject: Subject) -> str | None:
        for passage in (each for build in self.builds_of(subject) for each in build.passages):
            if passage.is_aimed and isinstance(passage.stage, Patch | UnreadPatch):
                return passage.stage.file
        return None

    def gets_selector(self, subject: Subject, *, at_once: bool) -> bool:
        def selects(stage: Stage) -> bool:
            return isinstance(stage, Labels) and _has_selector(Built(stage.apply(subject.value)))

        if at_once:
            holders = self._holders(subject.address.file)
            return bool(holders) and all(any(map(selects, each.stages)) for each in holders)
        results = (build.result for build in self.builds_of(subject))
        return any(each and _has_selector(each) for each in results)

    def image_override(self, image: Field) -> str | None:
        """The kustomization that replaces an image, if one does."""
        for passage in (each for build in self.builds_of(image.subject) for each in build.passages):
            stage = passage.stage
            if isinstance(stage, Image) and stage.selector.takes(image.text):
                return stage.file
        return None

    def idle_targets(self, subject: Subject) -> Iterator[tuple[Field, str, str, str]]:
        for each in self._written_in.get(subject.address, ()):
            for stage in each.stages:
                selector = stage.selector
                has_target = isinstance(stage, Reference) or "target" in selector.at.path[-1:]
                if has_target and selector.version and not self.targets_of(stage):
                    yield selector.at, selector.group, selector.version, selector.kind

    @cached_property
    def _written_in(self) -> dict[Address, list[Kustomization]]:
        found = defaultdict(list)
        for each in self.kustomizations:
            found[each.settings.subject.address].append(each)
        return found


def _upwards(directory: str) -> Iterator[str]:
    while directory:
        yield directory
        directory = directory.rpartition("/")[0]
    yield "."


def _writes(stage: Stage) -> bool:
    is_annotations = isinstance(stage, Labels) and stage.section == "annotations"
    return is_annotations or isinstance(stage, JsonPatch | Image)


def _has_selector(built: Built) -> bool:
    return bool(built.root["spec"]["selector"].value)


def _build(subject: Subject, chain: Chain) -> Build:
    passages: list[Passage] = []
    built: Built | None = Built(subject.value)
    for stage in (stage for each in chain for stage in each.stages):
        if built is None:
            break
        is_aimed = stage.selector.matches(built)
        passages.append(
            Passage(stage, built, _through(stage, built) if is_aimed else built, is_aimed)
        )
        built = passages[-1].after
    return Build(chain[-1], passages, built)


def _through(stage: Stage, built: Built) -> Built | None:
    if isinstance(stage, MergePatch) and is_deletion(stage.body.value):
        return None
    try:
        return built.becomes(stage.apply(built.value))
    except MisfitError:
        return None
