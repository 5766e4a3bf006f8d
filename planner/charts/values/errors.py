"""Hints in a failed render. Only the chart's own text leaves this module, never helm's."""

import re

from migrations.documents.values import KeyPath
from planner.charts.helm_program import HelmOutput
from planner.charts.values.bench import Bench

_PLACE = re.compile(r"/((?:charts/[\w.-]+/)*)(templates/[\w./-]+):(\d+)")
_VALUE = re.compile(r"\.Values((?:\.\w+)+)")
_DOTTED = re.compile(r"(?<![\w./-])\.?(?:Values\.)?([A-Za-z]\w*(?:\.\w+)*)")
_SAID = re.compile(r"execution error at \([^)]*\): (.*)", re.DOTALL)
_FORMAT = re.compile(r'printf\s+"([^"\\\n]*%[^"\\\n]*)"')
_PROSE = re.compile(r"\w+ \w+ \w+")
_VERB = re.compile(r"%[vsdq]")
_MOST_LINES = 50
_LINES_BEFORE = 4
_LONGEST_QUOTE = 300


def message_of(output: HelmOutput) -> str:
    """What a `fail` or `required` said. It may hold a value."""
    found = _SAID.search(output.error or "")
    return found[1].partition("\n\nUse --debug flag")[0].strip() if found else ""


def error_of(output: HelmOutput) -> str:
    """Without helm's warnings, and without a line of the output, which other values move."""
    error = (output.error or "").partition("Error: ")[2]
    return re.sub(r"line \d+", "", error)


def source_lines(bench: Bench, output: HelmOutput) -> list[tuple[KeyPath, str]]:
    """The line that failed and then those before it, each with the key of its chart's values."""
    homes = dict(bench.scopes)
    found: list[tuple[KeyPath, str]] = []
    for place in reversed(list(_PLACE.finditer(output.error or ""))):
        under: KeyPath = tuple(place[1].split("/")[1::2])
        text = bench.contents.templates.get(f"{homes.get(under)}{place[2]}", "")
        lines = text.split("\n")[: int(place[3])]
        found += [(under, line) for line in reversed(lines[-_LINES_BEFORE - 1 :])]
    return found


def named_keys(bench: Bench, output: HelmOutput) -> list[list[str]]:
    """The keys of each dotted name that may be at fault, the likeliest first."""
    message = message_of(output) or " ".join(re.findall(r"at <(.*?)>:", output.error or "")[::-1])
    texts = [*(line for _, line in source_lines(bench, output)[:2]), message]
    texts += [line for _, line in source_lines(bench, output)[2:]]
    chains = (chain for text in texts for chain in re.findall(r"[\w.-]+", text))
    return [chain.strip(".").split(".") for chain in dict.fromkeys(chains)]


def named_paths(bench: Bench, output: HelmOutput) -> list[KeyPath]:
    """Values that the chart may be asking for. Each is spelled out in one of its templates."""
    lines = source_lines(bench, output)
    found = [(*under, *e[1:].split(".")) for under, line in lines for e in _VALUE.findall(line)]
    for name in _DOTTED.findall(message_of(output)):
        if f".Values.{name}" in bench.text or ("." in name and name in bench.text):
            found.append((*(lines[0][0] if lines else ()), *name.split(".")))
    return list(dict.fromkeys(found))


def quote(bench: Bench, output: HelmOutput) -> str:
    """The lines of the error that a template spells out, with `...` for what it fills in."""
    formats = [_VERB.split(each) for each in _FORMAT.findall(bench.text) if _PROSE.search(each)]
    lines = (line.strip() for line in message_of(output).splitlines()[:_MOST_LINES])
    own = (_as_written(line, bench.text, formats) for line in lines if not line.startswith("#"))
    text = " ".join(filter(None, own))
    return text if text.isprintable() and len(text) <= _LONGEST_QUOTE else ""


def _as_written(line: str, templates: str, formats: list[list[str]]) -> str:
    if line.count(" ") > 2 and line in templates:
        return line
    fitting = (e for e in formats if line.startswith(e[0]) and all(part in line for part in e))
    return max(("...".join(parts) for parts in fitting), key=len, default="")
