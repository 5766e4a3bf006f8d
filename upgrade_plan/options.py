"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from planner.output.formats import FORMATS
from upgrade_plan import completion

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)


def _versions(_: click.Context, option: click.Parameter, words: tuple[str, ...]) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, version in map(_named, words):
        if found.setdefault(name, version) != version:
            raise click.BadParameter(f"{name} is given twice, as {found[name]} and {version}")
    return found


def _version_lists(
    _: click.Context, option: click.Parameter, words: tuple[str, ...]
) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, version in map(_named, words):
        found.setdefault(name, []).append(version)
    return found


def _named(word: str) -> tuple[str, str]:
    name, named, version = word.rpartition("=")
    return name.strip().lower() if named else "kubernetes", version.strip()


def _replacements(
    _: click.Context, option: click.Parameter, words: tuple[str, ...]
) -> dict[str, str]:
    pairs = [word.strip().lower().partition("=") for word in words]
    if not all(old and new for old, _, new in pairs):
        raise click.BadParameter("write it as OLD=NEW, such as ingress-nginx=traefik")
    return {old.strip(): new.strip() for old, _, new in pairs}


def version_option(*names: str, help: str, repeats_names: bool = False) -> Callable[[F], F]:
    return click.option(
        *names,
        multiple=True,
        metavar="[NAME=]VERSION",
        callback=_version_lists if repeats_names else _versions,
        shell_complete=completion.targets if "--to" in names else completion.versions,
        help=f"{help} Repeatable.",
    )


def _together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


catalogs = click.option(
    "--catalog",
    "catalogs",
    multiple=True,
    type=PATH,
    metavar="DIR",
    help="Also read releases, add-ons and known bugs from this directory. Repeatable.",
)

live = _together(
    click.option("--live", is_flag=True, help="Also read the running cluster, with kubectl."),
    click.option("--context", metavar="NAME", help="The kubectl context to use with --live."),
    click.option(
        "--live-timeout",
        type=click.FloatRange(0.1, 3600),
        metavar="SECONDS",
        help="Time limit for each --live request. [default: 30]",
    ),
)

charts = _together(
    click.option("--fetch", is_flag=True, help="Download the Helm charts, to check your values."),
    click.option(
        "--charts",
        multiple=True,
        type=PATH,
        metavar="DIR",
        help="Take Helm charts from this directory, and not from their repositories. Repeatable.",
    ),
)

versions = _together(
    version_option(
        "--to",
        help="The target version, such as 1.25, v1.25.16-rancher2-3, rancher=2.8, "
        "chart/grafana=7.0.0, charts=latest or latest.",
    ),
    version_option(
        "--from",
        "from_",
        help="The current version of kubernetes (default), rke, rancher, docker or an add-on.",
    ),
)

subscription = click.option(
    "--subscription", is_flag=True, help="Allow releases that need a paid subscription."
)

resolved = click.option(
    "--resolved", multiple=True, metavar="ID", help="Mark this blocker as fixed. Repeatable."
)

commit = click.option("--commit", is_flag=True, help="Commit the edits and the plan to git.")

route = _together(
    version_option("--avoid", help="Never use this release or minor version.", repeats_names=True),
    version_option("--via", help="Make the route stop at this release.", repeats_names=True),
)

request = _together(
    click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]..."),
    versions,
    click.option(
        "--replace",
        multiple=True,
        metavar="OLD=NEW",
        callback=_replacements,
        help="Move from one add-on to another: ingress-nginx=traefik.",
    ),
    click.option(
        "--cluster",
        metavar="NAME",
        help="The cluster's name or config file, if PATH holds several clusters.",
    ),
    subscription,
    catalogs,
    charts,
    click.option(
        "--ignore",
        multiple=True,
        metavar="RULE",
        shell_complete=completion.rules,
        help="Do not patch or fail on this rule's findings. They are still counted. Repeatable.",
    ),
    live,
)

all_clusters = click.option(
    "--all-clusters", is_flag=True, help="Take every cluster in PATH, and their Rancher, together."
)

cluster = click.option(
    "--cluster", metavar="NAME", help="In a plan for all clusters, only this one."
)

output = _together(
    click.option(
        "--format",
        "format_",
        type=click.Choice(FORMATS),
        default="text",
        help="markdown prints the runbook or, for check, a pull request comment. html prints a "
        "report for whoever approves the change. [default: text]",
    ),
    click.option("-v", "--verbose", is_flag=True, help="Show all commands, images and locations."),
)

root = click.option(
    "--root",
    type=PATH,
    default=".",
    metavar="DIR",
    help="The directory that the plan's file paths are relative to. [default: .]",
)

plan_dir = _together(click.argument("plan_dir", type=PATH), root)
