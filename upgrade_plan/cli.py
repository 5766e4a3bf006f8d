"""The command line. It parses, calls the API and prints."""

import gc
import io
import os
import sys
import traceback
from functools import partial
from pathlib import Path
from typing import Any

import click
from click.shell_completion import shell_complete

from compat.records import replace
from migrations.addresses import without_secret_addresses
from migrations.wording import closest
from planner.apply.plan_directory import write_plan
from planner.catalog.load import open_catalog
from planner.errors import UpgradePlanError
from planner.files.paths import require_utf8
from planner.files.stored_plans import is_plan_directory
from planner.model.findings import SEVERITIES
from planner.model.shell import command_line
from planner.output.explain import print_explanation
from planner.output.formats import FORMATS, print_result
from planner.output.terminal import Page
from planner.output.versions import print_versions
from planner.output.wording import fails
from planner.pipeline.ask import ask
from planner.pipeline.check import make_check
from planner.pipeline.plan import make_plan
from planner.request.options import Options
from planner.review.state import Review
from planner.version import TOOL_VERSION
from upgrade_plan import completion, following, options
from upgrade_plan.previews import previews_of
from upgrade_plan.stderr import (
    EXIT_FINDINGS,
    EXIT_UNREACHABLE,
    EXIT_UNUSABLE,
    advise,
    status_line,
    warn_if_synced,
)


class _PlanByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first = args[0] if args else "."
        is_choosing = ctx.resilient_parsing and not args  # as on Tab after the program's name
        if not is_choosing and first not in (*self.commands, "-h", "--help", "--version"):
            is_word = first.isalpha() and not Path(first).exists()
            if is_word and not ctx.resilient_parsing and (likely := closest(first, self.commands)):
                ctx.fail(f"There is no command or path {first}. Did you mean {likely}?")
            args = ["plan", *args]
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_PlanByDefault,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    subcommand_metavar="[COMMAND] [ARGS]...",
)
@click.version_option(TOOL_VERSION, prog_name="upgrade-plan")
def cli() -> None:
    """Plan an RKE or Kubernetes upgrade, and patch your files for each step.

    \b
    The default command is plan:
      upgrade-plan                       plan to the newest reachable version
      upgrade-plan infra/ --to 1.25      read infra/, and plan to 1.25
      upgrade-plan --out plan            also write a plan directory for apply
      upgrade-plan --from rke=v1.2.11    say which RKE binary you use now

    Run `upgrade-plan COMMAND --help` for the options of a command.
    """


@cli.command()
@options.request
@options.all_clusters
@options.route
@options.output
@click.option("--out", type=options.PATH, metavar="DIR", help="Write the plan to DIR, for apply.")
def plan(format_: str, verbose: bool, out: Path | None, **request: Any) -> None:
    """Plan an upgrade (the default command).

    Reads PATH (default: .) and edits nothing. If the target cannot be reached, prints the steps
    that are possible and exits with 3.
    """
    with status_line() as on_progress:
        asked = ask(Options(**request), on_progress)
        result = make_plan(asked)
    if out:
        result = write_plan(result, out, asked.root)
    texts = previews_of(result, asked.root)
    print_result(result, format_, asked.root, verbose=verbose, out=out, texts=texts)
    if out:
        warn_if_synced(result, asked.root, out, "--out")
        start = command_line("apply", out, asked.root)
        advise(f"Wrote {out}. Read {out / 'README.md'}, then run: {start}")
    elif result.steps and format_ == "text" and not verbose:
        advise("Add -v to see each step's images and commands, or --out DIR to save the plan.")
    sys.exit(0 if result.reached else EXIT_UNREACHABLE)


