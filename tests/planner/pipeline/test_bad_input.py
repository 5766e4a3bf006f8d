"""Whatever it is given, it answers or says why not."""

import json
import os
import shutil

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import upgrade_plan
from migrations.documents.yaml.parse import ParseError, load
from tests.strategies import damaged, retyped
from tests.support import PLAN, PROJECT, docker_info, found, ingress, only
from upgrade_plan import UpgradePlanError

SEEDS = int(os.environ.get("SEEDS", 4))
TREES = ["examples/manifests", "examples/rke-cluster", "examples/rancher-stack"]
TREES += ["tests/real/fixtures", "tests/trees/ingress", "tests/trees/workloads"]
INTACT = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: intact}\n"


def examples(count):
    return settings(
        max_examples=count,
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def parses(text):
    try:
        load(text)
    except ParseError:
        return False
    return True


def damaged_file(text):
    others = st.tuples(*map(retyped, load(text))).map(lambda each: map(json.dumps, each))
    return damaged(text) | others.map("\n---\n".join)


@pytest.mark.parametrize("tree", TREES)
@examples(SEEDS)
@given(data=st.data())
def test_damaged_files_are_reported_and_the_rest_is_migrated(repo, monkeypatch, tree, data):
    monkeypatch.setenv("PATH", "")  # a real kustomize may refuse what the damage builds
    for left_over in (*repo.root.iterdir(), *repo.root.parent.glob("plan")):
        shutil.rmtree(left_over) if left_over.is_dir() else left_over.unlink()
    shutil.copytree(PROJECT / tree, repo.root, dirs_exist_ok=True)
    names = sorted(str(file.relative_to(repo.root)) for file in repo.root.rglob("*.y*ml"))
    chosen = data.draw(st.permutations(names))[: (len(names) + 2) // 3]
    for name in chosen:
        repo.write(name, data.draw(damaged_file(repo.read(name))).encode())
    broken = {name for name in chosen if not parses(repo.read(name))}
    repo.write("intact.yaml", INTACT)
    try:
        plan = repo.plan("1.25", None if "cluster.yml" in names else "1.15", out=PLAN)
    except UpgradePlanError:
        assert "cluster.yml" in chosen, "only a damaged cluster config may stop a plan"
        return
    assert broken <= {each.file for each in plan.unassessed}
    upgrade_plan.apply(PLAN, all_steps=True)
    assert "batch/v1\n" in repo.read("intact.yaml") or "cluster.yml" in chosen


AS_JSON = '{"ServerVersion": "20.10.7", "Driver": "overlay2", "CgroupVersion": "2"}'
DOCKER_INFO = st.sampled_from([docker_info("damaged", cgroup=2), AS_JSON])


@examples(SEEDS * 5)
@given(text=DOCKER_INFO.flatmap(lambda text: damaged(text, ["9" * 5000, "v", "."])))
def test_damaged_docker_info_does_not_hide_the_other_hosts(repo, text):
    repo.cluster(23)
    repo.write("intact.txt", docker_info("intact"))
    repo.write("damaged.txt", text.encode())
    assert repo.plan("1.24").scanned.hosts in (1, 2)


VERSIONS = st.sampled_from(["1.20", "v1.20.9-rancher1-1", "2.7.9", "v1.3.24", "1.30.14+rke2r4"])


@examples(SEEDS * 10)
@given(
    name=st.sampled_from(["kubernetes", "rke", "rancher", "docker", "cert-manager"]),
    text=VERSIONS.flatmap(lambda text: damaged(text, ["9" * 30, "v", ".", "+", "١"])),  # noqa: RUF001
    is_target=st.booleans(),
)
@example(name="kubernetes", text="1.21", is_target=True)
def test_a_damaged_version_is_taken_or_refused(repo, name, text, is_target):
    repo.write("a.yaml", ingress())
    start, to = ({}, {name: text}) if is_target else ({name: text}, {})
    try:
        result = upgrade_plan.check(from_={"kubernetes": "1.20"} | start, to=to)
    except UpgradePlanError:
        assert (name, text) != ("kubernetes", "1.21")
    else:
        assert result.scanned.objects == 1


BOMB = "a: &a [x]\n" + "".join(
    f"{b}: &{b} [{f'*{a},' * 9}]\n" for a, b in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[" * 200_000, "nested more than 128"),
        ("- " * 200_000, "nested more than 128"),
        (BOMB, "aliases expand"),
        (f"a: &a {'x' * 2**20}\nb: [{'*a,' * 100}]", "aliases expand"),
        (b"\xff\xfe\xfd", "not valid UTF-16"),
        (bytes(range(256)), "not valid UTF-8"),
        ('a: [b:c]\nd: "\\ud83d"', "not valid Unicode"),
    ],
    ids=["flow", "block", "aliases", "aliases of a long string", "a BOM", "binary", "half a pair"],
)
def test_a_file_past_a_limit_is_named_and_the_rest_is_checked(repo, text, cause):
    repo.write("a.yaml", text)
    repo.write("b.yaml", ingress())
    result = upgrade_plan.check(to={"kubernetes": "1.22"})
    assert cause in only(result, "unreadable-file").message
    assert only(result, "ingress-api").file == "b.yaml"


@pytest.mark.parametrize("name", ["a.yaml", "a.json"])
@pytest.mark.parametrize("codec", ["latin-1", "utf-16-le", "utf-32"])
def test_a_manifest_in_another_encoding_is_named(repo, name, codec):
    repo.write(name, json.dumps(load(ingress("café"))[0], ensure_ascii=False).encode(codec))
    repo.write("b.yaml", ingress())
    finding = only(upgrade_plan.check(to={"kubernetes": "1.22"}), "unreadable-file")
    assert (finding.file, finding.line) == (name, 1)


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_an_edit_keeps_the_byte_order_mark_and_the_line_ends(repo, codec):
    def saved(api):
        text = f"\ufeff# größe\r\napiVersion: {api}\r\nkind: CronJob\r\nmetadata: {{name: a}}\r\n"
        return {repo.root / "a.yaml": text.encode(codec)}

    repo.write("a.yaml", *saved("batch/v1beta1").values())
    repo.migrate("1.25", "1.24")
    assert repo.contents() == saved("batch/v1")
    upgrade_plan.undo(PLAN)
    assert repo.contents() == saved("batch/v1beta1")


def test_no_kind_of_file_hangs_a_scan(repo):
    repo.write("a/größe.YAML", ingress())
    os.mkfifo("pipe.yaml")
    os.mkfifo(".gitignore")
    for name, target in (("a/loop", ".."), ("self.yaml", "self.yaml"), ("zero.yaml", "/dev/zero")):
        (repo.root / name).symlink_to(target)
    with (repo.root / "huge.yaml").open("wb") as file:
        file.truncate(2**27)
    result = upgrade_plan.check(to={"kubernetes": "1.22"})
    assert only(result, "ingress-api").file == "a/größe.YAML"
    unread = {finding.file for finding in found(result, "unreadable-file")}
    assert unread == {"pipe.yaml", "self.yaml", "zero.yaml", "huge.yaml"}


def test_a_key_that_is_written_twice_counts_as_kubectl_reads_it(repo):
    repo.write("a.yaml", "apiVersion: networking.k8s.io/v1\n" + ingress())
    plan = repo.migrate("1.22", "1.21")
    assert only(plan, "repeated-key").line == only(plan, "ingress-api").line == 2
    assert load(repo.read("a.yaml"))[0]["apiVersion"] == "networking.k8s.io/v1"


def test_many_processes_find_what_one_finds(repo):
    for number in range(1000):
        repo.write(f"{number}.yaml", ingress(f"web-{number}") if number % 9 else "a: [")
    cores = os.sched_getaffinity(0)
    arguments = ("check", "--to", "1.22", "--format", "json")
    together = repo.run(*arguments, code=1).stdout
    os.sched_setaffinity(0, [min(cores)])
    try:
        assert repo.run(*arguments, code=1).stdout == together
    finally:
        os.sched_setaffinity(0, cores)
    assert len(json.loads(together)["findings"]) == 1000
