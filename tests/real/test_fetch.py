"""--fetch with the real helm, against servers on loopback."""

import itertools
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from compat.versions import version as v
from migrations.chart_pin import ChartSource
from planner.charts import download, fetch
from planner.charts.chart_cache import ChartCache
from planner.charts.store import ChartStore, ChartUnavailableError
from tests.chart_files import chart_files, unpacked
from tests.real.chart_servers import (
    PASSWORD,
    TOKEN,
    USER,
    ChartRepository,
    Registry,
    make_certificate,
)

ONE, TWO = v("1.0.0"), v("2.0.0")
LOGIN = ["--username", USER, "--password", PASSWORD]


@pytest.fixture(autouse=True)
def helm_home(tmp_path, monkeypatch):
    for name in ("HELM_CONFIG_HOME", "HELM_CACHE_HOME", "HELM_DATA_HOME", "DOCKER_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / "helm" / name))
    return tmp_path / "helm"


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return make_certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(kind=ChartRepository, *arguments, **options):
            stack.callback((server := kind(*arguments, **options)).close)
            server.publish(chart_files())
            return server, ChartSource("shop", server.url)

        yield start


def fetching(*directories, **options):
    return ChartStore(directories, fetches=True, **options)


def helm(*words):
    subprocess.run(["helm", *words], check=True, capture_output=True)


def refusal(store, source, at=ONE):
    with pytest.raises(ChartUnavailableError) as caught:
        store.chart(source, at)
    return f"{caught.value.reason} {caught.value.remedy}"


def contents(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


@pytest.mark.parametrize("kind", [ChartRepository, Registry])
def test_a_chart_is_fetched_once_and_then_used_offline(serve, kind, helm_home):
    server, shop = serve(kind)
    for number in ("v1.10.0", "1.9.0+up3", "2.0.0-rc.1"):
        server.publish(chart_files(version=number, kubeVersion=">=1.30-0"))
    assert not ChartStore([], fetches=False).versions(shop)
    assert not server.asked

    said = []
    fetching(on_progress=said.append).prefetch([(shop, v("1.10.0")), (shop, v("1.9.0+up3"))])
    assert said == ["Getting chart 1 of 2", "Getting chart 2 of 2"]

    server.asked.clear()
    offline = ChartStore([], fetches=False)
    assert offline.versions(shop) == [ONE, v("1.9.0+up3"), v("1.10.0"), v("2.0.0-rc.1")]
    assert offline.lists_all(shop)
    assert offline.about(shop, v("1.10.0")).text == "v1.10.0"
    assert offline.chart(shop, v("1.9.0")).about.kube_version == ">=1.30-0"
    assert not server.asked

    server.publish(chart_files(version="2.0.0"))
    again = fetching()
    again.chart(shop, v("1.10.0"))
    assert again.versions(shop)[-1] == TWO
    assert all("index.yaml" in path or "tags/list" in path for path in server.paths)
    assert not contents(helm_home)


def test_one_index_serves_all_its_charts_and_their_details(serve):
    server, shop = serve()
    server.publish(chart_files("db", appVersion="15.10", deprecated=True))
    store, db = fetching(), ChartSource("db", f"{server.url}/")
    store.prefetch([(shop, None), (db, None)])
    about = store.about(db, ONE)
    assert (about.app, about.is_deprecated) == (v("15.10"), True)
    assert "has no version 2.0.0 of the chart shop" in refusal(store, shop, TWO)
    assert "no version of a chart named web" in refusal(store, ChartSource("web", server.url))
    assert server.paths == ["/charts/index.yaml"]


def test_a_chart_that_is_damaged_or_published_again_is_pulled_again(serve):
    server, shop = serve()
    fetching().chart(shop, ONE).path.write_bytes(b"junk")
    assert fetching().chart(shop, ONE).files() == chart_files()

    server.publish(changed := chart_files(files={"values.yaml": "a: 1"}))
    assert fetching().chart(shop, ONE).files() == changed


def test_runs_share_the_cache(serve):
    _, shop = serve()
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(lambda _: fetching().chart(shop, ONE).digest, range(3)))) == 1


def test_a_repository_gets_the_login_and_the_ca_that_helm_has(serve, certificate, helm_home):
    server, shop = serve(ChartRepository, certificate, needs_login=True)
    elsewhere, _ = serve()
    elsewhere.publish(new := chart_files(version="2.0.0"))
    server.publish(new, f"{elsewhere.url}/shop-2.0.0.tgz?signature={TOKEN}")
    assert "does not trust the server's certificate" in refusal(fetching(), shop)

    helm("repo", "add", "ours", f"{server.url}/", "--ca-file", certificate[0], *LOGIN)
    before, store = contents(helm_home), fetching()
    assert [store.chart(shop, at).about.version for at in (ONE, TWO)] == [ONE, TWO]
    assert [login for _, login in elsewhere.asked] == [None]
    assert contents(helm_home) == before
    kept = b"".join(contents(ChartCache().home).values())
    assert not any(secret.encode() in kept for secret in (USER, PASSWORD, TOKEN))


def test_a_repository_that_the_user_added_without_verification(serve, certificate):
    server, shop = serve(ChartRepository, certificate)
    helm("repo", "add", "ours", server.url, "--insecure-skip-tls-verify")
    assert fetching().chart(shop, ONE).files() == chart_files()


