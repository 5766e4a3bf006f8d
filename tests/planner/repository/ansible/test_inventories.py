"""The clusters that Ansible's roles build."""

import pytest

import upgrade_plan
from compat.ansible_roles import ansible_roles
from planner.repository.ansible.marks import may_declare
from tests.support import PLAN, found, only
from tests.terraform import blockers, changed, commands

K3S, RKE2 = "v1.30.4+k3s1", "v1.30.9+rke2r1"
GONE = "keep-terminated-pod-volumes=true"
HOSTS = "[server]\none\n\n[agent]\ntwo\n\n[k3s_cluster:children]\nserver\nagent\n"
PLAN_OBJECT = f"""
apiVersion: upgrade.cattle.io/v1
kind: Plan
metadata: {{name: servers, namespace: system-upgrade}}
spec:
  version: {K3S}
  upgrade: {{image: rancher/k3s-upgrade}}
"""


def k3s_ansible(repo, variables="", home="", hosts=HOSTS):
    repo.write(f"{home}hosts.ini", hosts)
    repo.write(f"{home}group_vars/all.yml", f"k3s_version: {K3S}\n{variables}")


def playbook(repo, role, name="site.yml", more=""):
    repo.write(name, f"- hosts: all\n  roles: [{role}]\n{more}")


@pytest.mark.parametrize(
    ("flags", "rest"),
    [
        (f"--kubelet-arg={GONE}", ""),
        (
            f"--node-ip={{{{ a | b('c d') }}}} --kubelet-arg '{GONE}' --debug",
            "--node-ip={{ a | b('c d') }} --debug",
        ),
        (f"--kubelet-arg {GONE} --kubelet-arg v=2 {{{{ more }}}}", "--kubelet-arg v=2 {{ more }}"),
        (
            "--kubelet-arg=feature-gates=ServerSideApply=true,KubeletTracing=true",
            "--kubelet-arg=feature-gates=KubeletTracing=true",
        ),
    ],
)
def test_a_flag_goes_and_the_rest_of_the_string_stays(repo, flags, rest):
    k3s_ansible(repo, f'extra_agent_args: "{flags}"\n')
    repo.migrate("1.32")
    assert repo.read("group_vars/all.yml").endswith(f'extra_agent_args: "{rest}"\n')


@pytest.mark.parametrize(
    "variables",
    [
        f"extra_server_args: --token planted --kubelet-arg {GONE}\n",
        f'extra_server_args: "{{% if a %}}--debug{{% endif %}} --kubelet-arg {GONE}"\n',
        f"server_config_yaml: |\n  tls-san: {{{{ names }}}}\n  kubelet-arg: [{GONE}]\n",
    ],
)
def test_a_flag_beside_a_secret_or_in_a_template_is_left_to_a_person(repo, variables):
    k3s_ansible(repo, variables)
    plan = repo.plan("1.31")
    assert only(plan, "removed-flag").status == "manual"
    assert "planted" not in repr(plan)


def test_a_flag_is_found_both_in_the_config_and_on_the_command_line(repo):
    config = f"server_config_yaml: |\n  kubelet-arg: [{GONE}, v=2]\n"
    k3s_ansible(repo, f"{config}extra_server_args: --kubelet-arg {GONE} --debug\n")
    repo.migrate("1.31")
    assert GONE not in repo.read("group_vars/all.yml")


def test_an_ini_inventory_is_patched_in_place(repo):
    text = HOSTS.replace("two", f"two extra_agent_args='--kubelet-arg {GONE} --debug' a=b")
    text += f"\n[k3s_cluster:vars]\ntoken=planted\nk3s_version={K3S}\njoins=planted\n"
    repo.write("inventory", f"\ufeff{text}".replace("\n", "\r\n").encode())
    repo.run("--to", "1.31", "--out", "../first")
    assert "planted" not in repo.run("apply", "../first", "--dry-run").stdout
    plan = repo.migrate("1.31")
    wanted = text.replace(K3S, plan.target["kubernetes"]).replace(f"--kubelet-arg {GONE} ", "")
    assert repo.read("inventory") == f"\ufeff{wanted}".replace("\n", "\r\n")
    assert {each.syntax for each in plan.steps[0].patches} == {"ini"}


