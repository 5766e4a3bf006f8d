"""What a rule can ask about the kustomizations in a tree."""

from collections.abc import Container, Iterable
from typing import Protocol

from migrations.subjects import Field, Subject


class Overlays(Protocol):
    @property
    def additions(self) -> Container[Subject]:
        """The objects to which a build adds, so that their own text does not show all."""

    def is_fragment(self, subject: Subject) -> bool:
        """Whether it is a strategic merge patch, and not a whole object."""

    def as_built(self, subject: Subject) -> Iterable[tuple[str, Subject]]:
        """What each build makes of it, after that build's name. Nothing for a fragment."""

    def follows_base(self, subject: Subject) -> bool:
        """Whether it is a fragment that takes a new apiVersion when its base does."""

    def patch_for(self, subject: Subject) -> str | None:
        """The file of some patch that is aimed at this object."""

    def gets_selector(self, subject: Subject, *, at_once: bool) -> bool:
        """Whether any build adds a selector. With `at_once`, each kustomization listing it."""

    def idle_targets(self, subject: Subject) -> Iterable[tuple[Field, str, str, str]]:
        """Its targets that name a version and match nothing here: place, group, version, kind."""
