"""The flags in `kubelet-arg` and its kin, read as RKE2 and K3s read them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from compat.grouping import grouped
from compat.versions import Packaged
from migrations.arguments import Argument, Successor, words_left
from migrations.packaged.config import NodeSetting, items_of
from migrations.subjects import Field
from migrations.wording import is_placeholder, shown_name

_COMPONENTS = (
    "kube-apiserver",
    "kube-controller-manager",
    "kube-scheduler",
    "kubelet",
    "kube-proxy",
)
KEYS = {f"{component}-arg": component for component in _COMPONENTS}
"""Each with its component. The catalog has the flags of these."""
_K3S_KEYS = KEYS | {"kube-controller-arg": "kube-controller-manager"}
ETCD_KEYS = {"etcd-arg": "etcd"}
_TAKES_NEXT_ITEM = re.compile(r"(?:--)?(?:config|config-dir|[\w-]*(?:secret|password|token))")
"""K3s takes the kubelet's config from two items. What follows the others must not be shown."""


class ListedArgument(Argument, frozen=True):
    """The items of one key that pass the same flag, each as `[--]name[[+-]=value]`.

    `field` is the key, since the index of an item changes when an earlier one is removed.
    """

    items: Sequence[Field] = ()
    beside: Sequence[Field] = ()
    """All the component's items on the nodes that get these, also those of other files."""

    @property
    def flag(self) -> str:
        return _flag_of(self.items[0])

    @property
    def values(self) -> list[Field]:
        return list(self.items)

    @property
    def texts(self) -> list[str]:
        return [_value_of(each) for each in self.items]

    @property
    def value(self) -> str:
        return self.texts[-1]

    @property
    def holder(self) -> Field:
        return self.field

    @property
    def section(self) -> str:
        return f"{self.component}-arg"

    @property
    def label(self) -> str:
        return f"{self.flag} in {self.field}"

    @property
    def is_for_windows(self) -> bool:
        return False

    @property
    def may_be_patched(self) -> bool:
        from migrations.secrecy import secrets_in

        return not any(secrets_in(each.text, 0, len(each.text)) for each in self.items)

    def removed(self) -> Field:
        return self._rewritten(lambda _: None)

    def renamed(self, flag: str) -> Field:
        def rewrite(item: Field) -> str:
            dashes, (_, sign, value) = "--" * item.text.startswith("--"), item.text.partition("=")
            return f"{dashes}{flag}{sign}{value}"

        return self._rewritten(rewrite)

    def without(self, is_unwanted: Callable[[str], bool]) -> Field:
        def rewrite(item: Field) -> str | None:
            name, sign, value = item.text.partition("=")
            rest = words_left(value, is_unwanted)
            return f"{name}{sign}{rest}" if rest or not value else None

        return self._rewritten(rewrite)

    def successor(self, flag: str) -> Successor:
        others = [each for each in self.beside if _flag_of(each) == flag]
        if not {_value_of(each) for each in others} <= set(self.texts):
            return "other"
        # Another key may reach only some of the nodes that this one does.
        return "same" if any(_flag_of(each) == flag for each in items_of(self.field)) else "unset"

    def _rewritten(self, rewrite: Callable[[Field], str | None]) -> Field:
        """An emptied key stays as `[]`: without it, an earlier file's value would take effect."""
        key = self.field.draft()
        for item in reversed(self.items):
            if (text := rewrite(item)) is not None:
                key.beside(item).set(text)
            elif item.path == key.path:
                key.set([])
            else:
                key.beside(item).remove()
        return key


def keys_of(distribution: Packaged) -> dict[str, str]:
    return _K3S_KEYS if distribution == "k3s" else KEYS


def listed_arguments(settings: Iterable[NodeSetting], keys: dict[str, str]) -> Iterator[Argument]:
    for each in settings:
        if component := keys.get(each.name):
            beside = [item for node in each.nodes for item in node.values(each.name)]
            pairs = ((_flag_of(item), item) for item in _flags_among(each.items))
            for items in grouped(pairs).values():
                yield ListedArgument(component, each.field, items, beside)


def _flags_among(items: Sequence[Field]) -> Iterator[Field]:
    for before, item in zip(["", *(each.text for each in items)], items, strict=False):
        is_value = "=" not in item.text and _TAKES_NEXT_ITEM.fullmatch(before)
        if item.value and not (is_value or item.text.startswith("ENC[")):
            yield item


def _flag_of(item: Field) -> str:
    if entries := item.entries():  # `- max-pods: 200` is a mapping, and no flag
        return shown_name(f"{entries[0].key}:")
    name = item.text.removeprefix("--").partition("=")[0]
    return name if is_placeholder(name) else shown_name(name.rstrip("+-").replace("_", "-"))


def _value_of(item: Field) -> str:
    _, sign, value = item.text.partition("=")
    return value if sign else "true"
