"""Read kustomizations: Kustomize's own files, and what Flux, Argo CD and Fleet have like them."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from msgspec import Struct

from compat.records import replace
from migrations.fields import Field
from migrations.subjects import FLEET_BUNDLE
from planner.inventory.manifests import (
    KUSTOMIZATION_NAMES,
    is_kustomization_file,
    kustomize_settings,
)
from planner.inventory.source import Source
from planner.kustomize.controllers import Sync
from planner.kustomize.selector import Selector
from planner.kustomize.stages import (
    Image,
    JsonPatch,
    Labels,
    MergePatch,
    Plugin,
    Reference,
    Rename,
    Stage,
    UnreadPatch,
)

_FIELD_SPECS = ("varReference", "commonLabels", "commonAnnotations", "images", "namespace")
_INLINE_PATCHER = re.compile(r"kind\W+(Patch|Replacement)\w*Transformer")
_REMOTE = re.compile(r"://|^(?:git::|gh:|[\w-]+@[\w.-]+:|github\.com[/:])|\?(?:ref|version)=")
_ONE_LINE_YAML = re.compile(r"""^\s*[\[{]|[:,] |['"]""")
_NO_KIND = "(?!)"  # a pattern that nothing matches
_NAMES_FILES = (
    *("resources.*", "bases.*", "components.*", "transformers.*", "configurations.*"),
    *("patchesStrategicMerge.*", "patches.*", "patches.*.path", "patchesJson6902.*.path"),
    "replacements.*.path",
)


class Kustomization(Struct, frozen=True, eq=False, dict=True):
    settings: Field
    home: str | None
    """The directory that its paths start from. None for one that patches a chart's output."""
    sources: Mapping[str, Source]
    sync: Sync | None = None
    """For a controller's, which comes on top of whatever its directory builds."""

    @property
    def file(self) -> str:
        return self.settings.subject.address.file

    @property
    def is_file(self) -> bool:
        return is_kustomization_file(self.file)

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
        return list(self._stages(self.settings))

    def _stages(self, settings: Field) -> Iterator[Stage]:
        for entry in settings.select("patchesStrategicMerge.*") + settings.select("patches.*"):
            yield from self._patches(entry)
        everything = Selector(settings)
        namespace = settings["namespace" if self.is_file else "targetNamespace"].text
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
        if _INLINE_PATCHER.search(entry.text):
            yield UnreadPatch(Selector(entry), "an inline transformer")
        for transformer in lister._documents(entry) or ():
            yield from self._transformer(transformer)
        home = lister._path(entry.text)
        for name in KUSTOMIZATION_NAMES if entry.text and home not in seen else ():
            source = self.sources.get(posixpath.join(home, name))
            for settings in source.roots[:1] if source else ():
                inner = Kustomization(settings, home, self.sources)
                for each in settings["resources"].items():
                    yield from self._transformers(each, inner, (*seen, home))

    def _patches(self, entry: Field) -> Iterator[Stage]:
        target = Selector.of(entry["target"]) if entry["target"].exists else None
        holder = next(
            (entry[key] for key in ("patch", "jsonOp", "path") if entry[key].value), entry
        )
        bodies = self._documents(holder)
        if bodies is None:
            # Without its text, nothing says what a patch that has no target is aimed at.
            is_file = is_plain_path(holder.text) and holder.key not in ("patch", "jsonOp")
            yield UnreadPatch(target or Selector(entry), holder.text if is_file else "a patch")
        for body in bodies or ():
            if isinstance(body.value, dict):
                yield MergePatch(target or Selector.of_fragment(body), body)
            elif isinstance(body.value, list) and target:
                yield JsonPatch(target, body)

    def _references(self, settings: Field) -> Iterator[Stage]:
        for entry in settings["replacements"].items():
            for document in self._documents(entry["path"]) or [entry]:
                for each in document.items() or [document]:
                    yield from _replacement(each)
        for entry in settings["vars"].items():
            paths = entry.select("fieldref.fieldpath") + entry.select("fieldref.fieldPath")
            yield Reference(Selector.of(entry["objref"]), tuple(paths), is_late=True)
        for entry in settings["configurations"].items():
            for document in self._documents(entry) or ():
                specs = [spec for key in _FIELD_SPECS for spec in document[key].items()]
                specs += document.select("nameReference.*")
                for spec in specs + document.select("nameReference.*.fieldSpecs.*"):
                    is_late = spec.path[0] in ("varReference", "nameReference")
                    paths = spec.select("path")
                    yield Reference(Selector.of(spec), tuple(paths), "/", is_late=is_late)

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
            specs = tuple(transformer["fieldSpecs"].items())
            yield Labels(
                everything, transformer[section], section=section, specs=specs, of_objects=False
            )
        elif kind == "ImageTagTransformer" and (name := transformer["imageTag"]["name"].text):
            yield Image(Selector(transformer["imageTag"], image=name))
        elif kind == "NamespaceTransformer":
            yield Rename(everything, transformer["metadata"]["namespace"].text, "", "")
        elif kind in ("PrefixSuffixTransformer", "PrefixTransformer", "SuffixTransformer"):
            for spec in transformer["fieldSpecs"].items():
                if spec["path"].text == "metadata/name":
                    some = replace(Selector.of(spec), at=self.settings)
                    yield Rename(some, "", transformer["prefix"].text, transformer["suffix"].text)
        elif kind and transformer["apiVersion"].text not in ("", "builtin"):
            yield Plugin(Selector(transformer, kind=_NO_KIND))

    def _documents(self, holder: Field) -> list[Field] | None:
        """What a field names, holds as text, or is. None if that was not read."""
        if isinstance(holder.value, dict | list):
            return [holder]
        address = holder.subject.address
        if (held := self.sources[address.file].held(holder)) is not None:
            return held
        source = self.sources.get(self._path(holder.text)) if holder.text else None
        return source.roots if source else None

    def _path(self, path: str) -> str:
        is_inside = self.home and not path.startswith("/")
        return posixpath.normpath(f"{self.home}/{path}" if is_inside else path)


class FleetOverlay(Kustomization, frozen=True, eq=False, dict=True):
    """`overlays/NAME/x_patch.yaml` of a bundle, which patches the one object in x.yaml."""

    base: str = ""

    @cached_property
    def members(self) -> list[str]:
        return [self.base]

    @cached_property
    def stages(self) -> list[Stage]:
        patch = JsonPatch if isinstance(self.settings.value, list) else MergePatch
        return [patch(Selector(self.settings["no target"]), self.settings)]


def kustomizations_in(sources: Mapping[str, Source], syncs: list[Sync]) -> Iterator[Kustomization]:
    bundles = []
    for file, source in sources.items():
        if is_kustomization_file(file) and source.values:
            yield Kustomization(source.roots[0], posixpath.dirname(file) or ".", sources)
        if FLEET_BUNDLE in source.kinds:
            bundles.append(posixpath.join(posixpath.dirname(file), "overlays/"))
        for subject in source.subjects if "HelmRelease" in source.kinds else ():
            if subject.kind == "HelmRelease":
                yield from (Kustomization(e, None, sources) for e in kustomize_settings(subject))
    for sync in syncs:
        if sync.settings:
            yield Kustomization(sync.settings, sync.directory, sources, sync)
    for file, source in sources.items() if bundles else ():
        stem, is_patch, suffix = file.rpartition("_patch.")
        for overlays in bundles if is_patch and source.values else ():
            if file.startswith(overlays):
                inner = stem.removeprefix(overlays).partition("/")[2]
                base = f"{overlays.removesuffix('overlays/')}{inner}.{suffix}"
                yield FleetOverlay(source.roots[0], None, sources, base=base)


def _replacement(entry: Field) -> Iterator[Stage]:
    yield Reference(Selector.of(entry["source"]), tuple(entry.select("source.fieldPath")))
    for target in entry["targets"].items():
        paths, creates = (
            tuple(target["fieldPaths"].items()),
            bool(target["options"]["create"].value),
        )
        yield Reference(Selector.of(target["select"]), paths, writes=True, creates=creates)
        yield from (Reference(Selector.of(each), ()) for each in target["reject"].items())


def is_remote(text: str) -> bool:
    """Kustomize takes the address of a Git repository without a scheme too."""
    return bool(_REMOTE.search(text))


def is_plain_path(text: str) -> bool:
    """Some keys also take an address or the YAML itself. Those can hold secrets: never show one."""
    return _is_path(text) and not is_remote(text) and not _ONE_LINE_YAML.search(text)


def _is_path(text: str) -> bool:
    return bool(text) and "\n" not in text and "://" not in text
