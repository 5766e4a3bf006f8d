"""Flux: Kustomizations, HelmReleases and their sources. Also the Helm operator of Flux 1.

The order of values is that of fluxcd/pkg, chartutil/values.go, and the order within a `ref` that of
fluxcd/source-controller.
"""

import hashlib
import posixpath
from collections.abc import Iterator

from compat.records import replace
from compat.versions import Version
from migrations.chart_pin import Caveat, ChartPin, ChartSource, Written
from migrations.spots import Spot
from migrations.subjects import Field, Subject
from planner.files.checkout import repository_id
from planner.model.connection import CURRENT_CONTEXT, READY, Connection
from planner.model.shell import are_shell_words, expecting, literally
from planner.repository.deployers.deployer import (
    Alternatives,
    Deployer,
    Destination,
    Objects,
    Switch,
    Sync,
)
from planner.repository.deployers.origins import Origin, located, origin_of
from planner.repository.deployers.pins import (
    key_references,
    oci_chart,
    remote_chart,
    suspended_warning,
    variations,
    with_obstacle,
)
from planner.repository.files import Files, is_below
from planner.repository.objects import is_kustomization_file

_BOOTSTRAP = "flux-system"
"""The name and the namespace that `flux bootstrap` gives to the repository's own source."""
_OUTRANKS_GIT_TAG = ("commit", "name", "semver")
_RECONCILE = "kustomize.toolkit.fluxcd.io/reconcile"
_AUTOMATED = ("fluxcd.io/automated", "flux.weave.works/automated")


