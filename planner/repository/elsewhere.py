"""The rest of the repository: what lies outside the paths, is excluded, or is ignored by git.

None of it is checked. But it can build on the files that are, or hold their charts' values.
"""

import os
from collections.abc import Mapping
from itertools import islice

from msgspec import Struct

from compat.records import replace
from planner.files.checkout import Checkout
from planner.files.read import text_or_nothing
from planner.files.walk import Skips, walk
from planner.repository.deployers import may_deploy
from planner.repository.reader import Reader, is_data
from planner.repository.source_file import Source

MOST_LOOSE_FILES = 20_000
"""Outside git, nothing says where the repository ends: the directory may be a home directory."""


class Elsewhere(Struct, frozen=True):
    sources: list[Source] = []
    stand_ins: list[Source] = []
    texts: list[str] = []
    """The names of all its text files."""
    is_cut_short: bool = False


def read_elsewhere(
    checkout: Checkout, own: Reader, excludes: Skips, edited: Mapping[str, bytes]
) -> Elsewhere:
    everything = walk(checkout.top or checkout.root, lambda *_: False, checkout, enters=True)
    files = list(islice(everything, None if checkout.top else MOST_LOOSE_FILES + 1))
    rest = [each for each in files if each.real not in own.seen and not each.error]
    texts = {each.path: text_or_nothing(each.path) for each in rest if is_data(each)}
    deploying = {each.path for each in rest if may_deploy(each.path, texts.get(each.path, ""))}
    is_needed = deploying or any(may_deploy(s.file, s.text) for s in own.found.manifests)
    reader = Reader(checkout, edited)
    untracked = {each.real for each in rest if each.is_ignored}
    wanted = [each for each in rest if not each.is_ignored or each.path in deploying]
    for found in wanted if is_needed else ():
        reader.read(replace(found, is_ignored=False), texts.get(found.path) or None)
    reader.follow_kustomizations(lambda *_: False, own.found.manifests)
    for source in reader.found.manifests:
        path = checkout.root / source.file
        if excludes(str(path), False):
            source.lock = f"{source.file} has to change too, and the settings exclude it."
        elif os.path.realpath(path) in untracked:
            source.lock = f"{source.file} has to change too, and git ignores it."
    return Elsewhere(
        reader.found.manifests,
        reader.found.stand_ins,
        [reader.name_of(each.path) for each in wanted],
        not checkout.top and len(files) > MOST_LOOSE_FILES,
    )
