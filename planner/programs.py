"""Run an outside program: git, kubectl, helm or kustomize."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO

from msgspec import Struct

_SECONDS_TO_CLEAN_UP = 2
_MEMORY_FOR_EACH_BYTE = 32


class ProgramResult(Struct, frozen=True):
    failed: bool
    stdout: bytes
    stderr: str
    """It may quote a secret, or name a server."""


def run_program(
    command: Sequence[str],
    *,
    seconds: float,
    stdin: bytes = b"",
    env: Mapping[str, str] = {},
    most_bytes: int | None = None,
) -> ProgramResult:
    """Raises TimeoutError after `seconds`, and another OSError if the program cannot start.

    It is an OSError too if it prints more than `most_bytes`.
    """
    pipe, env = subprocess.PIPE, {**os.environ, **env}
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=env) as process:
        try:
            if most_bytes is None:
                stdout, stderr = process.communicate(stdin, timeout=seconds)
            else:
                stdout, stderr = _bounded(process, stdin, seconds, most_bytes)
        except (subprocess.TimeoutExpired, TimeoutError):
            raise TimeoutError(f"{command[0]} did not finish in {seconds:.0f} seconds") from None
        finally:
            process.terminate()  # first, because a killed git leaves its lock files behind
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_CLEAN_UP)
            process.kill()
    return ProgramResult(process.returncode != 0, stdout, stderr.decode(errors="replace"))


def _bounded(
    process: subprocess.Popen[bytes], stdin: bytes, seconds: float, most: int
) -> list[bytes]:
    """`communicate` keeps all that a program prints."""
    from concurrent.futures import ThreadPoolExecutor

    def write(pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            pipe.write(stdin)

    def read(pipe: IO[bytes]) -> bytes:
        if len(data := pipe.read(most + 1)) > most:
            process.kill()
            raise OSError(f"the program printed more than {most} bytes")
        return data

    if sys.platform == "linux":  # a program may build all of its output before it prints any
        import resource

        with suppress(OSError, ValueError):  # it has ended, or has a lower limit
            resource.prlimit(process.pid, resource.RLIMIT_DATA, (most * _MEMORY_FOR_EACH_BYTE,) * 2)
    assert process.stdin and process.stdout and process.stderr
    with ThreadPoolExecutor(3) as pool:
        try:
            pool.submit(write, process.stdin)
            outputs = list(pool.map(read, (process.stdout, process.stderr), timeout=seconds))
            process.wait(_SECONDS_TO_CLEAN_UP)
            return outputs
        finally:
            process.kill()
