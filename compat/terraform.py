"""What the Terraform providers for RKE and Rancher call things, and which RKE each embeds."""

from functools import cache
from pathlib import Path

from compat.decoding import Record, decode
from compat.hazards import Sources
from compat.versions import Version


class ProviderFacts(Record, frozen=True):
    sources: Sources
    embedded_rke: dict[str, Version]
    """By the version of the rke provider, oldest first."""
    renamed: dict[str, str]
    """By its path in the resource, each name that cluster.yml spells in another way."""
    not_for_rke: tuple[str, ...]
    repeated: tuple[str, ...]
    """The blocks that are a list in cluster.yml. Any other block stands at most once."""
    can_be_added: tuple[str, ...]
    """Patterns of the paths that both providers have, and that a patch may therefore add."""
    beta_resources: dict[str, str]
    """The types of the kubernetes provider that always use a beta API, each with that API."""

    def provider_for(self, rke: Version) -> str | None:
        return next((e for e, own in reversed(self.embedded_rke.items()) if own == rke), None)


@cache
def provider_facts() -> ProviderFacts:
    return decode(Path(__file__).parent / "data/terraform.yaml", ProviderFacts)
