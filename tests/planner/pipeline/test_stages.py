"""Each stage leaves what it was given as it is."""

import shutil

from planner.cluster.identify import identify
from planner.pipeline.ask import ask
from planner.pipeline.plan import plan_from, read_cluster_files
from planner.repository.read import read
from planner.request.options import Options
from planner.request.resolve import resolve
from tests.support import NODES, PROJECT, V, ingress, only


def test_one_state_gives_the_same_plan_twice(repo):
    shutil.copytree(PROJECT / "examples/rancher-stack", repo.root, dirs_exist_ok=True)
    state = identify(read_cluster_files(ask(Options())))

    first = plan_from(state)

    assert sum(len(step.patches) for step in first.steps) > 5
    assert plan_from(state) == first


def test_a_file_that_two_clusters_share_is_parsed_once(repo):
    repo.write("shared/web.yaml", ingress())
    repo.write(
        ".upgrade-plan.toml",
        '[clusters.a]\npaths = ["shared"]\n[clusters.b]\npaths = ["shared"]\n',
    )

    repository = read(resolve(ask(Options(cluster="a"))))

    (own,), (theirs,) = repository.manifests, repository.other_clusters["b"].manifests
    assert own is theirs


def test_what_only_another_config_includes_is_not_planned(repo):
    for name in ("a", "b"):
        includes = f"addons_include: [../extra/{name}.yaml, ../extra/both.yaml, {name}-gone.yaml]"
        repo.write(f"configs/{name}.yml", f"{NODES}kubernetes_version: {V[21]}\n{includes}\n")
    for name in ("a", "b", "both"):
        repo.write(f"extra/{name}.yaml", ingress(name))

    for own, other in ("ab", "ba"):
        plan = repo.plan("1.22", paths="configs", cluster=f"configs/{own}.yml")

        files = {patch.file for step in plan.steps for patch in step.patches}
        assert files == {f"configs/{own}.yml", f"extra/{own}.yaml", "extra/both.yaml"}
        reasons = " ".join(each.reason for each in plan.unassessed)
        assert f"{own}-gone.yaml" in reasons
        assert f"{other}-gone.yaml" not in reasons
        assert plan.scanned.files == 4


def test_an_overlay_that_only_another_config_includes_still_holds_a_patch_back(repo):
    repo.write("a/cluster.yml", f"{NODES}kubernetes_version: {V[21]}\n")
    repo.write("b/cluster.yml", f"{repo.read('a/cluster.yml')}addons_include: [../flux/b.yaml]\n")
    repo.write("base/web.yaml", ingress())
    repo.write("base/kustomization.yaml", "resources: [web.yaml]\n")
    repo.write(
        "flux/b.yaml",
        """
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: b, namespace: flux-system}
        spec:
          path: ./base
          sourceRef: {kind: GitRepository, name: flux-system}
          patches:
            - target: {kind: Ingress}
              patch: '[{"op": "replace", "path": "/spec/backend/serviceName", "value": "b"}]'
        """,
    )

    plan = repo.plan("1.22", paths=["a", "b", "base"], cluster="a/cluster.yml")

    finding = only(plan, "ingress-api")
    assert finding.status == "manual"
    assert "flux/b.yaml has to change too" in finding.remedy