@pytest.mark.parametrize(
    ("role", "variables"),
    [
        (
            "xanmanning.k3s",
            f"k3s_release_version: {K3S}\nk3s_agent: {{kubelet-arg: [v=2, {GONE}]}}",
        ),
        ("lablabs.rke2", f"rke2_version: {RKE2}\nrke2_kubelet_arg: [v=2, --{GONE}]"),
        ("lablabs.rke2", f"rke2_version: {RKE2}\nrke2_server_options: [{{kubelet-arg: [{GONE}]}}]"),
        (
            "rke2",
            f"rke2_install_version: {RKE2}\ncluster_rke2_config: {{kubelet-arg: [{GONE}]}}\n"
            "group_rke2_config: {kubelet-arg: [v=2]}",
        ),
    ],
)
def test_each_role_has_its_version_and_its_flags_patched(repo, role, variables):
    repo.write("inventory/hosts.yml", "all:\n  hosts:\n    one:\n    two:\n")
    repo.write("inventory/group_vars/all/k8s.yml", f"{variables}\n")
    playbook(repo, role)
    playbook(repo, role, "reset.yml")
    plan = repo.migrate("1.31")
    text = repo.read("inventory/group_vars/all/k8s.yml")
    assert plan.target["kubernetes"] in text
    assert GONE not in text
    assert commands(plan.steps[0]) == ["ansible-playbook site.yml -i inventory/hosts.yml"]


def test_the_collections_own_playbooks_are_run_and_the_datastore_is_known(repo):
    k3s_ansible(repo, "server_config_yaml: 'disable: [traefik]'\n")
    (step,) = repo.plan("1.31").steps
    assert commands(step) == ["ansible-playbook k3s.orchestration.upgrade -i hosts.ini"]
    assert "traefik" not in step.state
    assert "etcd" not in step.state
    k3s_ansible(repo, hosts=HOSTS.replace("one", "node[1:3]"))
    assert "etcd-snapshot save" in " ".join(commands(repo.plan("1.31").steps[0], "prepare"))


def test_with_a_role_of_the_users_own_the_datastore_is_not_guessed(repo):
    k3s_ansible(repo)
    playbook(repo, "my_k3s")
    plan = repo.plan("1.31")
    assert "Only with SQLite" in str(plan.steps[0].commands)
    assert any("another role may be used" in each.reason for each in plan.unassessed)


def test_a_plays_variables_outrank_the_inventory(repo):
    k3s_ansible(repo)
    repo.write("vars/k3s.yml", "k3s_version: v1.30.6+k3s1\n")
    playbook(repo, "k3s_server", more="  vars_files: [k3s.yml]\n")
    before = repo.contents()
    assert repo.migrate("1.31").current["kubernetes"] == "v1.30.6+k3s1"
    assert changed(repo, before) == ["vars/k3s.yml"]


def test_a_host_with_a_version_of_its_own_moves_too(repo):
    k3s_ansible(repo)
    repo.write("host_vars/two.yml", f"k3s_version: {K3S}\n")
    assert repo.plan("1.31").steps[0].files == ["group_vars/all.yml", "host_vars/two.yml"]
    repo.write("host_vars/two.yml", "k3s_version: v1.29.4+k3s1\n")
    assert [each.file for each in blockers(repo.plan("1.31"))] == ["host_vars/two.yml"]


def test_variables_are_read_where_the_inventory_is_generated(repo):
    repo.write("nodes/group_vars/k3s_cluster/vars.yaml", f"k3s_version: {K3S}\n")
    plan = repo.migrate("1.31")
    assert "${INVENTORY:?" in commands(plan.steps[0])[0]


def test_several_inventories_are_several_clusters(repo):
    for name in ("prod", "staging"):
        k3s_ansible(repo, home=f"inventories/{name}/")
    k3s_ansible(repo, home="inventories/sample/")
    assert "2 clusters:\n  prod and staging" in repo.run(code=2).stderr
    files = repo.plan("1.31", cluster="prod").steps[0].files
    assert files == ["inventories/prod/group_vars/all.yml"]


def test_variables_that_two_inventories_share_are_not_patched_for_one(repo):
    repo.write("group_vars/all.yml", f"k3s_version: {K3S}\n")
    for name in ("prod", "staging"):
        repo.write(f"{name}/hosts", HOSTS)
        (repo.root / name / "group_vars").symlink_to("../group_vars")
    plan = repo.plan("1.31", cluster="prod")
    assert "other clusters too" in only(plan, "release-version").remedy


@pytest.mark.parametrize(
    "version", ['"{{ wanted }}"', "!vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  3030"]
)
def test_a_templated_or_vaulted_version_is_named_and_left_alone(repo, version):
    repo.write("hosts", HOSTS)
    repo.write("group_vars/all.yml", f"a: b\nk3s_version: {version}\n")
    assert "group_vars/all.yml:2: k3s_version" in repo.run(code=2).stderr
    plan = repo.plan("1.31", K3S)
    assert (plan.steps[0].patches, len(found(plan, "release-version"))) == ((), 1)


