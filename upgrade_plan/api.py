"""The commands, as functions. Each raises UpgradePlanError where its command exits with 2."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from compat.records import replace as changed
from planner.apply import progress
from planner.apply.next_step import Applied, apply_next
from planner.apply.plan_directory import write_plan
from planner.apply.refresh import refresh as refresh_plan
from planner.apply.undo import undo_last
from planner.model.plan import Plan, Step
from planner.pipeline.ask import ask
from planner.pipeline.check import make_check
from planner.pipeline.plan import make_plan
from planner.request.options import Options

StrPath: TypeAlias = str | PathLike[str]
Releases: TypeAlias = Mapping[str, str | Sequence[str]]


def plan(
    paths: StrPath | Iterable[StrPath] = ".",
    *,
    from_: Mapping[str, str] | None = None,
    to: Mapping[str, str] | None = None,
    cluster: StrPath | None = None,
    subscription: bool = False,
    catalogs: Iterable[StrPath] = (),
    ignore: Iterable[str] = (),
    live: bool = False,
    context: str | None = None,
    out: StrPath | None = None,
    avoid: Releases | None = None,
    via: Releases | None = None,
    charts: Iterable[StrPath] = (),
    fetch: bool = False,
    all_clusters: bool = False,
    replace: Mapping[str, str] | None = None,
) -> Plan:
    """Plan an upgrade, and write the plan directory if `out` is given.

    A target that cannot be reached is no error: the plan goes as far as it can, and its `reached`
    is false.
    """
    options = _options(paths, from_, to, cluster, subscription, catalogs, ignore, live, context)
    options = changed(options, charts=list(map(Path, charts)), fetch=fetch, replace=replace or {})
    asked = ask(changed(options, avoid=avoid or {}, via=via or {}, all_clusters=all_clusters))
    result = make_plan(asked)
    return result if out is None else write_plan(result, Path(out), asked.root)


def check(
    paths: StrPath | Iterable[StrPath] = ".",
    *,
    from_: Mapping[str, str] | None = None,
    to: Mapping[str, str] | None = None,
    cluster: StrPath | None = None,
    subscription: bool = False,
    catalogs: Iterable[StrPath] = (),
    ignore: Iterable[str] = (),
    live: bool = False,
    context: str | None = None,
    charts: Iterable[StrPath] = (),
    fetch: bool = False,
    base: str | None = None,
    all_clusters: bool = False,
    replace: Mapping[str, str] | None = None,
) -> Plan:
    """Findings only: what is broken at `to` or, without it, now or on the next hop.

    With `base`, a git ref: only what the working tree breaks, with the versions that it changes.
    """
    options = _options(paths, from_, to, cluster, subscription, catalogs, ignore, live, context)
    options = changed(options, all_clusters=all_clusters, replace=replace or {})
    asked = ask(changed(options, charts=list(map(Path, charts)), fetch=fetch))
    if base is None:
        return make_check(asked).plan
    from planner.pipeline.branch.check import check_branch  # no other run waits for its import

    return check_branch(asked, base).plan


def exit(
    paths: StrPath | Iterable[StrPath] = ".",
    *,
    from_: Mapping[str, str] | None = None,
    to: Mapping[str, str] | None = None,
    cluster: StrPath | None = None,
    subscription: bool = False,
    catalogs: Iterable[StrPath] = (),
    ignore: Iterable[str] = (),
    live: bool = False,
    context: str | None = None,
    out: StrPath | None = None,
    with_secrets: bool = False,
    hosts: StrPath | Iterable[Mapping[str, object]] | None = None,
    rancher_cluster: str | None = None,
    replace: Mapping[str, str] | None = None,
) -> Plan:
    """Plan the move from RKE1 to a new RKE2 cluster, and write its files if `out` is given.

    `hosts` lists the new cluster's hosts, or names a YAML file that does. With
    `rancher_cluster`, the files are a Cluster object of that name, for Rancher to provision.
    """
    from planner.apply.write_exit import write_exit  # no other run waits for its import
    from planner.pipeline.exit_rke1.plan import ask_exit

    options = _options(paths, from_, to, cluster, subscription, catalogs, ignore, live, context)
    given = Path(hosts) if isinstance(hosts, str | PathLike) else hosts
    asked = ask_exit(changed(options, replace=replace or {}), given, with_secrets, rancher_cluster)
    return write_exit(asked, None if out is None else Path(out))


def apply(
    plan_dir: StrPath,
    *,
    root: StrPath = ".",
    resolved: Iterable[str] = (),
    all_steps: bool = False,
    dry_run: bool = False,
    overlay: StrPath | None = None,
    commit: bool = False,
    wave: bool = False,
    cluster: str | None = None,
) -> Applied:
    """Edit the files for the next step, or wave: all of them, or none."""
    return apply_next(
        Path(plan_dir),
        Path(root),
        resolved=list(resolved),
        all_steps=all_steps,
        dry_run=dry_run,
        overlay=None if overlay is None else Path(overlay),
        commit=commit,
        wave=wave,
        cluster=cluster,
    )


def done(
    plan_dir: StrPath,
    *,
    root: StrPath = ".",
    undo: bool = False,
    at: Mapping[str, str] | None = None,
    resolved: Iterable[str] = (),
    live: bool = False,
    context: str | None = None,
    commit: bool = False,
    wave: bool = False,
    cluster: str | None = None,
) -> Step:
    """Record that the applied step has been carried out on the cluster, or take that mark back.

    Of a wave, it returns the last step.
    """
    options = Options(from_=at or {}, live=live, context=context, cluster=cluster)
    return progress.record(
        Path(plan_dir),
        Path(root),
        options,
        undo=undo,
        commit=commit,
        resolved=list(resolved),
        wave=wave,
    ).steps[-1]


def undo(
    plan_dir: StrPath, *, root: StrPath = ".", commit: bool = False, cluster: str | None = None
) -> Step:
    """Take the last applied step back, in the files and in the progress."""
    return undo_last(Path(plan_dir), Path(root), commit=commit, cluster=cluster).steps[-1]


def refresh(
    plan_dir: StrPath,
    *,
    root: StrPath = ".",
    live: bool = False,
    context: str | None = None,
    from_: Mapping[str, str] | None = None,
    to: Mapping[str, str] | None = None,
    avoid: Releases | None = None,
    via: Releases | None = None,
    subscription: bool = False,
    commit: bool = False,
    charts: Iterable[StrPath] = (),
    fetch: bool = False,
    cluster: str | None = None,
) -> Plan:
    """Plan the rest again, from what runs today. The finished steps stay."""
    options = Options(
        from_=from_ or {},
        to=to or {},
        avoid=avoid or {},
        via=via or {},
        subscription=subscription,
        charts=list(map(Path, charts)),
        fetch=fetch,
        cluster=cluster,
        live=live,
        context=context,
    )
    return refresh_plan(Path(plan_dir), Path(root), options, commit=commit).directory.plan


def _options(
    paths: StrPath | Iterable[StrPath],
    from_: Mapping[str, str] | None,
    to: Mapping[str, str] | None,
    cluster: StrPath | None,
    subscription: bool,
    catalogs: Iterable[StrPath],
    ignore: Iterable[str],
    live: bool,
    context: str | None,
) -> Options:
    return Options(
        paths=[Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths)),
        from_=from_ or {},
        to=to or {},
        cluster=None if cluster is None else str(cluster),
        subscription=subscription,
        catalogs=list(map(Path, catalogs)),
        ignore=list(ignore),
        live=live,
        context=context,
    )
