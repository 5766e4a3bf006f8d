"""From what was typed, and the repository's settings, to a request."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from compat.records import replace
from migrations.rke1_to_rke2.hosts import NewHost
from planner.catalog.load import catalog_for
from planner.errors import UpgradePlanError
from planner.files.paths import absolute, relative, root_of
from planner.files.read import MAX_FILE_BYTES
from planner.live.kubectl import Kubectl
from planner.live.read import read_cluster
from planner.model.plan import Request
from planner.on_progress import OnProgress, silent
from planner.repository.reader import STDIN
from planner.request.settings import Settings, context_of, find_settings
from planner.request.versions import NONE, joined, retargeted

LIVE_SECONDS = 30.0


class Options(Struct, frozen=True, kw_only=True):
    """The options, as they were typed."""

    paths: Sequence[Path] = ()
    from_: Mapping[str, str] = {}
    to: Mapping[str, str] = {}
    avoid: Mapping[str, str | Sequence[str]] = {}
    via: Mapping[str, str | Sequence[str]] = {}
    cluster: str | None = None
    subscription: bool = False
    catalogs: Sequence[Path] = ()
    ignore: Sequence[str] = ()
    live: bool = False
    context: str | None = None
    live_timeout: float | None = None
    exit: bool = False
    with_secrets: bool = False
    hosts: Sequence[NewHost] = ()


class Asked(Struct, frozen=True):
    request: Request
    root: Path
    """Where the request's paths start."""
    stdin: Mapping[str, bytes]
    """Under its file name, if it is among the paths."""


def ask(options: Options, on_progress: OnProgress = silent) -> Asked:
    request, root = _request(options)
    stdin = {STDIN: _standard_input()} if STDIN in request.paths else {}
    return Asked(looked_at(options, request, root, on_progress), root, stdin)


def looked_at(
    options: Options, request: Request, root: Path, on_progress: OnProgress = silent
) -> Request:
    """The request with what the cluster says now. This is the only place that contacts one."""
    if not options.live:
        if options.context:
            raise UpgradePlanError(
                "--context names the cluster for --live. Add that, or leave it out."
            )
        return request
    context = options.context or context_of(request, Settings.read(root, request.settings))
    catalog = catalog_for(request, root)
    live = read_cluster(
        Kubectl(context, options.live_timeout or LIVE_SECONDS), catalog, on_progress
    )
    return replace(request, live=live)


def amended(request: Request, options: Options, root: Path) -> Request:
    """The request of a plan under way, with what `refresh` was given. The rest of it stays."""
    if request.exit:
        if options.to or options.avoid or options.via:
            raise UpgradePlanError(
                "The new cluster's files are written for one release. To take another, run "
                "`upgrade-plan exit` again."
            )
        return request
    settings = Settings.read(root, request.settings)
    if request.to_in_settings:
        request = replace(request, to=settings.versions_of(request.cluster)[1])
    for id, requested in options.to.items():
        request = retargeted(request, id, None if requested == NONE else requested)
    return replace(
        request,
        avoid=joined(request.avoid, settings.avoided_by(request.cluster), options.avoid),
        via=joined(request.via, settings.stops_of(request.cluster), options.via),
        subscription=request.subscription or options.subscription,
    )


def _standard_input() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise UpgradePlanError("- reads standard input. Pipe manifests into it, or name a path.")
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise UpgradePlanError(
            f"Standard input is larger than {MAX_FILE_BYTES // 2**20} MiB. Check it in parts."
        )
    return data


def _request(options: Options) -> tuple[Request, Path]:
    """What was typed wins over the settings."""
    given, cluster = options.paths or [Path()], options.cluster
    on_disk = [path for path in given if str(path) != STDIN]
    root = root_of(on_disk)
    paths = [STDIN if str(path) == STDIN else relative(path, root) for path in given]
    file = find_settings(root, [absolute(path) for path in on_disk])
    settings = Settings.read(root, relative(file, root) if file else None)
    if cluster is not None and cluster not in settings.clusters and Path(cluster).is_file():
        cluster = relative(Path(cluster), root)
    if name := settings.cluster_meant(cluster, paths):
        own = settings.paths_of(name)
        if any(path.startswith("..") for path in own):
            raise UpgradePlanError(
                f"The cluster {name} has paths outside this directory. Run this where "
                f"{settings.file} is."
            )
        is_whole = settings.is_whole(paths) and own
        config = [] if paths == [STDIN] else [*filter(None, [settings.config_of(name)])]
        cluster, paths = name, own if is_whole else list(dict.fromkeys([*paths, *config]))
    running, target = settings.versions_of(name)
    request = Request(
        paths=tuple(paths),
        from_=running | dict(options.from_),
        to=dict(options.to or ({} if options.exit else target)),  # that is the old cluster's
        to_in_settings=bool(target and not (options.to or options.exit)),
        avoid={} if options.exit else joined(settings.avoided_by(name), options.avoid),
        via={} if options.exit else joined(settings.stops_of(name), options.via),
        cluster=cluster,
        subscription=options.subscription,
        catalogs=tuple(relative(directory, root) for directory in options.catalogs),
        settings=settings.file if file else None,
        ignore=tuple(options.ignore),
        exit=options.exit,
        with_secrets=options.with_secrets,
        hosts=tuple(options.hosts),
    )
    return request, root
