"""--charts and the cache. tests/real/test_fetch.py has what needs helm."""

import os
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from compat.versions import version as v
from migrations.chart_pin import ChartSource
from planner.charts import unpack
from planner.charts.chart_cache import ChartCache, ChartListing
from planner.charts.chart_version import ChartEntry
from planner.charts.store import ChartStore, ChartUnavailableError, ChartVersion
from planner.errors import UpgradePlanError
from tests.chart_files import archive, chart_files, packed, unpacked
from tests.support import PROJECT

SHOP = ChartSource("shop", "https://charts.example.com")
ONE = v("1.0.0")


@pytest.fixture
def given(tmp_path):
    (tmp_path / "given").mkdir()
    return tmp_path / "given"


def store(*directories):
    return ChartStore(directories, fetches=False)


def refusal(directory, source=SHOP, at=ONE, values=None):
    with pytest.raises(ChartUnavailableError) as caught:
        store(directory).chart(source, at, values)
    return caught.value.reason


def test_charts_are_found_packed_or_not_at_any_depth(given):
    about = {"appVersion": "2.1.0", "kubeVersion": ">=1.25-0", "deprecated": True}
    unpacked(given / "a/charts/b", chart_files(version="v1.10.0", **about))
    packed(given / "c/any.tgz", chart_files(version="1.9.0"))
    packed(given / "rc.tar.gz", chart_files(version="2.0.0-rc.1"))
    unpacked(given / "short", chart_files(version=1.2))
    found = store(given)

    assert found.versions(SHOP) == [v("1.2.0"), v("1.9.0"), v("1.10.0"), v("2.0.0-rc.1")]
    assert found.lists_all(SHOP)
    assert found.about(SHOP, v("1.10.0")) == ChartVersion(
        v("1.10.0"), v("2.1.0"), ">=1.25-0", True, "v1.10.0"
    )
    assert found.chart(SHOP, v("1.9.0")).files() == chart_files(version="1.9.0")
    assert "other versions of the chart shop, but not 1.0.0" in refusal(given)


def test_a_version_without_a_build_stands_for_its_newest_build(given):
    for number in ("1.0.0+up1", "1.0.0+up2", "2.0.0", "2.0.0+up1"):
        packed(given / f"{number}.tgz", chart_files(version=number))
    found = [store(given).chart(SHOP, v(at)).about.text for at in ("1.0.0", "1.0.0+up1", "2.0.0")]
    assert found == ["1.0.0+up2", "1.0.0+up1", "2.0.0"]
    assert "but not 1.0.0+up3" in refusal(given, at=v("1.0.0+up3"))


def test_a_subchart_is_no_chart_of_its_own_and_is_unpacked(given):
    db = chart_files("db", files={"charts/lib-2.0.0.tgz": archive(chart_files("lib", "2.0.0"))})
    unpacked(given, chart_files(files={"charts/db-1.0.0.tgz": archive(db)}))
    unpacked(given / "charts/web", chart_files("web"))
    found = store(given)

    assert [found.versions(ChartSource(name)) for name in ("db", "web", "lib")] == [[], [], []]
    assert [name for name in found.chart(SHOP, ONE).files() if name.endswith("/Chart.yaml")] == [
        "charts/db/Chart.yaml",
        "charts/db/charts/lib/Chart.yaml",
        "charts/web/Chart.yaml",
    ]


@pytest.mark.parametrize("text", [b"", b"- a", b"a: [", b"\xff\xfe\0", b"name: x\nversion: next"])
def test_what_is_broken_stops_nothing_else(given, text):
    unpacked(given / "x", {"Chart.yaml": text})
    (given / "shop-2.0.0.tgz").write_bytes(text)
    os.mkfifo(given / "pipe.tgz")
    (given / "loop").symlink_to(given)
    unpacked(given / "z", chart_files())

    assert store(given).versions(SHOP) == [ONE]
    assert "shop-2.0.0.tgz cannot be used, because it is damaged" in refusal(given, at=v("2.0.0"))
    assert "x cannot be used" in store(given).why_unavailable(ChartSource("x")).reason


def test_a_missing_directory_is_an_error(tmp_path):
    with pytest.raises(UpgradePlanError, match=r"--charts .*gone: that is not a directory"):
        store(tmp_path / "gone").versions(SHOP)


def test_copies_of_one_version_must_be_the_same(given):
    unpacked(given / "a", chart_files())
    packed(given / "b.tgz", chart_files())
    (given / "0-cut.tgz").write_bytes(archive(chart_files(files={"a": os.urandom(10**6)}))[:-9999])
    assert store(given).chart(SHOP, ONE).files() == chart_files()

    unpacked(given / "c", chart_files(files={"values.yaml": "a: 1"}))
    assert refusal(given).endswith(f"both shop 1.0.0: {given / 'b.tgz'} and {given / 'c'}.")


