"""A blueprint as Rancher's Cluster object, with the Secrets that the object refers to."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec import Struct

from migrations.documents.editor import written
from migrations.documents.values import Json
from migrations.rke1_to_rke2.blueprint import CONFIG_HOME, Blueprint
from migrations.wording import unused

NAMESPACE = "fleet-default"
CLUSTER_FILE, SECRETS_FILE = "rancher/cluster.yaml", "rancher/secrets.yaml"
AUDIT_KEY, AUDIT_FILE = "audit-policy-file", "audit-policy.yaml"
_S3_CA = "etcd-s3-ca.pem"
_S3_LOGIN = {"etcd-s3-access-key": "accessKey", "etcd-s3-secret-key": "secretKey"}
_BY_ROLE = {
    "etcd": re.compile(r"etcd-(arg|extra-.*)"),
    "control-plane": re.compile(
        rf"{AUDIT_KEY}|kube-(apiserver|controller-manager|scheduler)-extra-.*"
    ),
}
"""kube-apiserver-arg stays global. Rancher adds its Pod Security flag there, and a selector's
list would replace that."""


def place_of(new: Blueprint, key: str) -> str:
    """Where the object has a key of config.yaml."""
    if key in _S3_LOGIN:
        return "the Secret in etcd.s3.cloudCredentialName"
    if key in new.mapping.provisioning.fields:
        return new.mapping.provisioning.fields[key]
    return f"{'machineSelectorConfig' if _role_of(key) else 'machineGlobalConfig'}: {key}"


def _role_of(key: str) -> str | None:
    return next((role for role, keys in _BY_ROLE.items() if keys.fullmatch(key)), None)


def files_in_secret(new: Blueprint) -> list[str]:
    """The object holds the text of the others."""
    return [name for name in new.files if name not in (AUDIT_FILE, _S3_CA)]


def file_text(contents: Json) -> str:
    return f"{contents.rstrip()}\n" if isinstance(contents, str) else written(contents)


class Provisioned(Struct):
    new: Blueprint
    addons: Mapping[str, Sequence[Json]]
    fill: Callable[[Json], Json]
    """Puts in the secrets. It has to see each value before that becomes text."""
    _secrets: dict[str, Json] = {}

    def objects(self) -> dict[str, list[Json]]:
        """By file, in the order in which they are applied."""
        new, fill = self.new, self.fill
        manifests = (each for some in {**new.manifests, **self.addons}.values() for each in some)
        config = {
            **self._machine_configs(),
            "machineSelectorFiles": list(self._files()),
            "chartValues": {chart: fill(values) for chart, values in new.charts.items() if values},
            "registries": self._registries(),
            "etcd": self._etcd(),
            "upgradeStrategy": new.upgrade_strategy,
            "additionalManifest": "---\n".join(written(fill(each)) for each in manifests),
        }
        cluster = {
            "apiVersion": "provisioning.cattle.io/v1",
            "kind": "Cluster",
            "metadata": {"name": new.rancher_cluster, "namespace": NAMESPACE},
            "spec": {
                "kubernetesVersion": new.release.text,
                "rkeConfig": {key: value for key, value in config.items() if value},
            },
        }
        files = {SECRETS_FILE: list(self._secrets.values()), CLUSTER_FILE: [cluster]}
        return {path: documents for path, documents in files.items() if documents}

    def _machine_configs(self) -> dict[str, Json]:
        new, settings = self.new, dict(self.new.settings)
        if names := [name for node in new.nodes for name in node.config.get("tls-san", ())]:
            settings["tls-san"] = list(dict.fromkeys(names))
        if AUDIT_KEY in settings:  # Rancher takes the text, and writes the file
            settings[AUDIT_KEY] = self._text_of(AUDIT_FILE)
        by_role: dict[str | None, Json] = {role: {} for role in (None, *_BY_ROLE)}
        for key, value in settings.items():
            if key not in new.mapping.provisioning.fields:
                by_role[_role_of(key)][key] = self.fill(value)
        return {
            "machineGlobalConfig": by_role.pop(None),
            "machineSelectorConfig": [
                {**_selecting(str(role)), "config": own} for role, own in by_role.items() if own
            ],
        }

    def _files(self) -> Iterator[Json]:
        if names := files_in_secret(self.new):
            secret = self._secret("files", "Opaque", {name: self._text_of(name) for name in names})
            self._secrets[secret]["metadata"]["annotations"] = {
                "rke.cattle.io/object-authorized-for-clusters": self.new.rancher_cluster
            }
            items = [{"key": name, "path": f"{CONFIG_HOME}/{name}"} for name in names]
            source = {"name": secret, "defaultPermissions": "0600", "items": items}
            yield {**_selecting("control-plane"), "fileSources": [{"secret": source}]}

    def _registries(self) -> Json:
        configs, logins = {}, list[tuple[Json, str]]()
        for host, config in self.new.registries.get("configs", {}).items():
            name = next((name for auth, name in logins if auth == config["auth"]), None)
            name = name or self._secret(host, "kubernetes.io/basic-auth", config["auth"])
            logins.append((config["auth"], name))
            configs[host] = {"authConfigSecretName": name}
        return {"configs": configs} if configs else {}

    def _etcd(self) -> Json:
        new, etcd = self.new, dict[str, Json]()
        for key, path in new.mapping.provisioning.fields.items():
            if key in new.settings and key not in ("etcd-s3", *_S3_LOGIN):
                *parents, name = path.split(".")[1:]
                is_file = key == "etcd-s3-endpoint-ca"
                value = self._text_of(_S3_CA) if is_file else self.fill(new.settings[key])
                (etcd.setdefault("s3", {}) if parents else etcd)[name] = value
        login = {f"s3credentialConfig-{name}": new.settings.get(k) for k, name in _S3_LOGIN.items()}
        if login := {name: value for name, value in login.items() if value}:
            etcd.setdefault("s3", {})["cloudCredentialName"] = self._secret("s3", "Opaque", login)
        return etcd

    def _text_of(self, file: str) -> str:
        return file_text(self.fill(self.new.files[file]))

    def _secret(self, purpose: str, type: str, data: Json) -> str:
        stem = re.sub(r"[^a-z0-9]+", "-", f"{self.new.rancher_cluster}-{purpose}".lower())
        name = unused(stem[:200].strip("-"), self._secrets)
        self._secrets[name] = {
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"name": name, "namespace": NAMESPACE},
            "type": type,
            "stringData": self.fill(data),
        }
        return name


def _selecting(role: str) -> Json:
    return {"machineLabelSelector": {"matchLabels": {f"rke.cattle.io/{role}-role": "true"}}}
