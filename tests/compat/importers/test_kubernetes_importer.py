"""Kubernetes' own tables, renewed from small stand-ins for what it publishes."""

import json

import pytest
from click.testing import CliRunner

from compat.apis import Api
from compat.catalog import BUILT_IN
from compat.components import Option, OptionTables
from compat.importers import kubernetes
from compat.importers.kubernetes import COMPONENTS, GATES, OPENAPI, REFERENCE
from compat.versions import version
from scripts import renew_catalog

OLD, NEW, LATER = map(version, ("1.40", "1.41", "1.42"))


def openapi(*apis):
    def operation(api):
        group, _, rest = api.rpartition("/")
        of = dict(zip(("group", "version", "kind"), (group, *rest.split()), strict=True))
        return {"x-kubernetes-group-version-kind": of}

    paths = {f"/{api}": {"post": operation(api), "parameters": []} for api in ("v1 Pod", *apis)}
    paths["/pods/{name}/scale"] = {"get": operation("autoscaling/v1 Scale")}
    paths["/version/"] = {"get": {}}
    return json.dumps({"paths": paths}).encode()


def stage(minor, default="true", more=""):
    start = f'Version: version.MustParse("{minor}")'
    return f"\t\t{{{start}, Default: {default}, PreRelease: Beta{more}}}, // until {{later}}\n"


def locked(minor, default="true"):
    return stage(minor, default, ", LockToDefault: true")


def go(head="", **gates):
    rows = "".join(f"\tlibrary.{name}: {{\n{stages}\t}},\n\n" for name, stages in gates.items())
    return f"{head}\nvar gates = map[Feature]VersionedSpecs{{\n{rows}}}\n".encode()


def source(minor, apis=(), gates=None):
    files = dict.fromkeys(GATES, go(WatchList=stage("1.27"))) | {OPENAPI: openapi(*apis)}
    files |= {GATES[-1]: gates} if gates else {}
    return {f"release-{minor}/{path}": data for path, data in files.items()}


def website(branch, minor, flags=(), plugins=()):
    cells = "".join(f'<td colspan="2">{f} string</td>\n' for f in ("--feature-gates", *flags))
    names = ", ".join(["LimitRanger", "Priority", *plugins])
    text = f"{cells}kube=1.1..{minor} Comma-delimited list of admission plugins: {names}. The order"
    return {f"{branch}/{REFERENCE}/{component}.md": text.encode() for component in COMPONENTS}


def reader(files):
    def read(path):
        if path not in files:
            raise FileNotFoundError(path)
        return files[path]

    return read


def tables(rows=()):
    return OptionTables(version("1.15"), OLD, OLD, dict(rows))


def gates_after(rows, before, now):
    files = source(OLD, gates=before) | source(NEW, gates=now)
    _, new = kubernetes.from_source({}, tables(rows), [OLD, NEW], reader(files))
    assert (new.last_for_gates, new.last_for_flags) == (NEW, OLD)
    return new.options


def test_stable_apis_arrive_and_only_those_of_the_minor_before_go():
    known = {"v1 Pod": Api(), "a/v1beta1 Old": Api(since=OLD), "a/v1 Unlisted": Api()}
    files = source(OLD, ["a/v1beta1 Old", "a/v1alpha1 Off"])
    files |= source(NEW, ["a/v2 New", "a/v2beta1 Off"])
    apis, _ = kubernetes.from_source(known, tables(), [OLD, NEW], reader(files))
    assert apis == known | {"a/v1beta1 Old": Api(OLD, NEW), "a/v2 New": Api(since=NEW)}


def test_gates_arrive_are_locked_and_go():
    rows = {f"* gate {name}": Option() for name in ("Locks", "Goes", "Unlisted")}
    rows["kube-proxy gate Goes"] = Option(since=OLD)
    rows["kubelet gate Locks"] = Option(removed=OLD)
    before = go(Locks=stage("1.30"), Goes=stage("1.30") + stage(OLD, "false"))
    now = go(
        'FreshAPI featuregate.Feature = "FreshApi"',
        Locks=stage("1.30") + locked(NEW, "false"),
        FreshAPI=stage("1.0") + stage(NEW),
    )
    found = gates_after(rows, before, now)
    link = (f"https://github.com/kubernetes/kubernetes/blob/release-1.41/{GATES[-1]}",)
    assert found["* gate Locks"] == Option(locked=NEW, final=False, sources=link)
    assert found["* gate Goes"] == Option(removed=NEW, final=False, sources=link)
    assert found["kube-proxy gate Goes"].removed == NEW
    assert found["* gate FreshApi"] == Option(since=NEW)
    assert all(found[key] == rows[key] for key in ("* gate Unlisted", "kubelet gate Locks"))
    assert gates_after(found, before, now) == found


