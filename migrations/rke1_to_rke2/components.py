"""The flags, mounts and environment of etcd and the Kubernetes components."""

import re
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from compat.components import OptionKind
from migrations.arguments import Argument
from migrations.rke1.config import COMPONENTS
from migrations.rke1_to_rke2.blueprint import Blueprint
from migrations.rke1_to_rke2.etcd_flags import (
    finish_compaction,
    flag_of_variable,
    translate_etcd_flag,
)
from migrations.subjects import Field
from migrations.wording import closest, is_placeholder, listed

_SERVICES = {**COMPONENTS, "etcd": "etcd"}
_LISTS: dict[str, OptionKind] = {
    "feature-gates": "gate",
    "enable-admission-plugins": "plugin",
    "disable-admission-plugins": "plugin",
}
_RKE1_WRITES = re.compile(
    r"/etc/kubernetes/(audit-policy\.yaml|admission\.yaml|kube-api-authn-webhook\.yaml|ssl/?$"
    r"|ssl/(encryption\.yaml|kubecfg-|kube-(admin|apiserver|ca|controller-manager|etcd|kubelet"
    r"|node|proxy|scheduler|service-account-token)\b))"
)
"""People keep files of their own beside these, since RKE1 mounts the directory."""
_CA_DIRECTORIES = (
    *("/etc/ca-certificates", "/etc/pki/tls/certs", "/etc/ssl/certs"),
    *("/usr/local/share/ca-certificates", "/usr/share/ca-certificates"),
)


def translate_flags(new: Blueprint) -> None:
    for service, component in _SERVICES.items():
        for key in ("extra_args_array", "extra_args"):
            for field in new.config[f"services.{service}.{key}"].entries():
                _flag(new, Argument(component, field))
    for field in new.config["services.etcd.extra_env"].items():
        variable, _, text = field.text.partition("=")
        if (name := flag_of_variable(variable)) and not _is_reserved(new, "etcd", name, field):
            translate_etcd_flag(new, name, [text], field)
    finish_compaction(new)


def _is_reserved(new: Blueprint, component: str, name: str, field: Field) -> bool:
    for reason in new.mapping.reserved_flags:
        if any(fnmatchcase(f"{component} {name}", pattern) for pattern in reason.names):
            if reason.remedy:
                new.account.leave(field, reason.why, reason.remedy, reason.severity)
            new.account.enter(field, "obsolete", reason.why)
            return True
    return False


def _flag(new: Blueprint, argument: Argument) -> None:
    component, name, field = argument.component, argument.flag, argument.field
    texts, account = [value.text for value in argument.values], new.account
    if _is_reserved(new, component, name, field):
        return
    if any(isinstance(value.value, dict | list) for value in argument.values):
        account.leave(field, "Its value is not text.", f"Write it into {component}-arg by hand.")
    elif component == "etcd":
        translate_etcd_flag(new, name, texts, field)
    elif not _is_known(new, component, "flag", name):
        likely = closest(name, new.config.catalog.option_names(component, "flag"), cutoff=0.85)
        hint = f"Did you mean {likely}? " if likely and likely != name else ""
        account.leave(
            field,
            f"{component} {new.release.line} is not known to have this flag, and exits on an "
            "unknown flag.",
            f"{hint}If `{component} --help` has it, add it to {component}-arg.",
        )
    elif any(map(_RKE1_WRITES.search, texts)):
        why = "It names a file that RKE1 writes, which an RKE2 node does not have."
        account.leave(field, why, f"If you need your own file, add the flag to {component}-arg.")
    elif key := new.mapping.flag_settings.get(f"{component} {name}"):
        new.set(key, {"true": True, "false": False}.get(texts[-1], texts[-1]), field)
    elif name in new.flags[component]:
        account.enter(field, "obsolete", "extra_args_array has the same flag.")
    else:
        _carry(new, argument, texts)


def _carry(new: Blueprint, argument: Argument, texts: list[str]) -> None:
    component, name, field = argument.component, argument.flag, argument.field
    if kind := _LISTS.get(name):
        texts = _known_names(new, argument, kind, texts)
    hide, origin = new.placeholders.hidden, new.origin(field.parent)
    if texts:
        new.flags[component][name] = [hide(text, component, origin, name) for text in texts]
        new.account.translated(field, f"config.yaml: {component}-arg {name}")
    if name.endswith(("file", "config")) and any(text.startswith("/") for text in texts):
        new.account.remark(
            field,
            "blocker",
            f"{field} names a file on the old nodes, which was not checked or copied.",
            f"Check that the file works on {new.release.line}. Copy it to each new node that runs "
            f"{component}, at the same path as on the old hosts.",
        )


