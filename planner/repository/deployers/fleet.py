"""Fleet: GitRepos, a bundle's fleet.yaml, and HelmOps.

The order of values is that of rancher/fleet, internal/bundlereader and internal/helmdeployer.
"""

import posixpath
import re
from collections.abc import Iterator

from compat.records import replace
from migrations.chart_pin import ChartPin, ChartSource, Written
from migrations.chart_values import ValuesLayer
from migrations.documents.values import Json
from migrations.spots import Spot
from migrations.subjects import DocumentKind, Field, Subject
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
from planner.repository.deployers.origins import origin_of
from planner.repository.deployers.pins import (
    key_references,
    oci_chart,
    remote_chart,
    suspended_warning,
    variations,
)
from planner.repository.files import Files, home_of, is_below

_BUNDLE = DocumentKind("fleet bundle")
_GROUP = "fleet.cattle.io/"
_DISPLAY_NAME = "management.cattle.io/cluster-display-name"
_KEYS = {
    *("helm", "kustomize", "yaml", "name", "namespace", "defaultNamespace", "labels", "diff"),
    *("targets", "targetCustomizations", "dependsOn", "paused", "namespaceLabels"),
}
_ADDRESS = re.compile(r"://|::|@|^(?:github\.com|gitlab\.com|bitbucket\.org)/")


class Fleet(Deployer):
    name, title = "fleet", "Fleet"
    kinds = (_BUNDLE, "HelmOp", "Bundle", "GitRepo")
    marks = (_GROUP,)
    file_names = re.compile(r"(?:^|/)fleet\.ya?ml$")
    automation_marker, ignore_file = "$imagescan", ".fleetignore"

    def kind_of(self, file: str, document: Json) -> str | None:
        """A GitRepo can name any file for a bundle's options."""
        is_usual = posixpath.basename(file) in ("fleet.yaml", "fleet.yml")
        has_options = any(
            isinstance(document.get(key), dict) and inner in document[key]
            for key, inner in (("helm", "chart"), ("yaml", "overlays"))
        )
        return _BUNDLE if is_usual or (has_options and document.keys() <= _KEYS) else None

    def switch(self, synced_by: Subject, connection: Connection) -> Switch | None:
        name, namespace = synced_by.name, synced_by.namespace
        if synced_by.kind != "GitRepo" or not are_shell_words(name, namespace):
            return None
        kubectl = connection.command("kubectl") if connection.variable else "kubectl"
        start = (
            "# Run this on Fleet's management cluster, which is usually Rancher's local cluster:\n"
            f"{kubectl} --namespace {namespace} patch gitrepo {name} --type merge -p "
        )
        return Switch(*(f"""{start}'{{"spec":{{"paused":{on}}}}}'""" for on in ("true", "false")))

    def syncs(self, files: Files) -> Iterator[Sync]:
        for each in files.of_kind("GitRepo"):
            if each.api_version.startswith(_GROUP):
                yield from self._of_git_repo(each, files)
        for each in files.of_kind(_BUNDLE):
            home, options = home_of(each), _options(each)
            ignored = [_ignored(e) for own in options for e in own.select("diff.comparePatches.*")]
            paused = each["paused"] if each["paused"].value is True else None
            yield Sync(self, each, home, each.root, ignored=ignored, suspended=paused)
            pairs = {(_local_chart(own, files), _kustomize_dir(own, files)) for own in options}
            for chart, through in sorted(pair for pair in pairs if all(pair)):
                yield Sync(self, each, chart, each["helm"], of_chart=True, through=through)

    def _of_git_repo(self, subject: Subject, files: Files) -> Iterator[Sync]:
        spec = subject["spec"]
        is_other = origin_of(spec["repo"].text, files.checkout.remotes) == "other"
        paths = spec["paths"].items() + spec.select("bundles.*.base") or [spec["paths"]]
        targets = spec["targets"].items()
        is_many = targets[1:] or not all(each["clusterName"].text for each in targets)
        for path in paths:
            text = posixpath.dirname(path.text.partition("*")[0]) if "*" in path.text else path.text
            yield Sync(
                self,
                subject,
                None if is_other else files.directory_at(text or ".", subject),
                path,
                name=subject.name,
                suspended=spec["paused"] if spec["paused"].value is True else None,
                revision=spec["revision"] if spec["revision"].text else None,
                fans_out=spec["targets"] if is_many else None,
            )

    def destinations(self, subject: Subject, files: Files) -> Iterator[Destination]:
        """As gitrepo-targets.md of rancher/fleet-docs and fleetyaml.go of rancher/fleet have it."""
        if subject.kind == _BUNDLE:
            yield from (_target(each, None, files) for each in subject["overrideTargets"].items())
        elif subject.namespace == "fleet-local" or not subject.api_version.startswith(_GROUP):
            yield Destination(is_here=True)
        else:
            targets = subject["spec"]["targets"]
            yield from (_target(e, subject.namespace, files) for e in targets.items() or [targets])

    def chart_pins(self, subject: Subject, objects: Objects) -> Iterator[ChartPin]:
        is_ours = subject.kind == _BUNDLE or subject.api_version.startswith(_GROUP)
        options = _options(subject) if is_ours and subject.kind != "GitRepo" else []
        paused = _base(subject)["paused"]
        is_paused = paused.value is True and subject.kind != _BUNDLE  # a bundle's is in its Sync
        for own in options:
            if (found := _chart(own, objects)) is None:
                continue
            base, is_base = options[0], own is options[0]
            namespace = _setting(own, "namespace").text or _setting(own, "defaultNamespace").text
            levels = [base["helm"]] if is_base else [base["helm"], own["helm"]]
            inline = [layer for helm in levels for layer in _values(helm, objects)]
            templated = [each for helm in levels for each in helm.select("templateValues")]
            unread = [objects.unread(each, "templateValues") for each in templated]
            entries = [entry for helm in levels for entry in helm["valuesFrom"].items()]
            through = _kustomize_dir(own, objects.files)
            renderers = objects.files.documents(f"{through}/kustomization.yaml".removeprefix("./"))
            pin = ChartPin(
                Spot.of(base["helm"]),
                *found,
                _setting(own, "helm", "releaseName").text or found[0].name,
                namespace or None,
                post_renderers=[Spot.of(each) for each in renderers],
                warnings=[suspended_warning(Spot.of(paused), subject.label)] * is_paused,
                consumers=[] if is_base else [f"the target {own['name'].text or own.key}"],
                helm_name=_setting(own, "helm", "releaseName").text
                or _bundle_name(subject, objects),
            )
            for stored in variations(key_references(entries, objects, namespace)):
                yield replace(pin, values=[*inline, *unread, *stored])


