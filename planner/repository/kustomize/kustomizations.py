"""Read kustomizations: Kustomize's own files, and what Flux, Argo CD and Fleet have like them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from compat.records import replace
from migrations.documents.yaml.parse import ParseError, load
from migrations.subjects import FIXED_VALUE, Field, Subject
from migrations.wording import listed
from planner.repository.deployers.deployer import Sync
from planner.repository.deployers.fleet import patch_chains
from planner.repository.files import Files
from planner.repository.kustomize.selector import Selector, exactly
from planner.repository.kustomize.transformers import (
    Generator,
    IgnoreDifferences,
    Image,
    JsonPatch,
    Labels,
    MergePatch,
    NameReference,
    Opaque,
    Rename,
    Stage,
)
from planner.repository.objects import KUSTOMIZATION_NAMES, is_kustomization_file

KEYS = {
    *("apiVersion", "kind", "metadata", "resources", "bases", "components", "crds", "namespace"),
    *("namePrefix", "nameSuffix", "commonLabels", "labels", "commonAnnotations", "patches", "vars"),
    *("patchesStrategicMerge", "patchesJson6902", "images", "replacements", "replicas"),
    *("configMapGenerator", "secretGenerator", "generatorOptions", "generators", "configurations"),
    *("helmGlobals", "helmCharts", "helmChartInflationGenerator", "transformers", "validators"),
    *("sortOptions", "buildMetadata", "sops"),
}
"""The keys whose effect is modelled here, or that do nothing to the fields that rules change."""
GENERATORS = {"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"}
_EDITS = ("patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "components")
_MAY_READ_FILES = (*_EDITS, "transformers", "configurations")
_HARMLESS = ("ReplicaCountTransformer", "HashTransformer", "SortOrderTransformer")
_FIELD_SPECS = ("varReference", "commonLabels", "commonAnnotations", "images", "namespace")
_REMOTE = re.compile(r"://|^(?:git::|gh:|[\w-]+@[\w.-]+:|github\.com[/:])|\?(?:ref|version)=")
_ONE_LINE_YAML = re.compile(r"""^\s*[\[{]|[:,] |['"]""")
_NAMES_FILES = (
    *("resources.*", "bases.*", "components.*", "transformers.*", "configurations.*"),
    *("patchesStrategicMerge.*", "patches.*", "patches.*.path", "patchesJson6902.*.path"),
    "replacements.*.path",
)


class Kustomization(Struct, frozen=True, eq=False, dict=True):
    settings: Field
    home: str | None
    """The directory that its paths start from. None for one that patches a chart's output."""
    files: Files
    sync: Sync | None = None
    """Set for a controller's own settings, which apply on top of what its directory builds."""

    @property
    def file(self) -> str:
        return self.settings.subject.address.file

    @property
    def is_file(self) -> bool:
        return self.sync is None and is_kustomization_file(self.file)

    @property
    def title(self) -> str:
        if self.sync:
            return self.sync.title + (f" in {self.file}" if self.sync.subject.label else "")
        return self.file

    def _paths(self, *keys: str) -> list[tuple[str, Field]]:
        """Each with the entry that names it."""
        entries = (entry for key in keys for entry in self.settings.select(key))
        return [(self._path(entry.text), entry) for entry in entries if _is_path(entry.text)]

    @cached_property
    def members(self) -> list[str]:
        return [path for path, _ in self._paths("resources.*", "bases.*")]

    @cached_property
    def components(self) -> list[str]:
        return [path for path, _ in self._paths("components.*")]

    @property
    def named_paths(self) -> dict[str, Field]:
        return dict(self._paths(*_NAMES_FILES))

    @cached_property
    def stages(self) -> list[Stage]:
        """In the order in which Kustomize runs them."""
        sync = self.sync
        stages = [*self._generators(), *self._unread_components()]
        for settings in sync.settings if sync else [self.settings]:
            stages += self._stages(settings)
        is_template = self.files.is_template(self.settings.subject)
        if is_template and (not sync or "patches" in self.files.sources[self.file].text):
            stages.append(Opaque(Selector(self.settings), "a templated entry"))
        elif not sync and (keys := [e for e in self.settings.entries() if e.key not in KEYS]):
            names = listed(each.key for each in keys)
            gap = f"This kustomization sets {names}, whose effect was not checked."
            what, topic = f"the kustomization's {names}", f"its {names}"
            stages.append(Opaque(Selector(keys[0]), what, False, gap, topic))
        return stages + list(_of_controller(sync) if sync else ())

    @cached_property
    def stands_alone(self) -> bool:
        """Whether it is sure that no other file goes into its stages."""
        every = self.sync.settings if self.sync else [self.settings]
        is_whole = bool(self.sync) or self.is_file
        return is_whole and not any(each[key].exists for each in every for key in _MAY_READ_FILES)

    @cached_property
    def by_name_start(self) -> dict[int, dict[str, list[int]]]:
        """An index of the stages by the prefix of the names that they match, and by its length."""
        index: dict[int, dict[str, list[int]]] = {}
        for number, stage in enumerate(self.stages):
            start = stage.selector.name_start
            index.setdefault(len(start), {}).setdefault(start, []).append(number)
        return index

    def _unread_components(self) -> Iterator[Stage]:
        for entry in self.settings["components"].items():
            if self.home and not self._kustomization_at(self._path(entry.text)):
                name = entry.text if is_plain_path(entry.text) else "at a remote URL"
                yield Opaque(Selector(entry), f"the component {name}")

    def _kustomization_at(self, home: str) -> list[Field]:
        names = (posixpath.normpath(f"{home}/{name}") for name in KUSTOMIZATION_NAMES)
        return [root for name in names for root in self.files.documents(name)[:1]]

    def generators(self, kind: str, *, are_new: bool) -> list[Field]:
        """The entries that create an object, or those that merge into or replace a base's."""
        entries = self.settings[GENERATORS[kind]].items()
        return [e for e in entries if (e["behavior"].text in ("", "create")) == are_new]

    def _generators(self) -> Iterator[Stage]:
        for kind in GENERATORS:
            for entry in self.generators(kind, are_new=False):
                name, namespace = (exactly(entry[key].text) for key in ("name", "namespace"))
                selector = Selector(entry, kind=kind, name=name, namespace=namespace)
                yield Generator(selector, f"its {GENERATORS[kind]}")

    def _stages(self, settings: Field) -> Iterator[Stage]:
        for entry in settings.select("patchesStrategicMerge.*") + settings.select("patches.*"):
            yield from self._patches(entry)
        everything = Selector(settings)
        namespace = settings["targetNamespace"].text or settings["namespace"].text
        prefix, suffix = settings["namePrefix"].text, settings["nameSuffix"].text
        if namespace or prefix or suffix:
            yield Rename(everything, namespace, prefix, suffix)
        for entry in settings["labels"].items():
            selects = bool(entry["includeSelectors"].value)
            of_pods = selects or bool(entry["includeTemplates"].value)
            specs = tuple(entry["fields"].items())
            yield Labels(everything, entry["pairs"], selects, of_pods, specs=specs)
        if settings["commonLabels"].value:
            selects = not settings["labelWithoutSelector"].value
            of_pods = selects or bool(settings["labelIncludeTemplates"].value)
            yield Labels(everything, settings["commonLabels"], selects, of_pods)
        if settings["commonAnnotations"].value:
            yield Labels(everything, settings["commonAnnotations"], False, True, "annotations")
        for entry in settings["patchesJson6902"].items():
            yield from self._patches(entry)
        for entry in settings["images"].items():
            if name := entry["name"].text or entry.text.partition("=")[0].partition(":")[0]:
                yield Image(Selector(entry, image=name))
        yield from self._references(settings)
        for entry in settings["transformers"].items():
            yield from self._transformers(entry, self, ())

    def _transformers(
        self, entry: Field, lister: "Kustomization", seen: tuple[str, ...]
    ) -> Iterator[Stage]:
        """An entry is a file, a directory with a kustomization of its own, or the text itself."""
        home = lister._path(entry.text)
        roots = self._kustomization_at(home) if is_plain_path(entry.text) else []
        transformers = None if roots else lister._documents(entry)
        for transformer in transformers or ():
            yield from self._transformer(transformer)
        if transformers is None and not roots:
            # A path that leads nowhere is listed where it is read.
            is_file = is_plain_path(entry.text)
            name = entry.text if is_file else "an inline transformer"
            yield _unread(Selector(entry), name, is_listed=is_file)
        for settings in roots if home not in seen else ():
            inner = Kustomization(settings, home, self.files)
            if any(settings[key].value for key in _EDITS):
                yield _unread(Selector(entry), f"the transformers in {entry.text}")
            for each in settings["resources"].items():
                yield from self._transformers(each, inner, (*seen, home))

    def _patches(self, entry: Field) -> Iterator[Stage]:
        target = Selector.of(entry["target"]) if entry["target"].exists else None
        holder = next((entry[k] for k in ("patch", "jsonOp", "path") if entry[k].value), entry)
        bodies = self._documents(holder)
        if bodies is None:
            # Without its text, nothing says what a patch that has no target is aimed at.
            is_file = is_plain_path(holder.text) and holder.key not in ("patch", "jsonOp")
            yield _unread(target or Selector(entry), holder.text if is_file else "a patch")
        elif target and (wider := target.without_unknowns()):
            yield Opaque(wider, "a patch whose target has a variable")
        elif any(each.value is True for each in entry["options"].entries()):
            yield Opaque(target or Selector(entry), "a patch that may change its name or kind")
        for body in bodies or ():
            if isinstance(body.value, dict):
                yield MergePatch(target or Selector.of_fragment(body), body)
            elif isinstance(body.value, list) and target:
                yield JsonPatch(target, body)

    def _references(self, settings: Field) -> Iterator[Stage]:
        for entry in settings["replacements"].items():
            documents = self._documents(entry["path"]) if entry["path"].text else [entry]
            if documents is None:
                yield _unread(Selector(entry), "a file of replacements", is_listed=True)
            for document in documents or ():
                for each in document.items() or [document]:
                    yield from _replacement(each)
        for entry in settings["vars"].items():
            paths = entry.select("fieldref.fieldpath") + entry.select("fieldref.fieldPath")
            yield NameReference(Selector.of(entry["objref"]), tuple(paths), is_late=True)
        for entry in settings["configurations"].items():
            if (documents := self._documents(entry)) is None:
                yield _unread(Selector(entry), "a file of field specs", is_listed=True)
            for document in documents or ():
                specs = [spec for key in _FIELD_SPECS for spec in document[key].items()]
                specs += document.select("nameReference.*")
                for spec in specs + document.select("nameReference.*.fieldSpecs.*"):
                    is_late = spec.path[0] in ("varReference", "nameReference")
                    paths = spec.select("path")
                    yield NameReference(Selector.of(spec), tuple(paths), "/", is_late=is_late)

    def _transformer(self, transformer: Field) -> Iterator[Stage]:
        kind, everything = transformer["kind"].text, Selector(self.settings)
        if kind in ("PatchTransformer", "PatchJson6902Transformer"):
            yield from self._patches(transformer)
        elif kind == "ReplacementTransformer":
            yield from self._references(transformer)
        elif kind == "PatchStrategicMergeTransformer":
            for entry in transformer["paths"].items() + transformer.select("patches"):
                yield from self._patches(entry)
        elif kind in ("LabelTransformer", "AnnotationsTransformer"):
            section = "labels" if kind == "LabelTransformer" else "annotations"
            pairs, specs = transformer[section], tuple(transformer["fieldSpecs"].items())
            yield Labels(everything, pairs, section=section, specs=specs, of_objects=False)
        elif kind == "ImageTagTransformer" and (name := transformer["imageTag"]["name"].text):
            yield Image(Selector(transformer["imageTag"], image=name))
        elif kind == "NamespaceTransformer":
            yield Rename(everything, transformer["metadata"]["namespace"].text, "", "")
        elif kind in ("PrefixSuffixTransformer", "PrefixTransformer", "SuffixTransformer"):
            for spec in transformer["fieldSpecs"].items():
                if spec["path"].text == "metadata/name":
                    some = replace(Selector.of(spec), at=self.settings)
                    yield Rename(some, "", transformer["prefix"].text, transformer["suffix"].text)
        elif kind and kind not in _HARMLESS:
            gap = f"The transformer {kind} was not run, so its effect was not checked."
            yield Opaque(Selector(transformer), f"the transformer {kind}", gap=gap)

    def _documents(self, holder: Field) -> list[Field] | None:
        """The YAML in a field, in its string or in the file that it names. None if not read."""
        if isinstance(holder.value, dict | list):
            return [holder]
        subject = holder.subject
        if (subject.address.within or subject.kind == FIXED_VALUE) and ":" in holder.text:
            return _in_a_string(holder)
        if (held := self.files.sources[subject.address.file].held(holder)) is not None:
            return held
        source = self.files.sources.get(self._path(holder.text)) if _is_path(holder.text) else None
        return source.roots if source else None

    def _path(self, path: str) -> str:
        return self.files.resolve(self.home, path) if _is_path(path) else path


class FleetOverlay(Kustomization, frozen=True, eq=False, dict=True):
    """The `overlays/NAME/x_patch.yaml` of a bundle, which patch the one object in x.yaml."""

    base: str = ""
    patches: tuple[Field, ...] = ()

    @cached_property
    def members(self) -> list[str]:
        return [self.base]

    @cached_property
    def stages(self) -> list[Stage]:
        return [_of_fleet(each) for each in self.patches]


def _of_fleet(body: Field) -> Stage:
    everything = Selector(body["no target"])
    if not isinstance(body.value, dict | list):
        return _unread(everything, "a file that is not a valid patch")
    return (JsonPatch if isinstance(body.value, list) else MergePatch)(everything, body)


def kustomizations_in(
    files: Files, syncs: list[Sync], earlier: Sequence[Kustomization] = ()
) -> Iterator[Kustomization]:
    """`earlier` are from before an edit. Those that it cannot have changed are not read again."""
    kept = {e.sync or e.files.sources[e.file]: e for e in earlier if e.stands_alone}
    for file, source in files.sources.items():
        if source in kept:
            yield kept[source]
        elif is_kustomization_file(file) and source.roots:
            yield Kustomization(source.roots[0], posixpath.dirname(file) or ".", files)
    for sync in syncs:
        if sync in kept:
            yield kept[sync]
        elif sync.settings or sync.ignored or sync.unread or sync.program:
            yield Kustomization(next(iter(sync.settings), sync.at), sync.directory, files, sync)
    for base, patches in patch_chains(files):
        yield FleetOverlay(patches[-1], None, files, base=base, patches=tuple(patches))


def _of_controller(sync: Sync) -> Iterator[Stage]:
    if sync.unread:
        yield _unread(Selector(sync.unread), f"the patches in {sync.unread}")
    if sync.program:
        what = f"the program in {sync.program}"
        gap = f"The manifests go through {what}, which upgrade-plan did not run."
        yield Opaque(Selector(sync.program), what, False, gap, f"the program in {sync.program}")
    for each in sync.ignored:
        # An object in the files often has no namespace yet, so that is not compared.
        kind, name = (each.at[key].text.replace("*", ".*") for key in ("kind", "name"))
        selector = Selector(each.at, each.group, each.version, kind, name.replace("..*", ".*"))
        yield IgnoreDifferences(selector, tuple(each.pointers), tuple(each.expressions))


def _unread(selector: Selector, name: str, is_listed: bool = False) -> Opaque:
    gap = None if is_listed else f"This entry applies {name}, which was not read."
    return Opaque(selector, name, gap=gap)


def _in_a_string(holder: Field) -> list[Field] | None:
    """A patch inside a patch can be read, but no JSON Patch reaches into it."""
    try:
        values = load(holder.text)
    except ParseError:
        return None
    return [Subject(holder.subject.address, FIXED_VALUE, value).root for value in values]


def _replacement(entry: Field) -> Iterator[Stage]:
    source = NameReference(Selector.of(entry["source"]), tuple(entry.select("source.fieldPath")))
    yield source
    for target in entry["targets"].items():
        selector, paths = Selector.of(target["select"]), tuple(target["fieldPaths"].items())
        creates = bool(target["options"]["create"].value)
        yield NameReference(selector, paths, writes=True, creates=creates, source=source)
        yield from (NameReference(Selector.of(each), ()) for each in target["reject"].items())


def is_remote(text: str) -> bool:
    """Kustomize takes the address of a Git repository without a scheme too."""
    return bool(_REMOTE.search(text))


def is_plain_path(text: str) -> bool:
    """Some keys also take an address or the YAML itself. Those can hold secrets: never show one."""
    return _is_path(text) and not is_remote(text) and not _ONE_LINE_YAML.search(text)


def _is_path(text: str) -> bool:
    return bool(text) and "\n" not in text and "://" not in text
