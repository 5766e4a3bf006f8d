import os

import pytest

from tests.real import sarif_schema, server

MINORS = os.environ.get("MINORS", "").split() or list(server.RELEASES)


@pytest.fixture(scope="session", autouse=True)
def _isolated():
    """All is downloaded first, since nothing can be reached afterwards."""
    servers = (server.RELEASES[minor] for minor in {*MINORS, server.LIVE})
    for package in (
        server.ETCD,
        *servers,
        *server.KUBECTLS,
        server.TOFU,
        server.ANSIBLE,
        server.TRAEFIK,
    ):
        server.install(package)
    clients = [str(server.install(package)) for package in server.CLIENTS]
    os.environ["PATH"] = os.pathsep.join([*clients, os.environ["PATH"]])
    sarif_schema.download()
    server.leave_the_network()
