import re
from collections.abc import Iterator

from compat.terraform import provider_facts
from migrations.derived.traced import RKE_PROVIDER
from migrations.rule import Context, Fix, Problem, rule
from migrations.subjects import Subject

_ONLY_A_MINIMUM = re.compile(r"\s*>=?\s*v?[\d.]+\s*")


@rule(
    "rke-provider-version",
    kinds=[RKE_PROVIDER],
    distributions=["rke1"],
    versions="every step that needs another RKE",
    sources=["https://github.com/rancher/terraform-provider-rke/blob/60bcf0f0c701/go.mod"],
)
def provider_version(subject: Subject, context: Context) -> Iterator[Problem | Fix]:
    """Terraform's rke provider has the version that embeds the RKE of each step.

    The provider takes only the Kubernetes versions that its RKE knows. The constraint becomes one
    version, since with a range `init -upgrade` would install the newest provider that fits.
    """
    before, after = context.before.rke, context.after.rke
    wanted = provider_facts().provider_for(after) if after else None
    is_own = subject.address.file == context.cluster.subject.address.file
    if not (wanted and is_own) or before == after or context.stays:
        return
    fields = [each["version"] for each in subject["constraints"].draft().items()]
    if not fields:
        message = f"This step needs RKE {after}, and nothing sets the version of the rke provider."
        remedy = f'In required_providers, give rancher/rke the version "{wanted}".'
        yield Problem(subject.root, "blocker", message, remedy, topic=wanted)
        return
    # The first is the root module's. A module's minimum is met by any later version.
    for each in [
        fields[0],
        *(e for e in fields[1:] if e.text and not _ONLY_A_MINIMUM.fullmatch(e.text)),
    ]:
        each.set(wanted)
    if fields[0].operations:
        yield Fix(f"Set the rke provider to {wanted}, which embeds RKE {after}", "none", fields[:1])
