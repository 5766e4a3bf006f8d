"""Without --with-secrets no credential is copied, and what could hide one is named."""

import re
import time

import pytest
import yaml

from migrations.rke1_to_rke2.placeholders import Placeholders
from tests.planner.pipeline.exit_rke1.built import build
from tests.support import found

FILLER = "0123456789abcdefghij"
# What stands between « and » has to give way, and nothing else.
TEXTS = [
    "git clone https://«planted»@git.example.com/a",
    "git clone https://«planted:x-oauth-basic»@git.example.com/a",
    "https://ops:«1234»@example.com",
    "git clone git@example.com:a/b && git clone ssh://deploy@example.com/a",
    "https://example.com/a?ref=v1.2&sig=«planted»&k=«planted-2»&page=2",
    "https://example.com/a?token=«planted»&format=json and more",
    "git::ssh://git@example.com/a//b?sshkey=«AA/BB==»",
    "kubectl apply -f https://example.com/v3/import/«planted_c-1.yaml»",
    "curl -d hi https://example.com/api/webhooks/«12/planted»",
    "curl -u «ops:planted» https://example.com",
    "curl -fsSu '«ops:pla nted»' https://example.com",
    "curl --user=«planted:» https://example.com",
    "curl \\\n  -u«ops:planted» \\\n  https://example.com",
    "sh -c 'a=$(curl https://example.com -u «ops:planted»)'",
    "curl -H \"X-Api-Key: «planted»\" -H 'PRIVATE-TOKEN:«planted-2»' https://example.com",
    'curl -H "Authorization: token «planted»" -H "Cookie: «id=planted»" https://example.com',
    "proxy_set_header X-Api-Key «planted»;\nproxy_set_header Host $host;",
    'proxy_set_header Authorization "Bearer «planted»"; proxy_pass http://a;',
    'more_set_headers "X-Auth-Token: «planted»";',
    'set $api_key "«planted»";',
    "mysql -h db -u ops -p«planted» shop",
    "mysqldump -p'«pla nted»' shop | gzip; mkdir -p /a",
    "redis-cli -h cache -a «planted» ping",
    "sshpass -p «planted» ssh -p 2222 example.com",
    "docker login -u ops -p «planted» example.com",
    "echo «planted» | docker login -u ops --password-stdin",
    "htpasswd -bc /a/users ops «planted»",
    "kubectl create secret generic a --from-literal=b=«planted»",
    "run --token-file=/a/b --password=«planted» --port=1",
    "run --password «planted» --verbose",
    "export DB_PASSWORD=«1234» && run",
    "PGPASSWORD=«planted» psql -h db",
    "run; export TOKEN=$(cat /a/b) A_TOKEN=$B; run",
    "a=b\npassword=«pla nted»\ntoken=«[planted»",
    'curl -d "user=a&password=«planted»" -H "apikey:«planted-2»" https://example.com',
    'if ($http_x_api_key != "«planted»") { return 403; }',
    "aws configure set aws_secret_access_key «planted»",
    "port 6379\nrequirepass «planted»\n",
    "machine example.com login ops password «planted»",
    "<password>«planted»</password>",
    "CREATE USER a IDENTIFIED BY '«planted»';",
    "ops:«planted»@tcp(db:3306)/shop",
    "password: |\n  «planted\n  planted»\nport: 1",
    "env:\n- name: API_TOKEN\n  value: «planted»\n",
    '{\\"password\\":\\"«planted»\\",\\"port\\":1}',
    *(f"use «{start}{FILLER}» here" for start in ("ghp_", "github_pat_", "glpat-", "xoxb-")),
    f"«AKIA{FILLER[:16].upper()}»",
    f"«eyJ{FILLER}.eyJ{FILLER}.{FILLER}»",
    'curl -u ops:$PASSWORD -H "Authorization: Bearer $TOKEN" https://${TOKEN}@example.com',
    "proxy_set_header Authorization $http_authorization;\nproxy_pass http://a;",
    "docker run -u 1000:1000 -p 80:80 a; date -u +%H:%M; mysql -p shop",
    "[PARSER]\n  Time_Key time\n",
    "Ask for a token when the password has expired.",
]
VALUES = [
    {"command": ["curl", "-u", "«ops:planted»", "-H", "X-Api-Key: «planted-2»"]},
    {"command": ["/bin/mysql"], "args": ["-uops", "-p«planted»"]},
    {"image": "example.com/mariadb:11", "args": ["-p«planted»"]},
    {"args": ["redis-cli", "-a", "«planted»", "-p", "6379"]},
    {"mirrors": {"https://«planted»@example.com": "a"}},
    {"secret_key": "«/q7Zk2LmX9vBt4RwN/a»"},
    {"data": {"a.yaml": "«kind: Secret\ndata: {a: planted}»"}},
    {"helm": {"parameters": "«planted»", "valuesInline": "«planted»"}},
]


@pytest.mark.parametrize("marked", TEXTS + VALUES)
def test_only_the_secret_gives_way_and_comes_back_exactly(marked):
    value, expected = (_each(marked, *how) for how in (("[«»]", ""), ("(?s)«.*?»", "X")))
    placeholders = Placeholders()
    placeholders.hold("join token", "new", None)
    hidden = placeholders.hidden(value, "n", "here")

    assert _each(hidden, r"REPLACE_WITH_\w+", "X") == expected
    assert "planted" not in repr([(n, s.origin) for n, s in placeholders.secrets.items()]).lower()
    assert placeholders.filled(hidden, "") == value


