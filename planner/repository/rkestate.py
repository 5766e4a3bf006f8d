"""cluster.rkestate. It is full of private keys, so only versions are taken from it."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from compat.versions import maybe_version
from migrations.subjects import Address, Subject
from planner.repository.source_file import Source
from planner.repository.version_evidence import VersionClaim, Weight, image_claim_text


def is_state(source: Source) -> bool:
    value = source.values[0] if source.values else None
    return isinstance(value, dict) and ("currentState" in value or "desiredState" in value)


def state_file_of(config_file: str) -> str:
    """Where RKE keeps the state of a configuration."""
    return str(PurePosixPath(config_file).with_suffix(".rkestate"))


def state_claims(source: Source) -> Iterator[VersionClaim]:
    state = Subject(Address(source.file, 0), "", source.values[0])
    for section, weight in (("currentState", Weight.RUNNING), ("desiredState", Weight.DESIRED)):
        config = state[section]["rkeConfig"]
        named, image = config["kubernetesVersion"], config["systemImages"]["kubernetes"]
        field, found = named, maybe_version(named.text)
        # With a pinned image, the version in the state is only the binary's default.
        in_image = maybe_version(image_claim_text(image.text))
        if in_image and (found is None or found.core != in_image.core):
            field, found = image, in_image
        if found:
            yield VersionClaim(
                found, weight, section, source.file, source.line(state.address, field.path)
            )
