from collections.abc import Iterator

from compat.versions import maybe_version
from migrations.rule import Context, Fix, Problem
from migrations.rules.declare import config_rule
from migrations.subjects import Subject
from migrations.wording import is_placeholder


@config_rule(
    "kubernetes-version",
    versions="every step",
    sources=[
        "https://github.com/rancher-archives/rke/issues/2833",
        "https://github.com/rancher-archives/rke/issues/2619",
    ],
)
def kubernetes_version(_: Subject, context: Context) -> Iterator[Problem | Fix]:
    """kubernetes_version names the version of each step.

    Without it RKE installs the default of whichever binary runs, which can be several minor
    versions newer. The value has to be one of RKE's version keys; an image tag lacks their last
    number.
    """
    field, target = context.cluster["kubernetes_version"], context.after.kubernetes
    if field.text == target.text:
        return
    if is_placeholder(field.text) or isinstance(field.value, dict | list):
        if context.before.kubernetes != target:
            message = f"{field} is filled in by another tool, so the patches leave it alone."
            remedy = f"Set it to {target} where it is defined."
            yield Problem(field, "blocker", message, remedy, topic=target.text)
        return

    fix, remedy = None, "Set it to the running version, in full, as `rke config` lists it."
    if target in context.catalog.builds:
        fix = Fix(f"Set {field} to {target}", "restart", [field.draft().set(target.text)])
        remedy = "Always name the version in full."
    written = maybe_version(field.text)
    if not field.text:
        release = context.catalog.releases.get(context.after.rke) if context.after.rke else None
        outcome = "RKE picks the version itself"
        if release and release.default:
            outcome = f"RKE {release.version} would use its default, {release.default}"
        message = f"{field} is not set, so {outcome}."
        yield Problem(field, "warning", message, remedy, fix, topic="unset")
    elif context.cluster.is_rancher_form and field.text.endswith(".x"):  # Rancher expands it
        yield from [fix] if fix and context.before != context.after else []
    elif not field.text.startswith("v") or written is None or len(written.build) < 2:
        message = (
            f"{field} is not one of RKE's version keys, which look like v1.20.9-rancher1-1. "
            "RKE refuses it unless system_images names every image."
        )
        yield Problem(field, "blocker", message, remedy, fix, topic="malformed")
    elif fix:
        yield fix
