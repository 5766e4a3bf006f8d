"""Add a KDM file to the user's catalog."""

import hashlib
from pathlib import Path

from compat.catalog import user_catalog
from compat.rke1.kdm import import_kdm
from compat.rke1.releases import dump_releases
from compat.versions import maybe_version
from migrations.wording import counted, listed
from planner.catalog.download import read_local
from planner.catalog.load import open_catalog
from planner.errors import UpgradePlanError
from planner.files.transaction import write_all


def import_metadata(file: Path, rke: str | None) -> list[str]:
    """Returns what happened, in sentences."""
    release = maybe_version(rke) if rke else None
    if rke and (release is None or release.is_line):
        raise UpgradePlanError(f"--rke {rke}: give the release in full, as in v1.8.5.")
    catalog = open_catalog()
    try:
        imported = import_kdm(read_local(file), file.name, catalog, release)
    except (OSError, ValueError) as error:
        raise UpgradePlanError(
            f"{file} cannot be imported: {getattr(error, 'strerror', None) or error}. "
            "Take data/data.json from the source of an RKE release."
        ) from None
    known = catalog.releases.get(release) if release else None
    if (
        known
        and known.basis in ("tag", "release-notes")
        and known.lists != imported.releases[0].lists
    ):
        raise UpgradePlanError(
            f"{file} is not the data of RKE {release}: that release lists {listed(known.lists)}, "
            "and this file gives others. Name the right release, or leave --rke out."
        )
    # Named for what it holds, so that importing it again adds nothing.
    name = f"rke-{release}" if release else hashlib.sha256(file.read_bytes()).hexdigest()[:12]
    stored = user_catalog() / "releases" / f"{name}.json"
    if imported.releases or not stored.exists():
        write_all(
            stored.parent, {stored: dump_releases(imported.builds, imported.releases).encode()}
        )

    new = [build.version for build in imported.builds if build.version not in catalog.builds]
    report = [
        f"Read {counted(len(imported.builds), 'Kubernetes version')} from {file}. "
        + (f"New: {listed(sorted(new), most=8)}." if new else "None is new.")
    ]
    for each in imported.releases:
        verb = "lists" if each.is_confirmed else "probably lists"
        report.append(f"RKE {each.version} {verb} {listed(each.offers) or 'none of them'}.")
    if not release:
        report.append("If you know which RKE release the file is from, say so with --rke VERSION.")
    return [*report, f"Stored as {stored}"]