@pytest.mark.parametrize(
    "later",
    [
        locked(LATER),
        stage(
            NEW, more=', LockToDefault: true, MinCompatibilityVersion: version.MustParse("1.41")'
        ),
        "//" + locked(NEW),
    ],
)
def test_a_lock_that_is_not_in_force_is_not_recorded(later):
    found = gates_after({"* gate A": Option()}, go(A=stage(OLD)), go(A=stage(OLD) + later))
    assert found["* gate A"] == Option()


@pytest.mark.parametrize("row", [Option(removed=OLD), Option(locked=OLD, final=True)])
def test_a_gate_that_contradicts_its_row_is_left_to_a_person(row):
    with pytest.raises(ValueError, match=r"contradicts the row `\* gate A`"):
        gates_after({"* gate A": row}, go(A=stage(OLD)), go(A=stage(OLD)))


@pytest.mark.parametrize(
    ("path", "data"),
    [
        (OPENAPI, b"<html>"),
        (OPENAPI, b'{"paths": {}}'),
        (GATES[0], b"404"),
        (GATES[0], go(A=stage(OLD), B="\t\t{Version: v140, PreRelease: Beta},\n")),
    ],
)
def test_a_file_that_is_not_wholly_understood_is_refused(path, data):
    files = source(OLD) | source(NEW) | {f"release-{NEW}/{path}": data}
    with pytest.raises(ValueError, match=r"OpenAPI|does not describe|known form"):
        kubernetes.from_source({}, tables(), [OLD, NEW], reader(files))


def test_a_plugin_that_leaves_the_pages_is_removed_but_a_flag_is_only_named():
    rows = {"kubelet flag old": Option(), "kube-apiserver plugin Old": Option()}
    files = website(f"release-{OLD}", OLD, ["--old"], ["Old"])
    files |= website("main", NEW, ["-n, --new", "--log_dir", "--logtostderr"], ["New"])
    new, unlisted = kubernetes.from_website(tables(rows), [OLD, NEW], reader(files))
    assert (new.last_for_flags, unlisted["kubelet flag old"]) == (NEW, NEW)
    assert new.options["kubelet flag old"] == Option()
    assert new.options["kube-apiserver plugin Old"].removed == NEW
    assert new.options["kube-apiserver plugin New"] == Option(since=NEW)
    flags = {key.split()[2] for key in new.options if key.startswith("kubelet ")}
    assert flags == {"old", "new", "feature-gates"}


def test_the_pages_of_another_minor_are_refused():
    files = website(f"release-{OLD}", OLD) | website("main", OLD)
    with pytest.raises(ValueError, match=r"pages of 1\.40 in place of those of 1\.41"):
        kubernetes.from_website(tables(), [OLD, NEW], reader(files))


def test_a_renewal_keeps_every_built_in_row_and_names_unlisted_flags(catalog, tmp_path):
    old, new = catalog.minors[-2:]
    files = source(old) | source(new) | website(f"release-{old}", old, ["--v"])
    for path, data in (files | website("main", new)).items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(data)
    places = [f"--source=kubernetes.{name}={tmp_path}" for name in ("source", "docs")]
    arguments = ["--only=kubernetes", *places, f"--out={tmp_path / 'out'}"]
    result = CliRunner().invoke(renew_catalog.main, arguments)
    assert result.exit_code == 0, result.output
    assert f"kubelet {new} no longer lists --v." in result.output
    for name in ("apis.json", "options.json"):
        assert (tmp_path / "out" / name).read_text() == (BUILT_IN / name).read_text()


def test_the_tables_reach_the_last_minor_that_a_route_can(catalog):
    assert catalog.options.last_for_flags == catalog.options.last_for_gates == catalog.minors[-1]


@pytest.mark.parametrize(
    ("component", "kind", "name"),
    [
        ("kubelet", "flag", "containerd"),
        ("kube-controller-manager", "flag", "concurrent-service-syncs"),
        ("kubelet", "gate", "SidecarContainers"),
        ("kube-apiserver", "plugin", "PodGroupWorkloadExists"),
    ],
)
def test_what_goes_in_1_37(catalog, component, kind, name):
    assert catalog.option(component, kind, name).removed == version("1.37")
