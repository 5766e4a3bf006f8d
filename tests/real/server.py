"""A real etcd and kube-apiserver from conda-forge, in a network namespace with only loopback."""

import ctypes
import fcntl
import http.client
import json
import os
import secrets
import shutil
import signal
import socket
import ssl
import struct
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import platformdirs
import pytest

RELEASES = {
    "1.15": "kubernetes=1.15.4",
    "1.21": "kubernetes-server=1.21.2",
    "1.24": "kubernetes-server=1.24.3",
    "1.25": "kubernetes-server=1.25.3",
    "1.31": "kubernetes-server=1.31.4",
    "1.34": "kubernetes-server=1.34.3",
}
ETCD = "etcd=3.4.16"
CLIENTS = ("kustomize=5.8.1", "kubernetes-helm=4.2.0", "kubernetes-client=1.34.3")
TRAEFIK = "traefik=3.7.1"
TOFU, ANSIBLE = "opentofu=1.11.5", "ansible-core=2.19.3"
KUBECTLS = tuple(f"kubernetes-client={each}" for each in ("1.17.5", "1.32.3", "1.34.3"))
"""`get --raw` drops the path of a server's address in the first two, and keeps it in the last."""
LIVE = "1.21"
"""The minor that --live is tried on."""
DOWNLOADS = platformdirs.user_cache_path("upgrade-plan") / "test-real"
"""Found on import, since the tests get a cache directory of their own."""
_LIBC = ctypes.CDLL(None, use_errno=True)
_CLONE_NEWUSER, _CLONE_NEWNET, _PR_SET_PDEATHSIG = 0x10000000, 0x40000000, 1
_SIOCSIFFLAGS, _SIOCSIFADDR, _IFF_UP = 0x8914, 0x8916, 1


def install(package):
    """The package's bin directory. It is downloaded once."""
    prefix = DOWNLOADS / package.replace("=", "-")
    if not (prefix / ".complete").exists():
        if not shutil.which("micromamba"):
            pytest.exit("These tests get their servers with micromamba. Put it on PATH.", 2)
        shutil.rmtree(prefix, ignore_errors=True)
        options = ["-qy", "-r", prefix.parent / "mamba", "--override-channels", "-c", "conda-forge"]
        subprocess.run(["micromamba", "create", *options, "-p", prefix, package], check=True)
        (prefix / ".complete").touch()
    return prefix / "bin"


def leave_the_network():
    """For this process and all that it starts. There is no way back."""
    uid, gid = os.geteuid(), os.getegid()
    if _LIBC.unshare(_CLONE_NEWNET | (_CLONE_NEWUSER if uid else 0)):
        cause = os.strerror(ctypes.get_errno())
        pytest.exit(f"These tests need a network namespace of their own: {cause}.", 2)
    if uid:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"0 {uid} 1")
        Path("/proc/self/gid_map").write_text(f"0 {gid} 1")
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))


def add_to_loopback(address):
    """An endpoint may not be in 127.0.0.0/8, so a backend needs another address there."""
    with socket.socket() as handle:
        request = struct.pack("16sH2x4s16x", b"lo:1", socket.AF_INET, socket.inet_aton(address))
        fcntl.ioctl(handle, _SIOCSIFADDR, request)


class Api:
    def __init__(self, certificate, token):
        self.certificate, self.token = certificate, token
        self.context = ssl.create_default_context(cafile=certificate)
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def call(self, method, path, body=None):
        connection = http.client.HTTPSConnection(
            "127.0.0.1", 6443, context=self.context, timeout=30
        )
        try:
            connection.request(method, path, body and json.dumps(body), self.headers)
            reply = connection.getresponse()
            text = reply.read().decode()
        finally:
            connection.close()
        return reply.status, json.loads(text) if text.startswith("{") else {"message": text}

    def collection(self, obj):
        """Where objects like this one live, or None if they are not served."""
        version = obj["apiVersion"]
        base = f"/apis/{version}" if "/" in version else f"/api/{version}"
        namespace = f"/namespaces/{obj['metadata'].get('namespace', 'default')}"
        for resource in self.call("GET", base)[1].get("resources", []):
            if resource["kind"] == obj["kind"] and "/" not in resource["name"]:
                return f"{base}{namespace * resource['namespaced']}/{resource['name']}"
        return None

    def _checked(self, method, path, body=None):
        status, reply = self.call(method, f"{path}?fieldValidation=Strict", body)
        assert status < 300, reply["message"]
        return reply

    def create(self, obj):
        return self._checked("POST", self.collection(obj), obj)

    def read(self, obj):
        return self._checked("GET", f"{self.collection(obj)}/{obj['metadata']['name']}")

    def update(self, obj):
        path = f"{self.collection(obj)}/{obj['metadata']['name']}"
        while True:  # a CRD's controllers write to it in the moments after it is created
            stamp = {"resourceVersion": self.read(obj)["metadata"]["resourceVersion"]}
            body = obj | {"metadata": obj["metadata"] | stamp}
            status, reply = self.call("PUT", f"{path}?fieldValidation=Strict", body)
            if status != 409:
                assert status < 300, reply["message"]
                return reply


@contextmanager
def running(command, directory, log, env=None):
    def die_with_us():
        _LIBC.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)

    options = {
        "cwd": directory,
        "env": env or {},
        "stdout": log,
        "stderr": log,
        "preexec_fn": die_with_us,
    }
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def make_certificate(directory):
    """The files `cert` and `key`, for loopback."""
    certificate = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout "
        "key -out cert "
        "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(certificate.split(), cwd=directory, check=True, capture_output=True)


@contextmanager
def api_server(minor, directory, flags=("--admission-control=AlwaysAdmit",)):
    """The usual `flags` see to it that no fixture's webhook is ever called."""
    token = secrets.token_hex()
    users = "".join(f"{token}-{user},{user},{user}\n" for user in ("reader", "stranger"))
    (directory / "tokens").write_text(f"{token},test,test,system:masters\n{users}")
    make_certificate(directory)
    etcd = [install(ETCD) / "etcd", "--data-dir=etcd", "--unsafe-no-fsync"]
    server = [
        install(RELEASES[minor]) / "kube-apiserver",
        *flags,
        "--etcd-servers=http://127.0.0.1:2379",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        "--tls-cert-file=cert",
        "--tls-private-key-file=key",
        "--token-auth-file=tokens",
        "--authorization-mode=RBAC",
        "--service-account-key-file=cert",
        "--service-cluster-ip-range=10.43.0.0/16",
    ]
    signing = ["--service-account-signing-key-file=key", "--service-account-issuer=test"]
    server += ["--insecure-port=0"] if minor < "1.20" else signing
    with ExitStack() as stack:
        log = stack.enter_context((directory / "log").open("wb"))
        processes = [stack.enter_context(running(each, directory, log)) for each in (etcd, server)]
        api = Api(directory / "cert", token)
        for _ in range(1200):
            with suppress(OSError, http.client.HTTPException):
                if api.call("GET", "/healthz")[0] == 200:
                    break
            assert all(p.poll() is None for p in processes), (directory / "log").read_text()[-2000:]
            time.sleep(0.1)
        else:
            pytest.fail("the API server did not become healthy")
        yield api


if __name__ == "__main__":  # the directories of kustomize, helm and kubectl, for PATH
    print(os.pathsep.join(str(install(package)) for package in CLIENTS))
