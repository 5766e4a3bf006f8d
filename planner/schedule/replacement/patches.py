"""The edits of each phase, for a chart of the user's own and for the one that RKE2 bundles."""

import posixpath
from collections.abc import Iterator, Sequence

from migrations.chart_pin import BUNDLED_NAMESPACE, ChartPin
from migrations.chart_values import ChartValues
from migrations.documents.editor import written
from migrations.documents.values import Json, KeyPath, same
from migrations.ingress.controller import Nginx
from migrations.packaged.recognise import main_file_of, servers_in
from migrations.rule import Fix
from migrations.subjects import FIXED_VALUE, Subject
from planner.cluster.addons.release_inputs import values_of
from planner.repository.deployers.swaps import NotSwappableError, SwapEdits, add_values
from planner.repository.kustomize.transformers import KustomizePatch, NameReference
from planner.route.replacement import Replaced
from planner.schedule.replacement.commands import keeping
from planner.schedule.working_copy import WorkingCopy


def leaves(values: Json, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Json]]:
    """A list counts as one value, as it does for Helm."""
    for key, each in values.items():
        if isinstance(each, dict) and each:
            yield from leaves(each, (*path, key))
        else:
            yield (*path, key), each


def ingress_classes(nginx: Nginx, notes: Json) -> list[Json]:
    default = (
        {"ingressclass.kubernetes.io/is-default-class": "true"} if nginx.is_default_class else {}
    )
    return [
        {
            "apiVersion": "networking.k8s.io/v1",
            "kind": "IngressClass",
            "metadata": {
                "name": name,
                "annotations": notes | (default if name == nginx.class_name else {}),
            },
            "spec": {"controller": nginx.controller_class},
        }
        for name in nginx.class_names
    ]


class PhaseEdits:
    """Each method raises NotSwappableError."""

    def __init__(self, view: WorkingCopy, old: Replaced) -> None:
        self.view, self.old = view, old
        self.edits = SwapEdits(view.builds.files, view.field_at)

    def fix(self, summary: str) -> Fix | None:
        own = self.edits
        drafts = [each for each in own.drafts.values() if each.operations]
        if not (drafts or own.creates or own.deletes or own.new_files):
            return None
        is_traced = bool(self.old.installed) or not self.view.packaged.parts
        return Fix(
            summary,
            "delete" if own.deletes else "restart",
            drafts,
            creates=own.creates,
            beside=own.beside,
            is_traced=is_traced,
            deletes=own.deletes,
            new_files=own.new_files,
        )

    def set_values(self, pin: ChartPin | None, chart: str, wanted: Json) -> None:
        """`pin` is None for a bundled chart that has no values yet."""
        if not wanted:
            return
        if pin is None:
            self._add_bundled(chart, wanted)
            return
        values = self._values_of(pin)
        if values.home.subject.kind == FIXED_VALUE:
            add_values(pin, wanted, self.edits)
            return
        for path, value in leaves(wanted):
            if not same((at := values.at(*map(str, path))).value, value):
                self._require_own(at.subject, pin)
                self.edits.draft(at).set(value)

    def _values_of(self, pin: ChartPin) -> ChartValues:
        """A dependency's new values go into its umbrella chart, whoever deploys that."""
        values = values_of(pin, self.view)
        if pin.is_subchart:
            layers = (at for each, at in values.layers() if each.is_editable and not each.under)
            values.home = next(layers, values.home)
        return values

    def _require_own(self, holder: Subject, pin: ChartPin) -> None:
        file = holder.address.file
        users = {
            e.declared
            for e in self.view.pins.charts
            for layer in e.values
            if layer.at.address == holder.address
        }
        is_shared = users - {pin.declared} and holder.address.file != pin.declared.address.file
        if is_shared and not (pin.is_subchart or pin.is_bundled):
            raise NotSwappableError(f"Another release takes its values from {file} too.")

    def _add_bundled(self, chart: str, values: Json) -> None:
        view, config = self.view, self.view.packaged
        if config.is_provisioned and config.cluster:
            self.edits.draft(config.cluster["spec"]["rkeConfig"]["chartValues"][chart]).set(values)
            return
        new = {"apiVersion": "helm.cattle.io/v1", "kind": "HelmChartConfig"}
        new_config: Json = new | {"metadata": {"name": chart, "namespace": BUNDLED_NAMESPACE}}
        new_config["spec"] = {"valuesContent": written(values)}
        configs = [each for each in view.pins.charts if each.bundled_chart and each.is_asked_for]
        configs.sort(key=lambda each: each.release != self.old.facts.rke2.old_chart)
        holders = (view.field_at(each.declared).subject for each in configs)
        for holder in holders:
            is_plain = not (holder.address.item or view.source(holder.address.file).derived)
            if (
                is_plain
                and holder.kind == "HelmChartConfig"
                and not view.builds.is_fragment(holder)
            ):
                self.edits.create(holder, new_config)
                return
        self.edits.new_files[self._new_manifest(chart)] = [new_config]

    def _new_manifest(self, chart: str) -> str:
        """Beside the nodes' config, where the plan's paths will find it again."""
        view = self.view
        configs = (main_file_of(e.layers[0].subject.address.file) for e in view.packaged.nodes)
        home = next((posixpath.dirname(e) for e in configs if e.endswith("config.yaml")), None)
        home = view.inputs.request.paths[0] if home is None else home
        return posixpath.normpath(posixpath.join(home, "manifests", f"{chart}-config.yaml"))

    def choose_controllers(self, names: Sequence[str]) -> bool:
        """Sets RKE2's key on every server. False if no file has their config."""
        config, key = self.view.packaged, self.old.facts.rke2.key
        if self.old.new_name in config.words("disable"):
            raise NotSwappableError(f"The servers' config has {self.old.new_name} under disable.")
        servers = servers_in(config, self.view.inputs.catalog.rke2)
        for node in (each for each in servers if each.words(key) != list(names)):
            entries = node.keys_for(key) or [node.layers[0][key]]
            if entries[1:] or entries[0].key != key:
                raise NotSwappableError(f"The servers' config adds to {key} with a +.")
            at = entries[0]
            if config.parts and config.cluster:  # the nodes are those of the built object
                at = config.cluster.root.at(at.path)
            self.edits.draft(at).set(list(names))
        return bool(servers)

    def add_classes(self, old: ChartPin | None, new: ChartPin | None, nginx: Nginx) -> bool:
        """Returns whether the new Helm release gets them. Under Flux they are plain manifests."""
        declared = self.view.field_at(old.declared).subject if old else None
        if (
            old
            and declared
            and old.deployer == "flux"
            and old.holder
            and old.holder.name == declared.name
        ):
            notes = keeping(old) | {"kustomize.toolkit.fluxcd.io/prune": "disabled"}
            if not declared["spec"]["kubeConfig"].exists:
                self.edits.create(declared, *ingress_classes(nginx, notes))
                return False
        assert new
        objects = self.edits.draft(self._values_of(new).at("extraObjects"))
        for each in ingress_classes(nginx, keeping(old)):
            objects.append(each)
        return True

    def require_unpatched(self) -> None:
        """Kustomize fails on a patch whose object is gone."""
        for build in (e for one in self.edits.deletes for e in self.view.builds.builds_of(one)):
            for stage in (each.stage for each in build.aimed):
                if isinstance(stage, KustomizePatch | NameReference) and stage.selector.name:
                    raise NotSwappableError(f"{stage.file} has an entry for this release.")
