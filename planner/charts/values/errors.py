"""Hints in a failed render. Only the chart's own text leaves this module, never helm's."""

import re

from migrations.documents.values import KeyPath
from planner.charts.render import HelmOutput
from planner.charts.values.bench import Bench

_PLACE = re.compile(r"/((?:charts/[\w.-]+/)*)(templates/[\w./-]+):(\d+)")
_VALUE = re.compile(r"\.Values((?:\.\w+)+)")
_DOTTED = re.compile(r"(?<![\w./-])\.?(?:Values\.)?([A-Za-z]\w*(?:\.\w+)*)")
_SAID = re.compile(r"execution error at \([^)]*\): (.*)", re.DOTALL)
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


def named_keys(bench: Bench, output: HelmOutput) -> list[str]:
    """Words that may be the key at fault, the likeliest first."""
    message = message_of(output) or " ".join(re.findall(r"at <(.*?)>:", output.error or "")[::-1])
    texts = [*(line for _, line in source_lines(bench, output)[:2]), message]
    texts += [line for _, line in source_lines(bench, output)[2:]]
    chains = (chain for text in texts for chain in re.findall(r"[\w.-]+", text))
    return list(dict.fromkeys(word for chain in chains for word in reversed(chain.split("."))))


def named_paths(bench: Bench, output: HelmOutput) -> list[KeyPath]:
    """Values that the chart may be asking for. Each is spelled out in one of its templates."""
    lines = source_lines(bench, output)
    found = [(*under, *e[1:].split(".")) for under, line in lines for e in _VALUE.findall(line)]
    for name in _DOTTED.findall(message_of(output)):
        if f".Values.{name}" in bench.text or ("." in name and name in bench.text):
            found.append((*(lines[0][0] if lines else ()), *name.split(".")))
    return list(dict.fromkeys(found))


def quote(bench: Bench, output: HelmOutput) -> str:
    """The lines of the error that stand word for word in a template."""
    lines = (line.strip() for line in message_of(output).splitlines())
    own = [line for line in lines if line.count(" ") > 2 and line in bench.text]
    text = " ".join(line for line in own if not line.startswith("#"))
    return text if text.isprintable() and len(text) <= _LONGEST_QUOTE else ""
