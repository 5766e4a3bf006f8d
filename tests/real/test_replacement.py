"""The values that --replace writes, in a real Traefik. The answers are those of nginx's docs."""

import base64
import hashlib
import json
import os
import shutil
import socket
import ssl
import subprocess
from contextlib import chdir

import pytest

from tests import charts
from tests.ingresses import (
    PREFIX,
    blockers,
    dumped,
    ingress,
    objects_in,
    release,
    replacing,
    take_step,
    values_in,
)
from tests.real import server
from tests.real.test_printed_commands import definition
from tests.real.traefik import BACKEND, BACKEND_PORT, KINDS, backend, traefik
from tests.support import PLAN, Repo

LOGIN = {"auth-type": "basic", "auth-secret": "logins", "auth-realm": "staff"}
INSIDE = {"whitelist-source-range": "127.0.0.2/32"}
CLIENTS = {"auth-tls-secret": "default/clients", "auth-tls-verify-client": "on"}
ANY_PATH = "ImplementationSpecific"
WORKING = [
    ingress("plain"),
    ingress("secure", tls=True),
    ingress("both", {"ssl-redirect": "false"}, tls=True),
    ingress("forced", {"force-ssl-redirect": "true"}),
    ingress("moved", {"permanent-redirect": "https://new.test/", "permanent-redirect-code": "308"}),
    ingress("away", {"temporal-redirect": "https://new.test/"}),
    ingress("root", {"app-root": "/app"}),
    ingress("bare", {"from-to-www-redirect": "true"}),
    ingress("alias", {"server-alias": "second.test"}),
    ingress(
        "api",
        {"rewrite-target": "/$2", "use-regex": "true", "x-forwarded-prefix": "/v1"},
        "/v1(/|$)(.*)",
        ANY_PATH,
    ),
    ingress("inside", INSIDE),
    ingress("allowed", {"allowlist-source-range": "192.0.2.0/24, 127.0.0.2"}),
    ingress("login", LOGIN),
    ingress(
        "sso",
        {
            "auth-url": f"http://{BACKEND}:{BACKEND_PORT}/auth",
            "auth-signin": "https://id.test/start",
            "auth-response-headers": "X-User",
        },
    ),
    ingress("client", CLIENTS, tls=True),
    ingress("upload", {"proxy-body-size": "2m"}),
    ingress("unlimited", {"proxy-body-size": "0"}),
    ingress("cors", {"enable-cors": "true", "cors-allow-origin": "https://app.test"}),
    ingress("sticky", {"affinity": "cookie", "session-cookie-name": "basket"}),
    ingress("vhost", {"upstream-vhost": "inner.test"}),
    ingress("limited", {"limit-rpm": "1", "limit-burst-multiplier": "2"}),
    ingress("snippet", {"configuration-snippet": 'more_set_headers "X-Asked: $request_method";'}),
    ingress("classless", INSIDE, class_name=None),
    ingress("foreign", class_name="haproxy"),
]
OPENING = {
    "denied": [ingress("denied", {"denylist-source-range": "127.0.0.0/8"})],
    "firewall": [ingress("firewall", {"enable-modsecurity": "true"})],
    "spelled": [ingress("spelled", {"force-ssl-redirect": "1"})],
    "exact": [
        ingress("exact", INSIDE, "/admin", "Exact"),
        ingress("exact-open", host="exact.test"),
    ],
    "stem": [ingress("stem", INSIDE, "/admin", ANY_PATH), ingress("stem-open", host="stem.test")],
    "shared": [
        ingress("shared", CLIENTS, "/admin", tls=True),
        ingress("shared-open", host="shared.test", tls=True),
    ],
    "half": [ingress("half", path="/admin"), ingress("half-secure", host="half.test", tls=True)],
}
DROPPED = [
    ingress("lua", {"server-snippet": "access_by_lua_block { ngx.exit(403) }"}),
    ingress("filter", {"configuration-snippet": "sub_filter a b;"}),
    ingress("ahead", {"use-regex": "true"}, "/(?!admin).*", ANY_PATH),
]
EVERY = [*WORKING, *(each for alike in OPENING.values() for each in alike), *DROPPED]
VALUES = {
    "controller": {
        "allowSnippetAnnotations": True,
        "watchIngressWithoutClass": True,
        "config": {"annotations-risk-level": "Critical"},
        "extraArgs": {"default-ssl-certificate": "default/wildcard"},
    },
    "tcp": {"22": "default/backend:80"},
    "udp": {"53": "default/backend:53"},
}


def secret(name, **data):
    packed = {key: base64.b64encode(each).decode() for key, each in data.items()}
    return charts.manifest("v1", "Secret", name, "default", data=packed)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("traefik")


