"""Helm indexes, Git tags and endoflife.date, as they add to an add-on."""

import datetime
import json

import pytest

from compat.addons import Addon, AddonRelease, Chart, ChartRun, Published, Window
from compat.importers import helm
from compat.importers.endoflife import ends_of_life
from compat.importers.tags import from_tags
from compat.records import replace
from compat.versions import version as v

SOURCE = "https://charts.example.com/index.yaml"
SUPPORTED = Window("supported", (SOURCE,), v("1.28"), v("1.31"))
GATE = Addon(
    "gate",
    (AddonRelease(v("1.3.5")), AddonRelease(v("1.4.2"), (SUPPORTED,))),
    (SOURCE,),
    charts=(Chart("gate", index=SOURCE),),
)


def index(**charts):
    keys = ("version", "appVersion", "kubeVersion", "annotations")
    entries = {n: [dict(zip(keys, r, strict=False)) for r in rows] for n, rows in charts.items()}
    return helm.read_index(json.dumps({"entries": entries}).encode())


def renewed(addon, **charts):
    published = helm.from_index(addon, addon.charts[0], index(**charts), SOURCE)
    bare = replace(addon, charts=tuple(replace(each, runs=()) for each in addon.charts))
    return published.added_to(bare)


def with_runs(*runs):
    chart = Chart("gate", runs=tuple(ChartRun(*map(v, run)) for run in runs), index=SOURCE)
    return replace(GATE, charts=(chart,))


def runs_of(addon):
    return [tuple(e.text[1:] for e in (r.first, r.last, r.app)) for r in addon.charts[0].runs]


def test_a_newer_patch_inherits_the_windows_of_its_line():
    addon = renewed(GATE, gate=[("1.4.3", "1.4.3"), ("1.4.4", "1.4.4"), ("1.4.5-rc.1", "1.4.5")])
    assert addon.releases == (*GATE.releases, AddonRelease(v("1.4.4"), (SUPPORTED,)))


def test_a_patch_follows_a_later_correction_of_its_line():
    corrected = replace(
        GATE, releases=(AddonRelease(v("1.4.2"), (replace(SUPPORTED, max=v("1.30")),)),)
    )
    addon = Published("gate", (AddonRelease(v("1.4.4")),)).added_to(corrected)
    assert addon.release(v("1.4.4")).windows[0].max == v("1.30")


def test_a_new_minor_has_only_its_charts_limits_and_no_promise():
    new = renewed(GATE, gate=[("1.5.0", "1.5.0", ">=1.30.0-0 <1.34.0-0")]).releases[-1]
    assert new.is_unread
    assert [(w.kind, w.span) for w in new.windows] == [
        ("chart", "1.30 and later"),
        ("chart", "1.33 and earlier"),
    ]


def test_a_release_whose_limit_cannot_be_read_stays_unknown():
    assert renewed(GATE, gate=[("1.4.2",), ("1.4.3", "1.4.3", "recent")]).releases == GATE.releases


def test_a_release_waits_for_its_companion_chart():
    addon = replace(GATE, charts=(*GATE.charts, Chart("base", index=SOURCE, companion="before")))
    new = renewed(addon, gate=[("1.4.3",), ("1.4.4",)], base=[("1.4.3",)])
    assert new.releases[-1].version == v("1.4.3")


def test_a_chart_version_that_carries_another_number_is_no_release():
    assert renewed(GATE, gate=[("1.3.9", "1.4.0"), ("1.4.3", "1.4.2")]).releases == GATE.releases


def test_runs_grow_and_keep_what_the_index_has_dropped():
    known = with_runs(("7.0.0", "7.2.0", "1.3.5"), ("8.0.0", "8.0.1", "1.4.2"))
    addon = renewed(known, gate=[("8.0.1", "1.4.2"), ("8.0.2", "v1.4.2"), ("8.1.0", "1.4.3")])
    assert runs_of(addon) == [
        ("7.0.0", "7.2.0", "1.3.5"),
        ("8.0.0", "8.0.2", "1.4.2"),
        ("8.1.0", "8.1.0", "1.4.3"),
    ]
    assert addon.release(v("1.4.3")) == AddonRelease(v("1.4.3"), (SUPPORTED,))


def test_a_backport_splits_a_run():
    addon = renewed(with_runs(("7.0.0", "7.2.0", "1.3.4")), gate=[("7.1.9", "1.3.5")])
    assert [run[2] for run in runs_of(addon)] == ["1.3.4", "1.3.5", "1.3.4"]


def test_a_chart_of_unclear_contents_is_in_no_run():
    addon = renewed(GATE, gate=[("8.0.0", "1.4.2"), ("8.0.1", "main"), ("8.0.2", "1.4.2")])
    assert runs_of(addon) == [("8.0.0", "8.0.0", "1.4.2"), ("8.0.2", "8.0.2", "1.4.2")]


def test_an_index_without_the_chart_is_refused():
    with pytest.raises(ValueError, match="no release of the chart gate"):
        renewed(GATE, other=[("1.0.0",)])


def test_one_of_ranchers_charts_gets_its_limits_from_its_annotations():
    listed = {
        "catalog.cattle.io/kube-version": ">= 1.33.0-0 < 1.36.0-0",
        "catalog.cattle.io/rancher-version": ">= 2.14.0-0 < 2.15.0-0",
    }
    rows = [("109.0.0+up1.4.2", "1.4.2", "", listed), ("109.0.1+up1.4.3-rc.1", "1.4.3", "", listed)]
    addon = replace(GATE, releases=(), is_rancher_chart=True)
    (new,) = helm.from_rancher_index(addon, index(gate=rows), SOURCE).added_to(addon).releases
    assert (str(new.rancher), new.app, new.is_unread) == ("2.14", v("1.4.2"), False)
    assert [(w.kind, w.span) for w in new.windows] == [("catalog", "1.33 to 1.35")]


def test_tags_of_other_things_and_of_previews_are_passed_over():
    tags = "gate-v1.3.5 gate-v1.4.2 gate-v1.4.3^{} gate-v1.5.0-rc.1 gate-v99.0.0 chart-1.4.9 v1.7.0"
    refs = "".join(f"0040{'a' * 40} refs/tags/{tag}\n" for tag in tags.split()).encode()
    assert from_tags(GATE, refs).releases == (AddonRelease(v("1.4.3")),)
    with pytest.raises(ValueError, match="no tag of a known release"):
        from_tags(GATE, b"refs/tags/v7.0.0\n")


def test_only_a_dated_end_of_life_is_taken():
    cycles = [("1.5", "false"), ("1.4", "2030-01-31"), ("1", "2020-01-01")]
    rows = "".join(f'  - releaseCycle: "{line}"\n    eol: {end}\n' for line, end in cycles)
    page = f"---\nreleases:\n{rows}---\n\nText.\n\n---\n"
    assert ends_of_life(page) == {v("1.4"): datetime.date(2030, 1, 31)}


@pytest.mark.parametrize("text", ["", "<html>", "---\n[\n---\n", "---\nreleases: []\n---\n"])
def test_another_page_is_no_product_file(text):
    with pytest.raises(ValueError, match=r"^it "):
        ends_of_life(text)
