"""The experiments in their order: what the new chart refuses, then what it no longer reads."""

import re
from collections.abc import Mapping

from compat.records import replace
from migrations.documents.values import Json, KeyPath
from planner.charts.copies import SCHEMA
from planner.charts.helm_program import HelmOutput
from planner.charts.render import RenderLimitError, in_parallel
from planner.charts.schema import is_variable
from planner.charts.values.baseline import Baseline
from planner.charts.values.bench import Bench
from planner.charts.values.errors import error_of, quote
from planner.charts.values.judgement import Cause, Judgement, ValueFault
from planner.charts.values.likely import likely_keys, retired_switches, switches_off
from planner.charts.values.paths import (
    fields,
    is_under,
    leaf_of,
    leaves,
    stand_ins_for,
    value_at,
    with_values,
    without,
)
from planner.charts.values.reading import ValueReads
from planner.charts.values.subset import Subset, renderable

_ONE_WAY = re.compile(r"\b(htpasswd|bcrypt|encryptAES|gen[A-Z]\w+|sha\d+sum)\b")
_MOST_ROUNDS = 4


class Judge:
    def __init__(self, old: Bench, new: Bench, values: Json) -> None:
        self._old, self._new, self._values = old, new, values
        self._leaves = leaves(values)
        self._faults: dict[KeyPath, ValueFault] = {}
        self._doubted: set[KeyPath] = set()
        self._found = Judgement()
        self._has_schema_faults = False

    def judgement(self) -> Judgement:
        found = self._found
        try:
            self._judge()
        except RenderLimitError:
            found.is_cut_short = True
            self._doubted.update(self._leaves)
        found.faults = [self._faults[path] for path in self._leaves if path in self._faults]
        found.unjudged = [e for e in self._leaves if e in self._doubted and e not in self._faults]
        return found

    def _judge(self) -> None:
        in_parallel(lambda bench: bench.run(self._values), (self._old, self._new))
        before = renderable(self._old, self._values)
        assumed = list(before.stand_ins) if before else []
        after = self._accepted(before, assumed)
        if not after:
            self._doubted.update(self._leaves)
            return
        new = Baseline(self._new, after.values)
        judged = set(self._leaves).difference(self._faults, after.refused)
        reading = ValueReads(new, [e for e in fields(after.values) if leaf_of(e) in judged])
        unread = reading.unread()
        if not new.is_steady():
            self._doubted.update(judged - set(map(leaf_of, reading.places)))
        if not before:
            self._doubted.update(map(leaf_of, unread))
        elif unread or self._faults:
            self._compare(Baseline(self._old, before.values), new, reading, unread, before)

    def _accepted(self, before: Subset | None, assumed: list[KeyPath]) -> Subset | None:
        """The values with which the rest can be judged. Notes all that the new chart refuses."""
        found, new = self._found, self._new
        # What the old chart needs too comes from somewhere that was not read, such as a Secret.
        lacking = self._ask_schema(with_values(self._values, stand_ins_for(assumed, self._values)))
        given = with_values(self._values, stand_ins_for([*assumed, *lacking], self._values))
        values = without(given, self._faults)
        is_needed = self._faults and not new.renders(values) and new.renders(given)
        after = renderable(new, given if is_needed else values)
        if not after:
            output = new.run(values)
            found.stop = self._fault((), "template", output) if before else None
            return None
        self._refuse(after, before)
        needed = {e: v for e, v in after.stand_ins.items() if not is_under(e, self._faults)}
        lesser = needed and renderable(new, without(after.values, needed), fills_in=False)
        if lesser and lesser.refused:
            self._refuse(lesser, before, needed)
        elif before:
            found.lacking += [self._fault(e, "template", output) for e, output in needed.items()]
        valid = self._valid(after.values)
        kept = set(leaves(valid))
        found.left_out = [path for path in self._leaves if path not in kept]
        found.stand_ins = [e for e in (*assumed, *lacking, *after.stand_ins) if e in kept]
        found.renders = valid is not None
        return after

    def _valid(self, values: Json) -> Json:
        """A mapping goes too if it needs a key that was refused. None if that does not end."""
        if not self._has_schema_faults and not self._faults:
            return values
        for _ in range(_MOST_ROUNDS):
            faults = [e for e in self._new.schema_faults(values) if e.kind != "unchecked"]
            if not faults:
                return values if self._new.renders(values) else None
            wrong = (each.path[:-1] if each.kind == "lacking" else each.path for each in faults)
            if values == (values := without(values, map(leaf_of, wrong))):
                break
        return None

    def _ask_schema(self, values: Json) -> list[KeyPath]:
        """Notes what it refuses, and returns what it lacks."""
        if not (faults := self._new.schema_faults(values)):
            return []
        self._has_schema_faults = any(each.kind != "unchecked" for each in faults)
        # If the old schema says the same, the release has other values or skips the schema.
        before = {(each.path, each.kind) for each in self._old.schema_faults(values)}
        lacking: list[KeyPath] = []
        for each in faults:
            own = [e for e in self._leaves if is_under(e, [each.path]) or is_under(each.path, [e])]
            if each.kind == "lacking" and each.path == leaf_of(each.path) and each.path not in own:
                lacking += [each.path] * (each.path not in lacking)
            elif each.kind == "unchecked" or (each.path, each.kind) in before:
                self._doubted.update(own)
            elif not own:  # a default of the chart's
                self._found.stop = ValueFault((), "schema", SCHEMA)
            else:
                for path in own:
                    known = self._faults.setdefault(path, ValueFault(path, "schema"))
                    part = (each.path, each.detail or "The schema needs a value here.")
                    if part not in known.parts:
                        self._faults[path] = replace(known, parts=(*known.parts, part))
        self._found.lacking += [
            ValueFault(e, "schema") for e in lacking if (e, "lacking") not in before
        ]
        return lacking

    def _refuse(
        self, subset: Subset, before: Subset | None, needed: Mapping[KeyPath, HelmOutput] = {}
    ) -> None:
        refused = {path: each for path, each in subset.refused.items() if path in self._leaves}
        for path, output in refused.items():
            wanted = [e for e, each in needed.items() if error_of(each) == error_of(output)]
            fault = replace(self._fault(path, "template", output), others=tuple(wanted or needed))
            alike = [e for e, each in refused.items() if error_of(each) == error_of(output)]
            added = with_values(subset.values, {e: value_at(self._values, e) for e in alike})
            is_unsure = (
                (path in before.refused if before else not fault.words)
                # The old chart fails too, for want of a value that had to be left out.
                or (not self._old.renders(added) and self._old.renders(subset.values))
            )
            if is_unsure or (not fault.words and is_variable(value_at(self._values, path))):
                self._doubted.add(path)
            else:
                self._faults.setdefault(path, fault)

    def _fault(self, path: KeyPath, cause: Cause, output: HelmOutput) -> ValueFault:
        return ValueFault(path, cause, output.place, quote(self._new, output))

    def _compare(
        self, old: Baseline, new: Baseline, now: ValueReads, unread: list[KeyPath], before: Subset
    ) -> None:
        absent = [under for e in (old, new) for under, home in e.bench.scopes if home is None]
        absent += [("global",), ("tags",)] if absent else []
        self._doubted.update(leaf_of(e) for e in unread if is_under(e, [*absent, *before.refused]))
        unread = [path for path in unread if not is_under(path, [*absent, *before.refused])]
        refused = [e for e in fields(old.values) if is_under(e, self._faults)]
        then = ValueReads(old, unread)
        never = set(then.unread())
        if old.copies_all_values and not new.copies_all_values:
            self._doubted.update(map(leaf_of, never))
        if unread and not old.is_steady():
            unsure = [path for path in unread if path not in then.places]
            self._doubted.update(map(leaf_of, unsure))
            never.update(unsure)
        lost = now.surely_unread([path for path in unread if path not in never])
        for leaf in dict.fromkeys(map(leaf_of, lost)):
            own = list(fields(value_at(self._values, leaf), leaf))
            if self._may_be_hashed(leaf):
                self._doubted.add(leaf)
            elif set(own) <= set(unread):
                self._faults[leaf] = ValueFault(
                    leaf, "copied" if new.copies_all_values else "unread"
                )
            else:
                inner = tuple(e for e in lost if e in own)
                self._faults[leaf] = ValueFault(leaf, "field", others=inner)
        try:
            self._explain(old, new, then.places | ValueReads(old, refused).seen())
        except RenderLimitError:  # the verdicts stand without their hints
            return

    def _may_be_hashed(self, path: KeyPath) -> bool:
        """What goes only into a salted hash or a certificate leaves no trace that repeats."""
        name = ".".join(map(str, path[-2:]))
        lines = (line for line in self._new.text.splitlines() if f".{name}" in line)
        return any(_ONE_WAY.search(line) and "checksum" not in line for line in lines)

    def _explain(self, old: Baseline, new: Baseline, places: dict[KeyPath, set[str]]) -> None:
        faults = self._faults
        ignored = [path for path, each in faults.items() if each.cause in ("unread", "copied")]
        for path, switch in switches_off(new, ignored).items():
            faults[path] = ValueFault(path, "switch", others=(switch,))
        by_leaf: dict[KeyPath, set[str]] = {}
        for path, lines in places.items():
            by_leaf.setdefault(leaf_of(path), set()).update(lines)
        moved = [e for e, each in faults.items() if each.cause not in ("switch", "field")]
        for path, key in likely_keys(old, new, moved, by_leaf).items():
            faults[path] = replace(faults[path], likely=key)
        left = [e for e in ignored if faults[e].cause != "switch" and not faults[e].likely]
        faults |= {e: ValueFault(e, "retired") for e in retired_switches(old, new, left)}
        left = [e for e in left if self._new.knows(e) and faults[e].cause != "retired"]
        refused = [path for path, each in faults.items() if each.cause in ("schema", "template")]
        # It will probably work again once the refused value is put right.
        for path in self._depending(old, left, refused):
            del faults[path]
            self._doubted.add(path)
        switches = [path for path in faults if value_at(old.values, path) is True]
        left = [path for path in left if path in faults]
        faults |= {e: ValueFault(e, "follows") for e in self._depending(old, left, switches)}

    def _depending(self, old: Baseline, paths: list[KeyPath], on: list[KeyPath]) -> list[KeyPath]:
        """Those that the old chart does not read either, without these other values."""
        paths, rest = [path for path in paths if path not in on], without(old.values, on)
        if not (paths and on and self._old.renders(rest)):
            return []
        return ValueReads(Baseline(self._old, rest), paths).unread()
