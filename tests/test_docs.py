"""The links, paths and names in the docs lead somewhere."""

import re

import pytest

from tests.support import PROJECT

PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted(PROJECT.glob("docs/*.md"))]
PACKAGES = ("upgrade_plan", "tui", "planner", "migrations", "compat")
DIRECTORIES = "|".join((*PACKAGES, r"\.ci", "benchmarks", "docs", "examples", "scripts", "tests"))
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def links(page):
    return re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))


def resolves(link, page):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors(target))


@each_page
def test_links_resolve(page):
    assert [link for link in links(page) if not resolves(link, page)] == []


def test_a_wrong_file_or_anchor_does_not_resolve():
    tried = ("#limits", "docs/live.md#permissions", "#nothing", "docs/live.md#limits", "none.md")

    assert [resolves(link, PAGES[0]) for link in tried] == [True, True, False, False, False]


@each_page
def test_repository_paths_exist(page):
    """Also those in the commands of a code block."""
    paths = re.findall(rf"[` ]((?:{DIRECTORIES})/[\w./-]*)", page.read_text("utf-8"))

    assert [path for path in paths if not (PROJECT / path.rstrip(".")).exists()] == []


def test_the_readme_links_every_page():
    assert {str(page.relative_to(PROJECT)) for page in PAGES[1:]} <= set(links(PAGES[0]))


def test_the_names_on_the_architecture_page_are_defined():
    files = (file for package in PACKAGES for file in (PROJECT / package).rglob("*.py"))
    source = "\n".join(file.read_text("utf-8") for file in files)
    defined = set(re.findall(r"^ *(?:def |class |(?=\w+(?::| =)))(\w+)", source, re.MULTILINE))
    names = set(re.findall(r"`([A-Z]\w+|[a-z]+_\w+)`", prose(PROJECT / "docs/architecture.md")))

    assert "ClusterState" in names
    assert names - defined - set(PACKAGES) == set()
