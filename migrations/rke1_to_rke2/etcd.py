"""Snapshots, and an etcd that runs outside the cluster."""

import math
import re
from functools import partial

from migrations.rke1_to_rke2.account import is_blank
from migrations.rke1_to_rke2.blueprint import Blueprint
from migrations.subjects import Field

_MINUTES = {"h": 60, "m": 1, "s": 1 / 60}
_PART = re.compile(r"(\d{1,9}(?:\.\d+)?)([hms])")
_USUAL_INTERVAL, _USUAL_COUNT = 12 * 60, 6
_EVEN_INTERVALS = [
    *(minutes for minutes in range(1, 60) if 60 % minutes == 0),
    *(60 * hours for hours in range(1, 25) if 24 % hours == 0),
]
"""The intervals that cron can express."""
_CHECK = "Check etcd-snapshot-schedule-cron and etcd-snapshot-retention."
_S3 = {"bucket_name": "bucket", "region": "region", "endpoint": "endpoint", "folder": "folder"}


def translate_etcd(new: Blueprint) -> None:
    key = partial(new.config.within, new.config["services.etcd"])
    backup, switch = key("backup_config"), key("snapshot")
    legacy = [switch, key("creation"), key("retention")]
    has_backup = isinstance(backup.value, dict)
    if key("external_urls").value:
        _external(new)
        for field in (backup, *legacy):
            new.account.enter(field, "obsolete", "RKE2 takes snapshots only of its own etcd.")
    elif has_backup and backup["enabled"].value is not False:
        for field in legacy:
            new.account.enter(field, "obsolete", "backup_config overrides it.")
        new.account.enter(backup["enabled"], "default", "RKE2 takes snapshots too.")
        hours, count = key("backup_config.interval_hours"), backup["retention"]
        interval = 60 * _count(new, hours) or _USUAL_INTERVAL
        _schedule(new, interval, _count(new, count) or _USUAL_COUNT, hours, count)
        _s3(new, key("backup_config.s3backupconfig"), backup["timeout"])
    elif switch.value is False or (has_backup and switch.value is not True):
        new.set("etcd-disable-snapshots", True, switch if switch.value is False else backup)
        for field in (backup, *legacy):
            new.account.enter(field, "obsolete", "Snapshots are off.")
    else:
        new.account.enter(switch, "default", "RKE2 takes snapshots too.")
        if has_backup:
            new.account.enter(backup, "obsolete", "It is off, so the key snapshot applies.")
        interval = _minutes(new, key("creation")) or _USUAL_INTERVAL
        span = _minutes(new, key("retention")) or _USUAL_INTERVAL * _USUAL_COUNT
        _schedule(new, interval, math.ceil(span / interval), key("creation"), key("retention"))


def _count(new: Blueprint, field: Field) -> int:
    if re.fullmatch(r"\d{0,9}", field.text, re.ASCII):
        return int(field.text or 0)
    new.account.leave(field, "It is not a whole number, so RKE1's default was taken.", _CHECK)
    return 0


def _minutes(new: Blueprint, field: Field) -> int:
    if _PART.sub("", field.text):
        why = "It is not a duration in h, m and s, so RKE1's default was taken."
        new.account.leave(field, why, _CHECK)
        return 0
    return math.ceil(sum(float(n) * _MINUTES[unit] for n, unit in _PART.findall(field.text)))


def _schedule(new: Blueprint, interval: int, count: int, every: Field, keep: Field) -> None:
    """RKE2 keeps 5 snapshots where RKE1 keeps 6, so the count is always written."""
    even = max(each for each in _EVEN_INTERVALS if each <= interval)
    hours = "0" if even == 24 * 60 else f"*/{even // 60}"
    cron = f"*/{even} * * * *" if even < 60 else f"0 {hours} * * *"
    count = math.ceil(count * interval / even)
    new.set("etcd-snapshot-schedule-cron", cron, every)
    new.set("etcd-snapshot-retention", count, keep)
    if even != interval:
        new.account.remark(
            every,
            "warning",
            f"cron cannot express the interval in {every}. Snapshots are taken more often "
            f"({cron}), and {count} are kept to cover the same period.",
            "Check that the servers have room for them.",
        )


def _s3(new: Blueprint, section: Field, timeout: Field) -> None:
    if is_blank(section.value):
        new.account.enter(timeout, "obsolete", "RKE2 has a timeout only for S3.")
        return
    key = partial(new.config.within, section)
    new.settings["etcd-s3"] = True
    for name, setting in _S3.items():
        if key(name).text:
            text = new.placeholders.hidden(key(name).text, "s3", new.origin(section), name)
            new.set(f"etcd-s3-{setting}", text, key(name))
    for name in ("access_key", "secret_key"):
        if key(name).text:
            setting = f"etcd-s3-{name.replace('_', '-')}"
            new.set(setting, new.secret(f"s3 {name}", key(name)), key(name))
    if (authority := key("custom_ca")).text.lstrip().startswith("-----BEGIN CERTIFICATE"):
        text = _certificate(new, authority)
        new.set("etcd-s3-endpoint-ca", new.file("etcd-s3-ca.pem", text), authority)
    elif authority.text:
        remedy = "Put it on each server, and name the file in etcd-s3-endpoint-ca."
        new.account.leave(authority, "It is not a certificate in PEM.", remedy)
    if seconds := _count(new, timeout):
        new.set("etcd-s3-timeout", f"{seconds}s", timeout)
    if new.takes("etcd-s3-retention"):
        new.settings["etcd-s3-retention"] = new.settings["etcd-snapshot-retention"]


def _certificate(new: Blueprint, field: Field) -> str:
    """A PEM file can have the private key too."""
    return str(new.placeholders.hidden(field.text, f"etcd {field.key}", new.origin(field)))


def _external(new: Blueprint) -> None:
    urls = new.config["services.etcd.external_urls"]
    if new.rancher_cluster:
        why = "Rancher builds a cluster only with an etcd of its own."
        remedy = "Check the snapshots of the new cluster's etcd, which has RKE2's defaults."
        for name in ("external_urls", "ca_cert", "cert", "key"):
            new.account.leave(new.config[f"services.etcd.{name}"], why, remedy)
        return
    hidden = new.placeholders.hidden(urls.words(), "etcd", new.origin(urls))
    new.set("datastore-endpoint", ",".join(hidden), urls)
    for name, kind in (("ca_cert", "ca"), ("cert", "cert"), ("key", "key")):
        field, key = new.config[f"services.etcd.{name}"], f"datastore-{kind}file"
        if field.text and new.takes(key):
            is_key = kind == "key"
            text = new.secret("etcd client key", field) if is_key else _certificate(new, field)
            new.set(key, new.file(f"datastore-{kind}.pem", text), field)
    if new.takes("datastore-endpoint"):
        new.account.remark(
            urls,
            "blocker",
            "datastore-endpoint names the etcd that the old cluster still runs on.",
            "Give the new cluster its own etcd, and set datastore-endpoint to it. Or remove the "
            "datastore keys, so that the servers run etcd themselves.",
        )
