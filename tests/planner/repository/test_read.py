import json
import os

import pytest

from tests.support import NODES, V, docker_info, found, only, rkestate
from upgrade_plan import UpgradePlanError

CONFIG = f"{NODES}kubernetes_version: {V[23]}\n"


def nodes(*kubelets):
    items = "".join(
        f"- {{apiVersion: v1, kind: Node, metadata: {{name: n{n}}}, status: {{nodeInfo: "
        f"{{kubeletVersion: {kubelet}, containerRuntimeVersion: 'docker://19.3.15'}}}}}}\n"
        for n, kubelet in enumerate(kubelets)
    )
    return f"apiVersion: v1\nkind: List\nitems:\n{items}"


def evidence(plan):
    (install,) = (each for each in plan.installs if each.id == "kubernetes")
    return [(each.source, each.file, each.line) for each in install.evidence]


@pytest.mark.parametrize("name", ["rke/prod.YAML", "cluster.yml.tmpl", "größe", "a b.json"])
def test_a_config_is_known_by_its_content(repo, name):
    repo.write(name, CONFIG)
    repo.write("vars.yml", f"kubernetes_version: {V[20]}\nrke_user: ops\nrke_dir: /opt\n")
    repo.write("kind.yaml", "apiVersion: a/v1\nkind: Cluster\nnodes: [{role: worker}]\n")
    assert repo.plan("1.24").cluster.config == name


def test_the_version_can_come_from_the_pinned_images(repo):
    repo.cluster(
        '""',
        """
        system_images:
          kubernetes: rancher/hyperkube:v1.20.15-rancher1
          ingress: rancher/nginx-ingress-controller:nginx-1.1.0-rancher1
          alpine: rancher/rke-tools:v0.1.78
        """,
    )
    plan = repo.plan("1.21")
    assert plan.current["kubernetes"] == "v1.20.15-rancher1-1"
    assert evidence(plan) == [("system_images.kubernetes", "cluster.yml", 5)]


def test_the_state_file_outranks_a_config_that_would_skip_minors(repo):
    repo.cluster(24)
    repo.write("cluster.rkestate", rkestate(V[21]))
    plan = repo.migrate("1.23")
    assert plan.current["kubernetes"] == V[21]
    finding = only(plan, "version-disagreement")
    assert (finding.severity, finding.step) == ("blocker", 1)
    assert f"lowers it to {V[22]}" in finding.message


def test_a_stated_version_may_lower_the_config_without_a_blocker(repo):
    repo.cluster(24)
    finding = only(repo.plan("1.23", V[21]), "version-disagreement")
    assert finding.severity == "warning"
    assert "would skip a minor" in finding.message


def test_a_pinned_image_in_the_state_outranks_the_default_beside_it(repo):
    repo.cluster(None)
    pinned = {"kubernetes": "rancher/hyperkube:v1.21.14-rancher1"}
    repo.write("cluster.rkestate", rkestate(V[24], systemImages=pinned))
    assert repo.plan("1.22", paths="cluster.yml").current["kubernetes"] == V[21]


def test_from_outranks_everything_but_cannot_hide_a_downgrade(repo):
    repo.cluster(23)
    repo.write("cluster.rkestate", rkestate(V[23]))
    plan = repo.plan("1.22", V[21])
    assert evidence(plan)[0][0] == "--from"
    assert found(plan, "version-disagreement")[0].severity == "blocker"


def test_a_node_left_behind_blocks_the_first_step(repo):
    repo.cluster(23)
    repo.write("nodes.yaml", nodes("v1.22.17", "v1.23.16"))
    plan = repo.plan("1.24")
    assert plan.current["kubernetes"] == V[23]
    assert [f.rule for f in plan.blockers_at(plan.steps[0])] == ["version-disagreement"]


def test_evidence_that_agrees_is_no_finding(repo):
    repo.cluster(23)
    repo.write("nodes.yaml", nodes("v1.23.16"))
    repo.write("cluster.rkestate", rkestate(V[23]))
    plan = repo.plan("1.24", "1.23")
    assert plan.current["kubernetes"] == V[23]
    assert not found(plan, "version-disagreement") + found(plan, "docker-version")


def test_an_unquoted_1_20_is_not_1_2(repo):
    repo.cluster("1.20")
    assert repo.migrate("1.21").current["kubernetes"] == "1.20"


