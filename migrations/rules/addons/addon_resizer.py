"""The nanny that resizes another container as the cluster grows."""

from collections.abc import Iterator

from compat.images import image_version
from compat.versions import Range, version
from migrations.kubernetes.accounts import ServiceAccount, rules_granting
from migrations.kubernetes.command_line import CommandLine, Flag, rollout
from migrations.kubernetes.pods import POD_KINDS, spec_around
from migrations.kubernetes.scopes import may_share_namespace
from migrations.rule import Context, Fix, Problem, at, installed, rule
from migrations.subjects import Field, Subject
from migrations.wording import is_placeholder, listed

_NAME = "addon-resizer"
_REPOSITORY = "https://github.com/kubernetes/autoscaler"
_DIRECTORY = "/etc/config"
_FILE = "NannyConfiguration"
_USES_APPS = Range(">=1.8.7 <2.0 || >=2.3")


@rule(
    "addon-resizer-config",
    kinds=POD_KINDS,
    among=installed(_NAME),
    due=at(),
    components=[_NAME],
    versions="addon-resizer 1.8.0 and 1.8.1",
    sources=["https://github.com/Azure/acs-engine/issues/2430", f"{_REPOSITORY}/pull/559"],
)
def addon_resizer_config(subject: Subject, context: Context) -> Iterator[Problem]:
    """addon-resizer is configured by flags alone, in a release that needs a file.

    1.8.1 panics without a NannyConfiguration, and 1.8.0 has no --cpu or --memory. For 1.8.1 the
    patch mounts an empty configuration, so that the flags still decide. 1.8.2 needs neither.
    """
    for deployed in context.deployed(_NAME):
        for container in deployed.containers_in(subject):
            line = CommandLine.of(container)
            if deployed.version == version("1.8.0") and (flags := line.named("cpu", "memory")):
                message = f"addon-resizer 1.8.0 has no {listed(flags, 'or')}, and exits."
                yield Problem(flags[0].at, "blocker", message, "Use 1.8.2 or later.", topic="flags")
            if deployed.version != version("1.8.1"):
                continue
            flag = line.last("config-dir")
            if not flag or _finds_no_file(container, flag, context):
                yield Problem(
                    container,
                    "blocker",
                    f"addon-resizer 1.8.1 panics unless --config-dir contains a {_FILE}.",
                    f"Mount a ConfigMap with a {_FILE} and name its directory in --config-dir, "
                    "or use 1.8.2 or later.",
                    None if flag else _configure(container, line, context),
                )


def _finds_no_file(container: Field, flag: Flag, context: Context) -> bool:
    if is_placeholder(flag.value):
        return False
    file = f"{flag.value.rstrip('/')}/{_FILE}"
    mounts = [each for each in container["volumeMounts"].items() if _holds(each, file)]
    for volume in spec_around(container)["volumes"].items():
        source = volume["configMap"]
        if [volume["name"].text] == [each["name"].text for each in mounts]:
            is_plain = not source["items"].value and not mounts[0]["subPath"].value
            maps = _config_maps(source["name"].text, container, context) if is_plain else []
            return bool(maps) and not any(each["data"][_FILE].exists for each in maps)
    return not mounts


def _holds(mount: Field, path: str) -> bool:
    return f"{path}/".startswith(mount["mountPath"].text.rstrip("/") + "/")


def _config_maps(name: str, container: Field, context: Context) -> list[Subject]:
    namespace = container.subject.namespace
    maps = context.named("ConfigMap", name)
    return [each for each in maps if may_share_namespace(each.namespace, namespace)]