def test_vaulted_files_and_templated_settings_are_listed(repo):
    k3s_ansible(repo, 'server_config_yaml: "{{ config | to_yaml }}"\n')
    repo.write("group_vars/server", "$ANSIBLE_VAULT;1.1;AES256\n3030\n")
    places = {(each.file, each.line, each.code) for each in repo.plan("1.31").unassessed}
    assert ("group_vars/server", 1, "encrypted-file") in places
    assert ("group_vars/all.yml", 2, "missing-input") in places


def test_an_inventory_moves_with_the_plans_only_if_it_has_their_release(repo):
    k3s_ansible(repo, "server_config_yaml: 'disable: [traefik]'\n", home="ansible/")
    repo.write("apps/plan.yaml", PLAN_OBJECT)
    plan = repo.plan("1.32", out=PLAN)
    assert plan.cluster.managed_by == "system-upgrade"
    assert plan.steps[0].files == ["apps/plan.yaml", "ansible/group_vars/all.yml"]
    assert blockers(plan) == []
    for _ in plan.steps:
        upgrade_plan.apply(PLAN)
        repo.run("done", PLAN)
    repo.write("ansible/group_vars/all.yml", f"k3s_version: {K3S}\n")
    plan = repo.plan("1.33")
    assert plan.steps[-1].files == ["apps/plan.yaml"]
    assert any("Ansible sets a version here" in each.reason for each in plan.unassessed)


def test_a_helm_task_is_an_install(repo):
    repo.write(
        "roles/edge/tasks/main.yml",
        """
        - kubernetes.core.helm_repository: {name: t, repo_url: "https://traefik.github.io/charts"}
        - block:
            - kubernetes.core.helm:
                name: edge
                chart_ref: t/traefik
                chart_version: 26.0.0
                values: {ports: {web: {expose: true}}}
            - kubernetes.core.helm: {name: b, chart_ref: o/shop, chart_version: "{{ v }}"}
        """,
    )
    plan = repo.migrate({"chart/traefik": "27.0.0"}, "1.29")
    text = repo.read("roles/edge/tasks/main.yml")
    assert "chart_version: 27.0.0" in text
    assert "expose: {default: true}" in text
    assert [each.version for each in plan.installs if each.id == "chart/shop"] == [None]
    assert "ansible-playbook" in str(plan.steps[0].commands)


def test_the_quick_look_at_a_text_knows_the_version_of_every_role():
    assert all(may_declare(f"{name}: x") for role in ansible_roles() for name in role.versions)


def xanmanning(repo, hosts="[k3s]\none k3s_control_node=true\ntwo\n"):
    repo.write("hosts.ini", hosts)
    repo.write("group_vars/all.yml", f"k3s_release_version: {K3S}\n")


def run_by(repo, **more):
    (command,) = commands(repo.plan("1.31", **more).steps[0])
    return command.removeprefix("ansible-playbook ")


@pytest.mark.parametrize(
    ("imported", "command"),
    [
        (["reset"], "k3s.orchestration.upgrade -i hosts.ini"),
        (["reboot"], "k3s.orchestration.upgrade -i hosts.ini"),
        (["reset", "site"], "k3s.orchestration.upgrade -i hosts.ini"),
        (["site"], "go.yml -i hosts.ini --forks=1"),
        (["upgrade"], "go.yml -i hosts.ini"),
    ],
)
def test_a_playbook_is_judged_by_what_it_imports(repo, imported, command):
    k3s_ansible(repo)
    repo.write("go.yml", "".join(f"- import_playbook: k3s.orchestration.{e}\n" for e in imported))
    assert run_by(repo) == command


@pytest.mark.parametrize(
    "more",
    [
        "  vars: {k3s_state: uninstalled}\n",
        "  vars: {k3s_state: '{{ wanted }}'}\n",
        "  vars_files: [off.yml]\n",
        "  pre_tasks: [{command: /usr/local/bin/k3s-uninstall.sh}]\n",
        "- import_playbook: first.yml\n",
    ],
)
def test_a_playbook_that_may_take_the_cluster_apart_is_never_the_command(repo, more):
    xanmanning(repo)
    repo.write("off.yml", "k3s_state: stopped\n")
    repo.write("first.yml", "- hosts: all\n  tasks: [{shell: k3s-killall.sh}]\n")
    playbook(repo, "xanmanning.k3s", "go.yml", more)
    assert "${PLAYBOOK:?" in run_by(repo)
    playbook(repo, "xanmanning.k3s")
    assert run_by(repo) == "site.yml -i hosts.ini"


