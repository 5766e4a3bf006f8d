"""Write a plan directory and the files that go with it, and for `--commit`, commit them.

A commit has to be whole in a colleague's clone: the progress, the plan that it refers to, and the
files that both describe.
"""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import msgspec

from migrations.wording import listed
from planner.apply.edited_files import is_inside
from planner.apply.plan_directory import PlanDirectory
from planner.apply.stated_versions import has_only_moved_on
from planner.errors import UpgradePlanError
from planner.files.git import Git
from planner.files.stored_plans import PLAN, PROGRESS
from planner.files.transaction import write_all
from planner.model.plan import Step
from planner.model.progress import Progress

Contents = Mapping[Path, bytes | None]


def save(
    directory: PlanDirectory,
    contents: Contents,
    message: str | None,
    *,
    expected: Mapping[Path, bytes | None] = {},
    first: str | None = None,
) -> str | None:
    """With a `message`, commits, and returns the commit if anything has changed.

    With `first`, what was uncommitted in the plan goes into a commit of its own with that message.
    Reverting the second commit then leaves the earlier steps done.
    """
    root = directory.root
    outside = [p for p in contents if not (is_inside(p, root) or is_inside(p, directory.path))]
    if settings := [each for each in outside if each.name.endswith(".toml")]:
        raise UpgradePlanError(
            f"The versions in {settings[0]} are out of date. The file is outside "
            f"{root.resolve()}, so it cannot be edited. Set its `from` by hand to: "
            f"{listed(f'{id} {at}' for id, at in directory.done_state.items())}."
        )
    write = partial(write_all, directory.path, contents, root=root, expected=expected)
    if message is None:
        write()
        return None
    git = Git.around(root)
    paths = (*(git.top / name for name in git.changed), *(path.resolve() for path in contents))
    own = git.committable([*filter(directory.is_own_file, paths), *_settings(directory, git)])
    _require_committed(directory, git, contents, own)
    names = list(dict.fromkeys([*own, *git.committable(contents)]))
    head, is_recorded, made = git.head(), False, list[str | None]()
    try:
        is_recorded = bool(first and git.commit(own, first))
        write(then=lambda: made.append(git.commit(names, message)))
    except BaseException:
        if is_recorded:
            git.go_back_to(head, own)
        raise
    return next(iter(made), None)


def is_in_repository(directory: PlanDirectory) -> bool:
    return bool(Git.around(directory.root).committable([directory.path / PROGRESS]))


def require_in_repository(directory: PlanDirectory) -> None:
    if not is_in_repository(directory):
        raise UpgradePlanError(
            f"--commit: {directory.path} is outside the git repository or ignored, so there is "
            "nothing to commit. Leave --commit out."
        )


def _settings(directory: PlanDirectory, git: Git) -> list[Path]:
    """The settings file, unless a person has uncommitted edits in it."""
    settings = directory.plan.request.settings
    if not settings or not (file := directory.root / settings).is_file():
        return []
    changed = git.with_changes(git.committable([file]))
    is_ours = changed and has_only_moved_on(git.committed(changed[0]), file, directory)
    return [file] if is_ours else []


def _require_committed(
    directory: PlanDirectory, git: Git, contents: Contents, own: list[str]
) -> None:
    if unmerged := git.unmerged():
        raise UpgradePlanError(
            f"--commit: {listed(unmerged, most=6)} {'have' if unmerged[1:] else 'has'} a merge "
            "conflict. Finish or abort the merge first."
        )
    paths = [
        *contents,
        *(directory.root / file for file in _described_files(directory, git, contents)),
    ]
    # An edit that was never committed may be taken back.
    restored = [
        name
        for path, data in contents.items()
        if (name := git.name_of(path)) in git.changed and git.committed(name) == data
    ]
    changed = [n for n in git.with_changes(git.committable(paths)) if n not in {*own, *restored}]
    if changed:
        raise UpgradePlanError(
            f"--commit: {listed(changed, most=6)} {'have' if changed[1:] else 'has'} uncommitted "
            "changes, and this commit would depend on them. Commit or stash them first."
        )


def _described_files(directory: PlanDirectory, git: Git, contents: Contents) -> Iterator[str]:
    """The files that uncommitted changes to the plan or its progress refer to."""
    plan, marks = directory.plan, directory.progress.steps
    if not (names := git.committable([directory.path / PLAN, directory.path / PROGRESS]))[1:]:
        return
    try:
        before = msgspec.json.decode(git.committed(names[1]) or b"{}", type=Progress)
    except msgspec.DecodeError:
        before = Progress()
    text = contents.get(directory.path / PLAN) or (directory.path / PLAN).read_bytes()
    if git.committed(names[0]) != text or before.outside != directory.progress.outside:
        yield from filter(None, [plan.request.settings, *_pin_files(directory, None)])
        yield from (file for step in plan.steps for file in step.files)
    for step in plan.steps:
        if (step.id in marks) != (step.id in before.steps):
            yield from step.files
        if marks.get(step.id) != before.steps.get(step.id):
            yield from _pin_files(directory, step)


def _pin_files(directory: PlanDirectory, step: Step | None) -> Iterator[str]:
    """The files that pin the versions which a step changes. Without a step, all versions."""
    plan = directory.plan
    if plan.cluster.config and (step is None or step.moves_platform):
        yield plan.cluster.config
    for install in plan.installs:
        if not install.comes_with_kubernetes and (step is None or step.move_of(install.id)):
            files = (each.file for each in install.evidence if each.file)
            yield from (file for file in files if file != plan.request.settings)
