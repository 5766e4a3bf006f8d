"""Print docs/rules.md from the metadata of the rules, the hazards and the planner's notices."""

from compat.catalog import load_catalog
from compat.grouping import grouped
from migrations.rule import Rule
from migrations.rules import all_rules
from migrations.subjects import CLUSTER_CONFIG, NODE_CONFIG
from planner.model.finding_types import NOTICES

_SHARED = "The config of RKE1, RKE2 or K3s"
_TITLES = {
    "rke1": "cluster.yml",
    "packaged": "RKE2 and K3s",
    "manifests": "Manifests",
    "addons": "Add-ons",
}


def _title_of(rule: Rule) -> str:
    is_shared = {CLUSTER_CONFIG, NODE_CONFIG} <= set(rule.kinds or ())
    return _SHARED if is_shared else _TITLES[rule.check.__module__.split(".")[2]]


def table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(f"\n## {title}\n")
    for row in (header, ["---"] * len(header), *sorted(rows)):
        print(f"| {' | '.join(row)} |")


def main() -> None:
    print("# Rules and hazards\n")
    print("`upgrade-plan explain ID` gives the reason, an example and the sources of each.")
    print("This page is written by `make docs`.")
    by_title = grouped((_title_of(rule), rule) for rule in all_rules().values())
    for title in (_SHARED, *_TITLES.values()):
        rows = [
            [f"`{rule.id}`", rule.title, rule.versions, "yes" if rule.example.after else "no"]
            for rule in by_title[title]
        ]
        table(title, ["Id", "Finds", "Versions", "Patches"], rows)
    hazards = load_catalog().hazards.values()
    table(
        "Hazards",
        ["Id", "What goes wrong", "Confidence"],
        [[f"`{hazard.id}`", hazard.title, hazard.confidence] for hazard in hazards],
    )
    table(
        "The route and the input",
        ["Id", "Says"],
        [[f"`{n.id}`", n.title] for n in NOTICES.values()],
    )


if __name__ == "__main__":
    main()
