"""What `versions` prints of Rancher and of an add-on."""

from compat.addons import Addon
from compat.catalog import Catalog
from planner.output.terminal import Page

_RULES = {
    "free": "No rule against skipping minors is on record.",
    "one-minor": "It moves one minor at a time.",
    "two-minors": "It moves two minors at a time at most.",
}


def print_rancher(page: Page, catalog: Catalog) -> None:
    rows = [
        (
            release.version.text,
            release.edition,
            next(release.windows(by_offers=False)).span,
            next(release.windows(by_offers=True)).span if release.offers else "none",
        )
        for release in catalog.rancher.values()
    ]
    page.table(("Rancher", "Edition", "Runs on", "Manages RKE1 on"), rows, indent=0)


def print_addon(page: Page, catalog: Catalog, addon: Addon) -> None:
    rows = [
        (
            release.version.text,
            "; ".join(f"{window.kind} {window.span}" for window in release.windows) or "unknown",
            str(release.rancher or ""),
        )
        for release in addon.releases
    ]
    page.table(("Release", "Kubernetes", "Rancher"), rows, indent=0)
    page.line()
    facts = [_RULES[addon.rule]]
    facts += [f"It has to stop between {stop.first} and {stop.last}." for stop in addon.stops]
    facts += [f"It may jump from {old} to {new}." for old, new in addon.jumps]
    facts += [f"It is {addon.retirement.status}."] if addon.retirement else []
    page.paragraph(" ".join(facts))
    if changes := addon.changes:
        page.heading("Breaking changes")
        page.table(("", ""), [(change.version.text, change.what) for change in changes])
    page.line()


def print_ends_of_life(page: Page, catalog: Catalog, name: str) -> None:
    if ends := catalog.ends_of_life(name):
        page.heading("End of life", f"as known on {catalog.date}")
        page.series([f"{line}: {day}" for line, day in ends.items()], indent=2)
