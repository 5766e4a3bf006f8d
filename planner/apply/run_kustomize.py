"""Build overlays with the user's own kustomize, from a copy that holds only what they read."""

import os
import posixpath
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from migrations.documents.values import Json
from migrations.documents.yaml.parse import ParseError, load
from migrations.subjects import Field
from planner.programs import run_program
from planner.repository.kustomize.builds import Builds
from planner.repository.kustomize.kustomizations import KEYS, Kustomization, is_remote

_SECONDS = 120
_RUNS_PROGRAMS = ("generators", "validators", "helmCharts", "helmChartInflationGenerator")
_PATHS = (
    *("resources.*", "bases.*", "components.*", "crds.*", "configurations.*", "openapi.path"),
    *("transformers.*", "patches.*.path", "patchesJson6902.*.path", "replacements.*.path"),
    *(
        f"{kind}Generator.*.{key}"
        for kind in ("configMap", "secret")
        for key in ("files.*", "envs.*", "env")
    ),
    *("patchesStrategicMerge.*", "patches.*", "path", "paths.*", "targetFilePath"),
)
_FREE_TEXT = ("patch", "literals", "commonAnnotations", "annotations", "metadata", "value")
_ADDRESS = re.compile(r"(?:[^=\s]+=)?\s*https?://", re.IGNORECASE)


class NotLocalError(Exception):
    """Building it would fetch or run something, or needs a file that is not here."""


def inputs_of(kustomization: Kustomization, builds: Builds) -> dict[str, str]:
    """Each path that its build reads, with the name of what is there. Raises NotLocalError."""
    found: dict[str, str] = {}
    pending, seen = [kustomization], {kustomization}
    for each in pending:  # which grows
        settings = each.settings
        is_known = all(entry.key in KEYS for entry in settings.entries())
        if not is_known or any(settings[key].value for key in _RUNS_PROGRAMS):
            raise NotLocalError
        if builds.files.is_template(settings.subject):
            raise NotLocalError
        found[each.file] = each.file
        for path, name, is_config in _named(each, settings, builds):
            found[path] = name
            if inner := builds.at(name):
                if is_config:  # its own patches could write an address into a transformer
                    raise NotLocalError
                pending += [inner] * (inner not in seen)
                seen.add(inner)
    return found


def _named(
    owner: Kustomization, settings: Field, builds: Builds
) -> Iterator[tuple[str, str, bool]]:
    if _has_address(settings):
        raise NotLocalError
    for entry in (each for key in _PATHS for each in settings.select(key) if each.text):
        is_config = entry.path[0] == "transformers"
        if entry.path[0] == "patchesStrategicMerge" and ": " in entry.text:
            continue
        text = entry.text.partition("=")[2] or entry.text if "files" in entry.path else entry.text
        name = builds.files.resolve(owner.home, text)
        if is_remote(text.lower()) or text.startswith("/") or not builds.files.exists(name):
            raise NotLocalError
        yield posixpath.normpath(f"{owner.home}/{text}"), name, is_config
        if is_config and name not in builds.sources:
            raise NotLocalError
        for config in builds.files.documents(name) if is_config else ():
            if config["apiVersion"].text != "builtin" or "Transformer" not in config["kind"].text:
                raise NotLocalError
            yield from _named(owner, config, builds)


def _has_address(field: Field) -> bool:
    """Kustomize fetches any file that is given as an address, and takes keys in any case."""
    inner = (each for each in field.entries() or field.items() if each.key not in _FREE_TEXT)
    return bool(_ADDRESS.match(field.text)) or any(map(_has_address, inner))


def build(
    home: str, inputs: Mapping[str, str], root: Path, edited: Mapping[str, bytes]
) -> list[Json] | None:
    """None if it fails. kustomize's own words can quote a secret, so they are dropped."""
    with tempfile.TemporaryDirectory() as scratch:
        depth = max(posixpath.normpath(name).count("../") for name in (*inputs, *inputs.values()))
        top = Path(scratch, *["in"] * (depth + 1))
        try:
            _copy(inputs, root, top, edited)
            # Flux and many a pipeline lift the restriction, and the copy has nothing else to read.
            for options in ([], ["--load-restrictor", "LoadRestrictionsNone"]):
                command = ["kustomize", "build", *options, str(top / home)]
                if not (done := run_program(command, seconds=_SECONDS)).failed:
                    return load(done.stdout.decode())
        except (OSError, ValueError, ParseError):
            pass
    return None


def _copy(inputs: Mapping[str, str], root: Path, top: Path, edited: Mapping[str, bytes]) -> None:
    for name in dict.fromkeys(inputs.values()):
        copy = Path(os.path.normpath(top / name))
        copy.parent.mkdir(parents=True, exist_ok=True)
        if name in edited:
            copy.write_bytes(edited[name])
        elif (root / name).is_file():
            shutil.copyfile(root / name, copy)
    for path, name in inputs.items():
        if not (link := Path(os.path.normpath(top / path))).exists() and path != name:
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(os.path.normpath(top / name))
