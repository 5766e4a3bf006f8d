"""The importers of rancher.json, rke2.json and k3s.json."""

import json

import pytest

from compat.catalog import BUILT_IN, load_catalog
from compat.decoding import decode
from compat.importers import packaged, rancher
from compat.packaged import PackagedFacts
from compat.rancher import RancherRelease
from compat.records import replace
from compat.versions import Range, version

V = version
RANCHER = [RancherRelease(V("2.20.0"), "community", V("1.41"), V("1.39"))]
RKE2 = PackagedFacts(
    name="rke2",
    releases={V("1.40.1+rke2r1"): Range(">=v2.19.0 <=v2.19")},
    channels="",
    inferred={V("2.20"): Range("1.40"), V("2.21"): Range("1.41")},
    inferred_from="",
    read_at={},
    keys={},
)


def index(*names, limit="< 1.43.0-0"):
    rows = "".join(f"  - {{version: {name}, kubeVersion: '{limit}'}}\n" for name in names)
    return f"apiVersion: v1\nentries:\n  rancher:\n{rows}".encode()


def by_name(table):
    return {release.version.text[1:]: release for release in table}


def test_the_built_in_tables_hold_the_notes_and_are_written_as_the_importers_write_them():
    file = BUILT_IN / "rancher.json"
    assert rancher.dumps(rancher.with_notes(decode(file, list[RancherRelease]))) == file.read_text()
    for file in (BUILT_IN / "rke2.json", BUILT_IN / "k3s.json"):
        assert packaged.dumps(packaged.with_notes(decode(file, PackagedFacts))) == file.read_text()


@pytest.mark.parametrize("step", [1, -1])
def test_indexes_tell_editions_in_any_order(step):
    indexes = [
        ("latest", index("2.20.0", "2.20.1", "2.21.0", "2.21.1-rc1", "2.1.0")),
        ("stable", index("2.20.1")),
        ("prime", index("2.20.1", "2.20.2")),
    ]
    table = RANCHER
    for repository, data in indexes[::step]:
        table = rancher.from_index(table, repository, data)
    table = by_name(table)
    assert {name: each.edition for name, each in table.items()} == {
        "2.20.0": "community",
        "2.20.1": "community",
        "2.20.2": "prime",
        "2.21.0": "community",
    }
    assert table["2.20.1"].held_by == ("latest", "prime", "stable")
    assert table["2.20.0"].is_in("stable") is False
    assert (table["2.21.0"].local_min, table["2.21.0"].chart_max) == (V("1.39"), V("1.42"))


def test_a_release_that_left_every_index_is_kept_but_cannot_be_had():
    table = RANCHER
    for repository in ("latest", "stable", "prime"):
        table = rancher.from_index(table, repository, index("2.20.1"))
    assert not by_name(table)["2.20.0"].can_get(subscription=True)


def test_the_docs_tell_editions():
    page = (
        "|===\n| Version | Notes | Matrix | Prime | Community\n\n"
        "| v2.20.1\n| a[View]\n| N/A\n| &#10003;\n| N/A\n\n"
        "| v2.20.0\n| b[View]\n| N/A\n| N/A\n| &#10003;\n|===\n"
    )
    old, new = rancher.from_edition_page(RANCHER, page.encode())
    assert (old.edition, old.is_in("latest"), old.is_in("prime")) == ("community", True, False)
    assert (new.edition, new.is_in("prime"), new.chart_max) == ("prime", True, V("1.41"))
    swapped = page.replace("Prime | Community", "Community | Prime")
    with pytest.raises(ValueError, match="columns"):
        rancher.from_edition_page(RANCHER, swapped.encode())


def offered(name, first="v2.20.0-alpha1", last="v2.20.99"):
    return {"version": name, "minChannelServerVersion": first, "maxChannelServerVersion": last}


def test_kdm_widens_what_rancher_offers_and_a_rebuild_waits_for_the_notes():
    rows = [offered(name) for name in ("v1.40.1+rke2r1", "v1.40.2+rke2r1", "v1.40.2+rke2r2")]
    table = packaged.from_kdm(RKE2, json.dumps({"rke2": {"releases": rows}}).encode())
    assert table.releases[V("1.40.1+rke2r1")].text == ">=v2.19.0 <=v2.20"
    assert table.newest(V("1.40"), subscription=True) == V("1.40.2+rke2r1")
    assert list(table.inferred) == [V("2.21")]


