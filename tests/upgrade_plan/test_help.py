"""--help on a terminal of 80 columns."""

import click
import pytest
from click.testing import CliRunner

from upgrade_plan.cli import cli


def cut_off(group):
    """The commands whose first sentence is not whole in the group's list."""
    text = CliRunner().invoke(group, ["--help"], terminal_width=78).output  # click keeps 2 free
    summaries = {name: each.get_short_help_str(1000) for name, each in group.commands.items()}
    return [name for name, summary in summaries.items() if not summary or summary not in text]


@pytest.mark.parametrize("group", [cli, cli.commands["catalog"]], ids=["top", "catalog"])
def test_no_summary_is_cut_off(group):
    assert cut_off(group) == []


def test_a_long_summary_would_be_caught():
    assert cut_off(click.Group(commands=[click.Command("a", help="word " * 20)])) == ["a"]


def test_the_examples_fit():
    text = CliRunner().invoke(cli, ["--help"], terminal_width=78).output
    assert max(map(len, text.splitlines())) <= 80
