"""What is different about the translation when Rancher provisions the new cluster."""

import re
from functools import partial

from compat.records import replace
from migrations.rke1_to_rke2.account import KeyOutcome
from migrations.rke1_to_rke2.blueprint import Blueprint
from migrations.rke1_to_rke2.provisioned import AUDIT_FILE, AUDIT_KEY, SECRETS_FILE, place_of
from migrations.rke1_to_rke2.registration import OPTIONS
from migrations.subjects import Field

_CONCURRENCY = {
    "controlPlane": ("max_unavailable_controlplane", "1"),
    "worker": ("max_unavailable_worker", "10%"),
}
_DRAIN = {
    "force": ("force", False),
    "ignoreDaemonSets": ("ignore_daemonsets", True),
    "deleteEmptyDirData": ("delete_local_data", False),
    "gracePeriod": ("grace_period", -1),
    "timeout": ("timeout", 120),
}
"""With RKE1's key and default. Rancher's default gives a pod no time to stop."""
_PLACES = {
    r"Use node-label, .* config\.yaml": "Pass it as an option of that node's registration command",
    r"manifests/([\w-]+)-config\.yaml|HelmChartConfig ([\w-]+)": r"chartValues.\1\2",
    r"a HelmChartConfig": "chartValues",
    r"(Add chart values .*) manifests/": r"\1 chartValues",
    r"manifests/([\w-]+\.yaml)?": "additionalManifest",
    rf"files/{AUDIT_FILE}": f"machineSelectorConfig: {AUDIT_KEY}",
    r"files/([\w-]+\.yaml)": rf"\1 in {SECRETS_FILE}",
    r"registries\.yaml, under configs\.HOST\.tls": "registries, under configs.HOST",
    r"registries\.yaml": "registries",
    r"config\.yaml(?!\.d)": "the Cluster object",
}
"""The translation names the files of a cluster that is installed by hand."""


def translate_for_rancher(new: Blueprint) -> None:
    _upgrade_strategy(new)
    _own_audit_policy(new)
    if not any("worker" in node.roles for node in new.nodes):
        message = "No node has the role worker, and Rancher builds no cluster without one."
        remedy = "Give one that role, and run this again."
        new.account.remark(new.config["nodes"], "blocker", message, remedy)
    catalog = new.config.catalog.packaged("rke2")
    if "etcd-s3" in new.settings and catalog.takes("server", "etcd-s3-retention", new.release):
        message = "RKE2 counts the snapshots in S3 by itself, and the object does not set how many."
        remedy = "Check how many are kept there, and set the S3 retention in Rancher if it has one."
        new.account.remark(new.config["services.etcd.backup_config"], "warning", message, remedy)
    own = new.config["services.kube-api.admission_configuration"]
    if any(each.text == "PodSecurity" for each in own.select("plugins.*.name")):
        message = "Your Pod Security settings also apply to the agents that Rancher deploys."
        remedy = f"Exempt {', '.join(new.mapping.provisioning.namespaces)} in files/admission.yaml."
        new.account.remark(own, "warning", message, remedy)


def _upgrade_strategy(new: Blueprint) -> None:
    key = partial(new.config.within, new.config["upgrade_strategy"])

    def taken(field: Field, name: str, pattern: str) -> str:
        if field.text and not re.fullmatch(pattern, field.text, re.ASCII):
            why = "RKE does not take this value, so RKE1's default was taken."
            new.account.leave(field, why, f"Check upgradeStrategy.{name}.")
            return ""
        new.account.translated(field, f"upgradeStrategy.{name}")
        return field.text

    drain: dict[str, bool | int] = {}
    if taken(key("drain"), "*DrainOptions.enabled", "true|false") == "true":
        drain["enabled"] = True
        for name, (old, usual) in _DRAIN.items():
            field, where = key(f"node_drain_input.{old}"), f"*DrainOptions.{name}"
            if isinstance(usual, bool):
                drain[name] = (taken(field, where, "true|false") or str(usual).lower()) == "true"
            else:
                drain[name] = int(taken(field, where, r"-?\d{1,9}") or usual)
    else:
        new.account.enter(key("node_drain_input"), "obsolete", "Nodes are not drained.")
    for role, (old, default) in _CONCURRENCY.items():
        name = f"{role}Concurrency"  # 0 would be all nodes at once
        new.upgrade_strategy[name] = taken(key(old), name, r"[1-9]\d{0,8}%?") or default
        new.upgrade_strategy |= {f"{role}DrainOptions": dict(drain)} if drain else {}


def _own_audit_policy(new: Blueprint) -> None:
    """Rancher would write the file's path into the policy."""
    if AUDIT_KEY not in new.settings or AUDIT_FILE in new.files:
        return
    del new.settings[AUDIT_KEY]
    for field in (each.field for each in new.config.arguments() if each.flag == AUDIT_KEY):
        new.account.entries.pop(field.path, None)
        new.account.remarks[:] = [
            each for each in new.account.remarks if not (each.at and each.at.path == field.path)
        ]
        why = "Rancher takes the audit policy's text, and this names a file on the old nodes."
        remedy = f"Put that file's text into machineGlobalConfig, as {AUDIT_KEY}."
        new.account.leave(field, why, remedy, "blocker")


def name_the_objects_places(new: Blueprint) -> None:
    """Last, once all is accounted for."""

    def key_at(match: re.Match[str]) -> str:
        option = OPTIONS.get(match[1])
        return f"The registration command: {option}" if option else place_of(new, match[1])

    def moved(text: str) -> str:
        text = re.sub(r"config\.yaml: ([\w-]+)", key_at, text)
        for pattern, place in _PLACES.items():
            text = re.sub(rf"(?<![\w/.-])(?:{pattern})", place, text)
        return text

    entries, remarks = new.account.entries, new.account.remarks
    entries |= {
        path: KeyOutcome(each.outcome, moved(each.detail)) for path, each in entries.items()
    }
    remarks[:] = [replace(e, message=moved(e.message), remedy=moved(e.remedy)) for e in remarks]
