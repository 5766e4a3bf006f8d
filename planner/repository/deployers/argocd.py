"""Argo CD: Applications, ApplicationSets, and the files that override an Application's source.

The order of values and the paths are those of argoproj/argo-cd, reposerver/repository.
"""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from compat.records import replace
from migrations.addresses import public_address
from migrations.booleans import TRUE
from migrations.chart_pin import Caveat, ChartPin, ChartSource, Written
from migrations.chart_values import ValuesLayer, set_path
from migrations.spots import Spot
from migrations.subjects import DocumentKind, Field, Subject
from migrations.wording import is_placeholder
from planner.files.checkout import repository_id
from planner.model.connection import Connection
from planner.model.shell import are_shell_words
from planner.repository.deployers.deployer import (
    Deployer,
    Destination,
    IgnoredFields,
    Objects,
    Switch,
    Sync,
)
from planner.repository.deployers.origins import Origin, located, origin_of
from planner.repository.deployers.pins import (
    fan_out_warning,
    in_registry,
    oci_chart,
    remote_chart,
    suspended_warning,
    with_obstacle,
)
from planner.repository.files import Files, pattern_of

_OVERRIDES = DocumentKind("argocd source")
_APPLICATIONS = ("Application", "ApplicationSet")
_GENERATED_PATH = re.compile(r"\{\{\s*(?:path|\.path\.path)\s*\}\}")
_CLUSTERS_NAME = re.compile(r"\{\{\s*\.?name(?:Normalized)?\s*\}\}")
_PARAMETER = re.compile(r"\{\{\s*\.?(\w+)\s*\}\}")
_FIXED_REVISION = re.compile(r"v?\d+(\.\d+)+.*|[0-9a-f]{7,40}|refs/tags/.*")
_HERE = {"", "in-cluster", "https://kubernetes.default.svc", "https://kubernetes.default.svc:443"}
_SKIP = "argocd.argoproj.io/skip-reconcile"
_UPDATER = "argocd-image-updater.argoproj.io/image-list"
_AUTOMATION = {"prune": "--auto-prune", "selfHeal": "--self-heal", "allowEmpty": "--allow-empty"}
"""Switching the sync off drops these, so they are set again."""