@pytest.mark.parametrize(
    ("written", "host"), [("n[08:12]", "n09"), ("n[a:e:2].x", "nc.x"), ("r[1:2]n[0:3]:22", "r2n0")]
)
def test_a_host_in_a_range_has_its_own_variables(repo, written, host):
    k3s_ansible(repo, hosts=HOSTS.replace("two", written))
    own = f"k3s_version: {K3S}\nextra_agent_args: --debug --kubelet-arg {GONE}\n"
    repo.write(f"host_vars/{host}.yml", own)
    plan = repo.migrate("1.31")
    wanted = f"k3s_version: {plan.target['kubernetes']}\nextra_agent_args: --debug\n"
    assert repo.read(f"host_vars/{host}.yml") == wanted


def test_a_range_that_is_too_long_is_listed(repo):
    k3s_ansible(repo, hosts=HOSTS.replace("two", "n[1:999999]"))
    assert any("was not expanded" in each.reason for each in repo.plan("1.31").unassessed)


ROLE = "{include_role: {name: xanmanning.k3s}}"
OWN = "{k3s_release_version: v1.30.6+k3s1}"


@pytest.mark.parametrize(
    ("tasks", "winner"),
    [
        (f"[{{include_vars: own.yml}}, {ROLE}]", "vars/own.yml"),
        (f"[{ROLE}, {{include_vars: own.yml}}]", "group_vars/all.yml"),
        (f"[{{include_vars: {{file: own.yml, name: a}}}}, {ROLE}]", "group_vars/all.yml"),
        (f"[{{when: a, block: [{{include_vars: own.yml}}, {ROLE}]}}]", "vars/own.yml"),
        (f"[{{import_tasks: load.yml}}, {ROLE}]", "vars/own.yml"),
        (f"[{{include_vars: own.yml}}]\n- hosts: k3s\n  tasks: [{ROLE}]", "vars/own.yml"),
        (f"[{{set_fact: {OWN}}}, {ROLE}]", "site.yml"),
        (f"[{{vars: {OWN}, block: [{{block: [{ROLE}]}}]}}]", "site.yml"),
        (f"[{{include_vars: own.yml}}, {{vars: {OWN}, block: [{ROLE}]}}]", "vars/own.yml"),
        (f"[{{include_vars: own.yml}}, {{vars: {OWN}, include_tasks: role.yml}}]", "site.yml"),
        (f"[{{include_vars: own.yml}}, {{vars: {OWN}, import_tasks: role.yml}}]", "vars/own.yml"),
    ],
)
def test_what_tasks_set_before_a_role_and_around_it_counts(repo, tasks, winner):
    xanmanning(repo)
    repo.write("vars/own.yml", "k3s_release_version: v1.30.5+k3s1\n")
    repo.write("load.yml", "- include_vars: own.yml\n")
    repo.write("role.yml", f"- {ROLE}\n")
    repo.write("site.yml", f"- hosts: all\n  tasks: {tasks}\n")
    assert repo.plan("1.31").steps[0].files == [winner]


@pytest.mark.parametrize(
    "task",
    [
        "{when: a, block: [{include_vars: own.yml}]}",
        f"{{set_fact: {OWN}, when: a}}",
        "{set_fact: k3s_release_version=v1.30.6+k3s1}",
        "{include_tasks: '{{ system }}.yml'}",
    ],
)
def test_a_task_that_may_set_a_variable_is_listed(repo, task):
    xanmanning(repo)
    repo.write("vars/own.yml", "a: b\n")
    repo.write("site.yml", f"- hosts: all\n  tasks:\n    - {task}\n    - {ROLE}\n")
    assert ("site.yml", 3) in {(each.file, each.line) for each in repo.plan("1.31").unassessed}


TWO = "[live]\na k3s_control_node=true\nb\n[qa]\nc k3s_control_node=true\nd\n"


def plays(*groups):
    return "".join(f"- hosts: {each}\n  roles: [xanmanning.k3s]\n" for each in groups)


