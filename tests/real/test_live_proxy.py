"""--live through old and new kubectl, where the server's address has a path."""

import os
import shutil
from pathlib import Path

import pytest

from planner.errors import UpgradePlanError
from planner.live.kubectl import Kubectl
from planner.live.read import read_cluster
from planner.model.live import Gap, Live
from planner.on_progress import silent
from tests.real import server
from tests.real.proxy import PATH, RELEASES, serving
from tests.support import PLAN


@pytest.fixture(params=[server.KUBECTLS[0], server.KUBECTLS[-1]], autouse=True)
def _kubectl(request, monkeypatch):
    """The oldest and the newest, unless a test asks for more."""
    monkeypatch.setenv("PATH", str(server.install(request.param)), prepend=os.pathsep)


@pytest.fixture
def proxy(tmp_path, monkeypatch):
    with serving(tmp_path) as proxy:
        config = proxy.kubeconfig("shop", local="", shop=PATH, slashed=f"{PATH}/")
        monkeypatch.setenv("KUBECONFIG", config)
        yield proxy


@pytest.fixture
def read(catalog):
    return lambda context=None: read_cluster(Kubectl(context, 20), catalog, silent)


@pytest.fixture
def without_log(_kubectl, tmp_path, monkeypatch):
    """A wrapper that passes on only kubectl's last line of errors."""
    wrapper = tmp_path / "bin/kubectl"
    wrapper.parent.mkdir()
    wrapper.write_text(
        f'#!/bin/sh\n"{shutil.which("kubectl")}" "$@" 2>"$0.log"\n'
        'code=$?\ntail -n 1 "$0.log" >&2\nexit $code\n'
    )
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", str(wrapper.parent), prepend=os.pathsep)


def at_the_root(proxy):
    return [path for path, _ in proxy.requests if not path.startswith(f"{PATH}/")]


def summary(live):
    return live.server, [node.name for node in live.nodes], len(live.releases), live.gaps


@pytest.mark.parametrize("_kubectl", server.KUBECTLS, indirect=True)
def test_the_cluster_below_the_path_is_read_in_pages_and_no_name_gets_out(repo, proxy):
    done = repo.run("--live", "--to", "1.27", "--out", PLAN, "-v")
    assert "v1.26.8" in done.stdout
    assert at_the_root(proxy) == []
    pages = [query for path, query in proxy.requests if path == f"{PATH}/api/v1/secrets"]
    assert [(page["limit"], page.get("continue")) for page in pages] == [("50", None), ("50", "50")]
    # Apart from the version, this is what examples/live-rbac.yaml allows.
    assert {path.removeprefix(PATH) for path, _ in proxy.requests if "/api" in path} == {
        "/api/v1/nodes",
        "/api/v1/secrets",
        "/apis/apps/v1/deployments",
        "/apis/apps/v1/daemonsets",
        "/apis/apps/v1/statefulsets",
        "/apis/management.cattle.io/v3/settings/server-version",
    }
    files = [file.read_text() for file in Path(PLAN).rglob("*") if file.is_file()]
    said = "".join([done.stdout, done.stderr, *files])
    assert [
        word
        for word in ("127.0.0.1", "c-m-7xq2", "planted", "manager", '"context": "shop"')
        if word in said
    ] == []


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        ("slashed", ("v1.26.8", ["worker"], RELEASES, ())),
        ("local", ("v1.29.3", ["manager"], 0, ())),
    ],
)
def test_the_context_that_is_named_decides(proxy, read, context, expected):
    assert summary(read(context)) == expected


@pytest.mark.parametrize(
    ("code", "cause"), [(404, "the cluster does not have that"), (401, "the login was refused")]
)
def test_the_root_does_not_stand_in_for_a_cluster_that_fails(proxy, read, code, cause):
    proxy.refuse = lambda path: code if path.startswith(PATH) else None
    assert read() == Live(gaps=(Gap("the cluster", cause),))
    assert at_the_root(proxy) == []


def test_a_passing_failure_does_not_lead_to_the_root(proxy, read):
    proxy.local["/version"] = proxy.downstream["/version"]
    proxy.refuse = lambda _: 404 if len(proxy.requests) <= 2 else None
    assert summary(read()) == ("v1.26.8", ["worker"], RELEASES, ())
    assert at_the_root(proxy) == []


def test_the_rest_is_read_where_the_version_is_denied(proxy, read):
    proxy.refuse = lambda path: 403 if path.endswith("/version") else None
    denied = Gap("the server's version", "it was denied")
    assert summary(read()) == (None, ["worker"], RELEASES, (denied,))
    assert at_the_root(proxy) == []


def test_a_switch_of_context_while_it_reads_changes_nothing(proxy, read):
    def switch(_):
        proxy.kubeconfig("local", local="", shop=PATH)

    proxy.refuse = switch
    assert summary(read()) == ("v1.26.8", ["worker"], RELEASES, ())


@pytest.mark.usefixtures("without_log")
def test_a_wrapper_that_hides_the_log_reads_the_cluster_too(proxy, read):
    assert summary(read()) == ("v1.26.8", ["worker"], RELEASES, ())
    assert at_the_root(proxy) == []


def test_a_context_that_cannot_be_looked_up_sends_no_request(proxy, read):
    with pytest.raises(UpgradePlanError, match="--context other: kubectl has no such context"):
        read("other")
    proxy.kubeconfig("gone", shop=PATH)
    cause = "the kubeconfig does not have its current context"
    assert read() == Live(gaps=(Gap("the cluster", cause),))
    assert proxy.requests == []