class ArgoCD(Deployer):
    makes_helm_releases = False
    name, title = "argocd", "Argo CD"
    kinds = (*_APPLICATIONS, _OVERRIDES)
    marks = ("argoproj.io/",)
    file_names = re.compile(r"(?:^|/)\.argocd-source(?:-[^/]+)?\.yaml$")
    file_kind = _OVERRIDES
    controller_groups = ("argoproj.io",)

    def kustomize_settings(self, subject: Subject) -> list[Field]:
        sources = [subject.root] if subject.kind == _OVERRIDES else _sources(subject)
        return [source["kustomize"] for source in sources]

    def switch(self, synced_by: Subject, connection: Connection) -> Switch | None:
        name, namespace, spec = synced_by.name, synced_by.namespace, _spec(synced_by)
        if not are_shell_words(name, *filter(None, [namespace])):
            return None
        if synced_by.kind == "ApplicationSet":
            return Switch(
                f"# The ApplicationSet {name} resets the sync policy of its applications. Add\n"
                "# /spec/syncPolicy to its ignoreApplicationDifferences, then suspend them.",
                f"# Remove /spec/syncPolicy from the ignoreApplicationDifferences of {name} again.",
            )
        app = f"{namespace}/{name}" if namespace else name
        automated = spec["syncPolicy"]["automated"]
        # From 2.11 the CLI wants a position for any change to an application with `sources`.
        position = " --source-position 1" if spec["sources"].exists else ""
        start = f"argocd app set {app}{position} --sync-policy"
        resume = f"argocd app sync {app}"
        if isinstance(automated.value, dict) and automated["enabled"].value is not False:
            options = (flag for key, flag in _AUTOMATION.items() if automated[key].value is True)
            resume = " ".join([start, "automated", *options])
        return Switch(f"{start} none", resume)

    def destinations(self, subject: Subject, files: Files) -> Iterator[Destination]:
        written, generators = _spec(subject)["destination"], list(_generators(subject["spec"]))
        text = written["name"].text or written["server"].text
        paths = [each["path"].text for each in _sources(subject)]
        elements = [element for each in generators for element in each["elements"].items()]
        for element in elements or [subject["spec"]["generators"]]:
            place = _expanded(text, element).rstrip("/")
            own = [_expanded(each, element) for each in paths] if elements else []
            own = [] if any(map(is_placeholder, own)) else own
            if is_placeholder(place):
                is_by_name = bool(paths) and all(map(_CLUSTERS_NAME.search, paths))
                yield Destination(
                    is_open=True, paths=own, has_own_paths=is_by_name and not elements
                )
            elif place in _HERE:
                yield Destination(is_here=True, paths=own)
            else:
                listed = element["cluster"].text if "{{" in written["server"].text else ""
                name = files.once(_cluster_names).get(place) or listed or _host_of(place)
                yield Destination(names=[name], paths=own)

    def upgrades_crds(self, holder: Subject) -> bool:
        return not any(each["helm"]["skipCrds"].value for each in _sources(holder))

    def syncs(self, files: Files) -> Iterator[Sync]:
        for each in files.of_kind(*_APPLICATIONS):
            for source in filter(_is_directory, _sources(each)):
                directory, candidates, why_uncertain = _located(source, files)
                overrides = _overrides(directory, each, files)
                is_pinned = _origin(source, files) == "pinned"
                yield Sync(
                    self,
                    each,
                    directory,
                    source["path"],
                    [holder["kustomize"] for holder in (source, *overrides)],
                    bool(source["directory"]["recurse"].value),
                    each.name if each.kind == "Application" else None,
                    candidates,
                    why_uncertain,
                    [_ignored(entry) for entry in _spec(each)["ignoreDifferences"].items()],
                    next(iter(_template_overrides(each, "patches")), None),
                    source["plugin"] if source["plugin"].exists else None,
                    suspended=_suspension(each),
                    revision=source["targetRevision"] if is_pinned else None,
                    fans_out=_fan_out(each),
                )

    def git_pins(self, subject: Subject, objects: Objects) -> Iterator[tuple[str, Written]]:
        for source in _sources(subject):
            if source["path"].text and _is_directory(source):
                yield source["repoURL"].text, objects.written(source["targetRevision"])

    def chart_pins(self, subject: Subject, objects: Objects) -> Iterator[ChartPin]:
        for source in _sources(subject):
            for chart, version in _charts(source, objects):
                holders = (source, *_overrides(chart.directory, subject, objects.files))
                helm = {e.key: e for holder in holders for e in holder["helm"].entries()}
                yield ChartPin(
                    Spot.of(source),
                    chart,
                    version and _with_template_overrides(version, subject),
                    source["helm"]["releaseName"].text or subject.name,
                    _spec(subject)["destination"]["namespace"].text or None,
                    list(_values(source, helm, chart.directory, objects)),
                    warnings=list(_warnings(subject, objects)),
                )


def _spec(subject: Subject) -> Field:
    spec = subject["spec"]
    return spec["template"]["spec"] if subject.kind == "ApplicationSet" else spec


def _sources(subject: Subject) -> list[Field]:
    if not subject.api_version.startswith("argoproj.io/"):
        return []
    spec = _spec(subject)
    single = spec.select("source") or spec.select("sourceHydrator.drySource")
    return spec["sources"].items() or single


def _is_directory(source: Field) -> bool:
    """A source with nothing but patches is itself an overlay's patch of an Application."""
    is_packed = source["chart"].text or source["repoURL"].text.startswith("oci://")
    return not is_packed and bool(source["path"].text or source["kustomize"].value)


def _generators(holder: Field) -> Iterator[Field]:
    """Including those nested in a matrix or a merge generator."""
    for entry in holder["generators"].items():
        for generator in entry.entries():
            yield generator
            yield from _generators(generator)


def _cluster_names(files: Files) -> dict[str, str]:
    """By address, from the Secrets that register clusters."""
    return {
        each["stringData"]["server"].text.rstrip("/"): each["stringData"]["name"].text
        for each in files.of_kind("Secret")
        if each["metadata"]["labels"]["argocd.argoproj.io/secret-type"].text == "cluster"
    }