@cli.command()
@options.request
@options.all_clusters
@options.route
@click.option("--out", type=options.PATH, metavar="DIR", help="Where to write the plan directory.")
@click.option(
    "--format",
    "format_",
    type=click.Choice(FORMATS),
    help="Print the plan in this format when you quit.",
)
@options.root
def review(format_: str | None, out: Path | None, root: Path, **request: Any) -> None:
    """Review a new plan, or a plan directory, interactively."""
    if not (sys.stdin.isatty() and sys.stderr.isatty() and (format_ or sys.stdout.isatty())):
        raise UpgradePlanError(
            "review needs a terminal. Run `upgrade-plan` to print the same plan, or "
            "`upgrade-plan apply PLAN_DIR --dry-run` to print the next step's diff."
        )
    from tui.app import run_review  # Textual is slow to import, and only this command needs it

    paths = request["paths"]
    is_resumed = len(paths) == 1 and is_plan_directory(paths[0])
    live = Options(**{name: request[name] for name in ("live", "context", "live_timeout")})
    unsaved = ("paths", "fetch", "live", "context", "live_timeout")
    saved = (value for name, value in request.items() if name not in unsaved)
    if is_resumed and (out or any(saved)):
        raise UpgradePlanError(
            f"{paths[0]} is a plan directory, so review uses the options saved in it. "
            "Remove the other options. To change the target, press t in the review."
        )
    if is_resumed:
        resume = partial(Review.resume, paths[0], root, fetch=request["fetch"])
        result = run_review(lambda _: resume(), knows_where=True, live=live)
    else:
        with status_line() as on_progress:
            asked = ask(Options(**request), on_progress)
        opening = partial(Review.start, asked, out)
        result = run_review(opening, knows_where=out is not None, live=live)
    if result and format_:
        texts, progress = result.previews(), result.directory.progress
        print_result(result.plan, format_, result.root, texts=texts, progress=progress)
    if result and result.saved:
        warn_if_synced(result.plan, result.root, result.saved.path, "The plan directory")
        advise(f"To resume the review: {command_line('review', result.saved.path, result.root)}")
    sys.exit(EXIT_UNREACHABLE if result and not result.plan.reached else 0)


@cli.command()
@options.request
@options.all_clusters
@options.output
@click.option(
    "--fail-on",
    type=click.Choice([*SEVERITIES, "never"]),
    default="blocker",
    help="Exit with 1 on a finding of this severity or worse. [default: blocker]",
)
@click.option(
    "--base",
    metavar="REF",
    help="Judge the versions that differ from this git ref, and report only what is new.",
)
def check(format_: str, verbose: bool, fail_on: str, base: str | None, **request: Any) -> None:
    """Report what an upgrade would break, for CI.

    Checks the version in --to. Without --to, checks the current version and the next minor.
    """
    with status_line() as on_progress:
        with_patches = format_ in ("sarif", "html")
        asked = replace(ask(Options(**request), on_progress), with_patches=with_patches)
        if base is None:
            result = make_check(asked)
        else:
            from planner.pipeline.branch.check import check_branch  # no other run needs it

            result = check_branch(asked, base)
    plan, patches, texts = result.plan, result.patches, previews_of(result.plan, asked.root)
    print_result(
        plan, format_, asked.root, fail_on=fail_on, verbose=verbose, patches=patches, texts=texts
    )
    sys.exit(EXIT_FINDINGS if fails(plan, fail_on) else 0)


@cli.command("exit")
@options.request
@options.output
@click.option("--out", type=options.PATH, metavar="DIR", help="Write the config and plan to DIR.")
@click.option("--with-secrets", is_flag=True, help="Include real secrets, with file mode 0600.")
@click.option("--hosts", type=options.PATH, metavar="FILE", help="A YAML list of the new hosts.")
@click.option("--rancher-cluster", metavar="NAME", help="Write a Cluster for Rancher to provision.")
def exit_(
    format_: str,
    verbose: bool,
    out: Path | None,
    hosts: Path | None,
    with_secrets: bool,
    rancher_cluster: str | None,
    **request: Any,
) -> None:
    """Write an RKE2 config for an RKE1 cluster, and plan the move.

    --to sets the RKE2 version. The default is the newest version that your Rancher can manage.
    Without Rancher, the default is a version that is still supported.
    """
    from planner.apply.write_exit import write_exit  # no other run waits for its import
    from planner.pipeline.exit_rke1.plan import ask_exit

    with status_line() as on_progress:
        asked = ask_exit(Options(**request), hosts, with_secrets, rancher_cluster, on_progress)
        result = write_exit(asked, out)
    texts = previews_of(result, asked.root)
    print_result(result, format_, asked.root, verbose=verbose, out=out, texts=texts)
    if out:
        warn_if_synced(result, asked.root, out, "--out")
        advise(f"Wrote {out}. Start with {out / 'README.md'}.")
    elif format_ == "text":
        advise("Nothing was written. Add --out DIR to write the RKE2 config and the runbook.")
    sys.exit(0 if result.reached else EXIT_UNREACHABLE)