def test_a_channel_file_may_repeat_an_anchor():
    rows = (
        f"- {{args: &same {{}}, {json.dumps(offered(name))[1:]}\n"
        for name in ("v1.41.0+rke2r1", "v1.41.1+rke2r1")
    )
    table = packaged.from_kdm(RKE2, f"releases:\n{''.join(rows)}".encode())
    assert table.newest(V("1.41")) == V("1.41.1+rke2r1")


def test_rke2s_channels_and_notes_tell_what_is_skipped_and_what_is_paid():
    channels = r"""
channels:
- {name: stable, latest: v1.40.1+rke2r1}
- name: v1.40
  excludeRegexp: (^[^+]+-|v1\.40\.2\+rke2r1)
"""
    names = ["v1.40.2+rke2r1", "v1.40.3+rke2r1", "v1.40.3+rke2r2"]
    rows = (
        f"| [{name}{star}](a) | today | [v3.9.{n}-k3s1](https://example.com/etcd/tag) |\n"
        for n, (name, star) in enumerate(zip(names, ["", "", "\\*"], strict=True))
    )
    page = "| Version | Release date | Etcd |\n" + "".join(rows) + "\\* PRIME Only Release\n"
    table = packaged.from_release_notes(
        packaged.from_channels(RKE2, channels.encode()), page.encode()
    )
    assert table.newest(V("1.40"), subscription=False) == V("1.40.3+rke2r1")
    assert table.newest(V("1.40"), subscription=True) == V("1.40.3+rke2r2")
    assert table.withdrawn == {V("1.40.2+rke2r1"): "skipped"}
    assert table.etcd_in(V("1.40.9+rke2r1")) == [V("3.9.2")]


@pytest.mark.parametrize(
    "data", [b"", b"<html>Not found</html>", b"\xff\xfe", b'{"a": [', b"entries: {rancher: []}"]
)
def test_what_is_no_such_source_is_refused(data):
    for read in (packaged.from_kdm, packaged.from_channels, packaged.from_release_notes):
        with pytest.raises(ValueError, match=r"^it "):
            read(RKE2, data)
    with pytest.raises(ValueError, match=r"^it "):
        rancher.from_index(RANCHER, "stable", data)
    with pytest.raises(ValueError, match=r"^it "):
        rancher.from_edition_page(RANCHER, data)


def test_the_notes_give_each_release_its_date_and_what_it_bundles():
    page = """
| Version | Release date | Kubernetes | Ingress-Nginx | Canal (Default) | Calico |
| [v1.40.1+rke2r1](a) | Aug 04 2030| [v1.40.1](a) | [v1.14.5-hardened2](a) | \
[Flannel v0.28.8](a)<br/>[Calico v3.32.1](a) | [v3.31.0](a) |
| [v1.40.0+rke2r1](a) | Aug 99 2030| [v1.40.0](a) | [4.1.0](a) | | |
## Release [v1.40.1+rke2r1](a)
| rke2-traefik | [40.1.009](a) |
| rke2-canal | [v3.32.1-build2026072200](a) |
"""
    table, release = packaged.from_release_notes(RKE2, page.encode()), V("1.40.1+rke2r1")

    assert str(table.date(release)) == "2030-08-04"
    assert {name: at.text for name, at in table.bundled(release).items()} == {
        "calico": "v3.31.0",
        "canal-calico": "v3.32.1",
        "flannel": "v0.28.8",
        "ingress-nginx": "v1.14.5",
    }
    assert table.charts(release) == {"rke2-traefik": V("40.1.0")}
    assert not table.bundled(V("1.40.0+rke2r1")) and not table.date(V("1.40.0+rke2r1"))


def test_k3s_takes_only_its_own_releases_from_kdm():
    rows = {"rke2": "v1.40.2+rke2r1", "k3s": "v1.40.3+k3s1"}
    data = json.dumps({name: {"releases": [offered(each)]} for name, each in rows.items()})
    table = packaged.from_kdm(replace(RKE2, name="k3s", releases={}), data.encode())
    assert list(table.releases) == [V("v1.40.3+k3s1")]


def test_an_update_that_has_only_etcd_still_opens(tmp_path):
    rke2 = {"releases": {"v1.37.99+rke2r1": None}, "etcd": {"v1.37.99+rke2r1": "v3.7.9"}}
    rke2["etcd"]["v1.37.1+rke2r1"] = "v3.7.1"
    update = {"format": 1, "read_on": "2099-01-01", "date": "2099-01-01", "rke2": rke2}
    (tmp_path / "update.json").write_text(json.dumps(update))
    facts = load_catalog([tmp_path]).rke2

    assert facts.bundled(V("v1.37.99+rke2r1")) == {"etcd": V("3.7.9")}
    assert "traefik" in facts.bundled(V("v1.37.1+rke2r1"))