def _target(target: Field, workspace: str | None, files: Files) -> Destination:
    """Of a selector and a group, which both have to match, only the selector is followed."""
    group = target["clusterGroup"].text if target.value else "default"
    selectors = [each["spec"]["selector"] for each in files.named("ClusterGroup", group)]
    selectors = [target["clusterSelector"]] if target["clusterSelector"].value else selectors
    name = target["clusterName"].text
    if names := [name] if name else [each for one in selectors for each in _shown_as(one)]:
        return Destination(names=names, workspace=workspace)
    return Destination(selectors=selectors, is_open=not selectors, workspace=workspace)


def _shown_as(selector: Field) -> Iterator[str]:
    yield from filter(None, [selector["matchLabels"][_DISPLAY_NAME].text])
    for each in selector["matchExpressions"].items():
        if (each["key"].text, each["operator"].text) == (_DISPLAY_NAME, "In"):
            yield from each["values"].words()


def _bundle_name(subject: Subject, objects: Objects) -> str:
    """Fleet names the release after it. Empty where it would add a hash, or is not known."""
    name = subject["name"].text if subject.kind == _BUNDLE else subject.name
    if not name:
        home, files = home_of(subject), objects.files
        syncs = (e for repo in files.of_kind("GitRepo") for e in Fleet()._of_git_repo(repo, files))
        owners = {each.name for each in syncs if each.directory and is_below(home, each.directory)}
        name = posixpath.normpath(f"{owners.pop()}/{home}") if len(owners) == 1 else ""
    name = name.replace("/", "-")
    return name if re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name) and len(name) <= 53 else ""


