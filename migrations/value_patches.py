"""A rename of a chart's value, made in every file in which the value is written."""

from collections.abc import Callable, Sequence

from compat.records import replace
from migrations.chart_pin import ChartPin
from migrations.chart_values import ChartValues, ValuesLayer, merged_values
from migrations.documents.values import same
from migrations.spots import Spot
from migrations.subjects import FIXED_VALUE, Address, Field, field_of
from migrations.value_changes import ChangedValue, overlap, rename, with_rename
from migrations.value_reads import reads_in
from migrations.wording import listed


class ValuePatch:
    """For releases that move together, since they can share a file of values."""

    def __init__(
        self, value: ChangedValue, pins: Sequence[ChartPin], find: Callable[[Spot], Field]
    ) -> None:
        self._value, self._pins = value, pins
        self._releases = [ChartValues(each.declared, each.values, find) for each in pins]
        self._drafts: dict[Address, Field] = {}
        self._edited: dict[Spot, Field] = {}
        for values in self._releases:
            for layer, root in values.layers():
                is_plain = not layer.under and root.subject.kind != FIXED_VALUE
                if is_plain and layer.at not in self._edited and root.at(value.path).exists:
                    draft = self._drafts.setdefault(root.subject.address, root.draft())
                    self._edited[layer.at] = draft.beside(root)
                    rename(self._edited[layer.at], value, values.merged())

    @property
    def drafts(self) -> list[Field]:
        return list(self._drafts.values())

    def obstacle(self, all_pins: Sequence[ChartPin]) -> str:
        """A sentence or two, if the drafts must not be used."""
        if not all(map(self._is_right_for, self._releases)):
            return (
                "It is set by a parameter, in encoded text or in several places, so change it "
                "by hand."
            )
        for each in (each for pin in self._pins for each in pin.warnings):
            if each.kind == "obstacle" and each.at.address in self._drafts:
                return f"{each.cause} {each.remedy}"
        if readers := self._readers():
            return (
                f"A template in {listed(readers, most=3)} may read it too, under its old name. "
                "Change the value and that template by hand, in one commit."
            )
        own, declared = set(map(_identity, self._pins)), {each.declared for each in self._pins}
        sharing = [
            pin.declared.address.file
            for pin in all_pins
            if not pin.is_bundled
            and _identity(pin) not in own
            and any(
                # What an overlay makes of the values can hide the layers under it.
                layer.at in self._edited or (pin.declared in declared and not layer.is_editable)
                for layer in pin.values
            )
        ]
        if sharing:
            return (
                f"A release in {listed(dict.fromkeys(sharing), most=3)} gets these values too, and "
                "is not upgraded in this step. Give each release its own values, or upgrade both "
                "by hand in one commit."
            )
        return ""

    def _readers(self) -> list[str]:
        """The files with templates of the user's own that the rename would reach."""
        reads = [each for pin in self._pins for each in pin.read_above]
        for layer, root in (each for values in self._releases for each in values.layers()):
            reads += (each for each in reads_in(layer.at.address.file, root.value) if each.path)
        return sorted({each.file for each in reads if overlap(each.path, self._value.path)})

    def _is_right_for(self, values: ChartValues) -> bool:
        """Whether Helm would then get the same as if the merged values had been renamed."""
        before = values.merged()
        is_set = field_of(before).at(self._value.path).exists
        wanted = with_rename(self._value, before) if is_set else before
        layers = [
            replace(layer, value=self._edited.get(layer.at, root).value)
            for layer, root in values.layers()
        ]
        return same(merged_values(layers), wanted) and not any(map(self._is_stranded, layers))

    def _is_stranded(self, layer: ValuesLayer) -> bool:
        """An overlay's JSON patch fails if the mapping into which it writes is gone."""
        above = layer.under[:-1]
        return any(
            each.draft().at(above).exists and not each.at(above).exists
            for each in self._edited.values()
        )


def _identity(pin: ChartPin) -> object:
    return pin.declared, pin.chart, pin.version and pin.version.at
