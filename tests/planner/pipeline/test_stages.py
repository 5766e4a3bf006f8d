"""Each stage leaves what it was given as it is."""

import shutil

from planner.cluster.identify import identify
from planner.pipeline.ask import ask
from planner.pipeline.plan import plan_from, read_cluster_files
from planner.repository.read import read
from planner.request.options import Options
from planner.request.resolve import resolve
from tests.support import NODES, PROJECT, V, ingress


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
