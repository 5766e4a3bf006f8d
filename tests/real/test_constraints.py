"""Version constraints, against the `semverCompare` of the real helm."""

import json
import subprocess
from itertools import product

import pytest

from compat.constraints import satisfies
from compat.versions import version

SIGNS = ["", "=", "!=", ">", "<", ">=", "=>", "<=", "=<", "~", "~>", "^", ">= "]
BOUNDS = """* x 0 0.0 0.0.0 0.0.3 0.2 0.2.3 0.x 1 1.x 1.X.3 1.2 1.2.* v1.2.3 1.2.0-0 1.2-0 1.x-0
    1.2.3-rc.2 1.2.3+up4 *-0 1.02.3""".split()  # noqa: SIM905
COMBINED = [
    ">=1.2, <2",
    ">=1.2 ,<2 != 1.2.3",
    " >= 1.2.0-0 < 1.3.0 ",
    ">=1.0.0-0 <1.2.0 || >=1.2.3",
    "0.2.x||^1.2.4",
    "0.2 - 1.2",
    "v0.2.3 - 1.2.3-rc.2 || 2 - 3",
    "0.2.3 - 1.x, !=1.2.3",
    "1.2.0-1.3.0",
]
RELEASES = """0.0.0 0.0.3 0.0.4 0.1.0 0.2.0 0.2.3 0.2.9 0.3.0 1.0.0-0 1.0.0 1.1.9 1.2.0-0
    1.2.0-alpha 1.2.0 1.2.3-rc.1 1.2.3-rc.2 1.2.3-rc.10 v1.2.3 1.2.3+rke2r1 1.2.4 1.3.0-rc.1 1.3.0
    2.0.0-rc.1 2.0.0 10.1.0""".split()  # noqa: SIM905
TEMPLATE = """kind: Answers
admitted:
{{- range $constraint := .Values.constraints }}
- "{{ range $.Values.releases }}{{ if semverCompare $constraint . }}{{ . }} {{ end }}{{ end }}"
{{- end }}
"""


def by_helm(home, constraints):
    (home / "templates").mkdir()
    (home / "templates/answers.yaml").write_text(TEMPLATE)
    (home / "Chart.yaml").write_text("apiVersion: v2\nname: answers\nversion: 1.0.0\n")
    (home / "values.yaml").write_text(
        json.dumps({"constraints": constraints, "releases": RELEASES})
    )
    return subprocess.run(["helm", "template", home], capture_output=True, text=True)


def test_each_constraint_admits_what_it_does_in_helm(tmp_path):
    constraints = [*map("".join, product(SIGNS, BOUNDS)), *COMBINED]
    done = by_helm(tmp_path, constraints)
    assert not done.stderr
    lines = [line[2:].strip('"').split() for line in done.stdout.splitlines() if line[:2] == "- "]
    ours = {c: [each for each in RELEASES if satisfies(version(each), c)] for c in constraints}
    assert ours == dict(zip(constraints, lines, strict=True))


@pytest.mark.parametrize("text", ["1.2 ||", ">=1,", ">=1<2", "1.2.3.4", "==1.2.3", "V1.2.3"])
def test_what_helm_refuses_is_refused(tmp_path, text):
    assert "constraint" in by_helm(tmp_path, [text]).stderr
    with pytest.raises(ValueError, match="is not a version constraint"):
        satisfies(version("1.2.3"), text)