@pytest.fixture(scope="module")
def api(home):
    with server.api_server("1.34", home) as own, backend():
        cluster = {
            "server": "https://127.0.0.1:6443",
            "certificate-authority": str(own.certificate),
        }
        config = {"clusters": [{"name": "c", "cluster": cluster}], "current-context": "c"}
        config["users"] = [{"name": "c", "user": {"token": own.token}}]
        config["contexts"] = [{"name": "c", "context": {"cluster": "c", "user": "c"}}]
        (home / "kubeconfig").write_text(json.dumps(config))
        ports = [{"name": "http", "port": 80}, {"name": "dns", "port": 53, "protocol": "UDP"}]
        endpoints = charts.manifest(
            "discovery.k8s.io/v1", "EndpointSlice", "backend", "default", addressType="IPv4",
            endpoints=[{"addresses": [BACKEND], "conditions": {"ready": True, "serving": True}}],
            ports=[each | {"port": BACKEND_PORT} for each in ports],
        )  # fmt: skip
        endpoints["metadata"]["labels"] = {"kubernetes.io/service-name": "backend"}
        certificate, key = ((home / each).read_bytes() for each in ("cert", "key"))
        for each in (
            *(definition("traefik.io/v1alpha1", kind, "Namespaced") for kind in KINDS),
            charts.manifest("v1", "Namespace", "edge", None),
            charts.manifest("v1", "Service", "backend", "default", spec={"ports": ports}),
            endpoints,
            secret("logins", auth=b"ada:{SHA}" + base64.b64encode(hashlib.sha1(b"word").digest())),
            secret("clients", **{"ca.crt": certificate}),
            secret("wildcard", **{"tls.crt": certificate, "tls.key": key}),
            *EVERY,
        ):
            own.create(each)
        yield own


def followed(directory, values, ingresses, api):
    """The plan, and Traefik's values after its first and its last step. The objects are created."""
    repo = Repo(directory / "repo")
    repo.write("edge.yaml", dumped(*release(values)))
    repo.write("routes.yaml", dumped(*ingresses))
    with chdir(repo.root):
        plan, states = replacing(out=PLAN), []
        for _ in plan.steps:
            take_step(plan)
            states.append(values_in(repo))
    for each in states[-1].get("extraObjects", ()):
        own = each | {"metadata": {"namespace": "edge"} | each["metadata"]}
        assert api.call("POST", api.collection(own), own)[0] in (201, 409)
    own = objects_in(repo, "edge.yaml")["IngressClass/nginx"]
    assert api.call("POST", api.collection(own), own)[0] in (201, 409)
    return plan, states[0], states[-1]


@pytest.fixture(scope="module")
def moved(api, tmp_path_factory):
    return followed(tmp_path_factory.mktemp("plan"), VALUES, EVERY, api)


def is_serving(own):
    return own.ask("plain.test", tls=True).status == 200


@pytest.fixture(scope="module")
def edge(moved, home):
    with traefik(moved[2], home, is_ready=is_serving) as own:
        yield own


def test_what_works_has_no_blocker_and_all_else_has_one(moved):
    blocked = {e.object for e in blockers(moved[0])}
    names = [*OPENING, *(each["metadata"]["name"] for each in DROPPED)]
    assert blocked == {f"Ingress/{name}" for name in names}
    working = {f"Ingress/{each['metadata']['name']}" for each in WORKING}
    tried = {e.name for e in moved[0].annotations if e.object in working and e.outcome != "manual"}
    assert len(tried) >= 25


@pytest.mark.parametrize(
    ("host", "path", "status", "location"),
    [
        ("plain.test", "/a", 200, None),
        ("secure.test", "/a", 308, "https://secure.test/a"),
        ("both.test", "/a", 200, None),
        ("forced.test", "/a", 308, "https://forced.test/a"),
        ("moved.test", "/a", 308, "https://new.test/"),
        ("away.test", "/a", 302, "https://new.test/"),
        ("root.test", "/", 302, "http://root.test/app"),
        ("www.bare.test", "/a", 308, "http://bare.test/a"),
        ("second.test", "/a", 200, None),
        ("foreign.test", "/", 404, None),
    ],
)
def test_redirects(edge, host, path, status, location):
    answer = edge.ask(host, path)
    assert (answer.status, answer.headers["Location"]) == (status, location)


