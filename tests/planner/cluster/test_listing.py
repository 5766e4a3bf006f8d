"""Which clusters a repository has, and which files each receives."""

import pytest

from planner.cluster.estate.members import Members
from planner.errors import UpgradePlanError
from planner.pipeline.ask import ask
from planner.repository.read import read
from planner.request.options import Options
from planner.request.resolve import resolve
from tests.estates import PRIORITY, cluster_object, flux_estate, flux_sync, git_repo
from tests.packaged import both_plans
from tests.support import NODES

OLD, NEW = "v1.28.15+rke2r1", "v1.30.4+rke2r1"


def members():
    inputs = resolve(ask(Options(all_clusters=True)))
    return Members(read(inputs), inputs.settings)


def receivers(file):
    return {name for name, each in members().clusters.items() if file in each.files}


def application(name, path, destination):
    return (
        "---\napiVersion: argoproj.io/v1alpha1\nkind: Application\n"
        f"metadata: {{name: {name}}}\nspec:\n  destination: {destination}\n"
        f"  source: {{repoURL: 'https://git.example.com/estate.git', path: {path}}}\n"
    )


def test_flux_clusters_receive_what_their_syncs_build_on(repo):
    flux_estate(repo, PRIORITY, east=OLD, west=NEW)
    repo.write("apps/east/unlisted.yaml", PRIORITY)

    assert receivers("apps/base/shared.yaml") == {"east", "west"}
    assert receivers("apps/west/plans.yaml") == {"west"}
    assert members().listing.loose == ["apps/east/unlisted.yaml"]


def test_a_base_among_the_clusters_directories_is_no_cluster(repo):
    repo.write("clusters/base/apps.yaml", flux_sync("apps", "apps"))
    repo.write("clusters/base/kustomization.yaml", "resources: [apps.yaml]\n")
    repo.write("apps/reports.yaml", PRIORITY)
    for name in ("east", "west"):
        repo.write(f"clusters/{name}/sync.yaml", flux_sync("flux-system", f"clusters/{name}"))
        repo.write(f"clusters/{name}/kustomization.yaml", "resources: [sync.yaml, ../base]\n")

    assert set(members().clusters) == receivers("apps/reports.yaml") == {"east", "west"}


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("{clusterName: till}", {"till"}),
        ("{clusterSelector: {}}", {"till", "lab"}),
        ("{clusterSelector: {matchLabels: {env: dev}}}", {"lab"}),
        (
            "{clusterSelector: {matchExpressions: [{key: env, operator: NotIn, values: [dev]}]}}",
            {"till"},
        ),
        ("{clusterSelector: {matchLabels: {set-by-rancher: 'yes'}}}", {"till", "lab"}),
        ("{clusterGroup: live}", {"till"}),
        ("{clusterGroup: not-in-the-files}", {"till", "lab"}),
        (
            "{clusterSelector: {matchLabels: {management.cattle.io/cluster-display-name: far}}}",
            {"far"},
        ),
    ],
)
def test_fleet_targets(repo, target, expected):
    repo.write("till.yaml", cluster_object("till", OLD, "{env: live}"))
    repo.write("lab.yaml", cluster_object("lab", NEW, "{env: dev}"))
    repo.write(
        "group.yaml",
        "apiVersion: fleet.cattle.io/v1alpha1\nkind: ClusterGroup\nmetadata: {name: live}\n"
        "spec: {selector: {matchLabels: {env: live}}}\n",
    )
    repo.write("repo.yaml", git_repo("apps", "apps", target))
    repo.write("apps/reports.yaml", PRIORITY)

    assert receivers("apps/reports.yaml") == expected


def test_a_link_shares_a_bundle(repo):
    repo.write("lib/reports/reports.yaml", PRIORITY)
    for name in ("east", "west", "south"):
        repo.write(f"repos/{name}.yaml", git_repo(name, f"{name}/*", f"{{clusterName: {name}}}"))
        (repo.root / name).mkdir()
    for name in ("east", "west"):
        (repo.root / name / "reports").symlink_to("../lib/reports")

    assert receivers("lib/reports/reports.yaml") == {"east", "west"}


