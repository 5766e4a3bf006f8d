"""Our fixtures on real API servers, as a cluster meets them: the old object, then the update."""

import shutil
import time
from pathlib import Path

import pytest

import upgrade_plan
from compat.versions import version
from migrations.documents.yaml.parse import load
from tests.real import server
from tests.real.conftest import MINORS

FIXTURES = Path(__file__).parent / "fixtures"
# What a conversion is meant to leave different. Notes tell the operator of the first two.
MAY_DIFFER = {"revisionHistoryLimit", "progressDeadlineSeconds", "deprecatedTopology", "nodeName"}


def migrated(root, start, end):
    """The objects after the plan from `start` to `end`, by kind and name."""
    plan = root.parent / f"plan-{end}"
    upgrade_plan.plan(root, from_={"kubernetes": start}, to={"kubernetes": end}, out=plan)
    upgrade_plan.apply(plan, root=root, all_steps=True)
    objects = (obj for file in sorted(root.iterdir()) for obj in load(file.read_text()))
    return {(obj["kind"], obj["metadata"]["name"]): obj for obj in objects}


@pytest.fixture(scope="module", params=MINORS)
def cluster(request, _isolated, tmp_path_factory):
    """A server with the objects as they arrive on its minor, and as they are to leave it."""
    minor, directory = request.param, tmp_path_factory.mktemp("cluster")
    root = Path(shutil.copytree(FIXTURES, directory / "repo"))
    arrived = migrated(root, "1.15", minor)
    leaving = migrated(root, minor, version(minor).next_line.text)
    with server.api_server(minor, directory) as api:
        served = {key: obj for key, obj in arrived.items() if api.collection(obj)}
        for obj in served.values():
            api.create(obj)
        yield minor, api, arrived, {key: leaving[key] for key in served}


def behaviour(value):
    if isinstance(value, dict):
        return {key: behaviour(item) for key, item in value.items() if key not in MAY_DIFFER}
    return [behaviour(item) for item in value] if isinstance(value, list) else value


def comparable(obj):
    body = behaviour({key: obj[key] for key in obj.keys() - {"metadata", "status"}})
    if obj["kind"] == "CustomResourceDefinition":  # its schema is judged by what it keeps, below
        body["spec"].pop("preserveUnknownFields", None)
        for each in body["spec"]["versions"]:
            each.pop("schema", None)
    if obj["kind"] == "ClusterRole":  # the same step adds rules for the new groups
        body["rules"] = body["rules"][:1]
    if obj["kind"] == "HorizontalPodAutoscaler":  # the server moves the CPU metric last
        body["spec"]["metrics"].sort(key=repr)
    return body


def test_the_server_takes_each_update_and_keeps_the_behaviour(cluster, catalog):
    minor, api, arrived, leaving = cluster
    for key, obj in arrived.items():
        known = catalog.api(obj["apiVersion"], obj["kind"])
        assert key in leaving or known.since > version(minor), f"{key} is left on a removed API"
    converted = 0
    for key, new in leaving.items():
        before = api.read(new)
        after = api.update(new)
        if new["apiVersion"] != arrived[key]["apiVersion"]:
            converted += 1
            assert comparable(after) == comparable(before), key
    removes = any(api.removed == version(minor).next_line for api in catalog.apis.values())
    assert bool(converted) == removes


def test_a_custom_resource_keeps_every_field(cluster):
    _, api, _, leaving = cluster
    api.update(leaving["CustomResourceDefinition", "backups.example.com"])
    spec = {
        "port": "http",
        "targets": [{"name": "db", "undeclared": {"deep": 1}}],
        "labels": {"a": {"note": "x", "undeclared": 2}},
        "options": {"any": {"thing": [{"at": "all"}]}},
        "raw": [{"free": {"form": 1}}],
        "either": {"an": "object"},
        "undeclared": {"deep": [{"er": 3}]},
    }
    backup = {"apiVersion": "example.com/v1", "kind": "Backup", "metadata": {"name": "nightly"}}
    backup |= {"spec": spec, "undeclared": 4}
    for _ in range(100):
        if api.collection(backup):
            break
        time.sleep(0.1)
    api.create(backup)
    stored = api.read(backup)
    assert (stored["spec"], stored["undeclared"]) == (spec, 4)


def test_the_server_would_catch_a_changed_selector(cluster):
    """Shows that the update above can fail."""
    _, api, _, leaving = cluster
    web = leaving["Deployment", "web"]
    other = web | {"spec": web["spec"] | {"selector": {"matchLabels": {"app": "web"}}}}
    with pytest.raises(AssertionError, match="immutable"):
        api.update(other)
