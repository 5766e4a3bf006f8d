import pytest
import yaml

from tests.support import found, only

RBAC = "rbac.authorization.k8s.io"
OLD = {
    "apiGroups": ["extensions"],
    "resources": ["deployments", "daemonsets"],
    "resourceNames": ["web"],
    "verbs": ["get", "update"],
}
NEW = OLD | {"apiGroups": ["apps"], "resources": ["deployments"]}


def nanny(tag, *flags, name="nanny", **rest):
    command = ["/pod_nanny", "--deployment=web", "--cpu=50m", *flags]
    image = f"registry.example.com/addon-resizer:{tag}"
    return {"name": name, "image": image, "command": command, **rest}


def web(*containers):
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": "web", "namespace": "shop"},
        "spec": {
            "selector": {"matchLabels": {"app": "web"}},
            "template": {
                "metadata": {"labels": {"app": "web"}},
                "spec": {"serviceAccountName": "web", "containers": [*containers]},
            },
        },
    }


def bound(*rules):
    head = {"apiVersion": f"{RBAC}/v1", "metadata": {"name": "resize", "namespace": "shop"}}
    binding = {
        "kind": "RoleBinding",
        "roleRef": {"apiGroup": RBAC, "kind": "Role", "name": "resize"},
        "subjects": [{"kind": "ServiceAccount", "name": "web", "namespace": "shop"}],
    }
    return [head | {"kind": "Role", "rules": [*rules]}, head | binding]


def move(repo, objects, to):
    repo.write("all.yaml", yaml.safe_dump_all(objects))
    plan = repo.migrate(to, {"kubernetes": "1.14"})
    return plan, list(yaml.safe_load_all(repo.read("all.yaml")))


@pytest.mark.parametrize(
    ("tag", "to"), [("1.7", {"addon-resizer": "1.8.1"}), ("1.8.1", {"kubernetes": "1.15"})]
)
def test_each_nanny_gets_a_configuration(repo, tag, to):
    _, (after, *maps) = move(repo, [web(nanny(tag), nanny(tag, name="web-second"))], to)
    spec = after["spec"]["template"]["spec"]
    names = ["web-nanny-config", "web-second-config"]
    assert [each["metadata"] for each in maps] == [{"name": n, "namespace": "shop"} for n in names]
    assert [each["configMap"]["name"] for each in spec["volumes"]] == names
    for container, volume in zip(spec["containers"], spec["volumes"], strict=True):
        assert container["command"][-1] == "--config-dir=/etc/config"
        assert container["volumeMounts"] == [{"name": volume["name"], "mountPath": "/etc/config"}]


def test_a_fixed_release_needs_none(repo):
    plan, after = move(repo, [web(nanny("1.7"))], {"addon-resizer": "1.8.4"})
    assert not found(plan, "addon-resizer-config")
    assert after == [web(nanny("1.8.4"))]


@pytest.mark.parametrize(
    "container",
    [
        nanny("1.8.0"),
        nanny("1.8.1", "--config-dir=/nothing"),
        nanny("1.8.1", volumeMounts=[{"name": "other", "mountPath": "/etc/config"}]),
    ],
)
def test_what_is_left_to_a_person(repo, container):
    plan, after = move(repo, [web(container)], {"kubernetes": "1.15"})
    finding = only(plan, "addon-resizer-config")
    assert (finding.severity, finding.status) == ("blocker", "manual")
    assert after == [web(container)]


@pytest.mark.parametrize("rules", [[OLD], [OLD, NEW]])
def test_the_role_gains_deployments_in_apps_and_no_more(repo, rules):
    _, after = move(repo, [*bound(*rules), web(nanny("1.8.6"))], {"addon-resizer": "1.8.7"})
    assert after[:2] == bound(OLD, NEW)


@pytest.mark.parametrize("roles", [[], bound(NEW | {"resourceNames": ["another"]})])
def test_without_a_role_for_its_deployment_it_is_a_blocker(repo, roles):
    plan, _ = move(repo, [*roles, web(nanny("1.8.6"))], {"addon-resizer": "1.8.7"})
    assert only(plan, "addon-resizer-rbac").status == "manual"
