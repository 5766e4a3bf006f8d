"""How each deployer's files get a release beside an existing one, and lose the existing one."""

import posixpath
from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec import Struct

from migrations.chart_pin import ChartPin
from migrations.documents.editor import written
from migrations.documents.values import Json
from migrations.spots import Spot
from migrations.subjects import Address, Field, Subject
from planner.repository.files import Files, home_of, is_below

_FLUX_KEPT = (
    *("interval", "timeout", "targetNamespace", "storageNamespace", "kubeConfig"),
    *("serviceAccountName", "dependsOn"),
)


class NotSwappableError(Exception):
    """Says in a sentence why the files cannot be patched."""


class NewRelease(Struct, frozen=True):
    name: str
    chart: str
    repository: str
    version: str
    values: Json


class SwapEdits(Struct):
    """The parts of one fix, with one draft for each subject."""

    files: Files
    find: Callable[[Spot], Field]
    drafts: dict[Address, Field] = {}
    creates: list[Json] = []
    beside: Subject | None = None
    deletes: list[Subject] = []
    new_files: dict[str, list[Json]] = {}

    def draft(self, field: Field) -> Field:
        return self.drafts.setdefault(field.subject.address, field.draft()).beside(field)

    def create(self, beside: Subject, *values: Json) -> None:
        if beside.address.item or (self.beside and self.beside.address.file != beside.address.file):
            raise NotSwappableError(f"New objects cannot be added to {beside.address.file}.")
        self.beside = beside
        self.creates += values

    def delete(self, subject: Subject) -> None:
        if subject.address.item or subject.address.within:
            raise NotSwappableError(f"{subject.label} is a part of another object.")
        self.deletes.append(subject)


def add_release(old: ChartPin, new: NewRelease, edits: SwapEdits) -> None:
    """In the old one's namespace, and for the same clusters."""
    _swap_for(old).add(old, edits.find(old.declared), new, edits)


def remove_release(old: ChartPin, new_name: str, edits: SwapEdits) -> None:
    """Whatever waits for the old release goes on to wait for the new one."""
    _swap_for(old).remove(old, edits.find(old.declared), new_name, edits)


def add_values(pin: ChartPin, values: Json, edits: SwapEdits) -> None:
    """For a release that has no place for values yet."""
    at = edits.find(pin.declared)
    if pin.deployer == "helmfile":
        edits.draft(at["values"]).append(values)
    elif pin.deployer == "helm-controller" and not at["spec"]["valuesContent"].text.strip():
        edits.draft(at["spec"]["valuesContent"]).set(written(values))
    else:
        raise NotSwappableError(
            f"The values of {pin.release} are not in a file that can be patched."
        )


def _picked(mapping: Field, *keys: str) -> Json:
    return {key: mapping[key].value for key in keys if mapping[key].value is not None}


def _metadata(old: Subject, name: str, *keys: str) -> Json:
    return {"name": name} | _picked(old["metadata"], "namespace", *keys)


def _source_of(release: Subject) -> str:
    return release["spec"]["chart"]["spec"]["sourceRef"]["name"].text


class _Swap:
    def add(self, old: ChartPin, at: Field, new: NewRelease, edits: SwapEdits) -> None:
        raise NotImplementedError

    def remove(self, old: ChartPin, at: Field, new_name: str, edits: SwapEdits) -> None:
        edits.delete(at.subject)