def _configure(container: Field, line: CommandLine, context: Context) -> Fix | None:
    subject, own_name = container.subject, container["name"].text
    volume = f"{own_name}-config"
    name = volume if own_name.startswith(f"{subject.name}-") else f"{subject.name}-{volume}"
    draft = container.draft()
    volumes, mounts = spec_around(draft)["volumes"], draft["volumeMounts"]
    if (
        image_version(container["image"].text) != version("1.8.1")  # older ones refuse the flag
        or not (own_name and subject["metadata"]["name"].text)
        or is_placeholder(name)
        or len(volume) > 63
        or _config_maps(name, container, context)
        or any(each["name"].text == volume for each in volumes.items())
        or any(f"{each['mountPath'].text}/".startswith(f"{_DIRECTORY}/") for each in mounts.items())
        or any(_holds(each, _DIRECTORY) for each in mounts.items())
        or not line.add(draft, f"--config-dir={_DIRECTORY}")
    ):
        return None
    mounts.append({"name": volume, "mountPath": _DIRECTORY})
    volumes.append({"name": volume, "configMap": {"name": name}})
    config_map = {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": name}
        | ({"namespace": subject.namespace} if subject.namespace else {}),
        "data": {_FILE: f"apiVersion: nannyconfig/v1alpha1\nkind: {_FILE}\n"},
    }
    return rollout(f"Mount a {_FILE} and pass --config-dir", draft, creates=[config_map])


@rule(
    "addon-resizer-rbac",
    kinds=[*POD_KINDS, "Role", "ClusterRole"],
    among=installed(_NAME, also=["Role", "ClusterRole"]),
    due=at(),
    components=[_NAME],
    versions="addon-resizer 1.8.7",
    sources=[f"{_REPOSITORY}/blob/addon-resizer-1.8.7/addon-resizer/nanny/kubernetes_client.go"],
)
def addon_resizer_rbac(subject: Subject, context: Context) -> Iterator[Problem]:
    """addon-resizer lacks permission to change Deployments in the API group apps.

    From 1.8.7 it uses apps instead of extensions. Without that permission it runs but resizes
    nothing. The patch copies its role's rules for deployments from extensions to apps.
    """
    installs = [each for each in context.deployed(_NAME) if each.version in _USES_APPS]
    need = "From 1.8.7, addon-resizer changes Deployments through the API group apps"
    remedy = "Grant get and update on deployments in the API group apps."
    if installs and (old := _old_rules(subject)):
        containers = context.at(spot for each in installs for spot in each.containers)
        if any(subject in _roles_to_extend(each, context) for each in containers):
            draft = subject["rules"].draft()
            for entry in old:
                draft.append(entry.value | {"apiGroups": ["apps"], "resources": ["deployments"]})
            fix = Fix("Grant the same on deployments in apps", "none", [draft])
            message = f"{need}, and the {subject.kind} {subject.name} grants only extensions."
            yield Problem(old[0], "blocker", message, remedy, fix)
    # An install that is already on 1.8.7 may get the permission from a role kept elsewhere.
    for deployed in (each for each in installs if each.previous not in _USES_APPS):
        for container in deployed.containers_in(subject):
            if not _may_resize(container, context) and not _roles_to_extend(container, context):
                message = f"{need}, and no role in these files lets its service account do that."
                yield Problem(container, "blocker", message, remedy)


def _old_rules(role: Subject) -> list[Field]:
    return rules_granting(role, "extensions", "deployments", "get", "update", "patch")


def _allows(role: Subject, group: str, container: Field, *verbs: str) -> bool:
    flag = CommandLine.of(container).last("deployment")
    target = flag.value if flag and not is_placeholder(flag.value) else container.subject.name
    return any(
        not entry["resourceNames"].value or target in entry["resourceNames"].words()
        for entry in rules_granting(role, group, "deployments", *verbs)
    )


def _resizes(role: Subject, group: str, container: Field) -> bool:
    may_write = _allows(role, group, container, "update", "patch")
    return may_write and _allows(role, group, container, "get")


def _may_resize(container: Field, context: Context) -> bool:
    account = ServiceAccount(container, context, cluster_wide=False)
    return account.may(lambda role: _allows(role, "apps", container, "get")) and account.may(
        lambda role: _allows(role, "apps", container, "update", "patch")
    )


def _roles_to_extend(container: Field, context: Context) -> list[Subject]:
    if _may_resize(container, context):
        return []
    return [
        role
        for role in ServiceAccount(container, context, cluster_wide=False).own_roles()
        if _resizes(role, "extensions", container) and not _resizes(role, "apps", container)
    ]
