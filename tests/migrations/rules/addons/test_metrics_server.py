import pytest
import yaml

from tests.support import found, only

PORT = "--secure-port=4443"
STATS = {"apiGroups": [""], "resources": ["nodes", "nodes/stats"], "verbs": ["get", "list"]}
METRICS = {"apiGroups": [""], "resources": ["nodes/metrics"], "verbs": ["get"]}
ACCOUNT = {"kind": "ServiceAccount", "name": "scraper", "namespace": "metrics"}
RBAC = "rbac.authorization.k8s.io"


def server(tag, args=(PORT,), **rest):
    image = f"registry.example.com/metrics-server/metrics-server:{tag}"
    container = {"name": "server", "image": image, "args": [*args], **rest}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": "metrics-server", "namespace": "metrics"},
        "spec": {
            "selector": {"matchLabels": {"app": "ms"}},
            "template": {
                "metadata": {"labels": {"app": "ms"}},
                "spec": {"serviceAccountName": "scraper", "containers": [container]},
            },
        },
    }


def bound(rules, holders=(ACCOUNT,), name="reader"):
    head = {"apiVersion": f"{RBAC}/v1", "metadata": {"name": name}}
    reference = {"apiGroup": RBAC, "kind": "ClusterRole", "name": name}
    return [
        head | {"kind": "ClusterRole", "rules": rules},
        head | {"kind": "ClusterRoleBinding", "roleRef": reference, "subjects": [*holders]},
    ]


def release(chart, values):
    repository = "https://kubernetes-sigs.github.io/metrics-server"
    spec = {"name": "metrics-server", "version": chart, "repository": repository}
    return {
        "apiVersion": "helm.fluxcd.io/v1",
        "kind": "HelmRelease",
        "metadata": {"name": "metrics-server"},
        "spec": {"chart": spec, "values": values},
    }


def move(repo, objects, to, kubernetes="1.27"):
    repo.write("all.yaml", yaml.safe_dump_all(objects))
    plan = repo.migrate({"metrics-server": to}, {"kubernetes": kubernetes})
    return plan, list(yaml.safe_load_all(repo.read("all.yaml")))


def args_of(deployment):
    return deployment["spec"]["template"]["spec"]["containers"][0]["args"]


def test_only_the_bound_role_gains_nodes_metrics(repo):
    other = bound([STATS], [ACCOUNT | {"name": "heapster"}], "other")
    plan, after = move(repo, [*bound([STATS]), *other, server("v0.5.2")], "v0.6.1")
    assert only(plan, "metrics-server-rbac").status == "patched"
    assert after[:4] == [*bound([STATS, METRICS]), *other]


@pytest.mark.parametrize("resource", ["nodes/metrics", "*", "*/metrics"])
def test_a_permission_from_another_role_is_enough(repo, resource):
    roles = bound([STATS]) + bound([METRICS | {"resources": [resource]}], name="more")
    plan, after = move(repo, [*roles, server("v0.5.2")], "v0.6.1")
    assert not found(plan, "metrics-server-rbac")
    assert after[:-1] == roles


@pytest.mark.parametrize(
    "roles",
    [
        [],
        bound([STATS])[1:],
        bound([STATS, METRICS], [ACCOUNT | {"namespace": "elsewhere"}]),
        bound([STATS], [ACCOUNT, ACCOUNT | {"name": "heapster"}]),
    ],
    ids=["nothing", "no role", "another account", "shared"],
)
def test_without_a_role_of_its_own_it_is_a_blocker(repo, roles):
    plan, after = move(repo, [*roles, server("v0.5.2")], "v0.6.1")
    finding = only(plan, "metrics-server-rbac")
    assert (finding.severity, finding.status) == ("blocker", "manual")
    assert after[:-1] == roles


def test_klog_flags_go_with_their_values(repo):
    args = ["--logtostderr", "--v=2", "--stderrthreshold", "INFO", PORT, "--skip_headers=true"]
    _, (after,) = move(repo, [server("v0.6.4", args)], "v0.7.2")
    assert args_of(after) == ["--v=2", PORT]


