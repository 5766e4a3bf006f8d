"""RKE2 and K3s releases in files that no reader knows: scripts, Taskfiles, cloud-init and so on."""

import re
from collections.abc import Iterator

from compat.versions import version
from planner.files.read import text_or_nothing
from planner.repository.mentions import mentions
from planner.repository.prose import may_be_deployed
from planner.repository.reader import Repository
from planner.repository.version_evidence import VersionClaim, Weight

# With a dash it is an image's tag, as for k3d, and says nothing of the nodes.
_RELEASE = re.compile(r"(?<![\d.])(1\.\d{1,2}\.\d{1,3})(?:\+|%2[Bb])((?:k3s|rke2r)\d{1,2})(?!\w)")
_NOT_THE_CLUSTER = re.compile(
    r"(?:^|/)(?:\.github|\.gitlab|\.terraform|molecule|tests?|examples?|samples?|docs?)/"
    r"|\.tfstate|[._-](?:example|sample|dist)\b|renovate|(?:^|/)\.gitlab-ci\.yml$",
    re.IGNORECASE,
)


def is_sample(file: str) -> bool:
    """Or a test, or anything else that describes no real cluster."""
    return bool(_NOT_THE_CLUSTER.search(file))


def mentioned_releases(repository: Repository) -> Iterator[VersionClaim]:
    """Not in a comment, a sentence or a Kubernetes object."""
    plain = {
        e.file: e.text for e in repository.manifests if not any(s.is_object for s in e.subjects)
    }
    for file in sorted({*plain, *repository.texts}):
        if not may_be_deployed(file) or is_sample(file):
            continue
        text = plain.get(file) or text_or_nothing(repository.checkout.root / file)
        if "k3s" not in text and "rke2r" not in text:
            continue
        found = {each.span(): each for each in _RELEASE.finditer(text)}
        for each in mentions(text, found):
            match = found[each.start, each.end]
            release = version(f"v{match[1]}+{match[2]}")
            yield VersionClaim(release, Weight.MENTIONED, "a mention", file, each.line)
