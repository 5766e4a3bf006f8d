"""`apply --overlay`: a step's patches go into a Kustomize Component, and the manifests stay."""

import json
import posixpath
from collections.abc import Mapping, Sequence

from compat.records import replace
from migrations.documents.editor import Edit, EditError, edit, written
from migrations.documents.encoding import decoded
from migrations.documents.values import Json
from migrations.documents.yaml.parse import ParseError
from planner.apply.component_patches import entries_between
from planner.apply.edited_files import Edits
from planner.apply.plan_directory import PlanDirectory, file_names, folder_of
from planner.cluster.view import ClusterView
from planner.errors import UpgradePlanError
from planner.files.checkout import Checkout
from planner.model import finding_types
from planner.model.plan import Patch, Step
from planner.model.progress import Overlaid
from planner.repository.files import is_below
from planner.repository.kustomize.kustomizations import FleetOverlay
from planner.repository.source_file import Source

_EMPTY = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}


def as_if_edited(directory: PlanDirectory) -> Edits:
    """The files as they would be, had the steps in the Component been applied to them."""
    edits, progress = Edits(directory.root), directory.progress
    for step in directory.plan.steps:
        if step.id in progress.steps and step.id in progress.overlaid:
            edits.add(_only(step, set(progress.overlaid[step.id].patches)))
    if progress.overlay and edits.after:
        edits.after[f"{progress.overlay}/kustomization.yaml"] = b""
    return edits


def overlay_steps(
    directory: PlanDirectory, view: ClusterView, steps: Sequence[Step], home: str
) -> tuple[Edits, dict[str, Overlaid]]:
    """What to write. What no Component can reach, such as cluster.yml, is edited in place."""
    root = directory.root
    virtual, real, records = as_if_edited(directory), Edits(root), {}
    sources = {f: each for f, each in view.builds.sources.items() if not is_below(f, home)}
    for step in steps:
        ids = {each.id for each in step.patches if _is_reached(each, view)}
        real.add(_only(step, {each.id for each in step.patches} - ids))
        virtual.add(overlaid := _only(step, ids))
        after = sources | {f: Source(f, decoded(virtual.after[f])) for f in overlaid.files}
        files = _add_to_component(real, home, step, sources, after) if ids else []
        records[step.id], sources = Overlaid(tuple(sorted(ids)), tuple(files)), after
    return real, records


def take_out_of_component(
    directory: PlanDirectory, step: Step, edits: Edits, deleted: list[str]
) -> Step:
    """Returns the step with only the patches that were made in place."""
    home, overlaid = directory.progress.overlay, directory.progress.overlaid.get(step.id)
    if not (home and overlaid):
        return step
    file = f"{home}/kustomization.yaml"
    deleted += [each for each in overlaid.files if edits.data_of(each) is not None]
    if overlaid.files and (text := edits.text_of(file)):
        try:
            root = Source(file, text).roots[0]
            for entry in reversed([*root["resources"].items(), *root["patches"].items()]):
                if posixpath.join(home, entry["path"].text or entry.text) in overlaid.files:
                    entry.remove()
            edits.write(file, edit(text, [Edit(0, root.operations)]))
        except (ParseError, EditError, IndexError) as error:
            raise UpgradePlanError(f"The step cannot be taken out of {file}: {error}.") from None
    return _only(step, {each.id for each in step.patches} - set(overlaid.patches))


def _only(step: Step, ids: set[str]) -> Step:
    return replace(step, patches=tuple(p for p in step.patches if p.id in ids))


def _is_reached(patch: Patch, view: ClusterView) -> bool:
    """A controller's own patches run after any Component, so they have to change in place."""
    builds, is_pin = view.builds, patch.rule == finding_types.PINNED_VERSION.id
    is_tools = any(patch.file in each.files for each in view.repository.derivers)
    if is_tools or view.is_applied_by_rke(patch.file) or view.is_in_chart(patch.file):
        return False
    for each in builds.kustomizations:
        if isinstance(each, FleetOverlay) and patch.file in (
            each.base,
            *(s.file for s in each.stages),
        ):
            return False
        if each.is_file and each.file == patch.file:
            return not is_pin
    if patch.action == "create":
        return True
    if is_pin and patch.within:  # a Component would have to repeat all the values, secrets too
        return False
    subjects = builds.sources[patch.file].subjects if patch.file in builds.sources else []
    subjects = [s for s in subjects if s.address.document == patch.document]
    # A post-renderer is an object's own field, which a Component patches like any other.
    controllers = {each.subject for each in builds.syncs if not each.of_chart}
    if not is_pin and any(each in controllers for each in subjects):
        return False
    if not any(each.is_object for each in subjects) and patch.file in view.values_files:
        return False
    is_listed = any(
        patch.file in each.named_paths for each in builds.kustomizations if each.is_file
    )
    return is_listed or not subjects or any(s.is_object and s.name for s in subjects)


def _add_to_component(
    edits: Edits, home: str, step: Step, before: Mapping[str, Source], after: Mapping[str, Source]
) -> list[str]:
    entries, created = entries_between(before, after, Checkout(edits.root.absolute()))
    folder, files = folder_of(step), {}
    additions: dict[str, list[Json]] = {"resources": [], "patches": []}
    for name, entry in zip(file_names(each.label for each in entries), entries, strict=True):
        files[f"{folder}/{name}"] = json.dumps(entry.operations, indent=2) + "\n"
        additions["patches"].append({"target": entry.target, "path": f"{folder}/{name}"})
    if created:
        files[f"{folder}/objects.yaml"] = "---\n".join(map(written, created))
        additions["resources"].append(f"{folder}/objects.yaml")
    for name, text in files.items():
        if edits.text_of(file := posixpath.join(home, name)) is not None:
            raise UpgradePlanError(f"--overlay: {file} is there already. Choose another directory.")
        edits.write(file, text)
    if files:
        file = posixpath.join(home, "kustomization.yaml")
        edits.write(file, _extended(file, edits.text_of(file) or written(_EMPTY), additions))
    return [posixpath.join(home, name) for name in files]


def _extended(file: str, text: str, additions: Mapping[str, list[Json]]) -> str:
    try:
        roots = Source(file, text).roots
        if not roots or roots[0]["kind"].text != "Component":
            raise UpgradePlanError(
                f"--overlay: {file} is not a Component. Choose an empty or new directory."
            )
        for key, items in additions.items():
            for item in items:
                roots[0][key].append(item)
        return edit(text, [Edit(0, roots[0].operations)])
    except (ParseError, EditError) as error:
        raise UpgradePlanError(f"--overlay: {file} cannot be edited: {error}.") from None
