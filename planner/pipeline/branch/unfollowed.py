"""Edits that may change a version in a way that no reader follows."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from planner.cluster.identify import ClusterState
from planner.files.base_tree import BaseTree
from planner.files.paths import relative
from planner.files.read import text_or_nothing
from planner.model.findings import Location
from planner.pipeline.branch.change import ChangedPin, Doubt
from planner.pipeline.branch.indirect_pins import variables_in
from planner.pipeline.branch.install_changes import PinnedRelease
from planner.repository.prose import may_be_deployed

_NUMBER = re.compile(
    r"(?<![\w.])v?\d{1,9}\.\d{1,9}(?:\.\d{1,9})?(?:[-+](?:k3s|rke2r|rancher)[\d-]+)?"
)
_KUBERNETES = re.compile(
    r"(?i)(?:kubernetes|k8s|kube|k3s|rke2)[-_]?(?:release[-_]?)?version\b|/kubelet:v1\."
    r"|v1\.\d+\.\d+[+-](?:k3s|rke2r)\d"
)
_LONGEST_LINE = 500


def unfollowed_changes(
    head: ClusterState,
    releases: Sequence[PinnedRelease],
    tree: BaseTree,
    root: Path,
    *,
    has_kubernetes: bool,
) -> Iterator[ChangedPin]:
    """`has_kubernetes` if the branch changes a pin of it that was followed."""
    texts = [(each.installed.id, each.text) for each in releases if not each.version]
    texts += [("kubernetes", each.text) for each in head.view.packaged.pins if not each.version]
    paths = ((id, each.path) for id, text in texts for each in variables_in(text))
    # The last key of a chart's nested variable is mostly `version`, which any line may have.
    variables = {path[-1]: id for id, path in paths if id == "kubernetes" or len(path) == 1}
    inputs, seen = head.inputs, {"kubernetes"} if has_kubernetes else set()
    others = {each.file for each in head.view.repository.unassessed if each.code == "other-cluster"}
    for path in tree.edited:
        file = relative(path, root)
        is_asked_for = any(path.is_relative_to(root / each) for each in inputs.request.paths)
        is_own = is_asked_for and not inputs.settings.excludes(str(inputs.root / file), False)
        is_read = file in others or file == inputs.request.settings or file.endswith(".rkestate")
        for number, line, was, now in _bumps(path, tree) if may_be_deployed(file) else ():
            name = next((each for each in re.findall(r"\w+", line) if each in variables), None)
            if name:
                id, reason = (
                    variables[name],
                    f"Its pin is the variable {name}, which is not followed.",
                )
            elif is_own and not is_read and _KUBERNETES.search(line) and _is_kubernetes(now):
                id, reason = (
                    "kubernetes",
                    "This line may set it, and is not a pin that is followed.",
                )
            else:
                continue
            if id not in seen:
                seen.add(id)
                remedy = f"Run `upgrade-plan check --from {id}={was} --to {id}={now}`."
                place, doubt = Location(file, number), Doubt(reason, remedy)
                yield ChangedPin(name=id, was=was, now=now, place=place, doubt=doubt)


def _is_kubernetes(number: str) -> bool:
    return number.removeprefix("v").startswith("1.")


def _bumps(path: Path, tree: BaseTree) -> Iterator[tuple[int, str, str, str]]:
    """Each line that differs from one of the base's in its version numbers alone."""
    before, after = (text_or_nothing(each).splitlines() for each in (tree.place_of(path), path))
    kept = set(before) & set(after)
    gone = {_shape(line): line for line in before if line not in kept}
    for number, line in enumerate(after, start=1):
        if line not in kept and len(line) < _LONGEST_LINE and (old := gone.get(_shape(line))):
            pairs = zip(_NUMBER.findall(old), _NUMBER.findall(line), strict=False)
            if pair := next((each for each in pairs if each[0] != each[1]), None):
                yield number, line, *pair


def _shape(line: str) -> str:
    return _NUMBER.sub("", line[:_LONGEST_LINE].partition("@sha256:")[0])
