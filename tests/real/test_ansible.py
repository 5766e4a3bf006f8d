"""Ansible itself gives each host the variables that upgrade-plan takes it to have."""

import json
import os
import random
import subprocess

import pytest

from migrations.documents.editor import written
from planner.repository.ansible.inventory import Inventory
from planner.repository.ansible.variables import VariableFiles
from planner.repository.source_file import Source
from tests.real.server import ANSIBLE, install

GROUPS = {"zone": ["rack"], "rack": [], "b": [], "a": []}
HOSTS = {"one": ["rack", "a"], "two": ["b", "a", "zone"], "three": ["b"]}
NAMES = [f"v{number}" for number in range(60)]


def random_files(dice, syntax):
    def variables(place):
        return {name: f"{place}" for name in NAMES if dice.random() < 0.15}

    groups = {name: {"vars": variables(f"in-{name}"), "hosts": {}} for name in ("all", *GROUPS)}
    groups[dice.choice("ab")]["vars"]["ansible_group_priority"] = dice.choice([1, 5])
    for host, own in HOSTS.items():
        for name in own:
            groups[name]["hosts"][host] = variables(f"{host}-in-{name}") if name == own[0] else {}
    lines = []
    for name, group in groups.items():
        group["children"] = {each: {} for each in GROUPS.get(name, ())}
        lines.append(f"[{name}]")
        lines += [
            " ".join([e, *map("{0[0]}={0[1]}".format, v.items())])
            for e, v in group["hosts"].items()
        ]
        lines += [f"[{name}:vars]", *map("{0[0]}={0[1]}".format, group["vars"].items())]
        lines += [f"[{name}:children]", *group["children"]]
    files = {f"inventory/hosts.{syntax}": "\n".join(lines) if syntax == "ini" else written(groups)}
    for home in ("inventory", "plays"):
        for kind, names in (("group_vars", groups), ("host_vars", HOSTS)):
            for name in names:
                ends = ["", ".yml", ".yaml", ".json"] if dice.random() < 0.6 else []
                for end in dice.sample(ends or ["/a.yml", "/b", "/c/d.yaml", "/e.txt", ".yml"], 2):
                    file = f"{home}/{kind}/{name}{end}"
                    files[file] = json.dumps(variables(file))
    return files


@pytest.mark.parametrize(("seed", "syntax"), [(1, "ini"), (2, "yml"), (3, "ini"), (4, "yml")])
def test_the_precedence_is_ansibles(repo, seed, syntax):
    files, name = random_files(random.Random(seed), syntax), f"inventory/hosts.{syntax}"
    for file, text in files.items():
        repo.write(file, text)
    command = [
        install(ANSIBLE) / "ansible-inventory",
        "-i",
        name,
        "--playbook-dir",
        "plays",
        "--list",
    ]
    environment = os.environ | {"LC_ALL": "C.UTF-8", "ANSIBLE_HOME": str(repo.root / ".ansible")}
    done = subprocess.run(command, capture_output=True, check=True, env=environment, input=b"")

    sources = {file: Source(file, text) for file, text in files.items()}
    inventory, variables = Inventory(sources[name].roots[0]), VariableFiles(files, sources.get)
    for host in HOSTS:
        theirs = json.loads(done.stdout)["_meta"]["hostvars"][host]
        ours = variables.for_host(inventory, host, ["inventory", "plays"], None)
        assert {e: ours.text(e) for e in NAMES} == {e: theirs.get(e, "") for e in NAMES}