def test_without_a_version_it_says_how_to_find_and_pass_one(repo):
    repo.cluster(None)
    with pytest.raises(UpgradePlanError, match=r"(?s)cluster\.yml.*kubectl get nodes.*--from"):
        repo.plan()


def test_of_several_clusters_one_has_to_be_chosen(repo):
    repo.write("a/cluster.yml", CONFIG)
    repo.write("a/cluster.rkestate", rkestate(V[23]))
    repo.write("b/cluster.yml", f"cluster_name: bee\n{NODES}kubernetes_version: {V[22]}\n")
    with pytest.raises(UpgradePlanError, match=r"(?s)a: v1\.23.*bee: v1\.22.*--cluster"):
        repo.plan()
    for name in ("b/cluster.yml", "bee"):
        assert repo.plan("1.24", cluster=name).current["kubernetes"] == V[22]
    assert repo.plan("1.24", cluster="a").current["kubernetes"] == V[23]


def test_git_ignore_hides_everything_but_config_and_state(repo):
    repo.write(".gitignore", "cluster.*\nbuild/\nscratch.yaml\n")
    repo.write("cluster.yml", NODES)
    repo.write("cluster.rkestate", rkestate(V[23]))
    repo.write("build/cluster.yml", CONFIG)
    repo.write("scratch.yaml", "a: [")
    plan = repo.plan("1.24")
    assert plan.scanned.files == 2
    assert not [each for each in plan.unassessed if each.file]


def test_what_cannot_be_read_is_named_and_the_rest_is_planned(repo):
    repo.cluster(
        23,
        """
        addons: |
          kind: A
          bad: [
        addons_include: ["https://user:hunter2@example.com/a.yaml?token=hunter2", ./gone.yaml]
        ---
        stray: document
        """,
    )
    repo.write("broken.yaml", "a: 1\n b: 2\n")
    repo.write("binary.yaml", b"\x89PNG\xff")
    os.mkfifo("pipe.yaml")
    (repo.root / "loop").symlink_to(".")
    plan = repo.plan("1.24")
    places = {(each.file, each.line) for each in plan.unassessed if each.file}
    assert places == {
        ("binary.yaml", 1),
        ("pipe.yaml", None),
        ("broken.yaml", 2),
        ("cluster.yml", 7),
        ("cluster.yml", 8),
    }
    assert len([each for each in plan.unassessed if each.file == "cluster.yml"]) == 4
    assert "hunter2" not in str(plan)
    assert plan.steps


def test_a_config_that_does_not_parse_stops_the_plan(repo):
    repo.write("cluster.yml.j2", "nodes:\n{% for n in nodes %}\n- address: {{ n }}\n{% endfor %}\n")
    with pytest.raises(UpgradePlanError, match=r"cluster\.yml\.j2, line 2.*render it"):
        repo.plan(start=V[23])


def test_paths_outside_the_current_directory_start_from_their_common_parent(repo):
    repo.write("../elsewhere/rke/cluster.yml", CONFIG)
    plan = repo.plan("1.24", paths=repo.root.parent / "elsewhere")
    assert (plan.request.paths, plan.cluster.config) == ((".",), "rke/cluster.yml")


@pytest.mark.parametrize(
    "text",
    [
        docker_info("a", "24.0.7") + docker_info("b"),
        "".join(
            json.dumps({"Driver": "overlay2", "Name": name, "Labels": [], "ServerVersion": at})
            + "\n"
            for name, at in (("a", "24.0.7"), ("b", "20.10.23"))
        ),
    ],
    ids=["text", "JSON"],
)
def test_every_host_in_one_docker_info_file_counts(repo, text):
    repo.cluster(21)
    repo.write("hosts.txt", text)
    plan = repo.plan("1.22")
    assert plan.scanned.hosts == 2
    assert "24.0.7 on a," in only(plan, "docker-version").message


@pytest.mark.parametrize(
    "text", ["NAME  STATUS\nn1    Ready\n", "rancherKubernetesEngineConfig: {nodes: []}\n"]
)
def test_a_file_that_was_named_and_not_understood_is_reported(repo, text):
    repo.write("given.txt", text)
    assert [each.file for each in repo.plan("1.24", "1.23", paths="given.txt").unassessed] == [
        "given.txt"
    ]


def test_bare_carriage_returns_leave_the_edit_to_a_person(repo):
    repo.write("cluster.yml", CONFIG.replace("\n", "\r").encode())
    assert "carriage return" in only(repo.plan("1.24"), "kubernetes-version").remedy
