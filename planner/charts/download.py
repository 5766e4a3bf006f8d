"""The calls of helm that use the network. helm has the user's logins, proxies and private CAs."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from migrations.addresses import public_address
from migrations.documents.values import Json
from planner.charts.chart_version import text_in
from planner.charts.unpack import mapping_in
from planner.files.read import text_or_nothing
from planner.programs import ProgramResult, run_program

SECONDS = 90
_MOST_BYTES = 20 * 2**20
"""Of helm's output. This also caps its memory, where it keeps a download however long it gets."""
_LOOPBACK = re.compile(r"oci://(?:localhost|127(?:\.\d+){3}|\[::1\])[:/]")
_COPY = "or pass a copy of the chart with --charts DIR."
_CAUSES = {
    "memory": r"out of memory|cannot allocate memory",
    "plain": r"HTTP response to HTTPS client|not look like a TLS handshake",
    "certificate": r"x509: |failed to verify certificate",
    "login": r"(?: : |status code )40[13]\b|credential not found|unauthorized|access denied",
    "missing": r"(?: : |status code )404\b|: not found",
    "busy": r"(?: : |status code )(?:429|5\d\d)\b",
    "unreachable": r"dial tcp|proxyconnect|no such host|TLS handshake timeout",
}
_WORDS = {
    "memory": ("the download is too large", f"Check the repository's address, {_COPY}"),
    "certificate": (
        "helm does not trust the server's certificate",
        "Give helm your CA with `helm repo add --ca-file`, or set SSL_CERT_FILE.",
    ),
    "plain": ("the server does not use TLS", f"Check the repository's address, {_COPY}"),
    "login": (
        "the server refused access",
        f"Log in with `helm repo add --username` or `helm registry login`, {_COPY}",
    ),
    "missing": ("the server does not have it", f"Check the address and the version, {_COPY}"),
    "busy": ("the server is busy or has a fault", f"Try again later, {_COPY}"),
    "unreachable": ("the server cannot be reached", f"Check the network and HTTPS_PROXY, {_COPY}"),
    "slow": (
        "the server did not answer in time",
        f"Check the network and HTTPS_PROXY, {_COPY}",
    ),
    "other": ("helm failed", f"Run `helm pull` for this chart to see why, {_COPY}"),
    "no-helm": (
        "helm is not installed",
        "Install helm (https://helm.sh/docs/intro/install/), and run this again.",
    ),
}


class DownloadError(Exception):
    """It has none of helm's words, which may quote a login."""

    def __init__(self, kind: str) -> None:
        super().__init__(kind)
        self.kind = kind
        self.cause, self.remedy = _WORDS[kind]


class Downloader:
    def __init__(self) -> None:
        self._silent_hosts: dict[str, str] = {}

    @contextmanager
    def file(self, repository: str, address: str) -> Iterator[Path]:
        """Any file of an HTTP repository. `address` may be relative to it.

        helm uses a repository's login only for what that repository's index lists. So it gets an
        index of our own with this one entry, which also spares it loading a large one each time.
        """
        with _scratch() as scratch:
            known = self._repositories.get(repository.rstrip("/"))
            name = text_in(known, "name") if known else "source"
            options = ["--repository-cache", str(scratch), "--version", "0.0.0"]
            if not known:
                config = {"repositories": [{"name": name, "url": repository}]}
                (scratch / "repositories.yaml").write_text(json.dumps(config))
                options += ["--repository-config", str(scratch / "repositories.yaml")]
            elif known.get("insecure_skip_tls_verify") is True:  # which `helm pull` overlooks
                options += ["--insecure-skip-tls-verify"]
            entry = {"apiVersion": "v2", "name": "file", "version": "0.0.0", "urls": [address]}
            index = {"apiVersion": "v1", "entries": {"file": [entry]}}
            (scratch / f"{name}-index.yaml").write_text(json.dumps(index))
            server = address if address.startswith(("http://", "https://")) else repository
            yield self._pull(server, f"{name}/file", options, scratch)

    @contextmanager
    def oci_chart(self, reference: str, tag: str) -> Iterator[Path]:
        """With no tag, the newest."""
        with _scratch() as scratch:
            options = ["--version", tag, "--repository-cache", str(scratch)]
            yield self._pull(reference, reference, options, scratch)

    def log_of_tags(self, reference: str) -> str:
        """helm has no command for tags. It logs them when it looks for a version in a range."""
        with _scratch() as scratch:
            options = ["--version", "<0.0.0-0", "--debug", "--destination", str(scratch)]
            log = self._run(reference, ["pull", *options], reference, scratch).stderr
        error = log.partition("\nError: ")[2] or log
        if not re.search("(?i)not locate a version|unable to locate any tags", error):
            raise self._failure(reference, error)
        return log

    def _pull(self, server: str, chart: str, options: Sequence[str], scratch: Path) -> Path:
        (out := scratch / "out").mkdir()
        done = self._run(server, ["pull", "--destination", str(out), *options], chart, scratch)
        if done.failed or not (path := next(out.iterdir(), None)):
            raise self._failure(server, done.stderr)
        return path

    def _run(self, server: str, words: Sequence[str], chart: str, scratch: Path) -> ProgramResult:
        if kind := self._silent_hosts.get(_host(server)):
            raise DownloadError(kind)
        try:
            done = _helm([*words, "--", chart], scratch)
            # As Docker does. Elsewhere, a login must not go out in the clear.
            if _LOOPBACK.match(server) and re.search(_CAUSES["plain"], done.stderr):
                done = _helm([*words, "--plain-http", "--", chart], scratch)
        except TimeoutError:
            self._silent_hosts[_host(server)] = "slow"
            raise DownloadError("slow") from None
        return done

    def _failure(self, server: str, said: str) -> DownloadError:
        kind = next((kind for kind, words in _CAUSES.items() if re.search(words, said)), "other")
        # helm retries a registry for seconds. An HTTP repository can have a CA of its own.
        if kind == "unreachable" or (kind == "certificate" and server.startswith("oci://")):
            self._silent_hosts[_host(server)] = kind
        return DownloadError(kind)

    @cached_property
    def _repositories(self) -> dict[str, dict[str, Json]]:
        """What `helm repo add` has stored, by address. One with a login or a CA comes first."""
        with _scratch() as scratch:
            path = _helm(["env", "HELM_REPOSITORY_CONFIG"], scratch).stdout.decode().strip()
        listed = mapping_in(text_or_nothing(path).encode()).get("repositories")
        entries = [e for e in listed if isinstance(e, dict)] if isinstance(listed, list) else []
        entries.sort(key=lambda each: sum(map(bool, each.values())))
        return {public_address(text_in(each, "url")).rstrip("/"): each for each in entries}


def _host(address: str) -> str:
    return "/".join(address.split("/")[:3])


@contextmanager
def _scratch() -> Iterator[Path]:
    if not shutil.which("helm"):
        raise DownloadError("no-helm")
    try:
        with tempfile.TemporaryDirectory() as directory:
            yield Path(directory)
    except OSError:
        raise DownloadError("other") from None


def _helm(words: Sequence[str], scratch: Path) -> ProgramResult:
    env = {
        "HELM_PLUGINS": str(scratch / "no-plugins"),
        "HELM_CONTENT_CACHE": str(scratch / "content"),
        "HELM_DEBUG": "false",
        "GOMAXPROCS": "2",  # each thread's stack counts as memory
    }
    return run_program(["helm", *words], seconds=SECONDS, env=env, most_bytes=_MOST_BYTES)
