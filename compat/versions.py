"""Versions and ranges of them."""

import operator
import re
from collections.abc import Callable
from functools import cache
from typing import Any, Literal, TypeAlias

import semver

_VERSION = re.compile(
    r"""[vV]?(?P<major>\d{1,9})\.(?P<minor>\d{1,9})
    (?:\.(?P<patch>\d{1,9})
       (?:(?P<build>(?:-rancher|\+)[0-9A-Za-z.+-]{1,60}) | -(?P<prerelease>[0-9A-Za-z.-]{1,60}))?
    )?""",
    re.VERBOSE | re.ASCII,
)
_DIGITS = re.compile(r"\d+")
Packaged: TypeAlias = Literal["rke2", "k3s"]
"""The distributions that pack Kubernetes and its add-ons into one release."""
_PACKAGED: tuple[Packaged, ...] = ("rke2", "k3s")
_AFTER_RKE1 = 10**9
_semver = cache(semver.Version)
_BOUND = re.compile(r"(>=|<=|>|<|=?)\s*([^\s<>=]+)\s*")
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
    "": operator.eq,
}


class Version:
    """A release such as `v1.20.9-rancher1-1`, or a whole line of them such as `1.20`.

    semver orders the core. It would take `-rancher1-10` for a pre-release and sort it before
    `-rancher1-4`, so a distribution's suffix is ordered here, by its numbers.
    """

    __slots__ = ("_core", "_hash", "_key", "build", "is_line", "line", "packaged", "text")

    def __init__(self, text: str) -> None:
        match = _VERSION.fullmatch(text.strip())
        if not match:
            raise ValueError(f"{text!r} is not a version")
        numbers = int(match["major"]), int(match["minor"]), int(match["patch"] or 0)
        self.is_line = match["patch"] is None
        self.text = ("" if self.is_line else "v") + match[0].lstrip("vV")
        self._core = (*numbers, match["prerelease"])
        self.build = tuple(map(int, _DIGITS.findall(match["build"]))) if match["build"] else ()
        self.packaged: Packaged | None = next((e for e in _PACKAGED if f"+{e}" in text), None)
        """The distribution that its suffix names, if that is RKE2 or K3s."""
        if self.packaged:  # or `+rke2r1` would equal RKE1's `-rancher2-1`
            self.build = (_AFTER_RKE1, *self.build)
        # semver is slow to compare, so it is only asked where a pre-release makes it matter.
        stage = (0, self.core) if match["prerelease"] else (1,)
        self._key = (*numbers, not self.is_line, stage, self.build)
        self._hash = hash(self._key)
        self.line: Version = self if self.is_line else version(f"{numbers[0]}.{numbers[1]}")

    @property
    def core(self) -> semver.Version:
        return _semver(*self._core)

    @property
    def next_line(self) -> "Version":
        return version(f"{self.core.major}.{self.core.minor + 1}")

    def cut_to(self, other: "Version") -> tuple[Any, ...]:
        """An ordering key with no more detail than `other` has."""
        if other.is_line:
            return self._key[:2]
        return (*self._key[:3], self._key[4], self.build[: len(other.build)])

    def within(self, other: "Version") -> bool:
        """Whether `other` is this version or a looser name for it."""
        return self.cut_to(other) == other.cut_to(other)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Version) and self._key == other._key)

    def __lt__(self, other: "Version") -> bool:
        return self._key < other._key

    def __le__(self, other: "Version") -> bool:
        return self._key <= other._key

    def __gt__(self, other: "Version") -> bool:
        return self._key > other._key

    def __ge__(self, other: "Version") -> bool:
        return self._key >= other._key

    def __hash__(self) -> int:
        return self._hash

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Version({self.text!r})"


@cache
def version(text: str) -> Version:
    return Version(text)


def maybe_version(text: str) -> Version | None:
    try:
        return version(text)
    except ValueError:
        return None


class Range:
    """Bounds that all hold, with `||` between alternatives: `>=1.21 <1.21.14 || 1.22`.

    A bound is as loose as it is written, so `<=1.24` takes in every release of 1.24.
    """

    __slots__ = ("_alternatives", "_answers", "text")

    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())
        self._alternatives = []
        self._answers: dict[Version, bool] = {}
        for alternative in map(str.strip, self.text.split("||")):
            if not alternative or _BOUND.sub("", alternative):
                raise ValueError(f"{text!r} is not a range such as '>=1.21 <1.24'")
            bounds = _BOUND.findall(alternative)
            self._alternatives.append([(_COMPARISONS[op], version(at)) for op, at in bounds])

    def __contains__(self, candidate: Version) -> bool:
        if candidate not in self._answers:  # the route's search asks the same many times
            self._answers[candidate] = any(
                all(holds(candidate.cut_to(bound), bound.cut_to(bound)) for holds, bound in bounds)
                for bounds in self._alternatives
            )
        return self._answers[candidate]

    def __str__(self) -> str:
        return self.text
