"""`.upgrade-plan.toml`: what a repository would otherwise repeat on every command line."""

import os
import tomllib
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Self

import msgspec
from msgspec import Struct

from compat.records import replace
from migrations.documents.yaml.parse import ParseError
from migrations.wording import closest, listed
from planner.errors import UpgradePlanError
from planner.files.gitignore import Patterns, patterns_of
from planner.files.paths import relative, repository_top
from planner.files.read import read_text
from planner.model.findings import Location
from planner.model.plan import Request
from planner.request.versions import joined

FILE_NAME = ".upgrade-plan.toml"


class _Table(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class _Versions(_Table, frozen=True, kw_only=True):
    from_: dict[str, str] = msgspec.field(name="from", default_factory=dict)
    to: dict[str, str] = {}
    avoid: dict[str, str | tuple[str, ...]] = {}
    via: dict[str, str | tuple[str, ...]] = {}
    context: str | None = None


class NamedCluster(_Versions, frozen=True, kw_only=True):
    config: str | None = None
    paths: tuple[str, ...] = ()
    stage: Annotated[int, msgspec.Meta(ge=0)] | None = None


class Ignore(_Table, frozen=True, kw_only=True):
    rule: str
    reason: Annotated[str, msgspec.Meta(pattern=r"\S")]
    path: str | None = None
    object: str | None = None
    namespace: str | None = None


class _File(_Versions, frozen=True, kw_only=True):
    exclude: tuple[str, ...] = ()
    clusters: dict[str, NamedCluster] = {}
    ignore: tuple[Ignore, ...] = ()


def find_settings(root: Path, paths: Sequence[Path]) -> Path | None:
    """In the one directory that was named, else in the root, else above it in its repository."""
    places = [*paths] if len(paths) == 1 else []
    above = [root, *root.parents]
    top = above.index(repository_top(root) or root)
    files = (place / FILE_NAME for place in [*places, *above[: top + 1]])
    return next((file for file in files if os.access(file, os.F_OK)), None)


class Settings(Struct, frozen=True, dict=True):
    """Its paths start from its own directory. Those that go in and out start from the root."""

    root: Path
    file: str = FILE_NAME
    written: _File = _File()

    @classmethod
    def read(cls, root: Path, file: str | None) -> Self:
        if file is None:
            return cls(root)
        try:
            # A version without quotes stays as it is written, or 1.20 would be 1.2.
            raw = tomllib.loads(read_text(root / file), parse_float=str)
            settings = cls(root, file, msgspec.convert(raw, _File))
            for pattern in (*settings.written.exclude, *(e.path for e in settings.written.ignore)):
                _spec(pattern or "")
        except OSError as error:
            raise UpgradePlanError(f"{file} cannot be read: {error.strerror}.") from None
        except (ValueError, RecursionError, ParseError, msgspec.ValidationError) as error:
            cause = str(error).replace("`$.", "`")
            raise UpgradePlanError(
                f"{file}: {cause}. The settings are from, to, avoid, via, context, exclude, "
                "clusters.NAME (config, paths, from, to, avoid, via, context, stage) and "
                "[[ignore]] (rule, reason, path, object, namespace)."
            ) from None
        return settings

    @property
    def clusters(self) -> dict[str, NamedCluster]:
        return self.written.clusters

    @cached_property
    def last_stage(self) -> int:
        return max((each.stage or 0 for each in self.clusters.values()), default=0)

    def cluster_meant(self, requested: str | None, paths: Sequence[str]) -> str | None:
        """`requested` is a name or a config. Without one, the paths may leave only one choice."""
        if requested:
            name = next((n for n in self.clusters if requested in (n, self.config_of(n))), None)
            # A table without paths may only add to one of the clusters that the files show.
            is_all = self.clusters and all(e.config or e.paths for e in self.clusters.values())
            if is_all and not name and not os.access(self.root / requested, os.F_OK):
                raise UpgradePlanError(
                    f"--cluster {requested}: {self.file} has no such cluster. It has "
                    f"{listed(self.clusters)}."
                )
            return name
        names = list(self.clusters)
        if not self.is_whole(paths):
            names = [name for name in names if _overlap(paths, self.paths_of(name))] or names
        if len(names) > 1:
            raise UpgradePlanError(
                f"{self.file} names the clusters {listed(names)}. Choose one with --cluster NAME, "
                "or take all of them with --all-clusters."
            )
        return next(iter(names), None)

    def is_whole(self, paths: Sequence[str]) -> bool:
        return list(paths) in (["."], [self._from_root(".")])

    def config_of(self, name: str) -> str | None:
        config = self.clusters[name].config
        return self._from_root(config) if config else None

    def paths_of(self, name: str) -> list[str]:
        cluster = self.clusters[name]
        written = [*filter(None, [cluster.config]), *cluster.paths]
        for path in written:
            if not os.access(self.root / self._from_root(path), os.F_OK):
                raise UpgradePlanError(
                    f"{self.file}: clusters.{name} names {path}, which does not exist."
                )
        return [self._from_root(path) for path in written]

    def versions_of(self, name: str | None) -> tuple[dict[str, str], dict[str, str]]:
        """What runs, and the target."""
        own = self._table_of(name)
        return self.written.from_ | own.from_, own.to or self.written.to

    def avoided_by(self, name: str | None) -> dict[str, tuple[str, ...]]:
        return joined(self.written.avoid, self._table_of(name).avoid)

    def stops_of(self, name: str | None) -> dict[str, tuple[str, ...]]:
        return joined(self.written.via, self._table_of(name).via)

    def context_of(self, name: str | None) -> str | None:
        """kubectl's. One at the top cannot be that of each of several clusters."""
        shared = None if len(self.clusters) > 1 else self.written.context
        return self._table_of(name).context or shared

    def without_shared_context(self) -> Self:
        return replace(self, written=replace(self.written, context=None))

    def _table_of(self, name: str | None) -> NamedCluster:
        return self.clusters.get(name or "", NamedCluster())

    def excludes(self, path: str, is_directory: bool) -> bool:
        patterns = self.written.exclude
        return bool(patterns) and _spec(*patterns).match_file(
            self._own(Path(path)) + "/" * is_directory
        )

    def check_rules(self, known: Collection[str], also: Sequence[str]) -> None:
        named = [(f"{self.file}: ignore.rule", each.rule) for each in self.written.ignore]
        for where, rule in [*named, *(("--ignore", rule) for rule in also)]:
            if rule not in known:
                hint = f" Did you mean {likely}?" if (likely := closest(rule, known)) else ""
                raise UpgradePlanError(
                    f"{where} {rule}: there is no such rule.{hint} "
                    "`upgrade-plan explain` lists them."
                )

    def reason_to_ignore(self, rule: str, place: Location) -> str | None:
        for each in self.written.ignore:
            if (
                each.rule == rule
                and (not each.object or fnmatchcase(place.object or "", each.object))
                and (not each.namespace or fnmatchcase(place.namespace or "", each.namespace))
                and (not each.path or self._matches(each.path, place.file))
            ):
                return each.reason
        return None

    def _matches(self, pattern: str, file: str | None) -> bool:
        return bool(file and _spec(pattern).match_file(self._own(self.root / file)))

    def _from_root(self, path: str) -> str:
        return relative((self.root / self.file).parent / path, self.root)

    def _own(self, path: Path) -> str:
        return relative(path, (self.root / self.file).parent.absolute())


def context_of(request: Request, settings: Settings) -> str | None:
    return (request.live and request.live.context) or settings.context_of(request.cluster)


def _overlap(some: Sequence[str], others: Sequence[str]) -> bool:
    pairs = ((Path(one), Path(other)) for one in some for other in others)
    return any(one.is_relative_to(other) or other.is_relative_to(one) for one, other in pairs)


@cache
def _spec(*patterns: str) -> Patterns:
    return patterns_of(pattern.removeprefix("./") for pattern in patterns)
