"""Whatever it is given, it answers or says why not."""

import json
import os
import random
import shutil
from contextlib import suppress

import pytest

import upgrade_plan
from migrations.documents.yaml.parse import load
from tests.mutations import mutated, retyped
from tests.support import PLAN, PROJECT, docker_info, found, ingress, only
from upgrade_plan import UpgradePlanError

SEEDS = range(int(os.environ.get("SEEDS", 4)))
TREES = ["examples/manifests", "examples/rke-cluster", "examples/rancher-stack"]
TREES += ["tests/real/fixtures", "tests/trees/ingress", "tests/trees/workloads"]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("tree", TREES)
def test_damaged_files_give_a_plan_that_applies_or_an_error(repo, monkeypatch, tree, seed):
    monkeypatch.setenv("PATH", "")  # a real kustomize may refuse what the damage builds
    rng = random.Random(f"{tree} {seed}")
    shutil.copytree(PROJECT / tree, repo.root, dirs_exist_ok=True)
    files = sorted(repo.root.rglob("*.y*ml"))
    for file in rng.sample(files, (len(files) + 2) // 3):
        values = (json.dumps(retyped(rng, value)) for value in load(file.read_text()))
        file.write_text(mutated(rng, file.read_text()) if seed % 2 else "\n---\n".join(values))
    start = None if "cluster.yml" in {file.name for file in files} else "1.15"
    try:
        repo.plan("1.25", start, out=PLAN)
    except UpgradePlanError:
        return
    upgrade_plan.apply(PLAN, all_steps=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_damaged_docker_info_is_read_or_reported(repo, seed):
    rng = random.Random(seed)
    repo.cluster(23)
    as_json = '{"ServerVersion": "20.10.7", "Driver": "overlay2", "CgroupVersion": "2"}'
    for number in range(40):
        text = rng.choice([docker_info(f"n{number}", cgroup=2), as_json])
        repo.write(f"host-{number}.txt", mutated(rng, text, ["9" * 5000, "v", "."]).encode())
    assert repo.plan("1.24").scanned.hosts > 10


@pytest.mark.parametrize("seed", SEEDS)
def test_a_damaged_version_is_taken_or_refused(repo, seed):
    rng = random.Random(seed)
    repo.write("a.yaml", ingress())
    for _ in range(12):
        text = rng.choice(["1.20", "v1.20.9-rancher1-1", "2.7.9", "v1.3.24", "1.30.14+rke2r4"])
        name = rng.choice(["kubernetes", "rke", "rancher", "docker", "cert-manager"])
        damaged = {name: mutated(rng, text, ["9" * 30, "v", ".", "+", "١"])}  # noqa: RUF001
        for start, to in ((damaged, {}), ({}, damaged)):
            with suppress(UpgradePlanError):
                result = upgrade_plan.check(from_={"kubernetes": "1.20"} | start, to=to)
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
