import pytest

from planner.output.mask_secrets import MASK, masked, masked_operations

SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n"


@pytest.mark.parametrize(
    "text",
    [
        "private_registries:\n  - {url: r.example, user: ops, password: planted}\n",
        "s3backupconfig:\n  access_key: planted\n  secret_key: 'planted'\n",
        "ssh_key: |-\n  planted\n  planted\n",
        "aadClientSecret: 1234planted\n",
        SECRET + "data:\n  anything: planted\n",
        SECRET + "stringData:\n  a.conf: |\n    planted\n",
        "addons: |\n  ---\n  kind: X\n  ---\n  kind: Secret\n  data: {a: planted}\n",
        'addons: "kind: Secret\\ndata:\\n  a: planted\\n"\n',
        "env:\n  - name: DB_PASSWORD\n    value: planted\n",
        "args: [--token=planted]\n",
        "args:\n  - --client-secret\n  - planted\n",
        "url: postgres://app:planted@db/app\n",
        "spec:\n  values:\n    db: {pw: planted}\n",
        "spec:\n  valuesContent: |\n    db:\n      pw: planted\n",
        "# password: planted\nname: a\n",
        "a: &shared planted\npassword: *shared\n",
        "conf: |\n  [Global]\n  password = planted\n",
        "pem: |\n  -----BEGIN RSA PRIVATE KEY-----\n  planted\n  -----END RSA PRIVATE KEY-----\n",
        "secrets_encryption_config:\n  keys:\n    - {name: k1, secret: planted}\n",
        '{"kind": "Secret",\r\n "data": {"a": "planted"}}\r\n',
        "password: planted\n  broken: [\n",
        "secretGenerator:\n  - name: a\n    literals: [a=planted, 'b=planted']\n",
        "secretGenerator:\n  - literals:\n      - |\n        a=planted\n        planted\n",
        "kind: SecretGenerator\nliterals:\n  - a=planted\n",
        "helmCharts:\n  - valuesInline: {db: {root: planted}}\n",
        "releases:\n  - set: [{name: db.root, value: planted}]\n",
        "releases:\n  - setString: [{name: a, values: [planted]}]\n",
        "releases:\n  - values: [a.yaml, {root: planted}]\n",
        "releases:\n{{ if a }}\n  - values:\n      - root: planted\n",
        "helm:\n  parameters:\n    - {name: db.root, value: planted}\n",
        "patch: |\n  - op: add\n    path: /spec/values/root\n    value: planted\n",
        'patch: "kind: HelmRelease\\nspec:\\n  values: {root: planted}"\n',
        "- {op: replace, path: /stringData/a, value: planted}\n",
        "repo: https://planted@example.com/charts\n",
        "resources:\n  - example.com/a/b//c?ref=v1&sshkey=AA/planted==\n",
        "addons_include:\n  - https://example.com/v3/import/planted_c-1.yaml\n",
        "# was https://planted@example.com\na: b\n",
        "mirrors:\n  https://planted@example.com: a\n",
        "command: [curl, -u, 'ops:planted']\n",
        "command: [mysql]\nargs: [-pplanted]\n",
        "run: >\n  curl -u\n  ops:planted\n",
        'run: "a\\ncurl -H \\"X-Api-Key: planted\\""\n',
        "run: 'password=it''s planted'\n",
        "values: {host: 'ops:planted@db', repository: 'https://planted@example.com'}\n",
        "values: {username: planted, url: 'https://example.com/planted'}\n",
        "values: {secrets: {dbHost: planted}, policy: 'allow planted'}\n",
        "values: {path: /a/planted7Zk2LmX9vBt4RwN, hashtag: planted}\n",
        "values: {resources: [{data: {a: planted}}], podLabels: {token: planted}}\n",
    ],
)
def test_a_secret_is_hidden_and_the_lines_stay(text):
    assert "planted" not in masked(text)
    assert masked(text).count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        "tls:\n  - secretName: shop-tls\n",
        "ssh_key_path: ~/.ssh/id_rsa\n",
        "tolerations:\n  - {key: node-role.kubernetes.io/master, effect: NoSchedule}\n",
        "matchExpressions:\n  - {key: zone, operator: In, values: [a, b]}\n",
        "automountServiceAccountToken: false\n",
        "values: {hostname: a.example.com, namespace: a, fullnameOverride: a, logLevel: info}\n",
        "values: {image: {pullPolicy: Always}, persistence: {storageClass: a, size: 8Gi}}\n",
        "values: {resources: {limits: {cpu: 100m, example.com/gpu: one}}}\n",
        "values: {a: {nodeSelector: {pool: b}, tolerations: [{key: c, value: d}]}}\n",
        "values: {ingress: {hosts: ['*.example.com'], paths: [/a], tls: [{secretName: a}]}}\n",
        "values: {auth: {existingSecret: a}, oauth2-proxy: {image: {tag: v7.1.0}}}\n",
        "valuesContent: |\n  service:\n    type: NodePort\n    externalIPs: [192.0.2.1]\n",
        "parameters:\n  - {name: 'tolerations[0].key', value: a}\n  - {name: a.host, value: b}\n",
        f"values: {{image: {{tag: 'v1@sha256:{'0a' * 32}'}}}}\n",
        "values: {host: 'shop.${DOMAIN}', folder: ''}\n",
        "releases:\n  - values: [env/prod.yaml]\n",
        "secretGenerator:\n  - {name: a, envs: [a.env]}\n",
        "configMapGenerator:\n  - {name: a, literals: [a=b]}\n",
        "resources:\n  - https://example.com/a/b//c?ref=v1.2.3\n  - git@example.com:a/b\n",
        "values:\n  image: {tag: v1.2.3}\n  replicas: 2\n",
        "apiVersion: rbac.authorization.k8s.io/v1\nauthorization: {mode: rbac}\n",
        "extra_args:\n  feature-gates: BoundServiceAccountTokenVolume=true,TTLAfterFinished=true\n",
    ],
)
def test_what_only_sounds_like_one_stays_readable(text):
    assert masked(text) == text


def test_operations_hide_what_the_document_shows_to_be_secret():
    operations = [
        {"op": "test", "path": "/data/a", "value": "planted"},
        {"op": "add", "path": "/spec", "value": {"password": "other", "name": "db"}},
    ]
    assert [
        each["value"] for each in masked_operations(operations, [SECRET + "data: {a: planted}"])
    ] == [
        MASK,
        {"password": MASK, "name": "db"},
    ]


def test_a_generators_literal_keeps_its_name():
    text = "secretGenerator:\n  - literals: ['a=short']\n"
    operation = {"op": "test", "path": "/secretGenerator/0/literals", "value": ["a=short"]}

    assert masked(text) == text.replace("short", MASK)
    assert masked_operations([operation], [text])[0]["value"] == [f"a={MASK}"]