def _host_of(place: str) -> str:
    """Rancher serves all its clusters from one host, and tells them apart by the path."""
    address = public_address(place).rpartition("://")[2].rpartition("@")[2]
    return address.rpartition("/")[2] if "/k8s/clusters/" in address else address


# Where a source is


def _our_ids(files: Files) -> set[str]:
    """The Git remotes or, without any, the only repoURL whose paths exist in these files."""
    sources = (each for app in files.of_kind(*_APPLICATIONS) for each in _sources(app))
    fitting = {
        repository_id(each["repoURL"].text)
        for each in sources
        if each["repoURL"].text
        and not each["chart"].text
        and (each["ref"].text or _leads_here(each, files))
    }
    return files.checkout.remotes or (fitting if len(fitting) == 1 else set())


def _leads_here(source: Field, files: Files) -> bool:
    path = source["path"].text
    return is_placeholder(path) or files.directory_at(path, source.subject) is not None


def _origin(source: Field, files: Files) -> Origin:
    if not (address := source["repoURL"].text):
        return "ours"
    is_pinned = bool(_FIXED_REVISION.fullmatch(source["targetRevision"].text))
    return origin_of(address, files.once(_our_ids), is_pinned=is_pinned)


def _located(source: Field, files: Files) -> tuple[str | None, list[str], str]:
    path, origin, spec = source["path"], _origin(source, files), source.subject["spec"]
    generated = [each.text for g in _generators(spec) for each in g.select("directories.*.path")]
    if generated and _GENERATED_PATH.search(path.text):
        patterns = [pattern_of(each.join(_GENERATED_PATH.split(path.text))) for each in generated]
    else:
        patterns = _listed_paths(path, spec)
    if patterns and origin != "other":
        found = [name for each in patterns for name in files.from_top(each, path.subject)]
        return None, found, "its path comes from a generator"
    return located(path.text or "*", origin, path, files)


def _listed_paths(path: Field, spec: Field) -> list[str]:
    """The values of a templated path, if list generators alone supply its parameters."""
    generators = list(_generators(spec))
    if "{{" not in path.text or any(each.key != "list" for each in generators):
        return []
    if any(each["elementsYaml"].exists or each["template"].exists for each in generators):
        return []
    paths = [_expanded(path.text, e) for each in generators for e in each["elements"].items()]
    return [] if any(map(is_placeholder, paths)) else paths


def _expanded(text: str, element: Field) -> str:
    return _PARAMETER.sub(lambda name: element[name[1]].text or name[0], text)


def _overrides(directory: str | None, application: Subject, files: Files) -> list[Field]:
    names = ("", f"-{application.name}", f"-{application.namespace}_{application.name}")
    paths = (posixpath.normpath(f"{directory}/.argocd-source{name}.yaml") for name in names)
    return [root for path in paths for root in files.documents(path)] if directory else []


def _ignored(entry: Field) -> IgnoredFields:
    # An empty group is the core group there, and not every group.
    group = entry["group"].text.replace("*", ".*") or "^$"
    pointers, expressions = entry["jsonPointers"].items(), entry["jqPathExpressions"].items()
    return IgnoredFields(entry, group, "", pointers, expressions)


def _suspension(subject: Subject) -> Field | None:
    skip = subject["metadata"]["annotations"][_SKIP]
    return skip if skip.text.lower() in TRUE else None


def _fan_out(subject: Subject) -> Field | None:
    destination = _spec(subject)["destination"]
    return next((e for e in (destination["server"], destination["name"]) if "{{" in e.text), None)


# Charts


def _charts(source: Field, objects: Objects) -> Iterator[tuple[ChartSource, Written | None]]:
    files, address, revision = objects.files, source["repoURL"].text, source["targetRevision"]
    if address.startswith("oci://"):  # which is the whole address, whatever `chart` says
        version = objects.written(revision)
        yield oci_chart(address), replace(version, text=version.text.replace("_", "+"))
    elif source["chart"].text:
        yield remote_chart(source["chart"], revision, in_registry(address), objects)
    elif source["path"].text:
        directory, candidates, _ = _located(source, files)
        for chart in files.charts_among([directory] if directory else candidates):
            yield ChartSource(posixpath.basename(chart), "", chart), None


