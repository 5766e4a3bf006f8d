"""Mask the secrets among a release's values, wherever a chart puts them and in whatever form.

A chart can encode, hash, split or join a value, so it is not enough to search for it. The chart is
rendered once more with each secret scrambled. A word of the real render is shown only if the
scrambled render has it too, or if the chart's own files do.
"""

import re
import string
from collections.abc import Iterable, Iterator, Mapping, Sequence

from migrations.documents.values import Json
from migrations.harmless import is_harmless
from migrations.secrecy import is_secret_name, secrets_in
from migrations.tokens import looks_random
from planner.charts.masking import RANDOM
from planner.output.mask_secrets import MASK, is_plain_value

_PART = r"""[^\s=:,;"'`{}\[\]()<>/\\@&?|$#*•]"""
_WORD = re.compile(rf"[A-Za-z0-9+/]{{24,}}+={{0,2}}(?!{_PART})|{_PART}++")
"""Base64 is one word, in spite of its slashes."""
_FLAG = re.compile(r"--?[a-z][\w.-]*")
_ACTION = re.compile(r"(\{\{.*?\}\})", re.DOTALL)
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*+"|`[^`]*+`')
_ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, "123456789")
_NEXT = {a: b for each in _ALPHABETS for a, b in zip(each, each[1:] + each[0], strict=True)}
_SHORTEST_NUMBER = 4
_LONG = 8
"""From this length on, a secret is also looked for inside other words."""


def words_of_chart(files: Mapping[str, bytes]) -> set[str]:
    """A template can choose by one of these, and anyone who has the chart can read them."""
    own = (
        data
        for name, data in files.items()
        if re.search(r"(^|/)(templates/|values\.(yaml|schema\.json)$|Chart\.yaml$)", name)
        if b"openAPIV3Schema" not in data  # its descriptions are a dictionary
    )
    return {word for data in own for word in _WORD.findall(data.decode(errors="replace"))}


class SecretValues:
    def __init__(self, values: Json, in_secrets: Sequence[Json], chart_words: set[str]) -> None:
        """What is `in_secrets` counts as secret, however harmless it looks."""
        self._chart_words = chart_words
        self._kept = set(_texts(in_secrets))
        self._whole: set[str] = set()
        self._words: set[str] = set()
        self._public = chart_words | _words_in([RANDOM, self.scrambled(values)])
        long = sorted((each for each in self._whole if len(each) >= _LONG), key=len, reverse=True)
        short = (rf"(?<![\w.-]){re.escape(e)}(?![\w-])" for e in self._whole if len(e) < _LONG)
        self._pattern = re.compile("|".join([*map(re.escape, long), *short, "(?!)"]))

    def allow(self, rendered: Json) -> None:
        """For what was made without the secrets."""
        self._public |= _words_in(rendered)

    def masked(self, line: str, *, is_key: bool = False) -> str:
        if is_key and line in self._chart_words:  # also if somebody's password is `password`
            return line
        return re.sub(r"\S+", self._masked_run, self._pattern.sub(MASK, line))

    def _masked_run(self, run: re.Match[str]) -> str:
        """From its first secret word to its last, since what is between may belong to them."""
        words = _WORD.finditer(run[0])
        found = [each for each in words if each[0] in self._words or each[0] not in self._public]
        return run[0][: found[0].start()] + MASK + run[0][found[-1].end() :] if found else run[0]

    def scrambled(self, value: Json, names: tuple[str, ...] = ()) -> Json:
        """With other letters and digits in each secret, so that it keeps its form."""
        if isinstance(value, dict):
            name = str(value.get("name", "value"))  # as in a container's env
            return {
                self._key(key): self.scrambled(item, (*names, name if key == "value" else str(key)))
                for key, item in value.items()
            }
        if isinstance(value, list):
            flags = ((str(e),) if _FLAG.fullmatch(str(e)) else () for e in [None, *value])
            return [self.scrambled(e, names + flag) for e, flag in zip(value, flags, strict=False)]
        if isinstance(value, str):
            return self._text(value, names)
        is_named = bool(names) and is_secret_name(names[-1])
        if type(value) is int and is_named and len(str(value)) >= _SHORTEST_NUMBER:
            return int(self._all_of(str(value)))
        return value

    def _key(self, key: str) -> str:
        is_token = looks_random(str(key)) and key not in self._chart_words
        return self._all_of(str(key)) if is_token else key

    def _text(self, text: str, names: tuple[str, ...]) -> str:
        if text.lower() in ("true", "false"):
            return text
        if names and is_secret_name(names[-1]) and not _ACTION.search(text):
            return self._all_of(text)
        flag, sign, rest = text.partition("=")
        is_flag = flag.startswith("--") and _FLAG.fullmatch(flag) and not looks_random(flag)
        if is_flag and text not in self._kept:
            return flag + sign + self._text(rest, (*names, flag))
        spans = secrets_in(text, 0, len(text))
        if not (spans or text in self._kept) and is_plain_value(names, text):
            return text
        result = "".join(
            _QUOTED.sub(lambda each: self._unknown_words(each[0]), piece)
            if _ACTION.fullmatch(piece)  # the chart may run it with `tpl`
            else self._unknown_words(piece)
            for piece in _ACTION.split(text)
        )
        for start, end in (each for each in spans if "{{" not in text[slice(*each)]):
            result = result[:start] + self._all_of(text[start:end]) + result[end:]
        if result != text and not (spans or "\n" in text.strip()):
            self._whole.add(text.strip())
        return result

    def _all_of(self, secret: str) -> str:
        lines = (each.strip() for each in secret.splitlines())
        self._whole.update(e for e in lines if len(e) >= _LONG or (e and e == secret.strip()))
        return _scrambled(secret)

    def _unknown_words(self, text: str) -> str:
        def changed(word: re.Match[str]) -> str:
            other = _scrambled(word[0])
            if word[0] in self._chart_words or other == word[0] or is_harmless("", word[0]):
                return word[0]
            self._words.add(word[0])
            return other

        return _WORD.sub(changed, text)


def _words_in(value: Json) -> set[str]:
    return {word for text in _texts(value, has_keys=True) for word in _WORD.findall(text)}


def _scrambled(text: str) -> str:
    def other(char: str) -> str:
        return _NEXT.get(char) or ("1" if char == "0" else char if char.isascii() else "x")

    return "".join(map(other, text))


def _texts(value: Json, *, has_keys: bool = False) -> Iterator[str]:
    waiting: list[Json] = [value]
    while waiting:
        if isinstance(each := waiting.pop(), dict):
            waiting += [*each.values(), *(each if has_keys else ())]
        elif isinstance(each, Iterable) and not isinstance(each, str):
            waiting += each
        else:
            yield str(each)
