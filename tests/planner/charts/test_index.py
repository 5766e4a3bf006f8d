import json

import pytest
import yaml

from planner.charts.chart_version import ChartEntry
from planner.charts.index import ChartIndex
from planner.charts.tags import tags_in

URL = "https://charts.example.com/shop.tgz"
ENTRY = {"version": "1.0.0", "appVersion": "1.10", "urls": [URL], "deprecated": True}
OTHERS = [None, {"version": "0.9.0"}, {"version": "0.8.0", "urls": []}]
INDEX = {"entries": {"none": None, "shop": [ENTRY | {"dependencies": [{"version": "9"}]}, *OTHERS]}}
BY_HAND = f"""
entries:
    other: [&first {{version: 0.1.0, appVersion: 1.10, urls: [{URL}]}}]
    shop:
        - {{<<: *first, version: 1.0.0, deprecated: true}}
"""


def read(tmp_path, text):
    (tmp_path / "index.yaml").write_text(text)
    return ChartIndex(tmp_path / "index.yaml")


@pytest.mark.parametrize("text", [yaml.dump(INDEX), json.dumps(INDEX), BY_HAND, f"\ufeff{BY_HAND}"])
def test_an_index_gives_the_versions_that_can_be_downloaded(tmp_path, text):
    index = read(tmp_path, text)
    assert index.entries("shop") == [(ChartEntry("1.0.0", "1.10", is_deprecated=True), URL)]
    assert index.entries("none") == index.entries("absent") == []


@pytest.mark.parametrize(
    "text", ["", "<html>", "a: 1", "entries: [", '{"error": 1}', "\0", "entries: " + "[" * 5000]
)
def test_other_text_is_no_index(tmp_path, text):
    with pytest.raises(ValueError, match="not an index"):
        read(tmp_path, text)


def logged(body):
    return f'level=DEBUG msg=Response id=0 status="200 OK" body={json.dumps(body)}\n'


@pytest.mark.parametrize(
    ("bodies", "tags", "is_complete"),
    [
        ([], "", False),
        (['{"tags":null}'], "", True),
        (['{"tags":["1.0.0_a"]}', '{\n "tags" : [\n  "v2.0.0"\n ]}'], "1.0.0+a v2.0.0", True),
        (['{"tags":["1.0.0","sha256-a","sha2'], "1.0.0 sha256-a", True),
        (['{"tags":["1.0.0","1.1.0","1.2'], "1.0.0 1.1.0", False),
        (['{"tags":["2.0.0","1.0.0","sha256-a","'], "2.0.0 1.0.0 sha256-a", False),
        (['{"tags":["sha256-a","sha256-b","'], "sha256-a sha256-b", False),
        (['{"tags":["1.0.0","sha256-a","v1.0.0","'], "1.0.0 sha256-a v1.0.0", False),
    ],
)
def test_a_list_of_tags_may_be_cut_short(bodies, tags, is_complete):
    assert tags_in("".join(map(logged, bodies))) == (tags.split(), is_complete)
