"""Run `helm template` on a chart that is not trusted, with values that may be secret."""

import os
import re
import threading
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from planner.programs import run_program

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_FREE_CORES = threading.BoundedSemaphore(CORES)
_SECONDS = 60
_MOST_BYTES = 64 * 2**20
_SOURCE = re.compile(r"^---\r?\n# Source: [^/\n]+/(.+?)\r?\n", re.MULTILINE)
_PLACE = re.compile(r"/(?:charts/[\w.-]+/)*(templates/[\w./-]+)(:\d+)?")
_NAME = re.compile(r"[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*")


class HelmOutput(Struct, frozen=True):
    documents: Sequence[tuple[str, str]]
    """Each template's path, and a text that it rendered."""
    error: str | None = None
    """In helm's words, which may quote a value."""
    place: str = ""

    def __repr__(self) -> str:
        return f"HelmOutput(place={self.place!r})"


def release_arguments(name: str, namespace: str | None) -> list[str]:
    """Either may be a variable that the deployer fills in."""

    def usable(text: str | None, longest: int) -> str | None:
        return text if text and len(text) <= longest and _NAME.fullmatch(text) else None

    return [usable(name, 53) or "release", f"--namespace={usable(namespace, 63) or 'default'}"]


def run_template(
    arguments: Sequence[str], values: bytes, templates: Collection[str], scratch: Path
) -> HelmOutput | None:
    """None if helm could not start, or went past a limit."""
    # A helm so old that it always looks names up does not know this flag, and stops.
    command = ["helm", "template", *arguments, "--values=-", "--enable-dns=false"]
    env = _environment(scratch)
    try:
        with _FREE_CORES:
            done = run_program(
                command, seconds=_SECONDS, stdin=values, env=env, most_bytes=_MOST_BYTES
            )
    except OSError:
        return None
    if not done.failed:
        _, *pieces = _SOURCE.split(done.stdout.decode(errors="replace"))
        return HelmOutput(list(zip(pieces[::2], pieces[1::2], strict=True)))
    if not re.search(r"^Error: (?!unknown flag)", done.stderr, re.MULTILINE):
        return None
    return HelmOutput((), done.stderr, _place(done.stderr, templates))


def _place(error: str, templates: Collection[str]) -> str:
    """The innermost. Only a template that the chart has, since a value can look like one."""
    said = re.search(r"execution error at \([^)]*\)", error)
    places = [
        found[0][1:]
        for found in _PLACE.finditer(said[0] if said else error)
        if any(f"/{each}".endswith(f"/{found[1]}") for each in templates)
    ]
    return places[-1] if places else ""


def helm_version(scratch: Path) -> str:
    with suppress(OSError), _FREE_CORES:
        done = run_program(["helm", "version"], seconds=_SECONDS, env=_environment(scratch))
        return done.stdout.decode(errors="replace")
    return ""


def _environment(scratch: Path) -> dict[str, str]:
    """None of the user's plugins, logins or clusters."""
    homes = ("HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "HELM_PLUGINS")
    unset = {name: "" for name in os.environ if name.startswith(("HELM_", "KUBERNETES_"))}
    own = dict.fromkeys(homes, str(scratch / "helm"))
    return unset | own | {"HELM_NO_PLUGINS": "1", "KUBECONFIG": os.devnull}
