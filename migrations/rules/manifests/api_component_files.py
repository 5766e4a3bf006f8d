"""Files that a component reads at its start. No cluster scan sees them."""

from collections.abc import Iterator

from migrations.field_paths import select
from migrations.kubernetes.conversion import CONFIG_FILE, Conversion, converted, removals
from migrations.rule import Context, Problem, rule
from migrations.rules.declare import rule_at
from migrations.subjects import CLUSTER_CONFIG, Subject

_SCHEDULER = "KubeSchedulerConfiguration"


@rule_at(
    "1.24",
    "audit-policy-api",
    kinds=["Policy", "ConfigMap", CLUSTER_CONFIG],
    sources=["https://github.com/rancher/rke2/issues/3813"],
)
def audit_policy_api(subject: Subject, context: Context) -> Iterator[Problem]:
    """The alpha and beta versions of the audit policy are removed.

    kube-apiserver exits when it cannot read its policy. The policy can be a file of its own, text
    in a ConfigMap, or part of cluster.yml.
    """
    root = subject.root
    if subject.kind == CLUSTER_CONFIG:
        root = context.cluster["services.kube-api.audit_log.configuration.policy"]
    yield from converted(root, context, "audit-policy-api", effect="restart")
    yield from _in_nested_text(subject, "Policy", context)


@rule(
    "scheduler-config-api",
    kinds=[_SCHEDULER, "ConfigMap"],
    due=removals,
    versions="1.19, 1.23, 1.28 and 1.29",
    sources=[
        "https://kubernetes.io/docs/reference/scheduling/config/",
        "https://github.com/kubernetes/kube-scheduler",
    ],
)
def scheduler_config_api(subject: Subject, context: Context) -> Iterator[Problem]:
    """The scheduler no longer reads this version of its configuration.

    Plugins were renamed, merged and removed between the versions, so a file that names plugins has
    to be converted by hand. A second scheduler follows the version of its own image instead.
    """
    yield from converted(
        subject.root, context, "scheduler-config-api", _scheduler, effect="restart"
    )
    yield from _in_nested_text(subject, _SCHEDULER, context)


def _scheduler(conversion: Conversion) -> None:
    root, old = conversion.root, conversion.old.rpartition("/")[2]
    by_hand = f"Rewrite it for {conversion.new} by hand."
    if "alpha" in old:
        conversion.refuse(
            root["apiVersion"], "The beta versions are laid out differently.", by_hand
        )
    elif old == "v1beta1":
        paths = ("profiles.*.plugins", "profiles.*.pluginConfig")
        for field in (found for path in paths for found in root.select(path) if found.value):
            conversion.refuse(field, f"What {field.key} can hold has changed.", by_hand)
    elif conversion.new.endswith("/v1"):
        for name in select(root, "profiles.*.plugins.?.enabled.*.name"):
            if name.text == "SelectorSpread":
                cause = "It enables SelectorSpread, which v1 does not have."
                conversion.refuse(name, cause, "PodTopologySpread does the same job.")
    for address in (root["healthzBindAddress"], root["metricsBindAddress"]):
        if address.value:
            cause = f"Later versions have no {address.key}."
            conversion.refuse(address, cause, "Remove it, and probe the secure port instead.")
        address.remove()
    if (lock := root["leaderElection"]["resourceLock"]).text not in ("", "leases"):
        conversion.refuse(
            lock,
            f"Its resourceLock is {lock.text}, and later schedulers take only leases.",
            "Switch to leases. With several replicas, go through a lock that holds both first.",
        )
    for nested in root.select("profiles.*.pluginConfig.*.args.apiVersion"):
        if nested.text == conversion.old:
            nested.set(conversion.new)
    if old in ("v1beta1", "v1beta2") and not conversion.new.endswith("/v1beta2"):
        conversion.remark(
            "note",
            root["apiVersion"],
            "From v1beta3 the default weights rise from 1 to 2 for InterPodAffinity and "
            "NodeAffinity, and to 3 for TaintToleration.",
            "Set the weights in the profile if you relied on that.",
        )


def _in_nested_text(subject: Subject, kind: str, context: Context) -> Iterator[Problem]:
    """A patch reaches into one string. In a ConfigMap under `addons`, the file is two deep."""
    if subject.kind == "ConfigMap" and subject.address.within:
        for field in subject["data"].entries():
            match = CONFIG_FILE.search(field.text)
            api = context.catalog.api(match[1], kind) if match else None
            if match and api and api.is_removed(context.minor):
                message = f"{field} holds {match[1]} {kind}, which is removed in {api.removed}."
                remedy = "Convert it by hand, or move the ConfigMap to a file in addons_include."
                yield Problem(field, "blocker", message, remedy)
