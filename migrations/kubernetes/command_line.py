"""The flags with which a container starts."""

import re
from collections.abc import Sequence

from msgspec import Struct

from compat.records import replace
from migrations.documents.values import Json
from migrations.kubernetes.pods import template_fix
from migrations.rule import ANY_VERSION, Fix, Problem
from migrations.subjects import Field


class Flag(Struct, frozen=True):
    name: str
    """Without the leading dashes, and with `-` for `_`."""
    value: str
    words: Sequence[Field]
    """Two where the value is a word of its own."""

    @property
    def at(self) -> Field:
        return self.words[0]

    def __str__(self) -> str:
        return "--" + self.name

    def set(self, draft: Field, value: str) -> None:
        prefix = "" if self.words[1:] else self.at.text.partition("=")[0] + "="
        draft.beside(self.words[-1]).set(prefix + value)


class CommandLine:
    """Lists of words that are passed one after the other, such as `command` and `args`."""

    def __init__(self, *lists: Field) -> None:
        self._lists = [each for each in lists if each.items()]
        words = [word for each in self._lists for word in each.items()]
        self.is_script = any(re.search(r"\s--?\w", word.text) for word in words) or any(
            word.text.rpartition("/")[2] in ("sh", "ash", "bash") for word in words[:1]
        )
        """A shell makes the real command line, so the flags can be read but not edited."""
        tokens = [(token, word) for word in words for token in self._tokens(word.text)]
        self.flags: list[Flag] = []
        for index, (token, word) in enumerate(tokens):
            if token.startswith("-"):
                name, equals, value = token.lstrip("-").partition("=")
                held = [word]
                for following, other in () if equals else tokens[index + 1 : index + 2]:
                    if not following.startswith("-"):
                        value, held = following, [word, other]
                self.flags.append(Flag(name.replace("_", "-"), value, held))

    @classmethod
    def of(cls, container: Field) -> "CommandLine":
        return cls(container["command"], container["args"])

    def _tokens(self, text: str) -> list[str]:
        return re.findall(r"[^\s;\\]+", re.sub("[\"']", "", text)) if self.is_script else [text]

    def named(self, *names: str) -> list[Flag]:
        return [flag for flag in self.flags if flag.name in names]

    def last(self, name: str) -> Flag | None:
        """The last occurrence, which is the one that takes effect."""
        return next(reversed(self.named(name)), None)

    @property
    def end(self) -> Field | None:
        """The list that a new word goes to."""
        return self._lists[-1] if self._lists else None

    def add(self, draft: Field, word: str) -> bool:
        """False where the word might not reach the program, or would replace the image's own."""
        if self.is_script or not self._lists:
            return False
        draft.beside(self._lists[-1]).append(word)
        return True

    def remove(self, draft: Field, flags: Sequence[Flag]) -> bool:
        # A chart's lists can stand in different files.
        if self.is_script or any(flag.at.subject is not draft.subject for flag in flags):
            return False
        for word in reversed([word for flag in flags for word in flag.words]):
            draft.beside(word).remove()
        return True


def rollout(
    summary: str, draft: Field, remarks: Sequence[Problem] = (), creates: Sequence[Json] = ()
) -> Fix | None:
    """A fix that restarts pods with the step. None if the pod spec is immutable."""
    fix = template_fix(summary, draft, ANY_VERSION, remarks)
    return fix and replace(fix, works_from=None, creates=creates)
