"""The HelmCharts and HelmChartConfigs of K3s and RKE2, and the values that Rancher turns into them.

The order of values is that of k3s-io/helm-controller, pkg/controllers/chart/chart.go.
"""

from collections.abc import Iterator

from compat.records import replace
from migrations.chart_pin import BUNDLED_NAMESPACE, ChartPin, ChartSource
from migrations.spots import Spot
from migrations.subjects import Field, Subject
from planner.repository.deployers.deployer import Alternatives, Deployer, Objects
from planner.repository.deployers.pins import remote_chart, variations, with_obstacle

_GROUP = "helm.cattle.io/"
_CONFIG = "HelmChartConfig"
_BUNDLED = "the distribution"


class HelmController(Deployer):
    name, title = "helm-controller", "The Helm controller"
    kinds = ("HelmChart", _CONFIG)
    marks = (_GROUP,)

    def chart_pins(self, subject: Subject, objects: Objects) -> Iterator[ChartPin]:
        spec, where = subject["spec"], (subject.name, subject.namespace, subject)
        if spec["sourceRef"].exists:  # Flux has a kind of the same name
            return
        if subject.kind == _CONFIG:
            if not objects.named("HelmChart", *where):
                yield from _of_bundled_chart(subject, objects)
            return
        chart, version = remote_chart(spec["chart"], spec["version"], spec["repo"].text, objects)
        if (packed := spec["chartContent"]).text:
            cause = "chartContent embeds the chart, so the version field has no effect."
            remedy = "Replace chartContent with the archive of the new chart."
            version = with_obstacle(version, Spot.of(packed), cause, remedy)
        specs = (config["spec"] for config in objects.named(_CONFIG, *where))
        configs = [layers for each in specs for layers in variations(_values(each, objects))]
        settings = [objects.setting(each.key, each) for each in spec["set"].entries()]
        for layers in variations([*_values(spec, objects), configs or [[]]]):
            yield ChartPin(
                Spot.of(subject.root),
                replace(chart, name=chart.name or subject.name),
                version,
                subject.name,
                spec["targetNamespace"].text or None,
                [*layers, *settings],
            )


def _values(spec: Field, objects: Objects) -> list[Alternatives]:
    # `values` is recent, so a new value is not put there unless the file has it already.
    own = objects.mapping(spec["values"]) if spec["values"].exists else []
    choices = [[[*objects.text(spec["valuesContent"]), *own]]]
    for entry in spec["valuesSecrets"].items():
        name, keys = entry["name"].text, entry["keys"].words()
        choices += [objects.stored("Secret", name, k, entry, spec.subject.namespace) for k in keys]
    return choices


def _of_bundled_chart(config: Subject, objects: Objects) -> Iterator[ChartPin]:
    """Its HelmChart comes with K3s or RKE2, and so does its version."""
    pin = _bundled(config.root, config.name, config.namespace)
    version = objects.written(config["spec"]["version"])
    for layers in variations(_values(config["spec"], objects)):
        yield replace(pin, version=version, values=layers)


def provisioned_pins(cluster: Subject, objects: Objects) -> Iterator[ChartPin]:
    """Rancher writes a HelmChartConfig for each entry of a Cluster's chartValues."""
    for entry in cluster["spec"]["rkeConfig"]["chartValues"].entries():
        if entry.value:
            pin = _bundled(entry, entry.key, BUNDLED_NAMESPACE)
            yield replace(pin, values=objects.mapping(entry), holder=cluster)


def _bundled(at: Field, name: str, namespace: str | None) -> ChartPin:
    chart = ChartSource(name.removeprefix("rke2-"), _BUNDLED)
    return ChartPin(
        Spot.of(at), chart, None, name, namespace, is_bundled=True, deployer=HelmController.name
    )
