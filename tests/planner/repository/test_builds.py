"""Builds that take over from earlier ones see every edit."""

import pytest

from planner.repository.kustomize.builds import Builds
from planner.repository.source_file import Source

SETTINGS = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {size: %s}\n"
SYNC = (
    "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\n"
    "spec: {path: ./prod, sourceRef: {name: flux-system}, targetNamespace: %s}\n"
)
FILES = {
    "base/a.yaml": SETTINGS % "small",
    "base/kustomization.yaml": "resources: [a.yaml]\nnamePrefix: x-\n",
    "prod/kustomization.yaml": "resources: [../base]\npatches: [{path: size.yaml}]\n",
    "prod/size.yaml": SETTINGS % "large",
    "sync.yaml": SYNC % "shop",
}


def built(builds):
    subject = builds.sources["base/a.yaml"].subjects[0]
    return [each.result.value for each in builds.builds_of(subject)]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("base/a.yaml", SETTINGS % "small, colour: red"),
        ("base/kustomization.yaml", "resources: [a.yaml]\nnamePrefix: y-\n"),
        ("prod/size.yaml", SETTINGS % "huge"),
        ("sync.yaml", SYNC % "store"),
    ],
)
def test_an_edit_gives_what_a_fresh_reading_gives(file, text):
    sources = {name: Source(name, each) for name, each in FILES.items()}
    earlier = Builds(sources)
    before = built(earlier)
    edited = sources | {file: Source(file, text)}

    assert before != built(Builds(edited, earlier=earlier)) == built(Builds(edited))
