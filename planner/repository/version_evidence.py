"""A statement, from a file or an option, about which Kubernetes version the cluster runs."""

import re
from enum import IntEnum

from msgspec import Struct

from compat.images import tag_of
from compat.versions import Version, maybe_version


class Weight(IntEnum):
    MENTIONED = -1
    """It stands in a file that no reader knows, such as a script."""
    DESIRED = 0
    """What an `rke up` was last asked for, whether or not it got there."""
    CONFIGURED = 1
    PINNED = 2
    RUNNING = 3
    STATED = 4
    RECORDED = 5
    """In a plan's progress, which has been held against all the rest already."""


class VersionClaim(Struct, frozen=True):
    version: Version
    weight: Weight
    source: str
    file: str | None = None
    line: int | None = None
    is_live: bool = False

    def __str__(self) -> str:
        return f"{self.source} in {self.file}" if self.file else self.source


def reported_version(text: str) -> Version | None:
    """What a kubelet or an API server says. Only the suffixes of RKE2 and K3s are kept."""
    found = maybe_version(text)
    return found if found and found.packaged else maybe_version(re.split("[-+]", text)[0])


def image_claim_text(image: str) -> str:
    """The version in a hyperkube tag, less whatever a custom build has added."""
    match = re.search(r"1\.\d+\.\d+(-rancher\d+)?", tag_of(image))
    return match[0] if match else ""