class _Flux(_Swap):
    def add(self, old: ChartPin, at: Field, new: NewRelease, edits: SwapEdits) -> None:
        holder, spec = at.subject, (old.holder or at.subject)["spec"]
        if not holder.api_version.startswith("helm.toolkit.fluxcd.io/"):
            raise NotSwappableError("It is installed by the Helm operator of Flux 1.")
        # Both APIs became stable in the same release of Flux.
        stable = "v1" if holder.api_version.endswith("/v2") else "v1beta2"
        known = (each.api_version for each in edits.files.of_kind("HelmRepository"))
        source = {
            "apiVersion": min(known, default=f"source.toolkit.fluxcd.io/{stable}", key=len),
            "kind": "HelmRepository",
            "metadata": _metadata(holder, f"{new.name}-charts", "labels"),
            "spec": {"interval": "1h", "url": new.repository},
        }
        reference = {"kind": "HelmRepository", "name": f"{new.name}-charts"}
        chart = {"chart": new.chart, "version": new.version, "sourceRef": reference}
        own = {"interval": "1h", **_picked(spec, *_FLUX_KEPT), "releaseName": new.name}
        own |= {
            "chart": {"spec": chart},
            "upgrade": {"crds": "CreateReplace"},
            "values": new.values,
        }
        release: Json = {"apiVersion": holder.api_version, "kind": "HelmRelease"}
        release |= {"metadata": _metadata(holder, new.name, "labels"), "spec": own}
        edits.create(holder, source, release)

    def remove(self, old: ChartPin, at: Field, new_name: str, edits: SwapEdits) -> None:
        edits.delete(holder := at.subject)
        namespace, source = (old.holder or holder).namespace, _source_of(holder)
        users = [e for e in edits.files.of_kind("HelmRelease") if _source_of(e) == source]
        for each in edits.files.named("HelmRepository", source) if users == [holder] else ():
            if each.address.file == holder.address.file:
                edits.delete(each)
        for entry in self._references(edits.files):
            named = entry["namespace"].text or entry.subject.namespace
            is_there = not (named and namespace) or named == namespace
            if entry["name"].text == holder.name and is_there:
                edits.draft(entry["name"]).set(new_name)

    def _references(self, files: Files) -> Iterator[Field]:
        for each in files.of_kind("HelmRelease"):
            yield from each["spec"]["dependsOn"].items()
        for each in files.of_kind("Kustomization"):
            checks = each["spec"]["healthChecks"].items()
            yield from (check for check in checks if check["kind"].text == "HelmRelease")


class _HelmChart(_Swap):
    def add(self, old: ChartPin, at: Field, new: NewRelease, edits: SwapEdits) -> None:
        spec = {"repo": new.repository, "chart": new.chart, "version": new.version}
        spec |= _picked(at["spec"], "targetNamespace") | {"valuesContent": written(new.values)}
        head = {"apiVersion": at.subject.api_version, "kind": "HelmChart"}
        edits.create(at.subject, head | {"metadata": _metadata(at.subject, new.name), "spec": spec})


class _ArgoCD(_Swap):
    def add(self, old: ChartPin, at: Field, new: NewRelease, edits: SwapEdits) -> None:
        holder = at.subject
        if holder.kind != "Application":
            raise NotSwappableError("An ApplicationSet installs it, perhaps on several clusters.")
        source = {"repoURL": new.repository, "chart": new.chart, "targetRevision": new.version}
        # valuesObject needs Argo CD 2.8, and an older one would install the chart's defaults.
        helm = {"releaseName": new.name, "values": written(new.values)}
        spec = _picked((old.holder or holder)["spec"], "project", "destination", "syncPolicy")
        metadata = _metadata(holder, new.name, "labels", "finalizers")
        head = {"apiVersion": holder.api_version, "kind": holder.kind, "metadata": metadata}
        edits.create(holder, head | {"spec": spec | {"source": source | {"helm": helm}}})

    def remove(self, old: ChartPin, at: Field, new_name: str, edits: SwapEdits) -> None:
        others = [each for each in at.subject["spec"]["sources"].items() if each.path != at.path]
        if any(each["path"].text or each["chart"].text for each in others):
            raise NotSwappableError(f"{at.subject.label} deploys more than this chart.")
        edits.delete(at.subject)


class _Helmfile(_Swap):
    def add(self, old: ChartPin, at: Field, new: NewRelease, edits: SwapEdits) -> None:
        if at["inherit"].exists:
            raise NotSwappableError("It inherits from a template, which may choose its cluster.")
        repositories = at.subject["repositories"]
        known = {each["name"].text: each["url"].text.rstrip("/") for each in repositories.items()}
        alias = next((name for name, url in known.items() if url == new.repository), None)
        if alias is None:
            alias = f"{new.chart}-charts" if new.chart in known else new.chart
            edits.draft(repositories).append({"name": alias, "url": new.repository})
        release = {"name": new.name} | _picked(at, "namespace", "kubeContext", "condition", "needs")
        release |= {"chart": f"{alias}/{new.chart}", "version": new.version, "values": [new.values]}
        edits.draft(at.parent).append(release | _picked(at, "installed"))

    def remove(self, old: ChartPin, at: Field, new_name: str, edits: SwapEdits) -> None:
        """Helmfile leaves a release running if its entry is deleted."""
        edits.draft(at["installed"]).set(False)
        for state in edits.files.of_kind(at.subject.kind):
            for need in state.root.select("releases.*.needs.*"):
                *where, name = need.text.split("/")
                if name == old.release and where[-1:] in ([], [old.namespace]):
                    edits.draft(need).set("/".join([*where, new_name]))