def test_rewrites_and_headers(edge):
    seen = edge.ask("api.test", "/V1/users").seen
    assert (seen["path"], seen["headers"]["X-Forwarded-Prefix"]) == ("/users", "/v1")
    assert edge.ask("vhost.test").seen["headers"]["Host"] == "inner.test"
    assert edge.ask("snippet.test").headers["X-Asked"] == "GET"
    assert edge.ask("sticky.test").headers["Set-Cookie"].startswith("basket=")
    origins = ({"Origin": f"https://{each}.test"} for each in ("app", "evil"))
    allowed = [
        edge.ask("cors.test", headers=e).headers["Access-Control-Allow-Origin"] for e in origins
    ]
    assert allowed == ["https://app.test", None]
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket"}
    assert edge.ask("plain.test", headers=upgrade).status == 101


@pytest.mark.parametrize("host", ["inside.test", "allowed.test", "classless.test"])
def test_an_allow_list_refuses_other_addresses_whatever_they_claim(edge, host):
    assert edge.ask(host, source="127.0.0.2").status == 200
    assert edge.ask(host, headers={"X-Forwarded-For": "127.0.0.2"}).status == 403


def test_logins(edge):
    def login(word):
        return {"Authorization": "Basic " + base64.b64encode(b"ada:" + word).decode()}

    assert 'realm="staff"' in edge.ask("login.test").headers["WWW-Authenticate"]
    assert [edge.ask("login.test", headers=login(e)).status for e in (b"word", b"no")] == [200, 401]
    refused = edge.ask("sso.test")
    assert (refused.status, refused.headers["Location"].partition("?")[0]) == (
        302,
        "https://id.test/start",
    )
    headers = {"Cookie": "session=good", "X-User": "mallory"}
    assert edge.ask("sso.test", headers=headers).seen["headers"]["X-User"] == "ada"


def test_client_certificates(edge, home):
    assert edge.ask("client.test", tls=True, certificate=home).status == 200
    with pytest.raises((ssl.SSLError, ConnectionError)):
        edge.ask("client.test", tls=True)


def test_limits(edge):
    def posted(host, megabytes):
        return edge.ask(host, method="POST", body=b"x" * int(megabytes * 2**20)).status

    assert [posted("plain.test", each) for each in (1, 1.1)] == [200, 413]
    assert [posted("upload.test", each) for each in (2, 2.1)] == [200, 413]
    assert posted("unlimited.test", 3) == 200
    assert [edge.ask("limited.test").status for _ in range(3)] == [200, 200, 429]


def test_hsts_the_default_certificate_and_the_other_ports(edge, home):
    header = "Strict-Transport-Security"
    assert (
        edge.ask("secure.test", tls=True).headers[header] == "max-age=31536000; includeSubDomains"
    )
    assert header not in edge.ask("plain.test").headers
    with edge.connect("secure.test", tls=True) as own:
        assert own.getpeercert(binary_form=True) == ssl.PEM_cert_to_DER_cert(
            (home / "cert").read_text()
        )
    with socket.create_connection(("127.0.0.1", 9202), 10) as own:
        own.sendall(b"GET /tcp HTTP/1.0\r\n\r\n")
        assert b"/tcp" in own.makefile("rb").read()
    with socket.socket(type=socket.SOCK_DGRAM) as own:
        own.settimeout(10)
        own.sendto(b"udp", ("127.0.0.1", 9203))
        assert own.recv(10) == b"UDP"


@pytest.mark.parametrize("name", OPENING)
def test_each_of_these_blockers_would_open_a_route(edge, name):
    path = "/admin.php" if name == "stem" else "/admin"
    assert edge.ask(f"{name}.test", path, tls=name == "shared").status == 200


@pytest.mark.parametrize("name", [each["metadata"]["name"] for each in DROPPED])
def test_each_of_these_blockers_would_drop_a_route(edge, name):
    assert edge.ask(f"{name}.test", "/page").status == 404


def test_the_global_settings(api, home, tmp_path):
    config = {
        "use-proxy-protocol": "true",
        "proxy-real-ip-cidr": "127.0.0.1/32",
        "whitelist-source-range": "198.51.100.0/24",
        "force-ssl-redirect": "true",
        "proxy-body-size": "0",
        "global-auth-url": f"http://{BACKEND}:{BACKEND_PORT}/auth",
        "ssl-protocols": "TLSv1.3",
        "hsts": "false",
    }
    leftover = charts.manifest("traefik.io/v1alpha1", "IngressRoute", "old", "default", spec={})
    plan, _, values = followed(
        tmp_path, {"controller": {"config": config}}, [ingress("plain"), leftover], api
    )
    assert blockers(plan) == []

    def through(client, **options):
        return {"start": f"PROXY TCP4 {client} 127.0.0.1 1 443\r\n".encode(), "tls": True} | options

    inside, session = through("198.51.100.7"), {"Cookie": "session=good"}
    try:
        with traefik(
            values, home, 30000, lambda e: e.ask("plain.test", **inside).status == 401
        ) as own:
            answer = own.ask("plain.test", "/", "POST", session, b"x" * 2**21, **inside)
            assert (answer.status, "Strict-Transport-Security" in answer.headers) == (200, False)
            assert own.ask("plain.test", headers=session, **through("203.0.113.7")).status == 403
            answer = own.ask("plain.test", "/a", **through("198.51.100.7", tls=False))
            assert (answer.status, answer.headers["Location"]) == (301, "https://plain.test/a")
            with pytest.raises(ssl.SSLError):
                own.ask("plain.test", newest=ssl.TLSVersion.TLSv1_2, **inside)
    finally:
        api.call("DELETE", "/apis/traefik.io/v1alpha1/namespaces/edge/tlsoptions/default")


