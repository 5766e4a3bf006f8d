"""Run an outside program: git, kubectl, helm or kustomize."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec import Struct

_SECONDS_TO_CLEAN_UP = 2


class ProgramResult(Struct, frozen=True):
    failed: bool
    stdout: bytes
    stderr: str
    """It may quote a secret, or name a server."""


def run_program(
    command: Sequence[str], *, seconds: float, stdin: bytes = b"", env: Mapping[str, str] = {}
) -> ProgramResult:
    """Raises TimeoutError after `seconds`, and another OSError if the program cannot start."""
    pipe, env = subprocess.PIPE, {**os.environ, **env}
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=env) as process:
        try:
            stdout, stderr = process.communicate(stdin, timeout=seconds)
        except subprocess.TimeoutExpired:
            raise TimeoutError(f"{command[0]} did not finish in {seconds:.0f} seconds") from None
        finally:
            process.terminate()  # first, because a killed git leaves its lock files behind
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_CLEAN_UP)
            process.kill()
    return ProgramResult(process.returncode != 0, stdout, stderr.decode(errors="replace"))
