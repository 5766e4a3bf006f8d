"""An add-on's releases, from the tags of its Git repository."""

import re
from collections.abc import Iterable

from compat.addons import Addon, AddonRelease, Published
from compat.versions import Version, version

_TAG = re.compile(rb"refs/tags/([\w./-]{0,80}?)v?(\d{1,6}\.\d{1,6}\.\d{1,6})(?![\w.+-])")


def from_tags(addon: Addon, refs: bytes) -> Published:
    """`refs` is what a Git server or `git ls-remote` lists. Raises ValueError."""
    by_prefix: dict[bytes, set[Version]] = {}
    for prefix, number in _TAG.findall(refs):
        by_prefix.setdefault(prefix, set()).add(version(number.decode()))
    # A repository also tags its charts and libraries. The releases are those that are known.
    known = {release.version for release in addon.releases}
    tags = max(by_prefix.values(), key=lambda each: len(each & known), default=set())
    if not tags & known:
        raise ValueError(f"it has no tag of a known release of {addon.name}")
    return Published(addon.name, tuple(map(AddonRelease, newer_than_known(addon, tags))))


def is_final(release: Version) -> bool:
    return not (release.is_line or release.build or release.core.prerelease)


def newer_than_known(addon: Addon, found: Iterable[Version]) -> list[Version]:
    """The last patch of each known line, if it is new, and of each line that follows those."""
    known = {release.version.line: release.version for release in addon.releases}
    last, new = max(known, default=None), []
    for line, release in {each.line: each for each in sorted(filter(is_final, found))}.items():
        if line in known:
            new += [release] if release > known[line] else []
        # A stray tag such as v99.0.0 or v2021.1.1 is no release.
        elif last and last < line and line.core.major - last.core.major <= (line.core.minor == 0):
            new.append(release)
            last = line
    return new