for each in (following.apply, following.done, following.undo, following.status, following.refresh):
    cli.add_command(each)


@cli.command()
@click.argument("name", required=False, shell_complete=completion.components)
@options.catalogs
def versions(name: str | None, catalogs: tuple[Path, ...]) -> None:
    """List the known releases of a component, and their known bugs."""
    print_versions(Page(), open_catalog(catalogs), name)


@cli.command()
@click.argument("rule", required=False, shell_complete=completion.rules)
@options.catalogs
def explain(rule: str | None, catalogs: tuple[Path, ...]) -> None:
    """Explain a rule or finding by its id, or list all rules."""
    print_explanation(Page(), open_catalog(catalogs), rule)


@cli.group()
def catalog() -> None:
    """Update or extend the catalog of known releases."""


@catalog.command()
@click.option(
    "--source",
    "places",
    multiple=True,
    metavar="NAME=URL_OR_PATH",
    help="Read source NAME from this URL or path, such as a mirror. Repeatable.",
)
@click.option("--only", multiple=True, metavar="NAME", help="Read only this source. Repeatable.")
@click.option("--skip", multiple=True, metavar="NAME", help="Skip this source. Repeatable.")
@click.option(
    "--timeout",
    type=click.IntRange(1, 86400),
    default=900,
    metavar="SECONDS",
    help="Time limit for the whole update. [default: 900]",
)
def update(
    places: tuple[str, ...], only: tuple[str, ...], skip: tuple[str, ...], timeout: int
) -> None:
    """Download the latest release data into your local catalog."""
    from planner.catalog.update import (  # no other run needs HTTP
        Choice,
        named_places,
        update_catalog,
    )

    with status_line() as on_progress:
        sentences = update_catalog(Choice(named_places(places), only, skip), timeout, on_progress)
    for sentence in sentences:
        Page().paragraph(sentence)


@catalog.command()
def sources() -> None:
    """List the URLs that `catalog update` downloads from."""
    from planner.catalog.update import source_rows

    rows = source_rows()
    for name, address in rows:
        Page().line(name.ljust(max(len(each) for each, _ in rows) + 2), address)


@catalog.command("import")
@click.argument("file", type=options.PATH)
@click.option("--rke", metavar="VERSION", help="The RKE release that the file comes from.")
def import_(file: Path, rke: str | None) -> None:
    """Add a KDM data.json (or .xz, .gz) to your local catalog."""
    from planner.catalog.import_metadata import import_metadata  # urllib is slow to import

    page = Page()
    for sentence in import_metadata(file, rke):
        page.paragraph(sentence)


@cli.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion_(shell: str) -> None:
    """Print a shell completion script. In bash, run: eval "$(upgrade-plan completion bash)"."""
    shell_complete(cli, {}, "upgrade-plan", "_UPGRADE_PLAN_COMPLETE", f"{shell}_source")


def main() -> None:
    gc.set_threshold(20_000_000)  # a large tree is millions of objects, and nearly all of them stay
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:  # closed, as by `2>&-`
            setattr(sys, name, Path(os.devnull).open("w", errors="replace"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a terminal that has no arrows is no failure
    try:
        for argument in sys.argv[1:]:
            require_utf8(argument)
        cli(prog_name="upgrade-plan")
    except (UpgradePlanError, OSError) as error:
        first, *rest = without_secret_addresses(str(error)).split("\n")
        page = Page(sys.stderr)
        page.line(("error: ", "bold red"), first)
        for line in rest:
            page.line(line)
        sys.exit(EXIT_UNUSABLE)
    except Exception as error:
        if os.environ.get("UPGRADE_PLAN_DEBUG"):
            raise
        # Its text could quote a secret, and exit code 1 would pass for findings.
        place = traceback.extract_tb(error.__traceback__)[-1]
        Page(sys.stderr).paragraph(
            f"error: Internal error ({type(error).__name__} at {Path(place.filename).name}:"
            f"{place.lineno}). This is a bug in upgrade-plan. Please report it. For a traceback, "
            "set UPGRADE_PLAN_DEBUG=1."
        )
        sys.exit(EXIT_UNUSABLE)
    finally:
        gc.freeze()  # or they would all be freed one by one on the way out
