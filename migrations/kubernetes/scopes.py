_WITHOUT_NAMESPACE = (
    *("APIService", "CSIDriver", "ClusterRole", "ClusterRoleBinding", "CustomResourceDefinition"),
    *("FlowSchema", "IngressClass", "MutatingWebhookConfiguration", "Namespace", "Node"),
    *("PersistentVolume", "PodSecurityPolicy", "PriorityClass", "PriorityLevelConfiguration"),
    *("RuntimeClass", "StorageClass", "ValidatingWebhookConfiguration"),
    *("CertificateSigningRequest", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"),
)
"""The built-in cluster-scoped kinds that people keep in files."""


def has_namespace(kind: str) -> bool:
    return kind not in _WITHOUT_NAMESPACE


def may_share_namespace(one: str | None, other: str | None) -> bool:
    """An object that names no namespace gets one when it is applied."""
    return not one or not other or one == other
