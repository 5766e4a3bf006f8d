"""The rules of a .helmignore, which are not those of a .gitignore."""

import re
from fnmatch import fnmatchcase

_ALWAYS = "templates/.?*"


class HelmIgnore:
    def __init__(self, data: bytes) -> None:
        lines = (line.strip() for line in data.decode("utf-8-sig", "replace").splitlines())
        self._rules = [*(line for line in lines if line and line[0] != "#"), _ALWAYS]

    def matches(self, path: str, *, is_directory: bool) -> bool:
        """A rule with `!` takes nothing back: it leaves out all that it does not match."""
        return any(
            _matches(rule.removeprefix("!"), path, is_directory) != rule.startswith("!")
            for rule in self._rules
        )


def _matches(rule: str, path: str, is_directory: bool) -> bool:
    if rule.endswith("/") and not is_directory:
        return False
    rule = re.sub(r"\\(.)", r"[\1]", rule.removesuffix("/").replace("[^", "[!"))
    parts = path.split("/") if "/" in rule else path.split("/")[-1:]
    patterns = rule.removeprefix("/").split("/")
    return len(parts) == len(patterns) and all(map(fnmatchcase, parts, patterns))
