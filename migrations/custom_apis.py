"""Whether the installs of an add-on serve one of its APIs, and which version comes after it."""

import re
from typing import NamedTuple

from compat.addon_apis import CustomApi, Served, conversions, owner_of, served_apis
from compat.hazards import Severity
from compat.versions import Version
from migrations.deployed import Deployed
from migrations.rule import Context
from migrations.wording import listed

_NEVER = CustomApi(())
_API_VERSION = re.compile(r".+/v\d+((alpha|beta)\d+)?")


class Unserved(NamedTuple):
    """An apiVersion and kind that some install does not serve once the step is done."""

    addon: str
    api: CustomApi
    severity: Severity
    message: str
    has_ended: bool
    choices: list[str]
    """The apiVersions of the kind that every install serves then."""
    successor: str | None
    """The choice to convert to."""
    is_early: bool
    """Whether every install serves the successor before the step too."""
    sources: tuple[str, ...]

    @property
    def remedy(self) -> str:
        if self.successor or self.choices:
            return f"Use {self.successor or listed(self.choices, 'or')}."
        if self.has_ended:
            return (
                "No other version is served by every install after this step. Replace or delete "
                "the object."
            )
        return f"Upgrade {self.addon} before you apply this object."


def unserved(api_version: str, kind: str, context: Context) -> Unserved | None:
    """None if the API is served, or if that is not known."""
    return context.once(_unserved, api_version, kind)


def _unserved(context: Context, api_version: str, kind: str) -> Unserved | None:
    addon = owner_of(api_version)
    if not (
        addon and (installs := context.deployed(addon)) and _API_VERSION.fullmatch(api_version)
    ):
        return None
    table = served_apis()[addon]
    if not (versions := table.versions_of(api_version, kind)):
        return None
    api = versions.get(api_version, _NEVER)
    others = [release for each in installs for release in each.others]
    failing = [each for each in installs if _lacks(table, api, each.version)]
    if not failing:
        return None
    after = [*(each.version for each in installs), *others]
    before = [*(each.previous for each in installs), *others]
    successors = [new for new in api.successors if _serves(table, new, kind, api, after)]
    early = [new for new in successors if _serves(table, new, kind, api, before)]
    choices = [new for new in versions if _serves(table, new, kind, api, after)]
    release = failing[0].version
    ended = api.ended(release)
    what = f"{api_version} {kind}"
    if ended:
        message = f"{addon} {_shown(ended)} and later do not serve {what}."
    elif coming := [e.since for e in api.served if e.since and e.since > release]:
        message = f"{addon} {_shown(release)} does not serve {what}, which comes with "
        message += f"{_shown(coming[0])}."
    else:
        message = f"{addon} {_shown(release)} does not serve {what}."
    caveat = _caveat(api_version, table, api, failing, after, context)
    return Unserved(
        addon,
        api,
        "warning" if caveat else "blocker",
        f"{message} {caveat}".strip(),
        bool(ended),
        choices,
        (early or successors)[-1] if successors and ended else None,
        bool(early),
        table.sources,
    )


def _lacks(table: Served, api: CustomApi, release: Version) -> bool:
    """For a release newer than the table, only the removals are known."""
    return bool(api.ended(release)) or (table.covers(release) and not api.is_served(release))


def _serves(table: Served, new: str, kind: str, old: CustomApi, releases: list[Version]) -> bool:
    api = table.apis[f"{new} {kind}"]
    return all(
        release.line >= table.first
        and api.is_served(release)
        and (bool(old.optional) or not api.is_optional(release))
        for release in releases
    )


def _caveat(
    api_version: str,
    table: Served,
    api: CustomApi,
    failing: list[Deployed],
    releases: list[Version],
    context: Context,
) -> str:
    """Why the object may be fine after all."""
    if all(each.last and api.is_served(each.last) for each in failing):
        return "A later step installs that release."
    for reprieve in conversions().reprieves:
        if reprieve.api_version == api_version and all(
            each.version >= reprieve.since and _is_set(reprieve.value, each, context)
            for each in failing
        ):
            return f"Only the chart's value {reprieve.value} keeps it served for now."
    was_served = any(api.is_served(each.previous) for each in failing)
    if not was_served and (rest := [each for each in releases if not _lacks(table, api, each)]):
        return f"The files also install {_shown(rest[0])}, and this object may be for that install."
    return ""


def _is_set(value: str, install: Deployed, context: Context) -> bool:
    return any(each.at(*value.split(".")).value is True for each in context.values_of(install))


def _shown(release: Version) -> str:
    return release.text.removeprefix("v")
