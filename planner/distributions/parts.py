"""Which parts of an RKE2 or K3s release a cluster runs, and in which versions."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from compat.bundles import BundledPart
from compat.packaged import PackagedFacts, ReleaseChange
from compat.versions import Version, maybe_version
from migrations.packaged.config import NodeConfig, PackagedConfig
from migrations.packaged.recognise import servers_in
from planner.distributions.distribution import BundledChart, Sightings


class Parts(Struct, frozen=True, dict=True):
    facts: PackagedFacts
    config: PackagedConfig
    seen: Sightings

    # Which run

    @cached_property
    def may_embed_etcd(self) -> bool:
        return self.config.datastore(self.facts.name) in ("etcd", None)

    def at(self, release: Version) -> Sequence[BundledPart]:
        if release.line not in self._by_minor:
            chosen = [each for each in self.facts.bundle.parts if self._is_chosen(each, release)]
            self._by_minor[release.line] = [each for each in chosen if self._is_on(each)]
        return self._by_minor[release.line]

    @cached_property
    def _by_minor(self) -> dict[Version, Sequence[BundledPart]]:
        """The route's search asks the same many times."""
        return {}

    def replaced(self, release: Version) -> dict[str, list[str]]:
        """The parts that are taken to be off, each with the user's add-ons that suggest it."""
        chosen = (each for each in self.facts.bundle.parts if self._is_chosen(each, release))
        return {each.name: own for each in chosen if (own := self._replacements(each))}

    def is_guessed(self, key: str) -> bool:
        """Whether nothing shows which default holds: it depends on the cluster's first release."""
        default, start = self.facts.bundle.defaults[key], self.seen.start
        is_late = default.since and start and start >= default.since
        is_set = self.config.words(key) or key in dict(self.seen.chosen)
        return bool(is_late) and not (is_set or self._with_values(key))

    def _is_on(self, part: BundledPart) -> bool:
        config = self.config
        if part.name == "etcd":
            return self.may_embed_etcd
        # Each server deploys the add-ons that its own config leaves on.
        disabling = {(part.disabled_as or part.chart) in e.words("disable") for e in self._servers}
        if disabling == {True} or self._replacements(part):
            return False
        if any(value in config.words(key) for key, value in part.off_with.items()):
            return False
        return not config.nodes or not all(
            any(node.words(key) and node.switch(key) is not False for key in part.off_on_node_with)
            for node in config.nodes
        )

    @cached_property
    def _servers(self) -> Sequence[NodeConfig]:
        """A lone config that looks like an agent's may be that of a server that joins others."""
        return servers_in(self.config, self.facts) or self.config.nodes

    def _replacements(self, part: BundledPart) -> list[str]:
        """Without a config, `--disable` is likely to be on a command line that no file shows."""
        if self.config.nodes or self.config.is_provisioned or part.chart in self.seen.charts:
            return []
        return sorted(self.seen.own.intersection(part.replaced_by))

    def _is_chosen(self, part: BundledPart, release: Version) -> bool:
        if part.chosen_by is None:
            return True
        key, value = part.chosen_by
        if key in dict(self.seen.chosen):
            return part.chosen_by in self.seen.chosen
        is_set = self._servers and all(each.words(key) for each in self._servers)
        return value in self.config.words(key) or (
            not is_set and value in self._unset(key, release)
        )

    def _unset(self, key: str, release: Version) -> set[str]:
        default, start = self.facts.bundle.defaults[key], self.seen.start or release
        is_shown = self.config.nodes or self.config.is_provisioned
        is_late = default.since and start >= default.since
        if (is_late or not is_shown) and (with_values := self._with_values(key)):
            return with_values
        if not default.since or release < default.since:
            return {default.value}
        ran_it = not is_late or default.value in self.seen.earlier
        first = self._choices(key)[default.value]
        if ran_it and (self._is_on(first) or self._replacements(first)):
            return {default.value}
        return {default.later}

    def _with_values(self, key: str) -> set[str]:
        return {value for value, e in self._choices(key).items() if e.chart in self.seen.charts}

    def _choices(self, key: str) -> dict[str, BundledPart]:
        parts = self.facts.bundle.parts
        return {e.chosen_by[1]: e for e in parts if e.chosen_by and e.chosen_by[0] == key}

    # In which versions

    @cached_property
    def channels(self) -> dict[Version, Version]:
        """The minors whose channel a Plan follows, each with the release that it leads to."""
        specs = (plan["spec"] for plan in self.config.plans)
        names = (
            e["channel"].text.rstrip("/").rpartition("/")[2] for e in specs if not e["version"].text
        )
        minors = (each for each in map(maybe_version, names) if each and each.is_line)
        return {e: at for e in minors if (at := self.facts.newest(e, subscription=False))}

    def versions(self, release: Version) -> dict[str, Version]:
        """Those that are certain: every release of that name has the same."""
        bundles = [self.facts.bundled(each) for each in self.facts.named(release)]
        found = {part.name: {each.get(part.key) for each in bundles} for part in self.at(release)}
        return {name: at for name, all in found.items() if len(all) == 1 and (at := all.pop())}

    def moves(self, old: Version, new: Version) -> dict[str, tuple[Version, Version]]:
        """Each part's version before and after. Of several, the pair that hides no change."""
        found, before = {}, self.at(old)
        for part in self.at(new):
            if after := self._candidates(part, new):
                last = min(after) if old == new else max(after)
                earlier = self._candidates(part, old) if part in before else []
                found[part.name] = min(earlier, default=last), last
        return found

    def _candidates(self, part: BundledPart, release: Version) -> list[Version]:
        """A release that is not on record counts as the nearest one before it."""
        bundles = (self.facts.bundled(each) for each in self.facts.named(release))
        if named := [each[part.key] for each in bundles if part.key in each]:
            return named
        earlier = (each.bundled.get(part.key) for each in self.facts.before(release))
        return [nearest] if (nearest := next(filter(None, earlier), None)) else []

    def charts(self, release: Version) -> dict[str, BundledChart]:
        found, tables = {}, [self.facts.charts(each) for each in self.facts.named(release)]
        for part in self.at(release):
            named = [each.get(part.chart) for each in tables]
            earlier = (each.charts.get(part.chart) for each in self.facts.before(release))
            if at := min(filter(None, named), default=None) or next(filter(None, earlier), None):
                found[part.chart] = BundledChart(part.name, at, is_exact={*named} == {at})
        return found

    def brings(self, change: ReleaseChange, old: Version, new: Version) -> bool:
        if change.minor and not old.line < change.minor <= new.line:
            return False
        if change.reaches:
            move = self.moves(old, new).get(change.part)
            return bool(move and move[0] < change.reaches <= move[1])
        running = {part.name for part in self.at(new)}
        if change.is_new:
            return change.part in running - {part.name for part in self.at(old)}
        if change.without and self._is_named_alone(change.part):
            return False
        guessed = [key for key in self.facts.bundle.defaults if self.is_guessed(key)]
        unsure = {part.name for key in guessed for part in self._choices(key).values()}
        may_run = not change.part or change.part in running | unsure
        return may_run and change.without not in running - unsure

    def _is_named_alone(self, name: str) -> bool:
        choices = [e.chosen_by for e in self.facts.bundle.parts if e.name == name and e.chosen_by]
        servers = servers_in(self.config, self.facts)
        return any(each.names_only(*choice) for each in servers for choice in choices)
