"""A real etcd, started from a config file that is written as RKE2 writes it."""

import http.client
import re
import time
from contextlib import suppress

import pytest
import yaml

from tests.planner.pipeline.exit_rke1.built import build
from tests.real import server

SUITES = "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"
SAMPLES = {
    "number": "20000",
    "switch": "T",
    "duration": "1m30s",
    "retention": "8",
    "text": "*",
}
OWN = {
    "cipher-suites": SUITES,
    "log-outputs": "stderr",
    "heartbeat-interval": "10",
    "election-timeout": "100",
    "bcrypt-cost": "10",
    "backend-batch-interval": "100ms",
    "auto-compaction-mode": "periodic",
    "backend-bbolt-freelist-type": "map",
    "log-level": "info",
    "metrics": "extensive",
}


def as_rke2_types_it(text):
    """A duration stays text, since Go's YAML writer spells it out again."""
    if re.fullmatch(r"[+-]?\d+", text):
        return int(text)
    with suppress(yaml.YAMLError):
        if isinstance(items := yaml.safe_load(text), list):
            return items
    return {"true": True, "false": False}.get(text.lower(), text)


def started(directory, arguments, variables=()):
    """Its metrics, or None if it exits, and its log."""
    local = "http://127.0.0.1"
    config = {"data-dir": "data", "logger": "zap", "listen-peer-urls": f"{local}:2380"}
    config |= dict.fromkeys(["listen-client-urls", "advertise-client-urls"], f"{local}:2379")
    config |= {k: as_rke2_types_it(v) for k, _, v in (each.partition("=") for each in arguments)}
    (directory / "config").write_text(yaml.safe_dump(config))
    command = ["/usr/bin/env", *variables, server.install(server.ETCD) / "etcd"]
    file = directory / "log"
    with (
        file.open("wb") as log,
        server.running([*command, "--config-file=config"], directory, log) as etcd,
    ):
        for _ in range(600):
            if etcd.poll() is not None:
                return None, file.read_text()
            if (
                "ready to serve client requests" in file.read_text()
                or "serving client" in file.read_text()
            ):
                connection = http.client.HTTPConnection("127.0.0.1", 2379, timeout=30)
                connection.request("GET", "/metrics")
                metrics = connection.getresponse().read().decode()
                connection.close()
                return metrics, file.read_text()
            time.sleep(0.1)
    pytest.fail("etcd neither served nor exited")


def written(repo, **etcd):
    return build(repo, yaml.safe_dump({"services": {"etcd": etcd}}), "1.32").node()["etcd-arg"]


def test_it_starts_with_every_flag_on_record(repo, tmp_path, catalog):
    types = catalog.rke2_mapping.etcd.keys[0].types
    flags = {name: OWN.get(name) or SAMPLES[kind] for kind in types for name in types[kind]}
    arguments = written(repo, extra_args=flags)
    metrics, log = started(tmp_path, arguments)

    assert len(arguments) == len(flags)
    assert metrics, log
    assert '"auto-compaction-retention":"8h0m0s"' in log


def test_a_count_of_revisions_means_what_it_did(repo, tmp_path):
    flags = {"auto-compaction-mode": "revision", "auto-compaction-retention": "900"}
    metrics, log = started(tmp_path, written(repo, extra_args=flags))

    assert metrics and '"auto-compaction-retention":"900ns"' in log


def test_a_variable_works_only_as_a_flag(repo, tmp_path):
    variable, quota = "ETCD_QUOTA_BACKEND_BYTES=8589934592", "quota_backend_bytes 8.589934592e+09"

    assert quota not in started(tmp_path, [], [variable])[0]
    assert quota in started(tmp_path, written(repo, extra_env=[variable]))[0]


@pytest.mark.parametrize(
    "argument",
    [
        f"cipher-suites={SUITES}",
        "log-outputs=stderr",
        "grpc-keepalive-timeout=20s",
        "auto-compaction-retention=8",
        "auto-compaction-retention=8h",
        "enable-pprof=1",
    ],
)
def test_it_exits_on_a_flag_that_is_only_copied(tmp_path, argument):
    assert started(tmp_path, [argument])[0] is None
