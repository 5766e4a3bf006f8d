"""Open the catalog, with the user's own and those of --catalog."""

from collections.abc import Sequence
from pathlib import Path

from compat.catalog import Catalog, load_catalog, user_catalog
from compat.decoding import CatalogError
from compat.generated import UPDATE
from planner.errors import UpgradePlanError
from planner.model.plan import Request


def open_catalog(extensions: Sequence[Path] = ()) -> Catalog:
    for directory in extensions:
        parts = ("addons", "hazards", "releases")
        if not (
            any((directory / part).is_dir() for part in parts) or (directory / UPDATE).is_file()
        ):
            raise UpgradePlanError(
                f"--catalog {directory}: a catalog is a directory with addons/, hazards/ or "
                "releases/ in it."
            )
    try:
        return load_catalog([user_catalog(), *extensions])
    except CatalogError as error:
        raise UpgradePlanError(f"The catalog cannot be used. {error}") from None


def catalog_for(request: Request, root: Path) -> Catalog:
    return open_catalog([root / directory for directory in request.catalogs])
