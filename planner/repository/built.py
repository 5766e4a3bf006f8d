"""The objects as their builds leave them, for a deployer to read its chart pins from."""

import base64
import posixpath
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from compat.grouping import grouped
from compat.records import replace
from migrations.chart_pin import Caveat, Written
from migrations.chart_values import ValuesLayer, set_path, set_value
from migrations.derived.traced import Derived
from migrations.documents.values import KeyPath
from migrations.documents.yaml.parse import ParseError, load
from migrations.spots import Spot
from migrations.subjects import Field, Subject
from migrations.wording import is_placeholder
from planner.repository.deployers.deployer import Alternatives, Objects
from planner.repository.deployers.pins import candidates_for
from planner.repository.kustomize.builds import Builds
from planner.repository.kustomize.kustomizations import GENERATORS, Kustomization, is_plain_path
from planner.repository.kustomize.object_build import Build
from planner.repository.kustomize.transformers import Image
from planner.repository.provenance import Piece, pieces_of


class BuiltObjects(Objects):
    def __init__(self, builds: Builds, asked_for: Collection[str]) -> None:
        self.builds, self.files, self._asked_for = builds, builds.files, asked_for
        self._origins: dict[Subject, tuple[Subject, Build]] = {}
        self._by_kind: dict[str, list[Subject]] = {}
        self._by_name: dict[str, dict[str, list[Subject]]] = {}
        self._items: dict[Subject, dict[str, Field]] = {}
        """For what a generator makes, the item behind each key."""
        self._references: dict[object, list[Subject]] = {}

    # Objects

    def of_kind(self, kind: str) -> list[Subject]:
        """Each object once for every build that it is in."""
        if kind not in self._by_kind:
            whole = (each for each in self.files.of_kind(kind) if not self.builds.is_fragment(each))
            made = dict(self.builds.generated(kind)) if kind in GENERATORS else {}
            self._items |= made
            self._by_kind[kind] = [built for each in (*whole, *made) for built in self._built(each)]
        return self._by_kind[kind]

    def _built(self, subject: Subject) -> Iterator[Subject]:
        if not (builds := self.builds.builds_of(subject)):
            yield subject
        for build in builds:
            if not build.is_deleted:
                value = (build.result or build.passages[-1].before).value
                built = Subject(subject.address, subject.kind, value)
                self._origins[built] = subject, build
                yield built

    def build_of(self, subject: Subject) -> Build | None:
        return self._origins[subject][1] if subject in self._origins else None

    def derived(self, subject: Subject) -> Derived | None:
        source = self.builds.sources.get(subject.address.file)
        return source.derived.get(subject.address) if source else None

    def named(self, kind: str, name: str, namespace: str | None, near: Subject) -> list[Subject]:
        """What a reference in `near` means. Several, where that differs from cluster to cluster."""
        if kind not in self._by_name:
            pairs = ((known, each) for each in self.of_kind(kind) for known in self._names_of(each))
            self._by_name[kind] = grouped(pairs)
        own = self.build_of(near)
        key = (kind, name, namespace, own.top if own else None)
        if key not in self._references:
            self._references[key] = self._in_reach(*key)
        return _nearest(self._references[key], near)

    def _names_of(self, subject: Subject) -> set[str]:
        """Including those that it had before a namePrefix or a nameSuffix."""
        build = self.build_of(subject)
        ids = build.result.ids if build and build.result else ()
        return {subject.name, *(name for _, name in ids)}

    def overlays_of(self, subject: Subject) -> list[Spot]:
        return [Spot.of(e.settings) for e in self.builds.stacked_on(subject.address.file)]

    def _in_reach(
        self, kind: str, name: str, namespace: str | None, top: Kustomization | None
    ) -> list[Subject]:
        found = self._by_name[kind].get(name, [])
        if namespace and not is_placeholder(namespace):
            exact = [each for each in found if each.namespace == namespace]
            found = exact or [e for e in found if not e.namespace or is_placeholder(e.namespace)]
        return [e for e in found if (b := self.build_of(e)) and b.top is top] or found

    # Where values are written

    def _pieces(self, field: Field) -> list[Piece]:
        if field.subject not in self._origins:
            return [Piece(field), *self._possible_pieces(field.path, field.subject, [])]
        original, build = self._origins[field.subject]
        pieces = pieces_of(field, original, build)
        return pieces + self._possible_pieces(field.path, original, pieces)

    def _possible_pieces(self, path: KeyPath, original: Subject, known: list[Piece]) -> list[Piece]:
        """What an overlay that may build on the object would write there."""

        def pieces_in(builds: Sequence[Build]) -> Iterator[Piece]:
            for each in builds:
                if each.result:
                    yield from pieces_of(each.result.root.at(path), original, each)

        if not (possible := [build for _, build in self.builds.possible_builds(original)]):
            return []
        seen = {Spot.of(e.at) for e in (*known, *pieces_in(self.builds.builds_of(original)))}
        new = (each for each in pieces_in(possible) if Spot.of(each.at) not in seen)
        return [Piece(e.at, e.under, False, False) for e in new if e.at.subject is not original]

    def spot_of(self, field: Field) -> Spot:
        """The line that has the last word on a field, which may be in an overlay's patch."""
        literal = [each.at for each in self._pieces(field) if each.is_literal and not each.under]
        return Spot.of(literal[-1] if literal else field)

    def written(self, field: Field) -> Written:
        """A scalar, such as a version."""
        if derived := self.derived(field.subject):
            return _where_written(field, derived)
        pieces = self._pieces(field)
        if len(pieces) == 1 and pieces[0].is_literal:  # as nearly always
            return Written(field.text, Spot.of(pieces[0].at))
        obstacles = tuple(
            Caveat(
                Spot.of(each.at),
                f"This Kustomize entry may set or test {field} of {field.subject.label}, and "
                "upgrade-plan cannot update it.",
                "Change the version by hand, and check the result with `kustomize build`.",
            )
            for each in pieces
            if not each.is_literal
        )
        # An entry that names this very field outranks it for sure. Any other only may.
        is_certain = not any(not e.is_known and e.at.path[-2:-1] == ("fieldPaths",) for e in pieces)
        return Written(field.text, self.spot_of(field), obstacles, is_certain)

    def entries_for_image(self, image: Field) -> list[Spot]:
        """Those under `images` that name it. A field spec can aim them at any field."""
        original, build = self._origins.get(image.subject, (image.subject, None))
        builds = [*filter(None, [build]), *(e for _, e in self.builds.possible_builds(original))]
        stages = (passage.stage for each in builds for passage in each.passages)
        named = (e.selector for e in stages if isinstance(e, Image))
        return list(dict.fromkeys(Spot.of(each.at) for each in named if each.takes(image.text)))

    def mapping(self, field: Field) -> list[ValuesLayer]:
        """Values that stand in an object, with what each overlay adds to them."""
        layers = []
        for piece in self._pieces(field):
            at, value = Spot.of(piece.at), piece.at.value
            if not piece.is_known:
                what = f"the change that {at.address.file} makes to {field}"
                layers.append(ValuesLayer(at, None, piece.under, False, what))
            elif piece.is_literal:
                layers.append(ValuesLayer(at, value, piece.under))
            else:
                layers.append(ValuesLayer(at, field.at(piece.under).value, piece.under, False))
        return layers

    def text(self, field: Field) -> list[ValuesLayer]:
        """Values that are YAML in a string."""
        if not field.text.strip():
            return []
        *_, piece = self._pieces(field)
        source = self.files.sources.get(piece.at.subject.address.file)
        if source and piece.is_literal and (held := source.parsed(piece.at)) is not None:
            return [ValuesLayer(Spot.of(each), each.value) for each in held]
        text = field.text if piece.is_known else None
        return _read_only(Spot.of(piece.at), text, f"the text of {field}")

    def setting(self, name: str, field: Field, *, is_typed: bool = True) -> ValuesLayer:
        """One value, as `--set` gives it."""
        *_, piece = self._pieces(field)
        value = set_value(field.text) if is_typed else field.text
        unread = None if piece.is_known else f"an overlay's change to {name}"
        is_editable = piece.is_literal and not isinstance(value, list)
        return ValuesLayer(Spot.of(piece.at), value, set_path(name), is_editable, unread)

    def file(self, name: str | None, entry: Field) -> list[ValuesLayer]:
        """A file of values. `name` is None if it is not in this repository."""
        source = self.files.sources.get(name or "")
        shown = f"the file {entry.text}" if is_plain_path(entry.text) else "an external file"
        if source is None or source.is_encrypted:
            fitting = candidates_for(name or entry.text, self.files, is_resolved=bool(name))
            return [replace(self.unread(entry, shown), candidates=fitting)]
        layers = [ValuesLayer(Spot.of(each), each.value) for each in source.roots]
        if source.is_partial:
            layers.append(self.unread(entry, f"the templated parts of {shown}"))
        return layers

    def unread(self, entry: Field, what: str, under: KeyPath = ()) -> ValuesLayer:
        return ValuesLayer(self.spot_of(entry), None, under, False, what)

    def stored(
        self, kind: str, name: str, key: str, entry: Field, namespace: str | None, target: str = ""
    ) -> Alternatives:
        """The values under a key of a ConfigMap or a Secret. One list for each that it may be."""
        holders = self.named(kind, name, namespace, entry.subject)
        sure = (each for each in holders if self._belong_together(each, entry.subject, namespace))
        choices = [found for e in sure if (found := self._data(e, key, target)) is not None]
        choices = [[replace(e, is_secret=kind == "Secret") for e in each] for each in choices]
        unread = [self.unread(entry, f"the {kind} {name}", set_path(target))]
        return [each or unread for each in choices] or [unread]

    def _belong_together(self, holder: Subject, user: Subject, namespace: str | None) -> bool:
        """Many an application has a ConfigMap named `values`, and gets its namespace later."""
        if holder.namespace and holder.namespace == namespace:
            return True
        own, other = self.build_of(holder), self.build_of(user)
        homes = {posixpath.dirname(each.address.file) for each in (holder, user)}
        return len(homes) == 1 or bool(own and other and own.top is other.top)

    def _data(self, holder: Subject, key: str, target: str) -> list[ValuesLayer] | None:
        source = self.files.sources.get(holder.address.file)
        plain = holder["stringData" if holder.kind == "Secret" else "data"][key]
        if source and source.is_encrypted:
            return []
        if (packed := holder["data"][key]).exists and (item := self._item_behind(packed)):
            return self._from_generator(item, key, target)
        if plain.exists:
            return [self.setting(target, plain)] if target else self.text(plain)
        if not packed.exists:
            return None
        with suppress(ValueError):
            text, at = base64.b64decode(packed.text).decode(), self.spot_of(packed)
            if target:
                return [ValuesLayer(at, set_value(text), set_path(target), False)]
            return _read_only(at, text, f"the {holder.kind} {holder.name}")
        return []

    def _item_behind(self, field: Field) -> Field | None:
        """The item of a generator that has the last word on a key of `data`."""
        *_, piece = self._pieces(field)
        if piece.at.subject in self._items:
            return self._items[piece.at.subject].get(field.key)
        is_generated = piece.is_known and piece.at.path[:1] in [(e,) for e in GENERATORS.values()]
        return piece.at if is_generated else None

    def _from_generator(self, item: Field, key: str, target: str) -> list[ValuesLayer]:
        text = item.text.partition("=")[2]
        if item.path[-2] == "literals":
            if target:
                return [ValuesLayer(Spot.of(item), set_value(text), set_path(target), False)]
            return _read_only(Spot.of(item), text, f"the literal {key}")
        home = posixpath.dirname(item.subject.address.file)
        return [] if target else self.file(self.files.resolve(home, text or item.text), item)

    # Which builds are planned

    def is_asked_for(self, subject: Subject) -> bool:
        """With PATH `prod`, the build of `staging` is not, though their base has been read."""
        if subject.address.file not in self._asked_for:
            return False
        if subject not in self._origins:
            return True
        original, build = self._origins[subject]
        if all(each.file in self._asked_for for each in build.chain):
            return True
        own, *others = (
            [each for each in b.chain if each.file in self._asked_for]
            for b in (build, *self.builds.builds_of(original))
        )
        return not any(own == each[: len(own)] and each[len(own) :] for each in others)


def _where_written(field: Field, derived: Derived) -> Written:
    """At the literal itself, so that all which take their version from one line move together."""
    way = list(derived.root.along(field.path))
    if len(way) <= len(field.path):
        return Written(field.text, Spot.of(field))
    at, obstacle = way[-1].at, way[-1].obstacle
    obstacles = (Caveat(at, obstacle, ""),) if obstacle else ()
    warnings = tuple(Caveat(at, *each.warning, "variable") for each in way if each.warning)
    return Written(field.text, at, obstacles, warnings=warnings)


def _read_only(at: Spot, text: str | None, what: str) -> list[ValuesLayer]:
    """Values that can be read, but that are not written in a way that a patch can reach."""
    if text is not None:
        with suppress(ParseError):
            return [ValuesLayer(at, each, is_editable=False) for each in load(text)]
    return [ValuesLayer(at, None, (), False, what)]


def _nearest(found: Sequence[Subject], near: Subject) -> list[Subject]:
    """Where each cluster has a directory of its own, a name means the object in that one."""
    home = near.address.file
    while found[1:] and (home := home.rpartition("/")[0]):
        if inside := [each for each in found if each.address.file.startswith(f"{home}/")]:
            return inside
    return list(found)
