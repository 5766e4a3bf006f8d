"""Gather what the options ask for: the request, standard input and the live cluster."""

import sys
from collections.abc import Collection
from pathlib import Path

from compat.records import replace
from planner.catalog.load import catalog_for
from planner.errors import UpgradePlanError
from planner.files.paths import STDIN
from planner.files.read import MAX_FILE_BYTES
from planner.live.kubectl import Kubectl
from planner.live.read import read_cluster
from planner.model.live import Live
from planner.model.plan import Request
from planner.on_progress import OnProgress, silent
from planner.request.options import Options, request_from
from planner.request.resolve import Asked
from planner.request.settings import Settings, context_of

LIVE_SECONDS = 30.0


def ask(options: Options, on_progress: OnProgress = silent) -> Asked:
    request, root = request_from(options)
    stdin = {STDIN: _standard_input()} if STDIN in request.paths else {}
    request = looked_at(options, request, root, on_progress)
    return Asked(request, root, stdin, on_progress=on_progress, fetch=options.fetch)


def looked_at(
    options: Options,
    request: Request,
    root: Path,
    on_progress: OnProgress = silent,
    only: Collection[str] | None = None,
) -> Request:
    """The request with what the cluster says now. This is the only place that contacts one."""
    if not options.live:
        if options.context:
            raise UpgradePlanError(
                "--context names the cluster for --live. Add --live, or leave --context out."
            )
        return request
    settings, catalog = Settings.read(root, request.settings), catalog_for(request, root)

    def read(context: str | None) -> Live:
        kubectl = Kubectl(context, options.live_timeout or LIVE_SECONDS)
        return read_cluster(kubectl, catalog, on_progress)

    if not request.all_clusters:
        return replace(request, live=read(options.context or context_of(request, settings)))
    contexts = {name: each.context for name, each in settings.clusters.items() if each.context}
    if options.context or not contexts:
        raise UpgradePlanError(
            f"For several clusters, --live takes each one's context from {settings.file}, and not "
            'from --context. Write it there: [clusters.NAME] context = "CONTEXT".'
        )
    asked = {name: read(e) for name, e in contexts.items() if only is None or name in only}
    return replace(request, live_by_cluster=(request.live_by_cluster or {}) | asked)


def _standard_input() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise UpgradePlanError("- reads standard input. Pipe manifests into it, or name a path.")
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise UpgradePlanError(
            f"Standard input is larger than {MAX_FILE_BYTES // 2**20} MiB. Check it in parts."
        )
    return data
