"""What the roles in the files let a pod do."""

from collections.abc import Callable, Iterator

from migrations.kubernetes.pods import spec_around
from migrations.kubernetes.scopes import may_share_namespace
from migrations.rule import Context
from migrations.subjects import Field, Subject


def rules_granting(role: Subject, group: str, resource: str, *verbs: str) -> list[Field]:
    """The role's rules that allow any of the verbs."""
    subresource = resource.partition("/")[2]
    resources = {resource, "*", *([f"*/{subresource}"] if subresource else [])}
    if not role.may_mention(resources):
        return []
    return [
        entry
        for entry in role["rules"].items()
        if entry["resources"].has_any(*resources)
        and entry["apiGroups"].has_any(group, "*")
        and entry["verbs"].has_any(*verbs, "*")
    ]


class ServiceAccount:
    """The service account that a container runs as."""

    def __init__(self, container: Field, context: Context, *, cluster_wide: bool) -> None:
        spec = spec_around(container)
        self.name = spec["serviceAccountName"].text or spec["serviceAccount"].text or "default"
        self.namespace, self.context = container.subject.namespace, context
        self.binding_kinds = ["ClusterRoleBinding", *([] if cluster_wide else ["RoleBinding"])]

    def may(self, allows: Callable[[Subject], object]) -> bool:
        """Whether a bound role allows it, in each copy of that role that the files hold."""
        for binding in self._bindings():
            copies = self._roles(binding)
            if binding["roleRef"]["name"].text == "cluster-admin":
                return True
            if copies and all(map(allows, copies)):
                return True
        return False

    def own_roles(self) -> list[Subject]:
        """The roles to which a rule can be added without giving it to anybody else."""
        everyone = self.context.of_kind("ClusterRoleBinding", "RoleBinding")
        shared = [
            role
            for binding in everyone
            if not all(map(self._is, binding["subjects"].items()))
            for role in self._roles(binding)
        ]
        return [
            role
            for binding in self._bindings()
            for role in self._roles(binding)
            if role not in shared and not _takes_part_in_aggregation(role)
        ]

    def _bindings(self) -> Iterator[Subject]:
        for binding in self.context.of_kind(*self.binding_kinds):
            is_here = may_share_namespace(binding.namespace, self.namespace)
            if (is_here or binding.kind == "ClusterRoleBinding") and any(
                self._is(each) or self._is_in(each) for each in binding["subjects"].items()
            ):
                yield binding

    def _roles(self, binding: Subject) -> list[Subject]:
        kind, name = binding["roleRef"]["kind"].text, binding["roleRef"]["name"].text
        return [
            role
            for role in self.context.named(kind, name)
            if kind == "ClusterRole" or may_share_namespace(role.namespace, binding.namespace)
        ]

    def _is(self, subject: Field) -> bool:
        kind, name = subject["kind"].text, subject["name"].text
        if kind == "User":
            return name == f"system:serviceaccount:{self.namespace}:{self.name}"
        is_here = may_share_namespace(subject["namespace"].text, self.namespace)
        return (kind, name) == ("ServiceAccount", self.name) and is_here

    def _is_in(self, subject: Field) -> bool:
        groups = ("authenticated", "serviceaccounts", f"serviceaccounts:{self.namespace}")
        names = [f"system:{group}" for group in groups]
        return subject["kind"].text == "Group" and subject["name"].text in names


def _takes_part_in_aggregation(role: Subject) -> bool:
    labels = role["metadata"]["labels"].entries()
    return role["aggregationRule"].exists or any("aggregate-to" in each.key for each in labels)