class Flux(Deployer):
    name, title = "flux", "Flux"
    kinds = ("HelmRelease", "HelmChart", "Kustomization", "GitRepository")
    marks = ("fluxcd.io/", "flux.weave.works/")
    controller_groups = ("helm.toolkit.fluxcd.io",)
    automation_marker, ignore_file = "$imagepolicy", ".sourceignore"

    def kustomize_settings(self, subject: Subject) -> list[Field]:
        if subject.kind == "HelmRelease":
            return subject.root.select("spec.postRenderers.*.kustomize")
        return [subject["spec"]] if _is_kustomization(subject) else []

    def switch(self, synced_by: Subject, connection: Connection) -> Switch | None:
        if not are_shell_words(synced_by.name, synced_by.namespace):
            return None
        rest = f"kustomization {synced_by.name} --namespace {synced_by.namespace}"
        if _is_remote(synced_by):
            rest, connection = f"{rest}  # on the cluster that runs Flux", CURRENT_CONTEXT
        return Switch(*(connection.command("flux", verb, rest) for verb in ("suspend", "resume")))

    def is_resumed_by_parent(self, synced_by: Subject) -> bool:
        """Flux only restores the fields that are set in Git."""
        return synced_by["spec"]["suspend"].exists

    def destinations(self, subject: Subject, files: Files) -> list[Destination]:
        if not _is_remote(subject):
            return [Destination(is_here=True)]
        secret = subject["spec"]["kubeConfig"]["secretRef"]["name"].text
        return [Destination(names=[secret.removesuffix("-kubeconfig")], is_open=not secret)]

    def upgrades_crds(self, holder: Subject) -> bool:
        return holder["spec"]["upgrade"]["crds"].text == "CreateReplace"

    def release_check(self, holder: Subject, chart: Version, connection: Connection) -> str | None:
        is_flux_2 = holder.api_version.startswith("helm.toolkit.fluxcd.io/")
        if not (is_flux_2 and are_shell_words(holder.name, holder.namespace)) or _is_remote(holder):
            return None
        # The controller's version decides which of the two fields it fills, and it may add a
        # digest after a plus sign and drop the v.
        fields = "{.status.history[0].chartVersion} {.status.lastAppliedRevision}"
        query = connection.command(
            "kubectl",
            f"--namespace {holder.namespace} get helmreleases.helm.toolkit.fluxcd.io {holder.name}",
            f"""\\\n  --output jsonpath='ready={READY} {fields}'""",
        )
        number = chart.text.removeprefix("v").partition("+")[0]
        wanted = f"the HelmRelease {holder.name} ready at chart {number}"
        return expecting(query, f"^ready=True +v?{literally(number)}([+ ]|$)", wanted)

    def syncs(self, files: Files) -> Iterator[Sync]:
        yield from files.lasting(self._directories, "Kustomization", "GitRepository")
        for each in files.of_kind("HelmRelease"):
            if settings := self.kustomize_settings(each):
                chart = _chart_spec(each, files)
                directory, candidates, why_uncertain = _located_chart(chart, files)
                sync = Sync(self, each, directory, chart["chart"], settings, of_chart=True)
                yield replace(sync, candidates=candidates, why_uncertain=why_uncertain)

    def _directories(self, files: Files) -> Iterator[Sync]:
        for each in filter(_is_kustomization, files.of_kind("Kustomization")):
            spec, path = each["spec"], each["spec"]["path"]
            # One with neither is an overlay's patch, and the path is in what it patches.
            text = path.text if path.exists or spec["sourceRef"].exists else "*"
            origin, sources = _origin(spec, files), _git_sources(spec["sourceRef"], files)
            directory, candidates, why_uncertain = located(text, origin, path, files)
            yield Sync(
                self,
                each,
                directory,
                path,
                [spec],
                name=each.name,
                candidates=candidates,
                why_uncertain=why_uncertain,
                suspended=next(filter(None, map(_suspension, (each, *sources))), None),
                revision=sources[0]["spec"]["ref"] if origin == "pinned" else None,
            )

    def git_pins(self, subject: Subject, objects: Objects) -> Iterator[tuple[str, Written]]:
        if subject.kind == "GitRepository":
            spec = subject["spec"]
            named = spec["ref"]["name"].text.startswith("refs/tags/")
            key, outranking = ("name", ("commit",)) if named else ("tag", _OUTRANKS_GIT_TAG)
            yield spec["url"].text, _tag(spec["ref"], key, outranking, objects)

    def chart_pins(self, subject: Subject, objects: Objects) -> Iterator[ChartPin]:
        spec = subject["spec"]
        if subject.kind == "HelmChart" and spec["sourceRef"].exists:
            used = objects.files.once(_chart_references)
            if subject.name not in used:
                yield from _charts(spec, objects)
        if subject.kind != "HelmRelease":
            return
        choices = _values_from(spec, objects)
        renderers = [objects.spot_of(each) for each in self.kustomize_settings(subject)]
        for pin in _release_charts(spec, objects):
            for layers in variations(choices):
                # The docs put a targetPath above spec.values, and the code does for nested keys.
                single = [each for each in layers if each.under]
                whole = [each for each in layers if not each.under]
                yield replace(
                    pin,
                    declared=Spot.of(subject.root),
                    release=subject.name,
                    helm_name=_release_name(subject),
                    namespace=spec["targetNamespace"].text or subject.namespace,
                    values=[*pin.values, *whole, *objects.mapping(spec["values"]), *single],
                    post_renderers=renderers,
                    warnings=[*pin.warnings, *_warnings(subject, objects)],
                )


def _release_name(subject: Subject) -> str:
    """As GetReleaseName and ShortenName of helm-controller, and of the Helm operator, give it."""
    prefixes = [subject["spec"]["targetNamespace"].text]
    if not subject.api_version.startswith("helm.toolkit.fluxcd.io/"):
        prefixes.insert(0, subject.namespace or "default")
    parts = [*filter(None, dict.fromkeys(prefixes)), subject.name]
    name = subject["spec"]["releaseName"].text or "-".join(parts)
    return f"{name[:40]}-{hashlib.sha256(name.encode()).hexdigest()[:12]}" if name[53:] else name


def _is_kustomization(subject: Subject) -> bool:
    is_flux = subject.kind == "Kustomization" and "fluxcd.io/" in subject.api_version
    return is_flux and not is_kustomization_file(subject.address.file)


def _is_remote(subject: Subject) -> bool:
    """Whether it lives on another cluster than the one that it deploys to."""
    return subject["spec"]["kubeConfig"].exists


def _chart_references(files: Files) -> set[str]:
    return {each["spec"]["chartRef"]["name"].text for each in files.of_kind("HelmRelease")}


# Sources


