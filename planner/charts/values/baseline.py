"""What a chart renders with given values, and how a render with other values differs from that.

A render is taken as a bag of facts: each line of each field, with the place where it stands. Order
is left out, so that an object which comes or goes does not move all the others.
"""

import base64
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypeAlias

from migrations.documents.values import Json
from planner.charts.helm_program import HelmOutput
from planner.charts.render import RenderError, RenderLimitError, objects_in
from planner.charts.values.bench import Bench
from planner.charts.values.paths import value_at, with_values

Fact: TypeAlias = tuple[str, str]
"""A template, and `KIND.path.to.field=line`."""

_CANARY = "zqunknownkey"
"""No chart reads it, so it shows up only where all the values are copied."""
_CHECKSUM = re.compile(r"(?i)\.(annotations|labels)\.[^=]*((checksum|hash)[^=]*=|=[\da-f]{32,}$)")
_PEM = re.compile(r"-----BEGIN [A-Z ]+-----[^-]+")
"""Two random keys often share a line, or differ in their number of lines."""


class Baseline:
    def __init__(self, bench: Bench, values: Json) -> None:
        """`values` render."""
        self.bench, self.values = bench, values
        self._known: dict[tuple[str, str], list[Fact]] = {}
        self.copies_all_values = False
        scopes = [under for under, home in bench.scopes if home is not None]
        self._canaries = [
            (*under, _CANARY) for under in scopes if isinstance(value_at(values, under) or {}, dict)
        ]
        first, second = bench.run_all(self._with_canaries(values, word) for word in "ab")
        if first.error is not None or second.error is not None:
            self._canaries = []
            first, second = bench.run(values), bench.run(values, attempt=1)
        ours, theirs = self._facts(first), self._facts(second)
        if ours is None or theirs is None:
            raise RenderLimitError
        self.facts = ours & theirs
        self._random = Counter(template for template, _ in (ours - theirs).elements())
        """How many facts of each template differ between two renders."""

    def changes(self, each: Iterable[Json]) -> list[set[Fact] | None]:
        """For each set of values, the facts that come or go. None if it does not render."""
        outputs = self.bench.run_all(self._with_canaries(values, "a") for values in each)
        return [None if e is None else self._difference(e) for e in map(self._facts, outputs)]

    def is_steady(self) -> bool:
        """Whether a third render agrees. Two can be alike by chance, as with `randInt 0 2`."""
        output = self.bench.run(self._with_canaries(self.values, "a"), attempt=2)
        facts = self._facts(output)
        return facts is not None and not self._difference(facts)

    def error(self, values: Json) -> str:
        """helm's words, for values that `changes` has tried."""
        return self.bench.run(self._with_canaries(values, "a")).error or ""

    def _difference(self, facts: Counter[Fact]) -> set[Fact]:
        gone, come = self.facts - facts, facts - self.facts
        counts = Counter(template for template, _ in come.elements())
        changed = {template for template, _ in gone}
        changed |= {
            template for template, count in counts.items() if count > self._random[template]
        }
        fewer = {(template, "") for template, n in self._random.items() if counts[template] < n}
        return {*gone, *fewer, *(fact for fact in come if fact[0] in changed)}

    def _with_canaries(self, values: Json, word: str) -> Json:
        return with_values(values, dict.fromkeys(self._canaries, word))

    def _facts(self, output: HelmOutput) -> Counter[Fact] | None:
        if output.error is not None:
            return None
        facts: Counter[Fact] = Counter()
        for document in output.documents:
            if document not in self._known:
                try:
                    self._known[document] = list(self._facts_in(document))
                except RenderError:
                    return None
            facts.update(self._known[document])
        return facts

    def _facts_in(self, document: tuple[str, str]) -> Iterator[Fact]:
        for each in objects_in([document]):
            value = dict(each.value)
            kind = str(value["kind"])
            if kind == "Secret" and isinstance(data := value.get("data"), dict):
                value["data"] = {key: _decoded(item) for key, item in data.items()}
            if kind == "CustomResourceDefinition" and isinstance(value.get("spec"), dict):
                spec = value["spec"]
                value["spec"] = spec | {"versions": hash(str(spec.get("versions")))}
            lines = self._lines(value, kind)
            yield from ((each.template, line) for line in lines if not _CHECKSUM.search(line))

    def _lines(self, value: Json, place: str) -> Iterator[str]:
        if value and isinstance(value, dict):
            for key, item in value.items():
                yield from self._lines(item, f"{place}.{key}")
        elif value and isinstance(value, list):
            for item in value:
                is_named = place.endswith(".env") and isinstance(item, dict)
                yield from self._lines(item, f"{place}.{item.get('name')}" if is_named else place)
        elif not isinstance(value, str):
            yield f"{place}={value}"
        elif _CANARY in value:
            self.copies_all_values = True
        else:
            value = _PEM.sub(lambda block: block[0].replace("\n", " "), value)
            yield from (f"{place}={line}" for line in re.split(r'\n|,(?=")', value))


def _decoded(data: Json) -> Json:
    with suppress(ValueError, TypeError):
        return base64.b64decode(data, validate=True).decode()
    return data
