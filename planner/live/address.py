"""Make requests reach the context's own cluster, where its server's address has a path.

Rancher's proxy names a cluster by a path, as in https://HOST/k8s/clusters/ID, and another cluster
answers at the root of that server. `kubectl get --raw` drops the path in some releases and keeps
it in others, so the kubectl at hand is tried out. A plain `kubectl get` always keeps it, but holds
all pages of a list in memory, and a Helm release's record can be a megabyte.
"""

import re
from urllib.parse import unquote, urlsplit

from compat.records import replace
from migrations.subjects import Field
from planner.errors import UpgradePlanError
from planner.live.kubectl import Kubectl, ReadError

_URL = re.compile(r'https?://[^\s"]*')


def addressed(kubectl: Kubectl) -> Kubectl:
    """Raises ReadError.

    A request with the path written out stays below that path, whatever kubectl does. So the path
    is left to kubectl only once kubectl is seen to add it.
    """
    config = kubectl.answer("config", "view", "-o", "json")
    name = kubectl.context or config["current-context"].text
    if not name:
        return kubectl  # no context names a server, and kubectl goes by its defaults
    context = _named(config["contexts"], name)
    if context is None and kubectl.context:
        raise UpgradePlanError(
            f"--context {name}: kubectl has no such context. "
            "`kubectl config get-contexts` lists them."
        )
    if context is None:
        raise ReadError("the kubeconfig does not have its current context")
    # The path is this context's, so a `use-context` in another terminal must not change it.
    kubectl, path = replace(kubectl, context=name), _server_path(config, context)
    if not path:
        return kubectl
    prefixed = replace(kubectl, prefix=path)
    try:
        if prefixed.get("/version")["gitVersion"].text:
            return prefixed
    except ReadError as error:
        if error.is_timeout:  # asking again would only take as long
            raise
    return kubectl if _adds_path(kubectl, path) else prefixed


def _named(entries: Field, name: str) -> Field | None:
    return next((each for each in entries.items() if each["name"].text == name), None)


def _server_path(config: Field, context: Field) -> str:
    cluster = _named(config["clusters"], context["context"]["cluster"].text)
    if cluster is None:
        raise ReadError("the kubeconfig does not have the context's cluster")
    parts = _path_of(cluster["cluster"]["server"].text).split("/")
    return "".join(f"/{part}" for part in parts if part)


def _path_of(address: str) -> str:
    try:
        return urlsplit(address if "://" in address else f"//{address}").path
    except ValueError:  # its text would name the server
        raise ReadError("the server's address is not valid") from None


def _adds_path(kubectl: Kubectl, path: str) -> bool:
    """Once a request for the version, with the path written out, has failed."""
    log = kubectl.run("get", "-v=6", "--raw", f"{path}/version").stderr
    if asked := {unquote(_path_of(each)) for each in _URL.findall(log)}:
        return unquote(f"{path}{path}/version") in asked
    # A wrapper can hide the log. `kubectl version` always keeps the path: if it is answered, the
    # request that failed went elsewhere. The two versions have to agree as well.
    version = kubectl.answer("version", "-o", "json")["serverVersion"]["gitVersion"].text
    return bool(version) and kubectl.get("/version")["gitVersion"].text == version
