"""The importer of CRDs, and what the catalog has from it."""

import json

import msgspec
import pytest

from compat.addon_apis import CrdOrigin, Difference, Served, Span, conversions, origins, served_apis
from compat.catalog import load_catalog
from compat.decoding import decode
from compat.importers.crds import as_json, served
from compat.versions import version

HOME = "https://github.com/team/gate"
ORIGIN = CrdOrigin(HOME, version("1.0"), ("crds",), ("example.com",))
TEXT = {"type": "string"}


class Tags:
    def __init__(self, trees):
        self.trees = trees

    def tags(self):
        return list(self.trees)

    def files(self, tag, paths):
        return {
            name: text for name, text in self.trees[tag].items() if name.startswith(tuple(paths))
        }


def crd(group="gate.example.com", **specs):
    """The last version is stored, and one whose spec is None is not served."""
    versions = [
        {
            "name": name,
            "served": spec is not None,
            "storage": name == list(specs)[-1],
            "schema": {"openAPIV3Schema": {"properties": {"spec": spec or {}}}},
        }
        for name, spec in specs.items()
    ]
    spec = {"group": group, "names": {"kind": "Gate"}, "versions": versions}
    head = "{{- if .Values.crds }}\nkind: CustomResourceDefinition\n"
    return f"{head}spec: {json.dumps(spec, indent=1)}\n"


def read(trees, origin=ORIGIN):
    return served(origin, lambda _: Tags({tag: {"crds/a.yaml": t} for tag, t in trees.items()}))


def test_it_finds_the_very_patch_at_which_a_version_comes_or_goes(tmp_path):
    old, both, new = crd(v1beta1={}), crd(v1beta1={}, v1={}), crd(v1beta1=None, v1={})
    other = "---\n" + crd("other.org", v1={})
    table = read(
        {"v0.9.0": "", "v1.0.0": old + other, "v1.1.0": both, "v1.2.0-rc.1": "", "v1.2.0": both}
        | {"v1.2.1": new, "v1.2.2": new}
    )
    assert {key: api.served for key, api in table.apis.items()} == {
        "gate.example.com/v1 Gate": (Span(version("1.1")),),
        "gate.example.com/v1beta1 Gate": (Span(None, version("1.2.1")),),
    }
    assert table.sources == (f"{HOME}/tree/v1.2.2/crds",)
    (file := tmp_path / "a.json").write_text(as_json({"gate": table}))
    assert msgspec.structs.astuple(decode(file, dict[str, Served])["gate"])[:3] == (
        version("1.0"),
        version("1.2"),
        table.apis,
    )


def test_it_records_how_the_successor_differs():
    old = {"properties": {"gone": TEXT, "mode": TEXT | {"default": "a"}, "same": TEXT}}
    new = {"properties": {"mode": TEXT | {"enum": ["b"]}, "more": TEXT, "same": TEXT}}
    new["required"] = ["same"]
    table = read({"v1.0.0": crd(v1beta1=old, v1=new), "v1.1.0": crd(v1=new)})
    assert table.apis["gate.example.com/v1beta1 Gate"].successors == {
        "gate.example.com/v1": (
            Difference("spec.gone", "removed"),
            Difference("spec.mode", "values", ("b",)),
            Difference("spec.mode", "default", ('"a"',)),
            Difference("spec.more", "added"),
            Difference("spec.same", "required"),
        )
    }


def test_it_follows_a_release_to_the_repositories_that_it_pins():
    part = "https://github.com/team/part"
    checkouts = {
        HOME: Tags(
            {"v1.0.0": {"pins/a.yaml": f"- {part}/releases/download/v0.4.2/part.crds.yaml"}}
        ),
        part: Tags({"v0.4.1": {"crds/a.yaml": crd(v1={})}, "v0.5.0": {"crds/a.yaml": crd(v2={})}}),
    }
    origin = msgspec.structs.replace(ORIGIN, pins="pins")
    assert list(served(origin, checkouts.__getitem__).apis) == ["gate.example.com/v1 Gate"]


@pytest.mark.parametrize("text", ["", "kind: CustomResourceDefinition\nspec: [\n"])
def test_a_release_without_legible_crds_is_an_error_and_no_removal(text):
    with pytest.raises(ValueError, match=r"v1\.1\.0 of https"):
        read({"v1.0.0": crd(v1={}), "v1.1.0": text})


def test_a_minor_alone_counts_as_any_of_its_patches():
    span = Span(version("1.1.2"), version("1.3.4"))
    assert [version(v) in span for v in ("1.1", "1.1.1", "1.3", "1.3.4", "1.4")] == [
        *(True, False, True, False, False)
    ]


def test_the_tables_agree_with_each_other():
    assert origins().keys() == served_apis().keys() <= load_catalog().addons.keys()
    apis = {key: api for table in served_apis().values() for key, api in table.apis.items()}
    for guide in conversions().guides:
        own = [
            api
            for key, api in apis.items()
            if key.startswith(f"{guide.group}/") and key.split()[1] in guide.kinds
        ]
        changes = (each for api in own for found in api.successors.values() for each in found)
        removed = {each.path for each in changes if each.how == "removed"}
        assert own
        assert {*guide.unused, *guide.moved, *guide.first_of, *guide.instead} <= removed


def test_no_step_of_flux_drops_a_version_that_the_release_before_it_stores():
    flux = load_catalog().addons["flux"]
    lines = [each.version.line for each in flux.releases]
    apis = served_apis()["flux"].apis.values()
    for old, new in ((old, new) for old in lines for new in lines if old < new):
        is_allowed = not any(old < stop.first and new > stop.last for stop in flux.stops)
        is_safe = not any(api.ended(new) for api in apis if any(old in s for s in api.stored))
        assert is_allowed == is_safe, (old, new)
