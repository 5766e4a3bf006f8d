"""Auditing, admission and authentication, for which RKE1 writes the files itself."""

from compat.versions import version
from migrations.documents.values import Json
from migrations.rke1_to_rke2.account import KeyOutcome
from migrations.rke1_to_rke2.blueprint import AUDIT_LOG, Blueprint
from migrations.rke1_to_rke2.components import path_on_host
from migrations.subjects import Field

_SERVER = "kube-apiserver"
_POLICY = {"apiVersion": "audit.k8s.io/v1", "kind": "Policy"}
_LOG_FLAGS = {
    "max_age": "maxage",
    "max_backup": "maxbackup",
    "max_size": "maxsize",
    "path": "path",
    "format": "format",
}
_RATE_LIMIT = {"apiVersion": "eventratelimit.admission.k8s.io/v1alpha1", "kind": "Configuration"}
_ADMISSION_KEY = "pod-security-admission-config-file"


def translate_api_server(new: Blueprint) -> None:
    _audit(new)
    _admission(new)
    _plugins(new)
    _authentication(new)


def _audit(new: Blueprint) -> None:
    """RKE1 audits unless it is told not to, and RKE2 only when it is told to."""
    section, flags = new.config["services.kube-api.audit_log"], new.flags[_SERVER]
    configured = new.config["services.kube-api.audit_log.configuration"]
    enabled, policy = section["enabled"], configured["policy"]
    if has_own := _own_file(new, "audit-policy-file", "audit-policy-file"):
        new.account.enter(policy, "obsolete", "The flag audit-policy-file overrides it.")
    if isinstance(section.value, dict) and enabled.value is not True:
        if enabled.value is None and configured.value:
            why = "It lacks `enabled: true`, so RKE1 has not been auditing."
            new.account.leave(section, why, "To audit, add that and run this again.")
        new.account.enter(section, "default", "RKE2 does not audit unless it is told to.")
    else:
        if not has_own:
            rules = {"rules": [{"level": "Metadata"}]}
            body = _POLICY | (policy.value if policy.entries() else rules)
            new.set("audit-policy-file", new.file("audit-policy.yaml", body), enabled)
            new.account.translated(policy, "files/audit-policy.yaml")
        new.account.translated(enabled, "config.yaml: audit-policy-file")
        for key, flag in _LOG_FLAGS.items():
            if (field := new.config[f"services.kube-api.audit_log.configuration.{key}"]).value:
                new.flag(_SERVER, f"audit-log-{flag}", field.text, field)
    if "audit-log-path" in flags:  # RKE2 mounts the log's directory under its own name
        flags["audit-log-path"] = [path_on_host(new, flags["audit-log-path"][-1])]
    elif "audit-policy-file" in new.settings:
        new.account.remark(
            section,
            "note",
            f"Auditing is kept on, and RKE2 writes the log to {AUDIT_LOG}.",
            "If you collect logs from /var/log/kube-audit, use the new path.",
        )


def _own_file(new: Blueprint, flag: str, key: str) -> bool:
    """Turn a flag that names the user's own file into the key that RKE2 wants for it."""
    if flag not in new.flags[_SERVER] or not new.takes(key):
        return flag in new.flags[_SERVER]
    new.settings[key] = path_on_host(new, new.flags[_SERVER].pop(flag)[-1])
    for argument in new.config.arguments():
        if argument.flag == flag:
            new.account.entries[argument.field.path] = KeyOutcome(
                "translated", f"config.yaml: {key}."
            )
    return True


def _admission(new: Blueprint) -> None:
    """RKE2 has one file for all plugins, and reads Pod Security's settings from it too."""
    own, limit, level = (
        new.config[f"services.kube-api.{key}"]
        for key in ("admission_configuration", "event_rate_limit", "pod_security_configuration")
    )
    if _own_file(new, "admission-control-config-file", _ADMISSION_KEY):
        for field in (own, limit["configuration"], level):
            new.account.enter(field, "obsolete", "admission-control-config-file overrides it.")
        return
    plugins = {
        plugin["name"].text: new.placeholders.hidden(plugin.value, "admission", new.origin(own))
        for plugin in own["plugins"].items()
    }
    origins = [own] if plugins else []
    for named in (each for each in own.select("plugins.*.path") if each.text):
        message = f"{named} names a file on the old nodes, which was not checked or copied."
        remedy = "Write its contents into files/admission.yaml, as that plugin's configuration."
        new.account.remark(named, "blocker", message, remedy)

    def configure(name: str, body: Json, origin: Field) -> None:
        plugins[name] = {"name": name, "configuration": body}
        origins.append(origin)

    if limit["enabled"].value is not True:
        new.account.enter(limit, "default", "It is off, as in RKE2.")
    elif limit["configuration"].entries():
        configure("EventRateLimit", _RATE_LIMIT | limit["configuration"].value, limit)
    elif "EventRateLimit" not in plugins:
        usual = {"limits": [{"type": "Server", "qps": 5000, "burst": 20000}]}
        configure("EventRateLimit", _RATE_LIMIT | usual, limit)
    if "PodSecurity" in plugins:
        new.account.enter(level, "obsolete", "admission_configuration overrides it.")
    elif level.text == "restricted":
        configure("PodSecurity", _restricted(new), level)
    elif level.text == "privileged":
        new.account.enter(level, "default", "RKE2 starts with the same level.")
    if not plugins:
        return
    body = {"apiVersion": "apiserver.config.k8s.io/v1", "kind": "AdmissionConfiguration"}
    path = new.file("admission.yaml", body | {"plugins": list(plugins.values())})
    for origin in origins:
        new.account.translated(origin, "files/admission.yaml")
    if new.takes(_ADMISSION_KEY):
        new.settings[_ADMISSION_KEY] = path
    else:
        new.flags[_SERVER]["admission-control-config-file"] = [path]


def _restricted(new: Blueprint) -> Json:
    """RKE1 exempts the namespaces of what it deploys. These are RKE2's."""
    api = "v1" if new.release.line >= version("1.25") else "v1beta1"
    modes = ("enforce", "audit", "warn")
    operator = ["tigera-operator"] if "rke2-calico" in new.charts else []
    agents = new.mapping.provisioning.namespaces if new.rancher_cluster else ()
    return {
        "apiVersion": f"pod-security.admission.config.k8s.io/{api}",
        "kind": "PodSecurityConfiguration",
        "defaults": {
            key: value
            for mode in modes
            for key, value in ((mode, "restricted"), (f"{mode}-version", "latest"))
        },
        "exemptions": {"namespaces": ["kube-system", *operator, *agents]},
    }


def _plugins(new: Blueprint) -> None:
    switches = {
        "AlwaysPullImages": new.config["services.kube-api.always_pull_images"],
        "EventRateLimit": new.config["services.kube-api.event_rate_limit.enabled"],
    }
    added = [name for name, field in switches.items() if field.value is True]
    for name in added:
        where = f"config.yaml: {_SERVER}-arg enable-admission-plugins"
        new.account.translated(switches[name], where)
    flags = new.flags[_SERVER]
    own, off = (
        [word for text in flags.get(f"{verb}-admission-plugins", ()) for word in text.split(",")]
        for verb in ("enable", "disable")
    )
    if own or added:  # the flag replaces RKE2's own, which has NodeRestriction
        names = dict.fromkeys(["NodeRestriction", *own, *added])
        flags["enable-admission-plugins"] = [",".join(name for name in names if name not in off)]


def _authentication(new: Blueprint) -> None:
    strategy, webhook = (new.config[f"authentication.{key}"] for key in ("strategy", "webhook"))
    text, timeout = (new.config[f"{webhook}.{key}"] for key in ("config_file", "cache_timeout"))
    if "webhook" not in strategy.text:
        new.account.enter(strategy, "default", "RKE2 takes client certificates too.")
        new.account.enter(webhook, "obsolete", "authentication.strategy does not name a webhook.")
    elif not text.text:
        why = "It names a webhook that this file does not configure."
        new.account.leave(strategy, why, "Set authentication-token-webhook-config-file by hand.")
    else:
        # It is a kubeconfig, which may well hold a client's key.
        path = new.file("authn-webhook.yaml", new.secret("authn webhook kubeconfig", text))
        new.account.translated(text, "files/authn-webhook.yaml")
        new.flag(_SERVER, "authentication-token-webhook-config-file", path, strategy)
        if timeout.text:
            new.flag(_SERVER, "authentication-token-webhook-cache-ttl", timeout.text, timeout)