def test_the_digest_changes_with_each_file_and_with_the_metadata(tmp_path):
    variants = [{}, {"kubeVersion": "<1.30"}, {"files": {"a": "1"}}, {"files": {"b": "1"}}]
    homes = [unpacked(tmp_path / str(n), chart_files(**each)) for n, each in enumerate(variants)]
    assert len({store(home).chart(SHOP, ONE).digest for home in homes}) == len(variants)


def link(kind):
    member = tarfile.TarInfo("chart/values.yaml")
    member.type, member.linkname = kind, "../../secret"
    return member


@pytest.mark.parametrize(
    ("files", "members", "cause"),
    [
        ({"../out": "x"}, [], "leads outside"),
        ({"a/../../out": "x"}, [], "leads outside"),
        ({"/out": "x"}, [], "leads outside"),
        ({"..\\out": "x"}, [], "leads outside"),
        ({"charts/a.tgz": archive(chart_files("a", files={"../../../out": ""}))}, [], "outside"),
        ({"a": "", "a/b": ""}, [], "both a file and a directory"),
        ({"a" * 300: ""}, [], "too long"),
        ({}, [link(tarfile.SYMTYPE)], "holds a link"),
        ({}, [link(tarfile.LNKTYPE)], "holds a link"),
        ({"zeros": bytes(3 * 2**20)}, [], "files exceed 2 MiB"),
        (
            {f"charts/{n}.tgz": archive(chart_files(n, files={"z": bytes(2**20)})) for n in "ab"},
            [],
            "exceed",
        ),
        ({str(n): "" for n in range(99)}, [], "more than 50 files"),
        ({"noise": os.urandom(2**20)}, [], "archive exceeds 1 MiB"),
    ],
)
def test_an_archive_is_untrusted(given, monkeypatch, files, members, cause):
    monkeypatch.setattr(unpack, "MAX_PACKED_BYTES", 2**20)
    monkeypatch.setattr(unpack, "MAX_UNPACKED_BYTES", 2 * 2**20)
    monkeypatch.setattr(unpack, "MAX_FILES", 50)
    packed(given / "shop-1.0.0.tgz", chart_files(files=files), *members)
    assert cause in refusal(given)


def test_a_link_is_followed_only_within_the_chart(given, tmp_path):
    (tmp_path / "secret").write_text("password: x")
    home = unpacked(given / "shop", chart_files(files={"base.yaml": "a: 1"}))
    (home / "values.yaml").symlink_to("base.yaml")
    (home / "README.md").symlink_to(tmp_path / "secret")
    files = store(given).chart(SHOP, ONE).files()
    assert (files["values.yaml"], "README.md" in files) == (b"a: 1", False)

    (home / "templates/x.yaml").symlink_to(tmp_path / "secret")
    assert "a link that leads outside its folder" in refusal(given)


def needs(**own):
    return [{"name": "db", "version": "2.0.0", "repository": "https://db.example.com"} | own]


def version_of_db(directory, values=None):
    files = store(directory).chart(SHOP, ONE, values).files()
    return yaml.safe_load(files["charts/db/Chart.yaml"])["version"]


@pytest.mark.parametrize(
    ("own", "files"),
    [
        ({}, {}),
        ({"version": "2.x"}, {"Chart.lock": yaml.safe_dump({"dependencies": needs()})}),
        ({"version": "*", "repository": "file://../db"}, {}),
    ],
)
def test_a_dependency_comes_from_the_other_charts(given, own, files):
    unpacked(given / "shop", chart_files(files=files, dependencies=needs(**own)))
    unpacked(given / "db", chart_files("db", "2.0.0"))
    packed(given / "db-2.1.0.tgz", chart_files("db", "2.1.0"))
    assert version_of_db(given) == "2.0.0"


def test_a_dependency_is_not_guessed_or_taken_from_outside(given):
    unpacked(given / "db", chart_files("db", "2.0.0"))
    stale = {"Chart.lock": yaml.safe_dump({"dependencies": needs()})}
    unpacked(given / "shop", chart_files(files=stale, dependencies=needs(version="^2.1")))
    assert "lacks its dependency db. No lock file says which version" in refusal(given)

    unpacked(given / "shop", chart_files(dependencies=needs(repository="file://../db")))
    assert "from file://../db, where it was not found" in refusal(given / "shop")


def test_a_circle_of_dependencies_ends(given):
    unpacked(given / "shop", chart_files(dependencies=needs()))
    unpacked(
        given / "db", chart_files("db", "2.0.0", dependencies=needs(name="shop", version="1.0.0"))
    )
    assert "form a circle" in refusal(given)


