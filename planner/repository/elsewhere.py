"""The rest of the repository: what lies outside the paths, is excluded, or is ignored by git.

None of it is checked. But it can build on the files that are, or hold their charts' values.
"""

import os
from itertools import islice

from compat.records import replace
from planner.files.read import text_or_nothing
from planner.files.walk import Skips, walk
from planner.repository.deployers import may_deploy
from planner.repository.reader import Reader, Repository, is_data

MOST_LOOSE_FILES = 20_000
"""Outside git, nothing says where the repository ends: the directory may be a home directory."""


def with_the_rest(found: Repository, own: Reader, excludes: Skips) -> Repository:
    checkout = found.checkout
    everything = walk(checkout.top or checkout.root, lambda *_: False, checkout, enters=True)
    files = list(islice(everything, None if checkout.top else MOST_LOOSE_FILES + 1))
    rest = [each for each in files if each.real not in own.seen and not each.error]
    texts = {each.path: text_or_nothing(each.path) for each in rest if is_data(each)}
    deploying = {each.path for each in rest if may_deploy(each.path, texts.get(each.path, ""))}
    is_needed = deploying or any(may_deploy(s.file, s.text) for s in own.found.manifests)
    reader = Reader(checkout, own.edited)
    untracked = {each.real for each in rest if each.is_ignored}
    wanted = [each for each in rest if not each.is_ignored or each.path in deploying]
    for each in wanted if is_needed else ():
        reader.read(replace(each, is_ignored=False), texts.get(each.path) or None)
    reader.follow_kustomizations(lambda *_: False, own.found.manifests)
    for source in reader.found.manifests:
        path = checkout.root / source.file
        if excludes(str(path), False):
            source.lock = f"{source.file} has to change too, and the settings exclude it."
        elif os.path.realpath(path) in untracked:
            source.lock = f"{source.file} has to change too, and git ignores it."
    if not checkout.top and len(files) > MOST_LOOSE_FILES:
        own.cannot(
            "unfollowed-build",
            None,
            f"This directory is not a git repository and has over {MOST_LOOSE_FILES:,} files, so "
            "not all were searched for overlays of the files that you named.",
            "Run this from the directory that holds your manifests and their overlays.",
        )
    return replace(
        found,
        bystanders=reader.found.manifests,
        stand_ins=found.stand_ins + reader.found.stand_ins,
        texts_elsewhere=[reader.name_of(each.path) for each in wanted],
    )
