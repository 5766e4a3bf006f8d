"""The releases that Terraform's resources and Ansible's tasks install, which have one form here."""

from collections.abc import Iterator

from compat.records import replace
from migrations.chart_pin import Caveat, ChartPin, ChartSource
from migrations.chart_values import ValuesLayer, set_path
from migrations.derived.traced import CHART_RELEASE, COMPUTED
from migrations.spots import Spot
from migrations.subjects import Field, Subject
from migrations.wording import is_placeholder
from planner.repository.deployers.deployer import Deployer, Objects
from planner.repository.deployers.pins import remote_chart


class DerivedReleases(Deployer):
    name, title = "terraform-or-ansible", "Terraform or Ansible"
    kinds = (CHART_RELEASE,)

    def chart_pins(self, subject: Subject, objects: Objects) -> Iterator[ChartPin]:
        repository = subject["repository"].text
        repository = "" if is_placeholder(repository) else repository
        chart, version = remote_chart(subject["chart"], subject["version"], repository, objects)
        pin = ChartPin(
            Spot.of(subject["chart"]),
            chart,
            version,
            subject["name"].text,
            subject["namespace"].text or None,
            list(_values(subject, objects)),
            warnings=list(_warnings(subject)),
        )
        if directory := objects.files.chart_at(subject["directory"].text):
            pin = replace(pin, chart=ChartSource(chart.name, "", directory), version=None)
        elif is_placeholder(chart.name):
            pin = replace(pin, chart=ChartSource(""), version=None)
        yield pin


def _values(release: Subject, objects: Objects) -> Iterator[ValuesLayer]:
    for layer in release["values"].items():
        if isinstance(layer.value, dict):
            yield ValuesLayer(Spot.of(layer), layer.value)
        elif layer.value is not None:
            yield objects.unread(layer, "a file or an expression that was not followed")
    yield from (_setting(each, objects) for each in release["set"].items())


def _setting(entry: Field, objects: Objects) -> ValuesLayer:
    name, value = entry["name"].text, entry["value"]
    if not name or is_placeholder(name):
        return objects.unread(entry, "a setting that is worked out when it is applied")
    if isinstance(value.value, list):
        return ValuesLayer(Spot.of(value), value.value, set_path(name))
    is_typed = entry["type"].text not in ("string", "literal") and value.text != COMPUTED
    return objects.setting(name, value, is_typed=is_typed)


def _warnings(release: Subject) -> Iterator[Caveat]:
    if (script := release["postRenderer"]).value:
        yield Caveat(
            Spot.of(script),
            "This release has a post-renderer, which upgrade-plan did not run. If that sets an "
            "image tag, the old version keeps running.",
            "Look for image tags and digests in the post-renderer, and update them with the chart.",
            "values",
        )
