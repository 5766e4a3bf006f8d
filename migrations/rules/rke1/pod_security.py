from collections.abc import Iterator

from compat.versions import version
from migrations.rule import Context, Problem
from migrations.rules.declare import config_rule
from migrations.subjects import Subject


@config_rule(
    "pod-security-setting",
    versions="1.25 and later; below 1.23 for its successor",
    sources=[
        "https://github.com/rancher/rancher/issues/39995",
        "https://github.com/rancher/rke/blob/v1.5.14/cluster/validation.go",
    ],
)
def pod_security_setting(_: Subject, context: Context) -> Iterator[Problem]:
    """PodSecurityPolicy is switched on, and Kubernetes 1.25 does not have it.

    Switching it off lifts every restriction that the policies place on pods, so there is no patch:
    something has to take their place first.
    """
    policy = context.cluster["services.kube-api.pod_security_policy"]
    if policy.value is True and context.reaches("1.25"):
        yield Problem(
            policy,
            "blocker",
            f"{policy} is true, and 1.25 has no PodSecurityPolicy. RKE refuses the upgrade or, "
            "from v1.6.0, ignores the key and enforces nothing.",
            "While on 1.23 or 1.24: enforce Pod Security admission (namespace labels, or "
            "pod_security_configuration from RKE v1.4.4), set this key to false, run `rke up`, and "
            "delete the PodSecurityPolicy objects.",
        )
    level, rke = context.cluster["services.kube-api.pod_security_configuration"], context.after.rke
    if level.text and not context.reaches("1.23") and (rke is None or rke >= version("1.4.4")):
        yield Problem(
            level,
            "blocker",
            f"{level} is set, which RKE refuses below 1.23.",
            "Remove it until the cluster is on 1.23.",
        )
