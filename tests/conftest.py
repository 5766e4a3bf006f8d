import socket

import pytest

from compat.catalog import load_catalog
from tests.support import Repo


@pytest.fixture(autouse=True)
def _own_user_catalog(tmp_path, monkeypatch):
    monkeypatch.setenv("UPGRADE_PLAN_CATALOG", str(tmp_path / "user-catalog"))


@pytest.fixture(autouse=True, scope="session")
def _own_cache_for_shared_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch):
    """`catalog update` has real addresses. A test that forgets --only must not get to them."""
    lookup = socket.getaddrinfo

    def guarded(host, *rest, **options):
        assert host in ("127.0.0.1", "localhost"), f"a test tried to reach {host}"
        return lookup(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    monkeypatch.setattr("urllib.request.getproxies", dict)


@pytest.fixture(scope="session")
def catalog():
    return load_catalog()


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """An empty directory that is the current one. Its plan goes beside it, in ../plan."""
    root = tmp_path / "repo"
    root.mkdir()
    monkeypatch.chdir(root)
    return Repo(root)
