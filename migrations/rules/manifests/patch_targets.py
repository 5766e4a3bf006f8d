from collections.abc import Iterator

from migrations.kubernetes.conversion import GUIDE, removals
from migrations.rule import Context, Problem, of_kinds, rule
from migrations.subjects import Subject


@rule(
    "patch-target",
    kinds=None,
    among=lambda subjects, context: of_kinds(subjects, context.deployer_kinds),
    due=removals,
    versions="1.16 to 1.32, by kind",
    sources=[GUIDE],
)
def patch_target(subject: Subject, context: Context) -> Iterator[Problem]:
    """A Kustomize patch targets a removed API, in objects that are not in the repository.

    Once the chart or remote base uses the new API, the target matches nothing, and Kustomize
    silently skips the patch. A target that matches an object in the repository is updated with it.
    """
    for target, group, version, kind in context.overlays.idle_targets(subject):
        apis = {
            name: api
            for name, api in context.catalog.apis.items()
            if f"/{name}".endswith(f"{f'/{group}' if group else ''}/{version} {kind}")
        }
        if apis and all(api.is_removed(context.minor) for api in apis.values()):
            name, api = max(apis.items(), key=lambda each: each[1].removed or context.minor)
            yield Problem(
                target,
                "warning",
                f"This target only matches {name}, which is removed in {api.removed}. Kustomize "
                "silently skips a patch that matches nothing.",
                "When the patched object moves to the new API, update the target and the paths.",
            )