def test_groups_that_are_built_apart_are_several_clusters(repo):
    xanmanning(repo, TWO)
    repo.write("site.yml", plays("live", "qa"))
    assert "2 clusters:\n  live and qa" in repo.run(code=2).stderr
    assert "other clusters too" in only(repo.plan("1.31", cluster="qa"), "release-version").remedy
    repo.write("group_vars/qa.yml", f"k3s_release_version: {K3S}\n")
    assert repo.plan("1.31", cluster="qa").steps[0].files == ["group_vars/qa.yml"]
    assert run_by(repo, cluster="qa") == "site.yml -i hosts.ini --limit qa"


def test_groups_that_may_be_several_clusters_are_listed(repo):
    xanmanning(repo, TWO)
    repo.write("site.yml", plays("'{{ target }}'"))
    repo.write("group_vars/qa.yml", f"k3s_release_version: {K3S}\n")
    assert any("may be several clusters" in each.reason for each in repo.plan("1.31").unassessed)


def test_the_plays_for_servers_and_agents_are_one_cluster(repo):
    xanmanning(repo, "[first]\na k3s_control_node=true\n[rest]\nb\n")
    repo.write("site.yml", plays("first", "rest"))
    assert run_by(repo) == "site.yml -i hosts.ini"


def test_the_fragments_in_a_directory_are_one_inventory(repo):
    repo.write("inventory/live/a.ini", "[agent]\ntwo\n")
    repo.write("inventory/live/b.ini", "[server]\none\n")
    groups = "k3s_cluster:\n  children: {server: {}, agent: {}}\n"
    repo.write("inventory/live/c.yml", groups)
    own = f"k3s_version: {K3S}\nextra_agent_args: --kubelet-arg {GONE}\n"
    repo.write("inventory/live/group_vars/k3s_cluster.yml", own)
    plan = repo.migrate("1.31")
    assert only(plan, "removed-flag").status == "patched"
    assert all(" -i inventory/live" in commands(step)[0] for step in plan.steps)
    repo.write("inventory/live/d.ini", "[server]\nthree\n")
    repo.write("inventory/live/group_vars/all.yml", f"k3s_version: {K3S}\n")
    assert any(
        "part of an inventory" in e.reason for e in repo.plan("1.31", cluster="d").unassessed
    )


def test_a_yaml_inventory_with_a_version_is_one_cluster(repo):
    groups = "server:\n  hosts: {one: {}}\nagent:\n  hosts: {two: {}}\n"
    repo.write("hosts.yml", f"{groups}all:\n  vars: {{k3s_version: {K3S}}}\n")
    repo.write("group_vars/server.yml", f"k3s_version: {K3S}\n")
    assert sorted(repo.plan("1.31").steps[0].files) == ["group_vars/server.yml", "hosts.yml"]


@pytest.mark.parametrize(
    ("home", "versions", "moved"),
    [
        ("clusters/live", {"live": "v1.29.4+k3s1", "qa": K3S}, []),
        ("clusters/live", {"qa": K3S}, []),
        ("qa/clusters/live", {"qa": K3S}, []),
        ("apps", {"live": "v1.29.4+k3s1", "qa": K3S}, []),
        ("clusters/live", {"live": K3S, "qa": K3S}, ["inventories/live/group_vars/all.yml"]),
    ],
)
def test_an_inventory_goes_with_the_plans_by_its_name(repo, home, versions, moved):
    repo.write(f"{home}/plan.yaml", PLAN_OBJECT)
    for name, version in versions.items():
        repo.write(f"inventories/{name}/hosts", HOSTS)
        repo.write(f"inventories/{name}/group_vars/all.yml", f"k3s_version: {version}\n")
    assert repo.plan("1.31").steps[0].files == [f"{home}/plan.yaml", *moved]


def test_a_role_of_the_users_that_uninstalls_is_never_run(repo):
    xanmanning(repo)
    task = "- include_role: {name: xanmanning.k3s}\n  vars: {k3s_state: uninstalled}\n"
    repo.write("roles/k3s_off/tasks/main.yml", task)
    playbook(repo, "k3s_off")
    assert "${PLAYBOOK:?" in run_by(repo)


def test_what_another_role_or_an_import_sets_is_listed(repo):
    xanmanning(repo)
    repo.write("roles/base/tasks/main.yml", f"- set_fact: {OWN}\n")
    playbook(repo, "base, xanmanning.k3s", "nodes.yml")
    repo.write("all.yml", "- import_playbook: nodes.yml\n  vars: {k3s_agent: {}}\n")
    places = {each.file for each in repo.plan("1.31").unassessed if "This sets" in each.reason}
    assert places == {"roles/base/tasks/main.yml", "all.yml"}