def _origin(spec: Field, files: Files) -> Origin:
    reference = spec["sourceRef"]
    name = reference["name"].text
    if reference["kind"].text not in ("", "GitRepository"):
        return "ours" if name == _BOOTSTRAP else "unsure"  # an artifact, built from who knows what
    sources = _git_sources(reference, files)
    if name == _BOOTSTRAP:
        if sources and not any(_id_of(each) in files.once(_our_ids) for each in sources):
            return "unsure"
        return "pinned" if sources and all(map(_is_pinned, sources)) else "ours"
    if not sources:
        return "ours" if not name or name in files.once(_self_syncing) else "unsure"
    ours = files.once(_our_ids)
    origins = {
        origin_of(each["spec"]["url"].text, ours, is_pinned=_is_pinned(each)) for each in sources
    }
    return origins.pop() if len(origins) == 1 else "unsure"


def _is_pinned(source: Subject) -> bool:
    ref = source["spec"]["ref"]
    is_tag = ref["name"].text.startswith("refs/tags/")
    return is_tag or any(ref[key].text for key in ("commit", "tag", "semver"))


def _git_sources(reference: Field, files: Files) -> list[Subject]:
    namespace = reference["namespace"].text or reference.subject.namespace
    found = files.named("GitRepository", reference["name"].text)
    return [each for each in found if not namespace or each.namespace in (None, namespace)]


def _self_syncing(files: Files) -> dict[str, Field]:
    """By name, the sources from which a Kustomization takes the very file that declares it."""
    found = {}
    for each in filter(_is_kustomization, files.of_kind("Kustomization")):
        path = posixpath.normpath(each["spec"]["path"].text.lstrip("/"))
        if path != "." and is_below(each.address.file, path):  # every repository has a top
            found[each["spec"]["sourceRef"]["name"].text] = each["spec"]["sourceRef"]
    return found


def _our_ids(files: Files) -> set[str]:
    sources = [s for at in files.once(_self_syncing).values() for s in _git_sources(at, files)]
    remotes = files.checkout.remotes
    for each in files.named("GitRepository", _BOOTSTRAP):
        address = each["spec"]["url"].text
        sources += [each] * (not remotes or origin_of(address, remotes) != "other")
    return remotes | set(map(_id_of, sources))


def _id_of(source: Subject) -> str:
    return repository_id(source["spec"]["url"].text)


def _tag(ref: Field, key: str, outranking: tuple[str, ...], objects: Objects) -> Written:
    written = objects.written(ref[key])
    for name in (each for each in outranking if ref[each].text):
        cause = f"ref.{name} is set here, and Flux uses it instead of the tag."
        remedy = f"Set ref.{name} to match the new version by hand, or remove it."
        written = with_obstacle(written, objects.spot_of(ref[name]), cause, remedy)
    return replace(written, is_certain=written.is_certain and not ref["semver"].text)


def _sources(reference: Field, default_kind: str, objects: Objects) -> list[Subject]:
    holder, kind = reference.subject, reference["kind"].text or default_kind
    namespace = reference["namespace"].text or holder.namespace
    return objects.named(kind, reference["name"].text, namespace, holder)


# Charts


def _is_in_git(chart: Field) -> bool:
    kind = chart["sourceRef"]["kind"].text
    return kind in ("GitRepository", "Bucket") or (not kind and chart["chart"].text.startswith("."))


def _chart_spec(release: Subject, files: Files) -> Field:
    """Its own, or that of the HelmChart that it names, or of the release that it is a patch of."""
    spec = release["spec"]
    charts = files.named("HelmChart", spec["chartRef"]["name"].text)
    whole = (each["spec"]["chart"]["spec"] for each in files.named("HelmRelease", release.name))
    choices = (spec["chart"]["spec"], *(each["spec"] for each in charts), *whole)
    return next((each for each in choices if each["chart"].text), spec["chart"]["spec"])


def _located_chart(chart: Field, files: Files) -> tuple[str | None, list[str], str]:
    if not _is_in_git(chart):
        return None, [], ""
    return located(chart["chart"].text, _origin(chart, files), chart["chart"], files)


def _release_charts(spec: Field, objects: Objects) -> Iterator[ChartPin]:
    if (reference := spec["chartRef"]).exists:
        sources = _sources(reference, "OCIRepository", objects)
        for source in sources:
            own = source["spec"]
            yield from _charts(own, objects) if source.kind == "HelmChart" else [_oci(own, objects)]
        if not sources:
            yield _pin(spec, ChartSource(reference["name"].text), None)
    elif spec["chart"]["spec"].exists:
        yield from _charts(spec["chart"]["spec"], objects)
    else:
        yield _of_flux_1(spec["chart"], objects)


