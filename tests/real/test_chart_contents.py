"""The files of a stored chart, against what the real helm loads."""

import subprocess

import pytest
import yaml

from compat.versions import version
from migrations.chart_pin import ChartSource
from planner.charts.store import ChartStore, ChartUnavailableError
from tests.chart_files import archive, chart_files, unpacked

NAMES = "a.txt b.md docs/a.txt docs/deep/c.txt x/docs y/a.txt .hidden templates/.swap [a]"


def stored(home, values=None):
    return ChartStore([home], fetches=False).chart(ChartSource("shop"), version("1.0.0"), values)


def packaged(home):
    out = home.with_name("out")
    subprocess.run(["helm", "package", home, "-d", out], check=True, capture_output=True)
    return stored(out)


@pytest.mark.parametrize(
    "rules",
    ["*.txt\n# b.md", "/a.txt\ndocs/", "docs/*.txt\n .* ", "*/a.txt\n[^a].md", "\\[a\\]\ndocs"],
)
def test_helmignore_leaves_out_what_it_does_in_helm(tmp_path, rules):
    files = dict.fromkeys(NAMES.split(), "") | {".helmignore": rules}
    home = unpacked(tmp_path / "shop", chart_files(files=files))
    assert list(stored(home).files()) == list(packaged(home).files())


def test_the_digest_is_the_same_after_helm_package(tmp_path):
    listed = [{"name": "db", "version": "1.0.0"}]
    lock = {"dependencies": listed, "digest": "sha256:0", "generated": "2024-01-01T00:00:00Z"}
    files = {"charts/db-1.0.0.tgz": archive(chart_files("db")), "Chart.lock": yaml.dump(lock)}
    files = chart_files(files=files, dependencies=listed, appVersion=2, engine="gotpl", keywords=[])
    home = unpacked(tmp_path / "shop", files | {"values.yaml": b"\xef\xbb\xbf# none\na: 1\n"})
    assert stored(home).digest == packaged(home).digest


@pytest.mark.parametrize(
    ("values", "is_on"),
    [
        ({}, False),
        ({"tags": {"b": True}}, True),
        ({"tags": {"b": True}, "store": {"enabled": False}}, False),
        ({"store": {"enabled": "yes"}}, False),
        ({"global": {"db": True}}, True),
        ({"tags": {"a": None}}, True),
    ],
)
def test_a_missing_dependency_is_switched_on_when_helm_says_so(tmp_path, values, is_on):
    switches = {"condition": "store.enabled,global.db", "tags": ["a", "b"]}
    listed = [{"name": "db", "alias": "store", "version": "^2.1"} | switches]
    files = chart_files(files={"values.yaml": "tags: {a: false}"}, dependencies=listed)
    home = unpacked(tmp_path / "shop", files)
    command = ["helm", "template", unpacked(tmp_path / "copy", stored(home).files()), "-f", "-"]
    done = subprocess.run(command, input=yaml.dump(values), capture_output=True, text=True)

    assert ("missing-dependency" in done.stderr, "ConfigMap" in done.stdout) == (is_on, not is_on)
    if is_on:
        with pytest.raises(ChartUnavailableError, match="lacks its dependency db"):
            stored(home, values)
    else:
        assert stored(home, values).lacks