def _known_names(
    new: Blueprint, argument: Argument, kind: OptionKind, texts: list[str]
) -> list[str]:
    words = [word.strip() for text in texts for word in text.split(",") if word.strip()]
    names = {word: word.partition("=")[0].strip() for word in words}
    known = [word for word in words if _is_known(new, argument.component, kind, names[word])]
    if others := [names[word] for word in words if word not in known]:
        new.account.leave(
            argument.field,
            f"This applies only to {listed(others)}, which {argument.component} {new.release.line} "
            "is not known to have. It exits on an unknown name.",
            f"If `{argument.component} --help` has it, add it to {argument.component}-arg.",
        )
    return [",".join(known)] if known else []


def _is_known(new: Blueprint, component: str, kind: OptionKind, name: str) -> bool:
    option, minor = new.config.catalog.option(component, kind, name), new.release.line
    if option is None:
        return is_placeholder(name)
    return (option.since or minor) <= minor and not (option.removed and option.removed <= minor)


def path_on_host(new: Blueprint, path: str) -> str:
    """The host path behind a path in RKE1's kube-apiserver container."""
    for bind in new.config["services.kube-api.extra_binds"].words():
        host, _, rest = bind.partition(":")
        inner = rest.partition(":")[0]
        if inner and PurePosixPath(path).is_relative_to(inner):
            return str(host / PurePosixPath(path).relative_to(inner))
    return path


def translate_containers(new: Blueprint) -> None:
    """Runs after the flags, since RKE2 mounts the files that they name."""
    for service, component in _SERVICES.items():
        for bind in new.config[f"services.{service}.extra_binds"].items():
            _bind(new, component, bind)
        variables = new.config[f"services.{service}.extra_env"]
        left = [each for each in variables.items() if not new.account.has(each)]
        if component != "kubelet" and left:
            pairs = [each.text.partition("=") for each in left]
            hide, origin = new.placeholders.hidden, new.origin(variables)
            hidden = [name + is_ + hide(text, component, origin, name) for name, is_, text in pairs]
            for each in left if len(left) < len(variables.items()) else [variables]:
                new.set(f"{component}-extra-env", hidden, each)


def _bind(new: Blueprint, component: str, bind: Field) -> None:
    host, _, rest = bind.text.partition(":")
    inner, _, mode = rest.partition(":")
    options = set(mode.split(",")) - {"", "rw", "z", "Z"}
    is_in_place = PurePosixPath(host) == PurePosixPath(inner)
    if component == "kubelet" and is_in_place:
        new.account.enter(bind, "obsolete", "RKE2's kubelet runs on the host, and sees its paths.")
    elif component == "kubelet":
        why = "RKE2's kubelet runs on the host, so it sees only the host path."
        new.account.leave(bind, why, "If the container path is needed, link it to the host path.")
    elif not (host.startswith("/") and inner.startswith("/")) or options - {"ro"}:
        why = "RKE2 mounts only host paths, and ro is the only option."
        new.account.leave(bind, why, f"Add the mount to {component}-extra-mount in that form.")
    elif PurePosixPath(host) in _mounted(new, component) and is_in_place:
        new.account.enter(bind, "default", "RKE2 mounts it by itself.")
    else:
        key = f"{component}-extra-mount"
        new.settings.setdefault(key, []).append(":".join([host, inner, *options]))
        new.account.translated(bind, f"config.yaml: {key}")


def _mounted(new: Blueprint, component: str) -> set[PurePosixPath]:
    """A second mount in the same place would make the pod invalid."""
    has_authorities = component in ("kube-apiserver", "kube-controller-manager")
    found = set(map(PurePosixPath, _CA_DIRECTORIES if has_authorities else ()))
    for name, values in new.flags[component].items():
        if name == "audit-log-path":
            found.add(PurePosixPath(values[-1]).parent)
        elif name.endswith(("file", "config")):
            found.add(PurePosixPath(values[-1]))
    if component == "kube-apiserver":
        keys = ("audit-policy-file", "pod-security-admission-config-file")
        found |= {PurePosixPath(new.settings[key]) for key in keys if key in new.settings}
    return found