def test_a_missing_dependency_matters_only_if_it_is_switched_on(given):
    listed = needs(condition="db.enabled", version=">2.1 <3")
    unpacked(given, chart_files(files={"values.yaml": "db: {enabled: false}"}, dependencies=listed))
    assert version_of_db(given, {"db": {"size": 1}}) == "2.2.0"
    assert "lacks its dependency db" in refusal(given, values={"db": {"enabled": True}})
    assert "lacks its dependency db" in refusal(given, values={"db": {"enabled": None}})


def cached(source=SHOP, number="1.0.0"):
    ChartCache().keep(
        source, v(number), ChartEntry(number), archive(chart_files(source.name, number))
    )


def test_the_cache_is_used_without_fetch_and_by_repository(given):
    cached()
    assert (store().versions(SHOP), store().lists_all(SHOP)) == ([ONE], False)
    assert store().chart(SHOP, ONE).files() == chart_files()
    assert "not been downloaded" in refusal(given, ChartSource("shop", "https://other.example.com"))

    entries = (ChartEntry("2.0.0", kube_version=">=1.30"), ChartEntry("1.0.0"))
    ChartCache().keep_listing(SHOP, ChartListing(entries, is_complete=True, has_details=True))
    assert (store().versions(SHOP), store().lists_all(SHOP)) == ([ONE, v("2.0.0")], True)
    assert store().about(SHOP, v("2.0.0")).kube_version == ">=1.30"

    unpacked(given, chart_files(version="3.0.0"))
    assert store(given).versions(SHOP) == [v("3.0.0")]
    assert store(given).chart(SHOP, ONE).about.version == ONE


def test_a_dependency_comes_from_the_cache(given):
    unpacked(given, chart_files(dependencies=needs()))
    assert "The chart db 2.0.0 has not been downloaded." in refusal(given)
    cached(ChartSource("db", "https://db.example.com/"), "2.0.0")
    assert version_of_db(given) == "2.0.0"


@pytest.mark.parametrize("pattern", ["*.tgz", "*.json"])
@pytest.mark.parametrize("junk", [b"", b"\xff{", b"[]"])
def test_damage_in_the_cache_counts_as_missing(given, pattern, junk):
    cached()
    ChartCache().keep_listing(SHOP, ChartListing((ChartEntry("1.0.0"),), is_complete=True))
    for file in ChartCache().home.rglob(pattern):
        file.write_bytes(junk)
    assert refusal(given) == "The chart shop 1.0.0 has not been downloaded."


def test_threads_get_the_same_chart(given):
    unpacked(given, chart_files())
    shared = store(given)
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: shared.chart(SHOP, ONE), range(32)))) == 1


@pytest.mark.parametrize(
    ("repository", "reason"),
    [
        ("", "has no chart repository in the files"),
        ("jetstack", "a repository named jetstack, which the files do not define"),
        ("charts.example.com", "which the files do not define"),
        ("several repositories", "no single address"),
        ("git+https://git.example.com/a/b", "Git repository"),
        ("https://git.example.com/a/b.git", "Git repository"),
        ("git.example.com/a/b//charts", "Git repository"),
        ("s3://bucket/charts", "needs a helm plugin"),
        ("https://${HOST}/charts", "has a variable"),
        ("https://%{KUBERNETES_API}%/static/charts", "has a variable"),
        ("https://charts.example.com/REDACTED/helm", "a token in its path"),
        ("https://", "not valid"),
        ("https://charts.example.com", "helm is not installed"),
        ("oci://registry.example.com/charts", "helm is not installed"),
    ],
)
def test_why_a_chart_cannot_be_fetched(monkeypatch, repository, reason):
    monkeypatch.setenv("PATH", "")
    source, fetching = ChartSource("shop", repository), ChartStore([], fetches=True)
    fetching.prefetch([(source, ONE)])
    with pytest.raises(ChartUnavailableError, match=reason):
        fetching.chart(source, ONE)
    assert (fetching.versions(source), fetching.lists_all(source)) == ([], False)
    assert reason in fetching.why_unavailable(source).reason
    assert "--fetch" not in fetching.why_unavailable(source).remedy


def test_with_no_chart_at_hand_nothing_is_written_or_loaded():
    script = """if True:
        import sys
        from migrations.chart_pin import ChartSource
        from planner.charts.store import ChartStore
        store, source = ChartStore([], fetches=False), ChartSource("a", "https://a.example.com")
        print(store.versions(source), store.why_unavailable(source).remedy[:11])
        print({"tarfile", "planner.charts.fetch", "concurrent.futures"} & set(sys.modules))"""
    done = subprocess.run([sys.executable, "-c", script], cwd=PROJECT, capture_output=True)
    assert done.stdout == b"[] Add --fetch\nset()\n"
    assert not ChartCache().home.parent.exists()
