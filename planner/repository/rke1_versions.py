"""The versions in RKE1's files: cluster.yml, cluster.rkestate, and Rancher's Cluster object.

The state is full of private keys, so nothing else is taken from it.
"""

from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from compat.versions import maybe_version
from migrations.subjects import Address, Subject
from planner.repository.source_file import Source, subjects_of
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


def config_claims(source: Source | None) -> Iterator[VersionClaim]:
    if source is None or source.config is None:
        return
    config = source.config
    named, image = config["kubernetes_version"], config["system_images"]["kubernetes"]
    text = named.text
    if isinstance(named.value, float) and not source.derived:  # as written, or 1.20 would be 1.2
        node = source.node((*config.address.item, *named.path))
        text = source.text[node.start : node.end]
    for field, weight, written in (
        (image, Weight.PINNED, image_claim_text(image.text)),
        (named, Weight.CONFIGURED, text.removesuffix(".x")),
    ):
        if found := maybe_version(written):
            yield VersionClaim(found, weight, str(field), *source.place(config.address, field.path))


def managed_claims(manifests: Iterable[Source]) -> list[VersionClaim]:
    """Rancher's object for an RKE1 cluster. Of several, nothing says which one is meant."""
    found = [
        (source, subject)
        for source, subject in subjects_of(manifests, "Cluster")
        if subject["spec"]["rancherKubernetesEngineConfig"].value
    ]
    if len(found) != 1:
        return []
    source, cluster = found[0]
    fields = {
        Weight.CONFIGURED: cluster["spec"]["rancherKubernetesEngineConfig"]["kubernetesVersion"],
        Weight.RUNNING: cluster["status"]["version"]["gitVersion"],
    }
    return [
        VersionClaim(
            claimed, weight, str(field), source.file, source.line(cluster.address, field.path)
        )
        for weight, field in fields.items()
        if (claimed := maybe_version(field.text))
    ]