def test_klog_flags_stay_below_0_7(repo):
    _, (after,) = move(repo, [server("v0.6.1", [PORT, "--logtostderr"])], "v0.6.4")
    assert args_of(after) == [PORT, "--logtostderr"]


def test_a_script_is_read_but_not_edited(repo):
    script = [f"exec /metrics-server {PORT} --logtostderr"]
    plan, (after,) = move(repo, [server("v0.6.4", script, command=["sh", "-c"])], "v0.7.2")
    assert only(plan, "metrics-server-flags").status == "manual"
    assert args_of(after) == script


def test_source_is_left_to_a_person(repo):
    before = server("v0.3.7", [PORT, "--source=kubernetes.summary_api:''"])
    plan, _ = move(repo, [before], "v0.4.5", "1.20")
    assert only(plan, "metrics-server-flags").status == "manual"


@pytest.mark.parametrize(
    ("start", "to", "before", "after"),
    [
        ("v0.4.5", "v0.5.2", ["--metric-resolution=5s"], ["--metric-resolution=10s"]),
        ("v0.4.5", "v0.5.2", ["--metric-resolution=10s"], None),
        ("v0.6.4", "v0.7.2", ["--metric-resolution", "11s"], ["--metric-resolution", "12s"]),
        ("v0.6.4", "v0.7.2", ["--metric-resolution=1m0s"], None),
        ("v0.6.4", "v0.7.2", ["--metric-resolution=10s", "--kubelet-request-timeout=9s"], None),
    ],
)
def test_resolution(repo, start, to, before, after):
    plan, (result,) = move(repo, [server(start, [PORT, *before])], to)
    assert args_of(result) == [PORT, *(after or before)]
    assert bool(found(plan, "metrics-server-resolution")) == bool(after)


def test_a_long_timeout_is_a_choice(repo):
    plan, _ = move(repo, [server("v0.6.4", [PORT, "--kubelet-request-timeout=1m"])], "v0.7.2")
    assert only(plan, "metrics-server-resolution").status == "manual"


@pytest.mark.parametrize(("user", "is_blocked"), [(1000, True), (None, True), (0, False)])
def test_port_443_after_the_images_that_could_bind_it(repo, user, is_blocked):
    context = {} if user is None else {"runAsUser": user}
    plan, _ = move(repo, [server("v0.5.0", ["--v=2"], securityContext=context)], "v0.5.2")
    assert bool(found(plan, "metrics-server-secure-port")) == is_blocked


@pytest.mark.parametrize(("declared", "count"), [(4443, 0), (10250, 2)])
def test_what_points_at_another_port(repo, declared, count):
    deployment = server(
        "v0.6.4",
        ports=[{"name": "https", "containerPort": declared}],
        readinessProbe={"httpGet": {"path": "/readyz", "port": "https"}},
    )
    service = {
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": {"name": "metrics-server"},
        "spec": {"selector": {"app": "ms"}, "ports": [{"port": 443, "targetPort": "https"}]},
    }
    plan, _ = move(repo, [deployment, service], "v0.7.2")
    assert len(found(plan, "metrics-server-secure-port")) == count


@pytest.mark.parametrize(("kubernetes", "added"), [("1.15", ",/livez,/readyz"), ("1.16", "")])
def test_paths_that_are_allowed_already_stay(repo, kubernetes, added):
    flag = "--authorization-always-allow-paths=/metrics"
    probe = {"httpGet": {"path": "/livez", "port": 4443}}
    before = server("v0.4.4", [PORT, flag], livenessProbe=probe)
    _, (after,) = move(repo, [before], "v0.4.5", kubernetes)
    assert args_of(after) == [PORT, flag + added]


def test_a_charts_values(repo):
    values = {
        "args": ["--logtostderr", "--metric-resolution=10s"],
        "hostNetwork": {"enabled": True},
    }
    plan, (after,) = move(repo, [release("3.11.0", values)], "v0.7.2")
    assert after["spec"]["values"]["args"] == ["--metric-resolution=12s"]
    assert only(plan, "metrics-server-secure-port").status == "manual"