def _each(value, pattern, new):
    if isinstance(value, dict):
        return {_each(k, pattern, new): _each(v, pattern, new) for k, v in value.items()}
    if isinstance(value, list):
        return [_each(each, pattern, new) for each in value]
    return re.sub(pattern, new, value)


def addon(api, kind, **rest):
    top = {"apiVersion": api, "kind": kind, "metadata": {"name": "a", "namespace": "a"}}
    return yaml.safe_dump({"addons": yaml.safe_dump(top | rest)})


def pod(**container):
    return addon("v1", "Pod", spec={"containers": [{"name": "a", "image": "a", **container}]})


def test_no_file_has_one_until_it_is_asked_for(repo):
    script = "curl -u ops:planted-1 https://planted-2@example.com/?key=planted-3"
    key = "-----BEGIN PRIVATE KEY-----\nplanted-4\n-----END PRIVATE KEY-----"
    pem = f"-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n{key}\n"
    plugin = {"name": "A", "configuration": {"url": "https://planted-5@example.com"}}
    services = {
        "etcd": {"backup_config": {"s3backupconfig": {"bucket_name": "a", "custom_ca": pem}}},
        "kube-api": {"admission_configuration": {"plugins": [plugin]}},
    }
    snippet = {"server-snippet": "proxy_set_header X-Token planted-6;"}
    config = pod(args=["-c", script])
    config += yaml.safe_dump({"services": services, "ingress": {"options": snippet}})

    assert "planted" not in build(repo, config).everything

    built = build(repo, config, with_secrets=True)

    assert built.read("manifests/addons.yaml")["spec"]["containers"][0]["args"] == ["-c", script]
    assert built.text("files/etcd-s3-ca.pem") == pem
    assert built.read("files/admission.yaml")["plugins"] == [plugin]
    assert built.values("rke2-ingress-nginx")["controller"]["config"] == snippet
    assert not built.said("copied as it is")


ADDONS = "manifests/addons.yaml"


@pytest.mark.parametrize(
    ("config", "named"),
    [
        (pod(command=["sh", "-c", "tool login ops hunter"]), f"command lines in {ADDONS}"),
        (pod(args=["-k", "hunter"]), f"command lines in {ADDONS}"),
        (pod(env=[{"name": "DB", "value": "hunter"}]), f"env values in {ADDONS}"),
        (addon("v1", "ConfigMap", data={"a": "hunter"}), f"ConfigMap data in {ADDONS}"),
        (addon("example.com/v1", "A", spec={"b": "hunter"}), f"custom resources in {ADDONS}"),
        (
            addon(
                "v1", "Service", metadata={"name": "a", "annotations": {"b": "q7Zk2LmX9vBt4RwN"}}
            ),
            f"random-looking values in {ADDONS}",
        ),
        (
            "ingress: {options: {http-snippet: 'set $a hunter;'}}",
            "snippets in manifests/rke2-ingress-nginx-config.yaml",
        ),
        (
            "services: {etcd: {extra_env: [A=hunter]}}",
            "env values in nodes/192.0.2.10/config.yaml",
        ),
    ],
)
def test_a_file_with_text_that_could_hide_one_is_named(repo, config, named):
    findings = found(build(repo, config).plan, "rke2-placeholders")

    assert [f.message.partition(": ")[2] for f in findings if "as it is" in f.message] == [
        f"{named}."
    ]


@pytest.mark.parametrize(
    "config",
    [
        "network: {plugin: flannel, options: {flannel_iface: eth1}}",
        "dns: {upstreamnameservers: [192.0.2.1]}\nservices: {etcd: {extra_env: [GOGC=50]}}",
        pod(
            image=f"a@sha256:{'0a' * 32}",
            command=["server", "--port=80", "--log-level=debug", "--config=/etc/a", "-v"],
            env=[
                {"name": "TZ", "value": "Europe/Oslo"},
                {"name": "PASSWORD", "value": "planted"},
                {"name": "B", "valueFrom": {"secretKeyRef": {"name": "a", "key": "b"}}},
            ],
        ),
        addon("v1", "Secret", stringData={"a": "planted"}),
        addon("helm.cattle.io/v1", "HelmChart", spec={"chart": "a", "valuesContent": "a: b"}),
    ],
)
def test_no_file_is_named_for_what_is_plain_or_has_a_placeholder(repo, config):
    assert not build(repo, config).said("copied as it is")


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        " ",
        "\n",
        "pass",
        "token=",
        '"',
        "'a ",
        '\\"',
        "-u ",
        "a:",
        "a.",
        "eyJ-",
        "_",
        "<a",
        "é",
    ],
)
def test_long_text_takes_no_time(unit):
    started = time.process_time()
    for text in (unit * 20_000, f'curl "{unit * 20_000}', f"token: |\n {unit * 20_000}"):
        Placeholders().hidden({"args": [text], text: 1}, "n", "here")

    assert time.process_time() - started < 10
