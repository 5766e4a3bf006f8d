"""Work out what a plan's patches make of the files on disk, without writing anything."""

import os
from collections.abc import Sequence
from pathlib import Path

from compat.grouping import grouped
from migrations.documents.editor import Edit, EditError
from migrations.documents.encoding import decoded, encoded_like
from migrations.documents.values import pointer
from migrations.documents.yaml.parse import ParseError, load
from planner.apply.diff import diff_of
from planner.errors import UpgradePlanError
from planner.files.read import read_bytes
from planner.model.plan import Patch, Step, by_file
from planner.repository.source_file import Source


class StaleStepError(UpgradePlanError):
    """A step's patches do not fit the files."""


class Edits:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.before: dict[str, bytes | None] = {}
        self.after: dict[str, bytes] = {}

    def add(self, step: Step) -> None:
        for file, patches in by_file(step.patches).items():
            data = self.data_of(file)
            if data is None and patches[0].action != "create":
                raise UpgradePlanError(
                    f"{not_in_root(file, self.root)} If the file has been moved or deleted, "
                    "refresh the plan."
                )
            data = data or b""
            try:
                text = patched(file, decoded(data), patches)
                self.after[file] = encoded_like(data, text) if text else b""
            except (EditError, ParseError) as error:
                raise StaleStepError(f"Step {step.number} does not fit {file}: {error}.") from None
            except (LookupError, AttributeError):
                raise UpgradePlanError(
                    f"Step {step.number} has a malformed patch for {file}. Was plan.json edited?"
                ) from None

    def data_of(self, file: str) -> bytes | None:
        """None if there is no such file."""
        return self.after[file] if file in self.after else self._on_disk(file)

    def text_of(self, file: str) -> str | None:
        data = self.data_of(file)
        try:
            return None if data is None else decoded(data)
        except ParseError as error:
            raise UpgradePlanError(f"{file} cannot be read: {error}.") from None

    def write(self, file: str, text: str) -> None:
        original = self.before[file] if file in self.before else self._on_disk(file)
        self.after[file] = encoded_like(original or b"", text)

    def _on_disk(self, file: str) -> bytes | None:
        path = self.root / file
        if "\0" in file or not is_inside(path, self.root):
            raise UpgradePlanError(
                f"{file} leads outside {self.root}, and a plan may only write inside --root."
            )
        try:
            self.before[file] = read_bytes(path)
        except FileNotFoundError:
            self.before[file] = None
        except OSError as error:
            raise UpgradePlanError(f"{file} cannot be read: {error.strerror}.") from None
        return self.before[file]

    def files(self) -> dict[Path, bytes | None]:
        """One that has lost all its documents is deleted."""
        return {self.root / file: data or None for file, data in self.after.items()}

    def originals(self) -> dict[Path, bytes | None]:
        return {self.root / file: data for file, data in self.before.items()}

    def diff(self) -> bytes:
        return b"".join(diff_of(file, self.before[file], data) for file, data in self.after.items())


def not_in_root(file: str, root: Path) -> str:
    return (
        f"{file} is not in {root.resolve()}. Run this from the directory that the plan was made "
        "in, or name that with --root."
    )


def is_inside(file: Path, root: Path) -> bool:
    return Path(os.path.realpath(file)).is_relative_to(root.resolve())


def edits_by_object(patches: Sequence[Patch]) -> list[list[Patch]]:
    """The patches that edit an existing object, in one list for each object."""
    edits = (each for each in patches if each.action == "edit")
    groups = grouped(((p.file, p.object, p.namespace, p.document, p.within), p) for p in edits)
    return list(groups.values())


def patched(file: str, text: str, patches: Sequence[Patch]) -> str:
    """Raises EditError or ParseError."""
    source = Source(file, text)
    result = source.edited(located(patches, source))
    is_emptied = any(each.action == "delete" for each in patches) and not load(result)
    return "" if is_emptied else result


def located(patches: Sequence[Patch], source: Source) -> list[Edit]:
    return list(map(ObjectAddresses(source).of, patches))


class ObjectAddresses:
    """Documents may have come or gone since the plan was made, so each object is looked for."""

    def __init__(self, source: Source) -> None:
        self._addresses = grouped(((s.label, s.namespace), s.address) for s in source.subjects)

    def of(self, patch: Patch) -> Edit:
        """Raises EditError."""
        document = patch.document
        within = (patch.within.pointer, patch.within.document) if patch.within else None
        if patch.object and patch.action != "create":
            path = patch.operations[0]["path"] if patch.operations else "/"
            found = [
                (at.document, at.within)
                for at in self._addresses.get((patch.object, patch.namespace), [])
                if path.startswith(pointer(at.item) + "/")
            ]
            if (document, within) not in found:
                if len(found) != 1:
                    raise EditError(f"{patch.object} is no longer where it was")
                document, within = found[0]
        return Edit(document, patch.operations, patch.action, within)
