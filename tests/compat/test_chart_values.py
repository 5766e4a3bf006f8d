"""The files in compat/data/chart-values. scripts/prove_chart_values.py tests them with helm."""

import pytest

from compat.catalog import load_catalog
from compat.chart_values import chart_changes, charts_with_changes
from migrations.chart_pin import ChartSource
from migrations.deployed import ChartMove
from migrations.value_changes import changed_values, renamed_values

each_chart = pytest.mark.parametrize("name", sorted(charts_with_changes()))


@each_chart
def test_the_changes_are_in_order_and_each_says_what_to_do(name):
    known = chart_changes(name)

    assert [e.since for e in known.changes] == sorted(e.since for e in known.changes)
    for each in known.changes:
        assert known.proven_from < each.since <= known.proven_to
        assert each.remedy or each.new
        assert not each.new or each.new.count("*") == each.old.count("*")
        assert each.example or not each.is_rename


@each_chart
def test_each_example_shows_its_change_and_a_rename_puts_it_right(name):
    known = chart_changes(name)
    source = ChartSource(name, known.publishers[0])
    for each in (each for each in known.changes if each.example):
        after = renamed_values(source, ChartMove(known.proven_from, each.since), each.example)

        assert each in [e.change for e in changed_values(source, each.since, each.example)]
        assert each.is_rename != (
            each in [e.change for e in changed_values(source, each.since, after)]
        )


@each_chart
def test_the_publishers_are_those_of_the_add_on(name):
    charts = [e for addon in load_catalog().addons.values() for e in addon.charts if e.name == name]

    assert set(charts[0].publishers) <= set(chart_changes(name).publishers)


def test_a_name_from_the_files_opens_no_other_file():
    assert chart_changes("../also-bundled") is None
