"""What each type of resource stands for: a cluster, the release of a chart, or objects.

The names of the arguments are those in each provider's docs/resources.
"""

import posixpath
import re
from collections.abc import Callable, Sequence

from compat.records import replace
from migrations.derived.traced import (
    CHART_RELEASE,
    COMPUTED,
    Derived,
    Traced,
    UnwritableError,
    fixed,
    gathered,
)
from migrations.documents.values import Json, KeyPath, dotted
from migrations.rke1.config import RANCHER_KEY
from migrations.spots import Spot
from migrations.subjects import CLUSTER_CONFIG, PLAIN_DOCUMENT
from planner.repository.terraform.rke_config import as_cluster_yml, over_cluster_yaml
from planner.repository.terraform.scope import Evaluation
from planner.repository.terraform.values import (
    BY_TERRAFORM,
    blocks_of,
    computed,
    documents_of,
)
from planner.repository.tool_files import Unfollowed

_RKE_CHECKS = re.compile(
    r"(services(\.[\w-]+(\.(extra_\w+|pod_security\w+|audit_log)(\W.*)?)?)?|system_images.*"
    r"|(network|ingress|dns|monitoring|cloud_provider)(\.(plugin|provider|name|options.*|extra_args))?"
    r"|enable_cri_dockerd|addons_include.*)?"
)
_NODE_CHECKS = re.compile(r"(cni|disable[\w-]*|profile|ingress-controller|[\w-]+-arg)?(\[\d+\])?")
_SETS = ("set", "set_list", "set_sensitive", "set_wo")
_MANY = "This resource may stand for several clusters, which would all be upgraded at once."