def test_the_proxy_is_used(serve, monkeypatch):
    proxy, _ = serve()
    monkeypatch.setenv("HTTP_PROXY", proxy.base)
    monkeypatch.setenv("NO_PROXY", "localhost")
    fetching().chart(ChartSource("shop", "http://charts.invalid/charts"), ONE)
    assert proxy.paths[-1] == "http://charts.invalid/charts/shop-1.0.0.tgz"


def test_a_registry_gets_the_login_that_helm_has(serve, certificate, monkeypatch):
    server, shop = serve(Registry, certificate, needs_login=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))
    assert "refused access. Log in with" in refusal(fetching(), shop)

    helm("registry", "login", server.host, *LOGIN)
    store = fetching()
    assert (store.versions(shop), store.lists_all(shop)) == ([ONE], True)
    assert store.chart(shop, ONE).files() == chart_files()
    assert "the server does not have it" in refusal(store, shop, TWO)


@pytest.mark.parametrize(
    ("tag", "is_complete"), [("sha256-{:064}.sig", True), ("1.0.0-{:064}a", False)]
)
def test_more_tags_than_helm_logs(serve, tag, is_complete):
    server, shop = serve(Registry)
    server.publish(chart_files(version="2.0.0"))
    server.page = 1000
    server.tags["/v2/charts/shop/tags/list"] += map(tag.format, range(300))
    store = fetching()
    assert (store.versions(shop), store.lists_all(shop)) == ([ONE, TWO], is_complete)


def test_an_index_may_point_to_a_registry_and_not_to_a_plugin(serve, helm_home):
    (server, shop), (registry, _) = serve(), serve(Registry)
    server.publish(chart_files(), f"{registry.url}/shop:1.0.0")
    server.publish(chart_files(version="2.0.0"), "store://bucket/shop-2.0.0.tgz")
    plugin = "name: store\nversion: 1.0.0\ndownloaders: [{command: get, protocols: [store]}]"
    script = f"#!/bin/sh\ntouch {helm_home}/ran".encode()
    home = unpacked(
        helm_home / "HELM_DATA_HOME/plugins/store", {"plugin.yaml": plugin.encode(), "get": script}
    )
    (home / "get").chmod(0o755)

    assert fetching().chart(shop, ONE).files() == chart_files()
    assert "neither HTTP nor OCI" in refusal(fetching(), shop, TWO)
    assert not (helm_home / "ran").exists()


def test_the_address_of_an_archive_needs_no_index(serve):
    server, _ = serve()
    server.publish(chart_files(version="v2.0.0"))
    del server.files["/charts/index.yaml"]
    store, shop = fetching(), ChartSource("shop", server.url, is_archive=True)
    assert store.chart(shop, TWO).about.text == "v2.0.0"
    assert (store.versions(shop), store.lists_all(shop)) == ([TWO], False)


def test_a_dependency_of_a_given_chart_is_fetched(serve, tmp_path):
    server, _ = serve()
    listed = [{"name": "shop", "version": "1.0.0", "repository": server.url}]
    home = unpacked(tmp_path / "mall", chart_files("mall", dependencies=listed))
    assert "charts/shop/Chart.yaml" in fetching(home).chart(ChartSource("mall"), ONE).files()


def test_what_fails_is_named_and_the_rest_go_on(serve, monkeypatch):
    (_, good), (gone, closed), (page, no_index), (bad, damaged) = (serve() for _ in range(4))
    (_, locked), (large, too_large) = serve(needs_login=True), serve()
    gone.close()
    page.files["/charts/index.yaml"] = b"<html>Sign in</html>"
    bad.files["/charts/shop-1.0.0.tgz"] = b"<html>Sign in</html>"
    large.files["/charts/index.yaml"] += b"#" * 2**20
    monkeypatch.setattr(fetch, "MAX_INDEX_BYTES", 2**20)
    causes = {
        closed: "cannot be reached",
        no_index: "is not an index of charts",
        damaged: "is not a chart archive",
        locked: "refused access",
        too_large: "exceeds 1 MiB",
    }
    store = fetching()
    store.prefetch((each, ONE) for each in (*causes, good))
    bad.asked.clear()

    assert store.chart(good, ONE).name == "shop"
    for source, cause in causes.items():
        assert cause in refusal(store, source)
    assert not bad.asked


def test_the_cache_serves_when_the_repository_is_down(serve):
    server, shop = serve()
    fetching().chart(shop, ONE)
    server.close()
    store = fetching()
    assert (store.chart(shop, ONE).name, store.lists_all(shop)) == ("shop", False)


def test_a_silent_server_is_waited_for_once(serve, monkeypatch):
    server, shop = serve(Registry)
    done = threading.Event()
    server.answer = lambda *_: done.wait()
    monkeypatch.setattr(download, "SECONDS", 1)
    store = fetching()
    for source in (shop, ChartSource("db", server.url)):
        assert "did not answer in time" in refusal(store, source)
    done.set()
    assert not any("/db/" in path for path in server.paths)


def test_a_download_with_no_end_is_stopped(serve):
    server, shop = serve()
    server.files["/charts/shop-1.0.0.tgz"] = itertools.repeat(bytes(2**20), 2000)
    assert "the download is too large" in refusal(fetching(), shop)


def test_a_cache_that_cannot_be_written(serve, tmp_path):
    _, shop = serve()
    (tmp_path / "cache").write_text("")
    assert "Set XDG_CACHE_HOME" in refusal(fetching(), shop)
