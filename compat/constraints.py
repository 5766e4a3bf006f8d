"""Helm's version constraints, which are those of Masterminds/semver 3.

They differ from npm's ranges in commas, `!=` and pre-releases.
"""

import re
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple, TypeAlias

import semver

from compat.versions import Version, version

Bounds: TypeAlias = tuple[Version | None, Version | None]

_LONGEST = 512
_LABEL = r"[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*"
_NUMBER = r"(?:[0-9]{1,9}|[xX*])"
_TERM = re.compile(
    rf"(>=|=>|<=|=<|!=|~>|[<>=~^]?)\s*v?({_NUMBER}(?:\.{_NUMBER}){{0,2}})"
    rf"(?:-({_LABEL}))?(?:\+{_LABEL})?(?:\s*,\s*(?=\S)|\s+|$)"
)
_SPAN = re.compile(r"([^\s,]+)\s+-\s+(?=[v\dxX*])")
_SYNONYMS = {"=>": ">=", "=<": "<=", "~>": "~", "": "="}


class _Term(NamedTuple):
    sign: str
    numbers: tuple[int, ...]
    """Those before the first wildcard."""
    floor: semver.Version
    """With zeros for the rest."""


def satisfies(release: Version, constraint: str) -> bool:
    """Raises ValueError if it is no constraint. An empty one is taken for `*`.

    A whole line, such as 1.30, satisfies it if one of the line's releases does.
    """
    core = release.core
    for terms in _alternatives(constraint):
        if core.prerelease and not any(term.floor.prerelease for term in terms):
            continue
        candidates = [core]
        if release.is_line:  # the answer can only change at a patch that is named, or after it
            patches = {term.floor.patch + more for term in terms for more in (0, 1)}
            candidates += [core.replace(patch=patch) for patch in patches]
        if any(all(_holds(each, term) for term in terms) for each in candidates):
            return True
    return False


def minors_of(constraint: str) -> Bounds:
    """The first and the last minor of which it admits a release. Raises ValueError."""
    alternatives = [_common_minors(terms) for terms in _alternatives(constraint)]
    lows, highs = ([each for each in ends if each] for ends in zip(*alternatives, strict=True))
    return (
        min(lows) if len(lows) == len(alternatives) else None,
        max(highs) if len(highs) == len(alternatives) else None,
    )


@lru_cache(maxsize=1024)
def _alternatives(constraint: str) -> list[list[_Term]]:
    parts = (constraint.strip() or "*").split("||")
    found = [_terms(each) for each in parts] if len(constraint) <= _LONGEST else [[]]
    if not all(found):
        raise ValueError(f"{constraint[:200]!r} is not a version constraint")
    return found


def _terms(text: str) -> list[_Term]:
    """Empty unless all of the text is understood."""
    rest, terms = _SPAN.sub(r">=\1 <=", text).strip(), []
    while match := _TERM.match(rest):
        numbers = tuple(map(int, takewhile(str.isdigit, match[2].split("."))))
        major, minor, patch = (*numbers, 0, 0, 0)[:3]
        floor = semver.Version(major, minor, patch, match[3])
        terms.append(_Term(_SYNONYMS.get(match[1], match[1]), numbers, floor))
        rest = rest[match.end() :]
    return [] if rest else terms


def _holds(release: semver.Version, term: _Term) -> bool:
    sign, numbers, floor = term
    own, given = (release.major, release.minor, release.patch), len(numbers)
    is_exact, order = given == 3, release.compare(floor)
    match sign:
        case "<":
            return order < 0
        case ">=":
            return order >= 0
        case ">":
            return own[:given] > numbers if given in (1, 2) else order > 0
        case "<=":  # Helm reads `<=*` as `<=0.0`
            return order <= 0 if is_exact else own[: given or 2] <= (numbers or (0, 0))
        case "!=" if given in (1, 2):
            is_other_stage = given == 2 and release.prerelease != floor.prerelease
            return own[:given] != numbers or is_other_stage
        case "!=":
            return order != 0
        case "=" if is_exact:
            return order == 0
        case "^":  # all up to the first number that is not zero is fixed
            padded = numbers or (0, 0, 0)
            fixed = next((n for n, each in enumerate(padded, start=1) if each), len(padded))
            return order >= 0 and own[:fixed] == padded[:fixed]
    kept = () if numbers == (0, 0, 0) else numbers[:2]  # `~0.0.0` admits all
    return order >= 0 and own[: len(kept)] == kept


def _common_minors(terms: list[_Term]) -> Bounds:
    bounds = [_minors(term) for term in terms]
    return (
        max((low for low, _ in bounds if low), default=None),
        min((high for _, high in bounds if high), default=None),
    )


def _minors(term: _Term) -> Bounds:
    sign, numbers, floor = term
    if sign == "!=" or len(numbers) < 2:
        return None, None
    line = version(f"{floor.major}.{floor.minor}")
    if sign == ">":
        return line if len(numbers) == 3 else line.next_line, None
    if sign == "<" and not floor.patch:
        # Below a new major, the last minor has no number yet.
        return None, version(f"{floor.major}.{floor.minor - 1}") if floor.minor else None
    if sign == ">=" or (sign == "^" and floor.major):
        return line, None
    return (None, line) if "<" in sign else (line, line)
