import pytest

import upgrade_plan
from tests.support import PLAN, found

SCRIPT = "#!/bin/sh\ncurl -sfL https://get.k3s.io | INSTALL_K3S_VERSION={} sh -\n"
FORMS = {
    "install.sh": SCRIPT.format("v1.30.4+k3s1"),
    "Taskfile.yaml": "env:\n  VERSION: v1.30.4+k3s1\n",
    "k3s.env": "\ufeff# was v1.29.1+k3s1\r\nVERSION='v1.30.4+k3s1'\r\n",
    "user-data": "#cloud-config\nruncmd: [wget https://example.org/v1.30.4%2Bk3s1/k3s]\n",
}


@pytest.mark.parametrize("file", FORMS)
def test_one_release_in_any_file_is_planned_from_and_its_edit_is_left_to_a_person(repo, file):
    repo.write(file, FORMS[file])
    plan = repo.plan("1.32")
    assert (plan.cluster.distribution, plan.current["kubernetes"]) == ("k3s", "v1.30.4+k3s1")
    assert plan.installs[0].evidence[0].file == file
    places = [(e.step, e.file, e.line, e.status) for e in found(plan, "mentioned-version")]
    assert places == [(step, file, 2, "manual") for step in (1, 1, 2)]
    assert not [patch for step in plan.steps for patch in step.patches]


def test_several_releases_are_listed(repo):
    repo.write("server.sh", SCRIPT.format("v1.30.4+k3s1"))
    repo.write("agent.sh", SCRIPT.format("v1.29.8+k3s1"))
    error = repo.run(code=2).stderr
    assert all(each in error for each in ("agent.sh:2", "server.sh:2", "v1.29.8+k3s1", "--from"))


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("README.md", SCRIPT.format("v1.30.4+k3s1")),
        ("install.sh", "# v1.30.4+k3s1\n"),
        ("k3d.yaml", "image: rancher/k3s:v1.30.4-k3s1\n"),
        (".github/workflows/test.yml", "version: v1.30.4+k3s1\n"),
        ("terraform.tfstate", '{"version": "v1.30.4+k3s1"}'),
    ],
)
def test_prose_and_test_clusters_say_nothing(repo, file, text):
    repo.write(file, text)
    assert "Nothing here says" in repo.run(code=2).stderr


def test_any_other_evidence_outranks_it(repo):
    repo.write("install.sh", SCRIPT.format("v1.30.4+k3s1"))
    assert repo.plan("1.32", "v1.31.4+k3s1").current["kubernetes"] == "v1.31.4+k3s1"
    assert repo.plan("1.32", "1.31").cluster.distribution == "kubernetes"
    assert repo.plan("1.32", "1.30").current["kubernetes"] == "v1.30.4+k3s1"


def test_the_plan_can_be_followed_while_the_line_is_changed_by_hand(repo):
    repo.write("install.sh", SCRIPT.format("v1.30.4+k3s1"))
    plan = repo.plan("1.32", out=PLAN)
    for step in plan.steps:
        repo.write("install.sh", SCRIPT.format(step.state["kubernetes"]))
        resolved = [each.id for each in plan.blockers_at(step)]
        assert not upgrade_plan.apply(PLAN, resolved=resolved).new_findings
        upgrade_plan.done(PLAN)
        assert upgrade_plan.refresh(PLAN).target == plan.target