class _Fleet(_Swap):
    """A bundle is a directory, so the new release gets one beside the old one's."""

    def add(self, old: ChartPin, at: Field, new: NewRelease, edits: SwapEdits) -> None:
        bundle, home = at.subject, home_of(at.subject)
        target = posixpath.join(posixpath.dirname(home), new.name)
        if bundle.is_object or home == "." or edits.files.exists(target):
            raise NotSwappableError(f"Fleet needs a new bundle, and that cannot go into {target}.")
        if bundle["targetCustomizations"].value or bundle["targets"].value:
            raise NotSwappableError("Its bundle treats some clusters otherwise than the rest.")
        helm = {"repo": new.repository, "chart": new.chart, "version": new.version}
        helm |= {"releaseName": new.name, "values": new.values}
        own = _picked(
            bundle.root, "namespace", "defaultNamespace", "labels", "overrideTargets", "dependsOn"
        )
        edits.new_files[f"{target}/fleet.yaml"] = [own | {"helm": helm}]
        for path in self._listings(bundle, edits.files):
            edits.draft(path.parent).append(
                posixpath.join(posixpath.dirname(path.text.rstrip("/")), new.name)
            )

    def remove(self, old: ChartPin, at: Field, new_name: str, edits: SwapEdits) -> None:
        """Without its fleet.yaml, Fleet would deploy what is left in the directory as manifests."""
        bundle, home = at.subject, home_of(at.subject)
        own = {bundle.address.file, *(each.at.address.file for each in old.values)}
        if any(is_below(file, home) and file not in own for file in edits.files.sources):
            raise NotSwappableError(f"{home} holds more than this release.")
        for file in sorted(each for each in own if is_below(each, home)):
            for root in edits.files.documents(file):
                edits.delete(root.subject)
        for path in self._listings(bundle, edits.files):
            edits.draft(path).remove()

    def _listings(self, bundle: Subject, files: Files) -> Iterator[Field]:
        """The paths of GitRepos that name the bundle's own directory."""
        for repo in files.of_kind("GitRepo"):
            paths = repo["spec"]["paths"].items()
            yield from [e for e in paths if files.directory_at(e.text, repo) == home_of(bundle)][:1]


class _Dependency(_Swap):
    """Both charts are parts of one release, so only the list of dependencies changes."""

    def add(self, old: ChartPin, at: Field, new: NewRelease, edits: SwapEdits) -> None:
        file = posixpath.normpath(f"{home_of(at.subject)}/values.yaml")
        roots = edits.files.documents(file)
        if (old.version and old.version.obstacles) or not roots or roots[0][new.chart].exists:
            raise NotSwappableError(
                "Its umbrella chart has a lock file, or no values.yaml to add to."
            )
        if at["condition"].text or at["tags"].value:
            raise NotSwappableError("Its umbrella chart installs it only under a condition.")
        entry = {"name": new.chart, "version": new.version, "repository": new.repository}
        edits.draft(at.parent).append(entry)
        edits.draft(roots[0][new.chart]).set({"fullnameOverride": new.name} | new.values)

    def remove(self, old: ChartPin, at: Field, new_name: str, edits: SwapEdits) -> None:
        edits.draft(at).remove()


_SWAPS: dict[str, _Swap] = {
    "flux": _Flux(),
    "helm-controller": _HelmChart(),
    "argocd": _ArgoCD(),
    "helmfile": _Helmfile(),
    "fleet": _Fleet(),
}


def _swap_for(pin: ChartPin) -> _Swap:
    with suppress(KeyError):
        return _Dependency() if pin.is_subchart else _SWAPS[pin.deployer]
    raise NotSwappableError("upgrade-plan cannot add a release to the tool that installs it.")
