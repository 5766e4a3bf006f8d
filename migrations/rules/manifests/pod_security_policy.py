from collections.abc import Iterator

from migrations.kubernetes.conversion import GUIDE
from migrations.kubernetes.pod_security import (
    LEVELS,
    MAPPING,
    PolicyUsers,
    beyond_pod_security,
    closest_level,
    still_forbidden,
    users_of,
)
from migrations.rule import Context, Fix, Problem
from migrations.rules.declare import rule_at
from migrations.subjects import Subject
from migrations.wording import listed

_LABEL = "pod-security.kubernetes.io"


def _is_removed(policy: Subject, context: Context) -> bool:
    return context.reaches("1.25") and bool(context.catalog.api(policy.api_version, policy.kind))


def _levels(context: Context) -> dict[str | None, dict[str, set[str]]]:
    """By namespace, and under None for all: the policies that it can use, with their levels."""
    by_name: dict[str, set[str]] = {}
    for policy in context.of_kind("PodSecurityPolicy"):
        if _is_removed(policy, context):
            by_name.setdefault(policy.name, set()).add(closest_level(policy)[0])
    usable: dict[str | None, dict[str, set[str]]] = {}
    for name, levels in by_name.items():
        users = users_of(context, name)
        for namespace in [None] if users.everywhere else users.namespaces:
            usable.setdefault(namespace, {})[name] = levels
    return usable


@rule_at("1.25", "pod-security-policy", kinds=["PodSecurityPolicy"], sources=[GUIDE, MAPPING])
def pod_security_policy(subject: Subject, context: Context) -> Iterator[Problem]:
    """PodSecurityPolicy is removed, and has no successor object.

    Pod Security admission enforces one of three levels for a namespace. It never changes a pod, so
    what a policy filled in has to be written into the workloads. The policy is never deleted for
    you, since it may be all that enforces anything.
    """
    if not _is_removed(subject, context):
        return
    level, allowed = closest_level(subject)
    users = users_of(context, subject.name)
    message = f"{subject.api_version} PodSecurityPolicy is removed in 1.25. "
    message += f"This one is closest to the Pod Security level {level}"
    message += f", since it allows {listed(allowed, most=4)}. " if allowed else ". "
    message += _used_by(users)
    if beyond := beyond_pod_security(subject):
        message += f" Pod Security cannot check or default its {listed(beyond)}."
    remedy = "Delete the policy from the cluster and from this file."
    if level == "privileged" and (limits := still_forbidden(subject)):
        remedy = (
            f"That level checks nothing, and this policy forbids {listed(limits)}. To keep those "
            "limits, use a policy engine, or move the pods that need more to a namespace of their "
            f"own and enforce baseline on the rest. Then {remedy.lower()}"
        )
    elif level != "privileged":
        checks = "SELinux, seccomp and AppArmor settings, which this comparison leaves out"
        remedy = (
            f"While on 1.23 or 1.24, label its namespaces {_LABEL}/warn={level} and see what is "
            f"reported: the level also checks {checks}. Then set {_LABEL}/enforce={level}, and "
            "delete the policy from the cluster and from this file."
        )
    if beyond:
        remedy = f"Write those settings into the workloads, or into a policy engine. {remedy}"
    yield Problem(subject["apiVersion"], "blocker", message, remedy)


def _used_by(users: PolicyUsers) -> str:
    if users.everywhere:
        return "Every namespace can use it."
    places = [listed(sorted(users.namespaces))] if users.namespaces else []
    if users.in_unknown_namespace:
        places.append("namespaces that its bindings do not name")
    return (
        f"It is used in {' and in '.join(places)}."
        if places
        else "No binding in these files grants it."
    )


@rule_at("1.25", "pod-security-labels", kinds=["Namespace"], sources=[MAPPING])
def pod_security_labels(subject: Subject, context: Context) -> Iterator[Problem]:
    """A namespace that used a PodSecurityPolicy has no Pod Security level.

    The patch labels it, in warn and audit mode, with the loosest level among the policies that it
    could use. That refuses no pod, and shows which ones enforcing the level would refuse.
    """
    labels = subject["metadata"]["labels"]
    if subject.api_version != "v1" or any(e.key.startswith(f"{_LABEL}/") for e in labels.entries()):
        return
    by_namespace = context.once(_levels)
    if not (usable := by_namespace.get(None, {}) | by_namespace.get(subject.name, {})):
        return
    level = min(set().union(*usable.values()), key=LEVELS.index)
    draft = labels.draft()
    for mode in ("warn", "audit"):
        draft[f"{_LABEL}/{mode}"].set(level)
    names = listed(sorted(usable), most=4)
    yield Problem(
        labels,
        "warning",
        f"This namespace could use the PodSecurityPolicy {names}, and from 1.25 nothing checks its "
        f"pods. The closest Pod Security level is {level}.",
        f"Label it for warn and audit, and once no violations are reported, set {_LABEL}/enforce.",
        Fix(f"Warn and audit at the level {level}", "none", [draft], "1.23"),
    )
