"""Renew rke2.json and k3s.json from what their makers publish.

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

from compat.bundles import Bundle, Contents
from compat.decoding import Record, decode
from compat.importers import release_notes
from compat.importers.reading import parsed
from compat.importers.release_notes import NAMES
from compat.packaged import EtcdStop, Images, PackagedFacts, ReleaseChange, Role, Withdrawal
from compat.records import replace
from compat.rke1.releases import one_per_line
from compat.versions import Range, Version, maybe_version, version

_DATA = Path(__file__).parent.parent / "data"


class _Offered(Struct):
    version: str
    first: str = msgspec.field(name="minChannelServerVersion")
    last: str = msgspec.field(name="maxChannelServerVersion")


class _Releases(Struct):
    releases: list[_Offered] = []


class _Kdm(_Releases):
    """data.json holds below a distribution's name what its own file holds at the top."""

    rke2: _Releases | None = None
    k3s: _Releases | None = None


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
    """packaged-notes.yaml has what holds for both distributions."""

    changes: tuple[ReleaseChange, ...]
    etcd_stops: tuple[EtcdStop, ...]
    rancher: _Windows


class _OwnNotes(Record, frozen=True):
    bundle: Bundle
    images: Images
    keys: _Keys
    changes: tuple[ReleaseChange, ...] = ()
    paid: tuple[_Paid, ...] = ()


def from_kdm(known: PackagedFacts, data: bytes) -> PackagedFacts:
    """From data.json or a channels file of one branch of kontainer-driver-metadata.

    Each branch ends its ranges at its own Rancher minor, so a range is only ever widened.
    """
    kdm, pattern = parsed(data, _Kdm, "KDM's data.json or channels file"), NAMES[known.name]
    listed: _Releases = getattr(kdm, known.name) or kdm
    rows = [row for row in listed.releases if re.fullmatch(pattern, row.version)]
    spans = {version(row.version): (_bound(row.first), _bound(row.last)) for row in rows}
    if not spans:
        raise ValueError(f"it lists no release of {known.title}")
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


def from_channels(known: PackagedFacts, data: bytes) -> PackagedFacts:
    """From the configuration of its channel server: the releases that it skips."""
    channels = parsed(data, _Channels, f"{known.title}'s list of channels").channels
    if not any(channel.name == "stable" for channel in channels):
        raise ValueError(f"it is not {known.title}'s list of channels: none is named stable")
    # The patterns name single releases. They are read as text, and never run.
    patterns = " ".join(channel.exclude_regexp for channel in channels).replace("\\", "")
    skipped = [version(name) for name in re.findall(NAMES[known.name], patterns)]
    withdrawn = dict(known.withdrawn)
    withdrawn.update((name, "skipped") for name in skipped)
    return replace(_grown(known, skipped), withdrawn=dict(sorted(withdrawn.items())))


def from_release_notes(known: PackagedFacts, data: bytes) -> PackagedFacts:
    """From a minor's page of the docs: what is published, for whom, and what it bundles."""
    text = data.decode(errors="replace")
    rows = release_notes.contents(text, known.name)
    if not rows:
        raise ValueError(
            f"it is not a page of {known.title}'s release notes: it has no table of releases"
        )
    names, paid = rows.keys(), release_notes.paid(text, known.name)
    # What was read at a release's tag outranks the notes, which are written by hand.
    contents = {at: row.with_later(known.contents.get(at, Contents())) for at, row in rows.items()}
    return replace(
        _grown(known, names),
        paid=tuple(sorted({*known.paid, *paid})),
        withdrawn={
            name: cause
            for name, cause in known.withdrawn.items()
            if cause != "unpublished" or name not in names
        },
        contents=dict(sorted((known.contents | contents).items())),
    )


def with_notes(known: PackagedFacts) -> PackagedFacts:
    """With what only prose says."""
    both = decode(_DATA / "packaged-notes.yaml", _Notes)
    notes = decode(_DATA / f"{known.name}-notes.yaml", _OwnNotes)
    by_role: dict[Role, dict[str, tuple[str, ...]]]
    by_role = {"server": notes.keys.server, "agent": notes.keys.agent}
    newest = max(notes.keys.read_at).line
    # A window stands in for channel data, until some branch of that ends at its Rancher minor.
    listed = {_bounds(span)[1].line for span in known.releases.values() if span}
    return replace(
        known,
        paid=tuple(sorted({*known.paid, *(each.release for each in notes.paid)})),
        bundle=notes.bundle,
        images=notes.images,
        etcd_stops=both.etcd_stops,
        changes=both.changes + notes.changes,
        inferred={
            line: minors
            for line, minors in both.rancher.minors.items()
            if line in known.inferred or line not in listed
        },
        inferred_from=both.rancher.source,
        read_at={release.line: release for release in notes.keys.read_at},
        keys={
            role: {
                key: Range(minors if "<" in minors else f"{minors} <={newest}")
                for key, minors in sorted((k, m) for m, keys in groups.items() for k in keys)
            }
            for role, groups in by_role.items()
        },
    )


def dumps(table: PackagedFacts) -> str:
    def text(value: object) -> str:
        is_long = isinstance(value, dict) and len(value) > 3
        return one_per_line(value) if isinstance(value, dict) and is_long else json.dumps(value)

    fields = msgspec.to_builtins(table, enc_hook=str, str_keys=True)
    parts = {name: text(value) for name, value in fields.items()}
    roles = (f'"{role}": {text(keys)}' for role, keys in fields["keys"].items())
    parts["contents"] = parts["contents"].replace('": ', '":').replace(', "', ',"')
    parts["keys"] = "{" + ",\n".join(roles) + "}"
    return "{" + ",\n".join(f'"{name}": {part}' for name, part in parts.items()) + "}\n"


def _grown(
    known: PackagedFacts, names: Iterable[Version], unconfirmed: Iterable[Version] = ()
) -> PackagedFacts:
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
