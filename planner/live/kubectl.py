"""GET requests through the user's own kubectl, with its logins and plugins."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from urllib.parse import urlencode

from msgspec import Struct

from migrations.fields import Field
from migrations.subjects import field_of
from planner.errors import UpgradePlanError

_CAUSES = {
    "(Forbidden)": "it was denied",
    "(Unauthorized)": "the login was refused",
    "must be logged in": "the login was refused",
    "(NotFound)": "the cluster does not have that",
    "(Expired)": "the list changed while it was being read",
    "deadline exceeded": "it timed out",
    "Timeout": "it timed out",
    "refused": "the server does not answer",
    "Unable to connect": "the server does not answer",
}
"""kubectl's own words name servers and users, and would end up in a committed plan."""


class ReadError(Exception):
    @property
    def is_absent(self) -> bool:
        return str(self) == _CAUSES["(NotFound)"]

    @property
    def is_denied(self) -> bool:
        return str(self) == _CAUSES["(Forbidden)"]


class Kubectl(Struct, frozen=True):
    context: str | None
    seconds: float

    def get(self, path: str) -> Field:
        """Raises ReadError."""
        if not shutil.which("kubectl"):
            raise UpgradePlanError("--live reads the cluster with kubectl, which is not on PATH.")
        command = ["kubectl", *([f"--context={self.context}"] if self.context else [])]
        command += ["get", f"--request-timeout={self.seconds}s", "--raw", path]
        try:
            done = subprocess.run(
                command,
                capture_output=True,
                stdin=subprocess.DEVNULL,
                timeout=2 * self.seconds,  # a login plugin is not held to kubectl's own limit
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise ReadError("it timed out") from None
        said = done.stderr.decode(errors="replace")
        if done.returncode and self.context and "context" in said and self.context in said:
            raise UpgradePlanError(
                f"--context {self.context}: kubectl has no such context. "
                "`kubectl config get-contexts` lists them."
            )
        if done.returncode:
            causes = (cause for sign, cause in _CAUSES.items() if sign in said)
            raise ReadError(next(causes, "kubectl failed"))
        try:
            return field_of(json.loads(done.stdout))
        except ValueError:
            raise ReadError("the answer was not JSON") from None

    def items(self, path: str, page: int, **query: str) -> Iterator[Field]:
        """A page at a time, so that neither the server nor this holds the whole list."""
        while True:
            answer = self.get(f"{path}?{urlencode({'limit': page, **query})}")
            yield from (field_of(item.value) for item in answer["items"].items())
            query["continue"] = answer["metadata"]["continue"].text
            if not query["continue"]:
                return
