"""A chart repository and an OCI registry on loopback, with or without TLS and a login."""

import base64
import hashlib
import json
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import yaml

from tests.chart_files import archive

USER, PASSWORD, TOKEN = "reader", "correct-horse", "battery-staple"
_BASIC = f"Basic {base64.b64encode(f'{USER}:{PASSWORD}'.encode()).decode()}"
_MANIFEST = "application/vnd.oci.image.manifest.v1+json"


def make_certificate(home):
    """One that is its own CA, and its key."""
    paths = home / "ca.pem", home / "key.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=charts -days 2 -addext"
    names = ["subjectAltName=IP:127.0.0.1", "-out", paths[0], "-keyout", paths[1]]
    subprocess.run([*command.split(), *names], check=True, capture_output=True)
    return paths


class _Handler(BaseHTTPRequestHandler):
    def handle(self):
        if self.rfile.peek(1)[:1] == b"\x16":  # a TLS handshake, which need not end in a newline
            self.wfile.write(b"HTTP/1.0 400 Bad Request\r\n\r\n")
        else:
            super().handle()

    def do_GET(self):
        self.server.asked.append((self.path, self.headers["Authorization"]))
        status, body, headers = self.server.answer(self.path, self.headers["Authorization"])
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        if isinstance(body, bytes):
            self.send_header("Content-Length", str(len(body)))
            body = [body]
        self.end_headers()
        self.wfile.writelines(body if self.command == "GET" else [])

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


class ChartRepository(ThreadingHTTPServer):
    def __init__(self, certificate=None, needs_login=False):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files, self.entries, self.asked, self.needs_login = {}, {}, [], needs_login
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.host = f"127.0.0.1:{self.server_port}"
        self.base = f"http{'s' * bool(certificate)}://{self.host}"
        self.url = f"{self.base}/charts"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Some tests have helm hang up."""

    def publish(self, files, url=None):
        metadata, data = yaml.safe_load(files["Chart.yaml"]), archive(files)
        name = f"{metadata['name']}-{metadata['version']}.tgz"
        entry = metadata | {"urls": [url or name], "digest": hashlib.sha256(data).hexdigest()}
        self.entries.setdefault(metadata["name"], {})[metadata["version"]] = entry
        entries = {chart: list(each.values()) for chart, each in self.entries.items()}
        self.files["/charts/index.yaml"] = yaml.dump(
            {"apiVersion": "v1", "entries": entries}
        ).encode()
        self.files[f"/charts/{name}"] = data

    def answer(self, path, login):
        if self.needs_login and login != _BASIC:
            return 401, b"", {}
        path = urlsplit(path).path
        return (200, self.files[path], {}) if path in self.files else (404, b"", {})

    @property
    def paths(self):
        return [path for path, _ in self.asked]


class Registry(ChartRepository):
    """What a client needs of the distribution API to pull. A login is exchanged for a token."""

    page = 2

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.url, self.tags = f"oci://{self.host}/charts", {}

    def publish(self, files):
        metadata = yaml.safe_load(files["Chart.yaml"])
        home, tag = f"/v2/charts/{metadata['name']}", metadata["version"].replace("+", "_")

        def blob(kind, data):
            digest = _digest(data)
            self.files[f"{home}/blobs/{digest}"] = data
            return {
                "mediaType": f"application/vnd.cncf.helm.{kind}",
                "digest": digest,
                "size": len(data),
            }

        config = blob("config.v1+json", json.dumps(metadata).encode())
        layers = [blob("chart.content.v1.tar+gzip", archive(files))]
        data = json.dumps({"schemaVersion": 2, "config": config, "layers": layers}).encode()
        self.files |= {f"{home}/manifests/{each}": data for each in (tag, _digest(data))}
        self.tags.setdefault(f"{home}/tags/list", []).append(tag)

    def answer(self, path, login):
        path, query = urlsplit(path).path, parse_qs(urlsplit(path).query)
        kind = {"Content-Type": "application/json"}
        if path == "/token":
            token = json.dumps({"token": TOKEN}).encode()
            return (200, token, kind) if login == _BASIC else (401, b"", {})
        if self.needs_login and login != f"Bearer {TOKEN}":
            return 401, b"", {"WWW-Authenticate": f'Bearer realm="{self.base}/token",service="r"'}
        if path in self.tags:
            rest = sorted(each for each in self.tags[path] if each > query.get("last", [""])[0])
            if len(rest) > self.page:
                kind["Link"] = f'<{path}?last={rest[self.page - 1]}>; rel="next"'
            return 200, json.dumps({"name": "n", "tags": rest[: self.page]}).encode(), kind
        if data := self.files.get(path):
            return 200, data, {"Content-Type": _MANIFEST, "Docker-Content-Digest": _digest(data)}
        return 200 if path == "/v2/" else 404, b"", {}


def _digest(data):
    return f"sha256:{hashlib.sha256(data).hexdigest()}"
