"""Renew rke2.json from what RKE2's makers publish.

Each `from_` function takes the known table and one source, and returns the renewed table. It
raises ValueError if the source is not what it should be. No release is ever dropped. Finish with
`with_notes`, and write `dumps` of that.
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct

from compat.decoding import Record, decode
from compat.importers.reading import parsed
from compat.records import replace
from compat.rke1.releases import one_per_line
from compat.rke2 import EtcdStop, Rke2Change, Rke2Facts, Role, Withdrawal
from compat.versions import Range, Version, maybe_version, version

NOTES = Path(__file__).parent.parent / "data/rke2-notes.yaml"

_NAME = r"v\d{1,3}\.\d{1,3}\.\d{1,3}\+rke2r\d{1,3}"


class _Offered(Struct):
    version: str
    first: str = msgspec.field(name="minChannelServerVersion")
    last: str = msgspec.field(name="maxChannelServerVersion")


class _Releases(Struct):
    releases: list[_Offered] = []


class _Kdm(_Releases):
    """data.json holds below `rke2` what channels-rke2.yaml holds at its top."""

    rke2: _Releases | None = None


class _Channel(Struct, rename="camel"):
    name: str
    exclude_regexp: str = ""


class _Channels(Struct):
    channels: list[_Channel]


class _Paid(Record, frozen=True):
    release: Version
    sources: tuple[str, ...]


class _Keys(Record, frozen=True):
    sources: tuple[str, ...]
    read_at: tuple[Version, ...]
    server: dict[str, tuple[str, ...]]
    agent: dict[str, tuple[str, ...]]


class _Windows(Record, frozen=True):
    source: str
    minors: dict[Version, Range]


class _Notes(Record, frozen=True):
    paid: tuple[_Paid, ...]
    etcd_stops: tuple[EtcdStop, ...]
    changes: tuple[Rke2Change, ...]
    rancher: _Windows
    keys: _Keys


def from_kdm(known: Rke2Facts, data: bytes) -> Rke2Facts:
    """From data.json or channels-rke2.yaml of one branch of kontainer-driver-metadata.

    Each branch ends its ranges at its own Rancher minor, so a range is only ever widened.
    """
    kdm = parsed(data, _Kdm, "KDM's data.json or channels-rke2.yaml")
    rows = [row for row in (kdm.rke2 or kdm).releases if re.fullmatch(_NAME, row.version)]
    spans = {version(row.version): (_bound(row.first), _bound(row.last)) for row in rows}
    if not spans:
        raise ValueError("it lists no release of RKE2")
    # The metadata does not tell editions, and Prime's releases are rebuilds of a last patch.
    names = {*known.releases, *spans}
    rebuilds = [
        name
        for name in spans.keys() - known.releases.keys()
        if any(other < name and other.core == name.core for other in names)
    ]
    table = _grown(known, spans, unconfirmed=rebuilds)
    releases = table.releases | {
        name: _widened(table.releases[name], *span) for name, span in spans.items()
    }
    branch = max(last.line for _, last in spans.values())
    inferred = {line: minors for line, minors in known.inferred.items() if line != branch}
    return replace(table, releases=releases, inferred=inferred)


def from_channels(known: Rke2Facts, data: bytes) -> Rke2Facts:
    """From channels.yaml of rancher/rke2: the releases that its channel server skips."""
    channels = parsed(data, _Channels, "RKE2's channels.yaml").channels
    if not any(channel.name == "stable" for channel in channels):
        raise ValueError("it is not RKE2's channels.yaml: it has no channel named stable")
    # The patterns name single releases. They are read as text, and never run.
    patterns = " ".join(channel.exclude_regexp for channel in channels).replace("\\", "")
    skipped = [version(name) for name in re.findall(_NAME, patterns)]
    withdrawn = dict(known.withdrawn)
    withdrawn.update((name, "skipped") for name in skipped)
    return replace(_grown(known, skipped), withdrawn=dict(sorted(withdrawn.items())))


def from_release_notes(known: Rke2Facts, data: bytes) -> Rke2Facts:
    """From a minor's page of rancher/rke2-docs: what is published, for whom, and its etcd."""
    text = data.decode(errors="replace")
    rows = re.findall(rf"(?m)^\|\s*\[({_NAME})(\\?\*)?\](.*)", text)
    if not rows:
        raise ValueError("it is not a page of RKE2's release notes: it has no table of releases")
    names = {version(name) for name, _, _ in rows}
    paid = re.findall(rf"(?i)({_NAME})`? is a Prime.only release", text)
    if re.search(r"(?im)^\\?\*\s*Prime.only", text):
        paid += [name for name, star, _ in rows if star]
    etcd = {
        version(name): version(match[1])
        for name, _, cells in rows
        if (match := re.search(r"\[v(\d{1,3}\.\d{1,3}\.\d{1,3})[^\]]*\]\([^)]*/etcd/", cells))
    }
    return replace(
        _grown(known, names),
        paid=tuple(sorted({*known.paid, *map(version, paid)})),
        withdrawn={
            name: cause
            for name, cause in known.withdrawn.items()
            if cause != "unpublished" or name not in names
        },
        etcd=dict(sorted((known.etcd | etcd).items())),
    )


