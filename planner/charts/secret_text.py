"""Keep the text of a Secret out of what is said about a chart's values and images."""

import re
from collections.abc import Iterable, Iterator, Sequence

from migrations.chart_values import ValuesLayer
from migrations.documents.values import Json, KeyPath
from planner.charts.objects.manifest import holds_any, texts_in
from planner.charts.store import StoredChart

REDACTED = "REDACTED"
_WORD = re.compile(r"[\w-]+")


class SecretText:
    """What a chart spells out itself is no secret. Any other key may be, as in a map of tokens."""

    def __init__(
        self, layers: Sequence[ValuesLayer] = (), charts: Sequence[StoredChart] = ()
    ) -> None:
        secret = [each.value for each in layers if each.is_secret]
        files = (each.files().values() for each in charts if secret)
        public = "\n".join(data.decode(errors="replace") for own in files for data in own)
        words = set(_WORD.findall(public))

        def private(texts: Iterable[str]) -> set[str]:
            return {e for e in texts if e not in (words if _WORD.fullmatch(e) else public)}

        self._keys = private(_keys_in(secret))
        self._texts = sorted(private(texts_in(secret)), key=lambda each: (-len(each), each))

    def path(self, path: KeyPath) -> KeyPath:
        return tuple(REDACTED if key in self._keys else key for key in path)

    def image(self, image: str) -> str:
        texts = [each for each in self._texts if holds_any(image, [each])]
        for text in texts:
            image = re.sub(re.escape(text), "\0", image, flags=re.IGNORECASE)
        # What is left of a text that the chart has cut short cannot be told from the rest.
        return REDACTED if holds_any(image, texts) else image.replace("\0", REDACTED)


def _keys_in(value: Json) -> Iterator[str]:
    if isinstance(value, dict):
        yield from map(str, value)
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _keys_in(each)
