"""From a PodSecurityPolicy to the closest Pod Security level, and to who used the policy."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from msgspec import Struct

from migrations.drafts import text_of
from migrations.rule import Context
from migrations.subjects import Field, Subject

MAPPING = "https://kubernetes.io/docs/reference/access-authn-authz/psp-to-pod-security-standards/"

Level: TypeAlias = Literal["privileged", "baseline", "restricted"]
LEVELS: tuple[Level, ...] = ("privileged", "baseline", "restricted")

_BASELINE_CAPABILITIES = {
    *("AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD"),
    *("NET_BIND_SERVICE", "SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT"),
}
_RESTRICTED_VOLUMES = {
    *("configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "none"),
    *("persistentVolumeClaim", "projected", "secret"),
}
_ONLY_PRIVILEGED = (
    "privileged",
    "hostNetwork",
    "hostPID",
    "hostIPC",
    "hostPorts",
    "allowedUnsafeSysctls",
)
_NOT_IN_ANY_LEVEL = (
    *("readOnlyRootFilesystem", "allowedHostPaths", "allowedFlexVolumes", "allowedCSIDrivers"),
    *("forbiddenSysctls", "runtimeClass", "defaultAddCapabilities", "requiredDropCapabilities"),
)
_ANY_POLICY = "*"
_EVERYONE = ("system:authenticated", "system:serviceaccounts")


def closest_level(policy: Subject) -> tuple[Level, list[str]]:
    """The strictest level that admits what the policy admits, and why none stricter does.

    SELinux, seccomp and AppArmor are left out. Nearly every policy allows any of those, which would
    make them all privileged, while few pods set them.
    """
    spec = policy["spec"]
    capabilities = {*spec["allowedCapabilities"].words(), *spec["defaultAddCapabilities"].words()}
    volumes = set(spec["volumes"].words())
    allowed = [key for key in _ONLY_PRIVILEGED if spec[key].value]
    allowed += [f"the capability {name}" for name in sorted(capabilities - _BASELINE_CAPABILITIES)]
    allowed += ["hostPath volumes"] if volumes & {"*", "hostPath"} else []
    allowed += (
        ["an unmasked /proc"] if set(spec["allowedProcMountTypes"].words()) - {"Default"} else []
    )
    if allowed:
        return "privileged", allowed
    allowed += [] if _forbids_root(spec["runAsUser"]) else ["root"]
    allowed += [] if spec["allowPrivilegeEscalation"].value is False else ["privilege escalation"]
    drops_all = "ALL" in spec["requiredDropCapabilities"].words()
    allowed += [] if drops_all and capabilities <= {"NET_BIND_SERVICE"} else ["capabilities"]
    allowed += [f"{name} volumes" for name in sorted(volumes - _RESTRICTED_VOLUMES)]
    return ("baseline" if allowed else "restricted"), allowed


def still_forbidden(policy: Subject) -> list[str]:
    """The restrictions that are lost when the level privileged replaces the policy."""
    spec = policy["spec"]
    is_forbidden = {
        "privileged containers": not spec["privileged"].value,
        "root": _forbids_root(spec["runAsUser"]),
        "hostPath volumes": not {"*", "hostPath"} & {*spec["volumes"].words()},
        **{key: not spec[key].value for key in ("hostNetwork", "hostPID", "hostIPC")},
        "other capabilities": "*" not in spec["allowedCapabilities"].words(),
    }
    return [name for name, holds in is_forbidden.items() if holds]


def _forbids_root(user: Field) -> bool:
    lowest = [bound.value for bound in user.select("ranges.*.min")]
    in_ranges = user["rule"].text == "MustRunAs" and bool(lowest) and all(lowest)
    return in_ranges or user["rule"].text == "MustRunAsNonRoot"


def beyond_pod_security(policy: Subject) -> list[str]:
    """What the policy checks or fills in, and no level does."""
    spec = policy["spec"]
    found = [key for key in _NOT_IN_ANY_LEVEL if spec[key].value]
    found += ["defaultAllowPrivilegeEscalation"] * spec["defaultAllowPrivilegeEscalation"].exists
    for key in ("runAsUser", "runAsGroup", "fsGroup", "supplementalGroups", "seLinux"):
        found += [key] if spec[key]["rule"].text in ("MustRunAs", "MayRunAs") else []
    for annotation in policy["metadata"]["annotations"].entries():
        if annotation.key.endswith("/defaultProfileName"):
            found.append(f"the default {annotation.key.partition('.')[0]} profile")
    return found


class PolicyUsers(Struct):
    namespaces: set[str] = set()
    everywhere: bool = False
    in_unknown_namespace: bool = False
    """The policy is also bound to users, or in a namespace that the manifest does not name."""


def users_of(context: Context, policy: str) -> PolicyUsers:
    by_policy = context.once(_users_by_policy)
    own, of_all = (by_policy.get(name, PolicyUsers()) for name in (policy, _ANY_POLICY))
    return PolicyUsers(
        own.namespaces | of_all.namespaces,
        own.everywhere or of_all.everywhere,
        own.in_unknown_namespace or of_all.in_unknown_namespace,
    )


def _users_by_policy(context: Context) -> dict[str, PolicyUsers]:
    by_policy: dict[str, PolicyUsers] = {}
    for binding, policy in _grants(context):
        users = by_policy.setdefault(policy, PolicyUsers())
        for who in binding["subjects"].items():
            kind, name = who["kind"].text, who["name"].text
            namespace = binding.namespace if binding.kind == "RoleBinding" else None
            if binding.kind == "RoleBinding":
                pass  # it counts only in its own namespace, whoever it names
            elif kind == "ServiceAccount":
                namespace = who["namespace"].text
            elif name.startswith(("system:serviceaccounts:", "system:serviceaccount:")):
                namespace = name.split(":")[2]
            elif name in _EVERYONE:
                users.everywhere = True
                continue
            if namespace:
                users.namespaces.add(namespace)
            else:
                users.in_unknown_namespace = True
    return by_policy


def _grants(context: Context) -> Iterator[tuple[Subject, str]]:
    """Each binding, with each policy that its role may use."""
    usable: dict[tuple[str, str | None, str], set[str]] = {}
    roles = context.of_kind("Role", "ClusterRole")
    for role in [each for each in roles if each.may_mention(["podsecuritypolicies", "*"])]:
        key = (role.kind, role.namespace if role.kind == "Role" else None, role.name)
        for rule in filter(_lets_use, role["rules"].items()):
            usable.setdefault(key, set()).update(rule["resourceNames"].words() or [_ANY_POLICY])
    for binding in context.of_kind("RoleBinding", "ClusterRoleBinding") if usable else ():
        reference = binding.value.get("roleRef")  # as a value, since there can be thousands
        if isinstance(reference, dict):
            kind, name = text_of(reference.get("kind")), text_of(reference.get("name"))
            key = (kind, binding.namespace if kind == "Role" else None, name)
            for policy in usable.get(key, ()):
                yield binding, policy


def _lets_use(rule: Field) -> bool:
    return (
        rule["verbs"].has_any("use", "*")
        and rule["resources"].has_any("podsecuritypolicies", "*")
        and rule["apiGroups"].has_any("policy", "extensions", "*")
    )
