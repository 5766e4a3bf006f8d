"""etcd's flags and variables, in the form that RKE2 turns into a valid config file."""

import pytest
import yaml

from tests.planner.pipeline.exit_rke1.built import build


def built_with(repo, minor="1.32", **etcd):
    return build(repo, yaml.safe_dump({"services": {"etcd": etcd}}), minor, running=24)


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ({"cipher-suites": "TLS_A_ECDSA_B, TLS_C"}, ["cipher-suites=[TLS_A_ECDSA_B,TLS_C]"]),
        ({"log-outputs": "stdout"}, ["log-outputs=[stdout]"]),
        (
            {"election-timeout": 5000, "enable-pprof": 1},
            ["election-timeout=5000", "enable-pprof=true"],
        ),
        ({"grpc-keepalive-timeout": "1m0.5s"}, ["grpc-keepalive-timeout=60500000000"]),
        (
            {"auto-compaction-retention": 8},
            ["auto-compaction-retention=8h", "auto-compaction-mode=periodic"],
        ),
        (
            {"auto-compaction-mode": "revision", "auto-compaction-retention": "1000"},
            ["auto-compaction-mode=revision", "auto-compaction-retention=1000ns"],
        ),
        ({"log-level": ""}, None),
    ],
)
def test_each_type(repo, given, written):
    assert built_with(repo, extra_args=given).node().get("etcd-arg") == written


@pytest.mark.parametrize(
    ("flag", "value", "minor", "why"),
    [
        ("quota-backend-bytes", "8Gi", "1.32", "whole number"),
        ("grpc-keepalive-timeout", "20", "1.32", "a duration"),
        ("log-level", "3", "1.32", "as text"),
        ("cipher-suites", "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", "1.32", "ECDSA"),
        ("peer-client-cert-auth", "true", "1.32", "certificates"),
        ("listen-metrics-urls", "http://0.0.0.0:9000", "1.32", "2381"),
        ("force-new-cluster", "true", "1.32", "connects its components"),
        ("debug", "true", "1.32", "not a known key"),
        ("enable-v2", "true", "1.34", "not a known key"),
    ],
)
def test_what_etcd_would_refuse_or_ignore_is_left_to_a_person(repo, flag, value, minor, why):
    built = built_with(repo, minor, extra_args={flag: value})

    assert "etcd-arg" not in built.node()
    assert built.outcome(f"/services/etcd/extra_args/{flag}") == "manual"
    assert built.said(why) == ["warning"]


def test_variables_that_stand_for_flags_become_flags(repo):
    variables = ["ETCD_QUOTA_BACKEND_BYTES=8589934592", "GOGC=50", "ETCD_PASSWORD=planted"]
    variables += ["ETCD_SNAPSHOT_COUNT=1", "ETCD_DATA_DIR=/x", "ETCD_UNSUPPORTED_ARCH=arm64"]
    built = built_with(repo, extra_env=variables, extra_args={"snapshot-count": 2})
    outcomes = [built.outcome(f"/services/etcd/extra_env/{n}") for n in range(5)]

    assert built.node()["etcd-arg"] == ["snapshot-count=2", "quota-backend-bytes=8589934592"]
    assert built.node()["etcd-extra-env"] == ["GOGC=50", "ETCD_UNSUPPORTED_ARCH=arm64"]
    assert outcomes == ["translated", "translated", "manual", "obsolete", "manual"]
    assert "planted" not in built.everything
