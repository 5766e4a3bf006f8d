"""A real Traefik, started with a chart's values, in front of a backend on loopback."""

import http.client
import json
import os
import socket
import socketserver
import ssl
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest
import yaml

from tests.real import server

BACKEND, BACKEND_PORT = "192.0.2.1", 8080
KINDS = (
    *("IngressRoute", "IngressRouteTCP", "IngressRouteUDP", "Middleware", "MiddlewareTCP"),
    *("ServersTransport", "ServersTransportTCP", "TLSOption", "TLSStore", "TraefikService"),
)


class Backend(BaseHTTPRequestHandler):
    """Answers with what it was asked. Under /auth it is the authentication service."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        size = len(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        if self.headers.get("Upgrade"):
            self.send_response(101)
            self.send_header("Connection", "Upgrade")
            self.send_header("Upgrade", "websocket")
            self.end_headers()
            self.close_connection = True
            return
        is_refused = self.path == "/auth" and self.headers.get("Cookie") != "session=good"
        body = json.dumps({"path": self.path, "size": size, "headers": dict(self.headers)}).encode()
        self.send_response(401 if is_refused else 200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("X-User", "ada")
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


class Echo(socketserver.BaseRequestHandler):
    def handle(self):
        data, own = self.request
        own.sendto(data.upper(), self.client_address)


@contextmanager
def backend():
    server.add_to_loopback(BACKEND)
    address = (BACKEND, BACKEND_PORT)
    with ThreadingHTTPServer(address, Backend) as web, socketserver.UDPServer(address, Echo) as udp:
        for each in (web, udp):
            threading.Thread(target=each.serve_forever, args=[0.05], daemon=True).start()
        yield
        web.shutdown()
        udp.shutdown()


def _flags(start, value):
    if isinstance(value, dict):
        return [flag for key, each in value.items() for flag in _flags(f"{start}.{key}", each)]
    text = ",".join(value) if isinstance(value, list) else json.dumps(value).strip('"')
    return [f"--{start}={text}"] if text else []


def arguments(values, directory):
    """As the chart writes them. With TRAEFIK_CHART, that chart does so itself."""
    if chart := os.environ.get("TRAEFIK_CHART"):
        (directory / "values.yaml").write_text(yaml.safe_dump(values))
        command = ["helm", "template", "traefik", chart, "--namespace=edge", "--values=values.yaml"]
        made = yaml.safe_load_all(subprocess.check_output(command, cwd=directory))
        (pod,) = (
            e["spec"]["template"] for e in made if e and e["kind"] in ("Deployment", "DaemonSet")
        )
        own = pod["spec"]["containers"][0]["args"]
        return [
            e
            for e in own
            if not any(word in e.lower() for word in ("metrics", "ping", "api.", ".traefik."))
        ]
    found = [*values.get("additionalArguments", ()), "--entryPoints.websecure.http.tls=true"]
    for name, own in values["ports"].items():
        port, protocol = (
            own.get("port") or {"web": 8000, "websecure": 8443}[name],
            own.get("protocol", "tcp"),
        )
        found.append(f"--entryPoints.{name}.address=:{port}/{protocol.lower()}")
        for key in own.keys() & {"http", "forwardedHeaders", "proxyProtocol"}:
            found += _flags(f"entryPoints.{name}.{key}", own[key])
    providers = values["providers"]
    found += ["--providers.kubernetescrd"]
    found += _flags("providers.kubernetescrd", providers.get("kubernetesCRD", {}))
    if (own := dict(providers["kubernetesIngressNGINX"])).pop("enabled"):
        own.pop("publishService", None)
        own |= {"httpEntryPoint": "web", "httpsEntryPoint": "websecure"}
        found += _flags("providers.kubernetesingressnginx", own)
    return found


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def seen(self):
        """What reached the backend."""
        return json.loads(self.body)


class Traefik(NamedTuple):
    base: int
    """Added to the chart's ports."""

    def connect(
        self, host, tls=False, source="127.0.0.1", certificate=None, start=b"", newest=None
    ):
        port = self.base + (8443 if tls else 8080)
        own = socket.create_connection(("127.0.0.1", port), 10, (source, 0))
        own.sendall(start)
        if not tls:
            return own
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        context.maximum_version = newest or context.maximum_version
        if certificate:
            context.load_cert_chain(certificate / "cert", certificate / "key")
        return context.wrap_socket(own, server_hostname=host)

    def ask(self, host, path="/", method="GET", headers=None, body=None, **connecting):
        connection = http.client.HTTPConnection(host)
        try:
            connection.sock = self.connect(host, **connecting)
            with suppress(BrokenPipeError, ConnectionResetError):  # it may refuse a body early
                connection.request(method, path, body, headers or {})
            reply = connection.getresponse()
            return Answer(reply.status, reply.headers, reply.read())
        finally:
            connection.close()


@contextmanager
def traefik(
    values, directory, base=20000, is_ready=lambda own: own.ask("plain.test").status != 404
):
    """`directory` has the kubeconfig."""
    ports = {":8000/": f":{base + 8080}/", ":8443/": f":{base + 8443}/"}
    command = [server.install(server.TRAEFIK) / "traefik", "--global.checkNewVersion=false"]
    for each in arguments(values, directory):
        for old, new in ports.items():
            each = each.replace(old, new)
        command.append(each)
    command.append("--providers.providersThrottleDuration=10ms")
    file = directory / f"traefik-{base}.log"
    environment = {"KUBECONFIG": str(directory / "kubeconfig")}
    with file.open("wb") as log, server.running(command, directory, log, environment) as process:
        for _ in range(600):
            with suppress(OSError, http.client.HTTPException):
                if is_ready(Traefik(base)):
                    break
            assert process.poll() is None, file.read_text()[-2000:]
            time.sleep(0.05)
        else:
            pytest.fail(f"Traefik did not become ready: {file.read_text()[-2000:]}")
        yield Traefik(base)
