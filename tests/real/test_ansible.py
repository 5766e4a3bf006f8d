"""Ansible itself gives each host the variables that upgrade-plan takes it to have."""

import json
import os
import random
import re
import subprocess

import pytest

from migrations.documents.editor import written
from planner.repository.ansible.inventory import Inventory
from planner.repository.ansible.playbooks import roles_in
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
    done = ansible(repo, "ansible-inventory", "-i", name, "--playbook-dir", "plays", "--list")

    sources = {file: Source(file, text) for file, text in files.items()}
    inventory, variables = Inventory(sources[name].roots[0]), VariableFiles(files, sources.get)
    for host in HOSTS:
        theirs = json.loads(done.stdout)["_meta"]["hostvars"][host]
        ours = variables.for_host(inventory, host, ["inventory", "plays"], None)
        assert {e: ours.text(e) for e in NAMES} == {e: theirs.get(e, "") for e in NAMES}


def ansible(repo, program, *arguments):
    environment = os.environ | {"LC_ALL": "C.UTF-8", "ANSIBLE_HOME": str(repo.root / ".ansible")}
    command = [install(ANSIBLE) / program, *arguments]
    return subprocess.run(command, capture_output=True, check=True, env=environment, input=b"")


def test_ranges_of_hosts_are_ansibles(repo):
    text = "[a]\nn[08:12]\nm[y:B].x\nr[1:2]n[0:4:2]:22\nq[:2]\nk[9:11]\n"
    repo.write("hosts.ini", text)
    theirs = json.loads(ansible(repo, "ansible-inventory", "-i", "hosts.ini", "--list").stdout)
    assert (
        list(Inventory(Source("hosts.ini", text).roots[0]).host_variables) == theirs["a"]["hosts"]
    )


def test_the_precedence_around_a_role_is_ansibles(repo):
    own, role = dict.fromkeys("abc", "own"), {"name": "r"}
    forms = [{"include_role": role}, {"import_role": role}, {"block": [{"include_role": role}]}]
    forms += [{"include_tasks": "t.yml"}, {"import_tasks": "t.yml"}]
    head = {"hosts": "all", "gather_facts": False, "vars": {"c": "play"}}
    plays = [
        head | {"tasks": [{"include_vars": "v.yml"}, {"set_fact": {"b": "fact"}}]},
        head | {"roles": [{"role": "r", "vars": own}, {"role": "r", **own}]},
        head | {"tasks": [each | {"vars": own} for each in forms]},
        head | {"tasks": [{"include_role": role | {"apply": {"vars": own}}}]},
    ]
    files = {
        "hosts.ini": "[a]\nlocalhost ansible_connection=local\n",
        "site.yml": json.dumps(plays),
        "v.yml": "a: file\n",
        "t.yml": "- include_role: {name: r}\n",
        "roles/r/tasks/main.yml": "- debug: {msg: 'got {{ a }} {{ b }} {{ c }}'}\n",
    }
    for file, text in files.items():
        repo.write(file, text)
    shown = ansible(repo, "ansible-playbook", "-i", "hosts.ini", "site.yml").stdout.decode()

    sources = {file: Source(file, text) for file, text in files.items()}
    inventory = Inventory(sources["hosts.ini"].roots[0])
    variables, uses = VariableFiles(files, sources.get), roles_in(sources["site.yml"], sources.get)
    ours = (variables.for_host(inventory, "localhost", ["."], each) for each in uses)
    assert [" ".join(map(each.text, "abc")) for each in ours] == re.findall(r'"got (.*)"', shown)
