"""GET requests through the user's own kubectl, with its logins and plugins."""

import json
import shutil
from collections.abc import Iterator
from urllib.parse import urlencode

from msgspec import Struct

from migrations.subjects import Field, field_of
from planner.errors import UpgradePlanError
from planner.programs import ProgramResult, run_program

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
"""Our wording for kubectl's errors. Its own names servers and users, and plans get committed."""
_SECONDS_TO_START = 2


class ReadError(Exception):
    @property
    def is_absent(self) -> bool:
        return str(self) == _CAUSES["(NotFound)"]

    @property
    def is_denied(self) -> bool:
        return str(self) == _CAUSES["(Forbidden)"]

    @property
    def is_timeout(self) -> bool:
        return str(self) == _CAUSES["Timeout"]


class Kubectl(Struct, frozen=True):
    context: str | None
    seconds: float
    prefix: str = ""
    """What goes before each request's path. See `planner.live.address`."""

    def run(self, *arguments: str) -> ProgramResult:
        """Its output is for reading here, and never for a message. Raises ReadError."""
        if not shutil.which("kubectl"):
            raise UpgradePlanError("--live reads the cluster with kubectl, which is not on PATH.")
        context = [f"--context={self.context}"] if self.context else []
        command = ["kubectl", *context, *arguments, f"--request-timeout={self.seconds}s"]
        try:  # a login plugin is not held to kubectl's own limit
            return run_program(command, seconds=2 * self.seconds + _SECONDS_TO_START)
        except TimeoutError:
            raise ReadError("it timed out") from None

    def answer(self, *arguments: str) -> Field:
        """Raises ReadError."""
        done = self.run(*arguments)
        if done.failed:
            causes = (cause for sign, cause in _CAUSES.items() if sign in done.stderr)
            raise ReadError(next(causes, "kubectl failed"))
        try:
            return field_of(json.loads(done.stdout))
        except ValueError:
            raise ReadError("the answer was not JSON") from None

    def get(self, path: str) -> Field:
        """Raises ReadError."""
        return self.answer("get", "--raw", self.prefix + path)

    def items(self, path: str, page: int, **query: str) -> Iterator[Field]:
        """A page at a time, so that neither the server nor this holds the whole list."""
        while True:
            answer = self.get(f"{path}?{urlencode({'limit': page, **query})}")
            yield from (field_of(item.value) for item in answer["items"].items())
            query["continue"] = answer["metadata"]["continue"].text
            if not query["continue"]:
                return
