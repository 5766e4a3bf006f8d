"""From what was typed, and the repository's settings, to a request."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from compat.records import replace
from planner.errors import UpgradePlanError
from planner.files.paths import STDIN, absolute, relative, root_of
from planner.model.plan import Request
from planner.request.settings import Settings, find_settings
from planner.request.versions import NONE, joined, retargeted


class Options(Struct, frozen=True, kw_only=True):
    """The options, as they were typed."""

    paths: Sequence[Path] = ()
    from_: Mapping[str, str] = {}
    to: Mapping[str, str] = {}
    avoid: Mapping[str, str | Sequence[str]] = {}
    via: Mapping[str, str | Sequence[str]] = {}
    replace: Mapping[str, str] = {}
    cluster: str | None = None
    all_clusters: bool = False
    subscription: bool = False
    catalogs: Sequence[Path] = ()
    charts: Sequence[Path] = ()
    fetch: bool = False
    ignore: Sequence[str] = ()
    live: bool = False
    context: str | None = None
    live_timeout: float | None = None


def amended(request: Request, options: Options, root: Path) -> Request:
    """The request of a plan under way, with what `refresh` was given. The rest of it stays."""
    if request.exit:
        if options.to or options.avoid or options.via:
            raise UpgradePlanError(
                "The new cluster's files are written for one release. To take another, run "
                "`upgrade-plan exit` again."
            )
        return request
    settings = Settings.read(root, None if request.all_clusters else request.settings)
    if request.to_in_settings:
        request = replace(request, to=settings.versions_of(request.cluster)[1])
    for id, requested in options.to.items():
        request = retargeted(request, id, None if requested == NONE else requested)
    return replace(
        request,
        avoid=joined(request.avoid, settings.avoided_by(request.cluster), options.avoid),
        via=joined(request.via, settings.stops_of(request.cluster), options.via),
        subscription=request.subscription or options.subscription,
        charts=_chart_directories(options, root) or request.charts,
    )


def request_from(options: Options) -> tuple[Request, Path]:
    """What was typed wins over the settings."""
    given, cluster = options.paths or [Path()], options.cluster
    on_disk = [path for path in given if str(path) != STDIN]
    root = root_of(on_disk)
    paths = [STDIN if str(path) == STDIN else relative(path, root) for path in given]
    file = find_settings(root, [absolute(path) for path in on_disk])
    settings = Settings.read(root, relative(file, root) if file else None)
    if cluster is not None and cluster not in settings.clusters and Path(cluster).is_file():
        cluster = relative(Path(cluster), root)
    if options.all_clusters and (cluster or STDIN in paths):
        other = "--cluster" if cluster else "standard input"
        raise UpgradePlanError(f"--all-clusters does not go with {other}. Leave one of them out.")
    if name := None if options.all_clusters else settings.cluster_meant(cluster, paths):
        own = settings.paths_of(name)
        if any(path.startswith("..") for path in own):
            raise UpgradePlanError(
                f"The cluster {name} has paths outside this directory. Run this where "
                f"{settings.file} is."
            )
        is_whole = settings.is_whole(paths) and own
        config = [] if paths == [STDIN] else [*filter(None, [settings.config_of(name)])]
        cluster, paths = name, own if is_whole else list(dict.fromkeys([*paths, *config]))
    request = Request(
        paths=tuple(paths),
        from_=dict(options.from_),
        to=dict(options.to),
        avoid=_as_lists(options.avoid),
        via=_as_lists(options.via),
        replace=dict(options.replace),
        cluster=cluster,
        all_clusters=options.all_clusters,
        subscription=options.subscription,
        catalogs=tuple(relative(directory, root) for directory in options.catalogs),
        charts=_chart_directories(options, root),
        ignore=tuple(options.ignore),
    )
    request = request if options.all_clusters else with_settings(request, settings, name)
    return replace(request, settings=settings.file if file else None), root


def _chart_directories(options: Options, root: Path) -> tuple[str, ...]:
    for each in options.charts:
        if not each.is_dir():
            raise UpgradePlanError(
                f"--charts {each}: that is not a directory. Name one that holds charts."
            )
    return tuple(relative(each, root) for each in options.charts)


def _as_lists(typed: Mapping[str, str | Sequence[str]]) -> dict[str, tuple[str, ...]]:
    return {name: (each,) if isinstance(each, str) else (*each,) for name, each in typed.items()}


def with_settings(request: Request, settings: Settings, cluster: str | None = None) -> Request:
    running, target = settings.versions_of(cluster)
    return replace(
        request,
        from_=running | request.from_,
        to=request.to or dict(target),
        to_in_settings=bool(target and not request.to),
        avoid=joined(settings.avoided_by(cluster), request.avoid),
        via=joined(settings.stops_of(cluster), request.via),
        settings=settings.file,
    )


def request_for(name: str, request: Request, settings: Settings) -> Request:
    """One cluster's part of a request for all."""
    live = (request.live_by_cluster or {}).get(name)
    own = replace(request, cluster=name, all_clusters=False, live=live, live_by_cluster=None)
    return replace(with_settings(own, settings, name), settings=request.settings)
