from textwrap import indent

import pytest

from tests.support import V, found, only

COREFILE = """\
# upstream
.:53 {
    kubernetes cluster.local {
        resyncperiod 5m
        pods insecure  # as kube-dns did
        upstream 192.0.2.1  # no longer read
    }
    template IN A example.org {
        answer "{{ .Name }} 60 IN A 192.0.2.2"
        upstream
    }
}
"""
CLEANED = COREFILE.replace("        resyncperiod 5m\n", "").replace(
    "        upstream 192.0.2.1  # no longer read\n", ""
)


def config_map(corefile, name="coredns"):
    head = f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}, namespace: kube-system}}\n"
    return f"{head}data:\n  Corefile: |\n{indent(corefile, '    ')}"


def move(repo, text, start="1.6.9", to="1.7.1"):
    repo.write("dns.yaml", text)
    return repo.migrate({"coredns": to}, {"coredns": start, "kubernetes": "1.19"})


def test_only_the_lines_of_the_kubernetes_plugin_go(repo):
    move(repo, config_map(COREFILE))
    assert repo.read("dns.yaml") == config_map(CLEANED)


@pytest.mark.parametrize(("start", "after"), [(17, COREFILE), (18, CLEANED)])
def test_the_coredns_that_rke_deploys(repo, start, after):
    repo.cluster(start, "addons: |\n" + indent(config_map(COREFILE), "  "))
    repo.migrate(V[start + 1])
    assert indent(config_map(after), "  ") in repo.read()


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        (config_map(".:53 {\n  kubernetes cluster.local { upstream }\n}\n"), "blocker"),
        (config_map(COREFILE, "somebody-elses"), "warning"),
    ],
)
def test_no_patch_where_it_would_be_a_guess(repo, text, severity):
    finding = only(move(repo, text), "coredns-options")
    assert (finding.severity, finding.status) == (severity, "manual")
    assert repo.read("dns.yaml") == text


def test_the_corefile_of_another_program_is_passed_over(repo):
    text = config_map(".:53 {\n  proxy . 192.0.2.1\n}\n", "cache") + (
        "---\napiVersion: v1\nkind: Pod\nmetadata: {name: cache}\nspec:\n"
        "  containers: [{name: cache, image: example.com/node-cache:1.0}]\n"
        "  volumes: [{name: config, configMap: {name: cache}}]\n"
    )
    assert not found(move(repo, text), "coredns-plugins")


@pytest.mark.parametrize(
    ("corefile", "count"),
    [
        (".:53 {\n  proxy . 192.0.2.1\n  federation cluster.local\n}\n", 2),
        (".:53\nproxy . 192.0.2.1\n", 1),
        (".:53 {\n  kubernetes {\n    transfer to *\n  }\n}\n", 1),
        (".:53 {\n  secondary {\n    transfer from 192.0.2.1\n  }\n}\n", 0),
        ("proxy {\n  transfer {\n    to *\n  }\n  # federation\n}\n", 0),
    ],
)
def test_dropped_plugins(repo, corefile, count):
    findings = found(move(repo, config_map(corefile), "1.4.0", "1.8.0"), "coredns-plugins")
    assert [(each.severity, each.status) for each in findings] == [("blocker", "manual")] * count
