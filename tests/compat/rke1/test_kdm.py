import json
import lzma

import pytest

from compat.rke1.kdm import import_kdm
from compat.versions import version
from planner.catalog.import_metadata import import_metadata
from planner.errors import UpgradePlanError
from tests.support import only, stops

NEW = "v1.32.20-rancher1-1"


def images(tag):
    return {"kubernetes": f"rancher/hyperkube:{tag}", "metricsServer": "rancher/ms:v0.9.0"}


METADATA = {
    "K8sVersionRKESystemImages": {
        "v1.19.90-rancher1-1": images("v1.19.90-rancher1"),
        "v1.31.90-rancher1-4": images("v1.31.90-rancher1"),
        "v1.31.90-rancher1-10": images("v1.31.90-rancher1"),
        "v1.32.6-rancher1-1": images("not-what-the-catalog-says"),
        NEW: images("v1.32.20-rancher1"),
    },
    "K8sVersionInfo": {
        "v1.19": {"maxRKEVersion": "1.3.99"},
        NEW: {"minRKEVersion": "1.8.14-rc0"},
    },
    "K8sVersionedTemplates": {
        "metricsServer": {">=1.8.0-rancher0 < 1.32.0-rancher0": "old", ">=1.32.0-rancher0 ": "new"},
        "templateKeys": {"old": "kind: X", "new": "kind: Y"},
    },
    "RKEDefaultK8sVersions": {"default": NEW},
    "K8sVersionDockerInfo": {"1.32": ["27.5.x", "28.0.x"]},
}


@pytest.fixture
def data(tmp_path):
    file = tmp_path / "data.json.xz"
    file.write_bytes(lzma.compress(json.dumps(METADATA).encode()))
    return file


def test_a_release_lists_the_newest_build_of_each_minor_within_its_limits(catalog):
    (release,) = import_kdm(
        json.dumps(METADATA).encode(), "data.json", catalog, version("1.8.13")
    ).releases
    assert [b.text for b in release.lists] == ["v1.31.90-rancher1-10", "v1.32.6-rancher1-1"]
    assert "v1.19.90-rancher1-1" in release.accepts
    assert NEW not in release.accepts
    assert release.docker == {"1.32": "27.5 28.0"}


def test_images_get_cluster_yml_keys_and_templates_follow_their_ranges(catalog):
    first, *_, last = import_kdm(json.dumps(METADATA).encode(), "data.json", catalog).builds
    assert last.images["metrics_server"] == "rancher/ms:v0.9.0"
    assert (first.templates, last.templates) == ({"metricsServer": "old"}, {"metricsServer": "new"})


def test_later_runs_use_an_import_and_call_its_pairing_inferred(data, repo):
    repo.cluster("v1.32.6-rancher1-1")
    before = repo.plan()
    for _ in range(2):
        repo.run("catalog", "import", str(data))
    plan = repo.plan()
    assert stops(plan) == [("v1.8.14", NEW)]
    assert NEW in only(plan, "inferred-pairing").message
    assert plan.catalog_digest != before.catalog_digest
    assert plan.current == before.current  # what was known is not overwritten


def test_naming_the_release_confirms_the_pairing(data, repo):
    repo.cluster("v1.32.6-rancher1-1")
    repo.run("catalog", "import", str(data), "--rke", "v1.8.14")
    assert repo.plan().steps[0].support["kubernetes"] == "supported"


@pytest.mark.parametrize("content", [b"", b"{}", b"[1]", b"\xff\x00", b"\xfd7zXZ\x00broken"])
def test_another_file_is_refused_by_name(tmp_path, content):
    (tmp_path / "other.json").write_bytes(content)
    with pytest.raises(UpgradePlanError, match=r"other\.json"):
        import_metadata(tmp_path / "other.json", None)


def test_a_file_cannot_contradict_a_confirmed_release(data, repo):
    error = repo.run("catalog", "import", str(data), "--rke", "v1.3.24", code=2).stderr
    assert "is not the data of RKE v1.3.24" in error
