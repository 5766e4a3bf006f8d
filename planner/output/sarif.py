"""SARIF 2.1.0, within the limits of GitHub's code scanning."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import quote

from compat.catalog import Catalog
from migrations.documents.values import Json
from migrations.documents.yaml.parse import ParseError
from planner.files.paths import relative, repository_top
from planner.files.read import read_text
from planner.model.plan import Finding, Patch, Plan
from planner.output import wording
from planner.output.explain import described
from planner.output.json import indented
from planner.output.sarif_fixes import SarifFixes

LEVELS = {"blocker": "error", "warning": "warning", "note": "note"}
_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_MAX_RESULTS, _MAX_TEXT = 25_000, 1024


def render_sarif(
    plan: Plan, root: Path, catalog: Catalog, patches: Mapping[str, Sequence[Patch]] = {}
) -> str:
    findings = wording.worst_first(plan)
    rules = list(dict.fromkeys(finding.rule for finding in findings))
    places = FileUris(plan, root)
    notes = [
        {
            "level": "note",
            "message": {"text": _text(f"Not assessed: {wording.unassessed_text(each)}")},
        }
        for each in plan.unassessed
    ]
    fixes, results = SarifFixes(root, lambda file: quote(places.path(file))), []
    for each in findings[:_MAX_RESULTS]:
        fix = fixes.of(patches[each.id]) if patches.get(each.id) else None
        results.append(_result(each, rules, places) | ({"fixes": [fix]} if fix else {}))
    if fixes.is_cut_short:
        words = "Some results have no fix, since there are too many. `upgrade-plan` makes them all."
        notes.append({"level": "note", "message": {"text": words}})
    if plan.base:
        notes.append({"level": "note", "message": {"text": _text(wording.base_summary(plan.base))}})
    descriptors = [_rule(rule, catalog) for rule in rules]
    driver = {"name": "upgrade-plan", "version": plan.tool_version, "rules": descriptors}
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": results,
        "properties": {"ignored": wording.ignored(plan.findings)},
    }
    return indented({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


class FileUris:
    """CI systems count paths from the top of the repository, and know no symlink."""

    def __init__(self, plan: Plan, root: Path) -> None:
        self._root, real = root, root.resolve()
        self._top = repository_top(real) or real
        named = (plan.cluster.config, plan.request.settings, *(f.file for f in plan.findings))
        self.fallback = next(filter(None, named), plan.request.paths[0])
        """For a finding about the whole cluster, since every result needs a place."""
        self.path = cache(self._path)
        self.lines = lru_cache(maxsize=8)(self._lines)  # findings come file by file

    def _path(self, file: str) -> str:
        return relative((self._root / file).resolve(), self._top)

    def _lines(self, file: str) -> list[str]:
        try:
            return read_text(self._root / file).split("\n")
        except (OSError, ParseError):
            return []


def _rule(id: str, catalog: Catalog) -> Json:
    title, why, sources = described(catalog, id)
    links = [source for source in sources if source.startswith("https://")]
    more = f"For details, run `upgrade-plan explain {id}`."
    return {
        "id": id,
        "shortDescription": {"text": title[:_MAX_TEXT]},
        "fullDescription": {"text": why[:_MAX_TEXT]},
        "help": {
            "text": "\n".join([why, more, *links]),
            "markdown": "\n\n".join([why, more, *(f"<{link}>" for link in links)]),
        },
    } | ({"helpUri": links[0]} if links else {})


def _result(finding: Finding, rules: list[str], places: FileUris) -> Json:
    file, number = finding.file or places.fallback, finding.line or 1
    line = "".join(places.lines(file)[number - 1 : number]).rstrip()
    start = len(line) - len(line.lstrip()) + 1
    end = max(len(line), start) + 1
    region = {"startLine": number, "startColumn": start, "endLine": number, "endColumn": end}
    uri = quote(places.path(file))
    return {
        "ruleId": finding.rule,
        "ruleIndex": rules.index(finding.rule),
        "level": LEVELS[finding.severity],
        "message": {"text": _text(wording.finding_text(finding))},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        "partialFingerprints": {"findingId/v1": finding.id},
        "properties": {"status": finding.status, "step": finding.step},
    }


def _text(text: str) -> str:
    """A message can hold links, written as in Markdown. A user's text must not make one."""
    return wording.printable(text).replace("](", "] (")
