from collections.abc import Iterator

from compat.versions import version
from migrations.documents.syntaxes import HCL_SUFFIXES
from migrations.rke1.config import RKE_SOURCE
from migrations.rule import Context, Fix, Problem
from migrations.rules.declare import config_rule
from migrations.subjects import Subject


@config_rule(
    "cri-dockerd",
    versions="below 1.21, and 1.24 and later",
    sources=[
        "https://github.com/rancher/rancher/issues/38160",
        f"{RKE_SOURCE}/cluster/validation.go",
        "https://github.com/rancher/terraform-provider-rke/blob/60bcf0f0c701/rke/schema_rke_cluster.go",
    ],
)
def cri_dockerd(_: Subject, context: Context) -> Iterator[Problem]:
    """enable_cri_dockerd does not fit the Kubernetes version.

    From 1.24 the kubelet reaches Docker only through cri-dockerd, which RKE turns on by itself
    unless the key says false. Terraform's providers pass false where it is not set. Below 1.21
    RKE refuses to turn it on.
    """
    field, rke = context.cluster["enable_cri_dockerd"], context.after.rke
    if field.value is False and context.reaches("1.24"):
        yield Problem(
            field,
            "blocker",
            f"{field} is false, which is its default in Terraform. From 1.24 it has to be true."
            if field.subject.address.file.endswith(HCL_SUFFIXES)
            else f"{field} is false. From 1.24 that leaves the kubelet without a container "
            "runtime, and RKE does not check it.",
            "Set it to true.",
            Fix("Turn cri-dockerd on", "restart", [field.draft().set(True)]),
            topic="off",
        )
    is_read = rke is None or rke >= version("1.3.0")
    if field.value is True and not context.reaches("1.21") and is_read:
        yield Problem(
            field,
            "blocker",
            f"{field} is true, which RKE refuses below 1.21, so it cannot be in effect yet.",
            "Remove it. RKE turns cri-dockerd on by itself at 1.24.",
            Fix(f"Remove {field}", "none", [field.draft().remove()]),
            topic="early",
        )
