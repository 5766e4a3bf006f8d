"""Hold a request against the settings and the catalog."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec import Struct, structs

from compat.catalog import Catalog
from compat.records import replace
from migrations.rules import all_rules
from planner.catalog.load import catalog_for
from planner.catalog.newer import with_stand_ins
from planner.errors import UpgradePlanError
from planner.files.paths import absolute
from planner.model import finding_types
from planner.model.findings import Findings, Location
from planner.model.live import Live
from planner.model.plan import Finding, Request
from planner.model.progress import History
from planner.on_progress import OnProgress, silent
from planner.request.replacements import successor_for
from planner.request.settings import Settings
from planner.request.versions import FromVersions, ToVersions, stated_versions, target_versions


class Asked(Struct, frozen=True):
    request: Request
    root: Path
    """Where the request's paths start."""
    overrides: Mapping[str, bytes] = {}
    """Stands in for those files, as for standard input or a step that is not written yet."""
    history: History = History()
    on_progress: OnProgress = silent
    fetch: bool = False
    """It is no part of the request, so that a stored plan never contacts anything."""
    with_patches: bool = False
    """Whether a check keeps the patch of each finding. Most formats have no use for them."""
    histories: Mapping[str, History] = {}
    """By cluster, in a request for all."""


class Inputs(Asked, frozen=True, kw_only=True):
    settings: Settings
    catalog: Catalog
    """With a stand-in for each release that runs and is newer than the catalog."""
    published: Catalog
    """Without the stand-ins."""
    stated: FromVersions
    target: ToVersions

    @property
    def live(self) -> Live:
        return self.request.live or Live()

    @property
    def named_cluster(self) -> str | None:
        """Its name in the settings."""
        return self.request.cluster if self.request.cluster in self.settings.clusters else None

    @property
    def from_in_settings(self) -> dict[str, str]:
        """These reach the request as if they had been typed."""
        return self.settings.versions_of(self.request.cluster)[0]

    def findings(self, earlier: Iterable[Finding] = ()) -> Findings:
        """A collection for one stage, which ignores what the user does."""
        rules = {*self.request.ignore, *(each.rule for each in self.settings.written.ignore)}
        return Findings(rules, self._reason_to_ignore, earlier)

    def _reason_to_ignore(self, rule: str, place: Location) -> str | None:
        typed = "--ignore" if rule in self.request.ignore else None
        return self.settings.reason_to_ignore(rule, place) or typed


def resolve(asked: Asked) -> Inputs:
    request, root = asked.request, absolute(asked.root)
    published, settings = catalog_for(request, root), Settings.read(root, request.settings)
    settings.check_rules([*all_rules(), *published.hazards, *finding_types.NOTICES], request.ignore)
    if request.replace:
        successor_for(request)
    return _resolved(replace(asked, root=root), settings, published)


def resolved_again(inputs: Inputs, request: Request) -> Inputs:
    """For another request to the same files, settings and catalog."""
    own = Asked(*structs.astuple(inputs)[: len(Asked.__struct_fields__)])
    return _resolved(replace(own, request=request), inputs.settings, inputs.published)


def _resolved(asked: Asked, settings: Settings, published: Catalog) -> Inputs:
    request = asked.request
    try:
        target = target_versions(request, published)
        stated = stated_versions(request.from_, published)
    except UpgradePlanError as error:
        if not any(settings.versions_of(request.cluster)):
            raise
        raise UpgradePlanError(f"{error}\n{request.settings} sets from and to as well.") from None
    return Inputs(
        *structs.astuple(asked),
        settings=settings,
        catalog=with_stand_ins(with_stand_ins(published, request.from_), asked.history.state),
        published=published,
        stated=stated,
        target=target,
    )