def test_argo_destinations(repo):
    repo.write(
        "argo/apps.yaml",
        application("a", "hub", "{server: 'https://kubernetes.default.svc'}")
        + application("b", "shop", "{name: east}")
        + application("c", "shop", "{server: 'https://me:planted@10.0.0.2:6443'}"),
    )
    repo.write("hub/reports.yaml", PRIORITY)
    repo.write("shop/reports.yaml", PRIORITY)

    assert receivers("hub/reports.yaml") == {"local"}
    assert receivers("shop/reports.yaml") == {"east", "10.0.0.2:6443"}


def test_an_application_set_gives_each_cluster_its_own_directory(repo):
    repo.write(
        "set.yaml",
        """
        apiVersion: argoproj.io/v1alpha1
        kind: ApplicationSet
        metadata: {name: shop}
        spec:
          generators: [{list: {elements: [{cluster: east}, {cluster: west}]}}]
          template:
            spec:
              destination: {name: '{{cluster}}'}
              source: {repoURL: 'https://git.example.com/estate.git', path: 'shop/{{cluster}}'}
        """,
    )
    for name in ("east", "west"):
        repo.write(f"shop/{name}/reports.yaml", PRIORITY)

    assert receivers("shop/east/reports.yaml") == {"east"}


def test_without_a_controller_a_cluster_has_what_lies_near_its_config(repo):
    for name in ("east", "west"):
        repo.write(f"{name}/rke/cluster.yml", f"{NODES}kubernetes_version: v1.28.15-rancher1-1\n")
    repo.write("east/apps/reports.yaml", PRIORITY)
    repo.write("common/reports.yaml", PRIORITY)

    assert receivers("east/apps/reports.yaml") == {"east"}
    assert members().listing.loose == ["common/reports.yaml"]


def test_the_settings_name_ranchers_own_cluster(repo):
    repo.write("hub/plans.yaml", both_plans())
    repo.write("hub/till.yaml", cluster_object("till", OLD))
    repo.write("repo.yaml", git_repo("hub", "hub"))
    repo.write(".upgrade-plan.toml", '[clusters.control]\npaths = ["hub"]\n')

    assert set(members().clusters) == {"control", "till"}


@pytest.mark.parametrize(
    ("name", "labels", "stage"),
    [("shop-dev", "{}", 0), ("a", "{environment: Staging}", 0), ("devon", "{}", 4), ("b", "{}", 3)],
)
def test_stages(repo, name, labels, stage):
    repo.write(
        "all.yaml", cluster_object("b", OLD) + cluster_object(name, OLD, labels) * (name != "b")
    )
    repo.write(".upgrade-plan.toml", "[clusters.b]\nstage = 3\n")
    found = members()

    assert found.clusters[name].stage(found.settings) == stage


@pytest.mark.parametrize(
    ("homes", "names"),
    [
        (["clusters/live/eu", "clusters/live/us"], {"live-eu", "live-us"}),
        (["kubernetes/east/flux", "kubernetes/west/flux"], {"east", "west"}),
        (["kubernetes/flux"], {"local"}),
    ],
)
def test_each_directory_that_syncs_itself_is_a_cluster(repo, homes, names):
    repo.write("apps/reports.yaml", PRIORITY)
    for home in homes:
        repo.write(f"{home}/sync.yaml", flux_sync("flux-system", home) + flux_sync("apps", "apps"))

    assert receivers("apps/reports.yaml") == names


def test_the_flux_operator_starts_a_cluster(repo):
    repo.write("apps/reports.yaml", PRIORITY)
    for name in ("east", "west"):
        repo.write(f"clusters/{name}/kustomization.yaml", "resources: [../../apps/reports.yaml]\n")
        repo.write(
            f"clusters/{name}/flux.yaml",
            "apiVersion: fluxcd.controlplane.io/v1\nkind: FluxInstance\nmetadata: {name: flux}\n"
            f"spec: {{sync: {{path: clusters/{name}}}}}\n",
        )

    assert receivers("apps/reports.yaml") == {"east", "west"}


def test_an_overlay_can_change_the_path_of_a_sync(repo):
    repo.write("base/apps.yaml", flux_sync("apps", "apps/east"))
    repo.write("base/kustomization.yaml", "resources: [apps.yaml]\n")
    for name in ("east", "west"):
        patch = f"[{{op: replace, path: /spec/path, value: ./apps/{name}}}]"
        repo.write(f"apps/{name}/reports.yaml", PRIORITY)
        repo.write(f"clusters/{name}/sync.yaml", flux_sync("flux-system", f"clusters/{name}"))
        repo.write(
            f"clusters/{name}/kustomization.yaml",
            f"resources: [sync.yaml, ../../base]\npatches:\n- target: {{name: apps}}\n"
            f"  patch: '{patch}'\n",
        )

    assert [receivers(f"apps/{e}/reports.yaml") for e in ("east", "west")] == [{"east"}, {"west"}]


def test_paths_do_not_hide_what_a_controller_sends(repo):
    flux_estate(repo, PRIORITY, east=OLD, west=NEW)
    repo.write(".upgrade-plan.toml", '[clusters.east]\npaths = ["clusters/east"]\n')

    assert receivers("apps/base/shared.yaml") == {"east", "west"}


def test_a_git_repo_keeps_to_its_workspace(repo):
    for team in "ab":
        repo.write(f"{team}/c.yaml", cluster_object("live", OLD).replace("fleet-default", team))
    repo.write(
        "repo.yaml", git_repo("r", "apps", "{clusterName: live}").replace("fleet-default", "b")
    )
    repo.write("apps/reports.yaml", PRIORITY)

    assert receivers("apps/reports.yaml") == {"live-b"}
    assert repo.plan("1.29", cluster="live-b").steps[0].files == ["b/c.yaml"]


def test_a_bundle_can_override_its_targets(repo):
    repo.write("all.yaml", cluster_object("lab", OLD) + cluster_object("till", OLD))
    repo.write("repo.yaml", git_repo("apps", "apps", "{clusterName: lab}"))
    repo.write("apps/fleet.yaml", "overrideTargets: [{clusterName: till}]\n")
    repo.write("apps/reports.yaml", PRIORITY)

    assert "till" in receivers("apps/reports.yaml")


@pytest.mark.parametrize(
    ("generator", "destination", "path", "expected"),
    [
        ("{list: {elements: ELEMENTS}}", "server: '{{url}}'", "apps/{{cluster}}", {"east"}),
        (
            "{matrix: {generators: [{git: {directories: [{path: 'apps/*'}]}}, "
            "{list: {elements: ELEMENTS}}]}}",
            "name: '{{cluster}}'",
            "{{path}}",
            {"east", "west"},
        ),
    ],
)
def test_a_generator_pairs_paths_and_clusters(repo, generator, destination, path, expected):
    elements = "[{cluster: east, url: 'https://a.test'}, {cluster: west, url: 'https://b.test'}]"
    repo.write(
        "set.yaml",
        "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: apps}\n"
        f"spec:\n  generators: [{generator.replace('ELEMENTS', elements)}]\n  template:\n"
        f"    spec:\n      destination: {{{destination}}}\n"
        f"      source: {{repoURL: 'https://git.example.com/estate.git', path: '{path}'}}\n",
    )
    for name in ("east", "west"):
        repo.write(f"apps/{name}/reports.yaml", PRIORITY)

    assert receivers("apps/east/reports.yaml") == expected


def test_a_stage_for_a_misspelt_cluster_is_refused(repo):
    flux_estate(repo, PRIORITY, east=OLD, west=NEW)
    repo.write(".upgrade-plan.toml", "[clusters.wset]\nstage = 0\n")

    with pytest.raises(UpgradePlanError, match="They have east and west"):
        members()


def test_applications_of_one_name_are_on_different_clusters(repo):
    for name in ("east", "west"):
        repo.write(f"argo/{name}.yaml", application("shop", f"shop/{name}", "{name: in-cluster}"))
        repo.write(f"shop/{name}/reports.yaml", PRIORITY)

    assert receivers("shop/east/reports.yaml") == {"east"}