def patch_chains(files: Files) -> Iterator[tuple[str, list[Field]]]:
    """Each file that has `_patch` files, with those that one cluster gets, in their order."""
    bundles = files.of_kind(_BUNDLE)
    patches = [name for name in files.sources if "_patch." in name] if bundles else []
    for bundle in bundles if patches else ():
        home = posixpath.normpath(f"{home_of(bundle)}/overlays")
        below = [e.removeprefix(f"{home}/").split("/", 1) for e in patches if is_below(e, home)]
        base, *others = (each["yaml"]["overlays"].words() for each in _options(bundle))
        orders = {tuple(base), *((*base, *each) for each in others)}
        orders |= {(parts[0],) for parts in below if not any(parts[0] in each for each in orders)}
        for inner in sorted({parts[-1] for parts in below}):
            plain = inner.replace("_patch.", ".", 1)
            chains = {_chain(home, order, plain, inner, files) for order in orders}
            for start, names in sorted(chains):
                if roots := [root for name in names for root in files.documents(name)[:1]]:
                    yield start, roots


def _chain(
    home: str, order: tuple[str, ...], plain: str, patch: str, files: Files
) -> tuple[str, tuple[str, ...]]:
    start, names = posixpath.normpath(f"{home}/../{plain}"), list[str]()
    for overlay in order:
        if (whole := f"{home}/{overlay}/{plain}") in files.sources:  # which replaces the file
            start, names = whole, []
        if (name := f"{home}/{overlay}/{patch}") in files.sources:
            names.append(name)
    return start, tuple(names)


def _base(subject: Subject) -> Field:
    return subject.root if subject.kind == _BUNDLE else subject["spec"]


def _options(subject: Subject) -> list[Field]:
    """The bundle's options for all clusters, and then those of each target."""
    base = _base(subject)
    return [base, *base["targets"].items(), *base["targetCustomizations"].items()]


def _setting(own: Field, *path: str) -> Field:
    """A customization takes from the bundle whatever it leaves empty."""
    field = own.at(path)
    return field if field.text else _base(own.subject).at(path)


def _local_chart(own: Field, files: Files) -> str | None:
    chart = _setting(own, "helm", "chart").text
    if own.subject.kind != _BUNDLE or _setting(own, "helm", "repo").text or _ADDRESS.search(chart):
        return None
    return files.chart_at(files.resolve(home_of(own.subject), chart or "."))


def _kustomize_dir(own: Field, files: Files) -> str | None:
    """A kustomization.yaml beside fleet.yaml is used without being named."""
    directory = files.resolve(home_of(own.subject), _setting(own, "kustomize", "dir").text or ".")
    is_there = posixpath.normpath(f"{directory}/kustomization.yaml") in files.sources
    return directory if is_there and own.subject.kind == _BUNDLE else None


def _chart(own: Field, objects: Objects) -> tuple[ChartSource, Written | None] | None:
    chart, repository, version = (_setting(own, "helm", k) for k in ("chart", "repo", "version"))
    if directory := _local_chart(own, objects.files):
        return ChartSource(posixpath.basename(directory), "", directory), None
    if repository.text.startswith("oci://"):  # which is the whole address
        return oci_chart(repository.text), objects.written(version)
    if not chart.text:
        return None
    source, written = remote_chart(chart, version, repository.text, objects)
    # From Git or a bucket, Fleet takes whatever is at the address, and ignores the version.
    is_fetched = _ADDRESS.search(chart.text) and not chart.text.startswith("oci://")
    return source, None if is_fetched and written.at.path[-1:] != ("chart",) else written


def _values(helm: Field, objects: Objects) -> Iterator[ValuesLayer]:
    """Unlike other deployers, Fleet puts files above inline values."""
    yield from objects.mapping(helm["values"])
    for entry in helm["valuesFiles"].items():
        yield from objects.file(objects.files.resolve(home_of(helm.subject), entry.text), entry)


def _ignored(entry: Field) -> IgnoredFields:
    group, _, version = entry["apiVersion"].text.rpartition("/")
    pointers = entry["jsonPointers"].items() + entry.select("operations.*.path")
    return IgnoredFields(entry, group or "^$", version, pointers)
