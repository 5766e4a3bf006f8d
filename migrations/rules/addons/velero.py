"""The kubectl image of the hooks in Velero's chart."""

import re
from collections.abc import Iterator

from compat.versions import Version, version
from migrations.chart_values import ChartValues
from migrations.rule import Context, Problem, at, installed, rule
from migrations.subjects import Subject

_BITNAMI = re.compile(r"((index\.|registry-1\.)?docker\.io/)?bitnami(legacy)?/kubectl")
_DEFAULT_IMAGES = {
    "12.0.0": "registry.k8s.io/kubectl",
    "10.1.2": "docker.io/bitnamilegacy/kubectl",
    "2.23.10": "docker.io/bitnami/kubectl",
}
"""By the first chart that has each, newest first. Older charts make the tag in other ways."""


@rule(
    "velero-kubectl-image",
    kinds=None,
    among=installed("velero"),
    due=at("1.34"),
    components=["velero"],
    versions="1.34",
    sources=[
        "https://github.com/vmware-tanzu/helm-charts/issues/727",
        "https://github.com/bitnami/charts/issues/36357",
        "https://github.com/vmware-tanzu/helm-charts/tree/velero-11.4.0/charts/velero/templates",
    ],
)
def velero_kubectl_image(subject: Subject, context: Context) -> Iterator[Problem]:
    """A hook of Velero's chart needs a kubectl image that does not exist.

    The chart tags that image with the cluster's minor, and Bitnami's images end at 1.33. Velero
    keeps running, but the next upgrade of the release fails, even if it only changes a value.
    """
    for each in context.deployed("velero") if context.reaches("1.34") else ():
        for values in context.values_of(each, subject):
            image = _missing_image(values, each.chart.version) if each.chart else None
            if image and each.chart:
                repository = values.at("kubectl", "image", "repository")
                remedy = "Upgrade to chart 12 or later first"
                if each.chart.version >= version("12.0.0"):
                    remedy = "Remove kubectl.image.repository"
                elif repository.exists:
                    remedy += " and remove kubectl.image.repository"
                yield Problem(
                    repository if repository.exists else values.home,
                    "warning",
                    f"On Kubernetes {context.minor}, a hook of Velero's chart pulls "
                    f"{image}:{context.minor}, which does not exist. Every install or upgrade of "
                    "this release then fails.",
                    f'{remedy}, or set kubectl.image.tag to "1.33".'
                    + " Some of its values were not read, and may do that already."
                    * (not values.is_whole),
                )


def _missing_image(values: ChartValues, chart: Version) -> str | None:
    image = values.at("kubectl", "image", "repository").text or next(
        (each for since, each in _DEFAULT_IMAGES.items() if chart >= version(since)), ""
    )
    is_pinned = any(values.at("kubectl", "image", key).text for key in ("tag", "digest"))
    updates_crds = chart < version("12.0.0") and values["upgradeCRDs"].value is not False
    has_hook = updates_crds or values.at("namespace", "labels").value
    return image if has_hook and not is_pinned and _BITNAMI.fullmatch(image) else None