def _pin(at: Field, chart: ChartSource, version: Written | None) -> ChartPin:
    return ChartPin(Spot.of(at.subject.root), chart, version, at.subject.name, at.subject.namespace)


def _oci(spec: Field, objects: Objects) -> ChartPin:
    key = "semver" if spec["ref"]["semver"].text else "tag"  # an exact version is a range too
    version = _tag(spec["ref"], key, ("digest",), objects)
    version = replace(version, text=version.text.replace("_", "+"), is_certain=True)
    pin = _pin(spec, oci_chart(spec["url"].text), version)
    return replace(pin, warnings=list(_warnings(spec.subject, objects)))


def _charts(chart: Field, objects: Objects) -> Iterator[ChartPin]:
    """`chart` is the spec of a HelmChart, or of the template for one."""
    files, entries = objects.files, [*chart.select("valuesFile"), *chart["valuesFiles"].items()]
    if _is_in_git(chart):
        directory, candidates, _ = _located_chart(chart, files)
        directory = files.chart_at(directory or next(iter(candidates), None))
        names = (files.file_at(e.text, chart.subject) if directory else None for e in entries)
        source = ChartSource(posixpath.basename(chart["chart"].text.rstrip("/")), "", directory)
        values = [layer for layers in map(objects.file, names, entries) for layer in layers]
        yield replace(_pin(chart, source, None), values=values, has_defaults=not entries)
        return
    packed = [objects.unread(e, "a file in the chart") for e in entries if e.text != "values.yaml"]
    sources = _sources(chart["sourceRef"], "HelmRepository", objects)
    addresses = {each["spec"]["url"].text for each in sources} or {chart["sourceRef"]["name"].text}
    address = addresses.pop() if len(addresses) == 1 else "several repositories"
    pin = _pin(chart, *remote_chart(chart["chart"], chart["version"], address, objects))
    warnings = [each for source in sources for each in _warnings(source, objects)]
    yield replace(pin, values=packed, warnings=warnings)


def _of_flux_1(chart: Field, objects: Objects) -> ChartPin:
    if not chart["git"].text:
        repository = chart["repository"].text
        return _pin(chart, *remote_chart(chart["name"], chart["version"], repository, objects))
    files = objects.files
    is_other = origin_of(chart["git"].text, files.checkout.remotes) == "other"
    directory = None if is_other else files.directory_at(chart["path"].text, chart.subject)
    name = posixpath.basename(chart["path"].text.rstrip("/"))
    return _pin(chart, ChartSource(name, "", files.chart_at(directory)), None)


def _values_from(spec: Field, objects: Objects) -> list[Alternatives]:
    namespace = spec.subject.namespace
    choices = [
        objects.stored("Secret", entry["name"].text, "values.yaml", entry, namespace)
        for entry in spec["valueFileSecrets"].items()
    ]
    for entry in spec["valuesFrom"].items():
        if entry["chartFileRef"].exists:
            choices.append([[objects.unread(entry, "a file in the chart")]])
        elif kind := entry["kind"].text:
            key, target = entry["valuesKey"].text or "values.yaml", entry["targetPath"].text
            choices.append(objects.stored(kind, entry["name"].text, key, entry, namespace, target))
        choices += key_references([entry], objects, namespace)
    return choices


def _suspension(subject: Subject) -> Field | None:
    if (suspend := subject["spec"]["suspend"]).value is True:
        return suspend
    skip = subject["metadata"]["annotations"][_RECONCILE]
    return skip if skip.text == "disabled" else None


def _warnings(subject: Subject, objects: Objects) -> Iterator[Caveat]:
    if suspend := _suspension(subject):
        yield suspended_warning(objects.spot_of(suspend), subject.label)
    for key in _AUTOMATED if "annotations" in subject.metadata else ():
        if (automated := subject["metadata"]["annotations"][key]).text == "true":
            yield Caveat(
                objects.spot_of(automated),
                f"Flux's image automation writes the image tags of {subject.label}, and may "
                "commit the old ones back.",
                "Change the tag filters of this HelmRelease in the same commit.",
                "automation",
            )
