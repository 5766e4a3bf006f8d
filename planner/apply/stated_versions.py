"""Keep the `from` of the settings true as the cluster moves."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from compat.versions import maybe_version, version
from migrations.documents.encoding import decoded, encoded_like
from planner.apply.evidence import agree
from planner.apply.plan_directory import PlanDirectory
from planner.request.settings import Settings


def renewed_settings(directory: PlanDirectory, lowers: Collection[str] = ()) -> dict[Path, bytes]:
    """The settings file, if it has to change. Only the versions in `lowers` may go down."""
    request, root = directory.plan.request, directory.root
    if request.exit or not request.settings or not (file := root / request.settings).is_file():
        return {}
    written = Settings.read(root, request.settings).versions_of(request.cluster)[0]
    state = directory.done_state
    stale = {
        id: state[id]
        for id, text in written.items()
        if id in state and (old := maybe_version(text)) and not agree(old, version(state[id]))
        if old < version(state[id]) or id in lowers
    }
    return {file: _with_versions(file.read_bytes(), request.cluster, stale)} if stale else {}


def has_only_moved_on(old: bytes, file: Path, directory: PlanDirectory) -> bool:
    """Whether nothing but the recorded versions has changed in the settings."""
    request = directory.plan.request
    now = Settings.read(directory.root, request.settings).versions_of(request.cluster)[0]
    own = {id: text for id, text in now.items() if id in directory.done_state}
    return bool(old) and _with_versions(old, request.cluster, own) == file.read_bytes()


def _with_versions(data: bytes, cluster: str | None, versions: Mapping[str, str]) -> bytes:
    import tomlkit  # only a run that changes the settings waits for it

    document: Any = tomlkit.parse(decoded(data))
    clusters = document.get("clusters", {})
    for id, text in versions.items():
        own = clusters.get(cluster or "", document)
        # A version at the top is that of every cluster that has none of its own.
        is_shared = id not in own.get("from", {}) and len(clusters) < 2
        table = document if is_shared else own
        written = table.get("from", {}).get(id, document.get("from", {}).get(id))
        if written is not None and written.as_string().strip("\"'") == text:
            continue
        if "from" not in table:
            table["from"] = tomlkit.inline_table()
        table["from"][id] = text
    return encoded_like(data, tomlkit.dumps(document))
