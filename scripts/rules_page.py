"""Print docs/rules.md from the metadata of the rules, the hazards and the planner's notices."""

from compat.catalog import load_catalog
from migrations.rules import all_rules
from planner.model.finding_types import NOTICES


def table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(f"\n## {title}\n")
    for row in (header, ["---"] * len(header), *sorted(rows)):
        print(f"| {' | '.join(row)} |")


def main() -> None:
    print("# Rules and hazards\n")
    print("`upgrade-plan explain ID` gives the reason, an example and the sources of each.")
    print("This page is written by `make docs`.")
    for title, package in (("cluster.yml", "rke1"), ("Manifests", "manifests")):
        rows = [
            [f"`{rule.id}`", rule.title, rule.versions, "yes" if rule.example.after else "no"]
            for rule in all_rules().values()
            if f".{package}." in rule.check.__module__
        ]
        if rows:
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
