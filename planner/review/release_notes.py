"""Where to read about the releases that a step moves to."""

from urllib.parse import quote

from msgspec import Struct

from compat.addons import Addon
from compat.catalog import Catalog
from compat.versions import Version, maybe_version
from planner.cluster.addons.installed import program_of
from planner.model.plan import Move, Step

_KUBERNETES = "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-{}.md"
_RKE = "https://github.com/rancher/rke/releases/tag/{}"


class NotesLink(Struct, frozen=True):
    move: Move
    address: str | None
    """None where the catalog does not say."""
    is_list: bool = False
    """Whether the page has all releases. How an add-on's tags are spelled is not on record."""


def release_notes(catalog: Catalog, step: Step) -> list[NotesLink]:
    """A bundled add-on is left out unless it has a page, since the release's own notes cover it."""
    found = []
    for move in step.moves:
        if to := maybe_version(move.to or ""):
            link = _link(catalog, move, to)
            is_bundled = step.moves_platform and move.component not in ("kubernetes", "rke")
            found += [link] if link.address or not is_bundled else []
    return sorted(found, key=lambda each: each.move != step.main_move)


def _link(catalog: Catalog, move: Move, to: Version) -> NotesLink:
    name = move.component.partition("@")[0]
    if name == "kubernetes" and to.packaged:
        facts = catalog.packaged(to.packaged)
        releases, is_there, _ = facts.images.listed_at.partition("/download/")
        is_known = is_there and to in facts.releases
        return NotesLink(move, f"{releases}/tag/{quote(to.text)}" if is_known else None)
    if name == "kubernetes":
        return NotesLink(move, _KUBERNETES.format(to.line))
    if name == "rke":
        known = catalog.releases.get(to)
        return NotesLink(move, _RKE.format(known.version) if known else None)
    if name == "rancher":
        release = catalog.rancher.get(program_of(to))
        return NotesLink(move, release.notes if release else None)
    repository = _repository_of(catalog.addons[name]) if name in catalog.addons else None
    return (
        NotesLink(move, f"{repository}/releases", is_list=True)
        if repository
        else NotesLink(move, None)
    )


def _repository_of(addon: Addon) -> str | None:
    """On GitHub. Where the catalog names none, its sources may point into the makers' own."""
    if addon.repository:
        return addon.repository if addon.repository.startswith("https://github.com/") else None
    sources = [*addon.sources, *(source for each in addon.changes for source in each.sources)]
    homes = (f"https://github.com/{owner}/{addon.name}" for owner in addon.owners)
    return next((home for home in homes if any(e.startswith(f"{home}/") for e in sources)), None)
