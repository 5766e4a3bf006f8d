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
    settings, names = (
        Settings.read(root, request.settings),
        [e.name for e in directory.plan.clusters],
    )
    stated = [name for name in names if settings.versions_of(name)[0]]
    parts = directory.parts(stated).values() if names else [directory]
    stale = {}
    for part in parts:
        name, state = part.only or request.cluster, part.done_state
        stale[name] = {
            id: state[id]
            for id, text in settings.versions_of(name)[0].items()
            if id in state and (old := maybe_version(text)) and not agree(old, version(state[id]))
            if old < version(state[id]) or id in lowers
        }
    if not any(stale.values()):
        return {}
    return {file: _with_versions(file.read_bytes(), stale, is_one_of_many=bool(names))}


def has_only_moved_on(old: bytes, file: Path, directory: PlanDirectory) -> bool:
    """Whether nothing but the recorded versions has changed in the settings."""
    request = directory.plan.request
    now = Settings.read(directory.root, request.settings).versions_of(request.cluster)[0]
    own = {id: text for id, text in now.items() if id in directory.done_state}
    return bool(old) and _with_versions(old, {request.cluster: own}) == file.read_bytes()


def _with_versions(
    data: bytes, versions: Mapping[str | None, Mapping[str, str]], *, is_one_of_many: bool = False
) -> bytes:
    """`versions` are by cluster."""
    import tomlkit  # only a run that changes the settings waits for it

    document: Any = tomlkit.parse(decoded(data))
    for cluster, id, text in ((n, *each) for n, own in versions.items() for each in own.items()):
        clusters = document.get("clusters", {})
        own = clusters.get(cluster or "", {} if is_one_of_many else document)
        # A version at the top is that of every cluster that has none of its own.
        is_alone = id == "rancher" if is_one_of_many else len(clusters) < 2
        table = document if id not in own.get("from", {}) and is_alone else own
        written = table.get("from", {}).get(id, document.get("from", {}).get(id))
        if written is not None and written.as_string().strip("\"'") == text:
            continue
        if table is not document and cluster not in clusters:
            document.setdefault("clusters", tomlkit.table(is_super_table=True))[cluster] = {}
            table = document["clusters"][cluster]
        if "from" not in table:
            table["from"] = tomlkit.inline_table()
        table["from"][id] = text
    return encoded_like(data, tomlkit.dumps(document))
