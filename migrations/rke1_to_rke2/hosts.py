"""A machine of the new cluster, as the operator describes it."""

from typing import Literal

from msgspec import Struct


class NewHost(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    name: str
    address: str
    internal_address: str | None = None
    replaces: str | None = None
    """The name or address of the old node whose roles, labels and taints it takes."""
    role: tuple[Literal["controlplane", "etcd", "worker"], ...] = ()
    """For one that replaces none."""
