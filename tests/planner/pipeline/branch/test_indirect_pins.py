"""Versions that a branch changes somewhere else than in the pin."""

import pytest

from tests.branches import against_main, branch_off, changes
from tests.charts import application, dump, manifest, release, source, umbrella
from tests.support import only
from tests.wiki_chart import URL, wiki

ON_1_30 = {"from_": {"kubernetes": "1.30"}}
HELMFILE = """\
releases:
  - name: wiki
    chart: docs/wiki
    version: %s
"""


def edited(repo, base, branch):
    branch_off(repo, base)
    for name, text in branch.items():
        repo.write(name, text)
    return against_main(**ON_1_30)


def settings(**data):
    return dump(manifest("v1", "ConfigMap", "settings", "apps", data=data))


@pytest.mark.parametrize(
    ("before", "after", "ends"),
    [
        ({"A": "b"}, {"WIKI": "2.0.0"}, ("no version", "2.0.0")),
        ({"WIKI": "2.0.0"}, {"A": "b"}, ("2.0.0", "no version")),
        ({"WIKI": "1.x"}, {"WIKI": ">=2"}, ("1.x", ">=2")),
    ],
)
def test_a_variable_that_is_added_removed_or_a_range(repo, before, after, ends):
    base = {"a.yaml": wiki("${WIKI:=1.0.0}"), "b.yaml": settings(**before)}
    assert changes(edited(repo, base, {"b.yaml": settings(**after)})) == [
        ("chart/wiki", *ends, False)
    ]


@pytest.mark.parametrize(
    ("file", "text"), [("b.yaml", settings(WIKI="2.0.0")), ("b.env", "WIKI=2.0.0\n")]
)
def test_a_variable_in_a_new_file(repo, file, text):
    result = edited(repo, {"a.yaml": wiki("${WIKI:=1.0.0}")}, {file: text})
    assert only(result, "change-not-judged").file == file


@pytest.mark.parametrize(
    "pin",
    [
        "{{ .Values.wiki.version }}",
        """'{{ .Values.wiki.version | default "1.0.0" }}'""",
        '{{ index .Environment.Values "wiki" "version" }}',
        '{{ .Values | get "wiki.version" "1.0.0" }}',
    ],
)
@pytest.mark.parametrize("key", ["wiki", "other"])
def test_a_value_of_a_helmfile_environment(repo, pin, key):
    old = {"wiki": {"version": "1.0.0"}, "other": {"version": "1.0.0"}}
    base = {"helmfile.yaml.gotmpl": HELMFILE % pin, "live.yaml": dump(old)}
    result = edited(repo, base, {"live.yaml": dump(old | {key: {"version": "2.0.0"}})})
    assert changes(result) == [("chart/wiki", "1.0.0", "2.0.0", False)] * (key == "wiki")
    assert all("variable wiki.version" in each.message for each in result.findings)


def test_a_default_in_a_file_that_is_no_yaml(repo):
    base, branch = (
        {"helmfile.yaml.gotmpl": HELMFILE % f'{{{{ .Values.wiki | default "{each}" }}}}'}
        for each in ("1.0.0", "2.0.0")
    )
    assert only(edited(repo, base, branch), "change-not-judged")


@pytest.mark.parametrize("key", ["wiki", "other"])
def test_the_source_of_a_replacement(repo, key):
    origin = {"kind": "ConfigMap", "name": "settings", "fieldPath": "data.wiki"}
    target = {"select": {"kind": "HelmRelease"}, "fieldPaths": ["spec.chart.spec.version"]}
    build = {
        "resources": ["a.yaml", "b.yaml"],
        "replacements": [{"source": origin, "targets": [target]}],
    }
    old = {"wiki": "1.0.0", "other": "1.0.0"}
    base = {"a.yaml": wiki("0.0.0"), "b.yaml": settings(**old), "kustomization.yaml": dump(build)}
    result = edited(repo, base, {"b.yaml": settings(**old | {key: "2.0.0"})})
    assert changes(result) == [("chart/wiki", "1.0.0", "2.0.0", False)] * (key == "wiki")


@pytest.mark.parametrize("tag", [{}, {"tag": "1.0.0"}])
def test_a_digest(repo, tag):
    def files(digit):
        ref = tag | {"digest": f"sha256:{digit * 64}"}
        chart = source("OCIRepository", "wiki", url="oci://example.org/wiki", ref=ref)
        return {"a.yaml": dump(chart, release(chartRef={"kind": "OCIRepository", "name": "wiki"}))}

    assert only(edited(repo, files("1"), files("2")), "change-not-judged")


def locked(version):
    return dump({"dependencies": [{"name": "wiki", "repository": URL, "version": version}]})


def test_the_lock_file_of_an_umbrella_chart(repo):
    about = dump(umbrella(name="wiki", repository=URL, version=">=1.0.0"))
    base = {"site/Chart.yaml": about, "site/Chart.lock": locked("1.0.0")}
    result = edited(repo, base, {"site/Chart.lock": locked("2.0.0")})
    assert [each[:3] for each in changes(result)] == [("chart/wiki", "1.0.0", "2.0.0")]


def test_a_lock_file_that_git_ignores_changes_nothing(repo):
    about = dump(umbrella(name="wiki", repository=URL, version=">=1.0.0"))
    base = {"site/Chart.yaml": about, "site/Chart.lock": locked("1.0.0"), ".gitignore": "*.lock\n"}
    assert changes(edited(repo, base, {"notes.md": "More.\n"})) == []


def test_a_release_that_gets_another_chart(repo):
    result = edited(repo, {"a.yaml": wiki("1.0.0")}, {"a.yaml": wiki("1.0.0", chart="pages")})
    assert changes(result) == [("chart/wiki", "wiki 1.0.0", "pages 1.0.0", False)]


@pytest.mark.parametrize(
    ("versions", "expected"),
    [
        (["1.0.0", "2.0.0", "2.0.0"], [("chart/wiki", "1.0.0", "2.0.0", False)]),
        (["1.0.0", "1.0.0", "2.0.0", "3.0.0"], []),
        (["1.0.0", "1.0.0"], []),
    ],
)
def test_the_entries_of_an_application_set(repo, versions, expected):
    def files(versions):
        pin = {"repoURL": URL, "chart": "wiki", "targetRevision": "{{wiki}}"}
        elements = [{"site": f"site-{n}", "wiki": each} for n, each in enumerate(versions)]
        spec = {
            "generators": [{"list": {"elements": elements}}],
            "template": {"spec": {"source": pin}},
        }
        return {"a.yaml": dump(application("wiki", "ApplicationSet", **spec))}

    assert changes(edited(repo, files(["1.0.0", "1.0.0", "2.0.0"]), files(versions))) == expected