def shell(command, home, **variables):
    """No kubelet runs here, so the controllers listen where a port-forward would."""
    (home / "bin").mkdir(exist_ok=True)
    (home / "bin/kubectl").write_text(
        f'#!/bin/sh\ncase "$*" in *port-forward*) exec sleep 60;; esac\nexec '
        f'{shutil.which("kubectl")} "$@"\n'
    )
    (home / "bin/kubectl").chmod(0o755)
    own = {"PATH": f"{home}/bin:{os.environ['PATH']}", "KUBECONFIG": str(home / "kubeconfig")}
    environment = os.environ | own | {"WAIT": "0", "TRIES": "1", "HOME": str(home)} | variables
    return subprocess.run(
        ["bash", "-c", command], env=environment, capture_output=True, text=True, check=False
    )


def command_with(step, phase, word):
    (found,) = (
        e.run for e in step.commands if e.phase == phase and word in e.run and e.run[0] != "#"
    )
    return found


def test_the_comparison_fails_until_both_give_the_same_answers(api, moved, edge, home):
    plan, first, last = moved
    command = command_with(plan.steps[1], "verify", "port-forward")
    api.call("DELETE", "/apis/networking.k8s.io/v1/namespaces/default/ingresses/limited")
    ports = {name: last["ports"][name] for name in ("web", "websecure")}
    assert "did not answer" in shell(command, home).stdout
    with traefik(
        first | {"ports": ports}, home, 10000, lambda own: own.ask("plain.test").status == 404
    ):
        done = shell(command, home)
    assert done.returncode == 1
    assert "< http://plain.test/ 404" in done.stdout
    assert "> http://plain.test/ 200" in done.stdout
    with traefik(last | {"ports": ports}, home, 10000, is_serving):
        done = shell(command, home)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_cluster_is_searched_for_annotations_that_no_file_shows(moved, home):
    done = shell(command_with(moved[0].steps[1], "prepare", "grep -E"), home)
    assert done.returncode == 1
    assert f"nginx default/denied {PREFIX}denylist-source-range" in done.stdout
    assert "whitelist" not in done.stdout


def test_helm_hands_the_class_over_without_deleting_it(api, home, repo):
    """From a chart that cannot annotate its class, so that the commands alone have to do it."""
    helmfile = {
        "repositories": [{"name": "nginx", "url": "https://kubernetes.github.io/ingress-nginx"}]
    }
    values = {"controller": {"ingressClassResource": {"name": "inner"}}}
    own = {
        "name": "front",
        "namespace": "edge",
        "chart": "nginx/ingress-nginx",
        "version": "4.10.1",
    }
    repo.write("helmfile.yaml", dumped(helmfile | {"releases": [own | {"values": [values]}]}))
    repo.write("chart/Chart.yaml", "{apiVersion: v2, name: objects, version: 1.0.0}")
    repo.write(
        "chart/templates/all.yaml", "{{ range .Values.extraObjects }}{{ toYaml . }}{{ end }}"
    )
    step = replacing("1.30", paths="helmfile.yaml").steps[1]
    operations = (op for patch in step.patches for op in patch.operations)
    (new,) = (
        op["value"] for op in operations if op["op"] == "add" and "extraObjects" in op["path"]
    )

    def helm(name, *objects):
        repo.write("values.json", json.dumps({"extraObjects": objects}))
        return shell(
            f"helm upgrade --install {name} chart --namespace edge -f values.json", home
        ).returncode

    old = new | {"metadata": {"name": "inner"}}
    assert (helm("front", old), helm("traefik-front")) == (0, 0)
    uid = api.read(old)["metadata"]["uid"]
    assert helm("traefik-front", new) != 0
    assert shell(command_with(step, "prepare", "annotate"), home).returncode == 0
    assert (helm("front"), helm("traefik-front", new)) == (0, 0)
    assert shell(command_with(step, "rollback", "annotate"), home).returncode == 0
    assert (helm("traefik-front"), helm("front", old)) == (0, 0)
    assert api.read(old)["metadata"]["uid"] == uid
