"""An operator's place in a plan, as progress.json has it."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from planner.model.decisions import Decision
from planner.model.plan import SCHEMA_VERSION, Cluster, Install, Plan, Step

Mark: TypeAlias = Literal["applied", "done"]


class Overlaid(Struct, frozen=True):
    patches: tuple[str, ...]
    """The ids of those that were not made in place."""
    files: tuple[str, ...]
    """What was added to the Component for them."""


class OutsideChange(Struct, frozen=True):
    """A version that changed, and that no step of the plan changed."""

    after: str | None
    """The id of the last step before it."""
    component: str
    before: str | None
    now: str | None
    """None where it is no longer known."""
    source: str


class Progress(Struct, frozen=True):
    schema_version: int = SCHEMA_VERSION
    steps: dict[str, Mark] = {}
    """By id. Applied: the files are edited. Done: the cluster has been through the step."""
    resolved: tuple[str, ...] = ()
    """The blockers that a person has said are dealt with."""
    trial: bool = False
    """Whether the applied steps come from `apply --all`."""
    decisions: tuple[Decision, ...] = ()
    overlay: str | None = None
    """The Component's directory, once a step has been applied with `--overlay`."""
    overlaid: dict[str, Overlaid] = {}
    """By step id."""
    outside: tuple[OutsideChange, ...] = ()
    overruled: dict[str, tuple[str, ...]] = {}
    """By install, what the files said when a person or the cluster said otherwise."""
    undone: dict[str, str] = {}
    """By install, the version of the last step that was taken back."""
    keeps_settings: bool = False
    """Whether the `from` of the settings has been kept up to date, so that a lower one is news."""
    beyond: tuple[str, ...] = ()
    """The findings of the hop after the plan's last one, which the plan brought into sight."""
    clusters: "dict[str, Progress]" = {}
    """In a plan for all clusters, what each has of `outside`, `overruled` and `undone`."""
    viewed: tuple[str, ...] = ()
    """The fingerprints of the changes that a reviewer has marked as read."""


def marked_steps(plan: Plan, progress: Progress, mark: Mark | None = None) -> list[Step]:
    """Those that are applied or done, or only those with one of these marks."""
    wanted = [mark] if mark else ["applied", "done"]
    return [step for step in plan.steps if progress.steps.get(step.id) in wanted]


def recorded_state(plan: Plan, progress: Progress, mark: Mark | None = None) -> dict[str, str]:
    """The versions after the last of the marked steps, and after what was changed outside since."""
    last = next(reversed(marked_steps(plan, progress, mark)), None)
    start, after = (last.state, last.id) if last else (plan.current, None)
    return with_changes(start, progress.outside, after)


def with_changes(
    start: Mapping[str, str], outside: Sequence[OutsideChange], after: str | None
) -> dict[str, str]:
    state = dict(start)
    for each in outside:
        if each.after == after and state.get(each.component) == each.before:
            state.pop(each.component, None)
            state |= {each.component: each.now} if each.now else {}
    return state


class History(Struct, frozen=True):
    """What an earlier plan has settled, and a new one goes on from."""

    steps: Sequence[Step] = ()
    """Those that are applied or done."""
    installs: Sequence[Install] = ()
    """They keep their ids."""
    state: Mapping[str, str] = {}
    """The versions that its progress has recorded."""
    decisions: Sequence[Decision] = ()
    cluster: Cluster | None = None
    """The one that it is for."""
