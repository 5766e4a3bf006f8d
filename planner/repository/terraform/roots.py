"""Which directories are root modules, and which files give each its variables."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from compat.grouping import grouped
from planner.repository.files import is_below
from planner.repository.terraform.marks import RESOURCES, is_module_file
from planner.repository.tool_files import ToolFiles

_LOCAL_SOURCE = re.compile(r'(?m)^[^#/\n]*\bsource\s*=\s*"(\.\.?/[^"]*)"')
_VARIABLE = re.compile(r'(?m)^\s*variable\s+"?([\w-]+)')
_ASSIGNED = re.compile(r'(?m)^(?:  ")?([\w-]+)"?\s*[=:]')
_VAR_FILE = re.compile(r"\.tfvars(?:\.json)?$")
_AUTOMATIC = re.compile(r"(?:^|/)(?:terraform|[^/]*\.auto)\.tfvars(?:\.json)?$")
_LOCKED_RKE = re.compile(r'provider "[^"]*/rancher/rke" \{\s*version\s*=\s*"([^"]+)"')


class RootModule(Struct, frozen=True):
    directory: str
    automatic: Sequence[str]
    """The tfvars files that are always read. A later one wins."""
    named: Sequence[str]
    """Those that take -var-file."""
    wrapped: set[str]
    """The variables that Terragrunt, or a tfvars file that may be another module's, may set."""
    program: str | None
    locked_rke: str | None
    """The version of the rke provider in the lock file."""


def modules_in(files: ToolFiles) -> dict[str, list[str]]:
    return grouped((_home(each), each) for each in files.every if is_module_file(each))


def roots_in(files: ToolFiles, modules: Mapping[str, Sequence[str]]) -> Iterator[RootModule]:
    """Those that lead to a resource that is read. This goes by the text, so little is parsed."""
    texts = {home: "\n".join(map(files.text, names)) for home, names in modules.items()}
    calls = {
        home: {posixpath.normpath(f"{home}/{each}") for each in _LOCAL_SOURCE.findall(text)}
        for home, text in texts.items()
        if not files.is_left_out(f"{home}/")
    }
    wanted = {home for home, text in texts.items() if RESOURCES.search(text)}
    while callers := {home for home, own in calls.items() if own & wanted} - wanted:
        wanted |= callers
    called = {each for home, own in calls.items() for each in own - {home}}
    var_files = [e for e in sorted(files.every) if _VAR_FILE.search(e) and not _is_example(e)]
    wrapped = {
        name
        for file in files.every
        if posixpath.basename(file) == "terragrunt.hcl"
        for name in re.findall(r"(?m)^\s*([\w-]+)\s*=", files.text(file))
    }
    for home in sorted(wanted & calls.keys() - called):
        declared = set(_VARIABLE.findall(texts[home]))
        automatic = [e for e in var_files if _home(e) == home and _AUTOMATIC.search(e)]
        automatic.sort(key=lambda each: ".auto." in each)
        named, unsure = [], set(wrapped)
        for file in (each for each in var_files if each not in automatic):
            names = set(_ASSIGNED.findall(files.text(file))) & declared
            nearest = max((e for e in modules if is_below(file, e)), key=len, default=home)
            if nearest != home and _home(file) == nearest and _AUTOMATIC.search(file):
                continue
            # A file below another module's directory is that module's, if that can use it.
            theirs = set() if nearest == home else set(_VARIABLE.findall(texts[nearest]))
            is_above = is_below(f"{home}/", nearest)
            if names - theirs and (is_above or not names & theirs):
                named.append(file)
            elif is_above and nearest not in wanted:
                unsure |= names
        lock = files.text(posixpath.normpath(f"{home}/.terraform.lock.hcl"))
        program = _program(lock, [*modules[home], *files.every.keys() & _version_files(home)])
        locked = match[1] if (match := _LOCKED_RKE.search(lock)) else None
        yield RootModule(home, automatic, named, unsure, program, locked)


def _is_example(file: str) -> bool:
    return bool(re.search(r"(?i)example|sample|template", posixpath.basename(file)))


def _version_files(home: str) -> set[str]:
    names = (".terraform-version", ".opentofu-version")
    return {posixpath.normpath(f"{each}/{name}") for each in (home, ".") for name in names}


def _program(lock: str, names: Sequence[str]) -> str | None:
    if "registry.opentofu.org" in lock or any(e.endswith(("tofu", "tofu-version")) for e in names):
        return "tofu"
    is_terraform = "registry.terraform.io" in lock or any(e.endswith("-version") for e in names)
    return "terraform" if is_terraform else None


def _home(file: str) -> str:
    return posixpath.dirname(file) or "."