def _values(
    source: Field, helm: dict[str, Field], directory: str | None, objects: Objects
) -> Iterator[ValuesLayer]:
    def setting(key: str) -> Field:
        return helm.get(key, source["helm"][key])

    for entry in setting("valueFiles").items():
        names = _value_files(entry, source, directory, objects.files)
        is_optional = setting("ignoreMissingValueFiles").value is True and names is not None
        holder = _ref_source(entry, source)
        is_pinned = holder is not None and _origin(holder, objects.files) == "pinned"
        for name in names or ():
            for layer in objects.file(name, entry):
                yield replace(layer, is_editable=False) if is_pinned else layer
            yield from [objects.unread(entry, f"{name} at the pinned revision")] * is_pinned
        if not (names or is_optional):
            yield from objects.file(None, entry)
    # Argo CD takes valuesObject instead of the text in values, not on top of it.
    if setting("values").text and not setting("valuesObject").value:
        yield from objects.text(setting("values"))
    else:
        yield from objects.mapping(setting("valuesObject"))
    for each in sorted(setting("parameters").items(), key=lambda e: e["forceString"].value is True):
        is_typed = each["forceString"].value is not True
        yield objects.setting(each["name"].text, each["value"], is_typed=is_typed)
    for each in setting("fileParameters").items():
        yield objects.unread(each, f"the file for {each['name'].text}", set_path(each["name"].text))
    for plugin in source.select("plugin"):
        yield objects.unread(plugin, "a plugin")
    for override in _template_overrides(source.subject, "helm"):
        yield objects.unread(override, f"the override in {override}")


def _ref_source(entry: Field, source: Field) -> Field | None:
    """The source that `$name/values.yaml` is in."""
    sources, first = _sources(source.subject), entry.text.partition("/")[0]
    return next((each for each in sources if first == f"${each['ref'].text}"), None)


def _value_files(
    entry: Field, source: Field, directory: str | None, files: Files
) -> list[str] | None:
    """None if it is not in this repository."""
    first, _, rest = entry.text.partition("/")
    if holder := _ref_source(entry, source):
        if _origin(holder, files) == "other":
            return None
        choices = files.from_top(rest, source.subject)
    elif directory is None or "://" in entry.text:
        return None
    else:
        own = [posixpath.join(directory, entry.text)]
        choices = own if first else files.from_top(rest, source.subject)
    if any(map(is_placeholder, choices)):
        return None
    for choice in choices:
        if "*" in choice:
            found = sorted(e for e in files.sources if fnmatchcase(e, posixpath.normpath(choice)))
        else:
            found = [name for name in [files.resolve(None, choice)] if name in files.sources]
        if found:
            return found
    return []


def _template_overrides(subject: Subject, key: str) -> list[Field]:
    """The templatePatch and generator templates of an ApplicationSet that may set the key."""
    spec = subject["spec"]
    holders = [spec["templatePatch"], *(each["template"] for each in _generators(spec))]
    return [each for each in holders if each.value and key in str(each.value)]


def _with_template_overrides(version: Written, subject: Subject) -> Written:
    for each in _template_overrides(subject, "targetRevision"):
        cause = "This field may override the template's targetRevision for some applications."
        remedy = "Change the version by hand, both here and in the template."
        version = with_obstacle(version, Spot.of(each), cause, remedy)
    return version


def _warnings(subject: Subject, objects: Objects) -> Iterator[Caveat]:
    if skip := _suspension(subject):
        yield suspended_warning(objects.spot_of(skip), subject.label)
    if many := _fan_out(subject):
        yield fan_out_warning(objects.spot_of(many), subject.label)
    if (images := subject["metadata"]["annotations"][_UPDATER]).text:
        yield Caveat(
            objects.spot_of(images),
            f"Argo CD Image Updater sets the image tags of {subject.label}. This automation may "
            "keep the old version running.",
            "Change the version constraints in this annotation in the same commit.",
            "automation",
        )