def with_notes(known: Rke2Facts, file: Path = NOTES) -> Rke2Facts:
    """With what only prose says."""
    notes = decode(file, _Notes)
    by_role: dict[Role, dict[str, tuple[str, ...]]]
    by_role = {"server": notes.keys.server, "agent": notes.keys.agent}
    newest = max(notes.keys.read_at).line
    # A window stands in for channel data, until some branch of that ends at its Rancher minor.
    listed = {_bounds(span)[1].line for span in known.releases.values() if span}
    return replace(
        known,
        paid=tuple(sorted({*known.paid, *(each.release for each in notes.paid)})),
        etcd_stops=notes.etcd_stops,
        changes=notes.changes,
        inferred={
            line: minors
            for line, minors in notes.rancher.minors.items()
            if line in known.inferred or line not in listed
        },
        inferred_from=notes.rancher.source,
        read_at={release.line: release for release in notes.keys.read_at},
        keys={
            role: {
                key: Range(minors if "<" in minors else f"{minors} <={newest}")
                for key, minors in sorted((k, m) for m, keys in groups.items() for k in keys)
            }
            for role, groups in by_role.items()
        },
    )


def dumps(table: Rke2Facts) -> str:
    def text(value: object) -> str:
        is_long = isinstance(value, dict) and len(value) > 3
        return one_per_line(value) if isinstance(value, dict) and is_long else json.dumps(value)

    fields = msgspec.to_builtins(table, enc_hook=str, str_keys=True)
    parts = {name: text(value) for name, value in fields.items()}
    roles = (f'"{role}": {text(keys)}' for role, keys in fields["keys"].items())
    parts["keys"] = "{" + ",\n".join(roles) + "}"
    return "{" + ",\n".join(f'"{name}": {part}' for name, part in parts.items()) + "}\n"


def _grown(
    known: Rke2Facts, names: Iterable[Version], unconfirmed: Iterable[Version] = ()
) -> Rke2Facts:
    releases = {name: known.releases.get(name) for name in sorted({*known.releases, *names})}
    withheld: dict[Version, Withdrawal] = dict.fromkeys(unconfirmed, "unpublished")
    withdrawn = dict(sorted((withheld | known.withdrawn).items()))
    return replace(known, releases=releases, withdrawn=withdrawn)


def _bound(text: str) -> Version:
    """`v2.9.0-alpha1` is where 2.9.0 begins, and `v2.9.99` where 2.9 ends."""
    bound = maybe_version(text.partition("-")[0].removesuffix(".99"))
    if bound is None:
        raise ValueError(f"{text[:40]!r} is not a version of Rancher")
    return bound


def _bounds(span: Range) -> tuple[Version, Version]:
    first, last = (version(each.lstrip("<>=")) for each in span.text.split())
    return first, last


def _widened(known: Range | None, first: Version, last: Version) -> Range:
    old_first, old_last = _bounds(known) if known else (first, last)
    end = max(old_last, last, key=lambda each: (each.line, each.is_line, each))
    return Range(f">={min(old_first, first)} <={'v' * end.is_line}{end}")