class TerraformResource:
    """One instance. `derived` has the cluster first, if it is one."""

    def __init__(
        self, kind: str, address: str, file: str, body: Traced, run: Evaluation, *, is_many: bool
    ) -> None:
        self.kind, self.address, self.file, self.body = kind, address, file, body
        self.run, self._is_many = run, is_many
        self.derived: list[Derived] = []
        self.gaps: list[Unfollowed] = []
        self.manifests: set[str] = set()
        """The YAML files whose objects it applies. Those are read as any manifest is."""
        self.cluster_name: Traced | None = None
        self.version: Traced | None = None
        self.is_cluster = False
        self.cluster_yml: str | None = None
        """The file that an rke_cluster takes its cluster_yaml from."""
        READERS[kind](self)

    def _add(self, kind: str, root: Traced, item: KeyPath = ()) -> None:
        self.derived.append(Derived(self.file, kind, root, "terraform", self.address, item))

    def _fixed(self, value: Json) -> Traced:
        return fixed(value, self.body.at, BY_TERRAFORM)

    def _gap(self, at: Spot, what: str) -> None:
        reason = f"Terraform works out {what} of {self.address}, so it was not checked."
        self.gaps.append(
            Unfollowed(at, reason, "Look at its value with `tofu console`, and check it.")
        )

    def _note_computed(self, root: Traced, matters: re.Pattern[str], whole: str) -> None:
        for path, each in root.walk():
            if (COMPUTED in each.text or each.is_open) and matters.fullmatch(dotted(path)):
                self._gap(each.at, "a part of " * each.is_open + (dotted(path) or whole))

    def _documents(self, holder: Traced, name: str) -> Sequence[Traced]:
        text = holder.get(name)
        documents = documents_of(text, self.run.source_of) if text else ()
        if text and documents is None:
            self._gap(text.at, name)
        return documents or ()

    def _mapping(self, holder: Traced, name: str) -> Traced | None:
        """Old providers take a map where new ones take YAML."""
        if (value := holder.get(name)) and value.parts is not None:
            return value.with_each(
                lambda e: e if e.parts is not None else replace(e, encoded=_text)
            )
        return next((replace(each, entry=None) for each in self._documents(holder, name)), None)

    def _objects(self, documents: Sequence[Traced], name: str) -> None:
        for each in documents:
            kind, api = each.get("kind"), each.get("apiVersion")
            if each.at.kind != PLAIN_DOCUMENT and not each.at.address.within:
                self.manifests.add(each.at.address.file)
                if each.obstacle:
                    reason = f"A patch to {each.at.address.file} may have no effect."
                    self.gaps.append(Unfollowed(self.body.at, reason, each.obstacle))
            elif kind and api and kind.text and not (kind.is_computed or api.is_computed):
                self._add(kind.text, each)
            else:
                self._gap(each.at, name)

    def _cluster(self, name: Traced | None, version: Traced | None) -> Traced | None:
        self.is_cluster, self.cluster_name, self.version = True, name, version
        return version.locked(_MANY) if version and self._is_many else version

    def _rke_config(self, config: Traced, name: Traced | None, item: KeyPath = ()) -> None:
        version = self._cluster(name, config.get("kubernetes_version"))
        parts = {**config.entries, **({"kubernetes_version": version} if version else {})}
        self._add(CLUSTER_CONFIG, replace(config, value=None, parts=parts), item)
        self._note_computed(config, _RKE_CHECKS, "the configuration")
        self._objects(self._documents(config, "addons"), "addons")

    def rke_cluster(self) -> None:
        config = as_cluster_yml(self.body)
        for written in self._documents(self.body, "cluster_yaml")[:1]:
            config = over_cluster_yaml(config, written)
            self.cluster_yml = written.at.address.file
        self._rke_config(config, config.get("cluster_name"))

    def rancher2_cluster(self) -> None:
        name = self.body.get("name")
        for block in blocks_of(self.body.get("rke_config"))[:1]:
            return self._rke_config(as_cluster_yml(block, remembers=True), name, (RANCHER_KEY,))
        for each in ("rke2", "k3s"):
            for block in blocks_of(self.body.get(f"{each}_config"))[:1]:
                version = self._cluster(name, block.get("version"))
                config = gathered(block.at, {"kubernetesVersion": version})
                spec = {"displayName": name, f"{each}Config": config}
                return self._ranchers("management.cattle.io/v3", {"name": None}, spec)
        return None

    def _ranchers(
        self, api: str, metadata: dict[str, Traced | None], spec: dict[str, Traced | None]
    ) -> None:
        at = self.body.at
        head = {"apiVersion": self._fixed(api), "kind": self._fixed("Cluster")}
        rest = {"metadata": gathered(at, metadata), "spec": gathered(at, spec)}
        self._add("Cluster", gathered(at, head | rest))

    def rancher2_cluster_v2(self) -> None:
        body, name = self.body, self.body.get("name")
        version = self._cluster(name, body.get("kubernetes_version"))
        config = next(iter(blocks_of(body.get("rke_config"))), gathered(body.at, {}))
        selectors = list(map(self._selector, blocks_of(config.get("machine_selector_config"))))
        directories = (e.get("k8s_distro") for e in blocks_of(config.get("data_directories")))
        own = {
            "machineGlobalConfig": self._node_config(config, "machine_global_config"),
            "machineSelectorConfig": Traced(None, config.at, selectors) if selectors else None,
            "chartValues": self._mapping(config, "chart_values"),
            "dataDirectories": gathered(config.at, {"k8sDistro": next(directories, None)}),
        }
        if config.parts is None:
            self._gap(config.at, "rke_config")
        namespace = body.get("fleet_namespace") or self._fixed("fleet-default")
        self._ranchers(
            "provisioning.cattle.io/v1",
            {"name": name, "namespace": namespace, "labels": body.get("labels")},
            {"kubernetesVersion": version, "rkeConfig": gathered(config.at, own)},
        )
        self._objects(self._documents(config, "additional_manifest"), "additional_manifest")

    def _node_config(self, holder: Traced, name: str) -> Traced | None:
        if config := self._mapping(holder, name):
            self._note_computed(config, _NODE_CHECKS, name)
        return config

    def _selector(self, block: Traced) -> Traced:
        if block.parts is None:
            self._gap(block.at, "machine_selector_config")
        selectors = (
            gathered(
                each.at,
                {
                    "matchLabels": each.get("match_labels"),
                    "matchExpressions": each.get("match_expressions"),
                },
            )
            for each in blocks_of(block.get("machine_label_selector"))
        )
        config = self._node_config(block, "config")
        return gathered(block.at, {"config": config, "machineLabelSelector": next(selectors, None)})

    def _release(self, names: dict[str, str], values: Sequence[Traced], **more: Traced) -> None:
        body, layers = self.body, list[Traced]()
        for text in values:
            documents = documents_of(text, self.run.source_of)
            layers += [computed(text.at)] if documents is None else documents
        parts = {key: body.get(name) for key, name in names.items()}
        self.version = parts["version"]
        own = {"values": Traced(None, body.at, layers), **more}
        self._add(CHART_RELEASE, gathered(body.at, parts | own))

    def helm_release(self) -> None:
        body = self.body
        names = {each: each for each in ("name", "namespace", "chart", "repository", "version")}
        settings = [_setting(e, kind) for kind in _SETS for e in blocks_of(body.get(kind))]
        more = {"set": Traced(None, body.at, settings)}
        if (chart := body.get("chart")) and not (chart.is_computed or body.get("repository")):
            more["directory"] = self._fixed(posixpath.normpath(f"{self.run.root}/{chart.text}"))
        if renderer := body.get("postrender"):
            more["postRenderer"] = fixed(True, renderer.at, BY_TERRAFORM)
        self._release(names, blocks_of(body.get("values")), **more)

    def rancher2_app_v2(self) -> None:
        names = {"chart": "chart_name", "repository": "repo_name", "version": "chart_version"}
        names |= {"name": "name", "namespace": "namespace"}
        self._release(names, blocks_of(self.body.get("values")))

    def kubernetes_manifest(self) -> None:
        self._objects([each for each in [self.body.get("manifest")] if each], "the manifest")

    def kubectl_manifest(self) -> None:
        self._objects(self._documents(self.body, "yaml_body"), "yaml_body")


def _text(value: Json) -> Json:
    if isinstance(value, dict | list):
        raise UnwritableError(
            "The provider takes only strings in this map, so change or remove the entry by hand."
        )
    return value


def _setting(block: Traced, kind: str) -> Traced:
    value = block.get("value") if kind in ("set", "set_list") else computed(block.at)
    return gathered(
        block.at, {"name": block.get("name"), "value": value, "type": block.get("type")}
    )


READERS: dict[str, Callable[[TerraformResource], None]] = {
    each.__name__: each
    for each in (
        TerraformResource.rke_cluster,
        TerraformResource.rancher2_cluster,
        TerraformResource.rancher2_cluster_v2,
        TerraformResource.helm_release,
        TerraformResource.rancher2_app_v2,
        TerraformResource.kubernetes_manifest,
        TerraformResource.kubectl_manifest,
    )
}
