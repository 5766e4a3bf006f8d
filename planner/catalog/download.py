"""Read one of the catalog's sources, from an address or a path, within limits of time and size."""

import base64
import errno
import gzip
import http.client
import io
import lzma
import re
import threading
import time
import urllib.error
import urllib.request
import zlib
from concurrent.futures import Future
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote, urlsplit

from compat.importers.sources import Form
from planner.programs import run_program
from planner.version import TOOL_VERSION

MOST_BYTES = 64 * 2**20
PATIENCE = 30.0  # seconds of silence

_FILE = re.compile(r"\.(json|ya?ml|md|adoc|gz|xz)$")
_TOO_LATE = "the update ran out of time. Allow more with --timeout SECONDS"


def is_address(place: str) -> bool:
    return bool(re.match(r"[A-Za-z][\w+.-]+://", place))


def reader(form: Form, place: str, deadline: float, path: str) -> bytes:
    """Raises OSError or ValueError, with a text that holds no part of the address."""
    if time.monotonic() > deadline:
        raise TimeoutError(_TOO_LATE)
    is_file = (
        _FILE.search(re.split("[?#]", place)[0]) if is_address(place) else Path(place).is_file()
    )
    if is_file and form == "directory":
        raise ValueError("it is one file. Give a checkout, or the address of its top directory")
    path, query = "" if is_file else path, ""
    if form == "git" and not is_file:
        if not is_address(place):
            return _local_refs(Path(place), deadline)
        path, query = "info/refs", "service=git-upload-pack"
    try:
        if is_address(place):
            return _unpacked(_before(deadline, _request(place, path, query)))
        return read_local(Path(place) / path)
    except FileNotFoundError:
        cause = f"it has no {path}" if path else "there is no such file"
        raise FileNotFoundError(errno.ENOENT, cause) from None


def read_local(file: Path) -> bytes:
    """Unpacked, if it is gzip or xz. Raises OSError or ValueError."""
    if file.exists() and not file.is_file():
        raise ValueError("it is not a regular file")
    with file.open("rb") as stream:
        return _unpacked(_limited(stream))


def _local_refs(clone: Path, deadline: float) -> bytes:
    if not clone.exists():
        raise ValueError("there is no such directory")
    command = ["git", "-C", str(clone), "for-each-ref", "--format=%(refname)", "refs/tags"]
    try:
        done = run_program(command, seconds=deadline - time.monotonic())
    except TimeoutError:
        raise TimeoutError(_TOO_LATE) from None
    if done.failed:
        raise ValueError("git cannot list its tags. Give a clone of the repository")
    return done.stdout


def _request(address: str, path: str, query: str) -> urllib.request.Request:
    try:
        parts = urlsplit(address)
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:  # its text would quote the address
        is_usable = False
    # A bare /, ? or # in a password would make a host of the user's name.
    if not is_usable or "@" in parts.path + parts.query + parts.fragment:
        raise ValueError(
            "it is not a valid http or https URL. In a password, write special characters as %XX"
        )
    url = parts._replace(
        netloc=parts.netloc.rpartition("@")[2],
        path=f"{parts.path.rstrip('/')}/{path}" if path else parts.path,
        query="&".join(filter(None, (query, parts.query))),
    )
    headers = {"User-Agent": f"upgrade-plan/{TOOL_VERSION}", "Accept-Encoding": "gzip"}
    request = urllib.request.Request(url.geturl(), headers=headers)
    if parts.username is not None:
        login = unquote(f"{parts.username}:{parts.password or ''}").encode()
        # Unredirected, so that the login goes to no other server.
        request.add_unredirected_header(
            "Authorization", f"Basic {base64.b64encode(login).decode()}"
        )
    return request


class _Redirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, req: urllib.request.Request, fp: IO[bytes], *rest: Any) -> Any:
        fp.close()  # or its body would be read, however long
        if urlsplit(rest[-1]).scheme not in ("https", req.type):
            raise OSError(0, "the server redirects to an address that is not https")
        return super().redirect_request(req, fp, *rest)


def _before(deadline: float, request: urllib.request.Request) -> bytes:
    """In a thread, since a socket's timeout bounds neither a lookup nor a server that drips."""
    result: Future[bytes] = Future()

    def work() -> None:
        try:
            result.set_result(_download(request))
        except Exception as error:
            result.set_exception(error)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(deadline - time.monotonic())
    if not result.done():
        raise TimeoutError(_TOO_LATE)
    return result.result()


def _download(request: urllib.request.Request) -> bytes:
    try:
        with urllib.request.build_opener(_Redirects).open(request, timeout=PATIENCE) as response:
            data = _limited(response)
            if response.length:
                raise http.client.IncompleteRead(b"")
            return data
    except urllib.error.HTTPError as error:
        error.close()
        if error.code == 404:
            raise FileNotFoundError from None
        raise OSError(0, f"the server answers with HTTP status {error.code}") from None
    except (http.client.HTTPException, ValueError):
        raise OSError(0, "the answer is broken or cut short, or the address is not valid") from None
    except OSError as error:
        cause = error.reason if isinstance(error, urllib.error.URLError) else error
        if isinstance(cause, TimeoutError):
            raise OSError(0, f"the server sent nothing for {PATIENCE:g} seconds") from None
        raise OSError(0, getattr(cause, "strerror", None) or "the connection failed") from None


def _unpacked(data: bytes) -> bytes:
    try:
        if data.startswith(b"\x1f\x8b"):
            return _limited(gzip.GzipFile(fileobj=io.BytesIO(data)))
        if data.startswith(b"\xfd7zXZ"):
            return _limited(lzma.LZMAFile(io.BytesIO(data)))
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error):
        raise ValueError("it is a damaged archive") from None
    return data


def _limited(stream: io.BufferedIOBase) -> bytes:
    data = stream.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise OSError(errno.EFBIG, f"it holds more than {MOST_BYTES / 2**20:g} MiB")
    return data
