from collections.abc import Iterator
from functools import lru_cache

import msgspec

from compat.versions import Version
from migrations.kubernetes.conversion import removals
from migrations.kubernetes.helm_release import (
    HelmRelease,
    ReleaseError,
    is_deployed_release,
    release_in,
)
from migrations.rule import Context, Problem, rule
from migrations.subjects import LIVE_RELEASE, Subject
from migrations.wording import listed


@rule(
    "helm-release-api",
    kinds=["Secret", "ConfigMap", LIVE_RELEASE],
    due=removals,
    versions="1.16 to 1.32, by kind",
    sources=[
        "https://helm.sh/docs/topics/kubernetes_apis",
        "https://github.com/netdata/helmchart/issues/331",
    ],
)
def helm_release_api(subject: Subject, context: Context) -> Iterator[Problem]:
    """A deployed Helm release contains a removed API.

    Helm keeps the manifest that it last applied, and reads it again for every upgrade. Once the
    cluster cannot decode that, even an upgrade to a repaired chart fails.
    """
    if subject.is_object and not is_deployed_release(subject.root):
        return
    at = subject["metadata"]["name"]
    try:
        release = _release(subject)
    except ReleaseError as error:
        message = f"This Helm release was not checked, since {error}."
        yield Problem(at, "warning", message, "Look for removed APIs in `helm get manifest`.")
        return
    stale: dict[Version, list[str]] = {}
    for each in release.objects if release else ():
        api = context.catalog.api(each.api_version, each.kind)
        if api and api.removed and api.is_removed(context.minor):
            stale.setdefault(api.removed, []).append(f"{each.api_version} {each.kind} {each.name}")
    for removed, names in sorted(stale.items()):
        assert release
        repair = f"`helm mapkubeapis {release.name} --namespace {release.namespace}` (a plugin)"
        remedy = (
            f"Before the cluster goes to {removed}, upgrade the release to a chart or values "
            f"without that API. If you do it later, you need {repair}."
        )
        if context.before.kubernetes.line >= removed and context.before != context.after:
            remedy = f"Repair the release with {repair}, then upgrade to a chart without that API."
        yield Problem(
            at,
            "blocker",
            f"The Helm release {release.namespace}/{release.name} contains "
            f"{listed(names, most=3)}, which {removed} removes. Helm then cannot upgrade it.",
            remedy,
            topic=f"{release.namespace}/{release.name} {removed}",
        )


@lru_cache(maxsize=4096)
def _release(subject: Subject) -> HelmRelease | None:
    return (
        release_in(subject.root)
        if subject.is_object
        else msgspec.convert(subject.value, HelmRelease)
    )
