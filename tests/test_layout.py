"""What import-linter cannot hold."""

import ast
from collections import Counter

import grimp

from tests.support import PROJECT

PACKAGES = ("upgrade_plan", "tui", "planner", "migrations", "compat")


def test_no_two_modules_import_each_other():
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {(a, b) for a in graph.modules for b in graph.find_modules_directly_imported_by(a)}

    assert ("planner.pipeline.plan", "planner.route.find") in imports
    assert sorted(pair for pair in imports if pair[::-1] in imports) == []


def test_no_two_public_classes_share_a_name():
    files = [file for package in PACKAGES for file in (PROJECT / package).rglob("*.py")]
    bodies = (node for file in files for node in ast.parse(file.read_bytes()).body)
    names = Counter(node.name for node in bodies if isinstance(node, ast.ClassDef))

    assert names["Plan"] == 1
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []
