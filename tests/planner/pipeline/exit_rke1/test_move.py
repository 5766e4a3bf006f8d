"""The release, the secrets, the plan directory, and following the steps."""

import os
import re
import shutil
import stat
from pathlib import Path

import pytest
import yaml

import upgrade_plan
from migrations.rke1_to_rke2.placeholders import Placeholders
from tests.planner.pipeline.exit_rke1.built import build
from tests.support import PLAN, PROJECT, found, ingress, only
from tests.tui.driving import drive, resuming
from upgrade_plan import UpgradePlanError

EXAMPLE = PROJECT / "examples/leaving-rke1"
SECRETS = """
private_registries: [{url: r.example.com, user: planted-1, password: "planted: '2"}]
authentication: {strategy: x509|webhook, webhook: {config_file: "token: planted-3"}}
bastion_host: {ssh_key: planted-never}
cloud_provider: {name: azure, azureCloudProvider: {aadClientSecret: planted-never}}
services:
  etcd:
    backup_config: {s3backupconfig: {access_key: planted-4, secret_key: planted-5}}
    extra_env: [DB_PASSWORD=planted-6, "HTTP_PROXY=http://me:planted-7@proxy", GOGC=50]
ingress:
  extra_envs: [{name: LICENSE_KEY, value: planted-8}]
addons: |
  apiVersion: v1
  kind: Secret
  metadata: {name: db, namespace: shop}
  stringData: {url: planted-9}
  ---
  apiVersion: helm.cattle.io/v1
  kind: HelmChart
  metadata: {name: db, namespace: shop}
  spec: {chart: db, valuesContent: "root: planted-10"}
  ---
  apiVersion: v1
  kind: Pod
  metadata: {name: db, namespace: shop}
  spec:
    automountServiceAccountToken: false
    containers: [{name: db, args: [--token=planted-11, --password, planted-12, --token-ttl=5m]}]
"""


@pytest.mark.parametrize(
    ("rancher", "to", "release", "severity"),
    [
        (None, None, "v1.35.9+rke2r1", "note"),
        (None, "latest", "v1.36.5+rke2r1", "note"),
        ("2.8.5", None, "v1.28.15+rke2r1", "note"),
        ("2.9.3", None, "v1.30.14+rke2r2", "note"),
        ("2.9.3", "1.31", "v1.31.14+rke2r1", "blocker"),
        ("2.9.3", "latest", "v1.32.13+rke2r1", "blocker"),
        ("2.9.3", {"rancher": "2.10"}, "v1.31.14+rke2r1", "blocker"),
        ("2.7.9", None, "v1.28.15+rke2r1", "blocker"),
    ],
)
def test_the_release_is_one_that_rancher_manages(repo, rancher, to, release, severity):
    plan = build(repo, to=to, start={"rancher": rancher} if rancher else None).plan

    assert plan.reached and plan.target["kubernetes"] == release
    assert only(plan, "rke2-release").severity == severity


def test_it_says_how_far_rancher_has_to_go(repo):
    plan = build(repo, to="1.32", start={"rancher": "2.8.5"}).plan

    assert "from v2.8.5 to v2.11." in only(plan, "rke2-release").message
    assert "RKE1 only from 1.30" in only(plan, "rke2-release").message


def test_no_rancher_beside_rke1_manages_1_33(repo):
    repo.cluster(28)
    output = repo.run("exit", "--to", "1.33", "--from", "rancher=2.9.3", code=3).stdout

    assert "v1.32.13+rke2r1" in output and "cannot be reached" in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--to", "1.27"], "run on 1.28 already"),
        (["--to", "v1.30.99+rke2r1"], "versions rke2"),
        (["--to", "cert-manager=1.12"], "a separate plan"),
        (["--from", "v1.30.14+rke2r4"], "RKE2 already"),
        (["--from", "rancher=2.9.3", "--to", "rancher=2.12"], "after the move"),
        (["--with-secrets"], "--out DIR"),
        (["empty"], "there is none here"),
    ],
)
def test_bad_requests(repo, arguments, cause):
    repo.cluster(28)
    (repo.root / "empty").mkdir()

    assert cause in repo.run("exit", *arguments, code=2).stderr


def test_secrets_are_placeholders_that_the_runbook_explains(repo):
    built = build(repo, SECRETS)
    names = [each.name for each in built.plan.new_cluster.placeholders]

    assert "planted" not in built.everything
    assert len(names) == 13
    assert all(name in built.text("README.md") for name in names)
    assert "GOGC=50" in built.node()["etcd-extra-env"]
    assert "--token-ttl=5m" in built.text("manifests/addons.yaml")
    for format_ in ("text", "json", "markdown", "sarif", "github"):
        assert "planted" not in repo.run("exit", "-v", "--format", format_).stdout


def test_with_secrets_they_are_in_private_files_and_nowhere_else(repo):
    nodes = "nodes: [{address: a, role: [controlplane, etcd]}, {address: b, role: [worker]}]\n"
    built = build(repo, SECRETS, nodes=nodes, with_secrets=True)
    texts = "".join(map(built.text, built.paths))

    assert all(f"planted-{n}" in texts for n in (1, *range(3, 13)))
    assert (
        built.read("registries.yaml")["configs"]["r.example.com"]["auth"]["password"]
        == "planted: '2"
    )
    assert "planted-never" not in texts and "REPLACE_WITH" not in texts
    assert built.node("a")["token"] == built.node("b")["token"] not in built.text("plan.json")
    assert {stat.S_IMODE(Path(PLAN, path).stat().st_mode) for path in built.paths} == {0o600}
    assert "planted" not in built.text("plan.json") + built.text("README.md")


def test_secrets_stay_out_of_git(repo):
    repo.cluster(28, SECRETS)
    repo.run("exit", "--out", "new", "--with-secrets")
    repo.commit()
    repo.run("exit", "--out", "reviewed")
    repo.commit()

    assert repo.git("grep", "-l", "planted").split() == ["cluster.yml"]
    assert "git tracks" in repo.run("exit", "--out", "reviewed", "--with-secrets", code=2).stderr


def test_writing_again_leaves_nothing_stale_and_loses_nothing(repo):
    build(repo, "network: {plugin: flannel}")
    Path(PLAN, "manifests/mine.yaml").write_text("mine")
    repo.cluster(28)
    upgrade_plan.exit(out=PLAN)

    assert {path.name for path in Path(PLAN, "manifests").iterdir()} == {
        "mine.yaml",
        "rke2-ingress-nginx-config.yaml",
    }

    Path(PLAN, "files/audit-policy.yaml").write_text("edited")
    for write in (upgrade_plan.exit, upgrade_plan.plan):
        with pytest.raises(UpgradePlanError, match=r"audit-policy\.yaml has been edited"):
            write(out=PLAN)


def test_following_the_steps_patches_only_the_workloads(repo):
    shutil.copytree(EXAMPLE, repo.root, dirs_exist_ok=True)
    before = repo.contents()
    upgrade_plan.exit(out=PLAN)
    for _ in range(4):
        upgrade_plan.apply(PLAN)
        upgrade_plan.done(PLAN)
        assert len(upgrade_plan.refresh(PLAN).steps) == 4
    pod = yaml.safe_load(repo.read("apps/node-agent.yaml"))["spec"]["template"]["spec"]

    assert [path.name for path, data in repo.contents().items() if data != before[path]] == [
        "node-agent.yaml"
    ]
    assert pod["nodeSelector"] == {"node-role.kubernetes.io/control-plane": "true"}
    assert pod["tolerations"][0]["key"] == "node-role.kubernetes.io/control-plane"
    assert Path(PLAN, "nodes/worker-2/config.yaml").is_file()


def test_what_turns_up_after_the_workloads_have_moved_gets_a_step(repo):
    build(repo)
    for _ in range(2):
        upgrade_plan.apply(PLAN)
        upgrade_plan.done(PLAN)
    repo.write("late.yaml", ingress())

    with pytest.raises(UpgradePlanError, match="refresh"):
        upgrade_plan.apply(PLAN)
    assert [bool(step.patches) for step in upgrade_plan.refresh(PLAN).steps[2:]] == [
        True,
        False,
        False,
    ]


def test_files_that_no_longer_follow_from_cluster_yml_are_not_built(repo):
    build(repo)
    repo.cluster(28, "network: {plugin: calico}")

    for command in (upgrade_plan.apply, upgrade_plan.refresh):
        with pytest.raises(UpgradePlanError, match="upgrade-plan exit"):
            command(PLAN)


def test_a_controller_must_not_carry_the_patches_to_the_old_cluster(repo):
    repo.write("apps/web.yaml", ingress())
    repo.write(
        "sync.yaml",
        """
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata: {name: apps, namespace: flux-system}
        spec: {path: ./apps}
        """,
    )
    plan = build(repo).plan

    assert [each.rule for each in plan.blockers_at(plan.steps[1])] == ["rke2-shared-files"]
    assert "flux suspend kustomization apps" in " ".join(c.run for c in plan.steps[1].commands)


def test_docker_and_old_paths_are_findings_of_the_move(repo):
    paths = [
        "/var/run/docker.sock",
        "/var/lib/docker/containers",
        "/var/lib/dockerfiles",
        "/var/log",
    ]
    volumes = [{"hostPath": {"path": path}} for path in paths]
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}}
    repo.write("pod.yaml", yaml.safe_dump(pod | {"spec": {"volumes": volumes}}))
    plan = build(repo).plan

    assert (only(plan, "docker-socket").severity, only(plan, "docker-socket").step) == (
        "blocker",
        2,
    )
    assert "/var/lib/docker/containers" in only(plan, "rke1-host-path").message
    assert not found(repo.plan("1.29"), "rke1-host-path")


def test_a_rejection_in_review_leaves_the_new_clusters_files_alone(repo):
    repo.write("web.yaml", ingress())
    repo.write("addon.yaml", ingress("included"))
    built = build(repo, "addons_include: [addon.yaml]")
    copy = built.text("manifests/addon-addon.yaml")

    async def script(ui):
        assert "1 Build RKE2" in ui.screen
        await ui.press("n")
        assert "networking.k8s.io/v1" in ui.screen
        await ui.press("R", "t", "w", "y")

    drive(resuming(PLAN), script)

    assert [len(step.rejected_patches) for step in upgrade_plan.refresh(PLAN).steps] == [0, 1, 0, 0]
    assert built.text("manifests/addon-addon.yaml") == copy


def test_the_example(repo):
    """To renew it: SNAPSHOTS=update make test"""
    shutil.copytree(EXAMPLE, repo.root, dirs_exist_ok=True)
    shown = repo.run("exit", "--from", "rancher=2.8.5", "--to", "1.30", "--out", PLAN).stdout
    # plan.json says what the runbook says, and has the catalog's digest beside that.
    files = sorted(p for p in Path(PLAN).rglob("[!.]*") if p.is_file() and p.name != "plan.json")
    whole = shown + "".join(f"\n=== {p.relative_to(PLAN)}\n{p.read_text('utf-8')}" for p in files)
    snapshot = Path(__file__).with_name("example.txt")
    if os.environ.get("SNAPSHOTS") == "update":
        snapshot.write_text(whole, "utf-8")

    assert whole == snapshot.read_text("utf-8")


def test_a_schema_that_names_secrets_gets_no_placeholder(repo):
    repo.write(
        "crd.yaml",
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: charts.example.com}
        spec: {versions: [{schema: {openAPIV3Schema: {properties: {values: {type: object}}}}}]}
        """,
    )

    assert "REPLACE" not in build(repo, "addons_include: [crd.yaml]").text(
        "manifests/addon-crd.yaml"
    )


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ('{"password":"a\\"b","port":5,"token":"c"}', '{"password":"X","port":5,"token":"X"}'),
        ("me:s3cret@proxy:3128", "me:X@proxy:3128"),
        ("postgres://me:s3/cret@db/shop", "postgres://me:X@db/shop"),
        ('set Authorization "Basic czNjcmV0";', 'set Authorization "Basic X";'),
        ("https://hooks.slack.com/services/T0/B0/x", "https://hooks.slack.com/services/X"),
        ("nginx:1.27@sha256:abc", "nginx:1.27@sha256:abc"),
        ("https://example.com:8443/@scope", "https://example.com:8443/@scope"),
    ],
)
def test_only_the_secret_in_a_text_gives_way(text, left):
    placeholders = Placeholders()
    hidden = placeholders.hidden(text, "n", "here")

    assert re.sub(r"REPLACE_WITH_\w+", "X", hidden) == left
    assert not placeholders.secrets or placeholders.filled(hidden, "") == text


def test_a_trial_that_edits_nothing_does_not_stand_in_the_way(repo):
    build(repo)
    upgrade_plan.apply(PLAN, all_steps=True)

    assert [step.id for step in upgrade_plan.apply(PLAN).steps] == ["build"]
